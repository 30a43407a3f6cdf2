"""Whatever a claim's neighbours or a window of its slot say that it does, the whole slot says too."""

import json
import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from tests.facts.stories import ALLERGY, RISK, ZONE, seeds

from everwhen import Claim, Episode, EverwhenError
from everwhen.ingest.facts import recording
from everwhen.ingest.facts.regions import Regions
from everwhen.ingest.writes.transaction import Transaction
from everwhen.memory import facts, verdicts
from everwhen.store.facts import state_of

START = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture
def checked(monkeypatch):
    """Counts the claims by whether they had an increment. Those that differ from a derivation go into `wrong`."""
    counts, increment, window_around = Counter(), Transaction.increment, Regions.window_around
    counts.wrong, transactions = [], []

    def compare(tx, claim, *part):
        before = state_of(tx.connection, tx.space_id, tx.regions.around(claim, whole=True))
        before = facts.as_meant(replace(before, claims={**before.claims, claim.revision: claim}), tx.vocabulary)
        whole = before, facts.derive(before, tx.vocabulary, claim.recorded_at)
        if outcome(claim, *part) != outcome(claim, *whole):
            counts.wrong.append((claim, outcome(claim, *part), outcome(claim, *whole)))

    def checked_increment(tx, claim):
        transactions.append(tx)
        part = increment(tx, claim)
        counts[part is not None] += 1
        if part:
            compare(tx, claim, *part)
        return part

    def checked_window(regions, claim, *more):
        if (window := window_around(regions, claim, *more)) and not more:
            before = facts.as_meant(window, transactions[-1].vocabulary)
            compare(
                transactions[-1], claim, before, facts.derive(before, transactions[-1].vocabulary, claim.recorded_at)
            )
        return window

    monkeypatch.setattr(Transaction, "increment", checked_increment)
    monkeypatch.setattr(Regions, "window_around", checked_window)
    return counts


def outcome(claim, before, after):
    """A conflict that is new has a random id."""
    effects = facts.effects_of(before, after, claim.recorded_at)
    verdict = verdicts.judge(after.claims[claim.revision], before, after)
    rows = {name: sorted(map(repr, own)) for name, own in vars(effects).items()}
    found = repr((rows, verdict.operation, verdict.why, verdict.fact, sorted(map(repr, verdict.ended))))
    for new in {fact.conflict_id for fact in after.facts.values()} - {f.conflict_id for f in before.facts.values()}:
        found = found.replace(new, "new") if new else found
    return found


def stored_facts(memory):
    lines = b"".join(memory.export()).splitlines()
    return [line for line in lines if line.startswith((b'{"record":"fact"', b'{"record":"support"'))]


def edit(memory, chance, attribute, undoable):
    found = memory.query_facts(attribute=attribute, valid_at=START + timedelta(chance.randrange(300)))
    conflicts = memory.conflicts()
    moves = [lambda: memory.undo(undoable.pop(chance.randrange(len(undoable))))] * bool(undoable)
    for fact in chance.sample(found, min(1, len(found))):
        end = fact.valid_from + timedelta(chance.randint(1, 30))
        moves += [
            lambda fact=fact: undoable.append(memory.retract_fact(fact.id).change_id),
            lambda fact=fact, end=end: undoable.append(memory.invalidate_fact(fact.id, end).change_id),
            lambda fact=fact: undoable.append(memory.correct_fact(fact.id, "v0").change_id),
            *[lambda fact=fact: (memory.unpin_fact if fact.pinned else memory.pin_fact)(fact.id)] * 2,
        ]
    for conflict in conflicts[:1]:
        kept = chance.sample([fact.id for fact in conflict.facts], chance.randint(0, min(2, len(conflict.facts))))
        moves += [
            lambda c=conflict, kept=kept: undoable.append(memory.resolve_conflict(c.id, kept, replace=not kept).id)
        ]
    # An edit of a pinned fact, or a second undo, is refused.
    with suppress(EverwhenError):
        chance.choice(moves or [lambda: None])()


@pytest.mark.parametrize("attribute", [RISK, ALLERGY, ZONE])
@pytest.mark.parametrize("seed", seeds(3))
def test_an_increment_is_what_the_whole_slot_gives(plain, checked, attribute, seed):
    chance, undoable = random.Random(f"{seed}{attribute}"), []
    values, spread = chance.choice([2, 3, 8, 200]), chance.choice([0, 3, 200])
    bounded, odd = chance.choice([0, 0.3, 1]), chance.choice([0, 0.05, 0.15])
    if chance.random() < 0.2:
        plain.set_attribute_rule(attribute, protected=True)
    if chance.random() < 0.2:
        plain.merge_entities("v0", "v1")
    for step in range(60):
        start = START + timedelta((3 * step + chance.randint(-spread, spread)) % 200)
        claim = Claim(
            subject="Fennwerk",
            attribute=attribute,
            value=f"v{chance.randrange(values)}",
            valid_from=start,
            valid_to=start + timedelta(chance.choice([1, 3, 3, 9])) if chance.random() < bounded else None,
        )
        if chance.random() < odd:
            period = chance.choice([f"{start:%B %Y}", f"{start.day} {start:%B %Y}"])
            sentence = f"Fennwerk's {attribute} is {claim.value} since {period}"
            if chance.random() < 0.3:
                plain.add_episodes([Episode(sentence, occurred_at=start + timedelta(chance.randint(0, 40)))])
            claim = chance.choice(
                [
                    replace(claim, negated=True),
                    replace(claim, valid_from=None, valid_to=start),
                    replace(claim, cardinality=chance.choice(["one", "many"])),
                    Claim(sentence),
                ]
            )
        undoable.append(plain.record_facts([claim])[0].change_id)
        if chance.random() < odd:
            edit(plain, chance, attribute, undoable)
    assert checked.wrong == []
    assert checked.total() >= 60
    assert plain.verify().problems == []


