"""The small words around a name, in English, German and Spanish. All are folded."""

from collections.abc import Iterable

from everwhen.text.keys.characters import fold
from everwhen.text.names import english, german, known, spanish


def _folded(*groups: str | Iterable[str]) -> frozenset[str]:
    return frozenset(fold(word) for group in groups for word in (group.split() if isinstance(group, str) else group))


_WORDS = {"en": english.WORDS, "de": german.WORDS, "es": spanish.WORDS}
_ALL = _WORDS.values()

STOP_WORDS = {language: _folded(words.stop_words) for language, words in _WORDS.items()}
OPENERS = _folded(*(words.openers for words in _ALL))
NEVER_NAMES = {language: _folded(words.never_names, "cc re fw fwd aw attn") for language, words in _WORDS.items()}
PLACES_AND_COMPANIES = _folded(known.PLACES, known.COMPANIES)
ORGANISATIONS = _folded(*(words.organisations for words in _ALL), known.PROJECT_WORDS, "team holding")
NOT_OF_PERSONS = _folded(
    *(words.organisations | words.place_words | words.labels for words in _ALL), known.PROJECT_WORDS, "team new the"
)

MALE_TITLES = _folded("mr mister sir lord herr herrn hr sr señor don uncle onkel tío")
FEMALE_TITLES = _folded("mrs ms miss madam lady frau fr sra srta señora señorita doña dra doctora aunt tante tía")
TITLES = _folded(*(words.titles for words in _ALL), MALE_TITLES, FEMALE_TITLES, "mx ing dipl mag lic rev")
SUFFIXES = _folded("jr jun junior sen senior ii iii")
DEGREES = _folded("phd md mba msc bsc esq")
PARTICLES = _folded("von vom zu van der den de del la las los y da di du le bin ibn al el ten ter")
FAMILIES = _folded("family familie familia ehepaar")

FIRST_NAMES = _folded(known.FIRST_NAMES)
_WOMEN = _folded("""
    alice amy anke ann anne beate beatriz betty birgit carmen carol carolin caroline catherine charlotte chloe christine
    deborah doris elisabeth elizabeth elke emily gabi hannah heike helen ines ingrid irene iris isabel jane janet
    jennifer jenny judith julie karen karin kate katrin kerstin lauren leonie lily lucy maike marie marion mary megan
    meike melanie michelle miriam nadine nancy natalie nicole pilar rachel raquel renate ruth sabine sarah silke simone
    sophie stefanie stephanie susan susanne tove ulrike ute wiebke yvonne zoe""")
_EITHER = _folded("alex ali andrea charlie chris jan kai kim max robin sam sascha joshua")
WOMEN = (_WOMEN | {name for name in FIRST_NAMES if name.endswith("a")}) - _EITHER
MEN = FIRST_NAMES - WOMEN - _EITHER
# The package `nicknames` has the English ones. Those that begin like their name need no list.
NICKNAMES = [
    _folded(group)
    for group in (
        *("josé pepe chema", "francisco paco pancho curro", "ignacio nacho", "jesús chucho chus", "dolores lola"),
        *(
            "enrique quique",
            "guillermo memo",
            "eduardo lalo",
            "antonio toño toni",
            "concepción concha",
            "rosario charo",
        ),
        *("guadalupe lupe", "alberto roberto beto", "josef joseph sepp jupp", "johannes johann hans hannes"),
        *("joachim achim jochen", "friedrich fritz", "heinrich heinz", "sebastian basti", "nikolaus klaus"),
        *("elisabeth lisa liesel sissi", "margarete grete", "alexander sascha", "georg schorsch", "anton toni"),
    )
]

MONTHS = _folded("""
    january february march april may june july august september october november december jan januar februar märz mai
    juni juli oktober dezember enero febrero marzo abril mayo junio julio agosto
    septiembre octubre noviembre diciembre""")
BEFORE_MONTHS = _folded(
    "in since until early late mid last next this every im seit bis anfang mitte ende en desde hasta"
)
DETERMINERS = _folded("""
    a an the my our your his its their every each no any der die das den dem des ein eine einen einem einer eines kein
    keine mein meine meinen meinem unser unsere unseren dieser diese dieses diesen im am zum zur vom beim ins als el la
    los las un una del al mi mis su sus tu nuestro nuestra este esta""")
