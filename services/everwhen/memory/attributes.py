"""What a space knows about attributes: its own rules, on top of its tenant's, on top of the built-in knowledge."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from everwhen.memory.changes import Change, RuleBody, in_force
from everwhen.memory.claims import Cardinality, attribute_key
from everwhen.text.attributes import known_attribute, spellings, usual_cardinality
from everwhen_client.errors import invalid


@dataclass(frozen=True, slots=True)
class Attribute:
    """`key` names it in slots, and `keys` are all that mean it. A `ruled` cardinality is the space's, not built in."""

    key: str
    keys: frozenset[str]
    cardinality: Cardinality | None
    protected: bool
    ruled: bool


_TEXT_ONLY = Attribute("", frozenset([""]), Cardinality.MANY, protected=False, ruled=True)


def _built_in_key(key: str) -> str:
    known = known_attribute(key)
    return known.key if known else spellings(key)[0]


def _built_in_keys(key: str) -> frozenset[str]:
    known = known_attribute(key)
    return known.keys if known else frozenset([key, *spellings(key)])


def no_rule(name: str, key: str) -> RuleBody:
    """Takes back the attribute's rule."""
    return RuleBody(name=name, key=key, cardinality="", protected=False, aliases={})


def _says_anything(rule: RuleBody) -> bool:
    return bool(rule["cardinality"] or rule["protected"] or rule["aliases"] or rule.get("overrides"))


def _latest(rules: Iterable[RuleBody]) -> dict[str, RuleBody]:
    latest = {_built_in_key(rule["key"]): rule for rule in rules}
    return {key: rule for key, rule in latest.items() if _says_anything(rule)}


class Attributes:
    """`inherited` and `own` are rules that come from no journal."""

    def __init__(
        self, changes: Iterable[Change], inherited: Sequence[RuleBody] = (), own: Sequence[RuleBody] = ()
    ) -> None:
        bodies = [change.body for change in in_force(changes) if "rule" in change.body]
        self.inherited = _latest([*inherited, *(body["rule"] for body in bodies if "inherited" in body)])
        self.own = _latest([*own, *(body["rule"] for body in bodies if "inherited" not in body)])
        taken = {*self.own, *(_built_in_key(alias) for rule in self.own.values() for alias in rule["aliases"])}
        self.rules = {key: rule for key, rule in self.inherited.items() if key not in taken} | self.own
        # An undo can bring back an alias that has found another use since. The other use wins.
        self._owners = {_built_in_key(alias): key for key, rule in self.rules.items() for alias in rule["aliases"]}
        self._owners |= {key: key for key in self.rules}
        self._resolved = {"": _TEXT_ONLY}

    def resolve(self, key: str) -> Attribute:
        if key not in self._resolved:
            self._resolved[key] = self._resolve(key)
        return self._resolved[key]

    def _resolve(self, key: str) -> Attribute:
        key = self._owners.get(_built_in_key(key), _built_in_key(key))
        members = [key, *(alias for alias, owner in self._owners.items() if owner == key)]
        rule = self.rules.get(key)
        usual = {usual_cardinality(member) for member in members} - {None}
        ruled = rule["cardinality"] if rule else ""
        cardinality = ruled or (usual.pop() if len(usual) == 1 else None)
        keys = frozenset().union(*map(_built_in_keys, members))
        return Attribute(
            key, keys, Cardinality(cardinality) if cardinality else None, bool(rule and rule["protected"]), bool(ruled)
        )

    def amended(
        self,
        name: str,
        *,
        cardinality: str | None = None,
        protected: bool | None = None,
        add_aliases: Sequence[str] = (),
        remove_aliases: Sequence[str] = (),
        reset: bool = False,
    ) -> RuleBody:
        """The rule for `name` after these amendments. What is not given stays, also from an inherited rule."""
        key = self.resolve(attribute_key(name)).key
        if reset and not (cardinality or add_aliases or remove_aliases) and protected is None:
            return no_rule(name.strip(), key)
        rule = (self.inherited if reset else self.rules).get(key)
        aliases = dict(rule["aliases"]) if rule else {}
        for number, alias in enumerate(remove_aliases):
            if aliases.pop(attribute_key(alias), None) is None:
                raise invalid(f"remove_aliases[{number}]", "is not one of the aliases that this space has added")
        for number, alias in enumerate(add_aliases):
            if self._owners.get(_built_in_key(attribute_key(alias)), key) != key:
                raise invalid(f"aliases[{number}]", "has a rule of its own, or is another attribute's alias")
            aliases[attribute_key(alias)] = alias.strip()
        new = RuleBody(
            name=rule["name"] if rule else name.strip(),
            key=key,
            cardinality=cardinality or (rule["cardinality"] if rule else ""),
            protected=bool(rule and rule["protected"]) if protected is None else protected,
            aliases=aliases,
        )
        return new | {"overrides": True} if key in self.inherited and not _says_anything(new) else new
