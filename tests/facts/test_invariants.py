"""Random stories with pins, rules and erasures, checked for what must be true after any of them."""

import random
import shutil
from contextlib import suppress

import pytest
from tests.facts.stories import ALLERGY, APR, FEB, JAN, JUN, MAR, MAY, RISK, ZONE, claim, files_with, say, seeds

from everwhen import FailedPreconditionError, InvalidArgumentError, NotFoundError

STEPS = 45
MONTHS = [JAN, FEB, MAR, APR, MAY, JUN]
SUBJECTS = ["Fennwerk", "Oren"]
ALIAS = "dock sign"


class Story:
    """Each episode and each claim has a word of its own, by which it is traced after its erasure."""

    def __init__(self, memory, seed):
        self.memory, self.random = memory, random.Random(seed)
        self.attributes = self.random.choice([[RISK], [RISK, ALLERGY], [ZONE, ALIAS], [RISK, ZONE, ALIAS]])
        self.words = (f"zq{seed}x{number}qz" for number in range(1000))
        self.episodes, self.claims, self.changes, self.erased = {}, [], [], set()

    def facts(self):
        return {fact.id: fact for month in MONTHS for fact in self.memory.query_facts(valid_at=month)}

    def some_fact(self):
        return self.random.choice(facts) if (facts := list(self.facts().values())) else None

    def record(self):
        rng, word = self.random, next(self.words)
        if rng.random() < 0.6:
            said = next(self.words)
            self.episodes[say(self.memory, f"note {said}").id] = said
        sources = rng.sample(list(self.episodes), min(len(self.episodes), rng.choice([0, 1, 1, 1, 2])))
        subject, attribute = rng.choices(SUBJECTS, [4, 1])[0], rng.choice(self.attributes)
        start, end = sorted(rng.sample(MONTHS, 2))
        period = rng.choices([(start, None), (end, None), (start, end), (None, end)], [3, 3, 2, 1])[0]
        parts = {"subject": subject, "attribute": attribute, "text": f"entry {word}", "reason": word}
        stated = rng.choices([None, "one", "many"], [28, 1, 1])[0]
        result = claim(self.memory, rng.choice("abc"), *period, **parts, cardinality=stated, sources=sources)
        self.claims.append((word, subject, set(sources)))
        self.changes.append(result.change_id)

    def edit(self):
        if fact := self.some_fact():
            edits = [
                lambda: self.memory.pin_fact(fact.id),
                lambda: (self.memory.unpin_fact if fact.pinned else self.memory.pin_fact)(fact.id),
                lambda: self.memory.retract_fact(fact.id),
                lambda: self.memory.correct_fact(fact.id, self.random.choice("abc"), text="entry put right"),
                lambda: self.memory.invalidate_fact(fact.id, self.random.choice(MONTHS)),
            ]
            with suppress(FailedPreconditionError, InvalidArgumentError):
                self.changes += filter(None, [self.random.choice(edits)().change_id])

    def decide(self):
        if conflicts := self.memory.conflicts():
            conflict = self.random.choice(conflicts)
            kept = [fact.id for fact in conflict.facts if self.random.random() < 0.5]
            remember = self.random.random() < 0.2
            with suppress(FailedPreconditionError):
                decision = self.memory.resolve_conflict(conflict.id, kept, replace=not kept, remember=remember)
                self.changes.append(decision.id)

    def rule(self):
        cardinality = self.random.choice(["one", "many"])
        amendment = self.random.choice([{"aliases": [ALIAS]}, {"reset": True}, {"cardinality": cardinality}])
        with suppress(InvalidArgumentError):
            self.memory.set_attribute_rule(self.random.choice(self.attributes), **amendment)

    def undo(self):
        if self.changes:
            with suppress(FailedPreconditionError, NotFoundError):
                self.memory.undo(self.random.choice(self.changes))

    def erase(self):
        before, fact = self.facts(), self.some_fact()
        targets = [{"item_id": episode} for episode in self.episodes]
        targets += [{"item_id": fact.id}] * 2 if fact else []
        target = self.random.choice([*targets, {"subject": "Oren"}])
        self.memory.search("entry note", limit=5, receipt=True)
        planned, report = self.memory.erase(**target, dry_run=True), self.memory.erase(**target)
        gone = {item.id for item in report.items}
        assert gone == {item.id for item in planned.items}
        self.erased |= {self.episodes.pop(item) for item in gone if item in self.episodes}
        for word, subject, sources in self.claims:
            # An erasure of a subject spares what a caller has claimed of another.
            is_orphan = "subject" not in target and sources & gone and not sources & self.episodes.keys()
            if subject == target.get("subject") or is_orphan:
                self.erased.add(word)
        self.check_survivors(before, gone)
        self.check_erased_words()

    def check_survivors(self, before, gone):
        """A fact that kept its claims keeps its period, and nothing holds at a time when it did not before."""
        after = self.facts()
        assert not gone & after.keys()
        for fact in before.values():
            if (now := after.get(fact.id)) and now.claim_count == fact.claim_count:
                assert (now.valid_from, now.valid_to) == (fact.valid_from, fact.valid_to)
        for now in after.values():
            assert any(
                (old.subject, old.value) == (now.subject, now.value)
                and old.valid_from <= now.valid_from
                and (old.valid_to is None or (now.valid_to and now.valid_to <= old.valid_to))
                for old in before.values()
            )

    def check_erased_words(self):
        memory = self.memory
        answers = [memory.episodes(), memory.conflicts(), memory.diff(JAN)]
        answers += [memory.receipt(receipt.id) for receipt in memory.receipts()]
        answers += [memory.history(fact) for fact in self.facts()]
        answers += [self.check_search() for _ in range(3)]
        text = repr(answers)
        assert [word for word in self.erased if word in text] == []

    def check_search(self, now=False):
        revision = None if now else self.random.randint(1, self.memory.info().revision)
        at = {"valid_at": self.random.choice(MONTHS), "revision": revision}
        hits, facts = self.memory.search("entry note", limit=500, **at), self.memory.query_facts(**at)
        assert {hit.id: hit.fact for hit in hits if hit.fact} == {fact.id: fact for fact in facts}
        assert len({fact.id for fact in facts}) == len(facts)
        return hits

    def check_ids_and_flags(self):
        for fact in self.facts().values():
            assert self.memory.fact(fact.id).etag == fact.etag
        for conflict in self.memory.conflicts():
            assert len({fact.subject for fact in conflict.facts}) == 1
            assert all(fact.disputed for fact in conflict.facts)


@pytest.mark.parametrize("seed", seeds(1))
def test_pins_rules_and_erasures_keep_the_invariants(plain_server, plain, seed):
    story = Story(plain, seed)
    story.record()
    for number in range(STEPS):
        moves = [story.record, story.edit, story.decide, story.rule, story.undo, story.erase]
        story.random.choices(moves, [20, 8, 3, 2, 3, 5])[0]()
        story.check_search(now=True)
        if number % 5 == 4:
            story.check_ids_and_flags()
            assert plain.verify().problems == []
    plain.settle()
    assert [word for word in story.erased if files_with(plain_server.data, word)] == []

    plain_server.stop()
    shutil.rmtree(plain_server.data / "indexes")
    plain_server.start()
    for _ in range(10):
        story.check_search()
    story.check_erased_words()
