"""Searches small spaces at random, more than fit in memory: `python -m benchmarks.many_spaces`.

The episodes' vectors are supplied, and the server embeds the queries.
"""

import argparse
import random
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from benchmarks import corpus
from benchmarks.harness import resident_mb, server_process
from benchmarks.timing import report

from everwhen import Client, Episode

_DISTINCT_EPISODES = 50_000
# More than fit under the cap.
_SEARCHED = 3000


def fill(client: Client, spaces: int, size: int) -> None:
    """A kept store is not filled twice."""
    if client.space(f"user-{spaces - 1}").info().revision:
        return
    invented = corpus.Corpus(_DISTINCT_EPISODES).episodes()
    episodes = cycle([Episode(**vars(episode), extract=False) for episode in invented])
    batches = [list(islice(episodes, size)) for _ in range(spaces)]

    def write(number: int, batch: Sequence[Episode]) -> None:
        client.space(f"user-{number}").add_episodes(batch)

    started = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, range(spaces), batches))
    print(f"{spaces:,} spaces of {size} written in {time.perf_counter() - started:.0f} s", flush=True)
    while client.status().follow_up_backlog:
        time.sleep(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spaces", type=int, default=10_000)
    parser.add_argument("--cap", type=int, default=256, metavar="MB", help="the setting index_memory_mb")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="fill the store there, or use the one that is")
    arguments = parser.parse_args()
    queries = [query.text for query in corpus.Corpus(0).queries()]
    with server_process(arguments.keep, index_memory_mb=arguments.cap, judge="none") as (process, client):
        fill(client, arguments.spaces, 100)
        order, sizes = random.Random(0).sample(range(arguments.spaces), min(arguments.spaces, _SEARCHED)), []

        def search(number: int) -> None:
            assert len(client.space(f"user-{number}").search(queries[number % len(queries)])) == 10
            if number % 20 == 0:
                sizes.append(resident_mb(process.process.pid))

        report("cold", order, search)
        report("warm", order[-500:], search)
        print(f"the server held at most {max(sizes):.0f} MB, its model included")


if __name__ == "__main__":
    main()
