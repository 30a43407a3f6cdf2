"""A subject under all its names, and what a space's texts show of others who bear them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from everwhen.naming import cues
from everwhen.naming.chinese import ChineseName
from everwhen.naming.escapes import unescaped
from everwhen.naming.literal import Literal
from everwhen.naming.mention import OTHER, Doubt, Finding, Mention
from everwhen.naming.persons import Person, is_personal
from everwhen.naming.phrases import Phrase
from everwhen.naming.text import UNSPACED, Text, key_of
from everwhen.text.keys import legal_forms

_UNSPACED = re.compile(f"[{UNSPACED}]")
_PLAIN_GAP = re.compile(r"[\s,&'’_-]*|\.[\s,]+")
_INVERTED = re.compile(r"([^,]+),([^,]+)")
_ADDRESS = re.compile(r"(.+?)\s*<([^<>\s]+@[^<>\s]+)>")


class _Reader(Protocol):
    def bearers(self) -> Iterator[tuple[str, str]]: ...
    def mentions(self, text: Text) -> Iterator[Mention]: ...


def _reader(name: str) -> _Reader:
    if _UNSPACED.search(name):
        return ChineseName(name)
    core, form = legal_forms.split(name)
    if form and Text(core).words:
        return Phrase(core, form)
    inverted = _INVERTED.fullmatch(name)
    is_inverted = inverted and key_of(inverted[2]).strip(" .") not in cues.SUFFIXES | cues.DEGREES
    text = Text(f"{inverted[2].strip()} {inverted[1]}" if inverted and is_inverted else name)
    gaps = [word.gap for at, word in enumerate(text.words) if not (word.gap == "." and text.is_initial(at - 1))]
    is_plain = (
        text.words and all(map(_PLAIN_GAP.fullmatch, gaps)) and text.text[text[len(text.words) - 1].end :] in ".'"
    )
    if not is_plain or any(word.key.isdigit() for word in text.words):
        return Literal(name)
    words = [word for word in text.words if word.key not in cues.DEGREES] or text.words
    titles = set[str]()
    while len(words) > 2 and words[0].key in cues.TITLES:
        titles.add(words.pop(0).key)
    written = [word.text for word in words]
    if words[0].key not in cues.TITLES and "&" not in name and is_personal(written):
        return Person(written, titles)
    return Phrase(" ".join(written), "")


class Subject:
    """Read every text of the space first, and judge afterwards.

    `others` are names that are known to be someone else's. So are `twins`, which differ from the subject's own only
    in their spelling, and may also be a misspelling of it.
    """

    def __init__(self, names: Collection[str], others: Collection[str] = (), twins: Collection[str] = ()) -> None:
        given = {" ".join(unicodedata.normalize("NFC", name).split()) for name in names} - {""}
        given = {part for name in given for part in _with_address(name)}
        # A company's name without its form is one of its short forms, and no alias.
        given -= {core for core, form in map(legal_forms.split, given) if form}
        self._readers = [_reader(name) for name in sorted(given)]
        surnames = [reader.surname.written for reader in self._readers if isinstance(reader, Person)]
        nicknames = [name for name in given if name.isalpha() and not _UNSPACED.search(name)]
        self._readers += [
            Person([nick, surname], set()) for nick in nicknames for surname in surnames if nick != surname
        ]
        self._others = {_letters(name) for name in others}
        self._twins = set(twins) - given
        self._bearers: dict[str, set[str]] = defaultdict(set)
        self._is_named_in_full = False
        self._note(pair for reader in self._readers for pair in reader.bearers())

    def _note(self, pairs: Iterable[tuple[str, str]]) -> None:
        for form, bearer in pairs:
            self._bearers[form].add(bearer)

    def read(self, written: str, *, is_name: bool = False, is_person: bool = False) -> list[Mention]:
        """The mentions that may be of the subject, one of each sort. The flags are those of `Text`."""
        found = self._mentions(Text(plain := unescaped(written), is_name=is_name, is_person=is_person))
        if plain != written and not any(map(_is_own, found)):
            # What looks like an escape may be none, as in a Windows path.
            found += self._mentions(Text(written, is_name=is_name, is_person=is_person))
        self._note(pair for each in found for pair in each.shows)
        self._is_named_in_full |= any(each.is_whole and _is_own(each) for each in found)
        alike = {(m.doubt, m.needs, m.is_given_name, m.is_whole): m for m in reversed(found) if not m.is_other}
        return list(alike.values())

    def _mentions(self, text: Text) -> list[Mention]:
        found = [self._set_apart(text.text, each) for reader in self._readers for each in reader.mentions(text)]
        # What is one of the subject's names is no stranger's for being unlike another of them.
        own = {at for each in found if _is_own(each) for at in range(each.start, each.end)}
        return [each for each in found if _is_own(each) or not own.issuperset(range(each.start, each.end))]

    def _set_apart(self, text: str, mention: Mention) -> Mention:
        length = len(text[mention.start : mention.end].removesuffix("'s"))
        if not mention.is_other and any(len(t) >= length and text.startswith(t, mention.start) for t in self._twins):
            return replace(mention, doubt=Doubt.SIMILAR)
        if not self._others or _letters(text[mention.start : mention.end]) not in self._others:
            return mention
        forms = [word.key for word in Text(text[mention.start : mention.end]).words]
        return replace(mention, is_other=True, shows=tuple((form, OTHER) for form in forms))

    def judge(self, mentions: Sequence[Mention]) -> Finding | None:
        findings = [Finding(self.doubt(mention), mention.start) for mention in mentions]
        return min(findings, key=lambda finding: bool(finding.doubt), default=None)

    def doubt(self, mention: Mention) -> str:
        """Empty if the mention is surely of the subject."""
        if mention.doubt:
            return str(mention.doubt)
        if any(len(self._bearers[form]) > 1 for form in mention.needs):
            return Doubt.SHARED.value
        return Doubt.PART.value if mention.is_given_name and not self._is_named_in_full else ""


def _with_address(name: str) -> Sequence[str]:
    """A name as in a mail's header is two."""
    return found.groups() if (found := _ADDRESS.fullmatch(name)) else [name]


def _is_own(mention: Mention) -> bool:
    return not mention.doubt and not mention.is_other


def _letters(name: str) -> str:
    return re.sub(r"\W", "", key_of(name))
