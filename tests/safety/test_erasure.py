"""An erasure takes all that is surely about its target and nothing else, and lists what is doubtful."""

from dataclasses import replace

import grpc
import pytest
from tests.consolidation.conftest import days_pass  # noqa: F401
from tests.facts.conftest import plain, plain_client, plain_server  # noqa: F401
from tests.facts.stories import FEB, MAR, claim, files_with, refused, say

from everwhen import AbortedError, Episode, NotFoundError, Policy, Reason, RetentionRule
from everwhen_client.v1 import audit_pb2
from everwhen_client.v1.audit_pb2_grpc import AuditServiceStub

RULE = "Never give high doses without approval"


@pytest.fixture
def memory(plain):  # noqa: F811
    yield plain
    assert plain.verify().problems == []


def said(memory):
    return [episode.text for episode in memory.episodes()]


def listed(entries, kind=None):
    return sorted(entry.text for entry in entries if kind in (None, entry.kind))


def history(memory, label):
    return [version.text for version in memory.block_history(label)]


@pytest.mark.parametrize("kind", ["fact", "episode"])
def test_a_line_that_was_paged_in_and_out_leaves_no_byte(memory, plain_server, kind):  # noqa: F811
    if kind == "fact":
        item = claim(memory, "Quorblitis", subject="Ann", attribute="diagnosis").fact
    else:
        item = say(memory, "Quorblitis")
    memory.set_block("notes", "Scrape the hull", limit=60)
    memory.edit_block("notes", page_in=item.id)
    cut = memory.edit_block("notes", append="Order a new jib and a mainsail before the spring is here").paged_out
    plan = memory.erase(item.id, dry_run=True)
    assert [(part.kind, part.block, part.text) for part in plan.parts] == [
        ("line", "notes", item.text),
        ("episode", "notes", f"Scrape the hull\n{item.text}"),
    ]
    assert plan.parts[1].id == cut
    report = memory.erase(item.id, etag=plan.etag)
    assert (report.line_count, report.doubtful_count, [each.id for each in report.items]) == (1, 0, [item.id])
    assert [(hit.id, hit.text) for hit in memory.search("hull Quorblitis")] == [(cut, "Scrape the hull")]
    assert (history(memory, "notes")[:2], memory.info().episode_count) == (["Scrape the hull"] * 2, 1)
    memory.settle()
    assert files_with(plain_server.data, "quorblitis") == []


def test_a_preview_shows_the_claim_that_loses_a_paged_out_source(memory):
    memory.set_block("notes", "Oren sails.\nZorblax rows.")
    cut = memory.edit_block("notes", rewrite="Nothing.").paged_out
    fact = memory.record_fact(subject="Oren", attribute="hobby", value="sailing", sources=[cut]).fact
    parts = memory.erase(subject="Zorblax", dry_run=True).parts
    assert listed(parts) == ["Oren sails.\nZorblax rows.", fact.text, "Zorblax rows."]
    memory.erase(subject="Zorblax")
    assert [(each.id, list(each.sources)) for each in memory.query_facts()] == [(fact.id, [])]


def test_a_paged_in_line_is_followed_through_its_edits(memory):
    fact = claim(memory, "asthma", subject="Ann", attribute="diagnosis").fact
    memory.edit_block("notes", page_in=fact.id, reason="asthma came up")
    memory.edit_block("notes", old="Ann's diagnosis is asthma", new="Has had asthma for years")
    memory.edit_block("notes", append="Sails.")
    memory.edit_block("notes", old="asthma for years", new="a boat for years")
    report = memory.erase(fact.id)
    assert history(memory, "notes") == ["", "", "Sails.", "Has had a boat for years\nSails."]
    assert (said(memory), listed(report.doubtful)) == ([], ["Has had a boat for years"])
    assert "asthma" not in repr(memory.block_history("notes"))


def test_a_line_without_a_record_of_its_source_is_found_by_its_words(memory):
    note = say(memory, "Likes marzipan\nThe key is under the third pot. It rained.")
    memory.set_block("notes", "Sails.\nLikes marzipan\n- the key is under the third pot (she says)\nLikes rain")
    memory.edit_block("notes", rewrite="Rows.")
    memory.erase(note.id)
    assert (history(memory, "notes"), said(memory)) == (["Sails.\nLikes rain", "Rows."], ["Sails.\nLikes rain"])


def test_an_edit_that_was_begun_before_an_erasure_does_not_bring_the_line_back(memory):
    block = memory.set_block("notes", "Sails.\nOttoline hides the marzipan").block
    memory.erase(subject="Ottoline")
    with refused(memory, AbortedError, Reason.STALE_ETAG):
        memory.edit_block("notes", rewrite=f"{block.text}\nRows.", etag=block.etag)


