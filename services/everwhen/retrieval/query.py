"""A search request, checked and in the core's terms, and the core's hits with their relevance."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from everwhen import _core
from everwhen.hosting.api import fields, messages
from everwhen.hosting.api.moments import Moments
from everwhen.hosting.auth.caller import Caller
from everwhen.memory import instants
from everwhen.memory.instants import Instant
from everwhen.memory.relevance import Evidence, relevances
from everwhen.store.spaces import SpaceName
from everwhen.text.dates import DateMention, query_period
from everwhen_client.errors import invalid
from everwhen_client.v1 import retrieval_pb2 as pb

Link: TypeAlias = tuple[int, int, int | None, float]

SIGNALS = (
    "keyword",
    "fuzzy",
    "vector",
    "context",
    "speaker",
    "date",
    "detail",
    "recency",
    "fact",
    "graph",
    "usefulness",
)

SHORTLIST = 40
"""How many hits precise mode reads."""

_MODES: dict[int, str] = {pb.MODE_UNSPECIFIED: "fast", pb.MODE_FAST: "fast", pb.MODE_PRECISE: "precise"}
_SPACES = 32
# A fact just beyond the limit may take the place of an older one in its slot.
_SPARE_HITS = 10
# A longer query is valid, and is read this far.
_QUERY_CHARACTERS = 16_000


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    at: Moments
    limit: int
    kinds: list[Literal["episode", "fact", "summary"]]
    occurred_from: Instant | None
    occurred_to: Instant | None
    speakers: list[str]
    conversations: list[str]
    metadata: dict[str, str]
    archived: bool
    is_precise: bool
    min_relevance: float
    date: DateMention | None
    disabled: list[str]

    @property
    def period(self) -> tuple[Instant, Instant] | None:
        if self.date is None:
            return None
        start, end = (instants.from_datetime(moment) for moment in (self.date.period_from, self.date.period_to))
        return max(start, instants.EARLIEST), min(end, instants.LATEST)

    def admits_any(self, kind: Literal["fact", "summary"]) -> bool:
        """Whether every item of this kind that holds at the two moments passes the filters."""
        narrowed = self.speakers or self.conversations or self.metadata or (self.kinds and kind not in self.kinds)
        return not narrowed and self.occurred_from is None and self.occurred_to is None

    def respelt(self, indexes: list[_core.Index]) -> str:
        """For the embedder, which makes nothing of a misspelt word. The core matches those by itself."""
        if "fuzzy" in self.disabled or not (right := dict(_core.respellings(indexes, self.text, self.at.valid_at))):
            return self.text

        def mended(word: re.Match[str]) -> str:
            spelling = right.get(word[0].lower(), word[0])
            return spelling.capitalize() if word[0].istitle() else spelling

        return re.sub(r"\w+", mended, self.text)

    def run(self, indexes: list[_core.Index], vector: bytes | None, linked: list[Link]) -> tuple[list[_core.Hit], int]:
        """The hits, and the number of items among which they were found."""
        if not indexes:
            return [], 0
        limit = self.limit + (_SPARE_HITS if not self.kinds or "fact" in self.kinds else 0)
        hits = _core.search(
            indexes,
            self.text,
            now=self.at.valid_at,
            valid_at=self.at.valid_at if self.at.travels else None,
            known_at=self.at.known_at,
            limit=max(limit, SHORTLIST) if self.is_precise else limit,
            vector=vector,
            kinds=self.kinds,
            occurred_from=self.occurred_from,
            occurred_to=self.occurred_to,
            speakers=self.speakers,
            conversations=self.conversations,
            metadata=self.metadata,
            archived=self.archived,
            period=self.period,
            linked=linked,
            disabled=self.disabled,
        )
        return hits, sum(map(len, indexes))


def read_spaces(request: pb.SearchRequest, caller: Caller) -> list[SpaceName]:
    if not request.spaces:
        raise invalid("spaces", "must name at least one space")
    fields.at_most(request.spaces, "spaces", _SPACES)
    return list(dict.fromkeys(caller.space(name, f"spaces[{number}]") for number, name in enumerate(request.spaces)))


def read_query(request: pb.SearchRequest, at: Moments) -> Query:
    """A date in the query, such as "yesterday", counts from the moment that is searched."""
    fields.optional_text(request.reference, "reference", fields.ID_BYTES)
    fields.at_most(request.speakers, "speakers", fields.BATCH_ITEMS)
    fields.at_most(request.conversations, "conversations", fields.BATCH_ITEMS)
    if not 0 <= request.min_relevance <= 1:
        raise invalid("min_relevance", "must be from 0 to 1")
    if not set(request.disabled_signals) <= set(SIGNALS):
        raise invalid("disabled_signals", f"may hold only {', '.join(SIGNALS)}")
    start, end = fields.instant(request, "occurred_from"), fields.instant(request, "occurred_to")
    if start is not None and end is not None and end <= start:
        raise invalid("occurred_to", "must be after occurred_from")
    text = request.query[:_QUERY_CHARACTERS]
    offset = fields.utc_offset(request.utc_offset_seconds, "utc_offset_seconds")
    today = instants.to_datetime(at.valid_at, offset, fields.time_zone(request.time_zone, "time_zone"))
    return Query(
        text=text,
        at=at,
        limit=fields.size(request.limit, "limit", default=10),
        kinds=[fields.choice(kind, "kinds", messages.KINDS) for kind in request.kinds],
        occurred_from=start,
        occurred_to=end,
        speakers=list(request.speakers),
        conversations=list(request.conversations),
        metadata=fields.metadata(request.metadata, "metadata"),
        archived=request.include_archived,
        is_precise=fields.choice(request.mode, "mode", _MODES) == "precise",
        min_relevance=request.min_relevance,
        date=None if "date" in request.disabled_signals else query_period(text, today),
        disabled=list(request.disabled_signals),
    )


class Found(NamedTuple):
    """`space` is a position among the searched spaces, and `key` the item's revision."""

    space: int
    key: int
    score: float
    span: tuple[int, int]
    signals: dict[str, float]
    relevance: float
    before: int | None
    """The key of the turn before it, if the query admits that."""


def rated(hits: Sequence[_core.Hit], items: int, least: float) -> list[Found]:
    shares = [dict(hit.signals) for hit in hits]
    evidence = [
        Evidence(hit.score, hit.cosine, hit.coverage, "date" in own) for hit, own in zip(hits, shares, strict=True)
    ]
    rows = zip(hits, shares, relevances(evidence, items), strict=True)
    kept = (row for row in rows if row[2] >= least)
    return [Found(hit.index, hit.key, hit.score, hit.span, own, chance, hit.before) for hit, own, chance in kept]
