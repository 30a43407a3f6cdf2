"""A target is planted among look-alikes in every kind of item. All about it must go, and all else stay."""

import random
from itertools import count

from tests.facts.stories import FEB, files_with, say, seeds

from everwhen import Client
from everwhen.store import tables

# The name, its forms, and what only looks like it. No look-alike holds the last of these, which must leave the files.
TARGETS = [
    (
        "Daniel Okafor",
        ["Mr Okafor", "Okafor, Daniel", "Daniel K. Okafor", "d.okafor@x.org"],
        ["Daniel Varga"],
        "okafor",
    ),
    ("Jürgen Möbius", ["Herr Moebius", "JÜRGEN MÖBIUS", "Jurgen Mobius"], ["Jürgen Brandt", "Möbel"], "moebius"),
    ("Inés Zubiri Olano", ["Ines Zubiri", "señora Zubiri", "Zubiri Olano, Inés"], ["Inés Roca"], "zubiri"),
    ("Will", ["Mr Will", "Will's dog"], ["the pump will", "William", "goodwill"], "mr will"),
    ("Quillon GmbH", ["QUILLON GMBH", "Quillon GmbH's stall"], ["a quill", "Quilt GmbH"], "quillon"),
    ("李明", ["李明的船", "李先生", "客户李明"], ["行李明天到", "明天"], "李先生"),
]


class World:
    """Each text has a word of its own. The `secrets` are those of the texts about the target."""

    def __init__(self, memory, seed):
        self.memory, self.random, self.numbers, self.seed = memory, random.Random(seed), count(), seed
        self.name, self.forms, self.alike, self.trace = TARGETS[seed % len(TARGETS)]
        self.secrets, self.others = [], []

    def word(self, about):
        (self.secrets if about else self.others).append(word := f"zq{self.seed}x{next(self.numbers)}y")
        return word

    def who(self, about):
        return self.random.choice([self.name, *self.forms] if about else self.alike)

    def text(self, about):
        return f"{self.word(about)} came from {self.who(about)}"

    def claim(self, value, subject, attribute, **more):
        return self.memory.record_fact(subject=subject, attribute=attribute, value=value, **more).fact

    def episode(self, about):
        say(self.memory, self.text(about), conversation=self.random.choice(["a", "b"]))

    def versions(self, about):
        source = f"m{next(self.numbers)}"
        for text in self.random.sample([self.text(about), self.word(about)], 2):
            say(self.memory, text, source_id=source)

    def speaker(self, about):
        say(self.memory, f"Berth {self.word(about)} is free", speaker=self.name if about else "Oren")

    def metadata(self, about):
        say(self.memory, self.word(about), metadata={"to": self.who(about)})

    def sourced_claim(self, about):
        note = say(self.memory, f"Noted: {self.word(about)}")
        self.claim(self.word(about), self.name if about else "Oren", f"key {next(self.numbers)}", sources=[note.id])

    def conflict(self, about):
        slot = self.name if about else "Oren", f"tag {next(self.numbers)}"
        for _ in range(2):
            fact = self.claim(self.word(about), *slot, valid_from=FEB)
        if self.random.random() < 0.5:
            self.memory.resolve_conflict(fact.conflict_id, [fact.id], self.word(about))

    def reason(self, about):
        self.claim(self.word(False), "Fennwerk", f"code {next(self.numbers)}", reason=self.text(about))

    def merge(self, about):
        alias = f"Zed{''.join(self.random.choices('bcdfg', k=6))}"
        (self.secrets if about else self.others).append(alias.lower())
        self.memory.merge_entities(alias, self.name if about else "Oren")
        say(self.memory, f"{alias} sent {self.word(about)}")

    def line(self, about):
        self.memory.edit_block(self.random.choice(["notes", "task"]), append=self.text(about))

    def paged_in(self, about):
        note = say(self.memory, self.word(about), speaker=self.name if about else "Oren")
        self.memory.edit_block(self.random.choice(["notes", "task"]), page_in=note.id)

    def receipt(self, about):
        self.memory.search(self.text(about), conversations=["none"], kinds=["episode"], receipt=True)

    def plant(self):
        for label in ("notes", "task"):
            self.memory.set_block(label, self.text(False), limit=100)
        kinds = [self.episode, self.versions, self.speaker, self.metadata, self.sourced_claim, self.conflict]
        kinds += [self.episode, self.reason, self.merge, self.receipt, *[self.line, self.paged_in] * 3]
        steps = [(kind, about) for kind in kinds for about in (True, False)]
        for kind, about in self.random.sample(steps, len(steps)):
            kind(about)
        self.memory.consolidate()
        self.memory.context("berth", receipt=True)
        self.memory.settle(follow_ups=True)


