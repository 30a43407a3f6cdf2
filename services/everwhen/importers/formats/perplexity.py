"""Perplexity's account export. An entry is a prompt and its answer."""

import re
from collections.abc import Iterator
from functools import partial

from everwhen.importers import markup
from everwhen.importers.chats import Chat, side_time
from everwhen.importers.failures import BadInputError
from everwhen.importers.format import Format, each_of, each_record
from everwhen.importers.json_values import Object, array, identifier, text
from everwhen.importers.options import Options
from everwhen.importers.records import Position, Record

# The sources are not exported, so their numbers mean nothing. Inline code and links are matched to be kept.
_CITATION = re.compile(r"(`[^`]*+`)| ?\[\d{1,3}\](?!\()")
_TITLE_CHARACTERS = 200


def _accepts(record: Object) -> bool:
    return "context_uuid" in record and "entries" in record


def _conversation(options: Options, record: Object, position: Position) -> Iterator[Record]:
    if not (key := identifier(record.get("context_uuid"))) or "entries" not in record:
        raise BadInputError("is not a conversation: it has no `context_uuid` or no `entries`")
    title, started = short_title(identifier(record.get("context_title"))), side_time(record.get("created_at"), options)
    chat = Chat("perplexity", "perplexity", key, options, title, started)
    yield from each_of(array(record["entries"], "entries"), position, partial(_entry, chat))
    yield from chat.end(position)


def short_title(question: str) -> str:
    """The title is the whole first question. It is cut between words, since half a secret would escape masking."""
    line = question.strip().partition("\n")[0]
    return line if len(line) <= _TITLE_CHARACTERS else line[:_TITLE_CHARACTERS].rpartition(" ")[0] + "…"


def _entry(chat: Chat, entry: Object, position: Position) -> Iterator[Record]:
    key, time = identifier(entry.get("entry_uuid")), entry.get("created_at")
    yield from chat.say("user", text(entry.get("query"), "query"), position, key=key and f"{key}:user", time=time)
    lines = markup.lines_and_code(text(entry.get("answer"), "answer"))
    answer = "\n".join(line if code else _CITATION.sub(r"\1", line) for line, code in lines)
    yield from chat.say("assistant", answer, position, key=key and f"{key}:assistant", time=time)


FORMAT = Format("perplexity", "Perplexity", each_record(_accepts, _conversation), _accepts)
