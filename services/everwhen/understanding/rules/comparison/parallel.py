"""What it means that two sentences are alike but for one span.

The span is taken for a rival value unless something shows that the relation holds many. It replaces only where the
words show that it holds one.
"""

import re

from everwhen.understanding.rules.comparison.alignment import Contrast, Words, content, tags_of
from everwhen.understanding.rules.comparison.outline import SHORTEST_PART, Outline

# A Roman numeral, or a letter with a digit or a sign: "III", "B2", "A+".
_GRADE = re.compile(r"[ivx]{1,4}|[a-f] ?[+-]?|[a-z] ?\d{1,3}")
_HAN_COUNT = re.compile("[一两三四五六七八九十][片粒杯瓶支趟]")
_DATES = frozenset({"day", "year"})
# States that one thing has together with another of their group, or of which several words mean the same.
_LOOSE_STATES = (
    "is:colour?",
    "is:nationality",
    "is:taste",
    "is:quality",
    "is:tenure",
    "is:search",
    "is:company",
    "is:school",
)
_STAGES = ("is:status", "is:decision", "is:delivery", "is:work")
_PLAIN = frozenset({"stop", "light", "self"})


def holds_many(pair: Contrast, older: Outline) -> bool:
    """Whether the frame shows that the spans add up, where they are not contested."""
    if _are_of_one_group(pair):
        return False
    if pair.frame_tags & {"sole", "role"} or ("not" in tags_of(pair.old)) != ("not" in tags_of(pair.new)):
        return False
    if _are_dates(pair):
        return older.is_of_a_person or not pair.known.bounded.search(pair.text(pair.before, pair.after))
    return _adds_up(pair) or "a" in pair.frame_tags


def is_superseded(pair: Contrast, older: Outline, newer: Outline) -> bool:
    """Whether the frame admits one value, for sentences that are otherwise beyond doubt."""
    if any(word.kind in _DATES for word in pair.old + pair.new) or pair.frame_tags & {"able", "not", "end"}:
        return False
    if _are_frequencies(pair):
        return "a" not in pair.frame_tags
    if _are_rates(pair, older) or _are_counts(pair):
        return True
    if _are_opposite_states(pair) or _is_denied_by_prefix(pair):
        return "a" not in pair.frame_tags and _is_reached(pair) and (_is_plain(pair) or not _adds_up(pair))
    is_announced = "now" in newer.tags
    if _scale(pair):
        is_renamed = is_announced and _are_of_one_sort(pair) and len(content(pair.old + pair.new)) == 2
        # A shop that has size 40 may have others.
        is_holder = older.is_of_a_person or "link" in pair.frame_tags or _are_steps(pair)
        return is_holder and _is_plain(pair) and (_are_steps(pair) or _are_numbers(pair) or is_renamed)
    if _are_steps(pair):
        # Of one who prefers short answers, but not of one who sells small boxes.
        is_state = _is_plain(pair) and "link" in pair.frame_tags and not content(pair.after)
        return is_state or _is_preference(pair)
    if _is_single(pair) and _are_of_one_sort(pair) and content(pair.frame):
        return is_announced or _are_numbers(pair)
    if not _are_of_one_sort(pair) or _adds_up(pair) or "a" in tags_of(pair.old + pair.new):
        return False
    # "By the lake" may be in Carinthia.
    is_nested = ("name" in tags_of(pair.old)) != ("name" in tags_of(pair.new))
    if is_nested or pair.known.several.search(pair.text(pair.old, pair.new)):
        return False
    return _are_places(pair, older) and (is_announced or bool(pair.known.placed.search(pair.text(pair.before))))


