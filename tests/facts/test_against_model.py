"""Random stories, told to a server and to the naive model, whose answers must agree on both time axes."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from tests.facts.naive import Said, Slot
from tests.facts.stories import ALLERGY, RISK, ZONE, seeds

from everwhen import Claim, Episode
from everwhen.memory.instants import from_datetime

STEPS = 40
DAYS = [datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=10 * number) for number in range(12)]
SPELLINGS = {
    "Möller": ["Möller", "moller", " MÖLLER "],
    "Berth 14": ["Berth 14", "berth  fourteen"],
    RISK: [RISK, "Risk  Level", "Risikostufe"],
    ALLERGY: [ALLERGY, "Allergie"],
    ZONE: [ZONE, "Quay Marking"],
    "amber": ["amber", "Amber."],
    "café": ["café", "CAFÉ"],
    "12": ["12", "twelve"],
}
MEANING = {spelling.strip(" ."): word for word, spellings in SPELLINGS.items() for spelling in spellings}
USUAL = {RISK: "one", ALLERGY: "many", ZONE: "unknown"}
VALUES = ["amber", "café", "12"]
EVERYTHING = "Möller berth note"


def slot_of(fact):
    return MEANING[fact.subject], MEANING[fact.attribute]


def shape(fact):
    return (*slot_of(fact), MEANING[fact.value], fact.valid_from, fact.valid_to, sorted(fact.sources), fact.disputed)


def shapes(facts):
    return sorted(map(shape, facts), key=lambda each: each[:4])


class Story:
    """The server's clock starts among `DAYS` and moves a day a step, so that what is future-dated comes true."""

    def __init__(self, server, memory, seed):
        self.server, self.memory, self.random = server, memory, random.Random(seed)
        self.now = DAYS[5] + timedelta(hours=1)
        self.set_clock()
        slots = [(subject, attribute) for subject in ("Möller", "Berth 14") for attribute in USUAL]
        self.slots = {key: Slot(USUAL[key[1]]) for key in self.random.sample(slots, self.random.randint(1, 3))}
        self.episodes, self.undoable, self.past, self.answers = [], [], [], []
        self.add_episode()

    def set_clock(self):
        self.server.database.clock = lambda: from_datetime(self.now)

    def spell(self, word):
        return self.random.choice(SPELLINGS[word])

    def sources(self):
        chosen = self.random.sample(self.episodes, self.random.randint(0, min(2, len(self.episodes))))
        return tuple(episode.id for episode in chosen)

    def add_episode(self):
        note = Episode(f"note {len(self.episodes)}", occurred_at=self.random.choice(DAYS))
        self.episodes += self.memory.add_episodes([note])

    def draw_claim(self):
        rng = self.random
        key, value, (start, end) = rng.choice(list(self.slots)), rng.choice(VALUES), sorted(rng.sample(DAYS, 2))
        start, end = rng.choices(
            [(start, None), (end, None), (start, end), (None, end), (None, None)], [4, 3, 3, 2, 1]
        )[0]
        stated = rng.choices([None, "one", "many"], [18, 1, 1])[0]
        words = {"subject": self.spell(key[0]), "attribute": self.spell(key[1]), "value": self.spell(value)}
        return Claim(**words, cardinality=stated, valid_from=start, valid_to=end, sources=self.sources())

    def record(self):
        claim = self.draw_claim()
        [result] = self.memory.record_facts([claim])
        slot = self.slots[MEANING[claim.subject.strip()], MEANING[claim.attribute]]
        ends = not claim.valid_from and bool(claim.valid_to) and claim.valid_to <= self.now
        period = (claim.valid_to, None) if ends else (claim.valid_from or self.now, claim.valid_to)
        said = Said(result.revision, MEANING[claim.value.strip(".")], *period, claim.cardinality, claim.sources, ends)
        slot.claims.append(said)
        self.undoable.append((result.change_id, slot, said))

    def edit(self):
        key, slot = self.random.choice(list(self.slots.items()))
        if not (facts := slot.facts()):
            return
        fact = self.random.choice(facts)
        [stored] = [f for f in self.memory.query_facts(*key, fact.start) if MEANING[f.value] == fact.value]
        inside = [day for day in [*DAYS, self.now] if day > fact.start and fact.holds_at(day)]
        kind = self.random.choice(["retract", "correct", "redate", "invalidate"])
        if kind == "invalidate" and inside:
            at = self.random.choice(inside)
            result = self.memory.invalidate_fact(stored.id, None if at == self.now else at, etag=stored.etag)
            made = slot.invalidate(fact, at)
        elif kind == "redate":
            start = self.random.choice([day for day in DAYS if day < fact.start] + [fact.start, *inside])
            result = self.memory.correct_fact(stored.id, valid_from=start, etag=stored.etag)
            made = slot.redate(fact, start, result.revision)
        elif kind == "correct":
            value, sources = self.random.choice(VALUES), self.sources()
            result = self.memory.correct_fact(stored.id, self.spell(value), sources=sources, etag=stored.etag)
            made = slot.correct(fact, value, result.revision, sources)
        else:
            result, made = self.memory.retract_fact(stored.id, etag=stored.etag), slot.retract(fact.claims)
        self.undoable.append((result.change_id, slot, made))

    def modelled(self, conflict):
        slot = self.slots[slot_of(conflict.facts[0])]
        facts = {(fact.value, fact.start): fact for fact in slot.facts()}
        return slot, {fact.id: facts[MEANING[fact.value], fact.valid_from] for fact in conflict.facts}

    def decide(self):
        if not (conflicts := self.memory.conflicts()):
            return
        conflict = self.random.choice(conflicts)
        slot, facts = self.modelled(conflict)
        kept = self.random.sample(list(facts), self.random.randint(0, len(facts)))
        change = self.memory.resolve_conflict(conflict.id, kept, replace=not kept, etag=conflict.etag)
        made = slot.keep(facts.values(), [facts[each] for each in kept]) if kept else slot.replace(facts.values())
        self.undoable.append((change.id, slot, made))

    def undo(self):
        if not self.undoable:
            return
        change_id, slot, made = self.undoable.pop(self.random.randrange(len(self.undoable)))
        if not isinstance(made, Said):
            self.memory.undo(change_id)
            slot.undo(made)
        elif made in slot.live():
            self.undoable.append((self.memory.undo(change_id).id, slot, slot.retract([made])))

    def restart(self):
        self.server.restart()
        self.set_clock()

    def step(self):
        self.now += timedelta(days=1)
        moves = [self.record, self.edit, self.decide, self.undo, self.add_episode, self.restart]
        self.random.choices(moves, [22, 8, 5, 4, 2, 0.3])[0]()
        self.now += timedelta(seconds=1)
        facts = {key: slot.facts() for key, slot in self.slots.items()}
        self.past.append((self.now, self.memory.info().revision, facts, list(self.episodes)))

    def check(self, known_at, revision, facts, episodes):
        def expected(at):
            held = [(key, fact) for key, each in facts.items() for fact in each if fact.holds_at(at)]
            return sorted((*key, f.value, f.start, f.end, f.sources, f.disputed_at(at)) for key, f in held)

        valid_at = self.random.choice([*DAYS, self.now]) - timedelta(microseconds=self.random.randint(0, 1))
        known = self.random.choice([{"known_at": known_at}, {"revision": revision}, {}][: 2 + (known_at == self.now)])
        found = self.memory.query_facts(valid_at=valid_at, **known)
        assert shapes(found) == expected(valid_at)
        assert shapes(self.memory.snapshot_at(known_at)) == expected(known_at)
        hits = self.memory.search(EVERYTHING, limit=200, valid_at=valid_at, **known, kinds=["fact"])
        assert {hit.id: hit.fact for hit in hits} == {fact.id: fact for fact in found}
        hits = self.memory.search(EVERYTHING, limit=200, valid_at=valid_at, **known, kinds=["episode"])
        assert {hit.id for hit in hits} == {episode.id for episode in episodes if episode.occurred_at <= valid_at}
        self.answers.append((valid_at, known_at, found))

    def check_conflicts(self):
        """Each is a connected group of overlaps, and every overlap that is not over yet is in one."""
        homes = {}
        for conflict in self.memory.conflicts():
            facts = list(self.modelled(conflict)[1].values())
            reached = facts[:1]
            for fact in reached:
                reached += [rival for rival in fact.rivals if rival in facts and rival not in reached]
            assert len(reached) == len(facts) > 1
            homes |= {fact.claims[0]: conflict.id for fact in facts}
        for fact in (fact for slot in self.slots.values() for fact in slot.facts()):
            for rival in fact.rivals:
                if all(each.end is None or each.end > self.now for each in (fact, rival)):
                    assert homes[fact.claims[0]] == homes[rival.claims[0]]