def test_the_owner_goes_after_a_merge_and_the_word_user_stays(memory):
    say(memory, "My knee hurts", conversation="c")
    say(memory, "Rest your knee", role="assistant", conversation="c")
    say(memory, "The user table needs an index", speaker="Oren")
    claim(memory, "Graz", subject="user", attribute="city")
    memory.record_fact("I wish it would snow")
    memory.set_block("user", "Allergic to nuts")
    memory.merge_entities("user", "Tove")
    plan = memory.erase(subject="Tove", dry_run=True)
    assert (listed(plan.parts), listed(plan.doubtful)) == (["user is Tove"], ["Allergic to nuts", "Rest your knee"])
    memory.erase(subject="Tove")
    assert (said(memory), memory.query_facts()) == (["Rest your knee", "The user table needs an index"], [])


FORMS = ["Daniel K. Okafor", "Mr Okafor's passport no. is X1", "Okafor, Daniel"]


def test_a_name_goes_in_the_forms_that_people_write(memory):
    memory.add_episodes([Episode(text) for text in FORMS])
    assert (memory.erase(subject="Daniel Okafor").doubtful_count, said(memory)) == (0, [])


def test_a_surname_that_another_bears_is_doubtful_and_can_be_added(memory):
    memory.add_episodes([Episode(text) for text in FORMS])
    say(memory, "Hello", speaker="Ngozi Okafor")
    [doubt] = memory.erase(subject="Daniel Okafor", dry_run=True).doubtful
    assert (doubt.text, "another in this space" in doubt.reason) == (FORMS[1], True)
    report = memory.erase(subject="Daniel Okafor", request_id="e1")
    assert (report.doubtful, said(memory)) == ([doubt], [FORMS[1], "Hello"])
    assert memory.erase(subject="Daniel Okafor", request_id="e1").doubtful_count == 1
    again = memory.erase(subject="Daniel Okafor")
    assert (again.revision, again.doubtful_count) == (None, 1)
    assert (memory.erase(subject="Daniel Okafor", include=[doubt.id]).doubtful_count, said(memory)) == (0, ["Hello"])


def test_every_doubtful_part_can_be_erased_by_its_id_afterwards(memory):
    say(memory, "Daniel Okafor and Ngozi Okafor came", conversation="c")
    say(memory, "His passport is X1", conversation="c")
    say(memory, "Ngozi Okafor left")
    memory.set_block("notes", "Name: Daniel Okafor\nBlood group 0\n\nOkafor owes us\nSails.", reason="Okafor asked")
    low = claim(memory, "low", reason="Okafor says so").fact
    claim(memory, "Graz", subject="Okafor", attribute="city")
    memory.merge_entities("Dan Okafor", "Captain")
    memory.search("who is Okafor", kinds=["summary"], reference="case 7")
    doubtful = memory.erase(subject="Daniel Okafor").doubtful
    assert [each.kind for each in doubtful] == ["episode", "fact", "line", "line", "reason", "receipt", "merge"]
    for each in doubtful:
        assert memory.erase(each.id).revision
    assert (said(memory), history(memory, "notes")) == (["Ngozi Okafor left"], ["\nSails."])
    assert "Okafor" not in repr([memory.receipts(), memory.history(low.id), memory.query_facts()])
    assert memory.erase(subject="Daniel Okafor", dry_run=True).doubtful == []
    for unknown in (doubtful[2].id, "re_00", f"{low.id}:reason"):
        with refused(memory, NotFoundError, Reason.ITEM_NOT_FOUND):
            memory.erase(unknown)


def test_a_shared_word_is_no_quotation(memory):
    memory.set_block("persona", RULE, read_only=True)
    memory.set_block("notes", "Risk level: high tides\nFennwerk's risk level is high")
    low = claim(memory, "low", FEB, reason="high confidence").fact
    high = claim(memory, "high", MAR).fact
    memory.search("high tide times", kinds=["episode"], reference="high water")
    claim(memory, "high", subject="Marea")
    assert listed(memory.erase(high.id).doubtful) == ["high confidence"]
    assert (history(memory, "persona"), history(memory, "notes")) == ([RULE], ["Risk level: high tides"])
    assert [(each.query, each.reference) for each in memory.receipts()] == [("high tide times", "high water")]
    assert memory.history(low.id).changes[0].reason == "high confidence"


def test_a_turn_that_repeats_an_erased_one_is_doubtful_but_for_stock_phrases(memory):
    stock, secret = "Let me know if you need anything else.", "The biopsy came back positive."
    note = say(memory, f"{secret} {stock}", role="assistant")
    for text in [secret, *[f"Done. {stock}"] * 4]:
        say(memory, text, role="assistant")
    assert listed(memory.erase(note.id).doubtful) == [secret]


