"""Finds a person's name of several words, in the forms that people write."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cache

from nicknames import NickNamer

from everwhen.naming import cues, dictionary
from everwhen.naming.mention import OTHER, OWN, Doubt, Mention
from everwhen.naming.ordinary import Use, acts_as_person, is_plainly_a_person, stands_as_a_place, use_of
from everwhen.naming.text import Likeness, Text
from everwhen.naming.words import Part

_MOST_WORDS = 8


@dataclass
class _Run:
    """Neighbouring words that look like one name. All numbers are places in the text."""

    first: int
    last: int
    own: dict[int, int] = field(default_factory=dict)
    """Where each part of the name is, by its number."""
    initials: list[int] = field(default_factory=list)
    others: dict[int, Likeness] = field(default_factory=dict)
    has_genitive: bool = False


def is_personal(words: Sequence[str]) -> bool:
    """Whether the words, without titles, may be a given name and a surname."""
    keys = [Part(word).key for word in words]
    if not 2 <= len(words) <= _MOST_WORDS or not all(key.isalpha() for key in keys):
        return False
    if keys[0] in cues.FIRST_NAMES:
        return True
    if keys[0] in cues.NOT_OF_PERSONS | cues.PLACES_AND_COMPANIES or {"of", "and"} & {*keys}:
        return False
    if not dictionary.is_lower_case_word(words[-1], ["en"]) or dictionary.is_listed_as_name(words[-1]):
        return True
    # Hall, Baker and Price are surnames. Logistics and Software are not.
    return words[-1][0].isupper() and len(keys[-1]) < 8 and keys[-1] not in cues.ORGANISATIONS


class Person:
    def __init__(self, words: Sequence[str], titles: set[str]) -> None:
        inner = [word for word in words[1:-1] if word.lower() not in cues.PARTICLES]
        self._parts = [Part(word) for word in (words[0], *inner, words[-1])]
        self._particles = cues.PARTICLES & {word.lower() for word in words}
        self._last = len(self._parts) - 1
        self._given, self.surname = self._parts[0], self._parts[-1]
        self._titled = f"title {self.surname.key}"
        self._middle = f"middle {self._given.key} {self.surname.key}"
        self._sex = _sex_of(titles) or ("f" if self._given.key in cues.WOMEN else "m" * (self._given.key in cues.MEN))
        pairs = [(a, b) for part in self._parts[1:] for a in self._given.spellings for b in part.spellings]
        self._glued = {glued for a, b in pairs for glued in (a + b, b + a)} | {"".join(p.key for p in self._parts)}
        self._handles = {handle for a, b in pairs for handle in (a[0] + b, b + a[0], a + b[0]) if len(handle) > 4}

    def bearers(self) -> Iterator[tuple[str, str]]:
        """What is known of the forms before any text is read."""
        yield from ((form, OWN) for part in self._parts for form in (part.key, *self._with_initials(part)))
        yield from [(self._titled, self._sex)] if self._sex else []

    def _with_initials(self, part: Part) -> Iterator[str]:
        return (f"{other.key[0]}. {part.key}" for other in self._parts if other is not part)

    def mentions(self, text: Text) -> Iterator[Mention]:
        if not any(len(part.key) > 1 and part.may_be_in(text) for part in self._parts):
            return
        at = 0
        while at < len(text.words):
            word = text[at]
            if (number := self._part_at(text, at, ())) is not None:
                run = self._run(text, at, number)
                if mention := self._judge(text, run):
                    yield mention
                at = run.last
            elif word.key in self._glued:
                yield Mention(word.start, word.end, Doubt.ORDINARY * text.is_ordinary(word.text), is_whole=True)
            elif word.key in self._handles and not dictionary.is_listed(word.text):
                part = self.surname if self.surname.key in word.key else self._given
                doubt = "" if part is self.surname and text.is_in_address(at) else Doubt.PART
                yield Mention(word.start, word.end, doubt, needs=(f"{self._given.key[0]}. {part.key}",))
            elif self.surname.is_within(text, at):
                yield Mention(word.start, word.end, Doubt.LONGER)
            at += 1

    def _part_at(self, text: Text, at: int, taken: Sequence[int]) -> int | None:
        free = ((number, part) for number, part in enumerate(self._parts) if number not in taken and len(part.key) > 1)
        return next((number for number, part in free if part.is_at(text, at) or part.is_genitive_at(text, at)), None)

    def _run(self, text: Text, at: int, number: int) -> _Run:
        run = _Run(at, at, {number: at})
        while at - run.first < 3 and text.joins(run.first):
            step = run.first - 1
            while text[step].key in self._particles and text.joins(step) and run.first - step < 3:
                step -= 1
            if not self._extend(text, run, step, at):
                break
            run.first = step
        while run.last - at < _MOST_WORDS and (step := self._next(text, run)):
            run.last = step
        run.has_genitive = any(not self._parts[each].is_at(text, place) for each, place in run.own.items())
        return run

    def _next(self, text: Text, run: _Run) -> int:
        """Takes in the word that continues the run, and gives its place, or 0."""
        at = run.last + 1
        while text[at].key in cues.PARTICLES and text[at].text.islower() and text.joins(at) and at - run.last < 3:
            at += 1
        gap, number = text[at].gap, self._part_at(text, at, list(run.own))
        is_wrapped = gap.isspace() and number is not None and number > max(run.own)
        inverted = gap.strip() == "," and 0 not in run.own and run.last in run.own.values()
        if number is not None and (text.joins(at) or is_wrapped or gap in ("", ".") or (inverted and not number)):
            run.own[number] = at
            return at
        if inverted and text.is_initial(at):
            run.initials.append(at)
            return at
        has_ended = any(place == run.last and not self._parts[n].is_at(text, place) for n, place in run.own.items())
        if has_ended or not text.joins(at) or not self._extend(text, run, at, min(run.own.values())):
            return 0
        if at > run.last + 1 and at in run.others:
            # "Daniel de Souza" is a name, and "Daniel von Fennwerk" tells where he works.
            run.others[at] = Likeness.PERHAPS
        return at

    def _extend(self, text: Text, run: _Run, at: int, beside: int) -> bool:
        if self._part_at(text, at, ()) is not None:
            return False  # The name once more.
        if text.is_initial(at):
            run.initials.append(at)
        elif text[at].key in cues.SUFFIXES and at > beside and text[at].text[0].isupper():
            run.others[at] = Likeness.NAME
        elif (likeness := text.likeness(at, beside)) != Likeness.NONE:
            run.others[at] = likeness
        else:
            return False
        return True

    def _judge(self, text: Text, run: _Run) -> Mention | None:
        sex = _sex_of(text.titles_before(run.first))
        mention = Mention(text[run.first].start, text[run.last].end, shows=((self._titled, sex),) if sex else ())
        if 0 in run.own and self._last in run.own:
            mention = self._whole(text, run, mention)
        elif run.others:
            return self._beside_another(text, run, mention)
        elif run.initials or len(run.own) > 1:
            mention = self._shortened(text, run, mention)
        elif bare := self._bare(text, run, mention):
            mention = bare
        else:
            return None
        if _may_be_words(text, run):
            return replace(mention, doubt=mention.doubt or Doubt.ORDINARY)
        if _is_namesake(text, run):
            return replace(mention, doubt=mention.doubt or Doubt.LONGER)
        if run.has_genitive and "de" not in text.languages:
            return replace(mention, doubt=mention.doubt or Doubt.SIMILAR)
        return mention

    def _whole(self, text: Text, run: _Run, mention: Mention) -> Mention:
        low, high = min(run.own.values()), max(run.own.values())
        outside = {at: likeness for at, likeness in run.others.items() if not low < at < high}
        hyphened = any(text[max(at, low) if at < low else at].gap == "-" for at in outside if at in (low - 1, high + 1))
        if text[low].text.istitle() and (Likeness.NAME in outside.values() or hyphened):
            return replace(mention, doubt=Doubt.LONGER)
        if _is_plain_words(text, run) and not text.is_name:
            return replace(mention, doubt="" if text.is_in_address(high) else Doubt.ORDINARY)
        middles = sorted(
            at for at in (*run.others, *run.initials) if low < at < high or (at > high and run.own[0] == high)
        )
        middles = [at for at in middles if at not in outside]
        known = [part.key for part in self._parts[1:-1]]
        if not middles:
            return replace(mention, is_whole=True)
        if known:
            fits = all(any(_abbreviates(text[at].key, key) for key in known) for at in middles)
            return replace(mention, is_whole=True) if fits else self._of_another(text, run, mention, Doubt.LONGER)
        # In "María López García", the word between is a first surname.
        between = text[middles[0]].key
        if (
            len(between) > 1
            and between not in cues.FIRST_NAMES
            and (between.endswith("ez") or text.languages == ("es",))
        ):
            return self._of_another(text, run, mention, Doubt.LONGER)
        shows = *mention.shows, (self._middle, between[0])
        return replace(mention, needs=(self._middle,), shows=shows, is_whole=True)

    def _of_another(self, text: Text, run: _Run, mention: Mention, doubt: str = "") -> Mention:
        """Without a doubt, it is surely someone else's."""
        keys = [self._parts[number].key for number in run.own]
        initials = [text[at].key[0] for at in (*run.others, *run.initials, *run.own.values())]
        forms = [*keys, *(f"{initial}. {key}" for key in keys for initial in initials)]
        if len(run.own) > 1:
            forms.append(" ".join(sorted(keys)))
        return replace(mention, doubt=doubt, is_other=not doubt, shows=tuple((form, OTHER) for form in forms))

    def _beside_another(self, text: Text, run: _Run, mention: Mention) -> Mention | None:
        is_address = any(text[at].gap in (".", "_") for at in range(run.first + 1, run.last + 1))
        if not is_address and _is_plain_words(text, run):
            return self._bare(text, run, mention) if len(run.own) == 1 else replace(mention, doubt=Doubt.ORDINARY)
        missing = [part for number, part in enumerate(self._parts) if number not in run.own]
        if any(_resembles(text[at].key, part.key, given=part is self._given) for at in run.others for part in missing):
            return replace(mention, doubt=Doubt.SIMILAR, shows=())
        # Another's given name comes before a surname, and their surname after a given name.
        low, high = min(run.own.values()), max(run.own.values())
        telling = [each for at, each in run.others.items() if (at > high if 0 in run.own else at < low)]
        if not telling and not text.is_name:
            return replace(mention, doubt=Doubt.LONGER, shows=())
        return self._of_another(text, run, mention, "" if Likeness.NAME in telling else Doubt.LONGER)

    def _shortened(self, text: Text, run: _Run, mention: Mention) -> Mention:
        """As in "D. Okafor", or with one of two surnames."""
        letters = [text[at].key for at in sorted(run.initials)]
        keys = [self._parts[number].key for number in run.own]
        # A middle initial may be any, if the name has none.
        fits = not letters or any(letters[0] == p.key[0] for n, p in enumerate(self._parts) if n not in run.own)
        if not fits:
            return self._of_another(
                text, run, mention, Doubt.LONGER * (len(keys) > 1 or not text[run.first].text[0].isupper())
            )
        if _is_plain_words(text, run):
            return replace(mention, doubt=Doubt.ORDINARY)
        form = " ".join(sorted(keys)) if len(keys) > 1 else f"{letters[0]}. {keys[0]}"
        is_given_names = all(key in cues.FIRST_NAMES for key in keys) and self._last not in run.own and not letters
        shows = *mention.shows, (form, OWN)
        return replace(
            mention, needs=(form,), shows=shows, is_given_name=is_given_names, is_whole=len(self._given.key) == 1
        )

    def _bare(self, text: Text, run: _Run, mention: Mention) -> Mention | None:
        [(number, at)] = run.own.items()
        word, part, titles = text[at], self._parts[number], text.titles_before(at)
        mention = replace(mention, needs=(part.key, self._titled) if number else (part.key,), is_given_name=not number)
        if text.is_ordinary(word.text) or (run.has_genitive and text.is_ordinary(part.written)):
            if (use := use_of(text, at)) == Use.WORD:
                return None
            is_plain = titles or text.is_name or word.key in cues.FIRST_NAMES or acts_as_person(text, at)
            if use == Use.UNCLEAR or not (is_plain or text.is_possessive(at)):
                return replace(mention, doubt=Doubt.ORDINARY, shows=())
        beside = at + 1 if number else at - 1
        if text[max(at, beside)].gap.strip() == "," and text.likeness(beside, at) != Likeness.NONE and not titles:
            # "Okafor, Grace" may be one name, or two.
            run.others[beside] = Likeness.PERHAPS
            return self._of_another(text, run, mention, Doubt.LONGER)
        if cues.FAMILIES & {text.before(at), text.after(at)} or (word.key in cues.PLACES_AND_COMPANIES and not titles):
            return replace(mention, doubt=Doubt.PART)
        if _may_be_no_person(text, at, is_surname=bool(number)) and not is_plainly_a_person(text, at):
            return replace(mention, doubt=Doubt.ELSE, shows=())
        if at and word.gap == "@":
            return replace(mention, doubt=Doubt.PART)  # A domain.
        if number and not titles and _qualifies_a_noun(text, at):
            return replace(mention, doubt=Doubt.PART)
        is_middle_name = 0 < number < self._last and (part.key in cues.FIRST_NAMES or number < self._last - 1)
        return replace(mention, doubt=Doubt.PART) if is_middle_name and not titles else mention


