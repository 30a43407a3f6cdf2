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
    r"^(?:(?:[<\[{(=]|[$#@]\{|\$[(A-Z_]|%\w*[%(]|%s)(?![^ :]*(?:[#^&@~?`]|!(?![rs]\b)))|\$(?:[a-z_]+|\d)$|\$env:"
    r"|~?/[\w.-]+/|\.\.?/|[A-Z]:\\|\w+://|&lt;)"
    r"|^(.)\1*$|^\+[\w.]+\+$|\.\.\.|…|\*\*\*|xxxx|XXXX"
    r"|(?i:your(?![0-9])|example|placeholder|change[_-]?me|replace[_-]?(?:me|this)|redacted|masked|[_-]here$"
    r"|^(?:(?:my|the|new|old|db|user|dein|ihr|mein|tu|mi)[_-]?)?"
    r"(?:pass(?:word|wd|phrase|wort)?|pwd|secret|token|api[_-]?key|kennwort|contraseña)$"
    r"|^(?:required|optional|unknown|hidden|missing|invalid|incorrect|expired|changed|unchanged|boolean|object)$"
    r"|^(?:null|none|true|false|undefined|todo|string\??|text|value|supported|enabled|disabled)$)"
)
_CODE = re.compile(
    r"[A-Za-z_][\w.]*+[(\[]|[A-Za-z_]\w*+(?:[?!]?\.[A-Za-z_]\w*+)+[!)}]*+$|[A-Za-z]+(?:_[A-Za-z]+\d?)+$"
    r"|\w*(?:[a-z](?:Key|Token)(?:[A-Z][a-z]+)?|_(?:key|token)(?:_[a-z]+)?)$|\w+\]"
)
# What is said of passwords and has a digit in it: an encoding, a length, a date, a version, an address.
_TECHNICAL = re.compile(
    r"(?:(?:base|sha|md|utf|aes|rsa|pbkdf|argon|oauth|latin|iso|hmac-sha|scram-sha|[hre]s|x\.?|pkcs#?|rfc|u?int|wpa)"
    r"-?\d{1,4}(?:id|[a-z])?|1password|2fa|\d+(?:-\d+)?\+?-(?-i:[^\W\d][^\W\dA-Z]*+))(?:-[^\W\d]+)*"
    r"|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}|v?\d+(?:\.\d+)+|\d+(?:-\d+)?(?:%|bits?|bytes?|chars|days|min)|\d\d?-\d+"
    r"|[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|[\w./-]+\.(?:txt|json|ya?ml|env|pem|conf|md|py|key)",
    re.I,
)
_PASSPORT = re.compile(r"[CFGHJK][CFGHJ-NPRTV-Z\d]{8}")  # Germany's, whose numbers look generated.
# An address, a variable, a call, a pattern, a name such as PostgreSQL, a key cut short, or code about secrets.
_REFERENCE = re.compile(
    r"^(?:\w+://|[~.]{0,2}/[\w.-]+/[\w./-]*$|\$\{\w+[}:]|\{\{[\w.]+\}\}|\$(?:[A-Z_]+\d*$|_[A-Z]+\[|[a-z]+->)"
    r"|``.*``|[\"']\+\w+\+|r[bf]?[\"'][\[(]|f[\"']\{\w"
    r"|(?:Mc|[A-Z]{0,4})[A-Z](?=[a-z]{5})[hlr]?[aeiou]+[b-dfghk-npr-ty]{1,4}[aeiou][a-z]*(?:[A-Z]{0,4}|'s)$)"
    r"|(?:[a-z_.]{5}|[A-Z][a-z]{4})[(\[<]|\.\.\.|xxxx|XXXX|[Pp]ass|PASS|[Tt]oken|TOKEN|[Ss]ecret|SECRET"
    r"|(?:Api|API|[a-z]{3})(?:Key|Pwd)|(?i:[a-z]{2}[._](?:key|pwd?)\b)"
)
# What words and names seldom have: a letter after a digit, a capital that begins no word, and most marks.
_ODDITIES = re.compile(
    r"\d(?=[A-Za-z])|[a-z](?=[A-Z](?![a-z]{3}))|[A-Z](?=[A-Z][a-z])|[])}\"'](?=\w)(?<![(\[=:,].)"
    r"|[#$%^&*!@~?|+<>\\;`{](?!$)|[-_.,:/=(\[](?=[-.,:/=]|[A-Za-z](?![A-Za-z]))"
)
_UNSPEAKABLE = re.compile(
    r"(?!ck|m[bp])([b-dfghjkmpqvwxz])(?!\1)(?=[b-dfgjkmnpqvwxz])|[jqxz](?![aeiou])|[iuy](?=[hjquwy])", re.I
)
# A password of any punctuation ends at a blank, or where the next setting, tag or escaped line begins.
_RUN = re.compile(
    r"(?:[;,&](?!\w{3,30}+=[\w.-]{0,80}+(?:[;,&\s]|$)))?"
    r"(?:(?!,[\"'][\w-]{1,30}+[\"']:|[;,&](?:[A-Za-z][a-z_]{2,20}+(?: ?[A-Z][a-z]+| ID)?|[A-Z_]{3,30}+|id)[=:]\S"
    r"|</\w+>|\"/?><|\\r\\n|\\n(?:[A-Z_]{3}|[A-Za-z][a-z]{2}|[\s\"\\]))[!-~¡-¬®-ɏ€]){1,256}+"
)
_FUNCTION_WORDS = """
    a an the this that these those it its my your our their and or but if when unless then than not no is are was be
    to of in on at by for from with without via as into out up so too only also both either can may must will should
    use uses using used pass passes passing give given set sets add omit specify provide supply try see need needs
    requires takes expects accepts means and/or
    instead here there again first now option options flag flags argument arguments parameter switch prompt prompts
    der die das den dem ein eine und oder mit ohne ist wird nicht für von zu nutze verwende
    el la los las un una y o con sin es para de en usa opción
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


def run_at(text: str, start: int) -> str:
    """A value without quotes. A quote or a bracket ends it only if that was opened before, as in `"PASSWORD=S"`."""
    run = found[0] if (found := _RUN.match(text, start)) else ""
    before = text[max(start - 120, 0) : start].rpartition("\n")[2]
    for quote in (each for each in "\"'`" if each in run):
        if len(re.findall(rf"(?<!\w){quote}|{quote}(?!\w)", before)) % 2:
            run = re.sub(rf"\\?{quote}(?:\W*$|[,:;)\]}}].*)", "", run)
    run = re.split(r"&(?:\w+=|amp;)", run)[0] if re.search(r"[?&][\w-]+=\Z", before) else run
    closing = "".join(pair[1] for pair in ("()", "[]", "{}") if before.count(pair[0]) > before.count(pair[1]))
    run = run.partition(");")[0] if ")" in closing else run
    return re.sub(r"(?:[.,;?]|/>)$", "", run).rstrip(closing)


def is_scrambled(value: str) -> bool:
    """Whether it cannot be read as words or code. Abbreviations are hard to speak too, but keep to one case."""
    if len(value := value[:64]) < 8 or not value.isascii() or " " in value or _REFERENCE.search(value):
        return False
    oddities, is_plain = len(set(_ODDITIES.findall(value))), re.fullmatch(r"[A-Z]+|\D[^A-Z\d]+", value)
    if oddities > 1 or value.isalpha() or not (is_plain or value.islower() or value.isupper()):
        oddities += len(_UNSPEAKABLE.findall(value))
    oddities += max(len(set(re.findall(r"[^\w\])}]", value))) - 2, 0)
    return oddities >= max(min(len(value), 36) / 6, 2) + 2 * bool(is_plain) and not is_technical(value)


def is_placeholder(value: str) -> bool:
    """A generated password may begin as one does, with a bracket or a dollar."""
    return bool(_PLACEHOLDER.search(value)) and not is_scrambled(value)


def is_code(value: str, name: Name) -> bool:
    """`password = read(file)` names no password, but what has digits amid letters is one."""
    mixed = name.kind == "password" and re.search(r"[A-Za-z]\d[A-Za-z]+\d|[a-z]\d{4}!?$", value)
    return not mixed and bool(_CODE.match(value)) and not is_scrambled(value)


def is_technical(value: str) -> bool:
    return len(value) <= 128 and bool(_TECHNICAL.fullmatch(value))


def looks_generated(value: str) -> bool:
    mixed = len(value) >= 10 and any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return mixed or is_scrambled(value) or (len(value) >= 20 and 0.3 < sum(map(str.isupper, value)) / len(value) < 0.7)


def is_unusual(value: str) -> bool:
    """Whether no sentence would have it as a word."""
    is_marked = len(value) >= 6 and (re.search(r"\d|\w[@#$%^&*+!]+\w|^[@#$%^&+!]\w", value) or is_scrambled(value))
    return bool(is_marked) and not is_technical(value)


def is_secret(value: str, name: Name, place: Place) -> bool:
    if name.is_pin:
        return bool(re.fullmatch(r"\d{4,12}(?:-\d{4})?!?", value))
    if len(value) < 4 or is_placeholder(value) or (name.word in ("Pass", "pass") and _PASSPORT.fullmatch(value)):
        return False
    if name.is_ambiguous:
        may_be = " " not in value or name.word.lower() in ("pw", "pwd", "psk")
        return is_scrambled(value) or (may_be and is_unusual(value) and any(map(str.islower, value)))
    if name.kind == "password":
        return place != Place.TALK or is_unusual(value) or value.isdigit()
    if " " in value or is_technical(value):
        return False
    has_both = is_unusual(value) and any(map(str.isalpha, value))
    is_mixed = len(value) >= 8 and not value.islower() and not value.isupper()
    if looks_generated(value) or (has_both and is_mixed):
        return True
    # A KEY is as often that of a dictionary, and a token a word of a text. An API key is nothing else.
    shortest = 6 if re.match("api|access|secret.?key", name.word, re.I) else 14 if value[1:].islower() else 12
    is_word = len(value) >= shortest and value.isalpha() and not value.isupper() and name.word != "KEY"
    return place == Place.SETTING and (has_both or is_word)