def test_a_rule_does_not_go_because_an_erased_turn_recites_it(memory):
    memory.set_block("persona", RULE, read_only=True)
    assert listed(memory.erase(say(memory, RULE).id).doubtful) == history(memory, "persona") == [RULE]


@pytest.mark.parametrize("town", ["Bergen", "New York", "Quillhaven"])
def test_a_block_keeps_a_town_that_an_erased_person_lives_in(memory, town):
    memory.set_block("persona", f"You serve the {town} branch.\nOren lives in {town}\nMaja Holm is the manager.")
    memory.record_fact(f"Maja Holm lives in {town}")
    assert listed(memory.erase(subject="Maja Holm", dry_run=True).parts) == ["Maja Holm is the manager."]
    memory.erase(subject="Maja Holm")
    assert history(memory, "persona") == [f"You serve the {town} branch.\nOren lives in {town}"]


def test_names_that_are_ordinary_words_leave_those_words(memory):
    staying = ["The pump will arrive", "You may go in May", "Mark the date", "The target for Q3", "See you next week"]
    going = ["Will called", "Ask May", "Mark's car", "I shop at Target", "Next plc pays late"]
    memory.add_episodes([Episode(text, extract=False) for text in staying + going])
    pinned = memory.pin_fact(memory.record_fact("The office will stay shut on Sundays").fact.id, "rule").fact
    kept = [claim(memory, "next", subject="Sprint", attribute="priority"), claim(memory, "9", subject="target")]
    claim(memory, "high", subject="will")
    claim(memory, "Will", subject="Oren", attribute="buddy")
    for name in ("Will", "May", "Mark", "Target Corp", "Next plc"):
        memory.erase(subject=name)
    assert said(memory) == staying
    assert {fact.id for fact in memory.query_facts()} == {pinned.id, *(each.fact.id for each in kept)}


def test_our_own_metadata_is_no_mention(memory):
    own = {"conversation": "claude-code:7", "metadata": {"imported_from": "claude-code", "title": "Pumps"}}
    for number, text in enumerate(["Fix the pump", "I asked Claude about it"]):
        say(memory, text, source_id=f"claude-code:7/{number}", **own)
    [doubt] = memory.erase(subject="Claude").doubtful
    assert (doubt.reason.startswith("It is near a turn"), said(memory)) == (True, ["Fix the pump"])


def test_a_chinese_name_across_two_words_is_doubtful(memory):
    memory.add_episodes([Episode("行李明天到"), Episode("李明的护照号是E123")])
    assert listed(memory.erase(subject="李明").doubtful) == said(memory) == ["行李明天到"]


def test_a_company_of_another_legal_form_stays(memory):
    texts = ["Acme GmbH is late", "Acme Inc pays well", "We wrote to Acme"]
    memory.add_episodes([Episode(text, extract=False) for text in texts])
    assert (listed(memory.erase(subject="Acme GmbH").doubtful), said(memory)) == (texts[2:], texts[1:])


def test_the_facts_of_a_bare_name_go_only_while_one_company_bears_it(memory):
    for subject in ("Fennwerk GmbH", "Fennwerk", "Acme GmbH", "Acme Inc", "Acme"):
        claim(memory, "high", subject=subject, attribute=f"mark {len(subject)}")
    assert memory.erase(subject="Fennwerk GmbH").doubtful == []
    assert listed(memory.erase(subject="Acme GmbH").doubtful) == ["Acme's mark 4 is high"]
    assert sorted(fact.subject for fact in memory.query_facts()) == ["Acme", "Acme Inc"]


def test_the_name_leaves_merges_rules_and_request_ids(memory, plain_server):  # noqa: F811
    say(memory, "Zorro rang")
    memory.merge_entities("Zorro", "Zorblax, Ilse")
    memory.set_attribute_rule("opinion of Zorblax", cardinality="many")
    claim(memory, "kind", subject="Oren", attribute="opinion of Zorblax")
    [note] = memory.add_episodes([Episode("The pump is late")], request_id="zorblax-mail-1")
    plan = memory.erase(subject="Ilse Zorblax", dry_run=True)
    assert listed(plan.parts) == ["Zorro is Zorblax, Ilse", "opinion of Zorblax"]
    memory.erase(subject="Ilse Zorblax")
    assert list(memory.add_episodes([Episode("The pump is late")], request_id="zorblax-mail-1")) == [note]
    assert said(memory) == [note.text]
    memory.settle()
    assert "zorblax" not in repr(plain_server.sql("SELECT request_id FROM replies"))
    assert files_with(plain_server.data, "zorblax") == files_with(plain_server.data, "zorro") == []


