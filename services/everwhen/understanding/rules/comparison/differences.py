"""What two sentences have in common, and what tells their subjects and cases apart."""

from everwhen.understanding.rules.comparison.overlap import Side
from everwhen.understanding.rules.comparison.terms import CUES, NO_TOPIC, Term

_HOLDER = frozenset({"name", "kin"})
# Kinds of value that say which case is meant, when another value differs too.
CASES = frozenset({"day", "year", "label"})


def tagged(terms: list[Term], *tags: str) -> list[Term]:
    return [term for term in terms if not term.tags.isdisjoint(tags)]


def tags_under(side: Side, prefix: str) -> set[str]:
    return {tag for tag in side.tags if tag.startswith(prefix)}


def without(terms: list[Term], *prefixes: str) -> list[Term]:
    return [term for term in terms if not any(tag.startswith(prefixes) for tag in term.tags)]


def shared_topic(side: Side) -> list[Term]:
    """The shared words that say more than who is meant."""
    return [term for term in side.shared if not term.tags & NO_TOPIC and not (term.in_subject and term.tags & _HOLDER)]


def common_topics(old: Side, new: Side) -> tuple[str, ...]:
    return tuple(tags_under(old, "about:") & tags_under(new, "about:"))


def changed_kinds(old: Side, new: Side) -> set[str]:
    return old.own_values.keys() & new.own_values.keys()


def is_event(side: Side) -> bool:
    return "passing" in side.tags or side.outline.wording.is_past


def tells_apart(old: Side, new: Side) -> bool:
    """Whether a name, a number or a relative shows that they speak of two."""
    holders = without(tagged(old.own + new.own, *_HOLDER), *common_topics(old, new))
    if any(term.in_subject or "possessor" in term.tags for term in holders):
        return True
    if tagged(old.own, "kin") and tagged(new.own, "kin") and holders:
        return True
    is_changed = "change" in new.tags - old.tags
    return all(any(term.in_subject for term in side.news) for side in (old, new)) and not is_changed


def is_another_subject(old: Side, new: Side) -> bool:
    topics = common_topics(old, new)
    apart = [without([term for term in side.news if term.in_subject], "is:", *topics) for side in (old, new)]
    if all(apart) or tagged(apart[0] + apart[1], *_HOLDER):
        return True
    holders = [{term.word.removesuffix("s") for term in tagged(side.subject, "name")} for side in (old, new)]
    if all(holders) and holders[0].isdisjoint(holders[1]):
        return True
    for one, other, names in ((old, new, holders[1]), (new, old, holders[0])):
        # "I like Oren" and "Oren no longer likes tea" have a name in common, but not a subject.
        if "own" in one.tags and not one.subject and names and "self" not in other.tags:
            return True
    # "Tove" and "Tove's gym".
    narrower = apart[0] or apart[1]
    if narrower and not shared_topic(old) and not changed_kinds(old, new):
        return True
    return bool(narrower) and not new.tags & CUES and not (opposed_groups(old, new) and shared_topic(old))


def is_another_case(old: Side, new: Side) -> bool:
    cases = [{tag for term in side.own for tag in term.tags if tag.startswith("only:")} for side in (old, new)]
    is_announced = bool(new.tags & CUES)
    if cases[0] & cases[1]:
        return not is_announced or bool(changed_kinds(old, new) - {"clock"} or (old.news[1:] and new.news[1:]))
    if tagged(old.own, "possessor") and tagged(new.own, "possessor") and "change" not in new.tags:
        return True
    kinds = changed_kinds(old, new)
    if "year" in kinds and (len(kinds) > 1 or is_event(old)) and "change" not in new.tags:
        return True
    if len(kinds) > 1 and kinds & CASES and "change" not in new.tags:
        return not (is_announced and kinds == {"day", "clock"} and not shared_topic(old)[1:])
    if kinds and tagged(old.own, "name") and tagged(new.own, "name") and "change" not in new.tags:
        return True
    one_sided = (old.own_values.keys() ^ new.own_values.keys()) & CASES
    return not is_announced and bool(cases[0] or cases[1] or (one_sided and kinds))


def opposed_groups(old: Side, new: Side) -> set[str]:
    before, after = tags_under(old, "is:"), tags_under(new, "is:")
    given_up = before if new.tags & CUES else before - after
    return {tag.rpartition(":")[0] for tag in given_up} & {tag.rpartition(":")[0] for tag in after - before}