def is_contested(pair: Contrast, older: Outline, newer: Outline) -> bool:
    if "not" in pair.frame_tags or any(word.kind in _DATES for word in pair.old + pair.new):
        return False
    is_announced = "now" in newer.tags
    if _are_frequencies(pair) or _are_opposite_states(pair) or _are_stages(pair):
        return True
    if _is_preference(pair):
        # "Short answers" and "aisle seats" are answers to two questions.
        is_short = min(len(content(span)) for span in pair.spans) <= (1 if pair.known.gap else 3)
        return not _are_cases(pair) and (is_short or is_announced or bool(pair.after))
    if _are_steps(pair) or _scale(pair):
        if not (_are_steps(pair) or _are_numbers(pair) or is_announced):
            return bool(pair.known.gap) and _is_plain(pair) and len(pair.old) == len(pair.new) == 1
        is_counted = bool(pair.frame_tags & {"many", "a"}) or (_adds_up(pair) and not _scale(pair))
        return is_announced or _is_plain(pair) or not is_counted or (_are_steps(pair) and _scale(pair))
    if _is_single(pair):
        return not _are_cases(pair) and not any(tag.startswith("is:quality") for tag in tags_of(pair.old + pair.new))
    if "hedge" in older.tags and not is_announced:
        return False
    if not _are_of_one_sort(pair) or pair.frame_tags & {"able", "many"} or any(w.kind == "clock" for w in pair.old):
        return False
    if is_announced and "link" in pair.frame_tags and not content(pair.frame) and "place" not in pair.frame_tags:
        # "Is a prospect", then "is now a customer".
        return True
    are_names = all("name" in tags_of(span) or span[-1].kind == "label" for span in pair.spans)
    if "a" in pair.frame_tags | tags_of(pair.old + pair.new):
        # "Ida's phone is a Pixel", but not "Ida has a Pixel".
        return are_names and "link" in pair.frame_tags and not content(pair.frame) and not older.is_of_a_person
    if _adds_up(pair):
        return is_announced and not older.is_of_a_person
    if _are_numbers(pair) or _are_places(pair, older):
        return True
    # Where a statement was read with a name in it, its slot has shown that the two are about different things.
    statement = older.wording.statement
    is_open = statement is None or statement.attribute in ("has", "is")
    has_amounts = any(word.kind for word in pair.old)
    return bool(content(pair.frame)) and (is_announced or (are_names and is_open and not has_amounts))


def _are_of_one_group(pair: Contrast) -> bool:
    old, new = ({tag.rpartition(":")[0] for tag in tags_of(span) if tag.startswith("is:")} for span in pair.spans)
    return bool((old & new) - {"is:colour?", "is:nationality"})


def _are_dates(pair: Contrast) -> bool:
    """Whether the spans are days of the calendar, which tell one holiday, appointment or trip from another."""
    if not all(any(word.kind in _DATES for word in span) for span in pair.spans):
        return False
    return all(any(word.word[0].isdigit() and word.kind != "clock" for word in span) for span in pair.spans)


def _are_frequencies(pair: Contrast) -> bool:
    """A frequency may reach into the frame: "twice a day", "every two weeks"."""
    found = []
    for span in pair.spans:
        text, start = pair.text(pair.before, span, pair.after), len(pair.text(pair.before))
        end = len(pair.text(pair.before, span))
        covering = (match for match in pair.known.frequency.finditer(text) if match.start() <= start + 1)
        found.append(next((match for match in covering if match.end() >= end), None))
    return all(found)


def _are_rates(pair: Contrast, older: Outline) -> bool:
    """Whether they count the same thing over the same period: "three coffees a day"."""
    are_counts = _are_numbers(pair) and content(pair.old)[0].kind == "number" and bool(content(pair.after))
    return are_counts and bool(pair.known.grammar.per.search(older.sentence))


def _are_counts(pair: Contrast) -> bool:
    """Whether they are the one amount of something: "14 instalments remaining"."""
    if not _are_numbers(pair) or content(pair.old)[0].kind in ("label", "nth") or "a" in pair.frame_tags:
        return False
    # In "60 watt bulbs remaining" the measure tells one thing from another.
    if content(pair.old)[0].kind not in ("number", "") and content(pair.after):
        return False
    return bool(pair.known.counted.search(pair.text(pair.before)) or pair.known.counted.search(pair.text(pair.after)))


def _states(span: Words) -> set[str]:
    """Of a span that is nothing but a state."""
    rest = [word for word in content(span) if "light" not in word.tags]
    return {tag for tag in rest[0].tags if tag.startswith("is:")} if len(rest) == 1 else set()


def _are_opposite_states(pair: Contrast) -> bool:
    old, new = (_states(span) & pair.known.states for span in pair.spans)
    groups = {tag.rpartition(":")[0] for tag in old} & {tag.rpartition(":")[0] for tag in new}
    return old.isdisjoint(new) and any(not group.startswith(_LOOSE_STATES) for group in groups)


def _is_reached(pair: Contrast) -> bool:
    """Not "is being repaired" or "was ill", but "was repaired"."""
    is_done = "settled" in tags_of(pair.new) and len(pair.new) == 2 and pair.known.reporting.fullmatch(pair.new[0].word)
    is_past_passive = is_done and pair.known.gap and "link" in pair.new[0].tags
    return bool(is_past_passive) or not any(pair.known.unsettled.search(pair.text(span)) for span in pair.spans)


def _is_denied_by_prefix(pair: Contrast) -> bool:
    """ "Is happy with the service", then "is unhappy with the service"."""
    if "link" not in tags_of(pair.before[-1:]) or any("stop" not in word.tags for word in pair.after[:1]):
        return False
    shorter, longer = sorted((pair.text(span) for span in pair.spans), key=len)
    # "Is unloading" is a doing of its own.
    if shorter.endswith("ing"):
        return False
    return longer.endswith(shorter) and longer.removesuffix(shorter) in pair.known.denying_prefixes


