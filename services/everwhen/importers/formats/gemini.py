"""Gemini in Google Takeout: an activity log, newest first, with a prompt and its answer in each record."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC

from everwhen.importers import json_stream, markup
from everwhen.importers.chats import Chat, digest, occurrence, present, side_time
from everwhen.importers.failures import BadInputError
from everwhen.importers.format import Format, Run, each_object
from everwhen.importers.json_values import Object, joined, objects, string, text
from everwhen.importers.options import Options
from everwhen.importers.records import Position, Record, Skipped
from everwhen.importers.sources import Source

PRODUCT = re.compile(r"Gemini|\bBard\b")

_LINK = re.compile(r"https://gemini\.google\.com/(?:u/\d{1,2}/)?(?:app|gem/[\w-]{1,64})/(?:c/)?([0-9a-f]{8,64})")
_PREFIX = re.compile(
    r"(?:Prompted|Asked|Said|Eingegebener Prompt:|送信したメッセージ:|Has dicho:|Hiciste la petición"
    r"|Υποβλήθηκε το ερώτημα)(?:\s|$)"
)


@dataclass(frozen=True, slots=True)
class Activity:
    title: str
    answer: str
    time: object
    links: str
    attachments: str
    position: Position


def _is_gemini(record: Object) -> bool:
    """By the product and never the title: a web search for "Gemini" is no chat."""
    products = record.get("products")
    names = products if isinstance(products, list) and products else [record.get("header")]
    return any(PRODUCT.search(string(name)) for name in names)


def _accepts(record: Object) -> bool:
    return {"header", "title"} <= record.keys() and _is_gemini(record)


def _read(source: Source, run: Run) -> Iterator[Record]:
    activities: list[Activity] = []

    def collect(record: Object, position: Position) -> Iterator[Record]:
        if "title" not in record or not (record.get("header") or record.get("products")):
            raise BadInputError("is not an activity: it has no `header` or no `title`")
        if not _is_gemini(record):
            yield Skipped("an activity in another of Google's products", position)
            return
        answer = joined(
            [markup.html_text(text(each.get("html"), "html")) for each in objects(record.get("safeHtmlItem"))]
        )
        links = [string(each.get("url")) for each in objects(record.get("details"))] + [string(record.get("titleUrl"))]
        files = [
            string(each.get("name")).lstrip("- \xa0") for each in objects(record.get("subtitles")) if "url" in each
        ]
        title = text(record["title"], "title")
        activities.append(Activity(title, answer, record.get("time"), " ".join(links), ", ".join(files), position))

    yield from each_object(json_stream.items(source, _accepts), collect)
    yield from conversations(activities, run.options)


def conversations(activities: list[Activity], options: Options) -> Iterator[Record]:
    """Groups by the link to the chat. Ids rest on the time to the second and the prompt, where JSON and HTML agree."""
    chats: dict[str, list[tuple[str, str, Activity]]] = {}
    counts: dict[str, int] = {}
    for activity in _oldest_first(activities, options):
        prefix = _PREFIX.match(activity.title)
        if not prefix and not activity.answer:
            yield Skipped("an activity that is no prompt", activity.position)
            continue
        prompt = activity.title[prefix.end() if prefix else 0 :]
        moment = side_time(activity.time, options)
        stamp = moment.astimezone(UTC).replace(microsecond=0) if moment else string(activity.time)
        link = _LINK.search(activity.links)
        key = occurrence(counts, stamp, *prompt.split())
        chats.setdefault(link[1] if link else digest(key), []).append((key, prompt, activity))
    for name, exchanges in chats.items():
        chat = Chat("gemini", "gemini", name, options)
        for key, prompt, each in exchanges:
            metadata = present(attachments=each.attachments)
            yield from chat.say("user", prompt, each.position, key=f"{key}:user", time=each.time, metadata=metadata)
            yield from chat.say("assistant", each.answer, each.position, key=f"{key}:assistant", time=each.time)


def _oldest_first(activities: list[Activity], options: Options) -> Iterable[Activity]:
    """Reversed, unless someone has sorted the file already."""
    ends = [side_time(each.time, options) for each in activities[:1] + activities[-1:]]
    return activities if ends and ends[0] and ends[1] and ends[0] < ends[1] else reversed(activities)


FORMAT = Format("gemini", "Gemini", _read, _accepts, export=True, utc=True)
