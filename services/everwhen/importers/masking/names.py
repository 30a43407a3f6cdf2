"""The names that secrets go by, in settings, code and talk."""

import re
from typing import NamedTuple

INVISIBLE = re.compile(r"[\xad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_VARIANT = r"(?:[_-]?\d{1,2}|_(?:base|value|b64|prod|production|live|staging|dev|test|old|new|admin|root))?(?![a-z])"
_KEYS = "api|access|secret|private|account|auth|encryption|signing|master|subscription|app|client|admin"
# The last word of a name, in lower case: how it begins, which is found far faster than a choice, and how it goes on.
_LAST_WORDS = {
    **dict.fromkeys(
        ("token", "sig", "geheimzahl", "psk", "kennwort", "schlüssel", "senha", "wachtwoord", "пароль"), ""
    ),
    "key": rf"(?:(?<=\Skey)|{'|'.join(f'(?<={each} key)' for each in _KEYS.split('|'))})",
    "pin": "(?:[ _-]?(?:code|number|nummer|[码碼]))?",
    "pass": "(?:word|wd|phrase|code|wort|e)?",
    "pw": "d?",
    "secret": "o?",
    "contrase": "[ñn]a",
    "clave": "(?: de)?(?: la)?(?: api| secreta| acceso)?",
}
_UNSPACED_WORDS = ("密码", "密碼", "密钥", "密鑰", "秘钥", "口令", "令牌", "パスワード")
_ENDS = {word: re.compile(f"({word}{rest}){_VARIANT}") for word, rest in _LAST_WORDS.items()}
_ENDS |= {word: re.compile(f"({word})") for word in _UNSPACED_WORDS}
_KINDS = re.compile(
    r"(?:(?P<password>pass(?:word|wd|phrase|code|wort)|(?<=_)(?:pass|pwd)|(?<=;)pwd|(?<=--)(?:pass|pwd)"
    r"|(?:store|key|require|ssh|db)pass|kennwort|contrase[ñn]a|clave de acceso|(?<![a-z])senha|wachtwoord|mot de passe"
    r"|密[码碼]|口令|パスワード|пароль)"
    r"|(?P<ambiguous>(?<![a-z-])(?:pass|pwd?|psk|clave)|(?-i:(?<=[a-z])(?:Pass|Pwd))"
    r"|(?P<pin>(?:(?<![a-z])pin|(?-i:(?<=[a-z])(?:Pin|PIN)))(?:[ _-]?(?:code|number|nummer|[码碼]))?|geheimzahl))"
    rf"|(?P<secret>(?:{_KEYS})[_ .-]?key|secreto?|token|(?<=[?&])(?:key|sig)|(?-i:(?<=[A-Z]_)KEY)"
    r"|(?:api|zugangs|zugriffs|geheim)-?schlüssel|clave(?: de)?(?: la)? (?:api|secreta)|密[钥鑰]|秘钥|令牌))$",
    re.I,
)
_LONGEST_KIND = len("clave de la secreta")
_REACHES = {"ken": len("token"), "key": len("subscription key")}
_NOT_SECRET = re.compile(
    r"(?:page|next|continuation|cursor|sync|cancel\w{0,6}|public(?:key)?|publishable|primary|foreign|partition|sort|cache"
    r"|idempotency|[be]os|pad|csrf)[_ -]?$",
    re.I,
)
_IDENTIFIER = re.compile(r"[A-Za-z0-9_.-]*+")
_LONGEST_IDENTIFIER = 64
# As in "password for the router" and "API key (staging)".
_QUALIFIER = re.compile(r"\s*(?:$|[(（:]|\b(?:for|of|to|on|at|für|von|vom|zu[mr]?|de[lrs]?|para)\s)", re.I)


class Name(NamedTuple):
    """`start` and `end` enclose the whole identifier, such as `--db-password`."""

    start: int
    end: int
    kind: str
    is_ambiguous: bool
    """Whether it often means something else, as "pass" does."""
    is_pin: bool
    word: str
    """The part that makes it a secret's name, such as `API_KEY`."""


def ends_in(text: str, with_tokens: bool = True) -> list[tuple[int, int]]:
    """Where a name's last word may end, and where the name does, in order."""
    # The one letter whose lower case is longer would shift the positions.
    lower = text.replace("İ", "I").lower()
    patterns = [pattern for word, pattern in _ENDS.items() if word in lower and (with_tokens or word != "token")]
    return sorted((found.end(1), found.end()) for pattern in patterns for found in pattern.finditer(lower))


def name_at(text: str, word_end: int, end: int) -> Name | None:
    # A search tries each start in turn. "Token" needs no word before it, and "key" few.
    reach = _REACHES.get(text[max(word_end - 3, 0) : word_end].lower(), _LONGEST_KIND)
    found = _KINDS.search(text, max(word_end - reach, 0), word_end)
    if not found or (found["secret"] and _NOT_SECRET.search(text, max(found.start() - 16, 0), found.start())):
        return None
    backwards = _IDENTIFIER.match(text[max(found.start() - _LONGEST_IDENTIFIER, 0) : found.start()][::-1])
    start = found.start() - (backwards.end() if backwards else 0)
    kind = "secret" if found["secret"] else "password"
    return Name(start, end, kind, bool(found["ambiguous"]), bool(found["pin"]), found[0])


def of_label(label: str) -> Name | None:
    """The secret that a label names. "Password manager" names none."""
    label = INVISIBLE.sub("", label)
    return next(filter(None, (name_at(label, *at) for at in ends_in(label) if _QUALIFIER.match(label, at[1]))), None)