# After one of these at the start of a sentence, a word was a verb: "Will you", "Mark the date", "May I".
OBJECTS = DETERMINERS | _folded("i you he she it we they me him her them us there this that these those all ich du er")
BEFORE_PERSONS = _folded(
    *(words.before_person for words in _ALL),
    "ask tell call called email emailed phone phoned ping thank meet invite invited cc with from named",
    "frag frage fragte mit danke heißt llama llamé gracias dije pregunta",
)
REQUESTS = _folded("please can could would will do did are you call thanks how what where when")
PREPOSITIONS = _folded("at to for by about and bei von für an und zu a de para por y")
MINOR_WORDS = PREPOSITIONS | _folded(
    "the in on of or as with from into over vs der die das im mit el la los las en con"
)
COPULAS = _folded("is was has had will can ist war hat hatte wird kann es era fue está tiene ha")
PERSONS_VERBS = _folded("""
    said says told tells asked asks wrote writes replied called phoned emailed lives lived wants wanted thinks thought
    likes loves hates prefers speaks owns owes earns met married agreed signed paid bought sold sent hired joined quit
    resigned works worked sagt sagte meint meinte fragt fragte schreibt schrieb wohnt wohnte lebt arbeitet möchte mag
    rief kennt zahlt dijo dice preguntó escribió vive vivía trabaja quiere llamó pagó firmó prefiere odia habla""")
# These stand before and after companies and places as well.
NOT_ONLY_OF_PERSONS = _folded("""
    with from mit con partner manager owns owes earns agreed signed paid bought sold sent hired joined works worked
    zahlt pagó firmó""")
BELONGINGS = _folded("""
    passport birthday birth diagnosis illness health salary wife husband son daughter mother father sister brother child
    children kids doctor cv""")
BEFORE_PLACES = _folded("at in into near bei nach aus en")
MOVES = _folded("move moved moving fly flew flying go goes went going drive drove travel travelled traveled trip back")
BEFORE_COMPANIES = _folded("at with from for by bei mit von für con para")
BUSINESS = _folded("""
    client clients customer customers supplier vendor company firm contract invoice invoices deal risk revenue shares
    stock ceo sell sells sold buy buys bought pay pays paid owe owes insolvent bankrupt kunde kundin lieferant firma
    vertrag rechnung risiko umsatz zahlt cliente proveedor empresa contrato factura riesgo paga""")
# What is named after a person: "Anna Koch Street", and in Spanish "Calle Ana Blanco".
AFTER_NAMESAKES = _folded(*(words.organisations | words.place_words for words in _ALL), "prize award weg preis")
BEFORE_NAMESAKES = _folded(spanish.WORDS.organisations, spanish.WORDS.place_words, "premio") - {"taller"}

THIRD_PERSONS = {
    "en": _folded("he him his she her hers"),
    "de": _folded("er ihn ihm sein seine seinen seinem seiner sie ihr ihre ihren ihrem ihrer"),
    "es": _folded("ella su sus le"),
}
SECOND_PERSONS = _folded("you your yours du dich dir dein deine deinen deinem deiner ihnen tu tus te usted")
OWNERS = _folded("user nutzer nutzers nutzerin benutzer benutzers benutzerin usuario usuaria")
ROLES = _folded("customer client patient employee applicant candidate tenant member contact author owner driver agent")
# With a capital before a company's name, these are no part of it. "First", "Home" and "German" may be.
INTRODUCERS = _folded(*STOP_WORDS.values(), BEFORE_PERSONS, TITLES, ROLES, BUSINESS, MONTHS, spanish.WORDS.openers, """
    yesterday today tomorrow monday tuesday wednesday thursday friday please maybe however meanwhile later recently
    apparently unfortunately finally currently add check send remind visit cancel sue sued called contacted visited
    gestern heute bitte montag dienstag mittwoch donnerstag freitag unternehmen kunden lieferanten
    ayer hoy""")  # fmt: skip
