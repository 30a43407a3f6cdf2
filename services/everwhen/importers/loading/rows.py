"""Finds the rows of a table that their author has changed back. A row is known by its content, so it looks imported."""

from collections.abc import Container

from everwhen.importers.formats.facts_csv import FILE
from everwhen.importers.records import Fact
from everwhen_client import Memory


def may_be_changed_back(row: Fact) -> bool:
    """A row with a date has its place in time, and values of which there can be many replace none."""
    undated = not (row.valid_from or row.valid_to)
    return undated and FILE in row.metadata and bool(row.subject) and row.cardinality != "many"


def is_changed_back(memory: Memory, row: Fact, present: Container[str | None]) -> bool:
    """Whether its slot's value is from a row that the same file had, and that is not among the `present` source ids."""
    facts = memory.query_facts(row.subject, row.attribute)
    if not facts or any(fact.value == row.value or not fact.sources for fact in facts):
        return False
    sources = (memory.episode(source) for fact in facts for source in fact.sources)
    return all(
        (each.metadata or {}).get(FILE) == row.metadata[FILE] and each.source_id not in present for each in sources
    )
