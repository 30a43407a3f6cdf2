import math
from datetime import UTC, datetime

import grpc
import pytest

from everwhen import Episode, InvalidArgumentError, Reason
from everwhen_client.v1 import core_pb2, error_reason_pb2, ingest_pb2

BAD_EPISODES = [
    ("text", {"text": ""}),
    ("text", {"text": " \n\u3000"}),
    ("text", {"text": "a\0b"}),
    ("text", {"text": "half a pair \ud83d"}),
    ("text", {"text": b"bytes"}),
    ("text", {"text": None}),
    ("text", {"text": "é" * (2**20 + 1)}),
    ("text", {"text": "x" * 70_000_000}),
    ("speaker", {"speaker": "x" * 257}),
    ("speaker", {"speaker": "\0"}),
    ("role", {"role": "narrator"}),
    ("occurred_at", {"occurred_at": datetime(2026, 1, 1)}),  # noqa: DTZ001
    ("occurred_at", {"occurred_at": "yesterday"}),
    ("occurred_at", {"occurred_at": datetime.max.replace(tzinfo=UTC)}),
    ("occurred_at", {"occurred_at": datetime.min.replace(tzinfo=UTC)}),
    ("conversation", {"conversation": "x" * 513}),
    ("source_id", {"source_id": "a\0"}),
    ("source_id", {"source_id": 7}),
    ("metadata", {"metadata": {"n": 1}}),
    ("metadata", {"metadata": {"": "x"}}),
    ("metadata", {"metadata": {"k": "\0"}}),
    ("metadata", {"metadata": {"k": "\udc00"}}),
    ("metadata", {"metadata": {"k": "x" * 16384}}),
    ("metadata", {"metadata": {str(n): "" for n in range(65)}}),
    ("vector", {"vector": []}),
    ("vector", {"vector": [1.0] * 383}),
    ("vector", {"vector": [0.0] * 384}),
    ("vector", {"vector": [math.nan] + [1.0] * 383}),
    ("vector", {"vector": [1e300] * 384}),
    ("vector", {"vector": ["1"] * 384}),
]


@pytest.mark.parametrize(("field", "values"), BAD_EPISODES, ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_episode_is_named_and_nothing_is_stored(space, field, values):
    with pytest.raises(InvalidArgumentError) as failure:
        space.add_episodes([Episode("fine"), Episode(**{"text": "x"} | values)])
    assert failure.value.field == f"episodes[1].{field}"
    assert str(failure.value).startswith(failure.value.field)
    assert space.info().revision == 0


@pytest.mark.parametrize("last", [Episode(""), Episode("x", source_id="m", conversation="b")])
def test_a_fault_in_a_later_part_of_a_large_batch_stores_no_earlier_part(space, last):
    with pytest.raises(InvalidArgumentError, match=r"^episodes\[1201\]\."):
        space.add_episodes([Episode("x", source_id="m", conversation="a"), *[Episode("fine")] * 1200, last])
    assert space.info().revision == 0


@pytest.mark.parametrize("name", ["", "../x", "a/b", ".", "a b", "a\n", "a\0", "x" * 129, "\ud800", None])
def test_a_bad_space_name_is_refused_everywhere(shared_client, name):
    memory = shared_client.space(name)
    calls = [lambda: memory.add_episodes([Episode("x")]), lambda: memory.search("x"), lambda: next(memory.watch())]
    for call in (*calls, memory.episodes, memory.info, memory.settle):
        with pytest.raises(InvalidArgumentError, match=r"^space"):
            call()


@pytest.mark.parametrize(
    "options",
    [
        {"limit": -1},
        {"limit": 2**40},
        {"mode": "slow"},
        {"kinds": ["rumour"]},
        {"vector": [1.0]},
        {"vector": [math.inf] * 384},
        {"disabled_signals": ["luck"]},
        {"occurred_to": datetime(2026, 1, 1, tzinfo=UTC), "occurred_from": datetime(2026, 1, 1, tzinfo=UTC)},
    ],
)
def test_a_bad_search_option_is_named(space, options):
    with pytest.raises(InvalidArgumentError) as failure:
        space.search("x", **options)
    assert failure.value.field == next(iter(options))


def add_request(**episode):
    request = ingest_pb2.AddEpisodesRequest(space="raw", episodes=[{"text": "a"}, core_pb2.Episode(**episode)])
    return request.SerializeToString()


@pytest.mark.parametrize(
    ("field", "data"),
    [
        ("episodes[1].text", add_request(text="??").replace(b"??", b"\xff\xfe")),
        ("episodes[1].metadata", add_request(text="a", metadata={"k": "??"}).replace(b"??", b"\xff\xfe")),
        ("episodes[1].occurred_at", add_request(text="a", occurred_at={"seconds": 2**62})),
        ("episodes[1].occurred_at", add_request(text="a", occurred_at={"nanos": -1})),
        ("episodes[1].utc_offset_seconds", add_request(text="a", utc_offset_seconds=86400)),
        ("episodes[1].role", add_request(text="a", role=99)),
        ("episodes", ingest_pb2.AddEpisodesRequest(space="raw", episodes=[{"text": "a"}] * 1001).SerializeToString()),
        ("request", b"\xff\xff\xff"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_only_another_client_could_send(shared_client, field, data):
    with grpc.insecure_channel(shared_client.address) as channel, pytest.raises(grpc.RpcError) as failure:
        channel.unary_unary("/everwhen.v1.IngestService/AddEpisodes")(data)
    assert failure.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert failure.value.details().startswith(f"{field} ")
    assert shared_client.space("raw").episodes() == []


def test_the_reasons_are_those_of_the_api():
    documented = {name.removeprefix("ERROR_REASON_") for name in error_reason_pb2.ErrorReason.keys()}  # noqa: SIM118
    assert documented == {"UNSPECIFIED", *Reason}
