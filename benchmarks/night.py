"""Times a night after 1,000 new episodes, in a space of 10,000 and in one of 100,000. Vectors are supplied.

The new episodes are the same in both, and are extracted as usual. The earlier ones have had their night. There is no
judge, which would read for hours before the night could be timed alone.
"""

import time
from dataclasses import replace
from datetime import timedelta

from benchmarks.corpus import END, Corpus
from benchmarks.harness import server_process

from everwhen import Episode

SIZES = (10_000, 100_000)
NEW = 1000


def main() -> None:
    new = [
        Episode(**vars(replace(each, conversation=f"new {each.conversation}", occurred_at=END + timedelta(minutes=n))))
        for n, each in enumerate(Corpus(NEW, seed=1).episodes())
    ]
    for size in SIZES:
        with server_process(judge="none") as (_, client):
            memory = client.space("benchmark")
            old = (Episode(**vars(episode), extract=False) for episode in Corpus(size).episodes())
            for label, episodes in (("the first night", old), (f"a night after {NEW:,} more", new)):
                memory.add_episodes(episodes)
                memory.settle(follow_ups=True)
                started = time.perf_counter()
                run = memory.consolidate()
                seconds = time.perf_counter() - started
                print(f"{size:,} episodes, {label}: {seconds:.2f} s, {len(run.changes):,} changes", flush=True)


if __name__ == "__main__":
    main()
