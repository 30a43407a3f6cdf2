"""Times a whole search, from the client to a server process and back: `python -m benchmarks.grpc_search [SIZE ...]`.

The episodes' vectors are supplied, and no facts are extracted from them. They are linked before any search is timed,
and without the judge, which would read them for hours.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import Corpus, Query
from benchmarks.harness import resident_mb, server_process
from benchmarks.import_speed import generate
from benchmarks.timing import Latency, report
from tests.support.servers import ProcessServer

from everwhen import Client, Episode, Memory

_IMPORTED = 30_000


def load(memory: Memory, corpus: Corpus) -> None:
    started = time.perf_counter()
    for _, batch in corpus.batches():
        memory.add_episodes(Episode(**vars(episode), extract=False) for episode in batch)
    memory.settle()
    print(f"written and indexed in {time.perf_counter() - started:.0f} s", flush=True)
    memory.settle(follow_ups=True)
    print(f"linked after {time.perf_counter() - started:.0f} s", flush=True)


def _restart(process: ProcessServer, query: Query) -> None:
    process.stop()
    started = time.perf_counter()
    process.start()
    with Client(process.address) as client:
        hits = client.space("benchmark").search(query.text)
    lacking = "".join(f" {notice.message}" for notice in hits.notices)
    print(f"from a start after kill -9 to {len(hits)} hits: {time.perf_counter() - started:.1f} s.{lacking}")


def _during_import(client: Client, queries: Sequence[Query], search: Callable[[Query], object]) -> None:
    """Into the space that is searched, so that each search must first take in what has arrived."""

    def while_running(process: "subprocess.Popen[bytes]") -> Iterable[Query]:
        return takewhile(lambda _: process.poll() is None, cycle(queries))

    memory = client.space("benchmark")
    with TemporaryDirectory() as folder:
        generate(path := Path(folder, "conversations.json"), _IMPORTED)
        for label, space in (("another space", "other"), ("the same space", memory.name)):
            command = [sys.executable, "-m", "everwhen", "import", str(path), "--address", client.address, "--json"]
            before = client.space(space).info().revision
            with subprocess.Popen([*command, "--space", space], stdout=subprocess.DEVNULL) as importing:
                while importing.poll() is None and client.space(space).info().revision == before:
                    time.sleep(0.05)
                started = time.perf_counter()
                report(f"  during an import into {label}", while_running(importing), search)
            if importing.returncode:
                raise SystemExit("the import failed")
            print(f"    which stored {_IMPORTED / (time.perf_counter() - started):,.0f} messages a second")
    report("  while its vectors and facts are made", queries, search)


def measure(size: int, keep: Path | None = None, *, importing: bool = False) -> Latency:
    corpus = Corpus(size)
    queries = corpus.queries()
    with server_process(keep and keep / f"server-{size}", judge="none") as (process, client):
        memory = client.space("benchmark")
        if not memory.info().revision:
            load(memory, corpus)
        latency = report("gRPC, vector given", queries, lambda query: memory.search(query.text, vector=query.vector))
        report("gRPC, query embedded by the server", queries, lambda query: memory.search(query.text))
        if importing:
            _during_import(client, queries, lambda query: memory.search(query.text))
        print(f"the server holds {resident_mb(process.process.pid):.0f} MB")
        _restart(process, queries[0])
    return latency


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="fill the stores there, or use those that are")
    parser.add_argument("--importing", action="store_true", help="also search while an import runs")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        print(f"\n{size:,} episodes", flush=True)
        measure(size, arguments.keep, importing=arguments.importing)


if __name__ == "__main__":
    main()
