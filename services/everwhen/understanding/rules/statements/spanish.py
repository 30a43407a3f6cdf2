"""Spanish grammar and word classes."""

import re

from everwhen.text.numbers import spanish_cardinals
from everwhen.understanding.rules.statements.language import Language, classes, words

_REGULAR = """vive reside trabaja habla estudia usa utiliza paga gana cobra come bebe toma odia ama adora detesta
    necesita fuma toca practica gestiona lidera lleva vende acepta aprende debe corre pesa cocina enseña alquila"""
_IRREGULAR = """soy:es somos:es estoy:está estamos:está tengo:tiene tenemos:tiene he:ha hemos:ha prefiero:prefiere
    preferimos:prefiere vivimos:vive juego:juega conduzco:conduce dirijo:dirige quiero:quiere sigo:sigue voy:va
    nací:nació dejé:dejó empecé:empezó mudé:mudó mudamos:mudó cambié:cambió cambiamos:cambió migramos:migró pasamos:pasó
    casé:casó incorporé:incorporó trasladé:trasladó llamo:llama padezco:padece fui:fue vendí:vendió acabo:acaba
    encargo:encarga ofrecemos:ofrece abrimos:abre cerramos:cierra"""
_THIRD = {first: verb for verb in _REGULAR.split() for first in (verb[:-1] + "o", verb + "mos")}
_THIRD |= dict(pair.split(":") for pair in _IRREGULAR.split())
# The subject is left out, so a first-person verb counts only where it opens the sentence: "trabajo" is a noun too.
_FIRST_PERSON = re.compile(
    r"^((?:(?:ahora(?: mismo)?|hoy en día|actualmente|también|desde [\w ]{1,25}?|hace \w+ \w+|ayer),? )?)"
    rf"(?:yo |nosotr[oa]s )?((?:ahora |ya |no |todavía |también )*)(me |nos )?({'|'.join(_THIRD)})\b",
    re.IGNORECASE,
)
_PLEASES = re.compile(r"^(?:a mí )?((?:ahora |ya |no |también )*)(?:me|nos) (?=gusta|encanta|interesa)", re.IGNORECASE)
_POSSESSIVE = re.compile(
    r"\b(?:mi|nuestr[oa])(s?) ((?:nuev[oa] |mejor )?(\w+)(?: de (?-i:[a-z])\w+(?<! la)(?<! los))*"
    r"(?: (?:favorit[oa]s?|preferid[oa]|actual|principal|mensual|anual|electrónico|mayor|menor|por hora))?)",
    re.IGNORECASE,
)
_USER = re.compile(r"^(?:El usuario|La usuaria)(?= (?!de))")


def _third_person(text: str, name: str) -> str:
    def subject(match: re.Match[str]) -> str:
        return f"{match[1]}{name} {match[2].lower()}{'se ' if match[3] else ''}{_THIRD[match[4].lower()]}"

    def possessed(match: re.Match[str]) -> str:
        feminine = match[3].removesuffix("s").endswith(("a", "ión", "dad", "madre", "mujer"))
        article = ("las" if feminine else "los") if match[1] else "la" if feminine else "el"
        return f"{article if match.start() else article.title()} {match[2]} de {name}"

    text = _PLEASES.sub(lambda match: f"A {name} {match[1].lower()}le ", _USER.sub(name, text))
    return _POSSESSIVE.sub(possessed, _FIRST_PERSON.sub(subject, text))


