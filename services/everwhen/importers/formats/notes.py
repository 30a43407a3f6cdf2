"""Plain notes. A file is one episode, known by its path, so that any edit makes its next version, even one back.

Prose has no signature, so here alone the name decides: it keeps the source code and settings in a folder out.
"""

import re
from collections.abc import Iterator

from everwhen.importers import decoding, walking
from everwhen.importers.chats import Chat, digest
from everwhen.importers.format import Format, Run
from everwhen.importers.records import Kind, Record
from everwhen.importers.sources import Source

SUFFIXES = (".md", ".markdown", ".txt", ".text", ".org", ".rst")

_TOOL_OUTPUT = frozenset({"tool-results", "agent-tools", "terminals", "mcps"})
_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:.{0,1000}+\n){1,200}?)---[ \t]*(?:\n|$)")
_FIELD = re.compile(r"^(\w[\w -]{0,40}+):[ \t]*+(.*+)", re.M)
_HEADING = re.compile(r"\s*+# (.++)")
_DATED_NAME = re.compile(r"(?<!\d)(?:19|20)\d\d-[01]\d-[0-3]\d(?!\d)")


def belongs_to_tool(source: Source) -> bool:
    """Coding agents keep the output of their tools beside their logs."""
    return not _TOOL_OUTPUT.isdisjoint(source.name.parts[:-1])


def _matches(source: Source, head: str) -> bool:
    if not head or belongs_to_tool(source):
        return False
    return source.suffix in SUFFIXES or (source.named and not source.suffix and head.lstrip()[0] not in "{[<")


def _read(source: Source, run: Run) -> Iterator[Record]:
    text = decoding.whole_text(source)
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value.strip(" \"'") for name, value in _FIELD.findall(front[1])}
    heading = _HEADING.match(text, front.end() if front else 0)
    title = fields.get("title") or (heading[1] if heading else source.stem)
    dated = _DATED_NAME.search(source.name.name)
    time = fields.get("date") or fields.get("created") or (dated and dated[0])
    path = walking.absolute(source)
    chat = Chat("notes", "note", digest(path), run.options, title, source.modified)
    # A text file inside a service's export is something that the user uploaded, and not their own words.
    kind = Kind.NOTE if source.named or run.export_folders.isdisjoint(path.parents) else Kind.DOCUMENT
    metadata = {"name": str(source.name)}
    yield from chat.say(
        "user", text, source.position, key="text", time=time, kind=kind, metadata=metadata, versioning="current"
    )


FORMAT = Format("notes", "notes (Markdown, text)", _read, matches=_matches)