@pytest.mark.parametrize("seed", seeds(4))
def test_a_challenge_to_a_pin_is_what_the_whole_slot_gives(plain, checked, seed):
    chance, undoable = random.Random(seed), []
    values, odd = chance.choice([2, 3, 99]), chance.choice([0.05, 0.2]) * (seed > 0)
    plain.pin_fact(plain.record_fact(subject="Fennwerk", attribute=RISK, value="v0", valid_from=START).fact.id)
    for step in range(1, 50):
        start, value = START + timedelta(3 * step), f"v{chance.randrange(values)}"
        claim = Claim(subject="Fennwerk", attribute=RISK, value=value, valid_from=start)
        if chance.random() < odd:
            claim = chance.choice(
                [
                    replace(claim, negated=True),
                    replace(claim, valid_from=None, valid_to=start, value=chance.choice(["v0", value])),
                    replace(claim, valid_to=start + timedelta(chance.choice([1, 3, 9]))),
                    replace(claim, valid_from=start - timedelta(chance.choice([3, 4, 30]))),
                    Claim(f"Fennwerk's {RISK} is {value} since {start:%B %Y}"),
                ]
            )
        undoable.append(plain.record_facts([claim])[0].change_id)
        if chance.random() < odd / 3:
            edit(plain, chance, RISK, undoable)
    assert checked.wrong == []
    assert odd or checked[True] == 49


def test_a_pin_that_is_challenged_again_and_again_keeps_few_periods(plain, checked):
    plain.pin_fact(plain.record_fact(subject="Fennwerk", attribute=RISK, value="v0", valid_from=START).fact.id)
    days = range(1, 81)
    plain.record_facts(
        Claim(subject="Fennwerk", attribute=RISK, value=f"v{day % 2}", valid_from=START + timedelta(day))
        for day in days
    )
    assert (checked.wrong, checked[True]) == ([], 80)
    assert max(len(json.loads(line).get("disputes", ())) for line in stored_facts(plain)) == 32
    pinned = [plain.query_facts(valid_at=START + timedelta(day))[0] for day in (0, 1, 78, 79, 80)]
    assert [fact.disputed for fact in pinned] == [False, True, False, True, False]


@pytest.mark.parametrize("order", [list, reversed, lambda days: random.Random(1).sample(days, len(days))])
@pytest.mark.parametrize(
    ("attribute", "values"), [(RISK, 1), (RISK, 2), (RISK, 99), (ALLERGY, 3), (ZONE, 99), (ZONE, 1)]
)
def test_plain_claims_seldom_need_their_whole_slot(plain, checked, attribute, values, order):
    claims = [
        Claim(subject="Fennwerk", attribute=attribute, value=f"v{day % values}", valid_from=START + timedelta(day))
        for day in order(range(50))
    ]
    plain.record_facts(claims)
    assert checked.wrong == []
    assert checked[False] <= 2


@pytest.mark.parametrize("attribute", [RISK, ALLERGY, ZONE])
@pytest.mark.parametrize("seed", seeds(1))
def test_claims_that_take_effect_together_leave_what_the_whole_slot_gives(plain, monkeypatch, attribute, seed):
    monkeypatch.setattr(recording, "_CLAIMS_READ_APART", -1)
    chance = random.Random(seed)

    def draw(step):
        start = START + timedelta(4 * step + chance.randint(-4, 4))
        claim = Claim(subject="Fennwerk", attribute=attribute, value=f"v{chance.randrange(3)}", valid_from=start)
        odd = replace(claim, negated=True), replace(claim, valid_from=None, valid_to=start)
        coarse = Claim(f"Fennwerk's {attribute} is {claim.value} since {start.day} {start:%B %Y}")
        return chance.choice([claim, claim, replace(claim, valid_to=start + timedelta(2)), *odd, coarse])

    for step in range(20):
        plain.record_facts([draw(step) for _ in range(4)])
    assert "facts.derived" in {entry.operation for entry in plain.watch(stop_at_end=True)}
    stored = stored_facts(plain)
    # A rule derives all of its slots again.
    plain.set_attribute_rule(attribute, aliases=["another name"])
    assert stored
    assert stored_facts(plain) == stored
