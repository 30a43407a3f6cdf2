"""Times writes to one slot as it grows, over gRPC, and how long another space's write waits. The embedder is off."""

import random
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from benchmarks.harness import server_process

from everwhen import Claim, Client

START = datetime(1990, 1, 1, tzinfo=UTC)
SIZES = (100, 1_000, 10_000)
SINGLE_WRITES = 30

Order = Callable[[int], list[int]]
IN_ORDER: Order = lambda size: list(range(size))  # noqa: E731
SHUFFLED: Order = lambda size: random.Random(0).sample(range(size), size)  # noqa: E731
CASES: dict[str, tuple[str, int, Order]] = {
    "different values, in order": ("risk level", 10**9, IN_ORDER),
    "different values, reversed": ("risk level", 10**9, lambda size: list(range(size))[::-1]),
    "different values, shuffled": ("risk level", 10**9, SHUFFLED),
    "different values, random days": ("risk level", 10**9, lambda size: random.Random(0).choices(range(size), k=size)),
    "three values, shuffled": ("risk level", 3, SHUFFLED),
    "two values, sorted by value": ("risk level", 2, lambda size: sorted(range(size), key=lambda day: day % 2)),
    "one value, repeated": ("risk level", 1, IN_ORDER),
    "different values, against a pin": ("risk level", 10**9, IN_ORDER),
    "unknown cardinality, in order": ("marking", 10**9, IN_ORDER),
    "unknown cardinality, shuffled": ("marking", 10**9, SHUFFLED),
}


def claim(attribute: str, values: int, day: int, number: int) -> Claim:
    return Claim(
        subject="Fennwerk",
        attribute=attribute,
        value=f"v{number if values > 10 else day % values}",
        valid_from=START + timedelta(day),
    )


def seconds(call: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - began


def measure(client: Client, name: str, size: int) -> str:
    attribute, values, order = CASES[name]
    memory, other = client.space(f"{list(CASES).index(name)}-{size}"), client.space("other")
    waits = []
    if name.endswith("a pin"):
        memory.pin_fact(memory.record_facts([claim(attribute, values, -1, -1)])[0].fact.id)
    with ThreadPoolExecutor(1) as pool:
        batch = pool.submit(
            seconds, memory.record_facts, [claim(attribute, values, day, n) for n, day in enumerate(order(size))]
        )
        while not batch.done():
            waits.append(
                seconds(other.record_facts, [Claim(subject=f"Berth {len(waits)}", attribute="status", value="free")])
            )
            time.sleep(0.25)
    memory.settle(follow_ups=True)
    singles = [
        seconds(memory.record_facts, [claim(attribute, values, size + day, size + day)]) for day in range(SINGLE_WRITES)
    ]
    return (
        f"{name:31} {size:6,} claims: {batch.result() / size * 1000:5.2f} ms each, the next write "
        f"{statistics.median(singles) * 1000:5.1f} ms, another space's write at most {max(waits) * 1000:4.0f} ms"
    )


def main() -> None:
    """Takes the URL of a PostgreSQL database, or uses SQLite."""
    with server_process(embedder="none", database_url="".join(sys.argv[1:])) as (_, client):
        for name in CASES:
            for size in SIZES:
                print(measure(client, name, size), flush=True)


if __name__ == "__main__":
    main()
