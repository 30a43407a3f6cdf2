"""The two verdicts that change the memory unasked. Each needs every word of both sentences accounted for."""

from everwhen.text.attributes import known_attribute
from everwhen.text.keys import attribute_key, subject_key
from everwhen.understanding.rules.comparison.alignment import Contrast
from everwhen.understanding.rules.comparison.announcement import is_announced
from everwhen.understanding.rules.comparison.lexicon import TOKEN, Lexicon, Phrase, cut
from everwhen.understanding.rules.comparison.outline import Outline
from everwhen.understanding.rules.comparison.overlap import side
from everwhen.understanding.rules.comparison.parallel import is_superseded
from everwhen.understanding.rules.comparison.wording import Wording, key_of
from everwhen.understanding.rules.statements import Statement

_LONGEST_VALUE = 6  # in tokens
# Of the words that a change leaves out of the older sentence: "is at", "uses the".
_LINKING = frozenset({"link", "place", "article"})
_NARROWING = frozenset({"stop", "day", "self", "now"})
_NO_AMOUNTS = frozenset({"day", "year", "clock", "label"})
_SIGNS_OF_CHANGE = frozenset({"change", "end", "also"})


def is_same(first: Outline, second: Outline) -> bool:
    if not _are_definite(first, second):
        return False
    one, other = first.wording, second.wording
    if one.form == other.form:
        return one.negated == other.negated and one.accented == other.accented
    # The reader of statements sets aside former values and further clauses, which would be lost in a merge.
    if not (one.is_simple and other.is_simple) or one.is_past or other.is_past:
        return False
    if (first.tags | second.tags) & _SIGNS_OF_CHANGE or not first.stems & second.stems:
        return False
    # "El dentista" and "la dentista" are two.
    if one.form[0][1:] == other.form[0][1:]:
        return False
    if one.statement is None or other.statement is None or one.statement.frame:
        return False
    return _claim(one.known, one.statement) == _claim(other.known, other.statement)


def replaces(older: Outline, newer: Outline, pair: Contrast | None) -> bool:
    old, new = older.wording, newer.wording
    if not _are_definite(older, newer) or not old.is_simple or old.is_past or "hedge" in older.tags | newer.tags:
        return False
    if old.known.grammar.indefinite.match(old.text) or "also" in newer.tags:
        return False
    if not new.known.grammar.doubts.search(new.text) and is_announced(older, newer):
        return True
    if old.negated != new.negated:
        return not new.is_past and _denies(old, new)
    if (older.tags | newer.tags) & {"not", "able"} or new.known.grammar.doubts.search(new.text):
        return False
    if pair and new.is_simple and not newer.tags & {"end", "change"} and is_superseded(pair, older, newer):
        return True
    if _names_a_new_amount(older, newer):
        return True
    # "Runs in Graz" says more than where someone is.
    says_more = older.verb_tags >= {"light", "place"}
    return _names_a_substitute(old, new) or (not says_more and _names_a_change(old, new))


def _are_definite(first: Outline, second: Outline) -> bool:
    """Whether both mean the same whenever and of whomever they are said."""
    return not any(
        "passing" in outline.tags or outline.wording.known.grammar.pronoun.match(outline.wording.text)
        for outline in (first, second)
    )


def _claim(known: Lexicon, statement: Statement) -> tuple[object, ...]:
    attribute = attribute_key(statement.attribute)
    built_in = known_attribute(attribute)
    attribute = built_in.key if built_in else attribute
    # A value has lost the preposition that shows it to be a time of day.
    value = key_of(known, f"{known.at}{statement.value}" if "time" in attribute.split() else statement.value)
    dates = statement.valid_from, statement.valid_to
    return subject_key(statement.subject), attribute, statement.frame, value, statement.negated, dates


def _denies(old: Wording, new: Wording) -> bool:
    def without_indefinites(wording: Wording) -> list[Phrase]:
        return [phrase for phrase, tags in cut(wording.form[0], wording.known.tags) if "a" not in tags]

    return old.form[1] == new.form[1] and without_indefinites(old) == without_indefinites(new)


def _names_a_substitute(old: Wording, new: Wording) -> bool:
    """Whether the newer is the older with "Y instead of X" where that ends in X."""
    instead = new.known.instead.search(new.key)
    if instead is None or new.is_past:
        return False
    before, kept = old.ordered(old.key), old.ordered(new.key[: instead.start()])
    given_up = _tokens(instead["old"])
    frame = before[: -len(given_up)]
    if len(frame) < 2 or frame + given_up != before or kept[: len(frame)] != frame:
        return False
    substitute = kept[len(frame) :]
    return substitute != given_up and _is_bare_value(new.known, substitute)


def _names_a_change(old: Wording, new: Wording) -> bool:
    """Whether the newer says "S changed from X to Y", and the older no more than that S has X."""
    known = new.known
    change = next(filter(None, (pattern.search(new.key) for pattern in known.changes)), None)
    if change is None or not _is_bare_value(known, _tokens(change["new"])):
        return False
    subject = _unlinked(known, new.key[: change.start()])
    topic = _unlinked(known, change.groupdict().get("topic") or "")
    given_up, taken = _unlinked(known, change["old"]), _unlinked(known, change["new"])
    if not subject or not given_up or given_up == taken:
        return False
    return _unlinked(known, old.key) in (subject + topic + given_up, subject + given_up + topic)


def _names_a_new_amount(older: Outline, newer: Outline) -> bool:
    """Whether the newer says that an amount has changed, and neither has a word that the other does not account for."""
    if "change" not in newer.tags or not newer.wording.is_simple or newer.known.difference.search(newer.wording.key):
        return False
    old, new = side(older, newer), side(newer, older)
    topics = {tag for tag in older.tags & newer.tags if tag.startswith("about:")}
    if any(not term.tags & topics for term in old.news + new.news):
        return False
    if not old.common_ground or not (topics or old.common_ground > 1 or not older.is_of_a_person):
        return False
    if old.own_values.keys() != new.own_values.keys() or old.own_values.keys() & _NO_AMOUNTS:
        return False
    counts = [len(values) for each in (old, new) for values in each.own_values.values()]
    return counts == [1, 1] and "a" not in older.verb_tags


def _is_bare_value(known: Lexicon, tokens: Phrase) -> bool:
    """Whether nothing narrows it: "tea at work instead of coffee" leaves coffee at home."""
    rest = list(cut(tokens, known.tags))[1:]
    is_narrowed = any(tags & _NARROWING or phrase == (",",) for phrase, tags in rest)
    return 0 < len(tokens) <= _LONGEST_VALUE and not is_narrowed


def _tokens(key: str) -> Phrase:
    return tuple(TOKEN.findall(key))


def _unlinked(known: Lexicon, key: str) -> Phrase:
    return tuple(token for phrase, tags in cut(_tokens(key), known.tags) if not tags & _LINKING for token in phrase)
