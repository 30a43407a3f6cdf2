from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone

import grpc
import pytest

from everwhen import Client, Episode, InvalidArgumentError, NotFoundError
from everwhen_client.v1 import ingest_pb2, ingest_pb2_grpc


def test_an_episode_comes_back_as_it_was_sent(memory):
    at = datetime(2026, 6, 2, 0, 30, 0, 123456, timezone(timedelta(hours=9)))
    sent = {
        "speaker": "Zoë",
        "role": "assistant",
        "occurred_at": at,
        "conversation": "c'1",
        "source_id": "c1/m1",
        "metadata": {"channel": "mail", "名": '"%_\\'},
    }
    [stored] = memory.add_episodes([Episode("  '); DROP TABLE episodes; -- 林岚 🐝\r\n", **sent)])
    assert stored.text == "  '); DROP TABLE episodes; -- 林岚 🐝\r\n"
    assert {name: getattr(stored, name) for name in sent} == sent
    assert stored.occurred_at.isoformat() == at.isoformat()
    assert memory.episodes() == [stored]
    assert memory.episode(stored.id) == stored


def test_only_text_is_required_and_any_century_will_do(memory):
    old = datetime(1066, 10, 14, 9, 0, 0, 5, UTC)
    plain, dated = memory.add_episodes([Episode("now"), Episode("then", occurred_at=old)])
    assert (plain.role, plain.speaker, plain.occurred_at) == ("user", None, plain.recorded_from)
    assert dated.occurred_at == old


def test_a_space_reads_as_empty_until_its_first_write(client, memory):
    assert memory.add_episodes([]) == []
    assert (memory.episodes(), memory.search("x"), memory.info().revision, memory.settle().pending) == ([], [], 0, 0)
    assert client.spaces() == []
    memory.add_episodes([Episode("one")])
    client.space("Acme").add_episodes([Episode("two"), Episode("three")])
    assert {space.name: space.episode_count for space in client.spaces()} == {"acme": 1, "Acme": 2}


def test_an_id_belongs_to_its_space(client, memory):
    [stored] = memory.add_episodes([Episode("mine")])
    client.space("other").add_episodes([Episode("theirs")])
    for name in ("other", "unwritten"):
        with pytest.raises(NotFoundError):
            client.space(name).episode(stored.id)


def test_equal_texts_are_separate_events(memory):
    memory.add_episodes([Episode("Ilka fed the bees")] * 2)
    memory.add_episodes([Episode("Ilka fed the bees")])
    assert len({episode.id for episode in memory.episodes()}) == 3


def test_a_source_id_makes_repeats_and_versions(memory):
    def send(text):
        return memory.add_episodes([Episode(text, source_id="m1", conversation="c")])

    first, repeat = send("The ferry leaves at nine"), send("The ferry leaves at nine")
    memory.add_episodes([Episode("A later turn")])
    second, stale = send("The ferry leaves at eleven"), send("The ferry leaves at nine")
    assert [each.outcomes[0] for each in (first, repeat, second, stale)] == [
        "added",
        "unchanged",
        "revised",
        "unchanged",
    ]
    assert (second[0].id, second[0].version, second[0].occurred_at) == (first[0].id, 2, first[0].occurred_at)
    assert stale[0].recorded_to == second[0].recorded_from
    assert [episode.text for episode in memory.episodes()] == ["The ferry leaves at eleven", "A later turn"]
    assert [hit.text for hit in memory.search("ferry nine") if "ferry" in hit.text] == ["The ferry leaves at eleven"]
    assert (memory.info().episode_count, memory.info().revision) == (2, 3)


def test_versions_within_one_request(memory):
    stored = memory.add_episodes([Episode(text, source_id="m1") for text in ("one", "two", "one")])
    assert stored.outcomes == ("added", "revised", "unchanged")
    assert stored[0].recorded_to == stored[1].recorded_from
    assert memory.episodes() == [stored[1]]


def test_a_source_id_stays_in_its_conversation(memory):
    memory.add_episodes([Episode("hi", source_id="m1", conversation="a")])
    for padding in (1, 700):
        with pytest.raises(InvalidArgumentError) as failure:
            memory.add_episodes([Episode("fine")] * padding + [Episode("hi", source_id="m1", conversation="b")])
        assert (failure.value.reason, failure.value.field) == ("SOURCE_ID_REUSED", f"episodes[{padding}].source_id")
    assert len(memory.episodes()) == 1


def test_a_request_id_gets_the_first_answer_again(server, memory):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: memory.add_episodes([Episode("once")], request_id="r1"), range(8)))
    server.restart()
    answers.append(memory.add_episodes([Episode("once")], request_id="r1"))
    assert {(answer[0].id, answer.outcomes, answer.revision) for answer in answers} == {
        (answers[0][0].id, ("added",), 1)
    }
    with pytest.raises(InvalidArgumentError) as failure:
        memory.add_episodes([Episode("something else")], request_id="r1")
    assert failure.value.reason == "REQUEST_ID_REUSED"
    assert len(memory.episodes()) == 1


def test_any_number_of_episodes_go_in_and_come_back_in_order(start, database_url):
    with Client(start(database_url=database_url).address) as client:
        memory = client.space("many")
        episodes = [Episode(f"note {n}", conversation=f"c{n % 2}") for n in range(2300)]
        stored = memory.add_episodes(iter(episodes), request_id="import")
        assert memory.add_episodes(episodes, request_id="import") == stored
        assert memory.episodes() == stored
        assert memory.episodes(conversation="c1") == stored[1::2]

        large = [Episode(letter * 2**21) for letter in "abc"]
        assert client.space("large").add_episodes(large) == client.space("large").episodes()


def test_lists_are_paged_with_tokens_bound_to_their_request(server, client, memory):
    memory.add_episodes([Episode(f"note {n}") for n in range(3)])
    client.space("b").add_episodes([Episode("x")])
    with grpc.insecure_channel(server.address) as channel:
        stub = ingest_pb2_grpc.IngestServiceStub(channel)
        first = stub.ListEpisodes(ingest_pb2.ListEpisodesRequest(space="acme", page_size=2))
        last = stub.ListEpisodes(ingest_pb2.ListEpisodesRequest(space="acme", page_token=first.next_page_token))
        assert (len(first.episodes), last.episodes[0].text, last.next_page_token) == (2, "note 2", "")
        page = stub.ListSpaces(ingest_pb2.ListSpacesRequest(page_size=1))
        assert stub.ListSpaces(ingest_pb2.ListSpacesRequest(page_token=page.next_page_token)).spaces[0].name == "b"
        for wrong in ({"space": "b", "page_token": first.next_page_token}, {"page_token": "é"}, {"page_size": -1}):
            with pytest.raises(grpc.RpcError) as failure:
                stub.ListEpisodes(ingest_pb2.ListEpisodesRequest(**{"space": "acme"} | wrong))
            assert failure.value.code() == grpc.StatusCode.INVALID_ARGUMENT
