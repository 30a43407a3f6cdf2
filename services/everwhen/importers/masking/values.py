"""Whether what stands beside a secret's name is the secret, or a placeholder, code or an ordinary word."""

import re
from enum import Enum, auto
from typing import NamedTuple

from everwhen.importers.masking.names import Name


class Span(NamedTuple):
    start: int
    end: int
    kind: str


class Place(Enum):
    """What else could stand where the value does. The more that is, the more the value must look like a secret."""

    SETTING = auto()
    """Nothing else: the value of a variable, an element or a flag."""
    STRING = auto()
    """A string in code, which under the name "token" is as often a word or a symbol."""
    TALK = auto()
    """Any word."""


_PLACEHOLDER = re.compile(
    r"^(?:[<\[{(=]|[$#@]\{|\$[(A-Z_]|\$(?:[a-z_]+|\d)$|\$env:|%\w*[%(]|%s|~?/[\w.-]+/|\.\.?/|[A-Z]:\\|\w+://|&lt;)"
    r"|^(.)\1*$|^\+[\w.]+\+$|\.\.\.|…|\*\*\*|xxxx|XXXX"
    r"|(?i:your(?![0-9])|example|placeholder|change[_-]?me|replace[_-]?(?:me|this)|redacted|masked|[_-]here$"
    r"|^(?:(?:my|the|new|old|db|user|dein|ihr|mein|tu|mi)[_-]?)?"
    r"(?:pass(?:word|wd|phrase|wort)?|pwd|secret|token|api[_-]?key|kennwort|contraseña)$"
    r"|^(?:required|optional|unknown|hidden|missing|invalid|incorrect|expired|changed|unchanged|boolean|object)$"
    r"|^(?:null|none|true|false|undefined|todo|string\??|text|value)$)"
)
_CODE = re.compile(
    r"[A-Za-z_][\w.]*+[(\[]|[A-Za-z_]\w*+(?:[?!]?\.[A-Za-z_]\w*+)+[!)}]*+$|[A-Za-z]+(?:_[A-Za-z]+\d?)+$"
    r"|\w*(?:[a-z](?:Key|Token)(?:[A-Z][a-z]+)?|_(?:key|token)(?:_[a-z]+)?)$|\w+\]"
)
# What is said of passwords and has a digit in it: an encoding, a length, a date, a version, an address.
_TECHNICAL = re.compile(
    r"(?:(?:base|sha|md|utf|aes|rsa|pbkdf|argon|oauth|latin|iso|hmac-sha|scram-sha|[hre]s|x\.?|pkcs#?|rfc|u?int|wpa)"
    r"-?\d{1,4}(?:id|[a-z])?|1password|2fa|\d+(?:-\d+)?\+?-[^\W\d]++)(?:-[^\W\d]+)*"
    r"|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}|v?\d+(?:\.\d+)+|\d+(?:-\d+)?(?:%|bits?|bytes?|chars|days|min)|\d\d?-\d+"
    r"|[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|[\w./-]+\.(?:txt|json|ya?ml|env|pem|conf|md|py|key)",
    re.I,
)
_SAMPLE = 64
_PRINTABLE = re.compile(r"[!-~]+")
_LOCATION = re.compile(r"\w+://|[~.]{0,2}/[\w.-]+/[\w./-]*$|\$\{\w+\}|\{\{[\w.]+\}\}")
_WORDS = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}")
_CLASSES = [re.compile(each) for each in ("[a-z]", "[A-Z]", "[0-9]", r"[^\w]")]
# What names and calls seldom have.
_ODDITIES = re.compile(
    r"\d(?=[A-Za-z])|[a-z](?=[A-Z](?![a-z]{2}))|[A-Z](?=[A-Z][a-z])|[])}](?=\w)|[#$%^&*!@~?|+<>\\;`]"
)
_FUNCTION_WORDS = """
    a an the this that these those it its my your our their and or but if when unless then than not no is are was be
    to of in on at by for from with without via as into out up so too only also both either can may must will should
    use uses using used pass passes passing give given set sets add omit specify provide supply try see need needs
    requires takes expects accepts means
    instead here there again first now option options flag flags argument arguments parameter switch prompt prompts
    der die das den dem ein eine und oder mit ohne ist wird nicht für von zu nutze verwende
    el la los las un una y o con sin es para de en usa opción
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


def is_scrambled(value: str) -> bool:
    """Whether it reads as a generator's password does. Code and placeholders are mostly words, whatever their marks."""
    if len(value) < 8 or not _PRINTABLE.fullmatch(value := value[:_SAMPLE]) or _LOCATION.match(value):
        return False
    in_words = sum(map(len, _WORDS.findall(value)))
    if 5 * in_words > 3 * len(value) or sum(bool(each.search(value)) for each in _CLASSES) < 3:
        return False
    is_unbalanced = any(value.count(opening) != value.count(closing) for opening, closing in ("()", "[]", "{}"))
    return len(_ODDITIES.findall(value)) + is_unbalanced >= 2 + (3 * in_words > len(value))


def is_placeholder(value: str) -> bool:
    """A generated password may begin as one does, with a bracket or a dollar."""
    return bool(_PLACEHOLDER.search(value)) and (value[0].isalnum() or not is_scrambled(value))


def is_code(value: str, name: Name) -> bool:
    """`password = read(file)` names no password, but what has digits amid letters is one."""
    mixed = name.kind == "password" and re.search(r"[A-Za-z]\d[A-Za-z]+\d|[a-z]\d{4}!?$", value)
    return not mixed and bool(_CODE.match(value)) and not (name.kind == "password" and is_scrambled(value))


def is_technical(value: str) -> bool:
    return len(value) <= 128 and bool(_TECHNICAL.fullmatch(value))


def looks_generated(value: str) -> bool:
    if any(map(str.isdigit, value)):
        return len(value) >= 10 and any(map(str.isalpha, value))
    return len(value) >= 20 and 0.3 < sum(map(str.isupper, value)) / len(value) < 0.7


def is_unusual(value: str) -> bool:
    """Whether no sentence would have it as a word."""
    is_marked = len(value) >= 6 and (re.search(r"\d|\w[@#$%^&*+!]+\w|^[@#$%^&+!]\w", value) or is_scrambled(value))
    return bool(is_marked) and not is_technical(value)


def is_secret(value: str, name: Name, place: Place) -> bool:
    if len(value) < 4 or is_placeholder(value):
        return False
    if name.is_ambiguous:
        return is_unusual(value) and " " not in value and any(map(str.islower, value))
    if name.kind == "password":
        return place != Place.TALK or is_unusual(value) or (value.isalpha() and looks_generated(value))
    if " " in value or is_technical(value):
        return False
    has_both = is_unusual(value) and any(map(str.isalpha, value))
    if looks_generated(value) or (has_both and len(value) >= 8 and not value.islower() and not value.isupper()):
        return True
    # A KEY is as often that of a dictionary.
    is_long = len(value) >= 14 and value.isalpha() and value.islower() and name.word != "KEY"
    return place == Place.SETTING and (has_both or is_long)