def _may_be_no_person(text: Text, at: int, *, is_surname: bool) -> bool:
    """A surname that the English word list has is a famous one, as Washington and Boeing are."""
    word = text[at]
    has_other_sense = text.is_ordinary(word.text) or dictionary.lemma(word.text.capitalize(), "en").istitle()
    return stands_as_a_place(text, at) or (is_surname and bool(has_other_sense))


def _is_plain_words(text: Text, run: _Run) -> bool:
    return all(text[at].text.islower() and text.is_ordinary(text[at].text) for at in run.own.values())


def _may_be_words(text: Text, run: _Run) -> bool:
    """Whether its capitals do not show a name: "Mark Price Changes In Red", "Jörg weiß es", "Weiß Jörg das?"."""
    first, last = min(run.own.values()), max(run.own.values())
    if text.is_name or text.titles_before(run.first) or text.is_in_address(last) or run.first == run.last:
        return False
    is_turned = run.own.get(0, first) > first and text[first + 1].gap == " "
    has_capital = any(text[at].text[0].isupper() for at in run.own.values())
    for at in (at for at in run.own.values() if text.is_ordinary(text[at].text)):
        is_lower = text[at].text.islower() and (has_capital or text[at].key in cues.OPENERS)
        is_opener = is_turned and text.opens_sentence(at) and text[at].text.istitle()
        if is_lower or (is_opener and dictionary.is_lower_case_word(text[at].text, text.languages)):
            return True
    is_upper = text[last + 1].text.isupper() and text[last].text.isupper()
    goes_on = text.after(last) and (is_upper or text.has_needless_capital(last + 1))
    is_ordinary = all(text.is_ordinary(text[at].text) for at in run.own.values())
    return is_ordinary and bool(goes_on or text.is_in_headline(first, last))


