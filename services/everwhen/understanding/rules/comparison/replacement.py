"""Whether the newer sentence certainly ends the older: it denies it, names what it replaces, or moves it on a scale."""

import re
from collections.abc import Sequence
from itertools import pairwise

from everwhen.text.keys import text_key
from everwhen.understanding.rules.comparison.sentence import Sentence, Word, entries, ordinals, series
from everwhen.understanding.rules.comparison.vocabulary import FREQUENCIES, GRADES, PERIODS, STATES, Kind

_AUXILIARY: tuple[Kind, ...] = ("article", "indefinite", "be", "was", "do", "now")
_LINKING: tuple[Kind, ...] = (*_AUXILIARY, "have", "light", "of", "place")
_DENIAL: tuple[Kind, ...] = ("not", "no longer")
_RANK = re.compile(r"\d+(?: \w\w)?|[ivx]{1,4}")
# What has not happened this time may have happened before.
_DENIED_EVENT = re.compile(r"\b(?:ha(?:s|ve) not|no h(?:an?|e|emos)|nicht \w*ge\w+(?:t|en))\b", re.IGNORECASE)
_LONGEST_VALUE = 4  # in words; twice as many Chinese characters


def replaces(old: Sentence, new: Sentence) -> bool:
    # A comma may lead to "instead of".
    unsure = [word.text for word in new.words if word.is_("unsure")]
    if old.has("unsure", "was") or old.words[0].is_("indefinite") or unsure not in ([], [","] * new.has("instead")):
        return False
    if old.has(*_DENIAL) or new.has(*_DENIAL):
        return _denies(new, old) if new.has(*_DENIAL) else _denies(old, new)
    rules = _names_a_substitute, _names_a_change, _names_a_successor, _moves_on_a_scale, _moves_a_thing, _alters_a_rate
    return any(rule(old, new) for rule in rules)


def _without(words: Sequence[Word], *kinds: Kind) -> list[Word]:
    return [word for word in words if not word.is_(*kinds)]


def _texts(words: Sequence[Word], *ignored: Kind) -> list[str]:
    return [word.text for word in _without(words, *ignored)]


def _stems(words: Sequence[Word], *ignored: Kind) -> list[str]:
    return [word.stem for word in _without(words, *ignored)]


def _is_value(words: Sequence[Word], language: str) -> bool:
    """Whether nothing narrows it: "tea at work instead of coffee" leaves coffee at home."""
    is_narrowed = any(word.is_("place", "of", "to", "from", "indefinite") for word in words[1:])
    return 0 < len(words) <= _LONGEST_VALUE * (2 if language == "zh" else 1) and not is_narrowed


def _denies(denial: Sentence, other: Sentence) -> bool:
    """The same words with and without one negation, which bears on the main verb in the present."""
    place = denial.find(*_DENIAL) or 0
    before, negation, after = denial.words[:place], denial.words[place], denial.words[place + 1 :]
    if other.has(*_DENIAL) or denial.has("was") or other.has("was") or negation.text == "mehr":
        return False
    # "The car Tove does not like is red", and "喜欢不辣的菜".
    if any(word.is_("be", "have", "not") or word.text == "的" for word in after[1:]):
        return False
    is_over = denial.has("no longer")
    is_by_verb = any(word.is_("be", "do", "have", "light") for word in (*before[-1:], *after[:1]))
    if not is_over and (not is_by_verb or _DENIED_EVENT.search(denial.text)):
        return False
    ignored: list[Kind] = ["indefinite", "now", "do", *_DENIAL]
    if denial.language != "en":
        return _texts(denial.words, *ignored) == _texts(other.words, *ignored)
    # Who is not a cook may still cook, but who has stepped down as chair no longer chairs.
    ignored += ["be", "of"] if is_over and not denial.has("be") else []
    return _stems(denial.words, *ignored) == _stems(other.words, *ignored)


def _names_a_substitute(old: Sentence, new: Sentence) -> bool:
    """The older sentence ends in X, and the newer has "Y instead of X" in its place."""
    if (place := new.find("instead")) is None or new.has("was"):
        return False
    given_up, before = _texts(new.words[place + 1 :], "article"), _texts(old.words, "article", "now")
    kept = _without(new.words[:place], "article", "now", "unsure")
    frame = before[: -len(given_up)]
    if len(frame) < 2 or frame + given_up != before or _texts(kept[: len(frame)]) != frame:
        return False
    # A further word may narrow the change: "morgens Tee statt Kaffee".
    return len(frame) < len(kept) <= len(before) and _texts(kept) != before


def _names_a_change(old: Sentence, new: Sentence) -> bool:
    """The newer says that S changed from X to Y, or to an amount, and the older no more than that S has X."""
    if not new.has("change") or old.has("change"):
        return False
    words = _without(new.words, "change")
    goal = max((place for place, word in enumerate(words) if word.is_("to")), default=None)
    if goal is None or not _is_value(value := _without(words[goal + 1 :], "article", "do"), new.language):
        return False
    start = max((place for place, word in enumerate(words[:goal]) if word.is_("from")), default=goal)
    known, told = _stems(old.words, *_LINKING), _stems(words[:goal], *_LINKING, "from")
    given_up, taken = _stems(words[start:goal], *_LINKING, "from"), _stems(value, *_LINKING)
    # Who is from Lugo stays so.
    is_origin = any(first.is_("be") and second.is_("from") for first, second in pairwise(old.words))
    if given_up and given_up != taken and sorted(told) == sorted(known) and not is_origin:
        return True
    was, now = ([each for each in stems if each[0].isdigit()] for stems in (known, taken))
    if len(was) != 1 or len(now) != 1 or was == now or not told:
        return False
    # All but the number is the same, the unit too.
    return sorted(known + now) == sorted(told + taken + (was if given_up != was else []))


