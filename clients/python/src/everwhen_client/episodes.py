"""Adding and reading episodes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import Literal

from everwhen_client import batches, plans, wire
from everwhen_client.errors import Reason, invalid
from everwhen_client.plans import Plan, call
from everwhen_client.v1 import core_pb2
from everwhen_client.v1 import ingest_pb2 as pb
from everwhen_client.values import FrozenDict, Results, StrEnum


class Role(StrEnum):
    USER = "user"
    ASSISTANT = "assistant"
    SYSTEM = "system"
    TOOL = "tool"


class Outcome(StrEnum):
    """What a write did with an episode."""

    ADDED = "added"
    REVISED = "revised"
    UNCHANGED = "unchanged"
    ERASED = "erased"
    """Its source id was erased earlier, so it was not stored, and has no id."""


@dataclass(frozen=True)
class Episode:
    """Something that happened or was said. Only `text` is required, and the server sets the last four fields."""

    text: str
    _: KW_ONLY
    speaker: str | None = None
    role: Role | str | None = Role.USER
    occurred_at: datetime | None = None
    conversation: str | None = None
    source_id: str | None = None
    metadata: Mapping[str, str] | None = field(default_factory=FrozenDict)
    vector: Sequence[float] | None = field(default=None, repr=False, compare=False)
    extract: bool | None = field(default=None, repr=False, compare=False)
    """False keeps its facts and names from being extracted."""
    versioning: Literal["by_text", "by_time", "current"] | None = field(default=None, repr=False, compare=False)
    """For a `source_id` that is stored. With "current", the text of an earlier version is a new one, and no replay."""
    id: str = ""
    version: int = 0
    recorded_from: datetime | None = None
    recorded_to: datetime | None = None


@dataclass(frozen=True, eq=False)
class StoredEpisodes(Results[Episode]):
    """The stored episodes, in the order given, with what was done to each and the space's revision afterwards."""

    outcomes: tuple[Outcome, ...]
    revision: int
    space_uid: str | None = None


def _read_episode(message: core_pb2.Episode, text: str = "") -> Episode:
    if not message.id:
        return Episode(text)
    occurred_at = wire.moment(message.occurred_at, message.utc_offset_seconds)
    only_sent = {"vector": None, "extract": None, "versioning": None}
    return wire.read(Episode, message, text=text or message.text, occurred_at=occurred_at, **only_sent)


def _messages(episodes: Iterable[Episode]) -> Iterator[core_pb2.Episode]:
    if isinstance(episodes, str) or not isinstance(episodes, Iterable):
        raise invalid("episodes", "must be a list of Episode")
    here = datetime.now().astimezone()
    for number, episode in enumerate(episodes):
        if not isinstance(episode, Episode):
            raise invalid(f"episodes[{number}]", f"must be an Episode, not {type(episode).__name__}")
        yield wire.build(
            core_pb2.Episode,
            f"episodes[{number}].",
            text=episode.text,
            speaker=episode.speaker,
            role=episode.role,
            occurred_at=episode.occurred_at,
            utc_offset_seconds=wire.utc_offset(episode.occurred_at or here),
            time_zone=wire.time_zone(episode.occurred_at or here),
            conversation=episode.conversation,
            source_id=episode.source_id,
            metadata=episode.metadata or None,
            vector=episode.vector,
            extract=episode.extract,
            versioning=episode.versioning,
        )


def _check_sources(messages: Iterable[core_pb2.Episode]) -> None:
    """The server sees one request at a time, and so cannot find this clash before the first is stored."""
    conversations: dict[str, str] = {}
    for number, message in enumerate(messages):
        source, conversation = message.source_id, message.conversation
        if source and conversations.setdefault(source, conversation) != conversation:
            field = f"episodes[{number}].source_id"
            raise invalid(field, "already belongs to another conversation", Reason.SOURCE_ID_REUSED)


def _outcomes(responses: Iterable[pb.AddEpisodesResponse]) -> tuple[Outcome, ...]:
    return tuple(wire.enum_value(Outcome, pb.Outcome.DESCRIPTOR, code) for each in responses for code in each.outcomes)


def add_episodes(
    space: str,
    episodes: Iterable[Episode],
    *,
    bulk: bool = False,
    space_uid: str | None = None,
    request_id: str | None = None,
) -> Plan[StoredEpisodes]:
    """Store any number of episodes. If one is refused, none is stored.

    Many episodes travel in several requests, so an outage can leave a first part stored. Calling again with the
    same episodes and the same `request_id`, or with source ids, adds only the rest.

    `bulk` is for imports: however few the episodes, the call does not wait for their vectors, and live writes get
    theirs first. With the `space_uid` of an earlier result, it is a `NotFoundError` if that space has been deleted.
    """
    messages = list(_messages(episodes))
    _check_sources(messages)
    request = plans.write(pb.AddEpisodesRequest, request_id, space=space, bulk=bulk, space_uid=space_uid)
    responses = yield from batches.write(request, "episodes", messages, pb.AddEpisodesResponse)
    stored = (message for response in responses for message in response.episodes)
    return StoredEpisodes(
        tuple(_read_episode(message, sent.text) for message, sent in zip(stored, messages, strict=True)),
        tuple(dict.fromkeys(wire.notices(notice for response in responses for notice in response.notices))),
        _outcomes(responses),
        responses[-1].revision,
        responses[-1].space_uid or None,
    )


def preview_episodes(space: str, episodes: Iterable[Episode]) -> Plan[tuple[Outcome, ...]]:
    """What `add_episodes` would do with each. Nothing is stored, so a repeat far down the list may count as added."""
    messages = list(_messages(episodes))
    _check_sources(messages)
    request = wire.build(pb.AddEpisodesRequest, space=space, dry_run=True)
    return _outcomes((yield from batches.write(request, "episodes", messages, pb.AddEpisodesResponse)))


def episode(space: str, episode_id: str, *, known_at: datetime | None = None) -> Plan[Episode]:
    """The latest version of an episode, now or at `known_at`."""
    request = wire.build(pb.GetEpisodeRequest, space=space, id=episode_id, known_at=known_at)
    return _read_episode((yield from call(request, pb.GetEpisodeResponse)).episode)


def episodes(space: str, *, conversation: str | None = None, known_at: datetime | None = None) -> Plan[list[Episode]]:
    """Every episode, or those of one conversation, in the order of their first arrival."""
    request = wire.build(pb.ListEpisodesRequest, space=space, conversation=conversation, known_at=known_at)
    return plans.pages(request, pb.ListEpisodesResponse, lambda page: map(_read_episode, page.episodes))
