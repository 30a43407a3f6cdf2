"""The spellings of entities' names, by which a name finds its entity."""

from collections import defaultdict
from collections.abc import Callable, Collection

from sqlalchemy import Connection, bindparam, delete, insert, select

from everwhen.memory import names as rules
from everwhen.memory.entities import Entities
from everwhen.memory.instants import LATEST, Instant
from everwhen.memory.names import Spelling
from everwhen.store.rows import KEYS, columns_of, for_keys, row_of
from everwhen.store.tables import changes, claims, facts, mentions, spellings
from everwhen.text.keys import OWNER_KEY

_HERE = spellings.c.space_id == bindparam("space")
_ALL = select(*columns_of(spellings, Spelling)).where(_HERE)
_OF_FAMILIES = _ALL.where(spellings.c.family.in_(KEYS), spellings.c.recorded_at <= bindparam("known_at"))
_INSERT = insert(spellings)
_BELIEVED_OF = [
    select(key).where(key.table.c.space_id == bindparam("space"), key == bindparam("key"), *current).limit(1)
    for key, current in (
        (facts.c.subject_key, [facts.c.recorded_to.is_(None)]),
        (facts.c.object_key, [facts.c.recorded_to.is_(None)]),
        (mentions.c.key, [mentions.c.recorded_to.is_(None)]),
    )
]


def of_families(
    connection: Connection, space_id: int, families: Collection[str], known_at: Instant = LATEST
) -> list[Spelling]:
    return [Spelling(*row) for row in for_keys(connection, _OF_FAMILIES, families, space=space_id, known_at=known_at)]


def keys_meant(
    connection: Connection, space_id: int, name: str, known_at: Instant = LATEST, *, strict: bool = False
) -> list[str]:
    """Of the entities that a name in a read may mean: one, unless it fits several, or none of those so named."""
    return rules.keys_meant(name, of_families(connection, space_id, [rules.family_of(name)], known_at), strict=strict)


def is_spelling_of(connection: Connection, space_id: int, name: str, key: str) -> bool:
    known = of_families(connection, space_id, [rules.family_of(name)])
    return any((each.key, each.marks) == (key, rules.marks_of(name)) for each in known)


class Registry:
    """Gives names their entities within one write."""

    def __init__(self, connection: Connection, space_id: int, entities: Callable[[], Entities]) -> None:
        self._connection = connection
        self._space_id = space_id
        self._entities = entities
        self._used: set[str] = set()
        """In this write, and so perhaps not yet in a fact."""
        self._families: dict[str, list[Spelling]] = {}

    def _merged(self, key: str) -> str | None:
        values, entities = {"space": self._space_id, "key": key}, self._entities()
        found = (self._connection.execute(query, values).first() for query in _BELIEVED_OF)
        return entities.resolve(key) if key in self._used or key in entities.names or any(found) else None

    def key_for(self, name: str, stamp: Instant | None) -> str:
        """With a stamp, the spelling is known from then on."""
        if (family := rules.family_of(name)) == OWNER_KEY:
            return family
        if family not in self._families:
            self._families[family] = of_families(self._connection, self._space_id, [family])
        known, marks = self._families[family], rules.marks_of(name)
        key = rules.key_for(family, marks, known, self._merged)
        self._used.update([] if stamp is None else [key])
        if stamp is not None and not any((each.key, each.marks) == (key, marks) for each in known):
            known.append(Spelling(family, key, marks, name.strip(), stamp))
            self._connection.execute(_INSERT, row_of(known[-1], self._space_id))
        return key


def _in_use(
    connection: Connection, space_id: int, keys: Collection[str] = (), revisions: Collection[int] = ()
) -> dict[str, set[str]]:
    """The names that claims, mentions and merges have, by entity: of these entities, or in these items."""
    found: dict[str, set[str]] = defaultdict(set)
    for key, name, item in (
        (claims.c.subject_key, claims.c.subject, claims.c.revision),
        (claims.c.object_key, claims.c.value, claims.c.revision),
        (claims.c.value_key, claims.c.value, claims.c.revision),
        (mentions.c.key, mentions.c.name, mentions.c.episode),
    ):
        query = select(key, name).where(key.table.c.space_id == space_id, (key if keys else item).in_(KEYS)).distinct()
        for row in for_keys(connection, query, keys or revisions):
            found[row[0]].update(filter(None, [row[1].strip()]))
    ruling = select(changes.c.revision, changes.c.body).where(changes.c.space_id == space_id, changes.c.topic == "rule")
    for revision, body in connection.execute(ruling):
        if (pair := body.get("entities")) and (keys or revision in revisions):
            for entity, written in zip(pair["keys"], pair["names"], strict=True):
                found[entity].add(written)
    return found


def named_in(connection: Connection, space_id: int, revisions: Collection[int]) -> set[str]:
    """The entities that these items name."""
    return set(_in_use(connection, space_id, revisions=set(revisions))) - {""}


def lost_with(connection: Connection, space_id: int, revisions: Collection[int], asked: Collection[str]) -> set[str]:
    """Those of the names that these items have, in some spelling, and that no other claim or mention has."""
    families = set(map(rules.family_of_key, named_in(connection, space_id, revisions)))
    lost = {name for name in asked if rules.family_of(name) in families}
    for name, item in (
        (claims.c.subject, claims.c.revision),
        (claims.c.value, claims.c.revision),
        (mentions.c.name, mentions.c.episode),
    ):
        query = select(name, item).where(name.table.c.space_id == space_id, name.in_(KEYS))
        lost -= {row[0] for row in for_keys(connection, query, lost) if row[1] not in revisions}
    return lost


def learn_again(connection: Connection, space_id: int, stamp: Instant) -> None:
    """After a loss of rows, each subject and object of a claim has its spelling again."""
    known = {(row.key, row.marks) for row in connection.execute(_ALL, {"space": space_id})}
    for key, name in ((claims.c.subject_key, claims.c.subject), (claims.c.object_key, claims.c.value)):
        query = select(key, name).where(claims.c.space_id == space_id, key != "", name != "").distinct()
        for entity, written in connection.execute(query).all():
            if (entity, marks := rules.marks_of(written)) not in known:
                known.add((entity, marks))
                row = Spelling(rules.family_of_key(entity), entity, marks, written, stamp)
                connection.execute(_INSERT, row_of(row, space_id))


def forget_unused(connection: Connection, space_id: int, keys: Collection[str]) -> None:
    """After an erasure, a spelling of these entities stays only as an item that is left has it."""
    known = [
        each for each in of_families(connection, space_id, set(map(rules.family_of_key, keys))) if each.key in keys
    ]
    if not known:
        return
    used = _in_use(connection, space_id, keys={each.key for each in known})
    for each in known:
        names = sorted(name for name in used[each.key] if rules.marks_of(name) == each.marks)
        if each.name not in names:
            own = (spellings.c[column] == getattr(each, column) for column in ("family", "key", "marks"))
            connection.execute(delete(spellings).where(_HERE, *own), {"space": space_id})
            if names:
                connection.execute(_INSERT, row_of(each, space_id) | {"name": names[0]})
