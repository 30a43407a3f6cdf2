"""Follow-ups: later statements on the same matter as an earlier one. A link retires nothing; it marks and orders."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from everwhen.memory.changes import Body, LinkBody
from everwhen.memory.claims import Claim, Stance
from everwhen.memory.episodes import Episode
from everwhen.memory.instants import Instant
from everwhen.text.sentences import sentences

Span: TypeAlias = tuple[int, int]
"""A part of a text, in code points."""

MOST_SHOWN = 6
"""How many follow-ups come with one statement."""
MOST_STEPS = 32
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

    `id` and `revision` are those of the change that stored it. It `spares_facts` if its reader has itself said what
    becomes of the older turn's facts.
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
    spares_facts: bool = False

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


def link_between(first: tuple[Episode | Claim, Span], second: tuple[Episode | Claim, Span], relation: Relation) -> Link:
    """Of two parts of statements, in either order."""
    (older, older_span), (newer, newer_span) = sorted((first, second), key=lambda e: (time_of(e[0]), e[0].revision))
    return Link(older.revision, older_span, newer.revision, newer_span, time_of(newer), relation)


def is_near(cosine: float | None, coverage: float) -> bool:
    """Whether two texts seem to be on one matter, by their vectors and the share of words that one has of the other."""
    return coverage >= 0.05 or (cosine or 0) >= 0.35


def body_of(link: Link) -> Body:
    ends = [[link.older, *link.older_span], [link.newer, *link.newer_span]]
    own = LinkBody(ends=ends, since=link.since, relation=link.relation.value, sure=link.sure)
    return Body(link=own | {"spares_facts": True} if link.spares_facts else own)


def link_of(body: Body, change_id: str, revision: int) -> Link:
    own = body["link"]
    (older, a, b), (newer, c, d) = own["ends"]
    link = Link(older, (a, b), newer, (c, d), own["since"], Relation(own["relation"]), own["sure"], change_id, revision)
    return link._replace(spares_facts=own.get("spares_facts", False))


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def span_of(claim: Claim, text: str) -> Span:
    """The sentence of a turn that has the value of a claim which cites it, or else all of the turn."""
    own = next((each for each in sentences(text) if claim.value and claim.value.casefold() in each.casefold()), text)
    return text.index(own), text.index(own) + len(own)


def inherited(link: Link, text: str, claim: Claim, siblings: Sequence[Claim]) -> Link | None:
    """A link from a turn, as it counts for a claim that cites the turn. `siblings` are the others that do.

    If the linked part states several things, nothing tells which of them was changed.
    """
    part = text[slice(*link.older_span)].casefold()
    stated = {each.revision for each in (claim, *siblings) if (each.value or each.text).casefold() in part}
    others = {each.value_key for each in siblings if each.revision in stated} - {claim.value_key}
    if claim.revision not in stated and (stated or len(part) < len(text.strip())):
        return None
    return link.as_compatible() if others or link.spares_facts else link


def leads_on(link: Link) -> bool:
    """Whether a change to its newer end is one to its older end too."""
    return link.challenges or link.relation == Relation.SAME


def thread(first: Iterable[Link], links_from: Mapping[int, Sequence[Link]]) -> list[Link]:
    """The follow-ups of one statement, each once and in order of time: `first`, and what has changed those since.

    One that is reached through others is given as a link from the statement itself.
    """
    reached: dict[int, Link] = {}
    waiting = [(link, True) for link in first]
    shown: set[int] = set()
    while waiting:
        link, is_shown = waiting.pop()
        shown |= {link.newer} if is_shown else set()
        if link.newer in reached and _weight(reached[link.newer]) >= _weight(link):
            continue
        reached[link.newer] = link
        for later in filter(leads_on, links_from.get(link.newer, ())):
            onward = later._replace(older=link.older, older_span=link.older_span, sure=later.sure and link.sure)
            if not leads_on(link) or not overlap(link.newer_span, later.older_span):
                # It changes the follow-up and not the statement, and comes along since no old statement comes alone.
                onward = onward._replace(relation=Relation.COMPATIBLE, sure=False)
            # A repeat of a repeat is only passed through.
            waiting.append((onward, later.challenges))
    return sorted((reached[key] for key in shown), key=lambda link: (link.since, link.newer))


def _weight(link: Link) -> tuple[bool, bool, bool]:
    return link.challenges, link.sure, leads_on(link)


def most_telling(links: Sequence[Link], holds: Callable[[Link], bool]) -> list[Link]:
    """Of too many, the latest challenges and then the latest others. They stay in order of time."""
    kept = set(sorted(links, key=lambda link: (link.challenges and holds(link), link.since))[-MOST_SHOWN:])
    return [link for link in links if link in kept]
