import numpy as np
import pytest
from tests.support.servers import understanding_paused

from everwhen import Client, Episode, FailedPreconditionError
from everwhen.models import EmbedderLoader, EmbedderSpec, ModelUnavailableError

PETS = [Episode("My cat sleeps on the sofa"), Episode("The invoice is overdue")]
AWAITING_VECTORS = "SELECT revision FROM backlog WHERE task = 'embed'"


def by_meaning(memory, query, **options):
    hits = memory.search(query, explain=True, **options)
    return hits[0].text if hits and "vector" in hits[0].signals else None


def test_a_batch_gets_its_vectors_from_the_backlog(memory):
    memory.add_episodes([Episode(f"Invoice {n} is overdue") for n in range(40)] + PETS)
    assert memory.settle().pending == memory.info().backlog == 0
    assert by_meaning(memory, "kitten napping") == PETS[0].text


@understanding_paused()
def test_a_small_write_waits_for_its_own_vector(start, model, monkeypatch):
    monkeypatch.setattr("everwhen.ingest.pipeline.workers._WAIT_SECONDS", 60)
    server = start(model)
    with Client(server.address) as client:
        client.space("a").add_episodes(PETS)
    assert server.sql("SELECT count(*) FROM vectors") == [(len(PETS),)]
    assert server.sql(AWAITING_VECTORS) == []


def test_a_supplied_vector_is_kept_and_used(server, memory):
    axes = np.eye(384) * 7
    memory.add_episodes([Episode("north", vector=axes[0]), Episode("south", vector=list(axes[1]))])
    assert server.sql(AWAITING_VECTORS) == []
    server.restart()
    assert [by_meaning(memory, "", vector=axis) for axis in axes[:2]] == ["north", "south"]


def test_without_a_model_keywords_work_and_vectors_follow_later(start, model, database_url, tmp_path):
    missing = EmbedderLoader(EmbedderSpec(str(tmp_path / "no-such-model")))
    missing.start()
    missing.wait(None)
    server = start(missing, database_url=database_url)
    with Client(server.address) as client:
        memory = client.space("a")
        stored, hits, settled = memory.add_episodes(PETS), memory.search("invoices"), memory.settle()
        assert [hit.text for hit in hits] == [PETS[1].text]
        for reply in (stored, hits, settled):
            assert reply.notices[0].missing == "vectors"
            assert "no-such-model" in reply.notices[0].message
        status = client.status()
        assert (settled.pending, status.backlog, status.embedder.state) == (2, 2, "unavailable")
        with pytest.raises(FailedPreconditionError, match=r"episodes\[0\].vector"):
            memory.add_episodes([Episode("x", vector=[1.0])])
        missing.stop()

        server.loader = model
        server.restart()
        assert memory.settle().pending == 0
        assert by_meaning(memory, "kitten napping") == PETS[0].text


def test_another_embedder_recomputes_all_vectors(start, model, database_url):
    server = start(model, database_url=database_url)
    with Client(server.address) as client:
        memory = client.space("a")
        memory.add_episodes([Episode(PETS[0].text, vector=np.ones(384)), PETS[1]])
        memory.settle()
        server.loader = EmbedderLoader(EmbedderSpec("sentence-transformers/all-MiniLM-L6-v2"))
        server.loader.start()
        server.loader.wait(None)
        server.restart()
        memory.settle()
        assert by_meaning(memory, "kitten napping") == PETS[0].text
        assert server.sql("SELECT embedder FROM vectors") == [(server.loader.spec.fingerprint,)] * 2


def test_a_text_that_the_model_refuses_holds_up_no_other(start, model, monkeypatch):
    embed = model.loaded.embed

    def refusing(self, texts):
        if any("poison" in text for text in texts):
            raise ModelUnavailableError("refused")
        return embed(texts)

    monkeypatch.setattr(type(model.loaded), "embed", refusing)
    with Client(start(model).address) as client:
        memory = client.space("a")
        memory.add_episodes([*PETS, Episode("poison")])
        settled = memory.settle()
        assert (settled.pending, "refused 1 of" in settled.notices[0].message) == (1, True)
        client.space("b").add_episodes(PETS * 10)
        assert (client.space("b").settle().pending, client.status().embedder.state) == (0, "ready")
        assert "no vectors yet" in memory.search("cat").notices[0].message
        assert by_meaning(memory, "kitten napping") == PETS[0].text
        assert "refused" in memory.search("poison").notices[0].message
