"""The order of hits on one matter, where the rules of memory outweigh small differences in score."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

# Facts match alike if the query's words single out neither, and their scores are this close.
_ALIKE_WORDS = 0.8
_ALIKE_SCORES = 0.75


@dataclass(eq=False)
class Ranked(Generic[T]):
    """A hit. A fact that belongs to a slot has `slot`, and its `Fact.rank`."""

    item: T
    score: float
    signals: dict[str, float]
    slot: Hashable | None = None
    rank: tuple[bool, int, int] = (False, 0, 0)
    disputed: bool = False
    outdated_in: Sequence[Hashable] = ()
    """Of an episode: the slots in which what it says has been replaced."""

    @property
    def words(self) -> float:
        return self.signals.get("keyword", 0.0) + self.signals.get("fuzzy", 0.0)

    def rescore(self, score: float) -> None:
        """The difference is booked as a signal, so that the signals still add up."""
        if score != self.score:
            self.signals["slot"] = self.signals.get("slot", 0.0) + score - self.score
            self.score = score


def arranged(hits: Sequence[Ranked[T]], limit: int) -> list[Ranked[T]]:
    """Disputed facts stand together at the best one's place, and facts that match alike trade places, newer first.

    A current fact comes before the episodes that state what it replaced. `hits` come best first, and leave so.
    """
    best_outdated = {slot: hit.score for hit in reversed(hits) for slot in hit.outdated_in}
    for hit in hits:
        hit.rescore(max(hit.score, best_outdated.get(hit.slot, hit.score)))
    hits = sorted(hits, key=lambda hit: (-hit.score, hit.slot not in best_outdated))
    slots: dict[Hashable, list[Ranked[T]]] = defaultdict(list)
    for hit in hits:
        if hit.slot is not None:
            slots[hit.slot, hit.disputed].append(hit)
    places = {hit: [hit] for hit in hits}
    for members in slots.values():
        if members[0].disputed:
            places |= {hit: [] for hit in members} | {members[0]: sorted(members, key=lambda hit: hit.rank)}
        else:
            for group in _alike(members):
                places |= {
                    hit: [taker] for hit, taker in zip(group, sorted(group, key=lambda hit: hit.rank), strict=True)
                }
    scored = [(taker, hit.score) for hit in hits for taker in places[hit]][:limit]
    for taker, score in scored:
        taker.rescore(score)
    return [taker for taker, _ in scored]


def newer_first(hits: Sequence[T], successors: Mapping[T, Sequence[T]], limit: int) -> list[tuple[T, T]]:
    """Each hit after its `successors`, which are latest first and need not be hits. Each comes with the hit whose
    place it has.

    A hit is not pushed beyond the limit by its own successors, unless there is room for only one.
    """
    places: dict[T, T] = {}
    begun: set[T] = set()

    def put(item: T, place: T, room: int) -> None:
        begun.add(item)
        for newer in successors.get(item, ()):
            if newer not in begun and (len(places) < room - 1 or not places):
                put(newer, place, room - 1)
        places[item] = place

    for hit in hits:
        if hit not in begun:
            put(hit, hit, limit)
    return list(places.items())[:limit]


def _alike(members: Sequence[Ranked[T]]) -> list[list[Ranked[T]]]:
    groups: list[list[Ranked[T]]] = []
    for hit in members:
        best = groups[-1][0] if groups else None
        words = sorted((hit.words, best.words if best else 0.0))
        if (
            best
            and words[0] >= _ALIKE_WORDS * words[1]
            and best.score - hit.score <= (1 - _ALIKE_SCORES) * abs(best.score)
        ):
            groups[-1].append(hit)
        else:
            groups.append([hit])
    return groups
