"""An old statement never comes alone: adds follow-ups to hits, and puts what changed a statement before it."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection

from everwhen.hosting.api import messages
from everwhen.hosting.api.moments import Moments
from everwhen.memory import precedence
from everwhen.memory.follow_ups import Relation
from everwhen.retrieval.query import Query
from everwhen.retrieval.shown import FollowUp, Shown
from everwhen.retrieval.threads import Threads, Unjudged
from everwhen.text.keys.characters import fold
from everwhen.text.sentences import sentences
from everwhen.text.words import content_words
from everwhen_client.v1 import core_pb2
from everwhen_client.v1 import retrieval_pb2 as pb

# A successor that is no hit itself takes the room of one only for the best few. Otherwise it is just a follow-up.
_LEADING = 2
_UNJUDGED = "No judge has read some of the follow-ups, so they may have changed what they follow without a mark."


class Following:
    """For one request. Without a `query`, no filter applies."""

    def __init__(
        self, connection: Connection, at: Moments, query: Query | None, unjudged: Mapping[int, Unjudged]
    ) -> None:
        self._query = query
        self._threads = {space.id: Threads(connection, space, at, unjudged.get(space.id)) for space in at.spaces}

    def follow(self, shown: Sequence[Shown]) -> None:
        for space_id, threads in self._threads.items():
            if own := [each for each in shown if each.space_id == space_id and each.hit.kind != core_pb2.KIND_SUMMARY]:
                threads.follow(own)
        for each in shown if self._query else ():
            each.follow_ups = [later for later in each.follow_ups if self._may_show(later.hit)]

    def arranged(self, shown: Sequence[Shown], query: Query) -> list[Shown]:
        """The hits with their follow-ups, each after those that have changed what the query asks about."""
        self.follow(shown)
        known = {(each.space_id, each.hit.id): each for each in shown}
        successors: dict[Shown, list[Shown]] = {}
        for place, older in enumerate(shown):
            for later in reversed([later for later in older.follow_ups if self._goes_first(later, older, query)]):
                key = older.space_id, later.hit.id
                may_join = len(known) < query.limit or (place < _LEADING and older not in successors)
                if newer := known.get(key) or (may_join and self._threads[older.space_id].as_hit(later)):
                    successors.setdefault(older, []).append(known.setdefault(key, newer))
        if not successors:
            return list(shown)
        placed = precedence.newer_first(shown, successors, query.limit)
        self.follow([each for each, _ in placed if each not in shown])
        for each, (score, relevance) in [(each, (place.hit.score, place.hit.relevance)) for each, place in placed]:
            if score != each.hit.score:
                each.hit.signals["follow_up"] = score - each.hit.score
                each.hit.score, each.hit.relevance = score, relevance
        return [each for each, _ in placed]

    def _may_show(self, hit: pb.Hit) -> bool:
        """These filters keep audiences apart, so nothing passes them by being a follow-up."""
        query = self._query
        return query is None or (
            (not query.speakers or fold(hit.speaker) in map(fold, query.speakers))
            and (not query.conversations or hit.conversation in query.conversations)
            and all(hit.metadata.get(key) == value for key, value in query.metadata.items())
        )

    def _goes_first(self, later: FollowUp, older: Shown, query: Query) -> bool:
        hit, said = later.hit, later.hit.occurred_at.ToMicroseconds()
        is_admitted = (
            (not query.kinds or messages.KINDS[hit.kind] in query.kinds)
            and (query.occurred_from is None or said >= query.occurred_from)
            and (query.occurred_to is None or said < query.occurred_to)
            and (query.archived or not hit.archived)
        )
        asks_about_before = query.period is not None and query.period[1] <= later.link.since
        if not later.marks or not is_admitted or asks_about_before:
            return False
        if older.hit.kind == core_pb2.KIND_FACT:
            return not older.is_defended
        return older.hit.partial or _bears_on(query.text, older.hit.text, later.link.older_span)


def _bears_on(query: str, text: str, span: tuple[int, int]) -> bool:
    """Unless another sentence of the turn has far more of the query's words than the one that was changed."""
    asked = set(content_words(query))
    best = max((len(asked.intersection(content_words(each))) for each in sentences(text)), default=0)
    return 2 * len(asked.intersection(content_words(text[slice(*span)]))) >= best


def notices(shown: Sequence[Shown]) -> list[core_pb2.Notice]:
    is_unjudged = any(later.link.relation == Relation.UNJUDGED for each in shown for later in each.follow_ups)
    return [core_pb2.Notice(missing="judge", message=_UNJUDGED)] * is_unjudged
