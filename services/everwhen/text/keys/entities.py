"""The key that the variants of a name share, and the marks that can still make them different entities."""

import re
import unicodedata
from typing import NamedTuple

from everwhen.text.keys import legal_forms
from everwhen.text.keys.characters import fold
from everwhen.text.keys.normalise import phrase_key
from everwhen.text.keys.spelling import is_code

OWNER_KEY = "user"

_OWNER_NAMES = frozenset(
    {"i", "me", "myself", "the user", "ich", "mich", "der nutzer", "die nutzerin", "der benutzer", "die benutzerin"}
    | {"yo", "el usuario", "la usuaria", "我", "我自己", "用户"}
)
_LONGEST_NAME = 300
_SURNAME_LIKE_A_FORM = re.compile(r" S[aá]\W*\Z")
_NO_NAME = frozenset({"", "the", "a", "an", "my", "our", "die", "eine", "meine", "unsere", "la", "una", "mi", "一家"})
# In an address, a path or a file name every mark counts.
_LITERAL = re.compile(r"[@/\\=]|[a-z0-9]{2}\.[a-z0-9]|[a-z]\.[a-z]{2,4}\Z")
_INITIALS = re.compile(r"(?<![^ ])(?:[a-z]\.[ ]?)+[a-z](?:\.|(?![^ ]))")
_APOSTROPHE = re.compile(r"(?<=[a-z])'(?=[a-z])")
_PARTING = re.compile(
    r"(?<=[^\W\d_])(?:[-_,]|\.(?= )| - | ?[·・] ?)(?=[\w ])|(?<=[0-9])-(?=[^\W\d_])|(?<=[a-z]{2} )#(?=[0-9])"
)
_BLANK_IN_CHINESE = re.compile(r"(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])")
# Unlike an accent, these make another letter: Münster is not Munster, nor Peña Pena.
_OWN_LETTERS = "äöüßñåø"
_WORD = re.compile(r"[^\W\d_]+")
_FILE_OR_IDENTIFIER = re.compile(r"[/\\_=]|\.[A-Za-z]|\A-|[0-9][A-Za-z]+[0-9]")
_HUMP = re.compile(r"[a-z][0-9]*[A-Z]|\A[a-z]+(?:-[a-z]+)+\Z")


class Marks(NamedTuple):
    """What a name says beyond its key. A mark is empty where the name leaves it open, as "Acme" does the legal form."""

    form: str = ""
    letters: str = ""
    """The words with letters of their own, or a dash for none. A name all in one case leaves it open."""
    spelling: str = ""
    """Of a path, a file name or an identifier."""


def marks_of(text: str) -> Marks:
    written = unicodedata.normalize("NFC", text).strip().strip("\"'“”`")
    name, form = _without_form(phrase_key(text), text)
    kept = set(_WORD.findall(name))
    words = [word for word in _WORD.findall(written) if fold(word) in kept]
    spelt = ("".join(letter if letter in _OWN_LETTERS else fold(letter) for letter in word.lower()) for word in words)
    letters = " ".join(word for word in spelt if not set(word).isdisjoint(_OWN_LETTERS))
    letters = letters or "-" * any(word.istitle() and len(word) > 1 for word in words)
    codes = [token for token in written.split() if is_code(token) and _FILE_OR_IDENTIFIER.search(token)]
    is_humped = not form and " " not in written and _HUMP.search(written) and not _LITERAL.search(name)
    spelling = " ".join(codes) if codes and not form else written.rstrip(".,;:!?") if is_humped else ""
    return Marks(form, letters, spelling)


def subject_key(text: str) -> str:
    """The key that `text` shares with its variants. Words for the owner of a space ("I", "ich", "我") give `OWNER_KEY`.

    Marks that tell names apart stay: those of "C++" and ".NET", between digits, and in addresses and paths.
    """
    key = phrase_key(text)
    if key in _OWNER_NAMES:
        return OWNER_KEY
    if len(key) > _LONGEST_NAME or (key.isascii() and key.isalpha()):
        return key
    key = _without_form(key, text)[0]
    return _without_punctuation(key) or key


def _without_form(key: str, text: str) -> tuple[str, str]:
    name, form = legal_forms.split_key(key)
    # A company called "Me Ltd" is not the owner.
    is_name = name not in _NO_NAME and name not in _OWNER_NAMES and name != OWNER_KEY
    return (name, form) if form and is_name and not _SURNAME_LIKE_A_FORM.search(text) else (key, "")


def _without_punctuation(key: str) -> str:
    if "." in key:
        key = _INITIALS.sub(lambda initials: initials[0].replace(".", "").replace(" ", ""), key)
    if key.replace(" ", "").isalnum() or _LITERAL.search(key):
        return key
    key = _PARTING.sub(" ", _APOSTROPHE.sub("", key)).replace("&", " & ")
    return _BLANK_IN_CHINESE.sub("", " ".join(key.split()))
