"""The subject of an erasure as the space knows it: its keys and names, and the merges and rules that hold them."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from sqlalchemy import Connection

from everwhen.ingest.erasure.policies import doubt_default
from everwhen.memory.changes import Change, EntitiesBody
from everwhen.memory.names import family_of
from everwhen.naming import Subject
from everwhen.store import changes, claims, names
from everwhen.store.changes import Topic
from everwhen.store.erasure.scope import Entry, Scope, Sort
from everwhen.store.erasure.sources import Sources
from everwhen.text.keys import OWNER_KEY


class Entity:
    """It grows by the merged names that are forms of its own, or that the caller has `chosen`."""

    def __init__(self, connection: Connection, space_id: int, name: str, chosen: Collection[str]) -> None:
        self._here = connection, space_id
        self._vocabulary = changes.vocabulary_at(*self._here)
        self._ruling = changes.on_topic(*self._here, Topic.RULE)
        self._pairs = [(change, change.body["entities"]) for change in self._ruling if "entities" in change.body]
        self._meant: dict[str, Sequence[str]] = {}
        self._asked = [name] if name else []
        self._asked += [written for named, written in self._named() if named in chosen]
        self._resolve()
        while more := [name for _, name in self._named() if name not in self._asked and self._is_new_form(name)]:
            self._asked += more
            self._resolve()

    def _named(self) -> Iterator[tuple[str, str]]:
        """Each name of a merge or split, with an id."""
        for change, pair in self._pairs:
            yield from ((f"{change.id}:name{number}", name) for number, name in enumerate(pair["names"], 1))

    def _keys_of(self, name: str) -> Sequence[str]:
        """None of a name that fits several entities. Their facts are judged by their words."""
        if name not in self._meant:
            entities = self._vocabulary.entities
            meant = set(map(entities.resolve, names.keys_meant(*self._here, name, strict=True)))
            self._meant[name] = entities.keys_of(meant.pop()) if len(meant) == 1 else []
        return self._meant[name]

    def _resolve(self) -> None:
        entities = self._vocabulary.entities
        self.keys = {key for name in self._asked for key in self._keys_of(name)}
        self.is_owner = OWNER_KEY in self.keys
        self.names = {*self._asked, *(entities.names[key] for key in self.keys if key in entities.names)}
        self._others = {name for key, name in entities.names.items() if self._is_apart(key)}
        known = names.of_families(*self._here, set(map(family_of, self.names)))
        twins = [each.name for each in known if each.key not in self.keys]
        # "I" and "the user" are said of many.
        self.subject = Subject([name for name in self.names if family_of(name) != OWNER_KEY], self._others, twins)

    def _is_apart(self, key: str) -> bool:
        return key not in self.keys and any(self._vocabulary.entities.are_apart(key, own) for own in self.keys)

    def has(self, name: str) -> bool:
        return not self.keys.isdisjoint(self._keys_of(name))

    def is_called(self, name: str) -> bool:
        """Whether it is one of the names in full, in whatever case."""
        return self.has(name) and any(name.casefold() == own.casefold() for own in self.names)

    def _is_new_form(self, name: str) -> bool:
        mentions = [] if self.has(name) else self.subject.read(name, is_name=True)
        return any(m.is_whole and not m.needs and not m.doubt and m.end - m.start == len(name) for m in mentions)

    def take_merges(self, scope: Scope) -> None:
        """A merge that stays names another entity too, so it is doubtful however plainly it has the name."""
        for change, pair in self._pairs:
            is_own = bool(self.keys.intersection(pair["keys"]))
            scope.changes |= self._with_undoings(change) if is_own else set()
            for number, (name, key) in enumerate(zip(pair["names"], pair["keys"], strict=True), 1):
                entry = Entry(f"{change.id}:name{number}", Sort.MERGE, described(pair), "It has a name of the subject.")
                is_spared = number == 2 and pair["keys"][0] in self.keys and entry.id not in scope.chosen
                if key in self.keys and not is_spared:
                    scope.weigh(entry, is_doubtful=False)
                elif not is_own and self.subject.read(name, is_name=True):
                    why = "One of its names may be the subject's. Adding it erases all that is merged with that name."
                    scope.doubts[entry.id] = entry._replace(reason=why)

    def take_rules(self, sources: Sources) -> None:
        """A rule that other facts are filed under can go only with them."""
        scope, withdrawn = sources.scope, set()
        for change, rule in ((each, each.body["rule"]) for each in reversed(self._ruling) if "rule" in each.body):
            entry = rule_entry(change, "It names the subject.")
            found = self.subject.judge([each for name in _names_in(change) for each in self.subject.read(name)])
            if not found and entry.id not in scope.chosen:
                continue
            is_default = "inherited" in change.body
            if is_default and rule in self._vocabulary.attributes.inherited.values():
                doubt_default(scope, entry, "`everwhen defaults ATTRIBUTE --reset rule`")
                continue
            keys = {rule["key"], *rule["aliases"], *self._vocabulary.attributes.resolve(rule["key"]).keys}
            filed = [c for c in claims.with_attributes(*self._here, keys) if c.revision not in scope.claims]
            filed = [claim for claim in filed if not claim.is_erased]
            why = found.doubt if found and found.doubt else entry.reason
            why += " Adding it erases the facts of its attribute." * bool(filed)
            # A default's earlier copy would hold again without the later one, which took it back.
            is_sure = (is_default and rule["key"] in withdrawn) or bool(found and not found.doubt and not filed)
            if scope.weigh(entry._replace(reason=why), is_doubtful=not is_sure):
                withdrawn |= {rule["key"]} if is_default else set()
                scope.changes |= self._with_undoings(change)
                sources.take_claims(filed)

    def _with_undoings(self, change: Change) -> set[int]:
        return {change.revision, *(c.revision for c in self._ruling if change.revision in c.body.get("undoes", ()))}


def described(pair: EntitiesBody) -> str:
    return f"{pair['names'][0]} {'is' if pair['same'] else 'is not'} {pair['names'][1]}"


def _names_in(change: Change) -> Iterable[str]:
    return change.body["rule"]["name"], *change.body["rule"]["aliases"].values()


def rule_entry(change: Change, why: str) -> Entry:
    return Entry(f"{change.id}:rule", Sort.RULE, ", ".join(_names_in(change)), why)
