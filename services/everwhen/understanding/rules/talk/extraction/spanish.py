"""Spanish cues for extraction."""

import re

from everwhen.understanding.rules.talk.extraction.cues import FIRST_NAME, Cues, pattern

_KIN = (
    "espos[oa]|marido|mujer|novi[oa]|pareja|hij[oa]|herman[oa]|madre|padre|prim[oa]|amig[oa]|jef[ea]|perr[oa]|gat[oa]"
)
_NAME = r"(?-i:[A-ZÁÉÍÓÚ][\w.-]*+(?: [A-ZÁÉÍÓÚ][\w.-]*+){0,2})"
_ROLE = r"(?!invitad|miembro|soci[oa]|client|usuari|estudiante|alumn|voluntari|oyente|visitante)\w+(?: \w+){0,2}"
_CLAUSE = r"(?:yo|mis?|me|nuestr[oa]s?|soy|tengo|vivo|trabajo|hablo|estoy|quiero|necesito|ahora|no|es|él|ella)\b"

CUES = Cues(
    not_meant=pattern(r"""
        \b(?:tradu(?:ce|cir|zca)\w*|corrige|corregir|reescrib\w+|parafrase\w+|juego de rol|finge|actúa como
        |haz de cuenta|ignora|(?:es|era) (?:una )?broma|érase una vez|había una vez|atentamente
        |estimad[oa]s? \w+[,:]|eres una? (?:\w+ )?(?:asistente|expert[oa]))\b"""),
    hands_over=pattern(r"""
        ^¿?(?:puedes )?(?:escr[ií]b[ei]\w*|redacta\w*|crea|genera|inventa|responde|repite|resume|imagina\w*
        |imagínate|supon\w+|supón|digamos|por ejemplo|en (?:mi|la|el) (?:historia|novela|cuento|sueño))\b
        |\b(?:(?:recuerdos?|memorias?) (?:relevantes?|recuperad\w+|guardad\w+)|según tus? \w+|dijiste|mencionaste
        |siguientes? (?:texto|frase|correo)|soñé
        |(?:escribió|mandó|envió|reenvió|dijo|publicó|llegó|recibí|escrito|mandado
        |enviado) esto|esto (?:me |nos )(?:lo )?(?:escribió|mandó|envió|dijo|llegó)|(?:mensaje|correo|respuesta) de
        (?= (?-i:[A-Z])))\b|\b(?:escribió|escribe|dijo|dice|respondió)(?: \w+){0,3}$"""),
    conditional=pattern(r"""
        \b(?:si|cuando|a menos que|en caso de|ojalá|supuestamente|al parecer|según|en teoría|fuera|tuviera)\b
        |, (?:dice|dijo) """),
    unasserted=pattern(r"""
        \b(?:dicen?|dijo|dijeron|dicho|cuenta que|contó|creo|cree|pienso|piensa|pensaba|espero|quizás?|tal vez
        |a lo mejor|puede que|probablemente|algún día|casi(?= (?:me|se|nos) )|por poco
        |parece|no es (?:cierto|verdad))\b"""),
    asks=pattern(r"""¿|(?:qué|quién|cómo|dónde|cuándo|cuál|cuánt\w+|puedes|podrías|dime|dame)\b"""),
    opening_filler=pattern(r"""
        ¡|(?:hola|gracias),? (?-i:[A-Z]\w+)(?=[,!])
        |(?:aviso|nota|ojo|importante|actualización|novedad|recuerda|(?:buenas|malas) noticias|una cosa)[:,]
        |(?:recuerda|ten en cuenta|apunta|anota) que\b
        |(?:por cierto|para que (?:lo )?sepas|la verdad|de hecho|además|hola|buenos días|buenas tardes|gracias
        |bueno|pues|oye|y|pero|porque|ah|ok|jaja\w*)\b|(?:sí|no|vale|mira|claro|buenas),"""),
    closing_filler=pattern(r""",? (?:por cierto|también|jaja\w*|gracias)$"""),
    joint=pattern(rf"""
        ; | [—–-] |\.\.\. ?|,? (?=¿)|,? (?:pero|porque|aunque|así que) |, (?=que |{_CLAUSE})
        |,? y (?={_CLAUSE}|(?:\w+ ){{1,3}}(?:es|tiene|vive|trabaja)\b)"""),
    unfit=pattern(r"""
        ^(?:que|es|son|era|fue|está|tiene|vive|trabaja|lo|le)\b
        |\b(?:tú|tus?|te|usted|él|ella|ell[oa]s|sus?|es[eao]s?|esto|est[ea](?! (?:año|mes|semana))|aquí|allí|ahí
        |algo|quiero|quiere|quisiera|gustaría|encantaría|(?:voy|vamos|va) a|planeo|necesito|tengo que|debería
        |podría|sería)\b"""),
    promising=pattern(r"\w \w"),
    definite=pattern("(?:el|la|los|las) "),
    first_person=pattern(r"""
        \b(?:yo|me|mis?|nos|nuestr[oa]s?|soy|estoy|tengo|he|nací|empecé|dejé|prefiero|\w{2,}[aei]mos)\b
        |^(?:(?:ya|no|ahora|también|actualmente|desde(?: \w+){1,3}) )*
        (?:vivo|trabajo|hablo|uso|odio|estudio|como|bebo|toco|juego|gano|cobro|conduzco)\b"""),
    reaction=pattern(r"\b(?:suena|(?:gusta|encanta) (?:cómo|como|lo|que|cuando))\b"),
    clause_word=pattern(r"\b(?:es|son|era|fue|está|hay|que|cuando|como|donde|me|se|muy|tan|no)\b", cased=True),
    vague_value=pattern(r"""
        \b(?:ideas?|sugerencias?|propuesta|opción|preguntas?|dudas?|problemas?|ganas|hambre|sueño|prisa|miedo|razón
        |cosas?|poco|much[oa]s|todo|nada|hoy|ayer|pronto)\b"""),
    trait=pattern("embarazada|(?:casad|solter|divorciad|viud|jubilad|zurd|daltónic|diabétic|celíac|autónom|vegan)[oa]"),
    exclamation=pattern(r"\b(?:wow|guau|vaya|hala),[^.!?\n]{1,200}"),
    tag=pattern(r", ?(?:verdad|no|no es (?:así|cierto)|cierto|correcto|o no|eh|sí)[.!… ]{0,9}$"),
    of_a_job=pattern(rf"\b(?:trabaj\w+|emple\w+|puesto|contratad[oa]|fich\w+|renunci\w+|como {_ROLE})\b"),
    # A company says "nos mudamos" of its servers.
    of_a_home=pattern(r"\b(?:viv\w+|resid\w+|casa|piso|familia|me (?:he )?mud\w+|se (?:mudó|ha mudado))\b"),
    company=pattern(r"^(?:banco|grupo) | (?:logística|consultores)$"),
    circumstance=pattern(rf"""
        como {_ROLE}|con (?:{_NAME}(?: y {_NAME})?|(?:\w+ )?(?:{_KIN}|familia)(?: de \S+)?)|en {_NAME}
        |por (?:trabajo|amor)"""),
    starts=pattern(r"\b(?:a partir de|desde) .+"),
    stops=pattern(r"\bhasta\b"),
    change=pattern(r"\b(?:ahora|nuev[oa]|desde|a partir|subió|bajó|subido|bajado)\b"),
    one_of_several=pattern(r"""
        ^(?:mi )?(?:(?:amig|herman|hij|prim|tí|sobrin|abuel|niet|vecin|compañer|alumn|inquilin|soci|emplead|cuñad|perr
        |gat)[oa]|colega|client[ea]|paciente)s?(?: de .+)?$"""),
    asides=((re.compile(rf"\b[Mm]i ({_KIN}),? ({FIRST_NAME})\b(?! [A-Z])"), r"\2 es mi \1"),),
)
