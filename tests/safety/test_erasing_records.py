"""What an erasure does to the reports of runs, to retention rules and to the tenant's defaults."""

import asyncio

import pytest
from tests.consolidation.conftest import days_pass  # noqa: F401
from tests.facts.conftest import plain, plain_client, plain_server  # noqa: F401
from tests.facts.stories import claim, files_with, say
from tests.safety.test_erasure import listed, memory  # noqa: F401

from everwhen import Claim, Client, Episode, FailedPreconditionError, Policy, RetentionRule
from everwhen.consolidation import planning
from everwhen.ingest.writes.committer import Committer

# ruff: noqa: F811

MAIL = Policy([RetentionRule("erase", "episode", 30, metadata={"channel": "mail"})])


def reported(memory, run):
    return sorted(each.other_text for each in memory.run(run.id).changes if each.other_text)


def test_only_the_proposals_of_what_is_erased_lose_their_names_and_the_preview_shows_them(memory):
    names = "Nuria Ferrer", "Nuria Ferer", "Oren Halvorsen", "Oren Halvorson"
    facts = [claim(memory, "Graz", subject=name, attribute="city").fact for name in names]
    pet = claim(memory, "cat", subject="Oren Halvorson", attribute="pet").fact
    nuria, oren = reported(memory, run := memory.consolidate())
    for item in (say(memory, "The pump is late"), pet):
        memory.erase(item.id)
    assert reported(memory, run) == [nuria, oren]
    assert listed(memory.erase(subject="Nuria Ferrer", dry_run=True).parts) == [nuria]
    assert listed(memory.erase(facts[3].id, dry_run=True).parts) == [oren]
    assert listed(memory.erase(everything=True, dry_run=True).parts, "merge") == [nuria, oren]
    memory.erase(facts[3].id)
    assert reported(memory, run) == [nuria]
    memory.erase(everything=True)
    assert reported(memory, run) == []


def test_a_dry_runs_quotation_goes_with_its_line_and_no_other(memory, days_pass):
    first, second = (say(memory, text, metadata={"channel": "mail"}) for text in ("Quorblitis", "The tide is out"))
    for each in (first, second):
        memory.edit_block("notes", page_in=each.id)
    days_pass(40)
    memory.set_policy(MAIL)
    assert reported(memory, run := memory.consolidate(dry_run=True)) == [first.text, second.text]
    memory.erase(first.id)
    assert reported(memory, run) == [second.text]


def test_a_dry_run_quotes_nothing_that_was_erased_while_it_planned(start, monkeypatch):
    server = start(None)
    with Client(server.address) as client:
        space, retain = client.space("s"), planning.retain
        note = say(space, "Quorblitis", metadata={"channel": "mail"})
        space.edit_block("notes", page_in=note.id)
        space.set_policy(MAIL)
        later = server.database.clock() + 40 * 86_400_000_000
        server.database.clock = lambda: later

        def overtaken(*given):
            plan = retain(*given)
            monkeypatch.undo()
            space.erase(note.id)
            return plan

        monkeypatch.setattr(planning, "retain", overtaken)
        run = space.consolidate(dry_run=True)
        assert (run.state, reported(space, run), space.episodes()) == ("succeeded", [], [])


def test_a_retention_rule_that_names_the_subject_is_doubtful_and_can_be_added(memory, plain_server):
    own = RetentionRule("archive", "episode", 10, metadata={"customer": "ilse.wrobnik@example.com"})
    memory.set_policy(Policy([own]))
    memory.set_policy(Policy([own, *MAIL.rules]))
    doubtful = memory.erase(subject="Ilse Wrobnik").doubtful
    assert [(each.kind, "wrobnik" in each.text) for each in doubtful] == [("rule", True)] * 2
    assert list(memory.policy().rules) == [own, *MAIL.rules]
    assert memory.erase(doubtful[0].id).revision
    assert memory.erase(subject="Ilse Wrobnik", include=[doubtful[1].id]).doubtful_count == 0
    assert list(memory.policy().rules) == list(MAIL.rules)
    memory.settle()
    assert files_with(plain_server.data, "wrobnik") == []


def test_a_default_that_names_the_subject_is_doubtful_until_the_defaults_lose_it(start):
    with Client(start(None).address) as client:
        say(space := client.space("s"), "Hello")
        client.set_defaults(policy=Policy([RetentionRule("erase", "episode", 30, metadata={"of": "Ilse Wrobnik"})]))
        client.set_default_attribute_rule("opinion of Wrobnik", cardinality="many")
        doubtful = space.erase(subject="Ilse Wrobnik").doubtful
        assert ["`everwhen defaults" in each.reason for each in doubtful] == [True, True]
        for each in doubtful:
            with pytest.raises(FailedPreconditionError, match="everwhen defaults"):
                space.erase(subject="Ilse Wrobnik", include=[each.id])
        client.set_defaults(policy=MAIL)
        client.set_default_attribute_rule("opinion of Wrobnik", reset=True)
        [former] = space.erase(subject="Ilse Wrobnik").doubtful
        assert space.erase(subject="Ilse Wrobnik", include=[former.id]).doubtful_count == 0
        assert b"wrobnik" not in b"".join(space.export()).lower()
        assert (list(space.policy().rules), space.verify().problems) == (list(MAIL.rules), [])


def test_a_merged_name_that_has_come_to_fit_two_companies_does_not_hang_the_plan(memory):
    claim(memory, "Graz", subject="Norvik Tools GmbH", attribute="city")
    memory.merge_entities("Norvik Tools", "Roadrunner")
    claim(memory, "Linz", subject="Norvik Tools Inc", attribute="city")
    plan = memory.erase(subject="Norvik Tools", dry_run=True)
    assert "Norvik Tools is Roadrunner" in listed([*plan.parts, *plan.doubtful])


def test_the_name_leaves_the_erasures_own_request_id_and_one_that_alone_has_it(memory, plain_server):
    say(memory, "Qwertan rang")
    first = memory.erase(subject="Qwertan", request_id="gdpr-qwertan-1")
    assert memory.erase(subject="Qwertan", request_id="gdpr-qwertan-1") == first
    memory.add_episodes([Episode("The pump is late")], request_id="plimsoe-mail-1")
    memory.erase(subject="Plimsoe")
    memory.settle()
    assert files_with(plain_server.data, "qwertan") == files_with(plain_server.data, "plimsoe") == []


def test_a_batch_goes_on_after_an_erasure_has_hidden_its_request_id(memory, plain_server, monkeypatch):
    commit, parts = Committer.commit, []

    async def overtaken(committer, write, *others):
        if write.is_begun:
            parts.append(await asyncio.to_thread(memory.erase, subject="Plimsoe"))
            assert len(parts) < 10
        return await commit(committer, write, *others)

    monkeypatch.setattr(plain_server.database, "longest_write", 0)
    monkeypatch.setattr(Committer, "commit", overtaken)
    claims = [Claim(subject=f"Pump {number}", attribute="state", value="on") for number in range(3)]
    assert len(memory.record_facts(claims, request_id="plimsoe-import")) == len(memory.query_facts()) == 3
    assert parts[0].revision
