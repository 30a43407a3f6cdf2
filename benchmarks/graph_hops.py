"""Times `related` at depth 2, over gRPC, on 100,000 edges between 20,000 entities. The embedder is off.

Every entity has five edges of its own. Their targets follow Zipf's law, so that some entities are hubs.
"""

import random
import statistics
from itertools import accumulate

from benchmarks.harness import server
from benchmarks.timing import report

from everwhen import Claim, Related

ENTITIES = 20_000
RELATIONS = ("supplier", "customer", "partner", "lender", "adviser")
QUERIES = 550


def name(number: int) -> str:
    return f"Firm {number}"


def main() -> None:
    draw = random.Random(0)
    popularity = list(accumulate(1 / (rank + 10) ** 0.7 for rank in range(ENTITIES)))
    targets = iter(draw.choices(range(ENTITIES), cum_weights=popularity, k=ENTITIES * len(RELATIONS)))
    with server(embedder=False) as client:
        memory = client.space("benchmark")
        memory.record_facts(
            Claim(subject=name(number), attribute=relation, value=name(next(targets)), cardinality="many")
            for number in range(ENTITIES)
            for relation in RELATIONS
        )
        memory.settle(follow_ups=True)
        for label, numbers in (("any entity", range(ENTITIES)), ("one of the 100 largest hubs", range(100))):
            found: list[Related] = []
            starts = [name(number) for number in draw.choices(numbers, k=QUERIES)]
            report(f"two hops from {label}", starts, lambda start, found=found: found.append(memory.related(start)))
            entities, facts = (
                statistics.median(len(getattr(each, part)) for each in found) for part in ("entities", "facts")
            )
            print(f"  a median answer has {entities:.0f} entities and {facts:.0f} facts")


if __name__ == "__main__":
    main()