def _names_a_successor(old: Sentence, new: Sentence) -> bool:
    """The newer says that someone has replaced X as R, and the older that X is R."""
    place = new.find("succeed")
    if not place or new.find("of", start=place) is None or not _is_value(new.words[:place], new.language):
        return False
    is_named = all(word[0].isupper() for word in new.text.split()[: len(_without(new.words[:place], "have"))])
    return is_named and _stems(new.words[place + 1 :], *_AUXILIARY, "of") == _stems(old.words, *_AUXILIARY, "of")


def _moves_on_a_scale(old: Sentence, new: Sentence) -> bool:
    """They differ in one word of the predicate: an opposite state, a grade or a rank."""
    own, other = _without(old.words, *_AUXILIARY), _without(new.words, *_AUXILIARY)
    differing = [place for place, pair in enumerate(zip(own, other, strict=False)) if pair[0].text != pair[1].text]
    if len(own) != len(other) or len(differing) != 1 or not (place := differing[0]):
        return False
    was, now, language = own[place], other[place], old.language
    if new.has("was") and not now.is_("reached"):
        return False
    is_opposite = f"un{was.text}" == now.text or was.text == f"un{now.text}"
    if (is_opposite and not was.text.endswith("ing")) or _are_steps(series(STATES, language), was, now):
        is_whole = all(word.is_("place") or word.text == "with" for word in own[place + 1 : place + 2])
        if is_whole and _is_predicate(old, was) and _is_predicate(new, now):
            return True
    is_grade = _are_steps(series(GRADES, language), was, now)
    ranks = {_rank(word.text, language) for word in (was, now)}
    is_rank = len(ranks) == 2 and (all(map(str.isdigit, ranks)) or all(map(str.isalpha, ranks)))
    if not (is_grade or is_rank) or new.has("was"):
        return False
    before = old.words[: next(at for at, word in enumerate(old.words) if word is was)]
    if is_grade and any(word.is_("prefer") for word in before[-2:]):
        return True
    beside = *_without(own[:place], "of")[-1:], *own[place + 1 : place + 2]
    return _is_held(before) and any(word.is_("scale") for word in beside)


def _are_steps(known: dict[str, dict[int, int]], first: Word, second: Word) -> bool:
    own, other = known.get(first.text, {}), known.get(second.text, {})
    return any(other.get(number, step) != step for number, step in own.items())


def _is_predicate(sentence: Sentence, word: Word) -> bool:
    """Whether it follows "is", or is a verb that closes the sentence: "funktioniert wieder", "坏了"."""
    words = _without(sentence.words, "now", "do")
    place = next(place for place, each in enumerate(words) if each is word)
    is_last = place == len(words) - 1 and not words[place - 1].is_("article", "indefinite", "of", "to", "have")
    return words[place - 1].is_("be", "was") or (is_last and (sentence.language == "zh" or sentence.has("now")))


def _rank(word: str, language: str) -> str:
    """Empty unless it is a number, in digits, Roman or ordinal."""
    return word.split()[0] if _RANK.fullmatch(word) else str(ordinals(language).get(word, ""))


def _is_held(before: Sequence[Word]) -> bool:
    """Whether the words end in "is in" or the like. A person has one size, but a shop has many."""
    words = list(before)
    while words and not words[-1].is_("be", "holding"):
        if not words.pop().is_("article", "indefinite", "place", "of", "scale", "now"):
            return False
    return len(words) > 1 and (words[-1].is_("be") or not words[0].is_("article"))


def _moves_a_thing(old: Sentence, new: Sentence) -> bool:
    """They differ only in where one thing is kept."""
    verbs: tuple[Kind, ...] = ("kept", "placed") if new.has("now") else ("kept",)
    own, other = _without(old.words, "now", "article"), _without(new.words, "now", "article")
    end = next((place + 1 for place, word in enumerate(own) if word.is_(*verbs)), 0)
    if end < 2 or _texts(own[:end]) != _texts(other[:end]):
        return False
    places = [_without(each.words[(each.find(*verbs) or 0) + 1 :], "now") for each in (old, new)]
    # A place that shares a word with the other may be the same one, told more exactly.
    is_other = set(_stems(places[0], *_LINKING)).isdisjoint(_stems(places[1], *_LINKING))
    return is_other and all(_is_value(words, old.language) and words[0].is_("place") for words in places)


def _alters_a_rate(old: Sentence, new: Sentence) -> bool:
    """They differ only in how often something is done."""
    pattern, periods = re.compile(entries(FREQUENCIES, old.language)), series(PERIODS, old.language)
    first, second = (pattern.search(text_key(each.text)) for each in (old, new))
    if not first or not second or first["period"] not in periods or second["period"] not in periods:
        return False
    counts = {match.groupdict().get("count") for match in (first, second)}
    # "Every day" holds of what is done twice a day.
    differs = periods[first["period"]] != periods[second["period"]] or (len(counts) == 2 and None not in counts)
    return differs and pattern.sub(" ", first.string) == pattern.sub(" ", second.string) and not new.has("was")
