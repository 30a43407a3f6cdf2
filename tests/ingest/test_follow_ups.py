"""Follow-ups and the two votes, with the real judge."""

import threading
from datetime import UTC, datetime, timedelta

import pytest
from tests.support.servers import eventually

from everwhen import Client, Episode, ModelState
from everwhen.hosting.judging import judge_loader
from everwhen.hosting.settings import Settings
from everwhen.understanding.local import LocalReader

START = datetime(2026, 1, 5, tzinfo=UTC)
VERCEL = "Decided to host the client sites on Vercel, mainly because of the preview deployments."
HETZNER = "Scrap Vercel. The data protection officer won't accept a US processor, so everything moves to Hetzner."
HOSTING = "What did we decide about hosting and why?"
FILLERS = ["The bakery on the corner has good rye bread.", "Remind me to water the ferns.", "Who wrote Middlemarch?"]


def day(number):
    return START + timedelta(days=number)


def say(memory, *texts, first=0, **others):
    """Ten days apart, each in a conversation of its own."""
    said = [Episode(text, occurred_at=day(first + 10 * n), conversation=text, **others) for n, text in enumerate(texts)]
    stored = [memory.add_episodes([each])[0] for each in said]
    memory.settle()
    return stored


def item(memory, stored, **moments):
    [hit] = memory.items([stored.id], **moments)
    return hit


def is_marked(hit):
    return hit.disputed or hit.outdated


def texts(hits):
    return [hit.text for hit in hits]


@pytest.mark.parametrize(
    ("older", "newer", "question"),
    [
        (VERCEL, HETZNER, HOSTING),
        ("I live in Leeds.", "I live in Porto right now.", "Do I live in Leeds?"),
        ("I live in Leeds.", "I live in Porto these days.", "Do I live in Leeds?"),
        ("My favorite player is Okafor.", "My favourite player is Lindqvist.", "Who is my favorite player?"),
        (
            "Ich schreibe meine Rechnungen mit Lexoffice.",
            "Bin von Lexoffice zu sevDesk gewechselt, weil der Support nie antwortet.",
            "Womit schreib ich meine Rechnungen?",
        ),
        (
            "Mi clase de yoga es los martes.",
            "¿Qué ceno después de mi clase de yoga, que ahora es los jueves?",
            "yoga martes",
        ),
        ("我们的周会是周一上午开。", "周会改到周四下午了，帮我写个通知。", "周会是周一吗？"),
    ],
)
def test_the_newer_comes_first_and_the_older_is_marked(space, older, newer, question):
    old, *_, new = say(space, older, *FILLERS, newer)
    first, second, *_ = hits = space.search(question, kinds=["episode"], explain=True)
    assert (first.text, is_marked(first)) == (newer, False)
    assert (second.text, is_marked(second), second.successor_id) == (older, True, new.id)
    assert [(each.id, each.relation, each.occurred_at) for each in second.follow_ups] == [(new.id, "changes", day(40))]
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert sum(first.signals.values()) == pytest.approx(first.score, abs=1e-4)
    assert texts(space.search(question, kinds=["episode"], limit=1)) == [newer]
    assert old.id == second.id


def test_marks_between_turns_open_no_conflict(space):
    say(space, VERCEL, HETZNER)
    assert any(map(is_marked, space.search(HOSTING)))
    assert space.conflicts() == []


def test_what_only_adds_comes_along_unmarked(space):
    older, newer = "The product data is cached in Redis.", "The Redis cache of the product data has about 80,000 keys."
    say(space, older, *FILLERS, newer)
    [hit] = space.search("The product data is cached where?", kinds=["episode"], limit=1)
    assert (hit.text, is_marked(hit), hit.successor_id) == (older, False, None)
    assert texts(hit.follow_ups) == [newer]


def test_a_small_context_has_both_in_order_or_the_newer_alone(space):
    say(space, VERCEL, *FILLERS, HETZNER)
    text = space.context(HOSTING, 200, tokenizer="estimate").text
    assert text.index("2026-01-05") < text.index(VERCEL) < text.index("2026-02-14") < text.index(HETZNER)
    assert ", see [ep_" in text
    for budget in range(40, 200, 20):
        text = space.context(HOSTING, budget, tokenizer="estimate").text
        assert "Scrap Vercel" in text or "Decided" not in text


