"""Times a write to one slot, over gRPC, in a space of 1,000 facts and in one of 100,000. The embedder is off."""

import random
from datetime import UTC, datetime
from functools import partial

from benchmarks.harness import server
from benchmarks.timing import report

from everwhen import Claim, Memory, Operation

SIZES = (1_000, 100_000)
WRITES = 550
ATTRIBUTES = ("risk level", "address", "phone number", "status")


def slot(number: int) -> dict[str, str]:
    return {"subject": f"Customer {number // len(ATTRIBUTES)}", "attribute": ATTRIBUTES[number % len(ATTRIBUTES)]}


def replace(memory: Memory, number: int) -> None:
    result = memory.record_fact(**slot(number), value="second value")
    if result.operation != Operation.UPDATE:
        raise SystemExit(f"expected an update, and got {result.operation}")


def main() -> None:
    start = datetime(2020, 1, 1, tzinfo=UTC)
    for size in SIZES:
        with server(embedder=False) as client:
            memory = client.space("benchmark")
            memory.record_facts(Claim(**slot(number), value="first value", valid_from=start) for number in range(size))
            memory.settle(follow_ups=True)
            report(
                f"replacing a value among {size:,} facts",
                random.Random(0).sample(range(size), WRITES),
                partial(replace, memory),
            )


if __name__ == "__main__":
    main()
