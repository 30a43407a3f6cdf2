"""Decisions that the newer replaces the older. The ends follow from the claims that still count."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from everwhen.memory.changes import Change, TurnsBody
from everwhen.memory.claims import Claim, Stance
from everwhen.memory.instants import Instant


def turns_in_force(changes: Sequence[Change]) -> list[tuple[Change, TurnsBody]]:
    """Each decision among `changes`, which are in force and in order, with the corrections of its claims joined in."""
    found: list[tuple[Change, TurnsBody]] = []
    for change in changes:
        if turns := change.body.get("turns"):
            found.append((change, TurnsBody(claims=[*turns["claims"]], spared=[[*each] for each in turns["spared"]])))
        if wrong := set(change.body.get("inherits", ())):
            for group in (group for _, each in found for group in (each["claims"], *each["spared"])):
                group += [change.body["adds"]] if wrong.intersection(group) else []
    return found


def handovers(turns: TurnsBody, live: Iterable[Claim]) -> Iterator[tuple[str, Instant]]:
    """Each side that ends, and when."""
    named, spared = set(turns["claims"]), [set(group) for group in turns["spared"]]
    taking = (claim for claim in live if claim.revision in named and claim.stance in (Stance.HOLDS, Stance.MARKER))
    running: set[tuple[str, frozenset[int]]] = set()
    for start, together in groupby(sorted(taking, key=lambda c: c.valid_from), key=lambda c: c.valid_from):
        new = {(c.side, frozenset(n for n, group in enumerate(spared) if c.revision in group)) for c in together}
        ended = {
            (side, groups)
            for side, groups in running
            if any(side != other and not groups & others for other, others in new)
        }
        yield from ((side, start) for side, _ in ended)
        running = running - ended | new
