from datetime import UTC, datetime

import pytest
from tests.facts.stories import ALLERGY, APR, FEB, JAN, JUL, JUN, MAR, claim, files_with, periods, refused, say, values

from everwhen import Claim, Client, Episode, FailedPreconditionError, InvalidArgumentError, NotFoundError, Reason
from everwhen.hosting.auth import authentication
from everwhen.hosting.auth.caller import Caller, Role

WORD = "marzipan"
TARGETS = {
    "episode": lambda said, fact: {"item_id": said.id},
    "fact": lambda said, fact: {"item_id": fact.id},
    "conversation": lambda said, fact: {"conversation": "c1"},
    "subject": lambda said, fact: {"subject": "tove"},
    "everything": lambda said, fact: {"everything": True},
}


def confide(memory):
    """The word in two versions of an episode, a fact, a reason, a receipt and a stored reply."""
    where = {"conversation": "c1", "source_id": "c1/m1", "speaker": "Tove"}
    say(memory, f"My locker word may be {WORD}", **where)
    said = say(memory, f"My locker word is {WORD}", **where)
    fact = claim(memory, WORD, FEB, subject="Tove", attribute="locker word", sources=[said.id], request_id="r1").fact
    memory.pin_fact(fact.id, f"She insists on {WORD}")
    memory.search(f"locker {WORD}", reference="case 7")
    return said, fact


def all_answers(memory):
    moments = [{"revision": revision} for revision in range(memory.info().revision, 0, -1)][:8]
    answers = [(memory.query_facts(**at), memory.search("locker word", **at)) for at in moments]
    receipts = [memory.receipt(receipt.id) for receipt in memory.receipts()]
    return repr([answers, receipts, memory.episodes(), memory.diff(JAN), memory.conflicts(), memory.erasures()])


@pytest.mark.parametrize("kind", TARGETS)
def test_an_erasure_takes_what_its_dry_run_shows(plain_client, plain, kind):
    neighbour = plain_client.space(f"{plain.info().name}-2")
    confide(neighbour)
    said, fact = confide(plain)
    other = say(plain, "The locker room is painted")
    plain.settle()
    target, head = TARGETS[kind](said, fact), plain.verify().head
    items = {said.id, fact.id} | ({other.id} if kind == "everything" else set())

    plan = plain.erase(**target, dry_run=True)
    assert ({item.id for item in plan.items}, plan.revision, plain.verify().head) == (items, None, head)
    assert WORD in plan.items[0].text
    report = plain.erase(**target, reason="on request", request_id="e1")
    assert [(item.id, item.kind, item.text) for item in report.items] == [(i.id, i.kind, None) for i in plan.items]
    assert (report.episode_count, report.fact_count, report.claim_count) == (len(items) - 1, 1, 1)
    assert report.receipt_count == 1
    assert plain.erase(**target, reason="on request", request_id="e1") == report

    assert WORD not in all_answers(plain)
    assert plain.info().episode_count == len(plain.episodes()) == 3 - len(items)
    assert [(each.revision, each.actor, each.reason) for each in plain.erasures()] == [
        (report.revision, "local", "on request")
    ]
    assert plain.verify(head).problems == []
    for read in (plain.fact, plain.history, plain.erase):
        with refused(plain, NotFoundError, Reason.ITEM_NOT_FOUND):
            read(fact.id)
    assert (values(neighbour), neighbour.receipts()[0].redacted) == ([WORD], False)


@pytest.mark.parametrize(("kind", "loaded"), [*((kind, True) for kind in TARGETS), ("fact", False)])
def test_erased_text_is_in_no_byte_of_the_data_folder(start, kind, loaded):
    server = start(None)
    with Client(server.address) as client:
        memory = client.space("acme")
        memory.add_episodes([Episode(f"Locker {number} was cleaned") for number in range(300)])
        said, fact = confide(memory)
        memory.settle()
        assert any(path.is_file() for path in (server.data / "indexes").rglob("*"))
        assert files_with(server.data, WORD)
        if not loaded:
            server.restart()
        memory.erase(**TARGETS[kind](said, fact))
        memory.settle()
        assert files_with(server.data, WORD) == files_with(server.data, "tove") == []
        server.restart()
        assert (WORD in all_answers(memory), memory.verify().ok) == (False, True)


def test_vectors_go_with_their_text(server, memory):
    said, _ = confide(memory)
    memory.settle()
    assert len(server.sql("SELECT revision FROM vectors")) == 3
    memory.erase(said.id)
    memory.settle()
    assert server.sql("SELECT revision FROM vectors") == memory.search("secret for the cupboard") == []


def test_a_marker_keeps_the_predecessor_ended(plain):
    low = claim(plain, "low", FEB).fact
    plain.erase(claim(plain, "high", MAR).fact.id)
    claim(plain, "none", JAN)
    assert periods(plain) == [("none", JAN, FEB), ("low", FEB, MAR)]
    assert "high" not in repr(plain.history(low.id))


@pytest.mark.parametrize("erased", [0, 1])
def test_a_fact_with_another_source_stays(plain, erased):
    notes = [say(plain, f"Note {number}").id for number in range(2)]
    first, second = (claim(plain, "low", FEB, sources=[note]) for note in notes)
    assert plain.erase(notes.pop(erased)).fact_count == 0
    for facts in (plain.query_facts(), plain.query_facts(revision=second.revision)):
        assert [(fact.id, fact.sources) for fact in facts] == [(first.fact.id, notes)]
    assert ([hit.id for hit in plain.search("risk")], plain.verify().ok) == ([first.fact.id], True)


