"""Spanish words that help to find names."""

from everwhen.text.names.words import NameWords, listed

WORDS = NameWords(
    stop_words=listed("""el la los las un una unos unas lo le les me te se nos yo tú él ella ellos ellas usted nosotros
        mi mis tu tus su sus nuestro nuestra nuestros nuestras este esta estos estas ese esa eso esto de del a al en con
        sin por para desde hasta sobre entre hacia según tras y e o u pero sino que qué quién quien cuál cuándo cuando
        dónde donde cómo como cuánto cuánta cuántos porque si sí no ni es son soy somos era fue está están estoy hay he
        ha han hemos muy más menos ya también tampoco todo toda todos todas cada otro otra algo nada"""),
    never_names=listed("""lunes martes miércoles jueves viernes sábado domingo enero febrero marzo abril mayo junio
        agosto septiembre octubre noviembre diciembre hoy ayer mañana navidad hola gracias vale ok adiós dios iva eur
        euro euros pesos dólares minutos horas días semanas meses años veces personas"""),
    openers=listed("""ahora antes después luego entonces además aunque así aquí allí ahí bueno buenos buenas bien claro
        oye mira pues ojo aviso nota quizá quizás ojalá siempre nunca todavía aún anoche tengo tiene tenemos quiero
        quiere necesito puedo puedes puede vivo vive trabajo trabaja voy vamos va fui estuve hice hace creo dime dame
        escribe traduce recuerda ayuda haz busca llama acabo prefiero odio hablo perfecto genial nadie alguien mucho
        solo mientras"""),
    opener_endings=("mente", "ando", "iendo", "amos", "emos", "imos", "aron", "ción", "dad", "é", "ó", "í", "ado"),
    after_subject=listed("""es está tiene vive trabaja ha se me nos dijo dice quiere pagó firmó cobra usa lleva y fue
        habla dirige paga dejó cambió odia prefiere"""),
    titles=listed("sr sra srta señor señora don doña dr dra doctor doctora profesor profesora tío tía"),
    labels=listed("muelle sala puerta planta factura oferta presupuesto pedido contrato versión fase línea plan"),
    organisations=listed("""panadería banco escuela colegio universidad clínica hospital agencia estudio gimnasio
        biblioteca museo hotel restaurante cafetería farmacia ayuntamiento club academia instituto fundación grupo
        gestoría taller librería"""),
    definite=listed("el la al del mi nuestro nuestra"),
    place_words=listed("calle avenida plaza paseo parque lago río monte sierra isla playa puerto ciudad san santa"),
    before_person=listed("amigo amiga hermano hermana hijo hija esposo esposa marido mujer jefe jefa hola llamo con"),
    before_company=listed("trabajo_en trabaja_en trabajo_para trabaja_para cliente empresa"),
    before_place=listed("vivo_en vive_en vivimos_en mudé_a mudó_a mudado_a viaje_a nací_en sede_en soy_de"),
)