def test_a_reason_on_record_that_names_the_subject_is_doubtful(memory):
    say(memory, "Tove rang")
    [doubt] = memory.erase(subject="Tove", reason="Tove asked").doubtful
    with refused(memory, NotFoundError, Reason.ITEM_NOT_FOUND):
        memory.erase(doubt.id)
    assert memory.erase(subject="Tove", include=[doubt.id], reason="request 17").doubtful_count == 0
    assert (doubt.text, [each.reason for each in memory.erasures()]) == ("Tove asked", ["", "request 17"])


def test_a_write_that_changes_the_preview_is_refused_and_another_is_not(memory):
    say(memory, "Tove rang")
    etag = memory.erase(subject="Tove", dry_run=True).etag
    memory.search("Tove", kinds=["fact"], receipt=True)
    with refused(memory, AbortedError, Reason.STALE_ETAG):
        memory.erase(subject="Tove", etag=etag)
    etag = memory.erase(subject="Tove", dry_run=True).etag
    say(memory, "The pump is late")
    assert memory.erase(subject="Tove", etag=etag).episode_count == 1


def test_a_long_preview_comes_whole_in_pages_that_a_plain_client_takes(memory, plain_server):  # noqa: F811
    memory.add_episodes([Episode(f"{number} {'🚤' * 500}", conversation="c", extract=False) for number in range(1100)])
    assert len({item.id for item in memory.erase(conversation="c", dry_run=True).items}) == 1100
    with grpc.insecure_channel(plain_server.address) as channel:
        request = audit_pb2.EraseRequest(space=memory.name, conversation="c", dry_run=True)
        first = AuditServiceStub(channel).Erase(request)
        assert 0 < len(first.items) < first.episode_count
        memory.erase(first.items[0].id)
        request.page_token = first.next_page_token
        with pytest.raises(grpc.RpcError, match="has changed since its preview"):
            AuditServiceStub(channel).Erase(request)


def test_forgetting_takes_the_line_out_of_blocks_and_an_undo_puts_it_back(memory):
    fact = claim(memory, "Quorblitis", subject="Ann", attribute="diagnosis").fact
    memory.set_block("old", f"Scrape the hull\n{fact.text}")
    memory.edit_block("old", rewrite="Rows.")
    memory.set_block("notes", "Sails.")
    memory.edit_block("notes", page_in=fact.id)
    before = memory.edit_block("notes", append="Swims.").block.text
    change_id = memory.archive([fact.id], forget=True)
    assert "Quorblitis" not in memory.context("Ann's diagnosis, Quorblitis").text
    assert (memory.block("notes").text, said(memory)) == ("Sails.\nSwims.", ["Scrape the hull"])
    memory.undo(change_id)
    assert (memory.block("notes").text, said(memory)) == (before, [f"Scrape the hull\n{fact.text}"])
    memory.archive([fact.id], forget=True)
    memory.erase(fact.id)
    assert "Quorblitis" not in repr([memory.block_history("notes"), memory.search("hull", revision=5)])


def test_a_retention_preview_shows_every_line_and_receipt_and_no_shared_word_goes(memory, days_pass):  # noqa: F811
    old = say(memory, "The tide is high at the north quay", metadata={"channel": "mail"})
    memory.set_block("notes", RULE)
    memory.edit_block("notes", page_in=old.id)
    showing = memory.search("north quay", receipt=True).receipt_id
    memory.search("high doses", kinds=["fact"], receipt=True)
    days_pass(40)
    memory.edit_block("notes", append="Sails.")
    policy = Policy([RetentionRule("erase", "episode", 30, metadata={"channel": "mail"})])
    assert memory.preview_policy(replace(policy, minimum_days=10)) == []
    preview = memory.preview_policy(policy)
    expected = [("erased", old.id), ("redacted", memory.block("notes").id), ("redacted", showing)]
    assert ([(each.operation, each.item_id) for each in preview], preview[1].other_text) == (expected, old.text)
    memory.set_policy(policy)
    run = memory.consolidate()
    assert [(each.operation, each.item_id) for each in run.changes if each.operation != "rated"] == expected
    assert (memory.block("notes").text, "quay" in repr(run)) == (f"{RULE}\nSails.", False)
    assert [each.query for each in memory.receipts()] == [None, "high doses"]


def test_verification_covers_ratings_and_redacted_blocks(plain, plain_server):  # noqa: F811
    plain.feedback([say(plain, "The pump is late").id], "helpful")
    plain.consolidate()
    plain.set_block("notes", "Sails.\nTove rows.")
    plain.erase(subject="Tove")
    here = "WHERE space_id = (SELECT id FROM spaces WHERE name = :name)"
    for found, tampering in enumerate(["UPDATE ratings SET rating = -100", "UPDATE blocks SET text = 'Rows.'"]):
        assert len(plain.verify().problems) == found
        plain_server.sql(f"{tampering} {here}", name=plain.name)
    assert len(plain.verify().problems) == 2