@pytest.mark.parametrize("period", [(FEB, JUL), (JUN, JUL), (None, JUL)])
def test_a_value_that_an_erased_claim_ended_stays_ended(plain, period):
    note = say(plain, "It was low until July")
    claim(plain, "low", FEB)
    claim(plain, "low", *period, sources=[note.id])
    plain.erase(note.id)
    assert (periods(plain), plain.verify().ok) == ([("low", FEB, JUL)], True)


def test_a_rival_that_an_erased_repeat_ended_stays_ended(plain):
    note = say(plain, "It is low")
    low, _ = claim(plain, "low", FEB), claim(plain, "high", FEB)
    claim(plain, "low", APR, sources=[note.id])
    plain.erase(note.id)
    assert periods(plain) == [("high", FEB, APR), ("low", FEB, None)]
    plain.erase(low.fact.id)
    assert (periods(plain), plain.verify().ok) == ([("high", FEB, APR)], True)


def test_erasing_a_corrected_fact_takes_the_wrong_one_too(plain):
    wrong = claim(plain, WORD, FEB, sources=[say(plain, f"It is {WORD}").id]).fact
    plain.erase(plain.correct_fact(wrong.id, "nougat", f"not {WORD}").fact.id)
    assert WORD not in all_answers(plain)


def test_erasing_a_subject_takes_every_mention_and_no_near_name(plain):
    say(plain, "I spoke to TÖVE's brother")
    say(plain, "Hello", speaker="Tove")
    stove = say(plain, "The stove is hot")
    claim(plain, "Tove", subject="Oren", attribute="manager")
    claim(plain, "kind", subject="Oren", attribute="opinion of Tove", text="Oren thinks she is kind")
    nuts = claim(plain, "nuts", subject="Oren", attribute=ALLERGY, reason="Tove said so").fact
    plain.search("where is Tove", reference="Tove's case")
    plain.erase(subject="Tove")
    assert (plain.episodes(), plain.query_facts(), plain.history(nuts.id).changes[0].reason) == ([stove], [nuts], "")
    assert ([(r.query, r.reference) for r in plain.receipts()], plain.verify().ok) == ([(None, None)], True)


def test_an_edit_that_cited_an_erased_episode_loses_its_reason(plain):
    note, low = say(plain, f"It ended over {WORD}"), claim(plain, "low", FEB).fact
    plain.invalidate_fact(low.id, APR, f"The mail says: it ended over {WORD}", sources=[note.id])
    plain.erase(note.id)
    assert WORD not in repr(plain.history(low.id))
    assert (periods(plain), plain.verify().ok) == ([("low", FEB, APR)], True)


def test_a_legal_hold_refuses_erasure_until_it_is_lifted(plain):
    said, fact = confide(plain)
    assert plain.configure(hold=True, reason="litigation").hold
    for target in TARGETS.values():
        with refused(plain, FailedPreconditionError, Reason.LEGAL_HOLD):
            plain.erase(**target(said, fact))
    plain.configure(hold=False)
    assert (plain.erase(everything=True).episode_count, plain.verify().ok) == (1, True)


def test_neither_an_import_nor_a_retry_brings_erased_text_back(plain):
    mail = [Episode(WORD, source_id="m1")]
    [said] = plain.add_episodes(mail, request_id="r1")
    stated = [Claim(f"The word is {WORD}", sources=[said.id])]
    plain.record_facts(stated, request_id="r2")
    plain.settle()
    revision = plain.erase(said.id).revision
    assert plain.add_episodes(mail).outcomes == plain.add_episodes(mail, request_id="r1").outcomes == ("erased",)
    assert plain.record_facts(stated, request_id="r2")[0].fact is None
    assert (plain.info().revision, plain.search(WORD)) == (revision, [])


def test_an_erasure_needs_one_target_and_may_find_nothing(plain):
    say(plain, "Hello")
    for target, field in [
        ({}, "target"),
        ({"subject": "a", "everything": True}, "target"),
        ({"subject": " "}, "subject"),
    ]:
        with refused(plain, InvalidArgumentError, Reason.INVALID_FIELD, field):
            plain.erase(**target)
    assert (plain.erase(subject="Nobody").revision, plain.erasures()) == (None, [])


def test_a_tenant_sees_and_erases_only_its_own(plain, monkeypatch):
    own = claim(plain, "low", subject="Oren").fact
    receipt_id = plain.search("Oren", receipt=True).receipt_id
    with monkeypatch.context() as patch:
        patch.setattr(authentication, "LOCAL", Caller("other", "someone", Role.ADMIN))
        assert claim(plain, "high", subject="Oren").operation == "add"
        assert (values(plain), plain.receipts()) == (["high"], [])
        with refused(plain, NotFoundError, Reason.ITEM_NOT_FOUND):
            plain.erase(own.id)
        assert plain.erase(everything=True).fact_count == 1
    assert plain.query_facts() == [hit.fact for hit in plain.receipt(receipt_id).hits] == [own]


def test_erasure_reaches_what_quotes_the_value_without_showing_the_fact(plain):
    slot = {"subject": "Tove", "attribute": "address"}
    old = plain.record_fact(**slot, value="Nutmeg Lane", valid_from=datetime(2026, 2, 1, tzinfo=UTC)).fact
    new = plain.record_fact(**slot, value="Fig Road", reason="It was Nutmeg Lane before").fact
    plain.add_episodes([Episode("hi", metadata={"ottoline": "x"})])
    plain.search("Is it Nutmeg Lane?", kinds=["summary"], reference="Nutmeg Lane case")
    plain.search("Fig Road", kinds=["summary"], reference="other")
    plain.erase(old.id, reason="asked")
    plain.erase(subject="Ottoline", reason="asked")
    assert "Nutmeg" not in repr([plain.receipts(), plain.history(new.id)])
    assert [receipt.redacted for receipt in plain.receipts()] == [True, False]
    assert plain.episodes() == []
    assert plain.verify().ok