@pytest.mark.parametrize("seed", seeds(2))
def test_the_server_agrees_with_the_naive_model(plain_server, plain, seed):
    story = Story(plain_server, plain, seed)
    for number in range(STEPS):
        story.step()
        story.check(*story.past[-1])
        story.check_conflicts()
        if number % 4 == 3:
            story.check(*story.random.choice(story.past))
            assert plain.verify().problems == []
    for valid_at, known_at, answer in story.answers:
        assert plain.query_facts(valid_at=valid_at, known_at=known_at) == answer


@pytest.mark.parametrize("seed", seeds(2))
def test_any_order_of_arrival_gives_the_same_timeline(plain_server, plain_client, plain, seed):
    story = Story(plain_server, plain, seed)
    drawn = (story.draw_claim() for _ in range(30))
    claims = [claim for claim in drawn if claim.valid_from or (claim.valid_to and claim.valid_to < story.now)]
    timelines = []
    for order in range(3):
        memory = plain_client.space(f"{plain.info().name}-{order}")
        notes = memory.add_episodes([Episode(f"note {number}") for number in range(len(claims))])
        numbers = {note.id: number for number, note in enumerate(notes)}
        cited = [Claim(**vars(claim) | {"sources": [note.id]}) for claim, note in zip(claims, notes, strict=True)]
        memory.record_facts(story.random.sample(cited, len(cited)))
        found = [shapes(memory.query_facts(valid_at=day)) for day in DAYS]
        timelines.append([[(*f[:5], sorted(map(numbers.get, f[5])), f[6]) for f in facts] for facts in found])
    assert any(timelines[0])
    assert timelines[0] == timelines[1] == timelines[2]
