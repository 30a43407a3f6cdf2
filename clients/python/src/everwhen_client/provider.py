"""The least that a memory of facts must offer to be compared with another."""

from collections.abc import Sequence
from datetime import datetime
from typing import Protocol, runtime_checkable

from everwhen_client.facts import Cardinality, Fact, FactResult


@runtime_checkable
class MemoryProvider(Protocol):
    """A `Memory` satisfies it, and documents each call."""

    def record_fact(
        self,
        text: str | None = None,
        *,
        subject: str | None = None,
        attribute: str | None = None,
        value: str | None = None,
        cardinality: Cardinality | str | None = None,
        valid_from: datetime | None = None,
        valid_to: datetime | None = None,
        sources: Sequence[str] | None = (),
    ) -> FactResult: ...

    def query_facts(
        self,
        subject: str | None = None,
        attribute: str | None = None,
        valid_at: datetime | None = None,
        known_at: datetime | None = None,
    ) -> Sequence[Fact]: ...

    def invalidate_fact(self, fact_id: str, valid_to: datetime | None = None, reason: str = "") -> FactResult: ...

    def snapshot_at(self, when: datetime) -> Sequence[Fact]: ...
