"""German cues for extraction."""

import re

from everwhen.understanding.rules.talk.extraction.cues import FIRST_NAME, Cues, pattern

_KIN = (
    "Frau|Mann|Partnerin|Partner|Freundin|Freund|Sohn|Tochter|Bruder|Schwester|Mutter|Vater|Nichte|Neffe|Kollege"
    "|Kollegin|Chefin|Chef|Steuerberaterin|Steuerberater|Hund|Hündin|Katze|Kater"
)
_NAME = r"(?-i:[A-ZÄÖÜ][\w.-]*+(?: [A-ZÄÖÜ][\w.-]*+){0,2})"
_ROLE = rf"(?!gast|mitglied|kund|besucher|nutzer|student|schüler|teilnehmer|zuschauer|freiwillig|tourist){_NAME}"
_SUBJECT = r"(?:ich|wir|mein\w{0,2}|unser\w{0,2}|er|sie|es|das ist|du)\b"

CUES = Cues(
    not_meant=pattern(r"""
        \b(?:übersetze?n?|korrigiere?|umformulieren|formuliere? (?:das|den|diesen|folgende\w*)|rollenspiel|tu so
        |spiele? die|verhalte dich|ignoriere?|nur (?:ein )?(?:spaß|scherz|witz)|kleiner scherz|scherz beiseite
        |es war einmal|freundlichen grüßen|sehr geehrte\w*|du bist (?:jetzt|ab jetzt|ein|eine|mein\w*))\b|\s/s\b
        |\A(?![^\0]*\b(?:ich|mein\w*|wir|unser\w*)\b)[^\0]*\b(?:wie (?:viele?|alt|weit)|berechne)\b"""),
    hands_over=pattern(r"""
        ^(?:schreibe?|verfasse?|erstelle?|erfinde?|formuliere?|antworte|erzähle?|wiederhole?|fasse?|angenommen
        |nehmen wir|mal angenommen|stell dir|stellen sie sich|sagen wir|was wäre|zum beispiel|hypothetisch
        |in (?:meiner|der|meinem) (?:geschichte|roman|traum)|hier (?:ist |kommt )?(?:die|der|eine|mein\w*) (?:mail
        |text|nachricht))\b|\b(?:(?:relevante|gespeicherte|abgerufene) erinnerung\w*|(?:laut|in|aus) deine[nrm] \w+
        |folgende\w*|geträumt|du hast (?:mir |doch |mal ){0,3}(?:gesagt|erzählt|notiert|gespeichert)|du (?:sagtest
        |meintest)|(?:das|dies) (?:hier )?(?:hat|schrieb|schreibt|kam) (?:[\w-]+ ){0,6}(?:geschrieben|geschickt|gesendet
        |weitergeleitet|gepostet|von)|(?:mir|uns) (?:\w+ ){0,2}(?:das|dies) (?:\w+ ){0,2}(?:geschrieben|geschickt
        |gesendet|weitergeleitet)|(?:nachricht|sms|mail|antwort|zitat) von)\b
        |\b(?:schrieb|schreibt|sagte?|geschrieben|geantwortet)(?: \w+){0,3}$"""),
    conditional=pattern(r"""
        \b(?:wenn|falls|sofern|sobald|wäre\w*|hätte\w*|würde\w*|angeblich|anscheinend|theoretisch|laut|sei|zufolge)\b
        |, (?:sagt|meint|schreibt|behauptet|glaub|denk)e? """),
    unasserted=pattern(r"""
        \b(?:sagte?|gesagt|meinte?|schreibt|schrieb|behauptet|erzählt|gehört,|hab\w? gehört|glaube?|glaubt|denke?
        |denkt|dachte|hoffe|hoffentlich|wünsch\w+|vielleicht|vllt|eventuell|evtl|wahrscheinlich|vermutlich|wohl
        |irgendwann|ob|überlege|stimmt nicht|scheint)\b"""),
    asks=pattern(r"""
        (?:was|wer|wie|wo|wann|warum|wieso|welche\w?|(?:kannst|könntest|hast|weißt|meinst) du|(?:soll|kann|muss) ich
        |gib|zeig|sag|hilf|mach|erinnere?)\b"""),
    opening_filler=pattern(r"""
        (?:hallo|hi|hey|moin|danke),? (?-i:[A-Z]\w+)(?=[,!])
        |(?:(?:kurze[rs]?|kleine[rs]?|gute|schlechte|wichtige[rs]?|noch (?:eine?|was)) ?)?
        (?:info|update|hinweis|notiz|nachrichte?n?|neuigkeit(?:en)?|news|korrektur|änderung|nachtrag|wichtig
        |achtung)[:,]|(?:bitte )?(?:merke? dir|notiere?(?: dir)?|merken|zum merken)(?: bitte| mal| das)*[:,]
        |(?:nur )?zur info|(?:übrigens|ach ja|ach so|achso|also|und|aber|denn|hallo|hi|hey|moin|servus
        |guten (?:morgen|tag)|danke|ok|okay|naja|tja|ach|oh|puh|btw|fyi|ps)\b|(?:ja|nein|nee|so|gut|super|genau
        |klar)[,:]"""),
    closing_filler=pattern(r""",? (?:übrigens|btw|haha|lol|danke|zum glück)$"""),
    joint=pattern(rf"""
        ; | [—–-] |\.\.\. ?|, (?=[^\W\d])(?!(?-i:[A-Z])\w+(?:,| und|\W*$))
        | (?:und|aber|denn) (?={_SUBJECT}|(?:wohne|arbeite|lebe|bin|habe?|spreche)\b|(?:\w+ ){{1,3}}(?:ist|hat
        |wohnt)\b)"""),
    unfit=pattern(r"""
        ^(?:(?:das|der|die) (?:ist|sind|war|hat|haben)|dass|weil|obwohl|als|damit|da)\b
        |\b(?:du|dir|dich|dein\w*|er|ihn|ihm|sie|ihr\w*|es|sein(?:e\w?)?|dies(?!es jahr)\w*|dort|hier|dafür|davon|etwas
        |will|wollen|möchte\w*|werde\w?|wird|soll\w*|könnte\w*|muss|müssen|plane\w?|vor$|gerade|grad|heute abend)\b"""),
    promising=pattern(r"\w \w"),
    definite=pattern("(?:der|die|das) "),
    first_person=pattern(r"\b(?:ich|mich|mir|wir|mein\w*|unser\w*)\b"),
    reaction=pattern(r"\b(?:(?:mag|liebe|gefällt|gefallen) (?:mir )?(?:das|die|den|der)|klingt|sieht)\b|^das gefällt"),
    clause_word=pattern(
        r"\b(?:ist|sind|war|waren|hat|habe?|haben|dass|wie|was|wer|mich|mir|uns|sich|so|nicht|schon|mal|halt)\b"
        r"|^(?i:bei|um|zu|für|mit|von|nach|auf) ",
        cased=True,
    ),
    vague_value=pattern(r"""
        \b(?:ideen?|vorschlag|vorschläge|fragen?|problem\w*|ahnung|lust|zeit|hunger|durst|angst|gefühl|sachen?
        |dinge?|bisschen|paar|viele?|alles|nichts|heute|morgen|gestern|bald|(?:nächste|letzte)\w? \w+)\b|^(?:das|da
        |raus|weg)$"""),
    trait=pattern("""
        schwanger|verheiratet|ledig|geschieden|verwitwet|verlobt|linkshänder(?:in)?|farbenblind|diabetiker(?:in)?
        |selbst(?:st)?ändig|freiberuflich|laktoseintolerant|vegan|rentner(?:in)?"""),
    exclamation=pattern(r"\b(?:wow|boah|krass|oha)\b[^.!?\n]{1,200}"),
    tag=pattern(r"""
        (?:, ?(?:richtig|stimmt'?s|nicht wahr|nicht|ne|korrekt|ja|wa)|\b(?:oder(?: nicht| etwa nicht| was)?|gell?))
        [.!… ]{0,9}$"""),
    of_a_job=pattern(rf"""
        arbeit|\b(?:job|stelle|angestellt|eingestellt|beschäftigt|tätig|gekündigt|beruflich|als {_ROLE})\b"""),
    # To a provider one moves with "zu".
    of_a_home=pattern(r"wohn|\b(?:leb\w+|ansässig|zu ?hause|nach|ausgewandert|übersiedelt|weggezogen)\b"),
    company=pattern(r"(?:bank|logistik|werft|werke|versicherung)$"),
    circumstance=pattern(rf"""
        als {_ROLE}|(?:zusammen )?mit (?:{_NAME}(?: und {_NAME})?|\S+ (?:{_KIN}|Familie))|in {_NAME}"""),
    starts=pattern(r"\bab .+"),
    stops=pattern(r"\bbis\b"),
    change=pattern(r"\b(?:jetzt|nun|ab|seit|neue?r?|inzwischen|mittlerweile|erhöht|gesenkt|gestiegen)\b"),
    one_of_several=pattern(r"""
        (?<!beste )(?<!bester )(?<!älteste )(?<!ältester )(?<!jüngste )(?<!jüngster )\b(?:(?:\w*freund|nachbar
        |mitbewohner|enkel|patient|mieter|mitarbeiter|schüler)(?:in)?|\w*(?:kolleg|kund)(?:e|in)|kumpel|bekannter?|sohn
        |tochter|kind|bruder|schwester|cousine?|tante|onkel|nichte|neffe|oma|opa|hund|katze|kater)(?: von .+)?$"""),
    asides=((re.compile(rf"\b[Mm](eine?) ({_KIN}) ({FIRST_NAME})\b(?! [A-Z])"), r"\3 ist m\1 \2"),),
    completions=((re.compile(r"^(?=(?:wohne|arbeite|lebe|bin|habe?|spreche) (?!ich\b))", re.IGNORECASE), "Ich "),),
)
