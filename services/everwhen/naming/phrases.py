"""Finds a name that is written whole or not at all: a single word, a company, a project."""

import re
from collections.abc import Iterator
from dataclasses import replace

from everwhen.naming import cues, dictionary
from everwhen.naming.mention import OTHER, OWN, Doubt, Mention
from everwhen.naming.ordinary import Use, is_plainly_a_company, use_of
from everwhen.naming.text import Likeness, Text, Word
from everwhen.naming.words import Part
from everwhen.text.keys import legal_forms

_GAP = re.compile(r"[\s._+&,'’-]{0,3}")
_LINKS = frozenset({"and", "und", "y", "the"})
# What makes a name part of another one: C++ is not C.
_GOES_ON = re.compile(r"\+\+|#|&\w")


class Phrase:
    def __init__(self, core: str, form: str) -> None:
        self._core = core
        self._form = form
        words = [word.text for word in Text(core).words]
        self._parts = [Part(word) for word in words if word.lower() not in _LINKS] or [Part(word) for word in words]
        self._glued = "".join(part.key for part in self._parts)
        self._formed = f"form {self._glued}"

    def bearers(self) -> Iterator[tuple[str, str]]:
        yield from [(self._formed, self._form)] if self._form else []

    def mentions(self, text: Text) -> Iterator[Mention]:
        if not any(part.may_be_in(text) for part in self._parts):
            return
        at = 0
        while at < len(text.words):
            last = self._end(text, at)
            if mention := self._part(text, at) if last is None else self._whole(text, at, last):
                yield mention
            at = (last or at) + 1

    def _end(self, text: Text, at: int) -> int | None:
        """The place of the last word, if the name begins at this one."""
        if text[at].key in (self._glued, self._glued + self._form):
            return at
        for number, part in enumerate(self._parts):
            at += bool(number) + (number > 0 and text[at + 1].key in _LINKS and not part.is_at(text, at + 1))
            is_genitive = part is self._parts[-1] and part.is_genitive_at(text, at)
            if not (part.is_at(text, at) or is_genitive) or (number and not _GAP.fullmatch(text[at].gap)):
                return None
        return at

    def _part(self, text: Text, at: int) -> Mention | None:
        """Companies are called by their first word, and projects by the one that is their own."""
        word = text[at]
        if len(self._parts) == 1:
            return Mention(word.start, word.end, Doubt.LONGER) if self._parts[0].is_within(text, at) else None
        part = next((part for part in self._parts if part.is_at(text, at) and part.key.isalpha()), None)
        if part is None or (part.key in cues.NOT_OF_PERSONS and not text.titles_before(at)) or text.is_stop_word(at):
            return None
        is_named = not text.is_ordinary(word.text) or (word.text[0].isupper() and use_of(text, at) != Use.WORD)
        is_of_another = part is not self._parts[0] and text.joins(at) and text.likeness(at - 1, at) == Likeness.NAME
        return Mention(word.start, word.end, Doubt.PART) if is_named and not is_of_another else None

    def _whole(self, text: Text, first: int, last: int) -> Mention | None:
        if _GOES_ON.match(text.text, text[last].end) and len(text[last].key) < 3:
            return None
        form, end = legal_forms.form_at(text.text, text[last].end)
        form = form or (self._form if text[first].key == self._glued + self._form else "")
        mention = Mention(text[first].start, end, shows=((self._formed, form),) if form else (), is_whole=True)
        if form and self._form and form != self._form:
            is_related = legal_forms.are_related(form, self._form)
            return replace(mention, doubt=Doubt.FORM * is_related, is_other=not is_related)
        if not (form and self._form):
            mention = replace(mention, needs=(self._formed,))
        if form and (text[first].text[0].isupper() or not text.has_capitals):
            # "Next Limited Edition Is Out"
            words = [word.text for word in text.words[first : last + 2]]
            is_word = len(words[-1]) > 4 and all(map(text.is_ordinary, words))
            use = Use.UNCLEAR if is_word and text.is_in_headline(first, last + 1) else Use.NAME
        else:
            use = self._use(text, first, last)
        if use == Use.WORD:
            return None
        if self._is_surname(text, first) and not form:
            return replace(mention, shows=((self._formed, text[first - 1].key),))
        if use == Use.UNCLEAR:
            return replace(mention, doubt=Doubt.ORDINARY)
        is_genitive = text[last].key.endswith("s") and not self._glued.endswith("s") and not form
        is_company = (form or self._form or first < last) and text[first].key not in cues.TITLES
        if is_company and (lead := _lead(text, first)):
            # In lower case, except as in "1st", it begins a longer name only if the space has that name elsewhere.
            longer = f"{lead.key} {self._glued}"
            if lead.text[0].isupper() or (not lead.gap and lead.start):
                return replace(mention, doubt=Doubt.LONGER, shows=((longer, OTHER),))
            mention = replace(mention, needs=(*mention.needs, longer), shows=(*mention.shows, (longer, OWN)))
        if self._is_in_longer_name(text, first, last, has_ended=bool(form) or is_genitive):
            return replace(mention, doubt=Doubt.LONGER, shows=())
        return replace(mention, doubt=Doubt.SIMILAR) if is_genitive and "de" not in text.languages else mention

    def _use(self, text: Text, first: int, last: int) -> Use:
        written = [text[at].text for at in range(first, last + 1)]
        stems = [self._parts[0].written] if written[0].lower() == f"{self._core.lower()}s" else written
        if not all(text.is_ordinary(word) or word.isdigit() for word in stems):
            return Use.NAME
        if first < last:
            marked = any(word[0].isupper() for word in written[1:]) and not text.is_in_headline(first, last)
            return Use.NAME if marked or text.is_name or self._core.islower() else Use.UNCLEAR
        if self._core.isupper() and written[0] == self._core and len(self._core) > 1 and not text.text.isupper():
            return Use.NAME
        use = use_of(text, first)
        if use == Use.NAME and self._form and not is_plainly_a_company(text, first):
            return Use.UNCLEAR
        # Whoever asks for "boiler" may mean the thing.
        is_thing = self._core.islower() and not text.is_stop_word(first)
        return Use.UNCLEAR if use == Use.WORD and is_thing else use

    def _is_surname(self, text: Text, at: int) -> bool:
        """Whoever asks for Brandt means Ilse Brandt, unless there is a Jens Brandt too."""
        if len(self._parts) > 1 or self._form or self._glued in cues.FIRST_NAMES or not text.joins(at):
            return False
        ends = not text.joins(at + 1) or text.likeness(at + 1, at) == Likeness.NONE
        is_word = dictionary.is_lower_case_word(text[at].text, ["en"]) or text[at].key in cues.MONTHS
        return ends and not is_word and text[at].gap != "-" and text.likeness(at - 1, at) == Likeness.NAME

    def _is_in_longer_name(self, text: Text, first: int, last: int, *, has_ended: bool) -> bool:
        before = text.likeness(first - 1, first) if text.joins(first) else Likeness.NONE
        after = text.likeness(last + 1, last) if text.joins(last + 1) and not has_ended else Likeness.NONE
        if text.is_in_address(last + 1) or not text[first].text[0].isupper():
            # Without capitals, only a plain name next to it tells: "tove.berg@" may be another's, "chat-tove" not.
            return Likeness.NAME in (before, after) or (after != Likeness.NONE and text.is_in_address(last + 1))
        if first < last or has_ended:
            return Likeness.NAME in (before, after)
        if before == Likeness.PERHAPS and text.opens_sentence(first - 1):
            # A company's name follows no given name.
            is_surname = not self._form and self._glued not in cues.FIRST_NAMES
            before = before if is_surname or dictionary.is_listed_as_name(text[first - 1].text) else Likeness.NONE
        return (before, after) != (Likeness.NONE, Likeness.NONE)


def _lead(text: Text, at: int) -> Word | None:
    """The word before a company's name, if it may begin another's: "First", "Smith &", "Bank of"."""
    at -= text.before(at) in ("of", "de", "del") and text.before(at - 1) in cues.ORGANISATIONS
    is_joined = text.joins(at) or text[at].gap.strip(" ") == "&"
    return (
        text[at - 1] if is_joined and text[at - 1].key.isalpha() and text[at - 1].key not in cues.INTRODUCERS else None
    )
