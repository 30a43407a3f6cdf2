"""The reference MCP memory server's graph. It has no ids, and times only where a fork of it added them."""

from collections.abc import Iterator
from functools import partial

from everwhen.importers.chats import digest, present
from everwhen.importers.failures import BadInputError
from everwhen.importers.format import Format, each_of, each_record
from everwhen.importers.json_values import Object, array, identifier, objects, text
from everwhen.importers.options import Options
from everwhen.importers.records import Fact, Position, Record, Skipped, Warned

_NAME = "mcp-memory"


def _is_entity(record: Object) -> bool:
    return "name" in record and ("entityType" in record or record.get("type") == "entity")


def _is_relation(record: Object) -> bool:
    return {"from", "to", "relationType"} <= record.keys()


def _is_graph(record: Object) -> bool:
    """What the server's `read_graph` returns."""
    return any(map(_is_entity, objects(record.get("entities")))) and "relations" in record


def _accepts(record: Object) -> bool:
    return (_is_entity(record) and "observations" in record) or _is_relation(record) or _is_graph(record)


def _record(options: Options, record: Object, position: Position) -> Iterator[Record]:
    if _is_graph(record):
        parts = record["entities"] + array(record["relations"], "relations")
        yield from each_of(parts, position, partial(_record, options))
        return
    if not (_is_entity(record) or _is_relation(record)):
        raise BadInputError("is neither an entity nor a relation")
    created = record.get("createdAt") or record.get("created_at")
    try:
        valid_from = options.time(created)
    except BadInputError as error:
        valid_from = None
        yield Warned(f"kept without its time: {error}", position)
    statements = list(_statements(record))
    if not statements:
        yield Skipped("an entity with no type and no observations", position)
    for subject, attribute, value, sentence in statements:
        yield Fact(
            format=_NAME,
            source_id=f"{_NAME}:{digest(subject, attribute, value)}",
            position=position,
            metadata=present(entity_type=identifier(record.get("entityType")), created_at=identifier(created)),
            text=sentence,
            subject=subject,
            attribute=attribute,
            value=value,
            # The server only ever adds, so no statement replaces another.
            cardinality="many",
            valid_from=valid_from,
        )


def _statements(record: Object) -> Iterator[tuple[str, str, str, str]]:
    """Subject, attribute, value and text."""
    if _is_relation(record):
        subject, relation, value = (text(record[name], name) for name in ("from", "relationType", "to"))
        if not (subject and relation and value):
            raise BadInputError("a relation lacks `from`, `to` or `relationType`")
        attribute = relation.replace("_", " ").lower() if "_" in relation or relation.isupper() else relation
        yield subject, attribute, value, f"{subject} {attribute} {value}"
        return
    if not (name := text(record["name"], "name")):
        raise BadInputError("an entity has no `name`")
    if kind := text(record.get("entityType"), "entityType"):
        yield name, "type", kind, f"{name}'s type is {kind}"
    listed = record.get("observations")
    for each in [listed] if isinstance(listed, str) else array(listed, "observations"):
        if said := text(
            each.get("content") or each.get("text") or each if isinstance(each, dict) else each, "observations"
        ):
            yield name, "observation", said, f"{name}: {said}"


FORMAT = Format(_NAME, "the MCP memory server", each_record(_accepts, _record), _accepts)
