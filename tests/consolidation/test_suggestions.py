import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest import mock

import pytest
from tests.consolidation.story import MARCH, operations, record_missed_rivals, totems, values
from tests.support.fake_llm import Status
from tests.support.night_llm import CHANGED, NightLLM
from tests.support.servers import eventually

from everwhen import Client, Episode, FailedPreconditionError, Suggestion
from everwhen.consolidation import suggester
from everwhen.ingest.pipeline.workers import Pipeline
from everwhen.store.backlog import Task


def answer(decision, keep=()):
    return lambda _: CHANGED | {"decision": decision, "keep": list(keep)}


def suggestion(memory):
    [conflict] = memory.conflicts()
    return conflict.suggestion


def is_due(server, memory):
    query = "SELECT revision > tidied_revision OR tidy_due_at = 0 FROM spaces WHERE name = :name"
    return bool(server.sql(query, name=memory.name)[0][0])


def test_the_llm_sees_facts_and_turns_once_and_decides_nothing(advised, llm, llm_client, llm_server):
    totems(advised)
    [before] = advised.conflicts()
    advised.consolidate(dry_run=True)
    assert llm.requests == []
    assert "suggested" in operations(advised.consolidate())
    [shown] = llm.conflicts
    assert [(fact["id"], fact["from"], [turn["text"] for turn in fact["turns"]]) for fact in shown["facts"]] == [
        (1, "2026-03-02", ["My totem is the heron."]),
        (2, "2026-04-01", ["I swapped the heron for an otter, in Tromsø."]),
    ]
    [after] = advised.conflicts()
    assert (after.facts, after.etag) == (before.facts, before.etag)
    assert after.suggestion == Suggestion([], True, CHANGED["explanation"], "owl")
    assert after in llm_client.conflicts()
    assert (advised.consolidate().changes, len(llm.conflicts), is_due(llm_server, advised)) == ([], 1, False)
    assert advised.verify().ok


@pytest.mark.parametrize(
    ("reply", "left"),
    [
        (answer("newer_replaces"), ["otter"]),
        (answer("keep", [1]), ["heron"]),
        (answer("keep_all"), ["heron", "otter"]),
    ],
)
def test_a_suggestion_is_accepted_in_one_call_which_can_be_undone(advised, llm, reply, left):
    llm.suggest = reply
    totems(advised)
    advised.consolidate()
    [conflict] = advised.conflicts()
    with pytest.raises(FailedPreconditionError):
        advised.undo(conflict.id)
    given = conflict.suggestion
    advised.resolve_conflict(conflict.id, given.keep, replace=given.replace, etag=conflict.etag)
    assert (advised.conflicts(), [value for _, value in values(advised)]) == ([], left)
    advised.undo(conflict.id)
    assert suggestion(advised) is None


def test_the_llm_may_say_that_it_cannot_tell(advised, llm):
    llm.suggest = answer("unsure", [1])
    totems(advised)
    advised.consolidate()
    advised.consolidate()
    assert (suggestion(advised), len(llm.conflicts)) == (Suggestion([], False, CHANGED["explanation"], "owl"), 1)


@pytest.mark.parametrize(
    "reply",
    [
        lambda _: {},
        answer("keep"),
        answer("keep", [0]),
        answer("keep", [1, 3]),
        answer("erase"),
        lambda _: CHANGED | {"explanation": " "},
        lambda _: CHANGED | {"explanation": "a\0b"},
        lambda _: CHANGED | {"explanation": "\ud800"},
        lambda _: CHANGED | {"explanation": "long " * 999},
    ],
)
def test_an_unusable_answer_is_reported_and_asked_for_once_more(advised, llm, llm_server, reply):
    llm.suggest = reply
    totems(advised)
    for expected in (True, False):
        assert "unanswered" in operations(advised.consolidate())
        assert (suggestion(advised), is_due(llm_server, advised)) == (None, expected)
    assert (advised.consolidate().changes, len(llm.conflicts)) == ([], 2)


@pytest.mark.parametrize(
    ("reply", "is_allowed"),
    [(answer("newer_replaces"), False), (answer("keep", [2]), False), (answer("keep", [1]), True)],
)
def test_nothing_is_suggested_that_a_pin_forbids(advised, llm, reply, is_allowed):
    llm.suggest = reply
    (older, _), _ = totems(advised)
    advised.pin_fact(older.id)
    reasons = " ".join(change.reason for change in advised.consolidate().changes)
    assert [fact["pinned"] for fact in llm.conflicts[0]["facts"]] == [True, False]
    assert (bool(suggestion(advised)), "a pin forbids" in reasons) == (is_allowed, not is_allowed)


def test_the_claim_that_a_pinned_fact_has_ended_is_shown(advised, llm):
    llm.suggest = answer("keep_all")
    fact = advised.record_fact("Oren lives in Graz", valid_from=MARCH).fact
    advised.pin_fact(fact.id)
    advised.record_fact("Oren lives in Graz", valid_to=MARCH + timedelta(9))
    advised.consolidate()
    assert llm.conflicts[0]["endings"] == [{"from": "2026-03-11", "text": "Oren lives in Graz", "turns": []}]
    assert suggestion(advised).keep == [fact.id]


def test_a_conflict_that_the_run_opens_gets_its_suggestion(advised, llm):
    llm.suggest = answer("keep_all")
    record_missed_rivals(advised)
    assert {"flagged", "suggested"} <= set(operations(advised.consolidate()))
    assert len(suggestion(advised).keep) == 2


