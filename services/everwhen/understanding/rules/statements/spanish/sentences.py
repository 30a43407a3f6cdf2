"""Spanish grammar and word classes."""

import re

from everwhen.text.numbers import spanish_cardinals
from everwhen.understanding.rules.statements.language import Language, words
from everwhen.understanding.rules.statements.spanish.places import PLACES
from everwhen.understanding.rules.statements.spanish.rules import RULES

# In the third person singular.
_SCHEDULE = "abre cierra empieza comienza termina caduca vence renueva ejecuta realiza llega hace levanta"
_ADDING = """admite acepta soporta ofrece vende conoce enseña visita incluye contiene colecciona cultiva suministra lee
    escribe asesora exporta importa entrena nada cocina trabaja atiende administra mantiene revisa cría sabe imparte"""
_OTHER = """
    quiere necesita requiere exige permite toma paga debe cobra guarda conserva almacena envía recibe gasta ahorra
    duerme fuma viaja va corre alquila factura procesa produce aprueba sale da usa utiliza come bebe juega vive
    cuesta mide tarda reúne puede aplica entrega cuenta dispone apunta lleva consume camina retiene cubre posee
"""
_MONTH = words("enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre")
_WEEKDAY = words("lunes martes miércoles jueves viernes sábado domingo")
_PERIOD = words("segundos? minutos? horas? días?(?:_hábiles|_laborables)? noches? semanas? mes(?:es)? trimestre años?")
_REGULAR = """
    vive reside trabaja habla estudia usa utiliza paga gana cobra come bebe toma odia ama adora detesta necesita
    fuma toca practica gestiona lidera lleva vende acepta aprende debe corre pesa cocina enseña alquila
"""
_THIRD = (
    {verb[:-1] + "o": verb for verb in _REGULAR.split()}
    | {verb + "mos": verb for verb in _REGULAR.split()}
    | dict(
        pair.split(":")
        for pair in """
            soy:es somos:es estoy:está estamos:está tengo:tiene tenemos:tiene he:ha hemos:ha prefiero:prefiere
            preferimos:prefiere vivimos:vive juego:juega conduzco:conduce dirijo:dirige quiero:quiere sigo:sigue
            voy:va nací:nació dejé:dejó empecé:empezó mudé:mudó mudamos:mudó cambié:cambió cambiamos:cambió
            migramos:migró pasamos:pasó casé:casó incorporé:incorporó trasladé:trasladó llamo:llama padezco:padece
            fui:fue vendí:vendió acabo:acaba encargo:encarga ofrecemos:ofrece abrimos:abre cerramos:cierra
        """.split()  # noqa: SIM905
    )
)
# The subject is left out, so a first-person verb counts only where it opens the sentence: "trabajo" is a noun too.
_FIRST_PERSON = re.compile(
    r"^((?:(?:ahora|actualmente|también|desde [\w ]{1,25}?|hace \w+ \w+|ayer),? )?)(?:yo |nosotr[oa]s )?"
    rf"((?:ahora |ya |no |todavía |también )*)(me |nos )?({'|'.join(_THIRD)})\b",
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


def _forms(verbs: str) -> str:
    return f"(?<!la )(?<!de )(?<!una )(?:se )?{words(verbs)}n?"


_MACROS = {
    "number": "{digits}(?: (?:millones|millón|mil)(?: de)?)?|"
    + words(" ".join(word for word in spanish_cardinals() if " " not in word and not word.startswith("un")))
    + "(?: mil| millones(?: de)?)?|cien|mil|un millón(?: de)?|una(?= vez| hora)",
    "range": " ?– ?| a | y ",
    "day": rf"(?:(?:\d\d?(?: al | y (?:el )?| hasta el | ?[-–] ?))?\d\d? de |(?:finales|principios|mediados) de )?"
    rf"{_MONTH}(?: (?:de )?\d{{4}})?|(?:próximo )?{_WEEKDAY}"
    rf"|\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{2,4}}|próxim[oa] {_PERIOD}|(?<!la )mañana|hoy|día \d\d?"
    r"|(?:(?<=en )|(?<=hasta )|(?<=desde ))(?:19|20)\d\d(?! ?{unit}\b)",
    "clock": r"(?:\d\d?:\d\d|(?<=las ){hour}(?:\.\d\d)?(?= |$)|(?<=a la )una)(?: y (?:media|cuarto))?(?: h| horas)?"
    "(?: de la (?:mañana|tarde|noche))?|mediodía|medianoche",
    "hour": r"\d\d?|" + words("dos tres cuatro cinco seis siete ocho nueve diez once doce"),
    "recurring": rf"(?:todos )?los (?:{_WEEKDAY}s?|días|fines de semana)|entre semana|cada (?:{_WEEKDAY}|{_PERIOD})"
    "|a diario|diariamente|mensualmente|semanalmente|de lunes a viernes",
    "link": r",? (?:a las |a la |y |al? )?| ?[-–] ?",
    "per": f"(?:al|por|a la|la) {_PERIOD}|mensuales",
    "purpose": "para|como",
    "limit": "antes|después|hasta|partir",
    "conjunction": "y(?= (?-i:[a-z]))(?! media| cuarto)",
    "calendar": rf"\b{_MONTH}\b|\d[-/]\d|\d{{4}}",
    "frequency": rf"cada {_PERIOD}|todos los días|a diario|(?:diaria|mensual|semanal)mente",
    "dealing": "(?:pide|compra|reserva|transfiere|dona|envía|presta|encarga|ingresa|devuelve)n?",
    "needing": "(?:necesit[ao]|necesitamos|requiere|permite)n?",
    "occasion": r"^(?:vacaciones|viaje|guardia|turno|días? libres?|permiso|número de (?:pedido|factura|reserva))$",
    "numbered": "(?!)",
    # One of many alike, each with a budget and a limit of its own.
    "party": r"(?:el |la )?(?:client[ea]|proveedor|sucursal|empresa) (?-i:[A-Z\d])",
    "ago": "hace …",
    "of": "… de ~",
    "finite": "es|son|está|están|fue|fueron|era|ha|han|tiene|tienen|vive|trabaja|cuesta|gusta|habla",
    "department": words(
        "marketing ventas finanzas contabilidad compras logística soporte recursos_humanos informática"
    ),
    "person": ".",
    "no_home": "^(?:el )?(?:Proyecto|Equipo|Club) ",
    "bill": "factura|recibo",
    "region": "playa|costa|montaña|campo|centro|afueras|casco antiguo|"
    + words("""
        España México Argentina Chile Perú Colombia Portugal Francia Italia Alemania Suiza Inglaterra Canadá
        Estados_Unidos China Japón Europa Galicia Asturias Cataluña Andalucía Canarias Mallorca
    """),
    "common": "^(?:el|la) (?:Norte|Sur)$",
    "relational": r"\w+[ai]d[oa]s? (?:con|por|en|a|al|como) |en (?-i:[A-Z])",
    "ha": "(?:ha|han) ",
    "old": "(?: del? .+?)?",
    "moved": "se (?:mudó|mudaron|trasladó|{ha}(?:mudado|trasladado)|fue a vivir|ha ido a vivir)|fue trasladad[oa]",
    "switched": "(?:se )?(?:cambió|pasó|migró|{ha}(?:cambiado|pasado|migrado))",
    "stem": words("""cambi aument baj aplaz retras adelant actualiz ampli ajust fij recort elev pas increment reprogram
        prorrog modific migr rebaj"""),
    "changed": "(?:se )?(?:{stem}(?:ó|aron)|(?<=se ){stem}a|aumenta|pasa|se pospone"
    "|se reduce|subió|subieron|sube|baja|redujo|pospuso|movió|extendió"
    "|(?:{ha}(?:sido )?|fue )(?:{stem}ad|subid|reducid|pospuest|movid|extendid)[oa])",
    "street": "calle|avenida|plaza|paseo",
    "city": PLACES,
    "payment": words("tarjeta transferencia domiciliación efectivo PayPal Bizum cheque recibo débito"),
    "premises": words(
        "oficina almacén tienda fábrica clínica reunión fiesta taller servidor empresa"
        " boda archivo curso congreso conferencia evento feria cena sede consulta"
    ),
    "pronoun": words("él ella ellos ellas tú usted su sus tu eso esto"),
}

LANGUAGE = Language(
    code="es",
    gap=" ",
    markers="el la los las de del es son está en y con por para un una al se su mi ya ahora tiene vive trabaja le me "
    "ha que soy tengo vivo habla cuesta usa",
    macros=_MACROS,
    third_person=_third_person,
    spellings=(
        (r",? en (?:vez|lugar) de \w+(?: \w+){0,2}$|, no (?:en|el|la|a|de|por|(?=(?-i:[A-Z0-9]))) ?\w+(?: \w+)?$", ""),
        (r"\bsiguen? siendo\b", "es"),
        (r"\bsigue (trabaj|us|pag|cost)ando\b", r"\1a"),
        (r"\bsigue viviendo\b", "vive"),
        (r"\bsigo (viv|trabaj|us|pag)(?:ie|a)ndo\b", r"\1o"),
        (r"\bsigo siendo\b", "soy"),
        (r"\bsigue(n?) (?=\w+[dtv][oa]s?\b|pendiente|en )", r"está\1 "),
        (r"\b(?:dejó|ha dejado) de ser\b", "no es"),
        (r"\b(?:dejó|ha dejado) de (\w+[ae])r\b", r"no \1"),
        (r"^((?:ahora )?)hay ((?:ahora )?{number} .+?) en (.+)$", r"\3 \1tiene \2"),
        (r"^(?:bueno|pues|por cierto|sí)[,:] ", ""),
    ),
    doubts=words("""quizás? tal_vez a_lo_mejor probablemente posiblemente puede_que si aunque porque pero cuando que o
        antes(?!_de) antiguamente solía era eran estaba tenía vivía \\w{2,}aba(?<!acaba) podría debería sería gustaría
        querría haría piensa planea espera cree dice dijo según parece ojalá nadie nada ni hay por_favor casi
        quieren?_\\w+[aei]r(?:se)? van?_a_\\w+[aei]r(?:se)? (?!será|tendrá|celebrará)\\w+[aei]rán?""")
    # Before an adjective, "no" denies that word alone: "productos no perecederos".
    + r"|(?<!ya )no (?:\w{3,}(?:(?<!m)os|as|es|ado|ido|ico|ivo|nte)|\w+ble)",
    change_words=words("""(?:a_partir_de_|desde_)?ahora(?:_mismo)? actualmente ya todavía aún hoy_en_día de_nuevo
        en_cambio finalmente recientemente realmente en_la_actualidad (?<=el_)nuevo (?<=la_)nueva actual"""),
    additions="también|además",
    negations=(("no|nunca|tampoco", ""),),
    since=r"(?:desde|(?P<ahead>a partir del?)) (?:el )?(?:{day}|ayer|\d{4})"
    rf"|desde hace (?P<span>(?:{{number}}|una?) {_PERIOD})",
    until=r"(?<!d[oa] )(?<!vigente )(?<!dura )(?<!ó )hasta (?:el )?{day}",
    event_time=rf"ayer|hoy|est[ea] {_PERIOD}|(?:el|la) (?:{_PERIOD}|{_WEEKDAY}) pasad[oa]"
    rf"|hace (?:{{number}}|una?) {_PERIOD}"
    r"|^(?:en|el) {day}(?=,| (?-i:[A-Z]))|(?<!para )(?<!hasta )(?:en|el) {day}$",
    dated_tenses=((r"\bserá\b", "es"), (r"\bcostará\b", "cuesta")),
    word_order=((r"^((?:en|para|los|durante) [^,]+), (.+)$", r"\2 \1"), (r"^({recurring}) (.+)$", r"\2 \1")),
    rules=RULES,
    articles="el|la|los|las",
    indefinite="una?|unos|unas|otr[oa]|un[oa] de l[oa]s",
    vague="{pronoun}|" + words("est[ae] es[ae] estos estas algo todo cosas? aquí allí ti"),
    no_subject="^(?:y|entonces|aquí)|(?:me|te|le|lo|se)$",
    second_verb=f"y (?:Xself|me|se|le|{words(' '.join(_THIRD))}|{_forms(f'{_SCHEDULE} {_ADDING} {_OTHER}')}(?= .))",
    qualifiers=words("en para por con sin durante desde hasta como al a entre antes después excepto solo cada hoy")
    + r"|{recurring}|\(.*",
    adverbs=words("normalmente siempre a_veces a_menudo solo generalmente"),
    lead_ins=words("de del el la las a al en para"),
    possessives=(
        "(?P<s>sus?|tus?) {a}",
        r"{a} (?:del|de l[ao]s?|de(?= (?-i:[A-Z]))(?! IVA)|para) (?!(?:19|20)\d\d$|{day}$){s}",
    ),
    synonyms={
        "manager": "jef[ea]|responsable|supervisora?|gerente|encargad[oa]|líder",
        "director": "directora?",
        "managing director": "directora? general",
        "chair": "president[ea]",
        "price": "coste|costo",
        "spouse": "espos[oa]|marido|mujer",
        "job title": "cargo|puesto",
        "subscription plan": "plan",
        "rent": "alquiler mensual",
        "doctor": "médic[oa](?: de cabecera)?",
        "dentist": "dentista",
        "landlord": "caser[oa]",
        "accountant": "contable|gestora?",
        "contact person": "contacto(?: principal)?",
        "deadline": "plazo(?: de entrega)?|fecha de entrega",
    },
    single_nouns="^"
    + words("""banco aseguradora auditora? entrenadora? capital servidor dominio url número código nombre madre padre
        novi[oa] colegio fecha hora horario dosis temperatura valor objetivo prima fianza intervalo importe total tasa
        tipo descuento tiempo oferta margen comisión hipoteca máximo mínimo versión correo sala región editor navegador
        base_de_datos jef[ea] directora? responsable pediatra umbral aforo ingresos facturación"""),
    plural_nouns=words("""herman[oa] hij[oa] prim[o] tí[oa] sobrin[oa] abuel[oa] niet[oa] amig[oa] vecin[oa]
        compañer[oa] paciente alumn[oa] inquilin[oa] soci[oa] perr[oa] gat[oa]""")
    + "s?",
    word_nouns="(?:favorit|preferid|predeterminad)[oa]$|^"
    + words("estado fase prioridad nivel contraseña modo método formato color rama categoría"),
    labels=words(
        "sala amarre planta puerto versión línea puerta mesa edificio piso factura pedido número nivel fase aula"
    ),
    adjectives={
        "level": "(?:muy )?(?:baj|medi|moderad|alt|elevad|crític)[oa]",
        "status": words("abiert cerrad resuelt bloquead terminad completad finalizad cancelad activ inactiv suspendid")
        + "[oa]s?|pendientes?|en (?:curso|pausa|revisión|marcha|proceso)",
        "status?": words("aceptad firmad caducad") + "[oa]s?",
        "decision": "(?:aprobad|rechazad|denegad)[oa]s?",
        "delivery": "(?:enviad|entregad)[oa]s?",
        "payment status": "(?:pagad|impagad|vencid)[oa]s?|pendiente de pago",
        "setting": "(?:activad|desactivad|habilitad|deshabilitad|encendid|apagad)[oa]s?",
        "availability": "disponibles?|agotad[oa]s?|en stock|en línea|caíd[oa]",
        "obligation": "obligatori[oa]s?|opcional(?:es)?|voluntari[oa]",
        "permission": "(?:permitid|prohibid)[oa]s?",
        "visibility": "(?:públic|privad)[oa]",
        "occupancy": "libre|ocupad[oa]",
        "marital status": "(?:solter|casad|divorciad|viud|separad)[oa]",
        "diet": "(?:vegetarian|vegan)[oa]",
        "colour?": words("roj[oa] azul verde amarill[oa] negr[oa] blanc[oa] gris marrón naranja"),
        "nationality": words("española? mexican[oa] argentin[oa] alem[aá]na? franc[eé]sa? italian[oa] chilen[oa]"),
    },
    professions=words("""enfermer[oa] médic[oa] profesora? maestr[oa] ingenier[oa] desarrolladora? programadora? chef
        diseñadora? abogad[oa] contable analista cociner[oa] arquitect[oa] consultora? escritora? periodista piloto
        mecánic[oa] electricista dentista farmacéutic[oa] \\w+ólog[oa] investigadora? estudiante fotógraf[oa]
        traductora? camarer[oa] técnic[oa] veterinari[oa] fisioterapeuta comercial"""),
    ranks=words("j[uú]nior s[eé]nior jef[ea] directora? gerente responsable becari[oa] president[ea] coordinadora?"),
    traits=words("""
        zurd[oa] diabétic[oa] celíac[oa] asmátic[oa] intolerante embarazada jubilad[oa] autónom[oa] madre padre
        diabetes asma daltónic[oa]
    """),
    pets=words("perr[oa] gat[oa] conejo hámster loro caballo tortuga") + "(?=$| llamad)",
    units={
        "price": "euros?|dólar(?:es)?|pesos?|libras?|céntimos",
        "share": "por ciento",
        "duration": _PERIOD,
        "size": "metros cuadrados|gigas|litros?",
        "weight": "kilos?|(?:kilo|mili)?gramos?|toneladas?",
        "length": "(?:kiló|centí)?metros?",
        "temperature": "grados",
    },
    schedule_verbs=_forms(_SCHEDULE),
    adding_verbs=_forms(_ADDING),
    other_verbs=_forms(_OTHER) + r"|se \w+[ae]n?",
    guessed_verbs=r"(?<!de )(?<!la )(?-i:[a-z]\w{2,}[ae]n?)(?<!para)(?<!entre)(?<!desde)(?<!hasta)(?<!sobre)(?<!cada)"
    r"(?= (?:el|la|los|las|una?|a|al|en|con|cada|\d\w*)\b)",
    adding_words=words("""colabora certificad[oa] vacunad[oa] especializad[oa] participa dona viaja invierte opera
        envía_a asiste"""),
    single_words=words(
        "asegurad[oa] registrad[oa] empadronad[oa] cifrad[oa]s? reúnen?"
        " recogen? almacenan? envía(?=_a_las) apunta aparca aprobación duerme_en ensaya al_(?:trabajo|colegio)_en"
    ),
    past=r"fue|fueron|ha|han|tuvo|hizo|estuvo|(?-i:[a-z]\w+(?:ó|aron|ieron))",
)