def _are_stages(pair: Contrast) -> bool:
    old, new = ({tag for tag in _states(span) if tag.startswith(_STAGES)} for span in pair.spans)
    return bool(old and new) and old.isdisjoint(new)


def _are_steps(pair: Contrast) -> bool:
    """Whether they are two members of one series, such as bronze and silver."""
    for series in pair.known.series:
        # Chinese words are not marked, so a step may reach one character into the frame.
        edge = () if pair.known.gap else pair.after[:1]
        texts = [(pair.text(content(span)), pair.text(span), pair.text(span, edge)) for span in pair.spans]
        old, new = (next(filter(None, map(series.fullmatch, each)), None) for each in texts)
        if old and new and old.lastindex != new.lastindex:
            return True
    return False


def _are_numbers(pair: Contrast) -> bool:
    old, new = (content(span) for span in pair.spans)
    if _scale(pair) and all(_GRADE.fullmatch(pair.text(span)) for span in pair.spans):
        return True
    if _HAN_COUNT.match(pair.text(pair.old, pair.after)) and _HAN_COUNT.match(pair.text(pair.new, pair.after)):
        return len(old) == len(new) == 1
    return len(old) == len(new) == 1 and bool(old[0].kind) and old[0].kind == new[0].kind != "clock"


def _scale(pair: Contrast) -> bool:
    """Whether a noun such as "size" or "level" is next to the spans, or ends both."""
    scales, reach = pair.known.scales, 1 if pair.known.gap else 2
    before = [word for word in pair.before if not word.in_subject][-reach - 1 :]
    if pair.known.gap:
        beside = [word.word for word in (*before[-1:], *pair.after[:1])]
        # Only the number of "B2" may differ.
        beside += [word.word for word in before[:1] if len(before[-1].word) == 1]
    else:
        beside = [pair.text(before[-length:]) for length in (1, 2)] + [pair.text(pair.after[:n]) for n in (1, 2)]
    old, new = (span[-1].word for span in pair.spans)
    if pair.known.code == "de" and old[-SHORTEST_PART:] == new[-SHORTEST_PART:] and scales.fullmatch(old):
        return True
    return any(map(scales.fullmatch, beside))


def _is_plain(pair: Contrast) -> bool:
    """Whether the frame says no more than that the subject has the value, perhaps in some field: "in judo"."""
    if "a" in pair.frame_tags and "link" not in pair.frame_tags and not (_scale(pair) and _are_steps(pair)):
        return False
    field = next((place for place, word in enumerate(pair.after) if "stop" in word.tags), len(pair.after))
    if "a" in tags_of(pair.after):
        return False
    rest = [word for word in pair.before + pair.after[:field] if not word.in_subject and not word.tags & _PLAIN]
    unexplained = pair.known.holding.sub("", pair.known.scales.sub("", pair.text(rest)))
    return len(unexplained.strip()) <= len(pair.known.gap)


def _adds_up(pair: Contrast) -> bool:
    return "many" in pair.frame_tags or bool(pair.known.several.search(pair.text(pair.frame)))


def _is_preference(pair: Contrast) -> bool:
    return bool(pair.known.prefers.search(pair.text(pair.before)))


def _is_single(pair: Contrast) -> bool:
    old, new = (pair.text(pair.before, span, pair.after) for span in pair.spans)
    return any(pattern.search(old) and pattern.search(new) for pattern in pair.known.single)


def _are_cases(pair: Contrast) -> bool:
    return any(tag.startswith("only:") for tag in tags_of(pair.old + pair.new))


def _are_of_one_sort(pair: Contrast) -> bool:
    """Not if one is a time and the other a place, if either is a clause, or if they answer two questions."""
    if any("verb" in word.tags and not word.is_capital for word in pair.old + pair.new) and pair.known.gap:
        return False
    if {word.kind for word in pair.old} - {""} != {word.kind for word in pair.new} - {""}:
        return False
    old, new = (
        span[0].tags - {"a"} if "stop" in span[0].tags else frozenset({"stop", "article"}) for span in pair.spans
    )
    return old == new and (old != {"stop"} or pair.old[0].word == pair.new[0].word) and not _are_cases(pair)


def _are_places(pair: Contrast, older: Outline) -> bool:
    """Whether one thing, which is no person, is said to be in two places."""
    leads = [[word for word in pair.before + span[:1] if "article" not in word.tags][-2:] for span in pair.spans]
    is_placed = all("place" in tags_of(lead) for lead in leads) and "link" in pair.frame_tags
    return not older.is_of_a_person and is_placed and not content(pair.after) and _is_plain(pair)
