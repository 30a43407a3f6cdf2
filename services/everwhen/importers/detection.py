"""Tells a file's format from its content."""

import re
from itertools import islice

from everwhen.importers import decoding, json_stream
from everwhen.importers.format import Format
from everwhen.importers.formats import FORMATS, chatgpt, copilot, facts_csv, notes, openai_messages
from everwhen.importers.json_values import Object, objects
from everwhen.importers.records import Skipped, Unreadable
from everwhen.importers.sources import Source

KNOWN = "the known formats are " + ", ".join(dict.fromkeys(each.title for each in FORMATS))

# Logs can open with hundreds of lines of bookkeeping.
_RECORDS = 1000
_RECORD_CHARACTERS = 16 * 1024 * 1024
_ENOUGH_MESSAGES = 20
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".af")
_JSON_START = re.compile(r'[\s\[]*+\{\s*+"')
_OWN_EXPORT = re.compile(r'\{"record": ?"header", ?"format": ?"everwhen"')
_TAR_MARK = slice(257, 262)


def is_zip(source: Source) -> bool:
    return source.start(4) in (b"PK\x03\x04", b"PK\x05\x06")


def detect(source: Source) -> Format | Skipped | Unreadable:
    """The format, or why there is none. That is an error only for a file that the user named or that is damaged."""
    left_out = Unreadable if source.named else Skipped
    if source.name.name.startswith("._") or "__MACOSX" in source.name.parts:
        return Skipped("a file of macOS's own", source.position)
    start = source.start(decoding.HEAD_BYTES)
    if start[_TAR_MARK] == b"ustar":
        return left_out("is a tar archive: unpack it, and import the folder", source.position)
    head = decoding.head(source)
    if not start.removeprefix(b"\xef\xbb\xbf") or (head is not None and not head.strip()):
        return left_out("is empty", source.position)
    if head and _OWN_EXPORT.match(head):
        return left_out("is an export of Everwhen's own: use `everwhen restore`", source.position)
    damage = None
    if head and (source.suffix in _JSON_SUFFIXES or _JSON_START.match(head) or json_stream.is_lines(head)):
        found, damage = _json_format(source)
        if found:
            return found
        # Only a part of a large file was looked at, so what seems cut off there need not be.
        if damage and damage.position != source.position and len(start) == decoding.HEAD_BYTES:
            damage = None
    for each in FORMATS:
        if each.matches and each.matches(source, head or ""):
            return each
    if damage and source.suffix in _JSON_SUFFIXES and not notes.belongs_to_tool(source):
        return damage
    if head and "".join(head.split(None, 2)) in ("[]", "{}"):
        return left_out("holds no records", source.position)
    if head and chatgpt.is_page(source, head):
        way_out = "import the export's zip, or the conversations.json in it"
        return left_out(f"is ChatGPT's page for reading in a browser: {way_out}", source.position)
    if head and (lack := copilot.lacking_columns(head) or facts_csv.lacking_columns(source, head)):
        return left_out(f"{lack}; {KNOWN}" if source.named else lack, source.position)
    if source.named:
        return Unreadable(f"has an unknown format; {KNOWN}", source.position)
    return Skipped("is not in a known format" if head else "is an image, a recording or other data", source.position)


def _accepting(record: Object) -> Format | None:
    return next((each for each in FORMATS if each.accepts and each.accepts(record)), None)


def _json_format(source: Source) -> tuple[Format | None, Unreadable | None]:
    """The format, or else the first damage. OpenAI-style messages occur inside other formats, so those go first."""
    damage, messages = None, 0
    found = json_stream.items(source, lambda record: bool(_accepting(record)), most=_RECORD_CHARACTERS)
    for item in islice(found, _RECORDS):
        if isinstance(item, Unreadable):
            damage = damage or item
            continue
        for record in objects(item.value if isinstance(item.value, list) else [item.value])[:_ENOUGH_MESSAGES]:
            accepting = _accepting(record)
            if accepting and accepting is not openai_messages.FORMAT:
                return accepting, None
            messages += bool(accepting)
        if messages >= _ENOUGH_MESSAGES:
            break
    return (openai_messages.FORMAT, None) if messages else (None, damage)
