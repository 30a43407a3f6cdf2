"""Whether two sentences may well contradict: they have one subject and topic, and something shows a change."""

from everwhen.understanding.rules.comparison.alignment import Contrast
from everwhen.understanding.rules.comparison.differences import (
    CASES,
    changed_kinds,
    common_topics,
    is_another_case,
    is_another_subject,
    is_event,
    opposed_groups,
    shared_topic,
    tagged,
    tags_under,
    tells_apart,
    without,
)
from everwhen.understanding.rules.comparison.outline import Outline
from everwhen.understanding.rules.comparison.overlap import Side, side
from everwhen.understanding.rules.comparison.parallel import holds_many, is_contested
from everwhen.understanding.rules.comparison.terms import CUES, NO_TOPIC

_DENIAL = frozenset({"not", "end"})
_SOLE_TOPICS = frozenset({"about:boss", "about:partner"})


def is_doubtful(older: Outline, newer: Outline, pair: Contrast | None) -> bool:
    # An addition changes nothing, unless the older said "only".
    if "also" in newer.tags and "sole" not in older.tags:
        return False
    old, new = side(older, newer), side(newer, older)
    is_as_sure = ("hedge" in old.tags) == ("hedge" in new.tags)
    if pair and not is_event(old) and is_as_sure and is_contested(pair, older, newer):
        return True
    if "hedge" in older.tags | newer.tags or (pair and not new.tags & CUES and holds_many(pair, older)):
        return False
    if _role_changes_hands(old, new) or _is_retold_otherwise(old, new):
        return True
    if is_another_subject(old, new) or is_another_case(old, new):
        return False
    return any(sign(old, new) for sign in (_opposite_state, _opposite_polarity, _other_value, _announced_change))


def _role_changes_hands(old: Side, new: Side) -> bool:
    is_replaced = tagged(old.own, "name") or "takeover" in new.tags
    if "role" not in old.tags or not tagged(new.own, "name") or not is_replaced:
        return False
    if "takeover" not in new.tags and not (new.tags & {"now", "change"} and tagged(new.shared, "role")):
        return False
    # What is led is the same, so little but the leader differs.
    rest = [[term for term in side.news if not term.tags & {"name", "role"}] for side in (old, new)]
    led = [term for term in new.shared if not term.tags & (NO_TOPIC | {"role"})]
    if not led or tagged(old.own + new.own, "possessor") or changed_kinds(old, new):
        return False
    return not rest[0] + rest[1] or (len(led) > 1 and not (rest[0] and rest[1]))


def _is_retold_otherwise(old: Side, new: Side) -> bool:
    """Whether one covers all that the other is about, in any order of words, with another amount or state or a cue.

    This needs no subject, which is often misread in a sentence that is built another way.
    """
    topics, groups = common_topics(old, new), opposed_groups(old, new)
    before, after = (without(side.news, *topics, *groups) for side in (old, new))
    shared = [term for term in old.shared if not term.tags & NO_TOPIC]
    if is_event(old) or tells_apart(old, new) or is_another_case(old, new) or "not" in old.tags:
        return False
    labels = [value for kind, value in old.outline.values & new.outline.values if kind == "label"]
    weight = min(old.common_ground, new.common_ground + 1) + len(topics) + len(groups) + len(labels)
    is_announced = bool(new.tags & {"now", "change"})
    if weight < 2 or not (shared_topic(old) or topics or groups):
        return False
    if groups:
        is_one_case = not changed_kinds(old, new) & CASES
        return is_one_case and not before and "not" not in new.tags and "a" not in old.tags & new.tags
    if not _SOLE_TOPICS.isdisjoint(topics) and all(tagged(side.own, *topics) for side in (old, new)):
        return all("name" in term.tags for term in before) and bool(before) == bool(tagged(after, "name"))
    is_graded = any(old.outline.known.scales.fullmatch(term.word) for term in shared)
    if changed_kinds(old, new) - CASES - {"clock"} or (is_graded and old.own_values and new.own_values):
        is_covered = not before or not after or (is_announced and len(before) < weight)
        is_past = is_event(new) and not is_announced and not is_graded
        return is_covered and "a" not in old.outline.verb_tags and not is_past
    if not is_announced or not (before or old.own_values) or len(before) >= weight or tagged(old.own, "many"):
        return False
    return "change" in new.tags or not ("many" in old.tags or "a" in old.tags | new.tags or old.own_values)


def _opposite_state(old: Side, new: Side) -> bool:
    groups = opposed_groups(old, new)
    if not groups or ("not" in old.tags) != ("not" in new.tags) or changed_kinds(old, new) & CASES:
        return False
    rest = [without(side.news, *groups) for side in (old, new)]
    if groups <= {"is:colour?", "is:nationality", "is:taste", "is:level"}:
        # These describe anything, and one person has many things.
        return not (rest[0] and rest[1]) and bool(shared_topic(old) or old.shared) and "a" not in old.tags & new.tags
    objects = [[term for term in terms if not term.in_subject and "verb" not in term.tags] for terms in rest]
    is_one_thing = bool(shared_topic(old)) or not (objects[0] and objects[1]) or "is:health" in groups
    return is_one_thing and not (tagged(rest[0], "name") and tagged(rest[1], "name")) and _share_a_subject(old, new)


