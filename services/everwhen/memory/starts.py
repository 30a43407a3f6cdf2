"""Where a claim begins whose text gives its start as a period, such as "this year" or "from today".

It begins with the period, unless the slot has a claim within the period that was told earlier. A change lies after
what it changes, so it then begins at the latest moment that its words allow.
"""

from bisect import bisect_left, insort
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import groupby

from everwhen.memory.claims import Claim, Stance
from everwhen.memory.instants import DAY, SECOND, Instant


def _told_at(claim: Claim) -> Instant:
    return claim.valid_from if claim.told_at is None else claim.told_at


def moved(live: Iterable[Claim], pinned_at: Mapping[int, int]) -> list[Claim]:
    """Those of some claims that bear on each other which begin later than their periods do, with their new starts.

    `pinned_at` has the revision at which each pinned claim was pinned. What was recorded after that does not move it.
    """
    claims = sorted((claim for claim in live if claim.stance != Stance.BLANK), key=_told_at)
    earlier, found = _Earlier(), list[Claim]()
    for _, together in groupby(claims, key=_told_at):
        placed = [(claim, _start_of(claim, earlier, pinned_at.get(claim.revision))) for claim in together]
        for claim, start in placed:
            earlier.add(claim, start)
            found += [replace(claim, valid_from=start)] if start != claim.valid_from else []
    return found


class _Earlier:
    """The claims told so far, by their starts. Of those that say the same from one start, the first stands for all."""

    def __init__(self) -> None:
        self.starts: list[Instant] = []
        self.claims: dict[Instant, dict[tuple[str, str], Claim]] = {}

    def add(self, claim: Claim, start: Instant) -> None:
        if start not in self.claims:
            insort(self.starts, start)
        self.claims.setdefault(start, {}).setdefault((claim.side, claim.stance), claim)


def _start_of(claim: Claim, earlier: _Earlier, pinned_at: int | None) -> Instant:
    if claim.begins_by is None or claim.told_at is None:
        return claim.valid_from
    end = claim.begins_by if claim.valid_to is None else min(claim.begins_by, claim.valid_to)
    first, last = bisect_left(earlier.starts, claim.valid_from), bisect_left(earlier.starts, min(end, claim.told_at))
    for start in (earlier.starts[place] for place in reversed(range(first, last))):
        # Two accounts of a period that was over before either was told contradict each other, and neither changes it.
        others = [
            other
            for other in earlier.claims[start].values()
            if (start > claim.valid_from or _told_at(other) < end) and other.revision < (pinned_at or 2**63)
        ]
        if any((other.side, other.stance) != (claim.side, claim.stance) for other in others):
            # Noon of the period's last day is on that day whatever the clocks have done.
            latest = (claim.told_at,) if claim.told_at < end else (end - DAY // 2, end - SECOND, end - 1)
            return next((moment for moment in latest if moment > start), start)
        if others:
            return start
    return claim.valid_from
