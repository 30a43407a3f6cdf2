from datetime import UTC, datetime, timedelta

import pytest
from tests.consolidation.story import MARCH, TALK, operations, turns
from tests.support.fake_llm import FakeLLM

from everwhen import Client, Episode, NotFoundError, Policy, RetentionRule

SPANISH = [
    "El taller de Valencia necesita dos motores nuevos antes del verano.",
    "Los motores llegan en barco desde Génova y cuestan ocho mil euros.",
    "Hay que avisar al seguro cuando el pedido salga del puerto.",
]


def texts(memory):
    return "\n".join(summary.text for summary in memory.summaries())


def test_a_summary_cites_its_sources_keeps_their_words_and_is_found(plain):
    stored = plain.add_episodes(turns(SPANISH))
    plain.consolidate()
    [summary] = plain.summaries("conversation")
    assert set(summary.sources) == {episode.id for episode in stored}
    assert summary.text == "[2026-03-02] " + "\n".join(f"Tove: {text}" for text in SPANISH)
    assert summary.id in [hit.id for hit in plain.search("motores", kinds=["summary"])]


def test_conversations_entities_and_weeks_are_summarised_once_finished(plain, night):
    plain.add_episodes(turns(TALK))
    about = [
        "I met Nuria Ferrer at the boat fair.",
        "We sent Nuria Ferrer the revised offer.",
        "Later I called Nuria Ferrer about the delivery date.",
    ]
    plain.add_episodes(turns(about, "c2", MARCH + timedelta(1)))
    plain.add_episodes(turns(SPANISH, "going on", datetime.now(UTC) - timedelta(minutes=5)))
    night()
    found = {(summary.scope, summary.about) for summary in plain.summaries()}
    assert {("conversation", "c1"), ("conversation", "c2"), ("week", "2026-W10")} <= found
    assert any(scope == "entity" and "nuria" in about.lower() for scope, about in found)
    assert "motores" not in texts(plain)


def test_a_conversation_is_summarised_on_a_later_night(plain, night, days_pass):
    plain.add_episodes(turns(SPANISH, start=datetime.now(UTC) - timedelta(minutes=5)))
    assert night().changes == []
    days_pass(1)
    night()
    assert "motores" in texts(plain)


def test_no_summary_states_a_replaced_fact(memory):
    memory.add_episodes(turns([*TALK, "I live in Graz."]))
    memory.consolidate()
    assert "Graz" in texts(memory)
    memory.add_episodes(turns(["I moved to Linz."], "c2", MARCH + timedelta(30)))
    memory.settle()
    assert "Graz" not in texts(memory)
    memory.consolidate()
    assert "permit" in texts(memory)
    assert "Graz" not in texts(memory)
    assert memory.consolidate().changes == []


def test_a_summary_is_withdrawn_when_a_source_is_revised(plain):
    plain.add_episodes(
        [
            *turns(TALK),
            Episode("The crane is booked for 900 euros.", conversation="c1", source_id="m", occurred_at=MARCH),
        ]
    )
    plain.consolidate()
    [old] = plain.summaries()
    revision = plain.info().revision
    plain.add_episodes(
        [Episode("The crane is booked for 700 euros.", conversation="c1", source_id="m", occurred_at=MARCH)]
    )
    assert plain.summaries() == []
    assert plain.summary(old.id).recorded_to
    assert not plain.search("crane", kinds=["summary"])
    assert plain.search("crane", kinds=["summary"], revision=revision)
    plain.consolidate()
    assert "700" in texts(plain)


def test_erased_text_does_not_come_back(start, model):
    server = start(model)
    with Client(server.address) as client:
        memory = client.space("acme")
        *_, secret = memory.add_episodes(turns([*TALK, "Tove's locker word is marzipan"]))
        memory.record_fact("Tove's locker word is marzipan", sources=[secret.id])
        memory.search("locker word")
        first = memory.consolidate()
        [summary, *_] = [each for each in memory.summaries() if "marzipan" in each.text]
        memory.erase(secret.id, reason="asked")
        memory.consolidate()
        memory.settle()
        server.restart()
        with pytest.raises(NotFoundError):
            memory.summary(summary.id)
        assert "permit" in texts(memory)
        assert "marzipan" not in repr([memory.run(first.id), memory.summaries(), memory.search("locker marzipan")])
        assert memory.verify().ok
    server.stop()
    assert not [path for path in server.data.rglob("*") if path.is_file() and b"marzipan" in path.read_bytes()]


@pytest.mark.parametrize(
    "tampering", ["UPDATE summaries SET text = 'forged'", "DELETE FROM summaries", "DELETE FROM archivings"]
)
def test_verification_covers_summaries_and_archiving(start, tampering):
    server = start(None)
    with Client(server.address) as client:
        memory = client.space("acme")
        memory.archive(memory.add_episodes(turns(TALK))[1].id)
        memory.consolidate()
        assert memory.verify().ok
        server.sql(tampering)
        assert not memory.verify().ok


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        ("El taller de Valencia pidió dos motores, que llegan desde Génova antes del verano.", None),
        ("The workshop ordered two engines, and they will arrive before the summer.", "changed the language"),
        ("El taller de Valencia pidió 77 motores, que llegan desde Génova antes del verano.", "no source has"),
        ("", "unusable"),
    ],
)
def test_an_llm_writes_the_summary_if_its_answer_is_sound(start, answer, problem):
    with FakeLLM() as llm, Client(start(None, llm_url=llm.url, llm_model="m").address) as client:
        llm.reply = lambda _: {"summary": answer}
        memory = client.space("acme")
        memory.add_episodes(turns(SPANISH, extract=False))
        [change] = memory.consolidate().changes
        [summary] = memory.summaries()
        assert (summary.text == answer, summary.model) == ((False, None) if problem else (True, "m"))
        assert (problem or "Written by the LLM") in change.reason
        assert len(summary.sources) == 3
        assert memory.consolidate().changes == []