def _share_a_subject(old: Side, new: Side) -> bool:
    return bool(old.shared) or all("self" in side.tags and not side.subject for side in (old, new))


def _opposite_polarity(old: Side, new: Side) -> bool:
    if bool(old.tags & _DENIAL) == bool(new.tags & _DENIAL) or changed_kinds(old, new) or opposed_groups(old, new):
        return False
    denial, other = (new, old) if new.tags & _DENIAL else (old, new)
    topics = common_topics(old, new)
    topic = [term for term in shared_topic(denial) if "many" not in term.tags or not denial.news]
    if denial is old and "not" not in old.tags:
        # Something that ended may start again, but only a cue says so.
        return "now" in new.tags and bool(topic) and not old.news
    if "passing" in denial.tags and not new.tags & CUES:
        return False
    if "end" not in new.tags:
        # Not being a vet leaves every other job.
        topics = tuple(topic for topic in topics if topic != "about:job")
    unmatched = without(denial.news, *topics, *(["role"] if "role" in other.tags else []))
    if not topic and not topics:
        # "I no longer pay" has no word that is not light.
        return not denial.news and not other.news and any("light" in term.tags for term in denial.shared)
    if "end" in new.tags:
        is_all_subject = all(term.in_subject for term in topic) and not topics
        if is_all_subject:
            return not unmatched and not tagged(denial.own, "light")
        return not unmatched or not other.news or len(unmatched) < len(topic) or bool(tagged(topic, "name"))
    if unmatched or (denial.own_values and not new.tags & CUES):
        return False
    if denial is old and "now" in new.tags:
        return True
    return len(other.news) <= 1 and not tagged(denial.own, "light") and not (is_event(old) and other.news)


def _other_value(old: Side, new: Side) -> bool:
    kinds, topics = changed_kinds(old, new), common_topics(old, new)
    if not kinds or ("not" in old.tags) != ("not" in new.tags):
        return False
    topic = shared_topic(old)
    before, after = (without(side.news, *topics) for side in (old, new))
    is_announced = bool(new.tags & {"now", "change"})
    # "Waffle is up to nine kilos" leaves the unit to say what it is about.
    is_elliptic = is_announced and not after and bool(old.shared) and not kinds & (CASES | {"price", "clock"})
    if not (topic or topics or is_elliptic) and (before or after or not _share_a_subject(old, new)):
        return False
    if is_announced:
        return not (before and after) or len(topic) >= min(len(before), len(after)) + all(t.in_subject for t in topic)
    if before or after or is_event(old) or is_event(new) or opposed_groups(old, new):
        return False
    if sum(min(len(old.own_values[kind]), len(new.own_values[kind])) for kind in kinds - {"day", "clock"}) > 1:
        return False
    # One person does a thing on several days, and has several tickets and appointments.
    is_of_a_thing = any(term.in_subject for term in topic)
    if tagged([term for term in topic if not term.in_subject], "kin") and "a" in old.tags:
        return False
    if kinds & CASES:
        if "many" in old.outline.verb_tags or tags_under(old, "is:access:"):
            return False
        return (is_of_a_thing or "link" in old.outline.verb_tags) and "a" not in old.tags
    return "a" not in old.outline.verb_tags or kinds.isdisjoint({"clock", "nth"})


def _announced_change(old: Side, new: Side) -> bool:
    if not new.tags & {"now", "change"} or "not" in old.tags or not (old.news or old.own_values):
        return False
    is_stated = "change" in new.tags
    if not (new.news or new.own_values or is_stated) or (new.tags & _DENIAL and not is_stated and not new.news[1:]):
        return False
    if is_event(old) and not old.tags & CUES and not is_stated:
        return False
    # One goes on liking the town that one left.
    if tagged(old.own, "is:taste:yes") and "about:home" in new.tags:
        return False
    topics = common_topics(old, new)
    if topics:
        # A job's place and its hours are both about the job.
        before, after = without(old.news, *topics), without(new.news, *topics)
        return bool(before or not old.own_values) and bool(after or not new.own_values)
    topic = [term for term in shared_topic(old) if is_stated or "many" not in term.tags]
    if not topic or (not is_stated and tagged(old.shared, "many") and not topic[1:] and "a" in new.tags):
        return False
    if old.own_values and new.own_values and not changed_kinds(old, new):
        return False
    if any(not term.in_subject for term in topic + (shared_topic(new) if is_stated else [])):
        return len(topic) + is_stated >= min(len(old.news), len(new.news)) - 1
    # Only the subject is shared, so the two values must at least be of one sort.
    if any(term.in_subject for term in old.news) or (new.own_values and not old.own_values):
        return False
    are_names = bool(tagged(old.news, "name")) and bool(tagged(new.news, "name"))
    is_linked = "link" in old.outline.verb_tags
    if is_stated:
        # "Moved its warehouse" changes something else than the subject.
        return (is_linked or are_names) and ("change" in new.outline.verb_tags or len(new.news) < 2)
    return is_linked and "link" in new.outline.verb_tags and (are_names or len(old.news) == len(new.news) == 1)
