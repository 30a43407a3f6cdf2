"""Parses an invented ChatGPT export at two sizes: `python -m benchmarks.import_parsing [--megabytes N] [--zip]`."""

import argparse
import json
import multiprocessing
import random
import resource
import sys
import time
import uuid
import zipfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from everwhen.importers.reading import read
from everwhen.importers.records import Message

_MB = 1_000_000
_WORDS = "the a of to and in is that for it with as on train garden invoice schema café Ghent key token 2026 — 🙂"


def _conversation(chance: random.Random, sentences: list[str]) -> dict[str, Any]:
    """Short prompts and long answers, with the fields of a real export around them."""
    started, parent = 1.7e9 + chance.random() * 5e7, "client-created-root"
    nodes: dict[str, Any] = {parent: {"id": parent, "message": None, "parent": None, "children": []}}
    for turn in range(2 * chance.randint(1, 15)):
        key = str(uuid.UUID(int=chance.getrandbits(128)))
        text = " ".join(chance.choices(sentences, k=chance.randint(3, 40) if turn % 2 else chance.randint(1, 4)))
        message = {
            "id": key,
            "author": {"role": "assistant" if turn % 2 else "user", "name": None, "metadata": {}},
            "create_time": started + 20 * turn,
            "update_time": None,
            "content": {"content_type": "text", "parts": [text]},
            "status": "finished_successfully",
            "end_turn": True,
            "weight": 1.0,
            "metadata": {"model_slug": "gpt", "parent_id": parent, "citations": [], "content_references": []},
            "recipient": "all",
        }
        nodes[parent]["children"].append(key)
        nodes[key] = {"id": key, "message": message, "parent": parent, "children": []}
        parent = key
    name = str(uuid.UUID(int=chance.getrandbits(128)))
    return {
        "title": chance.choice(sentences),
        "create_time": started,
        "mapping": nodes,
        "current_node": parent,
        "id": name,
    }


def _generate(stream: IO[bytes], size: int) -> int:
    """Write one array on one line, as ChatGPT does, and return the number of messages."""
    chance, words = random.Random(7), _WORDS.split()
    sentences = [" ".join(chance.choices(words, k=chance.randint(5, 20))).capitalize() + "." for _ in range(5000)]
    written = messages = 0
    while written < size:
        conversation = _conversation(chance, sentences)
        written += stream.write((b", " if written else b"[") + json.dumps(conversation).encode())
        messages += len(conversation["mapping"]) - 1
    stream.write(b"]")
    return messages


def _parse(path: Path) -> tuple[int, float, int]:
    started = time.perf_counter()
    messages = sum(isinstance(record, Message) for record in read(path))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return messages, time.perf_counter() - started, peak


def _measure(megabytes: int, zipped: bool) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "export")
        with ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(path.open("wb"))
            if zipped:
                archive = stack.enter_context(zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1))
                stream = stack.enter_context(archive.open("conversations.json", "w", force_zip64=True))
            written = _generate(stream, megabytes * _MB)
        # A new process, so that the peak is that of this run alone.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            messages, seconds, peak = pool.submit(_parse, path).result()
    if messages != written:
        raise SystemExit(f"{written:,} messages were written, but {messages:,} were read")
    print(
        f"{megabytes:,} MB, {messages:,} messages: {seconds:.1f} s, {megabytes / seconds:.1f} MB/s, "
        f"{messages / seconds:,.0f} messages/s, peak memory {peak / _MB:.0f} MB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000, help="the larger size; the smaller is a quarter of it")
    parser.add_argument("--zip", action="store_true", help="pack the export, as it is when downloaded")
    arguments = parser.parse_args()
    for megabytes in (max(arguments.megabytes // 4, 1), arguments.megabytes):
        _measure(megabytes, arguments.zip)


if __name__ == "__main__":
    main()