def _is_namesake(text: Text, run: _Run) -> bool:
    """Whether the name is part of that of a street, a school or a prize."""
    first, last = min(run.own.values()), max(run.own.values())
    before, after = text[first - 1], text[last + 1]
    if text.before(first) in cues.BEFORE_NAMESAKES and before.text.istitle():
        return True
    if run.has_genitive or not (after.text.istitle() and text[last].text.istitle()):
        return False
    return after.gap == "-" or text.after(last) in cues.AFTER_NAMESAKES


def _qualifies_a_noun(text: Text, at: int) -> bool:
    """As a famous surname does in "the Turing test"."""
    after = text.after(at)
    is_noun = text[at + 1].text.islower() and dictionary.lemma(after, "en") == after
    is_noun = is_noun and not (text.is_stop_word(at + 1) or text.is_never_a_name(after) or after in cues.OPENERS)
    is_famous = text.before(at) in cues.DETERMINERS or dictionary.is_listed_as_name(text[at].text)
    return bool(after) and is_noun and is_famous and not acts_as_person(text, at)


def _sex_of(titles: set[str]) -> str:
    return "f" if titles & cues.FEMALE_TITLES else "m" if titles & cues.MALE_TITLES else ""


def _abbreviates(first: str, second: str) -> bool:
    return first == second or (first[0] == second[0] and 1 in (len(first), len(second)))


@cache
def _nicknames() -> NickNamer:
    return NickNamer()


def _resembles(word: str, part: str, *, given: bool) -> bool:
    """Two given names that are both well known, as Daniel and Daniela are, are no slip for each other."""
    if len(part) == 1:
        return word[0] == part
    if given:
        english = _nicknames().nicknames_of(part) | _nicknames().canonicals_of(part)
        if word in english or any({word, part} <= group for group in cues.NICKNAMES):
            return True
        if len(word) < len(part) and len(word) > 2 and part.startswith(word.rstrip("iye") or word):
            return True
    if {word, part} <= cues.FIRST_NAMES and (word in cues.WOMEN) != (part in cues.WOMEN):
        return False
    return len(word) < 2 * len(part) and SequenceMatcher(None, word, part).ratio() >= 0.8