def test_a_short_name_in_a_structured_fact_is_followed(space):
    space.record_fact(subject="Segelschule Fördewind", attribute="contact person", value="Hauke", valid_from=day(0))
    space.record_fact(subject="Fördewind", attribute="contact person", value="Merle", valid_from=day(30))
    space.record_fact(subject="Segelschule Nordost", attribute="contact person", value="Ute", valid_from=day(40))
    space.settle()
    first, second, third = space.search("contact person of Segelschule Fördewind")
    assert [hit.fact.value for hit in (first, second, third)] == ["Merle", "Hauke", "Ute"]
    assert (second.successor_id, is_marked(third)) == (first.id, False)


def test_a_turn_marks_a_callers_fact_and_ends_nothing(space):
    fact = space.record_fact(subject="Tessaly Foods", attribute="credit limit", value="40,000", valid_from=day(0)).fact
    said = "We cut the credit limit for Tessaly Foods down to 25,000 after the late payments."
    [turn] = say(space, said, first=9)
    first, second = space.search("Tessaly Foods credit limit")
    assert (first.id, second.id, is_marked(second)) == (turn.id, fact.id, True)
    assert [each.value for each in space.query_facts()] == ["40,000"]
    space.pin_fact(fact.id)
    first = space.search("Tessaly Foods's credit limit is 40,000")[0]
    assert (first.id, first.disputed, first.outdated, texts(first.follow_ups)) == (fact.id, True, False, [said])


def test_links_are_read_on_both_time_axes_and_can_be_undone(memory):
    [old] = say(memory, VERCEL)
    before = memory.info().revision
    say(memory, HETZNER, first=30)
    linked, [later] = memory.info().revision, item(memory, old).follow_ups
    assert not item(memory, old, revision=before).follow_ups
    assert not is_marked(item(memory, old, valid_at=day(20)))
    assert is_marked(item(memory, old, valid_at=day(31)))

    memory.undo(later.link_id)
    memory.consolidate()
    assert (is_marked(item(memory, old)), list(item(memory, old).follow_ups)) == (False, [])
    assert memory.search(HOSTING)[0].text == VERCEL
    assert texts(item(memory, old, revision=linked).follow_ups) == [HETZNER]
    assert not memory.verify().problems


def test_a_question_about_the_time_before_gets_the_older_first(space):
    say(space, VERCEL, *FILLERS, HETZNER)
    first = space.search("What did we decide about hosting in January 2026?")[0]
    assert (first.text, texts(first.follow_ups)) == (VERCEL, [HETZNER])


def test_a_turn_that_arrives_late_is_the_older(space):
    [new] = say(space, HETZNER, first=30)
    [old] = say(space, VERCEL)
    assert (item(space, old).successor_id, is_marked(item(space, new))) == (new.id, False)


def test_a_statement_has_the_changes_to_its_changes(space):
    times = ["The standup is at 9:00.", "The standup is at 9:30 now.", "The standup has moved to 10:15."]
    first, *_, last = say(space, *times)
    assert (texts(item(space, first).follow_ups), item(space, first).successor_id) == (times[1:], last.id)
    assert texts(space.search("standup at 9:00", kinds=["episode"])) == times[::-1]


@pytest.mark.parametrize("end", [0, 1])
def test_a_link_is_erased_with_either_end(memory, end):
    stored = say(memory, VERCEL, HETZNER)
    receipt = memory.search(HOSTING, receipt=True)
    assert memory.receipt(receipt.receipt_id).hits == receipt
    memory.erase(stored[end].id)
    exported = b"".join(memory.export())
    assert (b'"record":"follow_up"' in exported, b'"link"' in exported) == (False, False)
    left = memory.receipt(receipt.receipt_id).hits
    assert [(hit.id, list(hit.follow_ups)) for hit in left] == [(stored[1 - end].id, [])]
    assert not any(map(is_marked, memory.search(HOSTING)))
    assert not memory.verify().problems


def test_links_are_exported(space, shared_client):
    [old, _] = say(space, VERCEL, HETZNER)
    copy = shared_client.space(f"{space.name}-copy")
    copy.restore(space.export())
    assert [each.link_id for each in item(copy, old).follow_ups] == [item(space, old).follow_ups[0].link_id]


