"""Well-known places, since "trabaja en" takes both a place and an employer."""

from everwhen.understanding.rules.statements.language import words

PLACES = words("""
    Madrid Barcelona Valencia Sevilla Bilbao Palma Málaga Zaragoza Granada Murcia Alicante Vigo Girona Gerona Toledo
    Oviedo Gijón Santander Pamplona Vitoria Logroño Burgos León Salamanca Valladolid Segovia Ávila Soria Zamora Cuenca
    Cáceres Badajoz Mérida Huelva Cádiz Córdoba Jaén Almería Albacete Castellón Tarragona Lleida Lérida Huesca Teruel
    Lugo Ourense Pontevedra (?:A|La)_Coruña San_Sebastián Las_Palmas Tenerife Mallorca Menorca Ibiza Marbella Getafe
    Cartagena Elche Jerez Galicia Asturias Cataluña Andalucía Navarra Canarias Guadalajara Monterrey Puebla Cancún
    Tijuana Querétaro Ciudad_de_\\w+ Lima Cusco Arequipa Bogotá Medellín Cali Barranquilla Quito Guayaquil Caracas
    Santiago Valparaíso Buenos_Aires Rosario Mendoza Montevideo Asunción La_Paz La_Habana San_José San_Juan Londres
    París Berlín Lisboa Oporto Roma Milán Múnich Viena Zúrich Ginebra Bruselas Ámsterdam Dublín Nueva_York Miami Tokio
    España México Argentina Chile Perú Colombia Ecuador Venezuela Uruguay Paraguay Bolivia Cuba Panamá Brasil Portugal
    Francia Italia Alemania Suiza Austria Bélgica Irlanda Inglaterra Canadá China Japón Estados_Unidos Europa
""")
