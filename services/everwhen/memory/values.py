"""When two values, or two sentences, are one. The attribute says how much of a value's spelling counts."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from everwhen.text import keys
from everwhen.text.attributes import known_attribute
from everwhen.text.keys import measures, spelling

SEPARATOR = "\x1f"
"""Parts a key from the details that it had set aside. No key holds it, since it counts as a blank."""

_KEY_CHARACTERS = 200


class Kind(Enum):
    ORGANISATION = auto()
    """An entity, whose key is the value's."""
    VERBATIM = auto()
    """A secret or an identifier: every character counts."""
    VERSION = auto()
    """1.50 is not 1.5."""
    GRADE = auto()
    CASELESS = auto()
    COUNT = auto()
    """It has no three decimals, so a comma marks thousands."""
    WORDS = auto()
    """Of any other built-in attribute: "iPhone" is "iphone"."""
    UNKNOWN = auto()


_BUILT_IN = {
    name: kind
    for kind, names in {
        Kind.ORGANISATION: "employer, customer, supplier, competitor, manufacturer, hosting provider",
        Kind.VERBATIM: "credit rating, repository",
        Kind.GRADE: "risk level, priority",
        Kind.CASELESS: "address, home address, billing address, shipping address, registered address, postal code, "
        "email, iban, vat number, passport number, blood type, ip address",
        Kind.COUNT: "salary, budget, revenue, rent, credit limit, number of employees, stock level",
    }.items()
    for name in names.split(", ")
}
_VERSION = re.compile("version|release|firmware|版本")
_SECRET = re.compile(
    r"pass(?:word|wort|phrase|code)|kennwort|contrasena|\b(?:token|ssid|api key|secret key)\b|密码|口令"
)
# The head of an attribute's name comes last, but for Spanish.
_IDENTIFIER = re.compile(
    r"(?:\b(?:key|secret|id|identifier|code|pin|hash|slug|path|file|filename|folder|directory|branch|bucket|table|column"
    r"|variable|constant|function|class|module|command|flag|option|symbol|regex|pattern|username|user|login|handle)"
    r"(?: name)?|schlussel|pfad|datei|dateiname|ordner|verzeichnis|befehl|benutzername|kennung"
    r"|密钥|路径|文件名?|目录|分支|变量名?|命令|用户名|代码)\Z"
    r"|\A(?:clave|codigo|ruta|archivo|carpeta|rama|comando|usuario|nombre de (?:usuario|archivo))\b"
)
_GRADED = re.compile(
    r"\b(?:risk|priority|severity|urgency|level|riesgo|prioridad|nivel)\b|risiko|stufe|风险|优先级|等级"
)
_NAME = re.compile(r"name|alias|nombre|apodo|名")


def short(key: str) -> str:
    """Keys are indexed, and databases limit the size of an index's entries."""
    if len(key) <= _KEY_CHARACTERS:
        return key
    return key[: _KEY_CHARACTERS - 32] + hashlib.sha256(key.encode()).hexdigest()[:32]


def with_details(key: str, details: Sequence[str]) -> str:
    return SEPARATOR.join([key, *details])


@lru_cache(maxsize=4096)
def kind_of(attribute: str) -> Kind:
    """`attribute` may also be a sentence's frame."""
    key = keys.attribute_key(attribute)
    known = known_attribute(key)
    if known and known.key in _BUILT_IN:
        return _BUILT_IN[known.key]
    patterns = (_VERSION, Kind.VERSION), (_SECRET, Kind.VERBATIM), (_IDENTIFIER, Kind.VERBATIM), (_GRADED, Kind.GRADE)
    return next((kind for pattern, kind in patterns if pattern.search(key)), Kind.WORDS if known else Kind.UNKNOWN)


@lru_cache(maxsize=4096)
def are_of_several_kinds(aliases: frozenset[str]) -> bool:
    return len(aliases) > 1 and len(set(map(kind_of, aliases))) > 1


@lru_cache(maxsize=4096)
def leading(attribute: str, aliases: frozenset[str]) -> str:
    """The name that says most about an attribute's values: its own, unless that is of no known kind."""
    return min([attribute, *sorted(aliases)], key=lambda name: kind_of(name) is Kind.UNKNOWN)


def is_a_naming(attribute_key: str) -> bool:
    """Whether the values are names as such. Two names of one entity are then still two values."""
    return bool(_NAME.search(attribute_key))


def as_stored(value: str, attribute: str) -> str:
    """Without the mark that only closes it."""
    is_exact = kind_of(attribute) is Kind.VERBATIM or spelling.is_code(value.strip())
    return value.strip() if is_exact else keys.without_closing_punctuation(value)


def value_key(value: str, attribute: str) -> str:
    kind = kind_of(attribute)
    key = keys.text_key(value) if kind is Kind.VERSION else keys.value_key(value)
    if kind is Kind.VERBATIM:
        exact = unicodedata.normalize("NFC", value)
        return with_details(key, [exact] * (exact != key))
    if kind is Kind.GRADE and (grade := measures.grade_in_english(key)) != key:
        return grade
    details = [] if kind is Kind.COUNT else spelling.commas(value, key)
    details += [] if kind is Kind.CASELESS else spelling.capitals(value, of_words=kind is Kind.UNKNOWN)
    details += ["!"] * (kind is Kind.UNKNOWN and value.endswith("!") and not details)
    key = key if details else measures.in_base_units(key)
    return with_details(key, [*spelling.accents(value, key), *details])


def sentence_key(text: str) -> str:
    key = keys.text_key(text)
    return with_details(key, spelling.details(text, key))


def frame_details(text: str, frame: str) -> list[str]:
    """Those of a sentence's details that belong to its frame, and not to its value or its date."""
    return [detail for detail in spelling.details(text, frame) if _holds(frame, detail)]


def differ_in_spelling(first: str, second: str) -> bool:
    """Whether one text has a word or a number that the other has too, but for a detail."""
    loose = keys.text_key(first), keys.text_key(second)
    own, other = (set(spelling.details(text, key)) for text, key in zip((first, second), loose, strict=True))
    return any(_holds(loose[detail in own], detail) for detail in own ^ other)


def differ_in_details(first: str, second: str) -> bool:
    """Of two value keys."""
    return first != second and first.partition(SEPARATOR)[0] == second.partition(SEPARATOR)[0]


def _holds(key: str, detail: str) -> bool:
    return bool(re.search(rf"(?<![a-z0-9]){re.escape(keys.text_key(detail))}(?![a-z0-9])", key))
