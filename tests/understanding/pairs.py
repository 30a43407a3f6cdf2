"""The labelled pairs of statements, and what the rules of memory make of a pair, with no store in between."""

import json
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from everwhen.memory import condensing, contradiction, instants, names
from everwhen.memory.claims import Claim, Draft, new_claim
from everwhen.memory.contradiction import Worded
from everwhen.memory.facts import Region, State, derive
from everwhen.memory.relations import Occasion, Said
from everwhen.memory.vocabulary import Vocabulary
from everwhen.text.words import index_words
from everwhen.understanding.drafts import as_told
from everwhen.understanding.readings import Readings
from everwhen.understanding.referents import comparable

FOLDER = Path(__file__).with_name("statement_pairs")
NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)
_STAMP = instants.from_datetime(NOW)
_READINGS = Readings()


def pairs(pattern: str) -> list[dict[str, str]]:
    return [json.loads(line) for path in sorted(FOLDER.glob(pattern)) for line in path.read_text("utf-8").splitlines()]


@cache
def _claim(text: str, revision: int) -> Claim:
    draft = as_told(Draft(text, valid_from=_STAMP + revision * instants.SECOND), None, _STAMP, _READINGS)
    return new_claim(draft, [], revision, _STAMP, "", lambda name: names.family_of(name) + names.marks_of(name))


@cache
def outcome(older: str, newer: str) -> str:
    """One of "same", "replace", "conflict" and "coexist", once both are recorded and a night has passed."""
    claims = {1: _claim(older, 1), 2: _claim(newer, 2)}
    state = derive(State(Region([], []), claims, [], {}, {}), Vocabulary([]), _STAMP)
    if len(state.facts) == 1:
        return "same"
    old, new = (Worded(state.facts[revision], state.claims[revision]) for revision in claims)
    said = (Said(claim, (Occasion("", NOW),)) for claim in claims.values())
    near = [old] if set(index_words(older)) & set(index_words(newer)) and comparable(*said, _READINGS) else []
    if condensing.duplicates(new, near, _READINGS):
        return "same"
    found = contradiction.contradictions(new, near, _READINGS) or contradiction.outright(new, near, _READINGS)
    if old.fact.valid_to == new.fact.valid_from or any(each.clear for each in found):
        return "replace"
    return "conflict" if found or new.fact.conflict_id else "coexist"
