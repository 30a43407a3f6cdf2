"""Follow-ups: later statements on the same matter as an earlier one. A link retires nothing; it marks and orders."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from everwhen.memory.changes import Body, LinkBody
from everwhen.memory.claims import Claim, Stance
from everwhen.memory.episodes import Episode
from everwhen.memory.instants import Instant

Span: TypeAlias = tuple[int, int]
"""A part of a text, in code points."""

MOST_SHOWN = 6
"""How many follow-ups come with one statement."""
MOST_STEPS = 12
"""How many links in a row are followed. A matter that has changed more often has its latest among the hits anyway."""


class Relation(StrEnum):
    """What the newer statement does to the older."""

    UNJUDGED = "unjudged"
    COMPATIBLE = "compatible"
    SAME = "same"
    CHANGES = "changes"
    CONTRADICTS = "contradicts"


_CHALLENGES = Relation.CHANGES, Relation.CONTRADICTS


class Link(NamedTuple):
    """Its ends are the revisions of episode versions or claims. `since` is when the newer was said, or holds from.

    `id` and `revision` are those of the change that stored it.
    """

    older: int
    older_span: Span
    newer: int
    newer_span: Span
    since: Instant
    relation: Relation
    sure: bool = False
    id: str = ""
    revision: int = 0

    @property
    def challenges(self) -> bool:
        return self.relation in _CHALLENGES

    def as_compatible(self) -> "Link":
        return self._replace(relation=Relation.COMPATIBLE, sure=False) if self.challenges else self


def is_statement(item: Episode | Claim) -> bool:
    """A user's turn, or a caller's claim. An extracted claim has the follow-ups of its turn."""
    if isinstance(item, Episode):
        return item.role == "user" and item.recorded_to is None
    return item.stance == Stance.HOLDS and not item.extracted


def time_of(item: Episode | Claim) -> Instant:
    return item.occurred_at if isinstance(item, Episode) else item.valid_from


def is_near(cosine: float | None, coverage: float) -> bool:
    """Whether two texts seem to be on one matter, by their vectors and the share of words that one has of the other."""
    return coverage >= 0.3 if cosine is None else cosine + coverage >= 0.6


def body_of(link: Link) -> Body:
    ends = [[link.older, *link.older_span], [link.newer, *link.newer_span]]
    return Body(link=LinkBody(ends=ends, since=link.since, relation=link.relation.value, sure=link.sure))


def link_of(body: Body, change_id: str, revision: int) -> Link:
    own = body["link"]
    (older, a, b), (newer, c, d) = own["ends"]
    return Link(older, (a, b), newer, (c, d), own["since"], Relation(own["relation"]), own["sure"], change_id, revision)


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def states(text: str, span: Span, claim: Claim) -> bool:
    """Whether this part of the turn that a claim cites is what the claim rests on."""
    part = text[slice(*span)]
    return len(part) >= len(text.strip()) or (claim.value or claim.text).casefold() in part.casefold()


def leads_on(link: Link) -> bool:
    """Whether a change to its newer end is one to its older end too."""
    return link.challenges or link.relation == Relation.SAME


def thread(first: Iterable[Link], links_from: Mapping[int, Sequence[Link]]) -> list[Link]:
    """The follow-ups of one statement, each once and in order of time: `first`, and what has changed those since.

    One that is reached through others is given as a link from the statement itself.
    """
    reached: dict[int, Link] = {}
    waiting = list(first)
    while waiting:
        link = waiting.pop()
        if link.newer in reached and _weight(reached[link.newer]) >= _weight(link):
            continue
        reached[link.newer] = link
        for later in links_from.get(link.newer, ()) if leads_on(link) else ():
            if later.challenges and overlap(link.newer_span, later.older_span):
                is_sure = later.sure and link.sure
                waiting.append(later._replace(older=link.older, older_span=link.older_span, sure=is_sure))
    return sorted(reached.values(), key=lambda link: (link.since, link.newer))


def _weight(link: Link) -> tuple[bool, bool, bool]:
    return link.challenges, link.sure, leads_on(link)


def most_telling(links: Sequence[Link], holds: Callable[[Link], bool]) -> list[Link]:
    """Of too many, the latest challenges and then the latest others. They stay in order of time."""
    kept = set(sorted(links, key=lambda link: (link.challenges and holds(link), link.since))[-MOST_SHOWN:])
    return [link for link in links if link in kept]