@pytest.mark.parametrize("change", ["DELETE FROM follow_ups", "UPDATE follow_ups SET recorded_to = 5"])
def test_a_link_that_was_tampered_with_does_not_verify(start, model, change):
    server = start(model)
    with Client(server.address) as client:
        say(memory := client.space("a"), VERCEL, HETZNER)
        server.sql(change)
        assert "follow-up" in memory.verify().problems[0].message


def test_a_filter_keeps_its_follow_ups_out(space):
    say(space, VERCEL, metadata={"team": "web"})
    say(space, HETZNER, first=9, metadata={"team": "legal"})
    [hit] = space.search(HOSTING, metadata={"team": "web"})
    assert (is_marked(hit), list(hit.follow_ups)) == (True, [])
    assert "Hetzner" not in space.context(HOSTING, metadata={"team": "web"}).text


def test_one_speakers_life_does_not_change_anothers(space):
    [ilka] = say(space, "I take the 7:10 train to work.", speaker="Ilka")
    say(space, "I take the 8:40 train to work now.", first=9, speaker="Oren")
    assert not is_marked(item(space, ilka))


@pytest.mark.parametrize(
    ("known", "then"),
    [
        ("I live in Leeds.", "Ivo said, I hate swimming. I live in Porto now."),
        ("I live in Leeds.", "Ivo Brandt  2:02 PM\nI moved to Porto."),
        ("我住在北京。", "我妈妈退休了，住在杭州。"),
        ("I was born in Graz.", "I was born in 1990."),
        ("I work at Acme.", "I work for Oren."),
        ("我住在北京。", "我住在酒店。"),
    ],
)
def test_what_was_known_stays_current_and_is_not_outdated(space, known, then):
    old, _ = say(space, known, then)
    assert any(old.id in fact.sources for fact in space.query_facts())
    assert not any(hit.outdated for hit in space.search(known))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("agrees", [True, False])
def test_talk_ends_a_fact_only_if_the_judge_agrees(memory, monkeypatch, agrees, order):
    if not agrees:
        monkeypatch.setattr(LocalReader, "agrees", lambda *_: False)
    for text, first in [("I live in Leeds.", 0), ("I moved to Porto.", 30)][::order]:
        say(memory, text, first=first)
    assert {fact.value: fact.disputed for fact in memory.query_facts()} == (
        {"Porto": False} if agrees else {"Porto": True, "Leeds": True}
    )
    assert not memory.verify().problems


def test_keeping_a_disputed_fact_takes_the_marks_off_its_turn(space, monkeypatch):
    monkeypatch.setattr(LocalReader, "agrees", lambda *_: False)
    old, _ = say(space, "I live in Leeds.", "I moved to Porto.")
    [conflict] = space.conflicts()
    assert is_marked(item(space, old))
    space.resolve_conflict(conflict.id, keep=[fact.id for fact in conflict.facts])
    assert not any(map(is_marked, space.search("Where do I live?")))


def test_without_a_judge_talk_is_linked_and_only_disputes(start, model, judge, tmp_path):
    missing = judge_loader(Settings(judge=str(tmp_path / "no-such-model")))
    missing.start()
    missing.wait(None)
    missing.stop()
    server = start(model, judge_loader=missing)
    with Client(server.address) as client:
        memory = client.space("a")
        assert client.status().judge.state == ModelState.UNAVAILABLE
        [notice] = memory.add_episodes([Episode("I don't drink coffee.")]).notices
        assert (notice.missing, "no-such-model" in notice.message) == ("judge", True)
        old, *_ = say(memory, VERCEL, HETZNER, "I work at Acme GmbH.", "I no longer work at Acme GmbH.")
        hits = memory.search(HOSTING)
        assert [(each.text, each.relation) for each in hits[0].follow_ups] == [(HETZNER, "unjudged")]
        assert (is_marked(hits[0]), [notice.missing for notice in hits.notices]) == (False, ["judge"])
        assert [fact.disputed for fact in memory.query_facts(attribute="employer")] == [True, True]
    server.judge_loader = judge
    server.restart()
    with Client(server.address) as client:
        memory = client.space("a")
        memory.settle(follow_ups=True)
        assert [each.relation for each in item(memory, old).follow_ups] == ["changes"]
        assert not memory.verify().problems


