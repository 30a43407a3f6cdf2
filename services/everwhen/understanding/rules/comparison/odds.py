"""Weighs the signs of a change where no rule of `doubt` applies. The verdict can only open a conflict.

The weights are a logistic regression on the pairs in the tests: `python -m scripts.fit_odds` prints them.
"""

from everwhen.understanding.rules.comparison import differences
from everwhen.understanding.rules.comparison.alignment import Contrast
from everwhen.understanding.rules.comparison.differences import CASES, tagged
from everwhen.understanding.rules.comparison.outline import Outline
from everwhen.understanding.rules.comparison.overlap import Side, side

_LEAST_LOG_ODDS = 2.2
_WEIGHTS = {
    "newer now": 2.3,
    "newer change": 2.0,
    "newer end": 1.3,
    "newer also": -1.2,
    "newer hedge": -0.5,
    "newer many": 0.0,
    "older now": -1.1,
    "older change": -0.5,
    "older end": -0.4,
    "older many": -0.8,
    "older sole": 0.8,
    "older event": -1.7,
    "newer event": 0.4,
    "older link": 0.7,
    "another subject": -0.9,
    "told apart": -0.2,
    "new in subject": -0.7,
    "another case": -1.3,
    "another value": 0.9,
    "another day or label": -1.4,
    "other names": 0.2,
    "opposed states": 1.1,
    "common topic": 0.6,
    "shared words": 1.9,
    "new words": -0.9,
    "no difference": -1.2,
    "parallel": -0.2,
    "base": -1.0,
}


def is_likely_a_change(older: Outline, newer: Outline, pair: Contrast | None) -> bool:
    old, new = side(older, newer), side(newer, older)
    if newer.tags & {"also", "hedge"} or _are_of_two_holders(old, new) or not _have_a_topic(old, new):
        return False
    return sum(_WEIGHTS[name] * strength for name, strength in signs(old, new, pair).items()) > _LEAST_LOG_ODDS


def _are_of_two_holders(old: Side, new: Side) -> bool:
    """A store has many more neighbours of this kind than the pairs have."""
    holders = [
        [term for term in tagged(each.own, "name", "kin") if term.in_subject or "possessor" in term.tags]
        for each in (old, new)
    ]
    is_another = bool(holders[1]) and "takeover" not in new.tags
    return is_another or all(holders) or bool(tagged(holders[0], "kin"))


def _have_a_topic(old: Side, new: Side) -> bool:
    has_one = differences.shared_topic(old) or differences.common_topics(old, new)
    return bool(old.common_ground and (has_one or differences.opposed_groups(old, new)))


def signs(old: Side, new: Side, pair: Contrast | None) -> dict[str, float]:
    """Each from 0 to 1."""
    kinds = differences.changed_kinds(old, new)
    return {
        **{f"newer {tag}": tag in new.tags for tag in ("now", "change", "end", "also", "hedge", "many")},
        **{f"older {tag}": tag in old.tags for tag in ("now", "change", "end", "many", "sole")},
        "older event": differences.is_event(old),
        "newer event": differences.is_event(new),
        "older link": "link" in old.outline.verb_tags,
        "another subject": differences.is_another_subject(old, new),
        "told apart": differences.tells_apart(old, new),
        "new in subject": any(term.in_subject for term in new.news),
        "another case": differences.is_another_case(old, new),
        "another value": bool(kinds),
        "another day or label": bool(kinds & CASES),
        "other names": bool(tagged(old.own, "name") and tagged(new.own, "name")),
        "opposed states": bool(differences.opposed_groups(old, new)),
        "common topic": bool(differences.common_topics(old, new)),
        "shared words": min(len(differences.shared_topic(old)), 3) / 3,
        "new words": min(len(new.news), 3) / 3,
        "no difference": not (old.news or new.news or old.own_values or new.own_values),
        "parallel": pair is not None,
        "base": 1,
    }
