"""The lines of runs' reports that lose their text: merge proposals, and what dry runs have quoted."""

from collections.abc import Callable

from sqlalchemy import Connection

from everwhen.memory.reporting import MERGE_PROPOSED, Line, names_in
from everwhen.naming import Finding
from everwhen.store import changes, names, runs
from everwhen.store.erasure.scope import ASKED, Entry, Scope, Sort

_NAMED = "A run has proposed this merge, with a name of the subject."
_LOST = "A run has proposed this merge, with a name that only erased items have."


def _entry(place: tuple[str, int], proposal: Line, why: str) -> Entry:
    return Entry(f"{place[0]}:proposal{place[1]}", Sort.MERGE, proposal.names, why)


def take_reports(connection: Connection, space_id: int, scope: Scope, naming: Callable[[str], Finding | None]) -> None:
    """Call it last. A quotation goes with the part that it quotes, and has no entry besides that part's."""
    if not (lines := runs.lines_with_text(connection, space_id)):
        return
    proposals = {place: line for place, line in lines.items() if line.operation == MERGE_PROPOSED}
    proposed = {name for line in proposals.values() for name in names_in(line)}
    lost = names.lost_with(connection, space_id, scope.gone | scope.changes, proposed) if proposed else set()
    for place, line in proposals.items():
        found, is_lost = naming(line.names), not lost.isdisjoint(names_in(line))
        entry = _entry(place, line, _LOST if is_lost else (found.doubt or _NAMED) if found else ASKED)
        is_doubtful = not is_lost and bool(found and found.doubt)
        if (found or is_lost or entry.id in scope.chosen) and scope.weigh(entry, is_doubtful=is_doubtful):
            scope.reported.add(place)
    texts = {part.text for part in scope.parts.values()}
    owners = {row.id for rows in (scope.claims, scope.blocks) for row in rows.values()}
    owners |= {change.id for change in changes.by_revisions(connection, space_id, scope.changes).values()}
    quotations = ((place, line) for place, line in lines.items() if place not in proposals)
    scope.reported |= {place for place, line in quotations if line.names in texts or line.item_id in owners}


def take_all(connection: Connection, space_id: int, scope: Scope) -> None:
    for place, line in runs.lines_with_text(connection, space_id).items():
        scope.reported.add(place)
        if line.operation == MERGE_PROPOSED:
            scope.weigh(_entry(place, line, ASKED), is_doubtful=False)
