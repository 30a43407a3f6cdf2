"""Whether a newer sentence that is built another way still says outright that the older no longer holds.

It must tell of an end, a new value, the opposite state or a successor. Every other word that it adds, however small,
must be one that merely reports: "has not quit" and "must quit" differ from "has quit" in one such word.
"""

from everwhen.understanding.rules.comparison import differences
from everwhen.understanding.rules.comparison.outline import Outline
from everwhen.understanding.rules.comparison.overlap import Side, side
from everwhen.understanding.rules.comparison.terms import NO_TOPIC, Term

# The steps that are only ever taken forwards. Going back may be another case: a second parcel, last year's flu.
_STEPS = (
    ("is:order:no", "is:order:yes"),
    ("is:health:no", "is:health:yes"),
    ("is:debt:yes", "is:debt:no"),
    ("is:decision:open", "is:decision:no"),
    ("is:decision:open", "is:decision:yes"),
    ("is:delivery:sent", "is:delivery:there"),
)


def is_announced(older: Outline, newer: Outline) -> bool:
    """For a definite older sentence in the present, and a newer one that neither hedges nor adds."""
    old, new = side(older, newer), side(newer, older)
    if not newer.wording.is_simple or older.tags & {"change", "end", "not", "able"}:
        return False
    if ("own" in older.tags) != ("own" in newer.tags) and older.is_of_a_person:
        return False
    if any(term.tags & {"kin", "possessor"} for term in old.own) or not _is_word_for_word(old, new):
        return False
    return any(sign(old, new) for sign in (_has_ended, _has_moved_on, _has_a_new_value, _is_succeeded))


def _is_word_for_word(old: Side, new: Side) -> bool:
    """A car is not its insurance, though German writes both in one word. Chinese words are not marked."""
    stems = [{term.stem for term in each.shared if "role" not in term.tags} for each in (old, new)]
    return stems[0] == stems[1]


def _added(own: Side, other: Side) -> list[Term]:
    """All that it says besides what the other does, but for values and the words that only report."""
    known, theirs = own.outline.known, {word.word for word in other.outline.words}
    small = [word for word in own.outline.words if "stop" in word.tags and word.word not in theirs and not word.kind]
    return [word for word in own.own + small if "article" not in word.tags and not known.reporting.fullmatch(word.word)]


def _things(own: Side) -> list[Term]:
    """What both speak of, besides a person who is the subject."""
    is_person = own.outline.is_of_a_person
    return [term for term in own.shared if not term.tags & NO_TOPIC and not (term.in_subject and is_person)]


def _is_one_of_several(own: Side) -> bool:
    """Whether it has an indefinite article, other than that of "45 pounds a year"."""
    articles = sum("a" in word.tags for word in own.outline.words)
    return articles > bool(own.outline.known.grammar.per.search(own.outline.sentence))


def _has_ended(old: Side, new: Side) -> bool:
    """As "Ida stepped down as chair of the board" does with "Ida chairs the board"."""
    added = _added(new, old)
    if len(added) != 1 or _added(old, new) or "a" in new.tags or old.own_values or new.own_values or not _things(old):
        return False
    subjects = [[term.word for term in each.subject] for each in (old, new)]
    nouns = {term.word for term in old.shared if not term.tags & {"verb", "role"}}
    if subjects[0] != subjects[1] or nouns - _words(new):
        return False
    # "The rehearsal on Tuesday was cancelled" may be one of many.
    return "over" in added[0].tags and not any(term.kind for term in old.shared)


def _words(own: Side) -> set[str]:
    """As written, and without an ending for a verb: one lesson that is cancelled leaves the lessons."""
    return {form for term in own.shared for form in (term.word, *[term.stem + "s"] * term.word.endswith("ing"))}


def _has_moved_on(old: Side, new: Side) -> bool:
    """As "The application was approved" does with "The application is pending"."""
    added, left_out = _added(new, old), _added(old, new)
    if len(added) != 1 or len(left_out) != 1 or old.own_values or new.own_values or not old.shared:
        return False
    is_step = any(before in left_out[0].tags and after in added[0].tags for before, after in _STEPS)
    return is_step and "settled" in added[0].tags and "a" not in old.tags | new.tags


def _has_a_new_value(old: Side, new: Side) -> bool:
    """As "We have moved the newsletter to Thursdays" does with "Our newsletter goes out on Mondays"."""
    kinds, known = old.own_values.keys(), new.outline.known
    if len(kinds) != 1 or kinds != new.own_values.keys() or not _things(old) or "many" in old.tags:
        return False
    if _is_one_of_several(old) or _is_one_of_several(new) or differences.without(old.news, "about:floor"):
        return False
    added = [word for word in _added(new, old) if not known.towards.fullmatch(word.word)]
    if len(added) != 1 or "change" not in added[0].tags or known.lengthened.search(new.outline.wording.key):
        return False
    words = new.outline.words
    first = next((place for place, word in enumerate(words) if word.stem in new.own_values.get(word.kind, ())), 0)
    return any(known.towards.search(word.word) for word in words[max(first - 3, 0) : first])


def _is_succeeded(old: Side, new: Side) -> bool:
    """As "Ruben has replaced Ida as chair of the board" does with "Ida chairs the board"."""
    roles = [{term.stem for term in each.shared if "role" in term.tags} for each in (old, new)]
    if "ousts" not in new.tags or old.news or old.own_values or new.own_values or not roles[0] & roles[1]:
        return False
    rest = [word for word in _added(new, old) if "ousts" not in word.tags]
    leads = bool(rest) and rest[0].word == new.outline.terms[0].word
    return leads and all(word.in_subject and (word.is_capital or not new.outline.known.gap) for word in rest)
