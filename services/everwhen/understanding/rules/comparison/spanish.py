"""Spanish words of change, state and topic, and the wordings that mean the same."""

import re

from everwhen.understanding.rules.comparison.vocabulary import Vocabulary

_ENDING = re.compile(r"(?<=\w{3})(?:[ai]d[oa]s?|[aei]mos|[aei]r(?:se)?|ando|iendo|aron|ieron|io|[ae]n|[aeo]s?|s)$")
_DIPHTHONG = re.compile(r"(?<=[^qg])ue(?=[^aeiou]+$)|ie(?=[^aeiou]+$)")
_DAY = "(?:lunes|martes|miercoles|jueves|viernes|sabados?|domingos?)"
_HOUR = r"(?:(?<=\blas )|(?<=\bla ))(?P<hour>\d\d?)"
_REST = r"(?: en punto| horas| h\b)?(?: de la (?:(?P<early>manana)|(?P<late>tarde)|(?P<night>noche)))?"
_VERB = """es son soy somos está están estoy estamos tiene tienen tengo tenemos se me le les nos puede pueden puedo
    vive vivo trabaja trabajo usa uso come como bebe bebo toma tomo fuma fumo habla hablo paga pago acepta admite abre
    funciona juega juego conduce conduzco vende ofrece necesita lleva llevo va voy hace incluye permite sabe"""


def _stem(word: str) -> str:
    return _DIPHTHONG.sub(lambda sound: "o" if sound[0] == "ue" else "e", _ENDING.sub("", word, count=1))


