"""Helpers for the importers' tests."""

import io
import json
import zipfile
from pathlib import Path

from everwhen.importers.options import Options
from everwhen.importers.reading import read
from everwhen.importers.records import Block, Fact, Message

SAMPLES = Path(__file__).parent / "samples"
OWN_SAMPLES = Path(__file__).parent / "own_samples"


def read_all(*paths, **options):
    return list(read(paths, Options(**options)))


def of(kind, records):
    return [record for record in records if isinstance(record, kind)]


def messages(records, kind=None):
    return [each for each in of(Message, records) if kind in (None, each.kind)]


def texts(records):
    return [each.text for each in messages(records)]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write(path, content):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def chatgpt(key, *said, title="Chat"):
    """A conversation in which user and assistant take turns."""
    nodes = {"n0": {"id": "n0", "parent": None, "message": None}}
    for number, text in enumerate(said, 1):
        message = {
            "id": f"m{number}",
            "author": {"role": "user" if number % 2 else "assistant"},
            "create_time": 1_760_000_000 + number,
            "content": {"content_type": "text", "parts": [text]},
        }
        nodes[f"n{number}"] = {"id": f"n{number}", "parent": f"n{number - 1}", "message": message}
    return {"title": title, "mapping": nodes, "current_node": f"n{len(said)}", "id": key}


def check_limits(records):
    """The server's rules, written out a second time. Encoding fails for broken Unicode."""

    def fits(text, limit, required=False):
        assert text is not None or not required
        assert text is None or (text.strip() and "\0" not in text and len(text.encode()) <= limit)

    for record in records:
        str(record.position).encode()
        if not isinstance(record, Message | Fact | Block):
            fits(record.reason, 100_000, required=True)
            continue
        fits(record.source_id, 512, required=True)
        assert len(record.metadata) <= 64
        fits("x" + "".join(record.metadata) + "".join(record.metadata.values()), 16 * 1024)
        for key in record.metadata:
            fits(key, 128)
        times = []
        if isinstance(record, Message):
            fits(record.text, 2 * 1024 * 1024, required=True)
            fits(record.conversation, 512, required=True)
            fits(record.speaker, 256)
            fits(record.title, 1024)
            assert record.role in ("user", "assistant")
            times = [record.occurred_at, record.estimated_at]
        elif isinstance(record, Fact):
            fits(record.text, 16 * 1024, required=not record.subject)
            for part, limit in ((record.subject, 256), (record.attribute, 256), (record.value, 4096)):
                fits(part, limit, required=bool(record.subject or record.attribute or record.value))
            times = [record.valid_from, record.valid_to]
            assert None in times or record.valid_from < record.valid_to
        else:
            fits(record.label, 128, required=True)
            fits(record.text or None, 2 * 1024 * 1024)
            assert record.limit is None or len(record.text) <= record.limit
        assert all(1 < moment.year < 9999 and moment.utcoffset() is not None for moment in times if moment)