@pytest.mark.parametrize("event", ["third value", "pin", "archived turn"])
def test_a_suggestion_goes_when_what_it_rests_on_changes(advised, llm, event):
    (_, newer), (_, turn) = totems(advised)
    advised.consolidate()
    if event == "third value":
        advised.record_fact(subject="Oren", attribute="totem", value="lynx")
    elif event == "pin":
        advised.pin_fact(newer.id)
    else:
        advised.archive(turn.id)
    assert suggestion(advised) is None
    advised.consolidate()
    assert suggestion(advised)
    assert ("Tromsø" in str(llm.conflicts[1])) == (event != "archived turn")


@pytest.mark.parametrize("event", ["claim", "erasure"])
def test_a_write_during_the_request_wins(advised, llm, event):
    (older, _), _ = totems(advised)
    [extra] = advised.add_episodes([Episode("A heron, as I said.", extract=False)])
    repeat = {"subject": "Oren", "attribute": "totem", "value": "heron", "valid_from": MARCH}
    advised.record_fact(**repeat, sources=[extra.id, *older.sources])

    def meanwhile(_):
        advised.record_fact(**repeat | {"value": "lynx"}) if event == "claim" else advised.erase(
            extra.id, reason="asked"
        )
        return CHANGED

    llm.suggest = meanwhile
    assert "suggested" not in operations(advised.consolidate())
    assert (suggestion(advised), len(llm.conflicts)) == (None, 1)


def test_an_undone_suggestion_is_not_made_again(advised, llm):
    totems(advised)
    advised.undo_run(advised.consolidate().id)
    advised.consolidate()
    assert (suggestion(advised), len(llm.conflicts)) == (None, 1)
    assert advised.verify().ok


@pytest.mark.parametrize("target", ["turn", "fact", "subject", "everything"])
def test_a_suggestion_is_erased_with_what_it_was_made_from(advised, llm, llm_server, target):
    llm.suggest = lambda _: CHANGED | {"explanation": "It happened in the far north."}
    (older, newer), _ = totems(advised)
    [extra] = advised.add_episodes([Episode("Up in Tromsø.", extract=False)])
    # The fact keeps this claim, and so its etag, when one of its two turns is erased.
    advised.record_fact(subject="Oren", attribute="totem", value="otter", sources=[extra.id, *newer.sources])
    advised.consolidate()
    stored = "SELECT body FROM changes JOIN spaces s ON s.id = space_id WHERE name = :name AND action LIKE 'decision.%'"
    assert len(llm_server.sql(stored, name=advised.name)) == 1
    targets = {"turn": {"item_id": extra.id}, "fact": {"item_id": older.id}, "subject": {"subject": "Oren"}}
    advised.erase(**targets.get(target, {"everything": True}), reason="asked")
    assert llm_server.sql(stored, name=advised.name) == []
    assert not any(conflict.suggestion for conflict in advised.conflicts())
    assert advised.verify().ok


def test_a_suggestion_survives_export_and_restore(advised, llm, llm_client):
    totems(advised)
    advised.consolidate()
    copy = llm_client.space(f"{advised.name}-copy")
    copy.restore(advised.export())
    copy.consolidate()
    assert (suggestion(copy).explanation, len(llm.conflicts)) == (CHANGED["explanation"], 1)
    assert copy.verify().ok


def test_a_night_asks_about_so_many_conflicts_and_the_next_goes_on(advised, llm, llm_server, monkeypatch):
    monkeypatch.setattr(suggester, "CONFLICTS_A_RUN", 3)
    monkeypatch.setattr(suggester, "_CONFLICTS_A_PAGE", 2)
    for name in ("Ada", "Bo", "Cy", "Dag"):
        totems(advised, name)
    advised.consolidate()
    assert [bool(each.suggestion) for each in advised.conflicts()] == [True, True, True, False]
    assert is_due(llm_server, advised)
    advised.consolidate()
    assert all(each.suggestion for each in advised.conflicts())
    assert (len(llm.conflicts), is_due(llm_server, advised)) == (4, False)


def test_of_a_long_turn_the_part_about_the_fact_is_shown(advised, llm):
    padding = "We talked about the weather for a while. " * 200
    totems(advised, texts=("A heron.", f"{padding}My totem is now the otter. {padding}"))
    advised.consolidate()
    [turn] = llm.conflicts[0]["facts"][1]["turns"]
    assert "now the otter" in turn["text"]
    assert len(turn["text"]) < 1100


def test_what_an_llm_that_is_down_has_missed_is_made_up_for(start):
    with NightLLM() as llm, Client((server := start(None, **llm.settings)).address) as client:
        totems(memory := client.space("acme"))
        llm.reply = lambda _: Status(503)
        assert memory.consolidate().state == "succeeded"
        assert (suggestion(memory), is_due(server, memory)) == (None, True)
        llm.reset()
        eventually(lambda: memory.consolidate() and suggestion(memory), pause=0.2)


def test_a_run_waits_while_the_llm_reads_and_not_while_that_is_stalled(start):
    waiting = f"SELECT revision FROM backlog WHERE task = '{Task.LLM_EXTRACT}'"
    with NightLLM() as llm, Client((server := start(None, **llm.settings)).address) as client:
        memory, answered = client.space("acme"), threading.Event()
        llm.reply = lambda _: answered.wait() and Status(429, {"Retry-After": "3000"})
        memory.add_episodes([Episode("I keep bees on the roof of the boathouse.")])
        eventually(lambda: llm.requests)
        with ThreadPoolExecutor() as pool, asked_to_settle() as settled:
            run = pool.submit(memory.consolidate)
            try:
                eventually(lambda: settled.call_count > 1)
                assert not run.done()
            finally:
                answered.set()
            assert run.result().state == "succeeded"
        assert server.sql(waiting)


def asked_to_settle():
    return mock.patch.object(Pipeline, "await_backlog", autospec=True, side_effect=Pipeline.await_backlog)
