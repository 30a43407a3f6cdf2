"""Every tool that gives a statement gives its follow-ups."""

from datetime import UTC, datetime

import pytest
from tests.support.servers import ThreadServer, free_port
from tests.support.updates import NEW, tell_update

from everwhen import Episode


@pytest.fixture(scope="module")
def gateway(model, judge, tmp_path_factory):
    server = ThreadServer(model, judge_loader=judge, data=tmp_path_factory.mktemp("judged"), http_port=free_port())
    server.url = f"http://127.0.0.1:{server.settings.http_port}"
    yield server
    server.stop()


def test_an_old_statement_comes_with_what_changed_it_until_the_link_is_undone(assistant, direct, name):
    old, new = tell_update(direct.space(name))
    results = {each["id"]: each for each in assistant("search", query="ferry")["results"]}
    fetched = assistant("fetch", id=old.id)
    for view in results[old.id], fetched:
        [later] = view["follow_ups"]
        assert view.get("outdated") or view["disputed"]
        assert view["successor"] == later["id"] == new.id
        assert later["date"].startswith("2025-06-02")
        assert later["relation"] in ("changes", "contradicts")
    assert "text" not in results[old.id]["follow_ups"][0]
    assert results[new.id]["title"] == fetched["follow_ups"][0]["text"] == NEW
    assert "seven" in assistant("context", query="ferry")["text"]

    assistant("revise", id=later["link_id"], action="undo")
    assert not {"follow_ups", "successor", "outdated", "disputed"} & set(assistant("fetch", id=old.id))


def test_facts_have_their_follow_ups_as_of_the_moment_asked_for(assistant, direct, name):
    memory = direct.space(name)
    fact = {"subject": "Oren", "attribute": "boat", "value": "Petrel", "date": "2025-01-01"}
    assistant("remember", **fact)
    said = "I wonder what became of Oren's boat Petrel, which was so old."
    memory.add_episodes([Episode(said, occurred_at=datetime(2025, 6, 2, tzinfo=UTC))])
    memory.settle()
    for view in assistant("related", entity="Oren")["facts"][0], assistant("remember", **fact)["fact"]:
        assert [later["text"] for later in view["follow_ups"]] == [said]
    assert "follow_ups" not in assistant("related", entity="Oren", valid_at="2025-03-01")["facts"][0]
