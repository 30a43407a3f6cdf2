import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from everwhen import Claim, Client, Episode, InvalidArgumentError, Link, NotFoundError

DATA = Path(__file__).parents[1] / "data"


def day(month):
    return datetime(2026, month, 1, tzinfo=UTC)


def names(found):
    return [entity.name for entity in found.entities]


def edge(subject, attribute, value, month=1):
    return Claim(subject=subject, attribute=attribute, value=value, valid_from=day(month))


COMPANY = [
    edge("Oren", "employer", "Marea S.L."),
    edge("Marea", "CEO", "Nuria Ferrer"),
    edge("Nuria Ferrer", "residence", "Palma"),
]


def test_related_goes_as_deep_as_asked_on_both_time_axes(memory):
    first = memory.record_facts([*COMPANY, edge("Marea", "risk level", "low")])
    before = datetime.now(UTC)
    memory.record_facts([edge("Oren", "employer", "Fennwerk", 3)])
    assert names(memory.related("OREN")) == ["Oren", "Fennwerk"]
    for past in ({"valid_at": day(2)}, {"known_at": before}):
        found = memory.related("oren", **past)
        assert [(entity.name[:5], entity.hops) for entity in found.entities] == [
            ("Oren", 0),
            ("Marea", 1),
            ("Nuria", 2),
        ]
        assert {fact.id for fact in found.facts} == {first[n].fact.id for n in (0, 1, 3)}
        assert not found.truncated
    assert len(memory.related("Oren", depth=3, valid_at=day(2)).entities) == 4
    assert memory.related("Nobody").entities == memory.related("Oren", known_at=day(1)).entities == []


def test_things_that_are_mentioned_together_are_linked_with_their_source(memory):
    [episode] = memory.add_episodes([Episode("Angebot 14 an die Bootsschule geschickt", occurred_at=day(2))])
    memory.settle()
    found = memory.related("die Bootsschule")
    assert (names(found), found.links[0].sources) == (["Bootsschule", "Angebot 14"], [episode.id])
    assert isinstance(memory.path("Angebot 14", "Bootsschule").steps[0], Link)
    assert memory.related("Bootsschule", valid_at=day(1)).entities == []
    assert memory.related("Bootsschule", known_at=episode.recorded_from).entities == []


def test_a_path_and_a_profile(space):
    space.record_facts([*COMPANY, edge("Marea", "CEO", "Pau Serra", 4)])
    [episode] = space.add_episodes([Episode("Lunch with Marea S.L. went well.")])
    space.settle()
    path = space.path("Oren", "Palma", valid_at=day(2))
    assert [step.value for step in path.steps] == ["Marea S.L.", "Nuria Ferrer", "Palma"]
    assert space.path("Oren", "Palma").entities == space.path("Oren", "Palma", depth=2, valid_at=day(2)).entities == []
    profile = space.profile("marea")
    assert (profile.entity.type, profile.mentions[0].episode_id) == ("company", episode.id)
    assert {fact.value for fact in profile.facts} == {"Marea S.L.", "Pau Serra"}
    assert [fact.value for fact in profile.timeline] == ["Marea S.L.", "Nuria Ferrer", "Pau Serra"]
    with pytest.raises(NotFoundError):
        space.profile("Nobody")
    with pytest.raises(InvalidArgumentError, match="depth"):
        space.related("Oren", depth=-1)


def test_hubs_and_cycles_give_a_bounded_answer_that_says_so(start):
    with Client(start().address) as client:
        memory = client.space("a")
        spokes = [edge(f"Member {n}", "employer", "Hubwerk") for n in range(600)]
        ring = [edge(f"Member {n}", "manager", f"Member {(n + 1) % 3}") for n in range(3)]
        memory.record_facts(spokes + ring)
        found = memory.related("Hubwerk", depth=4, fan_out=10, limit=8)
        assert (len(found.entities), len(found.facts) <= 8, found.truncated) == (8, True, True)
        closeness = {entity.name: entity.closeness for entity in memory.related("Member 0").entities}
        behind_the_hub = closeness.keys() - {"Hubwerk", "Member 0", "Member 1", "Member 2"}
        assert closeness["Member 1"] > 3 * max(closeness[name] for name in behind_the_hub)
        assert names(memory.path("Member 5", "Member 300")) == ["Member 5", "Hubwerk", "Member 300"]


def test_near_names_stay_apart(space):
    space.record_facts([edge(name, "status", "open") for name in ("Berth 14", "Berth 15", "Roman", "Oman")])
    assert len(space.query_facts()) == 4
    assert (names(space.related("Oman")), space.merge_proposals()) == (["Oman"], [])


