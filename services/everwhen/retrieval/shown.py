"""Items as hits, each with the row whose text it shows."""

from dataclasses import dataclass, field
from typing import NamedTuple

from everwhen.hosting.api import messages
from everwhen.memory.episodes import Episode
from everwhen.memory.follow_ups import Link
from everwhen.memory.summaries import Summary
from everwhen.store.spaces import Space
from everwhen_client.v1 import core_pb2
from everwhen_client.v1 import retrieval_pb2 as pb

_WHOLE_CHARACTERS = 1200


class FollowUp(NamedTuple):
    """It `marks` the statement before it if it challenges that, and has taken effect."""

    revision: int
    hit: pb.Hit
    link: Link
    marks: bool


@dataclass(eq=False)
class Shown:
    space_id: int
    revision: int
    hit: pb.Hit
    follow_ups: list[FollowUp] = field(default_factory=list)
    is_defended: bool = False
    """A pinned or protected fact that a follow-up challenges. It stays first."""

    def message(self) -> pb.Hit:
        """The hit with its follow-ups."""
        if not self.follow_ups:
            return self.hit
        whole = pb.Hit(follow_ups=[each.hit for each in self.follow_ups])
        whole.MergeFrom(self.hit)
        return whole


def episode_hit(space: Space, episode: Episode, span: tuple[int, int], outdated: bool) -> pb.Hit:
    partial = len(episode.text) > _WHOLE_CHARACTERS and span != (0, len(episode.text))
    return pb.Hit(
        id=episode.id,
        kind=core_pb2.KIND_EPISODE,
        space=space.name,
        text=episode.text[slice(*span)] if partial else episode.text,
        partial=partial,
        source_id=episode.source_id,
        speaker=episode.speaker,
        role=messages.ROLES[episode.role],
        conversation=episode.conversation,
        occurred_at=messages.timestamp(episode.occurred_at),
        utc_offset_seconds=episode.utc_offset,
        metadata=episode.metadata,
        outdated=outdated,
    )


def summary_hit(space: Space, summary: Summary) -> pb.Hit:
    return pb.Hit(
        id=summary.id,
        kind=core_pb2.KIND_SUMMARY,
        space=space.name,
        text=summary.text,
        conversation=summary.about if summary.scope == "conversation" else "",
        occurred_at=messages.timestamp(summary.occurred_at),
    )


def fact_hit(space: Space, fact: core_pb2.Fact) -> pb.Hit:
    return pb.Hit(
        id=fact.id,
        kind=core_pb2.KIND_FACT,
        space=space.name,
        text=fact.text,
        occurred_at=fact.valid_from,
        fact=fact,
        disputed=fact.disputed,
    )