VOCABULARY = Vocabulary(
    code="es",
    endings="o|a|os|as",
    stem=_stem,
    classes={
        "stop": """y e o u pero de del a al con por para desde hasta entre sobre como que porque cuando donde lo le les
            se te él ella ellos usted tú este estos estas ese esa eso esto muy más tan solo siempre normalmente todavía
            aún cada tod~ much~ sido estado aquí allí sr sra don doña dr dra propi~ durante tras después antes sí""",
        "stop place": "en junto_a debajo_de detrás_de",
        "stop article": "el la los las su sus tu tus",
        "stop article a": "un una unos unas",
        "stop verb": """ha han había fue fueron era hay tiene tienen puede pueden debe deben ya_tiene ya_tengo sigue
            siguen será""",
        "stop verb link": "es son está están estar",
        "self": "yo me nos mí conmigo",
        "self verb": "he hemos tengo tenemos puedo podemos voy vamos soy somos estoy estamos sigo fui",
        "self article": "mi mis nuestr~",
        "light": """vez veces día(|s) semana(|s) mes(|es) año(|s) hora(|s) importe total dosis precio fecha mensual(|es)
            diario actual actualmente previst~ programad~ puesto hecho dado entregado ser lugar celebra(|rá)""",
        "light verb": """va(|n) hace(|n) hago tom(a|o|an|amos) pag(a|o|an|amos) cuesta(|n) vale(|n) cobr(a|o|an) da(|n)
            di quedan sab(e|es) empieza(|n) comienza(|n) llev(a|o|an) dura(|n) acab(a|o)_de""",
        "light link verb": "us(a|o|an|amos) utiliz(a|o|an|amos) llam(a|o) encuentra queda guard(a|o) aparc(a|o)",
        "many": """gusta(|n) encanta(|n) odi(a|o) jueg(a|o) toc(a|o) come beb(e|o) habl(a|o) necesit(a|o) alérgic~
            aprend(e|o|iendo) soci~ cliente(|s)""",
        "kin": "madre padre padres mamá papá marido mujer espos(o|a) novi(o|a) pareja suegr~ jef(e|a) ayudante prima",
        "now": """ahora ya(|_tiene|_tengo) de_nuevo otra_vez nuev~ por_fin finalmente al_final últimamente recientemente
            a_partir_de (ha|he|han|hemos)_vuelto vuelv(e|o|en)_a volv(ió|í) (ha|he)_(aprendido|empezado)_a
            desde_(ayer|hoy|este_mes|esta_semana)""",
        "change verb": """cambi(ó|é|ado|amos|aron) mud(ó|é|ado|amos|aron) traslad(ó|é|ado|ada|amos|aron) sustitu(yó|ido)
            pas(ó|é|ado|a|amos|aron)_(a|al|de|del) reemplaz(ó|é|ado) sub(ió|ido|ieron|e) baj(ado|aron) bajó_(a|al)
            aument(ó|ado|aron) redu(jo|cido) aplaz(ó|ado|ada|a) prorrog(ó|ado) pos(puso|puesto) adelant(ó|ado|a)
            retras(ó|ado|a) ampli(ado|aron) ascend(ió|ido|ieron) migr(ó|ado|amos) convert(ido|í) convirtió
            renombr(ó|ado) caído cayó
            pint(ó|é|ado|amos) teñido tiñó rap(ó|ado) cort(ó|ado) actualiz(ó|ado) mov(ió|ido) (ha|he)_hecho
            (han|hemos)_pasado""",
        "change": "en_(vez|lugar)_de en_cambio",
        "end verb": """dej(ó|é|ado|amos|aron) abandon(ó|é|ado) cancel(ó|é|ado|ada|amos) vend(ió|í|ido|imos) de_baja
            (han|hemos|ha|he)_roto_con (han|hemos)_roto renunci(ó|é|ado) dimit(ió|ido) jubil(ó|é|ado) perd(ió|í|ido)
            muerto murió fallec(ió|ido) elimin(ó|ado) quit(ó|é|ado|aron) retir(ó|é|ado|aron) romp(ió|imos)
            suprim(ió|ido) anul(ó|é|ado) regal(ó|é|ado) termin(ó|é|ado) desped(ido|ida) devuelto devolv(ió|í)
            suspend(ió|ido)""",
        "over": """cancel(ó|é|ado|ada|amos) renunci(ó|é|ado) dimit(ió|ido) suprim(ió|ido) anul(ó|é|ado) ya_no""",
        "settled": "arreglad~ reparad~ recuperad~ curad~ saldad~ aprobad~ concedid~ rechazad~ denegad~ entregad~",
        "ousts": "sustitu(ye|yó|ido)_a reemplaz(ó|é|ado) relev(ó|ado)",
        "end not": "ya_no",
        "not": "no nunca jamás sin ningún ninguna tampoco",
        "also": "también además otr(o|a) adicional un(|a)_segund(o|a) añadido",
        "hedge": """quizá(|s) tal_vez a_lo_mejor probablemente posiblemente puede_que si solía podría debería gustaría
            piens(a|o) pensando planea cre(e|o)_que ojalá casi a_veces algun(o|a)s temporalmente quier(e|o)
            antes_(era|vivía|tenía|trabajaba)""",
        "role": """dirige lidera gestiona coordina preside lleva responsable encarga(|do|da) director(|a) president(e|a)
            jef(e|a) dueñ(o|a) entrena(|dor|dora) capitán tesorer(o|a)""",
        "takeover change verb": "asum(ió|ido|e) relev(ó|ado) sustitu(ye|yó|ido)_a elegid~ (hecho|hace|hizo)_cargo",
        "day": """lunes martes miércoles jueves viernes sábado(|s) domingo(|s) entre_semana fin(|es)_de_semana enero
            febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre""",
        "passing": "hoy ayer anoche esta_(semana|noche|mañana) este_(mes|año) (semana|mes|año)_(pasad~|que_viene)",
        "nth": "planta_baja últim(o|a)",
        "about:floor": "planta planta_baja",
        "about:home": "viv(e|o|en|imos) viv(e|o)_sol(o|a) resid(e|o) mud(ó|é|ado|amos|aron) dirección",
        "about:job": """trabaj(a|o)_(en|para|como|de) ejerce empleo contratad~ fichado paro jubil(ó|é|ado|ada)
            incorpor(ó|ado)""",
        "about:payment": "efectivo tarjeta(|s) bizum",
        "able": "puede(|n) puedo podemos",
        "sole": "solo solamente únicamente",
        "about:car": "coche condu(ce|zco)",
        "about:commute": "al_trabajo a_la_oficina a_trabajar",
        "about:boss": "jef(e|a) supervisor(|a) reporta",
        "about:rent": "alquiler renta",
        "about:pay": "sueldo salario gan(a|o)",
        "about:hair": "pelo melena calv(o|a) rubi(o|a) rap(ó|ado)",
        "about:partner": """casad~ prometid~ solter~ divorci(ó|ado|ada) separad~ novi(o|a) sale_con pareja
            (han|hemos)_roto (han|hemos|ha|he)_roto_con""",
        "about:diet": "vegan~ vegetarian~ carne",
        "about:study": "estudi(a|o|ante) carrera gradu(ó|é|ado)",
        "about:name": "llam(a|o|arse) nombre renombr(ó|ado)",
        "about:weight": "pes(a|o)",
        "is:order:no": "rot~ averiad~ estropead~ fuera_de_servicio gotea en_el_taller",
        "is:order:yes": "funciona(|n|r|ndo) arreglad~ reparad~ arregl(ó|aron) operativ~",
        "is:health:no": "enferm~ lesionad~ ingresad~ hospital hospitalizad~ gripe está_de_baja",
        "is:health:yes": "recuperad~ recuperó curad~ el_alta san(o|a)",
        "is:search:on": "busc(a|o|an|amos|ando) perdid~ desaparecid~",
        "is:search:over": "encontr(ó|é|ado|amos) aparec(ió|ido) conseguido consiguió",
        "is:decision:open": "pendiente(|s) en_(revisión|trámite|estudio) esper(a|o|ando) solicitado borrador",
        "is:decision:yes": "aprob(ó|aron|ad~) conced(ió|ieron|id~) aceptad~ firmad~ confirmad~ llegado recibido",
        "is:decision:no": "rechaz(ó|aron|ad~) deneg(ó|aron|ad~)",
        "is:exam:ahead": "sacando preparando prepara",
        "is:exam:passed": "aprob(ó|é|ado) sac(ó|ado) ya_(tiene|tengo)",
        "is:work:on": "en_(obras|curso|construcción) escribiendo",
        "is:work:over": "termin(ó|é|ad~) acabad~ finalizad~ publicad~",
        "is:delivery:ordered": "en_preparación",
        "is:delivery:sent": "enviad~ en_(camino|reparto|tránsito)",
        "is:delivery:there": "entregad~",
        "is:access:yes": "abiert~ reab(ierto|rió) permitid~ permite(|n) admite(|n)",
        "is:access:no": "cerrad~ cerró cortad(a|as) prohibid~ bloquead~",
        "is:debt:yes": "deb(e|o) deuda impagad~",
        "is:debt:no": "saldad~ devuelto devolvió liquidad~ pagado",
        "is:stock:yes": "en_stock quedan",
        "is:stock:no": "agotad~ agot(ó|aron)",
        "is:quality:good": "bien",
        "is:quality:bad": "mal fatal",
        "is:leave:on": "de_(excedencia|vacaciones|permiso|viaje)",
        "is:leave:over": "(ha|he|han|hemos)_vuelto volv(ió|í) reincorpor(ó|ado)",
        "is:company:none": "viv(e|o)_sol(o|a)",
        "is:company:some": "compart(e|o)_piso compañer~_de_piso junt(o|a)s",
        "is:taste:yes": "gusta(|n) encanta(|n) ador(a|o)",
        "is:taste:no": "odi(a|o) detest(a|o) miedo",
        "is:tenure:rented": "de_alquiler alquilad~",
        "is:tenure:owned": "comprado en_propiedad",
        "is:load:full": "(jornada|tiempo)_complet(a|o) llen~",
        "is:load:part": "media_jornada tiempo_parcial vací~",
        "is:let:no": "vací~ desocupad~",
        "is:let:yes": "alquilad~ ocupad~",
        "is:school:first": "guardería",
        "is:school:second": "colegio",
        "is:school:third": "instituto",
        "is:site:remote": "remoto desde_casa teletrabaj(a|o)",
        "is:site:office": "presencial(|es|mente) en_la_oficina",
        "is:baby:due": "embarazada",
        "is:baby:born": "a_luz",
        "is:charge:free": "gratis gratuit~",
        "is:charge:paid": "cuesta(|n) cobra(|n) de_pago",
        "only:season": "verano invierno primavera otoño",
        "only:hour": "mañana(|s) tarde(|s) noche(|s) desayun(o|ar) cena(|r)",
        "only:customer": "adultos niños estudiantes jubilados socios invitados",
        "only:side": "mínim~ máxim~ net~ brut~ ida vuelta interior exterior",
    },
    pleasantries="""hola buenas buenos_días buenas_(tardes|noches) adiós chao hasta_(luego|pronto|la_próxima) nos_vemos
        gracias (muchas|muchísimas|mil)_gracias de_nada vale de_acuerdo entendido perfecto genial estupendo muy_bien
        ja(ja|jaja) jeje qué_tal cómo_estás saludos un_(saludo|abrazo) buen_(día|fin_de_semana) no_hay_de_qué""",
    padding="pues bueno y a_ti a_todos por_todo por_la_ayuda entonces muy_amable",
    respellings=(
        (r"^(?:Bueno|Pues|Por cierto|Como dije)[,:] ", ""),
        (r"\b[Nn]uestro(?= )", "el"),
        (r"\b[Nn]uestr(a|os|as)(?= )", r"l\1"),
        (r"\bde el\b", "del"),
        (r"(?<!por )(?<!hasta )(?<!desde )(?<!de )\b(?:[Aa]hora(?: mismo)?|[Aa]ctualmente),? ", ""),
        (r"^Yo ", ""),
        (r"\bresid(e|o|en)(?= en )", r"viv\1"),
        (r"\butiliz(a|o|an|amos)\b", r"us\1"),
        (r"\bcomienza(n?)\b", r"empieza\1"),
        (r"\b(?:se encuentra|está (?:situad|ubicad)[oa])(?= en )", "está"),
        (r"\bes de (?=\d[\d.,]* (?:euros|dólares))", "es "),
        (r"\b(?:[Tt]odos los|[Cc]ada) (lunes|martes|miércoles|jueves|viernes|sábado|domingo)s?\b", r"los \1"),
        (r"\blos (sábado|domingo)\b", r"los \1s"),
        (r"\b(?:[Tt]odos los días|[Aa] diario|[Dd]iariamente)\b", "cada día"),
        (r"(?<=euros )(?:mensuales|por mes|cada mes)\b", "al mes"),
        (r"^(A las [\w: ]+?),? (abre|cierra|empieza|termina|sale) ((?:el|la) \w+)$", r"\3 \2 \1"),
        (r"\ba la una\b", "a la 1"),
    ),
    negations=(
        (r"\b[Yy]a no ", ""),
        (rf"\b[Nn]o (?=(?:{'|'.join(_VERB.split())})\b)", ""),
    ),
    intricate=r"""(?i)[,;:(]\s|\b(?:y(?!\ media|\ cuarto)|o|algun\w+|algún|much[oa]s?|poc[oa]s|vari[oa]s|tod[oa]s?
        |alguien|algo|veces|menudo|siempre|s[oó]lo|muy|también|otr[oa]s?|gente|ciert[oa]s)\b""",
    fronted=r"^((?:En|Durante) [^,]{2,40}), ([^,]+)$",
    clocks=(
        rf"{_HOUR}(?:(?P<half_past> y media)|(?P<quarter_past> y cuarto)|(?P<quarter_to> menos cuarto)"
        rf"|[:.](?P<minute>\d\d))?{_REST}(?=$|,| (?:el|la|los|en|de|a|cada|abre|cierra|empieza|sale|se|me|xself)\b)",
    ),
    at="a las ",
    adverbials=rf"a las? \d\d?:\d\d|(?<!de )(?:los|el) {_DAY}|cada dia|entre semana",
    changes=(
        r"(?:(?:se|me|nos|ha|he|han|hemos) )*(?:cambi|pas|mud|traslad|migr|aplaz|aument|baj|sub)"
        r"(?:o|e|io|ado|ido|amos|aron)(?P<topic>(?: \S+){0,3}?) del? (?P<old>.+?) al? (?P<new>\S+(?: \S+){0,2})$",
    ),
    instead=r",? en (?:vez|lugar) del? (?P<old>.+)$",
    scales="""curso grado nivel talla número fase etapa plan tarifa planta liga división cinturón turno modo tema
        versión categoría contrato tipo semestre trimestre puesto prioridad jornada dosis primaria eso bachillerato
        carrera pelo sala""",
    series=(
        "bronce plata oro platino",
        "gratuit básic estándar plus pro|profesional premium empresarial",
        "principiante|inicial|básic intermedi avanzad",
        "júnior sénior",
        "baj medi alt crític",
        "cort|breve|breves|concis larg|detallad",
        "formal|formales|de_usted|usted informal|informales|de_tú|tú",
        "clar oscur",
        "mañana|diurn tarde noche|nocturn",
        "temporal indefinid",
        "fij variable",
        "manual automátic",
        "leve grave",
        "inquilin propietari",
        "blanc amarill naranja verde azul marrón negr",
        "planificación diseño desarrollo pruebas beta producción mantenimiento",
    ),
    frequency=r"""(?:una|\d+)_ve(?:z|ces)_(?:al|a_la|por|cada)_\w+ a_diario todos_los_(?:días|meses|años)
        cada_(?:\d+_?)?(?:hora|día|semana|mes|trimestre|año)(?:e?s)? cada_\d+ todas_las_semanas
        (?:diaria|semanal|quincenal|mensual|trimestral|anual)(?:mente)?""",
    holding="trabaj[ao] jueg[ao] curs[ao] estudi[ao] viste lleva calz[ao] activad[oa] compite",
    placed="guarda guardad[oa] aparcad[oa] escondid[oa] ubicad[oa] encuentra",
    single=r"""duerme sienta aparca conduce conduzco calz[ao] curs[ao] ensaya calienta al_(?:trabajo|colegio)
        a_la_oficina juega_(?:de|en|para) asegurad[oa] celebra respuestas_en
        (?:envían?|pagan?|cobra)_(?:por|mediante)
        ^(?:la|el|las|los)_\w+_(?:la|lo|las|los)_(?:lleva|hace|gestiona)""",
    several=r"""miedo amig[oa] para_en padece sufre evita toma va_a lleva usa utiliza
        tienen?(?!_.*\w[ai]d[oa]_(?:con|en)) tengo hay pide compra
        reserva paga recibe disponible bien hace practica da dan semana envía_a""",
    bounded="hasta plazo vence caduca termina empieza comienza renueva válid[oa] cumpleaños nació próxim[oa] es será",
    counted="quedan? descuento embarazada mínimo máximo",
    unsettled="ser serán? siendo deben? era estaban? estuvo tuvo recibido",
    reporting="ha han he hemos es son están? fue sido se como de del ya ahora por_fin",
    towards="al? hasta",
    lengthened=r"ampli\w+ prorrog\w+ desde",
    denying_prefixes="",
    prefers="prefier(?:o|e|en) preferimos",
    persons="usuari[oa] don doña sra? dra?",
    difference=r"(?:en|un)_\d\S* más menos (?:subido|bajado|subió|bajó|perdido|ganado)_\d\S*",
)