def rows(server, memory):
    """All that the database has of the space, by table."""
    [(space_id,)] = server.sql("SELECT id FROM spaces WHERE name = :name", name=memory.name)
    found = {}
    for table in tables.schema.tables.values():
        if "space_id" in table.c or table is tables.receipts:
            where = "space = :name" if table is tables.receipts else f"space_id = {space_id}"
            found[table.name] = [
                row._asdict() for row in server.sql(f"SELECT * FROM {table.name} WHERE {where}", name=memory.name)
            ]
    return found


def changes_between(before, after):
    """In the terms of a preview."""

    def ids(state, table, column="id"):
        return {row[column] for row in state[table]}

    def lost(table, key, column):
        left = {row[key]: row[column] for row in after[table]}
        return [(row, left[row[key]]) for row in before[table] if left.get(row[key], row[column]) != row[column]]

    items = {each for table in ("episodes", "facts", "summaries") for each in ids(before, table) - ids(after, table)}
    lines = {
        line
        for row, text in lost("blocks", "revision", "text")
        for line in set(row["text"].split("\n")) - set(text.split("\n"))
    }
    reasons = {f"{row['id']}:reason" for table in ("claims", "changes") for row, _ in lost(table, "revision", "reason")}
    links = ids(before, "follow_ups", "revision")
    merges = {row["id"] for row in before["changes"] if row["revision"] not in links} - ids(after, "changes")
    return items, lines, reasons, {row["id"] for row, _ in lost("receipts", "id", "request")}, merges


def test_all_about_the_target_goes_and_all_else_stays(start, database_url):
    server = start(None, database_url=database_url)
    with Client(server.address) as client:
        for seed in seeds(len(TARGETS)):
            world = World(memory := client.space(f"world-{seed}"), seed)
            world.plant()
            before, head = rows(server, memory), memory.verify().head
            assert all(word in repr(before).lower() for word in world.secrets + world.others)
            assert before["summaries"]

            plan = memory.erase(subject=world.name, dry_run=True)
            assert rows(server, memory)["journal"] == before["journal"]
            memory.erase(subject=world.name, etag=plan.etag)
            memory.settle(follow_ups=True)
            after = rows(server, memory)

            assert [word for word in [*world.secrets, world.trace] if word in repr(after).lower()] == [], seed
            assert [word for word in world.others if word not in repr(after).lower()] == [], seed
            for table in ("episodes", "claims", "blocks"):
                clean = [row for row in before[table] if not any(word in repr(row).lower() for word in world.secrets)]
                assert [row for row in clean if row not in after[table]] == [], seed

            def shown(kind, field="id", plan=plan):
                return {getattr(part, field) for part in plan.parts if part.kind == kind}

            merges = {each.partition(":")[0] for each in shown("merge")}
            previewed = (
                {item.id for item in plan.items},
                shown("line", "text"),
                shown("reason"),
                shown("receipt"),
                merges,
            )
            assert changes_between(before, after) == previewed, seed
            left = {row["revision"] for row in after["episodes"]}
            left |= {row["revision"] for row in after["claims"] if row["text"] or row["value"]}
            # What was linked through an erased statement is linked anew.
            anew = [row for row in after["follow_ups"] if row["revision"] > len(before["journal"])]
            assert after["follow_ups"] == [
                row for row in before["follow_ups"] + anew if {row["older"], row["newer"]} <= left
            ]
            assert memory.verify(head).problems == []
            if not database_url:
                assert [word for word in [*world.secrets, world.trace] if files_with(server.data, word)] == [], seed
