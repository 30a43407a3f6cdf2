"""What Mem0's `get_all` returns, saved as JSON."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial

from everwhen.importers import json_stream
from everwhen.importers.chats import digest, safe_id
from everwhen.importers.failures import BadInputError, quoted
from everwhen.importers.format import Format, Run, each_object
from everwhen.importers.json_stream import Item
from everwhen.importers.json_values import Object, identifier, mapping, objects, text
from everwhen.importers.options import Options
from everwhen.importers.records import Fact, Position, Record, Skipped, Unreadable, Warned
from everwhen.importers.sources import Source
from everwhen.importers.times import AssumedZone

_NAME = "mem0"
_PAGE = 20
_MARKS = ("hash", "user_id", "agent_id", "run_id", "created_at", "id")
_KEPT = ("created_at", "updated_at", "expiration_date", "user_id", "agent_id", "run_id", "app_id", "categories")


@dataclass
class _Listing:
    """The pages of one answer of the hosted service, each of which says how many memories all have."""

    first_page: Position
    seen: set[str] = field(default_factory=set)


def _is_memory(record: Object) -> bool:
    return isinstance(record.get("memory"), str) and any(name in record for name in _MARKS)


def _is_relation(record: Object) -> bool:
    return {"source", "relationship"} <= record.keys() and ("target" in record or "destination" in record)


def _accepts(record: Object) -> bool:
    listed = objects(record.get("results")) + objects(record.get("memories"))
    return _is_memory(record) or any(map(_is_memory, listed))


def _items(source: Source, listings: dict[int, _Listing]) -> Iterator[Item | Unreadable]:
    """Pages are noted in `listings`, under the total that they state."""
    for item in json_stream.items(source, _accepts):
        page = mapping(item.value) if isinstance(item, Item) else {}
        lists = [page[name] for name in ("results", "memories", "relations") if isinstance(page.get(name), list)]
        if lists and "memory" not in page:
            values = [value for listed in lists for value in listed]
            if (total := identifier(page.get("count"))[:12]).isdecimal():
                seen = listings.setdefault(int(total), _Listing(source.position)).seen
                seen.update(digest(each.get("id"), each["memory"]) for each in objects(values) if "memory" in each)
            yield from (Item(value, source.position.at(record=number)) for number, value in enumerate(values, 1))
        else:
            yield item


def _read(source: Source, run: Run) -> Iterator[Record]:
    listings: dict[int, _Listing] = run.shared.setdefault(_NAME, {})
    items, chosen = list(_items(source, listings)), run.options.user
    if source is run.peers[-1]:
        yield from _missing(run.shared.pop(_NAME))
    memories = [item.value for item in items if isinstance(item, Item) and "memory" in mapping(item.value)]
    users = sorted({identifier(memory.get("user_id")) for memory in memories} - {""})
    listed = ", ".join(map(quoted, users[:10])) + (" and more" if len(users) > 10 else "")
    if chosen is None and len(users) > 1:
        raise BadInputError(
            f"holds the memories of several users ({listed}): import each with --user into a space of their own"
        )
    if chosen is not None and users and chosen not in users:
        raise BadInputError(f"has no memories of the user {quoted(chosen)}, only of {listed}")
    if len(memories) == _PAGE and not listings:
        yield Warned(
            f"has exactly {_PAGE} memories, the default limit of `get_all`: some may be missing", source.position
        )
    yield from each_object(items, partial(_record, run.options, len(users) > 1))


def _missing(listings: dict[int, _Listing]) -> Iterator[Warned]:
    for total, listing in listings.items():
        if (found := len(listing.seen)) < total:
            cause = f"{total - found:,} of {total:,} memories are missing, since `get_all` gives one page at a time"
            yield Warned(f"{cause}: save the other pages too, and import them together", listing.first_page)


def _record(options: Options, several: bool, record: Object, position: Position) -> Iterator[Record]:
    user = identifier(record.get("user_id"))
    if several and user != options.user:
        yield Skipped("a memory of another user" if user else "a memory that names no user", position)
    elif _is_relation(record):
        given = (record["source"], record["relationship"], record.get("target") or record.get("destination"))
        subject, attribute, value = (text(part, "relations").replace("_", " ").strip() for part in given)
        if not (subject and attribute and value):
            raise BadInputError("a relation lacks `source`, `relationship` or `target`")
        yield Fact(
            format=_NAME,
            source_id=f"{_NAME}:{digest(subject, attribute, value)}",
            position=position,
            text=f"{subject} {attribute} {value}",
            subject=subject,
            attribute=attribute,
            value=value,
            cardinality="many",
        )
    elif said := text(record.get("memory"), "memory"):
        yield from _memory(options, record, said, position)
    else:
        raise BadInputError("has no `memory`")


def _memory(options: Options, record: Object, said: str, position: Position) -> Iterator[Record]:
    times: dict[str, datetime | None] = {}
    for name in ("created_at", "updated_at", "expiration_date"):
        try:
            times[name] = options.time(record.get(name))
        except BadInputError as error:
            yield Warned(f"kept without its `{name}`: {error}", position)
    # An update rewrites the text, so the present one is only known to hold from then on.
    valid_from, valid_to = times.get("updated_at") or times.get("created_at"), times.get("expiration_date")
    if valid_to and isinstance(valid_to.tzinfo, AssumedZone) and ":" not in str(record["expiration_date"]):
        # Mem0 shows a memory all through that day, in UTC.
        valid_to = valid_to.replace(tzinfo=UTC) + timedelta(days=1)
    if valid_from and valid_to and valid_to <= valid_from:
        yield Skipped("a memory that had expired when it was written", position, 1)
        return
    fields = {name: record.get(name) for name in _KEPT}
    fields |= {name: value for name, value in mapping(record.get("metadata")).items() if fields.get(name) is None}
    yield Fact(
        format=_NAME,
        source_id=f"{_NAME}:{safe_id(key) if len(key := identifier(record.get('id'))) > 15 else digest(key, said)}",
        position=position,
        metadata={name: _flat(value) for name, value in fields.items() if value not in (None, "", [])},
        versioning="by_time",
        text=said,
        valid_from=valid_from,
        valid_to=valid_to,
    )


def _flat(value: object) -> str:
    try:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    except RecursionError as error:
        raise BadInputError("its metadata is nested too deeply") from error


FORMAT = Format(_NAME, "Mem0", _read, _accepts)