@pytest.mark.parametrize("conversation", [None, "notas"])
def test_a_manual_run_summarises_what_is_unfinished_and_leaves_it_queued(plain, plain_server, conversation):
    plain.add_episodes(Episode(text, conversation=conversation) for text in SPANISH)
    plain.consolidate()
    assert all(text in texts(plain) for text in SPANISH)
    assert plain.consolidate().changes == []
    queued = "SELECT scope FROM summary_queue JOIN spaces ON id = space_id WHERE name = :name"
    assert ("conversation" if conversation else "week",) in plain_server.sql(queued, name=plain.name)


RISK = {"subject": "Fennwerk", "attribute": "risk level", "cardinality": "one"}
LOW = "Everyone agrees that Fennwerk carries low risk these days."


@pytest.mark.parametrize("summarised_before", [False, True])
@pytest.mark.parametrize("edit", ["replace", "correct", "retract"])
def test_a_value_that_no_claim_cites_leaves_the_summary_when_it_ends(plain, edit, summarised_before):
    fact = plain.record_fact(**RISK, value="low", valid_from=MARCH).fact
    plain.add_episodes(turns([LOW, *TALK]))
    if summarised_before:
        plain.consolidate()
        assert LOW in texts(plain)
    if edit == "replace":
        plain.record_fact(**RISK, value="high", valid_from=MARCH + timedelta(9))
    elif edit == "correct":
        plain.correct_fact(fact.id, value="high", reason="misheard")
    else:
        plain.retract_fact(fact.id, reason="misheard")
    plain.consolidate()
    assert LOW not in texts(plain)
    assert "permit" in texts(plain)
    assert plain.consolidate().changes == []


def test_a_value_that_holds_again_may_be_summarised(plain):
    for day, value in enumerate(["low", "high", "low"]):
        plain.record_fact(**RISK, value=value, valid_from=MARCH + timedelta(day))
    plain.add_episodes(turns([LOW, *TALK]))
    plain.consolidate()
    assert LOW in texts(plain)


def test_a_summary_with_too_little_left_is_withdrawn(plain):
    plain.record_fact(**RISK, value="low", valid_from=MARCH)
    plain.add_episodes(turns([LOW, *TALK[:2]]))
    plain.consolidate()
    plain.record_fact(**RISK, value="high", valid_from=MARCH + timedelta(9))
    assert operations(plain.consolidate(dry_run=True)) == ["withdrawn"]
    run = plain.consolidate()
    assert (operations(run), plain.summaries()) == (["withdrawn"], [])
    assert plain.consolidate().changes == []
    plain.undo_run(run.id)
    assert LOW in texts(plain)
    assert plain.verify().ok


def test_an_llm_may_not_write_a_value_that_has_ended(start):
    with FakeLLM() as llm, Client(start(None, llm_url=llm.url, llm_model="m").address) as client:
        llm.reply = lambda _: {"summary": "The permit is due, and the risk of Fennwerk is low."}
        memory, risk = client.space("acme"), RISK | {"subject": "Tove"}
        memory.record_fact(**risk, value="low", valid_from=MARCH)
        memory.add_episodes(turns([f"{LOW} The crane arrives by barge.", *TALK], extract=False))
        memory.consolidate()
        assert "is low" in texts(memory)
        memory.record_fact(**risk, value="high", valid_from=MARCH + timedelta(9))
        [change] = memory.consolidate().changes
        assert "no longer holds" in change.reason
        assert "low" not in texts(memory)


@pytest.mark.parametrize("forget", [False, True])
@pytest.mark.parametrize("back", ["undo", "unarchive"])
def test_summaries_follow_archiving_there_and_back(plain, forget, back):
    first, *_ = plain.add_episodes(turns([*TALK, SPANISH[0]]))
    plain.consolidate()
    change_id = plain.archive(first.id, forget=forget)
    assert "Easter" not in texts(plain)
    plain.consolidate()
    assert "Easter" not in texts(plain)
    assert "hull" in texts(plain)
    getattr(plain, back)(change_id if back == "undo" else first.id)
    plain.consolidate()
    assert "Easter" in texts(plain)
    assert plain.verify().ok


@pytest.mark.parametrize("disposal", ["archive", "erase"])
@pytest.mark.parametrize("kind", ["episode", "summary"])
def test_no_summary_is_made_of_or_for_what_the_policy_removes(plain, disposal, kind):
    plain.add_episodes(turns(TALK))
    plain.set_policy(Policy([RetentionRule(disposal, kind, 30, by_occurrence=True)]))
    plain.consolidate()
    assert plain.summaries() == []
    assert plain.consolidate().changes == []