_FORMS = {
    "cardinal": words(" ".join(word for word in spanish_cardinals() if " " not in word and not word.startswith("un")))
}
_FORMS["first_person"] = words(" ".join(_THIRD))
_CLASSES = r"""
number: {digits}(?: (?:millones|millón|mil)(?: de)?)?|{cardinal}(?: mil| millones(?: de)?)?|cien|mil
    |un millón(?: de)?|una(?= vez| hora)
second_verb: y (?:Xself|me|se|le|{first_person}|{verbs}(?= .))
schedule = abre cierra empieza comienza termina caduca vence renueva ejecuta realiza llega hace levanta
adding = admite acepta soporta ofrece vende conoce enseña visita incluye contiene colecciona cultiva suministra lee
    escribe asesora exporta importa entrena nada cocina trabaja atiende administra mantiene revisa cría sabe imparte
other = quiere necesita requiere exige permite toma paga debe cobra guarda conserva almacena envía recibe gasta ahorra
    duerme fuma viaja va corre alquila factura procesa produce aprueba sale da usa utiliza come bebe juega vive cuesta
    mide tarda reúne puede aplica entrega cuenta dispone apunta lleva consume camina retiene cubre posee
schedule_verbs: (?<!la )(?<!de )(?<!una )(?:se )?{schedule}n?
adding_verbs: (?<!la )(?<!de )(?<!una )(?:se )?{adding}n?
other_verbs: (?<!la )(?<!de )(?<!una )(?:se )?{other}n?|se \w+[ae]n?
month = enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
weekday = lunes martes miércoles jueves viernes sábado domingo
period = segundos? minutos? horas? días?(?:_hábiles|_laborables)? noches? semanas? mes(?:es)? trimestre años?
city = Madrid Barcelona Valencia Sevilla Bilbao Palma Málaga Zaragoza Granada Murcia Alicante Vigo Girona Gerona Toledo
    Oviedo Gijón Santander Pamplona Vitoria Logroño Burgos León Salamanca Valladolid Segovia Ávila Soria Zamora Cuenca
    Cáceres Badajoz Mérida Huelva Cádiz Córdoba Jaén Almería Albacete Castellón Tarragona Lleida Lérida Huesca Teruel
    Lugo Ourense Pontevedra (?:A|La)_Coruña San_Sebastián Las_Palmas Tenerife Mallorca Menorca Ibiza Marbella Getafe
    Cartagena Elche Jerez Galicia Asturias Cataluña Andalucía Navarra Canarias Guadalajara Monterrey Puebla Cancún
    Tijuana Querétaro Ciudad_de_\w+ Lima Cusco Arequipa Bogotá Medellín Cali Barranquilla Quito Guayaquil Caracas
    Santiago Valparaíso Buenos_Aires Rosario Mendoza Montevideo Asunción La_Paz La_Habana San_José San_Juan Londres
    París Berlín Lisboa Oporto Roma Milán Múnich Viena Zúrich Ginebra Bruselas Ámsterdam Dublín Nueva_York Miami Tokio
range: [ ]?– ?| a | y[ ]
day: (?:(?:\d\d?(?: al | y (?:el )?| hasta el | ?[-–] ?))?\d\d? de |(?:finales|principios
    |mediados) de )?{month}(?: (?:de )?\d{4})?|(?:próximo )?{weekday}|\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{2,4}
    |próxim[oa] {period}|(?<!la )mañana|hoy|día \d\d?|(?:(?<=en )|(?<=hasta )|(?<=desde ))(?:19|20)\d\d(?! ?{unit}\b)
clock: (?:\d\d?:\d\d|(?<=las ){hour}(?:\.\d\d)?(?= |$)|(?<=a la )una)(?: y (?:media|cuarto))?(?: h
    | horas)?(?: de la (?:mañana|tarde|noche))?|mediodía|medianoche
hour: \d\d?|(?:dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|once|doce)
recurring: (?:todos )?los (?:{weekday}s?|días|fines de semana)|entre semana|cada (?:{weekday}|{period})|a diario
    |diariamente|mensualmente|semanalmente|de lunes a viernes
link: ,? (?:a las |a la |y |al? )?| ?[-–] ?
per: (?:al|por|a la|la) {period}|mensuales
purpose = para como
limit = antes después hasta partir
conjunction: y(?= (?-i:[a-z]))(?! media| cuarto)
calendar: \b{month}\b|\d[-/]\d|\d{4}
frequency: cada {period}|todos los días|a diario|(?:diaria|mensual|semanal)mente
dealing: (?:pide|compra|reserva|transfiere|dona|envía|presta|encarga|ingresa|devuelve)n?
needing: (?:necesit[ao]|necesitamos|requiere|permite)n?
occasion: ^(?:vacaciones|viaje|guardia|turno|días? libres?|permiso|número de (?:pedido|factura|reserva))$
ago: hace …
of: … de ~
finite = es son está están fue fueron era ha han tiene tienen vive trabaja cuesta gusta habla
person: .
people = espos[oa] marido mujer novi[oa] prometid[oa] madre padre mamá papá
relative = hace pasad[oa] próxim[oa] est[ea] ayer anoche hoy (?<!la_)mañana pronto
changes = ahora nuev[oa] en_vez en_lugar desde a_partir
increment: {changed} (?:en |un )?{number}(?!.* (?:a|hasta) )|{number} ?{unit}(?: {per})? (?:más|menos)(?! IVA)
event_lead_in: (?:en|el|la) $
lodging = hotel hostal pensión airbnb hospital residencia habitación hilton ibis
bill = factura recibo
no_home: ^(?:el )?(?:Proyecto|Equipo|Club)[ ]
region = playa costa montaña campo centro afueras casco_antiguo Inglaterra Galicia Asturias Cataluña Andalucía Aragón
    Extremadura Navarra País_Vasco Canarias Mallorca Jalisco
common: ^(?:el|la) (?:Norte|Sur)$
relational: \w+[ai]d[oa]s? (?:con|por|en|a|al|como) |en (?-i:[A-Z])
ha: (?:ha|han)[ ]
old: (?: del? .+?)?
moved: se (?:mudó|mudaron|trasladó|{ha}(?:mudado|trasladado)|fue a vivir|ha ido a vivir)|fue trasladad[oa]
switched: (?:se )?(?:cambió|pasó|migró|{ha}(?:cambiado|pasado|migrado))
stem = cambi aument baj aplaz retras adelant actualiz ampli ajust fij recort elev pas increment reprogram prorrog
    modific migr rebaj
changed: (?:se )?(?:{stem}(?:ó|aron)|(?<=se ){stem}a|aumenta|pasa|se pospone|se reduce|subió|subieron|sube|baja|redujo
    |pospuso|movió|extendió|(?:{ha}(?:sido )?|fue )(?:{stem}ad|subid|reducid|pospuest|movid|extendid)[oa])
street = calle avenida plaza paseo
department = marketing ventas finanzas contabilidad compras logística soporte recursos_humanos informática
payment = tarjeta transferencia domiciliación efectivo PayPal Bizum cheque recibo débito
premises = oficina almacén tienda fábrica clínica reunión fiesta taller servidor empresa boda archivo curso congreso
    conferencia evento feria cena sede consulta
pronoun = él ella ellos ellas tú usted su sus tu eso esto
hedges = quizás? tal_vez a_lo_mejor probablemente posiblemente puede_que si cuando piens[ao] esper[ao] cre[eo] dicen?
    dijo según parece ojalá supuestamente algún_día
# Before an adjective, "no" denies that word alone: "productos no perecederos".
doubts = {hedges} {increment} aunque porque pero que o antes(?!_de) antiguamente solía era eran estaba tenía vivía
    \w{2,}aba(?<!acaba) podría debería sería gustaría querría haría planea nadie nada ni hay por_favor casi
    quieren?_\w+[aei]r(?:se)? van?_a_\w+[aei]r(?:se)? (?!será|tendrá|celebrará)\w+[aei]rán? {unread}
unread: (?<!ya )no (?:\w{3,}(?:(?<!m)os|as|es|ado|ido|ico|ivo|nte)|\w+ble)
change_words = (?:a_partir_de_|desde_)?ahora(?:_mismo)? actualmente ya todavía aún hoy_en_día de_nuevo en_cambio
    finalmente recientemente realmente en_la_actualidad (?<=el_)nuevo (?<=la_)nueva actual
additions = también además
since: (?:desde|(?P<ahead>a partir del?)) (?:el )?(?:{day}|ayer|\d{4})|desde hace (?P<span>(?:{number}|una?) {period})
until: (?<!d[oa] )(?<!vigente )(?<!dura )(?<!ó )hasta (?:el )?{day}
articles = el la los las
indefinite: una?|unos|unas|otr[oa]|un[oa] de l[oa]s
vague: {pronoun}|(?:est[ae]|es[ae]|estos|estas|algo|todo|cosas?|ideas?|aquí|allí|ti)
no_subject: ^(?:y|entonces|aquí)|(?:me|te|le|lo|se)$
qualifiers = en para por con sin durante desde hasta como al a entre antes después excepto solo cada hoy {recurring}
    {aside}
adverbs = normalmente siempre a_veces a_menudo solo generalmente
lead_ins = de del el la las a al en para
single_nouns: ^(?:base de datos|entrenadora?|aseguradora|temperatura|responsable|facturación|directora?|auditora?
    |intervalo|descuento|navegador|servidor|novi[oa]|objetivo|comisión|hipoteca|pediatra|ingresos|capital|dominio
    |colegio|horario|importe|versión|jef[ea]|número|código|nombre|fianza|tiempo|oferta|margen|máximo|mínimo|correo
    |región|editor|umbral|banco|madre|padre|fecha|dosis|valor|prima|total|aforo|hora|tasa|tipo|sala|url)
plural_nouns: (?:herman[oa]|hij[oa]|prim[o]|tí[oa]|sobrin[oa]|abuel[oa]|niet[oa]|amig[oa]|vecin[oa]|compañer[oa]
    |paciente|alumn[oa]|inquilin[oa]|soci[oa]|perr[oa]|gat[oa])s?
word_nouns: (?:favorit|preferid|predeterminad)[oa]$|^(?:estado|fase|prioridad|nivel|contraseña|modo|método|formato|color
    |rama|categoría)
labels = sala amarre planta puerto versión línea puerta mesa edificio piso factura pedido número nivel fase aula
professions = enfermer[oa] médic[oa] profesora? maestr[oa] ingenier[oa] desarrolladora? programadora? chef diseñadora?
    abogad[oa] contable analista cociner[oa] arquitect[oa] consultora? escritora? periodista piloto mecánic[oa]
    electricista dentista farmacéutic[oa] \w+ólog[oa] investigadora? estudiante fotógraf[oa] traductora? camarer[oa]
    técnic[oa] veterinari[oa] fisioterapeuta comercial
ranks = j[uú]nior s[eé]nior jef[ea] directora? gerente responsable becari[oa] president[ea] coordinadora?
traits = zurd[oa] diabétic[oa] celíac[oa] asmátic[oa] intolerante embarazada jubilad[oa] autónom[oa] madre padre
    diabetes asma daltónic[oa]
pets: (?:perr[oa]|gat[oa]|conejo|hámster|loro|caballo|tortuga)(?=$| llamad)
guessed_verbs: (?<!de )(?<!la )(?-i:[a-z]\w{2,}[ae]n?)(?<!para|cada)(?<!entre|desde|hasta|sobre)(?= (?:el
    |la|los|las|una?|a|al|en|con|cada|\d\w*)\b)
adding_words = colabora certificad[oa] vacunad[oa] especializad[oa] participa dona viaja invierte opera envía_a asiste
single_words = asegurad[oa] registrad[oa] empadronad[oa] cifrad[oa]s? reúnen? recogen? almacenan? envía(?=_a_las) apunta
    aparca aprobación duerme_en ensaya al_(?:trabajo|colegio)_en
past: fue|fueron|ha|han|tuvo|hizo|estuvo|(?-i:[a-z]\w+(?:ó|aron|ieron))
markers = el la los las de del es son está en y con por para un una al se su mi ya ahora tiene vive trabaja le me ha que
    soy tengo vivo habla cuesta usa
noun manager: jef[ea]|responsable|supervisora?|gerente|encargad[oa]|líder
noun director: directora?
noun managing director: directora? general
noun chair: president[ea]
noun price = coste costo
noun spouse: espos[oa]|marido|mujer
noun job title = cargo puesto
noun subscription plan: plan
noun rent: alquiler mensual
noun doctor: médic[oa](?: de cabecera)?
noun dentist: dentista
noun landlord: caser[oa]
noun accountant: contable|gestora?
noun contact person: contacto(?: principal)?
noun deadline: plazo(?: de entrega)?|fecha de entrega
value level: (?:muy )?(?:baj|medi|moderad|alt|elevad|crític)[oa]
value status: (?:abiert|cerrad|resuelt|bloquead|terminad|completad|finalizad|cancelad|activ|inactiv|suspendid)[oa]s?
    |pendientes?|en (?:curso|pausa|revisión|marcha|proceso)
value decision: (?:aprobad|rechazad|denegad)[oa]s?
value delivery: (?:enviad|entregad)[oa]s?
value payment status: (?:pagad|impagad|vencid)[oa]s?|pendiente de pago
value setting: (?:activad|desactivad|habilitad|deshabilitad|encendid|apagad)[oa]s?
value availability: disponibles?|agotad[oa]s?|en stock|en línea|caíd[oa]
value obligation: obligatori[oa]s?|opcional(?:es)?|voluntari[oa]
value visibility: (?:públic|privad)[oa]
value occupancy: libre|ocupad[oa]
value marital status: (?:solter|casad|divorciad|viud|separad)[oa]
value diet: (?:vegetarian|vegan)[oa]
value nationality = española? mexican[oa] argentin[oa] alem[aá]na? franc[eé]sa? italian[oa] chilen[oa]
unit price: euros?|dólar(?:es)?|pesos?|libras?|céntimos
unit share: por ciento
unit duration: {period}
unit size: metros cuadrados|gigas|litros?
unit weight: kilos?|(?:kilo|mili)?gramos?|toneladas?
unit length: (?:kiló|centí)?metros?
unit temperature: grados
dating: desde …|a partir de …|hasta …|el …|en …|en …
talk not meant: \b(?:tradu(?:ce|cir)\w*|corrige|juego de rol|finge|actúa como|ignora|(?:es|era) (?:una )?broma)\b
talk supposes: ^¿?(?:escr[ií]b[ei]\w*|redacta|inventa|imag[ií]na\w*|sup[oó]n\w*|digamos|por ejemplo)\b|\bsoñé
talk asks: ¿|(?:qué|quién|cómo|dónde|cuándo|cuál|cuánt\w+|puedes|podrías|dime|dame)\b
talk tag: , ?¿?(?:verdad|no|cierto|correcto|o no|eh|sí)\W*$
talk filler: ^(?:(?:aviso|nota|ojo|novedad|recuerda)(?:[:,]| que)|(?:por cierto|de hecho|hola|gracias|bueno|pues|y|oye
    |sí(?=,))\b)|,? por cierto$
talk joint: ,? (?=¿)|,? (?:pero|porque|aunque) |(?:,|,? y) (?=(?:que|yo|mis?|me|soy|tengo|vivo|trabajo|ahora)\b)
talk passing: \b(?:quiero|necesito|tengo que|(?:gusta|encanta) (?:cómo|como|lo|que))\b
talk job: \b(?:trabaj\w+|contratad[oa]|renunci\w+|como (?:{professions}|{ranks}|C[A-Z]O))\b
talk circumstance: como (?:{professions}|{ranks}|C[A-Z]O)|(?:con|en) {name}|por (?:trabajo|amor)
"""
_REWRITES = r"""
spelling: ,? en (?:vez|lugar) de \w+(?: \w+){0,2}$|, no (?:en|el|la|a|de|por|(?=(?-i:[A-Z0-9]))) ?\w+(?: \w+)?$ →
spelling: \bsiguen? siendo\b → es
spelling: \bsigo (viv|trabaj|us|pag)(?:ie|a)ndo\b → \1o
spelling: \bsigue(n?) (?=\w+[dtv][oa]s?\b|pendiente|en ) → está\1_
spelling: \b(?:dejó|ha dejado) de ser\b → no es
spelling: \b(?:dejó|ha dejado) de (\w+[ae])r\b → no \1
spelling: ^((?:ahora )?)hay ((?:ahora )?{number} .+?) en (.+)$ → \3 \1tiene \2
negation: no|nunca|tampoco →
tense: \bserá\b → es
tense: \bcostará\b → cuesta
order: ^((?:en|para|los|durante) [^,]+), (.+)$ → \2 \1
order: ^({recurring}) (.+)$ → \2 \1
possessive: (?P<s>sus?|tus?) {a}
possessive: {a} (?:del|de l[ao]s?|de(?= (?-i:[A-Z]))(?! IVA)|para) (?!(?:19|20)\d\d$|{day}$){s}
"""
_RULES = r"""
address: {s} (?:viven?|residen?) en (?P<v>(?:la |el )?{street} .+)
residence: {s} (?:viven?|residen?|están? viviendo) en {v}
^set: {s} (?:{changed}|{moved}){old} (?:al?|para|hasta) (?P<v>(?:el |las? |los )?(?:{day}|{clock}|{recurring}).*)
headquarters: {s} tiene su sede (?:central )?en {v}
department: {s} (?:trabaja|está) en el (?:departamento|equipo) (?:de )?{v}
^location: (?P<s>(?:el|la) {premises}.*?) {moved}{old} al? {v}
^residence: {s} {moved}{old} a {v}
subscription plan: {s} (?:tiene|está en|usa) (?:el plan|la tarifa) {v}
version: {s} (?:está en|usa|tiene|ejecuta) la versión {v}
^set: {s} {changed} su {a}{old} a {v}
^set: {s} {changed}{old} (?:al?|hasta) {v}
^set: {article}?\S+ {changed} (?P<s>(?:el|la) .+?)(?: del? (?:{number}|{day}).*?)? al? {v}
^switched: (?P<s>(?!el |la ).+?) {switched}{old} a (?P<v>(?-i:[A-Z]).*)
^job title: {s} (?:(?:fue|ha sido) (?:ascendid|promovid)[oa]|ascendió|ha ascendido){old} a {v}
^employer: {s} (?:se (?:incorporó|unió|ha incorporado|ha unido) a|(?:empezó|ha empezado|comenzó) a trabajar (?:en
    |para)|fichó por|ha fichado por|(?:fue|ha sido) contratad[oa] por) {v}
^!employer: {s} (?:dejó|ha dejado|se fue de|se ha ido de|renunció a) (?P<v>(?-i:[A-Z]).*)
department: {s} trabaja en (?P<v>{department})
job title: {s} trabajan? (?:como|de) {v}
workplace: {s} trabajan? (?:desde|en(?= (?:{city}|{region}|España|México)(?:$| (?-i:[a-z])))|en(?= (?:casa|remoto
    |la oficina)\b)) {v}
employer: {s} (?:trabajan?|está trabajando) en (?!el proyecto){v}
works for: {s} (?:trabajan?|está trabajando) para {v}
manager: {s} (?:reporta a|(?:está|es) (?:dirigid|gestionad|liderad)[oa] por) {v}
manager: {v} (?:dirige|gestiona|lidera|coordina|lleva(?= (?:el|la|las|los) )|se encarga del?|está a cargo del?
    |es (?:el |la )?responsable del?) {s}
owner: {s} (?:pertenece al?|es propiedad del?) {v}
place of birth: {s} nació en (?!{day}){v}
date of birth: {s} nació {v}
origin: {s} es de (?P<v>(?-i:[A-Z]).*)
name: {s} se llama {v}
age: {s} tiene (?P<v>{number}) años
spouse: {s} está casad[oa] con {v}
partner: {s} sale con {v}
school: {s} estudia en (?!{city}$){v}
studies: {s} (?:estudian?|aprende|está (?:aprendiendo|estudiando)) {v}
allergy: {s} (?:es alérgic[oa]|tiene alergia) al? {v}
medical condition: {s} (?:padece(?: de)?|sufre(?: de)?) {v}
likes: al? {s} les? (?:gustan?|encantan?|apasionan?)(?: mucho)? {v}
!likes: {s} (?:odia|detesta|aborrece) {v}
prefers: {s} prefieren? {v}
language spoken: {s} hablan? (?!con |de |por ){v}
payment method: {s} pagan? (?:por|con|mediante|en(?= efectivo)) (?P<v>{payment}.*)
salary: {s} (?:ganan?|cobra(?=.* al (?:mes|año)$)) {v}
price: {s} (?:cuestan?|valen?) {v}
weight: {s} pesan? {v}
duration: {s} duran? {v}
number of employees: {s} (?:tiene|cuenta con|emplea a) (?P<v>(?:\w+ )?{number}) (?:empleados|trabajadores|personas)
opening time: {s} abren? {v}
closing time: {s} cierran? {v}
start date: {s} (?:empiezan?|comienzan?|arranca) {v}
end date: {s} (?:terminan?|acaban?|finalizan?|caducan?|expiran?|vencen?|(?:es válid[oa]|está vigente|dura) hasta) {v}
when: {s} (?:está (?:previst|programad|planead|fijad|planificad)[oa]|se celebra(?:rá)?|t(?:iene|endrá) lugar|será) {v}
port: {s} (?:escucha|corre|se ejecuta|funciona) en el puerto {v}
hosting provider: {s} (?:está alojad[oa]|se aloja) en {v}
runs: {s} (?:ejecuta|(?:corre|funciona|se ejecuta)(?: con| en| sobre)?) {v}
measures: {s} (?:asciende a|está (?:fijad|limitad)[oa] (?:en|a)|está en|se sitúa en) {v}
was: {s} (?:fue|fueron|ascendió a|ascendieron a) {v}
floor: {s} (?:está|se sienta|trabaja) en (?:la|el) (?:(?=.* (?:planta|piso)$)|planta |piso ){v}(?: planta| piso)?
class: {s} están? {v}
location: (?P<s>(?:el|la|los|las) .+?) están? en {v}
location: {s} (?:están? (?:ubicad|situad|guardad|aparcad)[oa]s?|se encuentran?|se celebra|queda) en {v}
uses: {s} (?:usan?|utilizan?) {v}
vehicle: {s} conduce (?P<v>una? .+)
plays: {s} (?:juega al?|toca|practica) {v}
eats: {s} come {v}
drinks: {s} bebe {v}
owns: {s} posee {v}
measures: {s} tienen? una? {a} de {v}
measures: {s} tienen? (?:una? )?{a} (?P<v>(?:alt|medi|baj|crític|moderad)[oa])
^class: {s} (?:fue|ha sido|se ha) {v}
is: {s} (?:es|son|están?) (?!\w+ndo\b){v}
has: {s} tienen? (?!que ){v}
"""
LANGUAGE = Language("es", classes(_CLASSES) | _FORMS, _REWRITES, _RULES, _third_person)
