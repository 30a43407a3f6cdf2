import asyncio
from datetime import UTC, datetime

import pytest

from everwhen import (
    Episode,
    FailedPreconditionError,
    InvalidArgumentError,
    PermissionDeniedError,
    Policy,
    RetentionRule,
)
from everwhen.ingest.writes.tenant_defaults import DefaultsPropagator
from everwhen_client import plans
from everwhen_client.v1 import tenants_pb2 as pb


def two_values(memory, attribute="zork"):
    for month, value in enumerate(("red", "green"), 1):
        since = datetime(2025, month, 1, tzinfo=UTC)
        memory.record_fact(subject="Tove", attribute=attribute, value=value, valid_from=since)


def values(memory):
    return sorted(fact.value for fact in memory.query_facts("Tove"))


def journal(memory):
    return [entry for entry in memory.watch(stop_at_end=True) if entry.operation != "follow_up.linked"]


def test_defaults_reach_old_new_and_unwritten_spaces_of_one_tenant(owner, tenant):
    old, new, other = owner.space("old"), owner.space("new"), tenant("other").space("old")
    two_values(old)
    two_values(other)
    owner.set_default_attribute_rule("zork", cardinality="one", aliases=["blurb"])
    made = owner.set_defaults(policy=Policy(minimum_days=30), receipts=True, extraction=False, reason="By law")
    assert made == owner.defaults()
    assert (made.version, made.actor, made.reason) == (2, "local", "By law")
    for memory in (old, new):
        assert (memory.policy().minimum_days, memory.policy().inherited) == (30, True)
        assert [(rule.attribute, rule.inherited) for rule in memory.attribute_rules()] == [("zork", True)]
        assert (memory.info().receipts, memory.info().extraction) == (True, False)
        assert memory.search("red").receipt_id
    assert new.info().revision == 0
    two_values(new, "blurb")
    assert [entry.actor for entry in journal(new)] == ["defaults"] * 3 + ["local"] * 2
    assert (values(old), values(new), values(other)) == (["green"], ["green"], ["green", "red"])
    with pytest.raises(FailedPreconditionError, match="minimum retention"):
        old.erase(everything=True, reason="asked")
    with pytest.raises(FailedPreconditionError, match="tenant's defaults"):
        new.undo(journal(new)[2].item_id)

    owner.set_default_attribute_rule("blurb", reset=True)
    owner.set_defaults(reset=["policy", "receipts", "extraction"])
    assert (len(old.conflicts()), old.attribute_rules(), old.policy().inherited) == (1, [], False)
    assert (old.info().receipts, old.info().extraction) == (False, True)
    assert not old.verify().problems
    assert not new.verify().problems


def test_a_spaces_own_wins_until_it_is_reset_or_undone(owner):
    memory = owner.space("acme")
    two_values(memory)
    own = memory.set_attribute_rule("zork", cardinality="many")
    memory.set_policy(Policy(minimum_days=1))
    memory.configure(receipts=False)
    owner.set_defaults(policy=Policy(minimum_days=30), receipts=True)
    owner.set_default_attribute_rule("zork", cardinality="one")
    assert (values(memory), memory.policy().minimum_days, memory.info().receipts) == (["green", "red"], 1, False)

    assert memory.set_policy(None).minimum_days == 30
    assert memory.configure(reset=["receipts"]).receipts
    reset = memory.set_attribute_rule("zork", reset=True)
    assert (reset.cardinality, reset.inherited, values(memory)) == ("one", True, ["green"])
    memory.undo(reset.change_id)
    assert values(memory) == ["green", "red"]
    memory.undo(own.change_id)
    assert values(memory) == ["green"]

    owner.set_default_attribute_rule("quux", protected=True)
    assert not memory.set_attribute_rule("quux", protected=False).protected
    assert not any(rule.protected for rule in memory.attribute_rules())
    assert not memory.verify().problems


def test_a_write_does_not_wait_for_the_background(database_url, monkeypatch, request):
    monkeypatch.setattr(DefaultsPropagator, "step", lambda _: asyncio.Event().wait())
    owner = request.getfixturevalue("owner")
    memory = owner.space("acme")
    [said] = memory.add_episodes([Episode("Hello.", extract=False)])
    memory.settle(follow_ups=True)
    owner.set_defaults(policy=Policy(minimum_days=30), wait=False)
    assert memory.info().revision == 1
    with pytest.raises(FailedPreconditionError, match="minimum retention"):
        memory.erase(said.id, reason="asked")


def test_nights_erasure_and_exports_keep_the_defaults(owner, tenant):
    memory = owner.space("acme")
    owner.set_default_attribute_rule("zork", cardinality="one")
    owner.set_defaults(policy=Policy([RetentionRule("erase", "episode", 0)]), extraction=False)
    memory.add_episodes([Episode("Soon gone.")])
    two_values(memory)
    memory.consolidate()
    assert memory.episodes() == []

    lines, other = list(memory.export()), tenant("other")
    copy = other.space("copy")
    copy.restore(lines)
    assert (values(copy), copy.policy(), copy.verify()) == (["green"], memory.policy(), memory.verify())
    other.set_default_attribute_rule("zork", cardinality="many")
    assert (values(copy), copy.info().extraction) == (["green", "red"], True)

    memory.erase(everything=True, reason="asked")
    two_values(memory)
    assert values(memory) == ["green"]
    assert not memory.verify().problems


def test_repeats_and_bad_input(owner, tenant):
    first = owner.set_defaults(receipts=True, request_id="r")
    assert owner.set_defaults(receipts=True, request_id="r") == first
    for wrong in ({}, {"reset": ["hold"]}, {"receipts": True, "reset": ["receipts"]}):
        with pytest.raises(InvalidArgumentError):
            owner.set_defaults(**wrong)
    with pytest.raises(InvalidArgumentError, match="already used"):
        owner.set_defaults(receipts=False, request_id="r")
    with pytest.raises(PermissionDeniedError, match="all spaces"):
        tenant("default", ["team-*"]).set_defaults(receipts=False)
    assert owner.defaults() == first


def test_conflicts_are_listed_across_the_spaces_that_a_key_reaches(server, owner, tenant):
    for name in ("team-a", "team-b", "solo"):
        two_values(owner.space(name))
    two_values(owner.space("team-a"), "quux")
    two_values(tenant("other").space("team-c"))
    owner.space("team-d").restore(owner.space("solo").export())
    found = owner.conflicts()
    assert [conflict.space for conflict in found] == ["solo", "team-a", "team-a", "team-b", "team-d"]
    assert tenant("default", ["team-*"]).conflicts() == found[1:]
    for size in (1, 2, 3):
        assert paged(owner, size) == [conflict.id for conflict in found]

    decision = owner.space("solo").resolve_conflict(found[0].id, replace=True)
    owner.space("team-b").erase(everything=True, reason="asked")
    marked = server.sql("SELECT name FROM spaces WHERE has_conflicts AND tenant = 'default' ORDER BY name")
    assert marked == [("team-a",), ("team-d",)]
    owner.space("solo").undo(decision.id)
    assert owner.conflicts()[0].id == found[0].id


def paged(client, size):
    request, ids = pb.ListTenantConflictsRequest(page_size=size), []
    while True:
        page = client._transport.run(plans.call(request, pb.ListTenantConflictsResponse))
        assert len(page.conflicts) <= size
        ids += [conflict.id for conflict in page.conflicts]
        if not page.next_page_token:
            return ids
        request.page_token = page.next_page_token
