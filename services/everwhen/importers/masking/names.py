"""The names that secrets go by, in settings, code and talk."""

import re
import string
from typing import NamedTuple

INVISIBLE = re.compile(r"[\xad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_VARIANT = r"(?:[_-]?\d{1,2}|_(?:base|value|b64|prod|production|live|staging|dev|test|old|new|admin|root))?(?![a-z])"
_KEYS = "api|access|secret|private|account|auth|encryption|signing|master|subscription|app|client|admin"
_WIFI = "wifi|wi-fi|wlan|wpa|wpa2|wep"
# The last word of a name, in lower case: how it begins, which is found far faster than a choice, and how it goes on.
_LAST_WORDS = {
    **dict.fromkeys(("token", "sig", "geheimzahl", "psk", "kennwort", "schlüssel", "senha", "wachtwoord"), ""),
    "key": rf"(?:(?<=\Skey)|{'|'.join(f'(?<={each} key)' for each in f'{_KEYS}|{_WIFI}|security'.split('|'))})",
    "пароль": "",
    "pin": "(?:[ _-]?(?:code|number|nummer|[码碼]))?",
    "pass": "(?:word|wd|phrase|code|wort|e)?",
    "pw": "d?",
    "secret": "o?",
    "contrase": "[ñn]a",
    "clave": "(?: de)?(?: la)?(?: api| secreta| acceso|l?[ _](?:wi-?fi|red))?",
}
_UNSPACED_WORDS = ("密码", "密碼", "密钥", "密鑰", "秘钥", "口令", "令牌", "パスワード")
_ENDS = {word: re.compile(f"({word}{rest}){_VARIANT}") for word, rest in _LAST_WORDS.items()}
_ENDS |= {word: re.compile(f"({word})") for word in _UNSPACED_WORDS}
_KINDS = re.compile(
    r"(?:(?P<password>pass(?:word|wd|phrase|code|wort)|(?<=_)(?:pass|pwd)|(?<=;)pwd|(?<=--)(?:pass|pwd)"
    r"|(?:store|key|require|ssh|db)pass|kennwort|contrase[ñn]a|clave de acceso|(?<![a-z])senha|wachtwoord|mot de passe"
    rf"|(?:{_WIFI}|network security|netzwerk)[_ -]?(?:key|schlüssel|pass|pw)|clave(?: del?| de la)?[ _](?:{_WIFI}|red)"
    r"|密[码碼]|口令|パスワード|пароль)"
    r"|(?P<ambiguous>(?<![a-z-])(?:pass|pwd?|psk|clave)|(?-i:(?<=[a-z])(?:Pass|Pwd))"
    r"|(?P<pin>(?:(?<![a-z])pin|(?-i:(?<=[a-z])(?:Pin|PIN)))(?:[ _-]?(?:code|number|nummer|[码碼]))?|geheimzahl))"
    rf"|(?P<secret>(?:{_KEYS})[_ .-]?key|secreto?|token|(?<=[?&])(?:key|sig)|(?-i:(?<=[A-Z]_)KEY)"
    r"|(?:api|zugangs|zugriffs|geheim)-?schlüssel|clave(?: de)?(?: la)? (?:api|secreta)|密[钥鑰]|秘钥|令牌))$",
    re.I,
)
_LONGEST_KIND = len("network security key")
_NOT_SECRET = re.compile(
    r"(?:page|next|continuation|cursor|sync|cancel\w{0,6}|public(?:key)?|publishable|primary|foreign|partition|sort|cache"
    r"|idempotency|[be]os|pad|csrf)[_ -]?$",
    re.I,
)
# With "\0" before the name: a test's verdict, a ticket, a verb, and India's postal code in an address.
_OTHER_MEANING = re.compile(
    r"--- \0PASS|(?<![\w-])\0PASS:? \S*(?:[Tt]est|\.spec)(?!\d)|(?i:boarding \0pass|postal[ _]\0pin)"
    r"|\b(?i:please|to|and|can|will|should|I|we) \0pin (?=20\d\d [a-z])"
    r"|(?:(?:, [A-Z][a-z]+(?:[,\n]| -)\s?|\b[Cc]ity\"?:[^\0]*)\0(?i:pin[ _]?code)|\b(?:Road|Street|Nagar),[^\0.]*\0PIN)"
    r"\W+[1-9]\d{5}\b|\0(?i:pin ?code):? [1-9]\d{5},(?: [A-Z][a-z]+){1,2}(?:[,.\r\n]|$)"
)
# As in "password for the router", "API key (staging)" and "contraseña Gmail".
_QUALIFIER = re.compile(r"(?i)(?<=ña|ve)[ _]|\s*(?:$|[(（:]|\b(?:for|of|to|on|at|für|vo[nm]|zu[mr]?|de[lrs]?|para)\s)")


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
    # A search tries each start in turn, and "token" needs no word before it.
    reach = len("token") if text[max(word_end - 3, 0) : word_end].lower() == "ken" else _LONGEST_KIND
    found = _KINDS.search(text, max(word_end - reach, 0), word_end)
    if not found or (found["secret"] and _NOT_SECRET.search(text, max(found.start() - 16, 0), found.start())):
        return None
    before = text[max(found.start() - 64, 0) : found.start()]
    if found["ambiguous"] and _OTHER_MEANING.search(f"{before}\0{text[found.start() : end + 64]}"):
        return None
    start = found.start() - len(before) + len(before.rstrip(f"{string.ascii_letters}{string.digits}_.-"))
    kind = "secret" if found["secret"] else "password"
    return Name(start, end, kind, bool(found["ambiguous"]), bool(found["pin"]), found[0])


def of_label(label: str) -> Name | None:
    """The secret that a label names. "Password manager" names none."""
    label = INVISIBLE.sub("", label)
    return next(filter(None, (name_at(label, *at) for at in ends_in(label) if _QUALIFIER.match(label, at[1]))), None)