def test_neither_an_acknowledgement_nor_an_imports_settle_waits_for_links(start, model, monkeypatch):
    go_on, read = threading.Event(), LocalReader.understand

    def held_up(self, context):
        if context.nearby:
            go_on.wait()
        return read(self, context)

    monkeypatch.setattr(LocalReader, "understand", held_up)
    with Client(start(model).address) as client:
        try:
            memory, turns = client.space("a"), [VERCEL, *FILLERS, HETZNER]
            memory.add_episodes([Episode(text, occurred_at=day(n)) for n, text in enumerate(turns)], bulk=True)
            assert memory.settle().pending == 0
            assert (client.status().backlog, client.status().follow_up_backlog) == (0, len(turns))
            first = memory.search(HOSTING)[0]
            assert [(each.text, each.relation, each.link_id) for each in first.follow_ups] == [
                (HETZNER, "unjudged", None)
            ]
            assert not memory.search(HOSTING, revision=memory.info().revision)[0].follow_ups

            live = client.space("b")
            live.add_episodes([Episode(VERCEL), Episode(HETZNER)])
            assert live.info().backlog
        finally:
            go_on.set()
        memory.settle(follow_ups=True)
        assert texts(memory.search(HOSTING))[:2] == [HETZNER, VERCEL]
        eventually(lambda: not client.status().follow_up_backlog)


def test_a_change_leaves_the_other_facts_of_a_turn_alone(space):
    say(space, "I live in Leeds. I am allergic to peanuts.", "I live in Porto.")
    first, *others = space.search("Am I allergic to peanuts?")
    assert ("peanuts" in first.fact.text, is_marked(first)) == (True, False)
    assert "peanuts" in others[0].text


def test_a_callers_fact_that_arrives_late_is_ended_by_talk_only_if_the_judge_agrees(space, monkeypatch):
    monkeypatch.setattr(LocalReader, "agrees", lambda *_: False)
    say(space, "I live in Porto.", first=30)
    space.record_fact("I live in Leeds.", valid_from=day(0))
    space.settle()
    assert {fact.value: fact.disputed for fact in space.query_facts()} == {"Porto": True, "Leeds": True}


def test_a_change_marks_every_repeat(space):
    stored = space.add_episodes(Episode("The yoga class runs on Tuesdays.", occurred_at=day(n)) for n in range(16))
    space.settle()
    [new] = say(space, "The yoga class runs on Thursdays from now on.", first=40)
    assert {hit.successor_id for hit in space.items([each.id for each in stored])} == {new.id}


def test_a_thread_outlasts_its_middle(space):
    hosts = (
        "We host the sites on Vercel.",
        "The sites are hosted at Hetzner now.",
        "Hetzner is out, Netcup hosts the sites.",
    )
    first, middle, last = say(space, *hosts)
    space.archive([middle.id], forget=True)
    assert texts(item(space, first).follow_ups) == [hosts[2]]
    space.erase(middle.id)
    space.settle(follow_ups=True)
    assert item(space, first).successor_id == last.id


def test_a_protected_fact_is_only_disputed_and_stays_first(space):
    space.set_attribute_rule("residence", protected=True)
    fact = space.record_fact("I live in Leeds.", valid_from=day(0)).fact
    say(space, "I live in Porto.", first=30)
    first = space.search("I live in Leeds")[0]
    assert (first.id, first.disputed, first.outdated) == (fact.id, True, False)


def test_a_link_and_its_conflict_are_undone_together_and_a_decision_gives_its_links_back(space):
    fact = space.record_fact("The team writes its invoices with Lexoffice.", valid_from=day(0)).fact
    space.record_fact("Invoicing has gone over to sevDesk, and Lexoffice is cancelled.", valid_from=day(30))
    space.settle()
    [conflict] = space.conflicts()
    decision = space.resolve_conflict(conflict.id, keep=[each.id for each in conflict.facts])
    assert not is_marked(item(space, fact))
    space.undo(decision.id)
    [later] = item(space, fact).follow_ups
    space.undo(later.link_id)
    assert (space.conflicts(), is_marked(item(space, fact))) == ([], False)
    assert not space.verify().problems
