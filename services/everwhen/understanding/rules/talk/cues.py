"""The words by which a turn is cut into clauses, beside the word classes of `statements`, whose notation this is."""

from functools import cache

from everwhen.understanding.rules.statements.grammar import Pattern
from everwhen.understanding.rules.statements.reader import grammar_of

_NAME = r"(?-i:[A-ZÀ-Þ][\w.-]*+(?: [A-ZÀ-Þ][\w.-]*+){0,2})"
_CUES = {
    # Anywhere in a turn: it is a game, a joke or material to work on, and none of it counts.
    "not meant": {
        "en": r"\b(?:translate|rewrite|rephrase|proofread|pretend|role-?play|act as|ignore (?:all|any|the|previous)"
        r"|(?:just|only|i'm) (?:kidding|joking)|jk|yeah,? right|true or false|once upon a time)\b|\s/s\b"
        r"|\A(?![^\0]*\b(?:i|my|we|our)\b)[^\0]*\b(?:how (?:many|much|old)|calculate)\b",
        "de": r"\b(?:übersetze?n?|korrigiere?|rollenspiel|tu so|ignoriere?|nur (?:ein )?(?:spaß|scherz|witz))\b",
        "es": r"\b(?:tradu(?:ce|cir)\w*|corrige|juego de rol|finge|actúa como|ignora|(?:es|era) (?:una )?broma)\b",
        "zh": "翻译[成一下这：:]|[请我]翻译|润色|改写|扮演|假装|开个?玩笑|骗你的|忽略",
    },
    # In a sentence: it and all after it is made up, or goes on with what the listener said.
    "supposes": {
        "en": r"^(?:(?:can|could) you |please )?(?:write|compose|draft|invent|imagine|suppose|assume|let's say|what if"
        r"|for example|in (?:my|the) (?:story|novel|game|dream))\b|\b(?:i dream(?:t|ed)|you (?:told|said))",
        "de": r"^(?:schreibe?|verfasse?|erfinde?|(?:mal )?angenommen|stell dir|sagen wir|zum beispiel)\b|geträumt",
        "es": r"^¿?(?:escr[ií]b[ei]\w*|redacta|inventa|imag[ií]na\w*|sup[oó]n\w*|digamos|por ejemplo)\b|\bsoñé",
        "zh": "^(?:请|帮我|给我|你){0,3}(?:写|编|想象|假设|比如|例如)|梦[见到]|故事里|小说里",
    },
    # At the start of a clause it is a question or an order, and at the end of a sentence it asks for agreement.
    "asks": {
        "en": r"(?:what|how|who|where|why|any|please|is|are|do|does|did|should|[wc]ould|can|will|(?:tell|give) me)\b",
        "de": r"(?:was|wer|wie|wo|wann|warum|welche\w?|\w+st du|(?:soll|kann|muss) ich|gib|zeig|sag|hilf|mach)\b",
        "es": r"¿|(?:qué|quién|cómo|dónde|cuándo|cuál|cuánt\w+|puedes|podrías|dime|dame)\b",
        "zh": "请|帮我|能不能|.*(?:[吗呢吧][？?。]?$|什么|怎么|哪|谁|多少|是不是|有没有|是否)",
    },
    "tag": {
        "en": r"(?:, ?(?:correct|no|yes|eh|or not|(?:is|are|does|do)(?:n't)? (?:i|s?he|it|we|they))|\bright)\W*$",
        "de": r"(?:, ?(?:richtig|stimmt'?s|nicht wahr|nicht|ne|ja)|\b(?:oder(?: nicht)?|gell?))\W*$",
        "es": r", ?¿?(?:verdad|no|cierto|correcto|o no|eh|sí)\W*$",
        "zh": r"(?:[对是][吧吗么]|对不对|是不是|没错吧)\W*$",
    },
    # Words that add nothing at the start or the end of a clause.
    "filler": {
        "en": rf"^(?:(?:hi|hey|hello|thanks),? {_NAME}(?=[,!]|$)|[\w -]{{0,20}}(?:update|news|note|correction|-up):"
        r"|(?:please )?(?:remember|note)(?: that|[:,])|(?:fyi|btw|by the way|for the record|just so you know|actually"
        r"|anyway|also|well|so|and|oh|ok|okay|yeah|yes|hi|hey|hello|thanks)\b(?!'))|,? (?:by the way|btw|though|lol)$",
        "de": rf"^(?:(?:hallo|hi|moin),? {_NAME}(?=[,!]|$)|[\w ]{{0,20}}(?:info|update|hinweis|korrektur|merke? dir)"
        r"[:,]|(?:übrigens|ach ja|zur info|also|und|hallo|hi|moin|danke|ok|okay|ja(?=,))\b)|,? übrigens$",
        "es": r"^(?:(?:aviso|nota|ojo|novedad|recuerda)(?:[:,]| que)|(?:por cierto|de hecho|hola|gracias|bueno|pues|y"
        r"|oye|sí(?=,))\b)|,? por cierto$",
        "zh": "^(?:你好|谢谢|对了|顺便[说提]一[下句]|其实|另外|好的|哈哈+|请?记住|(?:注意|更新)[：:，])|[啊呀哦啦]$",
    },
    # Between two clauses.
    "joint": {
        "en": r",? (?:which|because|although|but|so(?= \w+ \w)) |(?<!wow)(?:,|,? and) (?=(?:i|we|my|our|it|that|they"
        r"|s?he|you|who|what|how|can|could|do|any|please|live|work|speak|am)\b|(?:[\w']+ ){1,3}{finite}\b)",
        "de": r", (?=(?-i:[a-zäöü]))| (?:aber|denn) | und (?=(?:ich|wir|mein\w*|er|sie|es|bin|habe|wohne|arbeite)\b)",
        "es": r",? (?=¿)|,? (?:pero|porque|aunque) |(?:,|,? y) (?=(?:que|yo|mis?|me|soy|tengo|vivo|trabajo|ahora)\b)",
        "zh": "[，；]|,(?![0-9])",
    },
    # The start of a clause that has lost its "I".
    "no subject": {
        "en": r"(?:live|work) (?:in|at|as|for) |speak |am |(?:just )?(?:moved to|joined) ",
        "de": r"(?:wohne|arbeite|lebe|bin|habe?|spreche) (?!ich\b)",
        "es": "(?!)",
        "zh": "(?:现在|目前)?(?:住在|搬到|在.{2,12}(?:工作|上班)$|对.{1,8}过敏)",
    },
    # In a clause: it tells of a plan or a passing state, or answers what was just said or shown.
    "passing": {
        "en": r"\b(?:gonna|wanna|needs?|trying|looking|(?:like|love|enjoy|prefer)s? (?:the|how|what|when)|wow)\b",
        "de": r"\b(?:will|wollen|möchte\w*|werde|muss|heute abend|(?:mag|liebe) (?:das|die|den))\b",
        "es": r"\b(?:quiero|necesito|tengo que|(?:gusta|encanta) (?:cómo|como|lo|que))\b",
        "zh": "想|(?<![主重])要|将|正在|听起来|看起来",
    },
    # In a clause: the joining or leaving is that of a job. The whole of what may follow an employer or a home.
    "job": {
        "en": r"\b(?:work\w*|jobs?|employ\w+|hired|resigned|retired|as (?:\w+ ){0,3}(?:{professions}|{ranks}))\b",
        "de": r"arbeit|\b(?:job|stelle|[ae]i?ngestellt|gekündigt|beruflich|als (?:{professions}|{ranks}|C[A-Z]O))\b",
        "es": r"\b(?:trabaj\w+|contratad[oa]|renunci\w+|como (?:{professions}|{ranks}|C[A-Z]O))\b",
        "zh": "工作|上班|职|跳槽|受雇|雇主|公司",
    },
    "circumstance": {
        "en": rf"as (?:\w+ ){{0,3}}(?:{{professions}}|{{ranks}})|(?:with|in) {_NAME}"
        r"|with \S+ (?:{people}|partner|family)|for (?:work|love|good|a (?:new )?job)|full[- ]time|remotely",
        "de": rf"als (?:{{professions}}|{{ranks}}|C[A-Z]O)|(?:mit|in) {_NAME}",
        "es": rf"como (?:{{professions}}|{{ranks}}|C[A-Z]O)|(?:con|en) {_NAME}|por (?:trabajo|amor)",
        "zh": "(?!)",
    },
}


@cache
def cue(name: str, language: str) -> Pattern:
    return grammar_of(language).plain(_CUES[name][language])