def test_slots_follow_a_merge_and_its_undoing(memory):
    memory.record_facts([edge("Nuria", "residence", "Palma"), edge("Nuria Ferrer", "residence", "Valencia", 3)])
    [proposal] = memory.merge_proposals()
    assert (proposal.entity.name, proposal.into.name, len(memory.query_facts())) == ("Nuria", "Nuria Ferrer", 2)
    before = datetime.now(UTC)
    merge = memory.merge_entities("Nuria", "Nuria Ferrer", "one person")
    assert [fact.value for fact in memory.query_facts("Nuria")] == ["Valencia"]
    assert [fact.value for fact in memory.query_facts("Nuria", known_at=before)] == ["Palma"]
    assert (memory.profile("Nuria").entity.aliases, memory.merge_proposals()) == (["Nuria"], [])
    assert memory.record_fact("Nuria lives in Bilbao", valid_from=day(5)).replaced[0].value == "Valencia"
    memory.undo(merge.id)
    assert {(fact.subject, fact.value) for fact in memory.query_facts()} == {
        ("Nuria", "Bilbao"),
        ("Nuria Ferrer", "Valencia"),
    }
    assert memory.verify().ok


def test_a_split_parts_a_merge_and_ends_the_proposal(space):
    space.record_facts([edge("Nuria", "residence", "Palma"), edge("Nuria Ferrer", "residence", "Valencia", 3)])
    space.merge_entities("Nuria", "Nuria Ferrer")
    split = space.split_entities("Nuria", "Nuria Ferrer")
    assert (len(space.query_facts()), space.merge_proposals()) == (2, [])
    space.undo(split.id)
    assert len(space.query_facts()) == 1
    with pytest.raises(InvalidArgumentError, match="only in spelling"):
        space.split_entities("Marea", "MAREA S.L.")


def test_naming_the_owner(space):
    space.record_fact("I live in Graz", valid_from=day(1))
    space.merge_entities("user", "Tove")
    assert space.record_fact("Tove lives in Linz").operation == "update"


def test_erasing_a_subject_takes_its_aliases_and_merges(server, memory):
    memory.record_facts(
        [edge("Quaxi", "residence", "Palma"), edge("Oren", "residence", "Graz"), edge("Zyx Wvu", "status", "new")]
    )
    memory.merge_entities("Quaxi", "Zyx Wvu")
    memory.undo(memory.merge_entities("Oren", "Zyx Wvu").id)
    memory.erase(subject="Zyx Wvu")
    memory.settle()
    assert ([fact.subject for fact in memory.query_facts()], memory.verify().problems) == (["Oren"], [])
    stored = b"".join(path.read_bytes().lower() for path in server.data.rglob("*") if path.is_file())
    assert b"zyx wvu" not in stored
    assert b"quaxi" not in stored


def test_a_question_reaches_a_fact_two_hops_away(space):
    firms = ["Alto", "Brisa", "Cobre", "Duna", "Eco", "Faro", "Greda", "Hondo", "Isla", "Jara", "Kilo", "Lago"]
    space.record_facts(COMPANY + [edge(firm, "CEO", f"Chief {firm[::-1].title()}", 2) for firm in firms])
    space.settle()
    question = "Who is the CEO of the company where Oren works?"
    assert "Nuria Ferrer" in [hit.fact.value for hit in space.search(question, limit=3)]
    hit = next(hit for hit in space.search(question, explain=True) if hit.fact.value == "Nuria Ferrer")
    assert hit.signals["graph"] > 0


def test_search_goes_on_without_the_graph_and_says_so(start, postgres):
    url = postgres.new_database()
    ingest, graph = start(None, "ingest", database_url=url), start(None, "graph", database_url=url)
    retrieval = start(None, "retrieval", database_url=url, graph_address=graph.address)
    with Client(ingest.address) as writer, Client(retrieval.address) as reader:
        writer.space("a").record_facts(COMPANY)
        assert len(reader.space("a").search("Oren")) == 2
        graph.stop()
        hits = reader.space("a").search("Oren")
        assert (len(hits), "graph" in [notice.missing for notice in hits.notices]) == (1, True)


def test_related_finds_the_people_offers_and_projects_of_a_freelancers_clients(start):
    lines = [json.loads(line) for line in (DATA / "freelancer.jsonl").read_text().splitlines()]
    with Client(start().address) as client:
        memory = client.space("a")
        memory.add_episodes(
            Episode(
                each["text"],
                role=each["role"],
                conversation=each["conversation"],
                occurred_at=datetime.fromisoformat(each["at"]),
            )
            for each in lines
        )
        memory.settle()
        expected = json.loads((DATA / "freelancer_expected.json").read_text())
        for client_name, wanted in expected.items():
            found = memory.related(client_name)
            missing = {name for group in wanted.values() for name in group} - set(names(found))
            assert not missing, client_name
