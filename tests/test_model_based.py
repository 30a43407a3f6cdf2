"""Random writes, restarts and searches, against a list of what should be there."""

import random
import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from everwhen import Client, Episode

WORDS = ["anchor", "bucket", "compass", "dolphin", "engine", "ferry", "galley", "harpoon", "island", "jetty"]
START = datetime(2026, 1, 1, tzinfo=UTC)
WORDS_ONLY = ["fuzzy", "vector", "context"]


class Naive:
    def __init__(self):
        self.current = {}
        self.seen = set()

    def add(self, episode, stored):
        if episode.source_id is None or (episode.source_id, episode.text) not in self.seen:
            self.seen.add((episode.source_id, episode.text))
            self.current[episode.source_id or stored.id] = replace(episode, id=stored.id)

    def admitted(self, speakers=None, conversations=None, metadata=None, occurred_from=None, occurred_to=None):
        return [
            episode
            for episode in self.current.values()
            if (not speakers or episode.speaker in speakers)
            and (not conversations or episode.conversation in conversations)
            and (not metadata or episode.metadata == metadata)
            and (not occurred_from or occurred_from <= episode.occurred_at < occurred_to)
        ]


def draw_episode(rng):
    source = rng.randrange(150) if rng.random() < 0.5 else None
    return Episode(
        " ".join(rng.sample(WORDS, rng.randint(1, 2))),
        speaker=rng.choice(["Tove", "Oren", "Ilka"]),
        occurred_at=START + timedelta(days=rng.randrange(60)),
        conversation=f"c{rng.randrange(5) if source is None else source % 5}",
        source_id=None if source is None else f"m{source}",
        metadata={"channel": rng.choice(["mail", "chat"])},
        vector=np.random.default_rng(rng.getrandbits(32)).normal(size=384),
    )


def draw_filters(rng):
    first = START + timedelta(days=rng.randrange(60))
    choices = [
        {"speakers": rng.sample(["Tove", "Oren", "Ilka"], 2)},
        {"conversations": [f"c{rng.randrange(5)}"]},
        {"metadata": {"channel": "mail"}},
        {"occurred_from": first, "occurred_to": first + timedelta(days=rng.randint(1, 30))},
    ]
    return {name: value for choice in choices if rng.random() < 0.3 for name, value in choice.items()}


def check_search(rng, memory, naive):
    word, filters = rng.choice(WORDS), draw_filters(rng)
    admitted = naive.admitted(**filters)
    hits = memory.search(word, limit=1000, disabled_signals=WORDS_ONLY, **filters)
    assert sorted((hit.id, hit.text) for hit in hits) == sorted((e.id, e.text) for e in admitted if word in e.text)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    if admitted:
        target = rng.choice(admitted)
        hits = memory.search("", vector=target.vector, disabled_signals=["context", "recency"], **filters)
        assert hits[0].id == target.id
        assert {hit.id for hit in hits} <= {episode.id for episode in admitted}


@pytest.mark.parametrize("seed", range(2))
def test_the_server_agrees_with_a_naive_model(start, model, database_url, seed):
    rng = random.Random(seed)
    server = start(model, judge_loader=None, database_url=database_url, index_memory_mb=rng.choice([1, 1024]))
    with Client(server.address) as client:
        spaces = [(client.space(name), Naive()) for name in ("a", "b")]
        for _ in range(120):
            memory, naive = rng.choice(spaces)
            [step] = rng.choices(["write", "search", "list", "settle", "restart", "lose"], [8, 8, 1, 1, 1, 0.5])
            if step == "write":
                episodes = [draw_episode(rng) for _ in range(rng.choice([1, 1, 5, 40, 150]))]
                for episode, stored in zip(episodes, memory.add_episodes(episodes), strict=True):
                    naive.add(episode, stored)
            elif step == "search":
                check_search(rng, memory, naive)
            elif step == "list":
                assert [(e.id, e.text) for e in memory.episodes()] == [(e.id, e.text) for e in naive.current.values()]
            elif step == "settle":
                assert memory.settle().pending == 0
            else:
                server.stop()
                if step == "lose":
                    shutil.rmtree(server.data / "indexes", ignore_errors=True)
                server.start()
