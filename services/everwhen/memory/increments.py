"""What one plain claim does to its slot, worked out from its neighbours alone.

`facts.derive` defines the result, and reads the whole slot for it. This gives the same result from a few rows, so that
a write costs no more in a long slot. It gives up wherever an edit, a denial or a tie could take part.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from everwhen.memory import ids, timeline
from everwhen.memory.attributes import Attribute
from everwhen.memory.changes import in_force, named_claims
from everwhen.memory.claims import DOUBTED, Cardinality, Claim, Stance
from everwhen.memory.contradiction import Worded
from everwhen.memory.disputes import ConflictReason, bounded
from everwhen.memory.facts import Fact, Region, State
from everwhen.memory.instants import LATEST, Instant


class Slot(Protocol):
    """Reads a slot as it stands. Only current facts are given. Those that come with their head affirm a value."""

    def cardinality(self) -> Cardinality | None:
        """None if it has no fact."""

    def horizon(self, value_key: str | None) -> Instant | None:
        """The latest horizon of its claims, or of those of one value."""

    def last_denial(self, value_key: str) -> Fact | None: ...

    def fact_until(self, moment: Instant) -> Worded | None:
        """The last that begins at or before the moment."""

    def fact_after(self, moment: Instant) -> Worded | None:
        """The first that begins after the moment."""

    def fact_of(self, claim: Claim) -> Worded | None: ...

    def open_facts(self, limit: int) -> list[Worded]:
        """The earliest that have no end."""

    def ended_facts(self, start: Instant, end: Instant | None, limit: int) -> list[Fact]:
        """Some that have an end, and hold within the period."""

    def claim_before(self, value_key: str, moment: Instant) -> Claim | None:
        """The last of this value that begins before the moment."""

    def claim_from(self, value_key: str, moment: Instant) -> Claim | None:
        """The first of this value that begins at or after the moment."""

    def conflict_size(self, conflict_id: str, limit: int) -> int: ...

    def claims_of(self, fact: Fact) -> list[Claim] | None:
        """None if they are too many."""


class _NeedsWholeSlot(Exception):
    pass


def _require(condition: object) -> None:
    if not condition:
        raise _NeedsWholeSlot


def own_horizon(claim: Claim) -> Instant | None:
    """See `horizons`. This is the claim's while no change names it."""
    if claim.begins_by is not None:
        return claim.begins_by - 1
    is_plain = claim.stance == Stance.HOLDS and not claim.negated and claim.implied_cardinality != DOUBTED
    return None if is_plain else claim.valid_from


def horizons(state: State) -> dict[int, Instant | None]:
    """For each claim, the latest valid time at which it or an edit of it can make the slot other than plain.

    A plain claim has none: it affirms a value from an exact moment, and no change names it. What a pin or a denial
    does later on shows in the facts themselves.
    """
    reach: dict[int, list[Instant]] = defaultdict(list)
    for change in in_force(state.changes):
        body = change.body
        for claim in named_claims(body) & state.claims.keys():
            reach[claim].append(state.claims[claim].valid_from)
        for claim, end in (*body.get("ends", ()), *((claim, LATEST) for claim in body.get("coexist", ()))):
            reach[claim].append(end)
    for revision, each in state.claims.items():
        if (own := own_horizon(each)) is not None:
            reach[revision].append(own)
    return {revision: max(reach[revision], default=None) for revision in state.claims}


def keeps_cardinality(claim: Claim, attribute: Attribute, cardinality: Cardinality, counting: Iterable[Claim]) -> bool:
    """Whether a new claim agrees with its slot's cardinality, or adds nothing to what one that counts has said."""
    return (claim.cardinality or timeline.vote_of(claim, attribute)) in ("", cardinality) or any(
        (other.cardinality and not claim.cardinality)
        or (other.cardinality, other.implied_cardinality) == (claim.cardinality, claim.implied_cardinality)
        for other in counting
        if not other.negated
    )


def with_claim(claim: Claim, subject: str, attribute: Attribute, slot: Slot) -> tuple[State, State] | None:
    """The part of the slot that a new claim touches, before and after it. None if it takes the whole slot to tell."""
    try:
        _require(claim.stance == Stance.HOLDS and not claim.negated and claim.implied_cardinality != DOUBTED)
        _require(not (attribute.protected and claim.extracted))
        if (cardinality := slot.cardinality()) is None:
            return None
        horizon = slot.horizon(claim.value_key if cardinality == Cardinality.MANY else None)
        if horizon is not None:
            denial = slot.last_denial(claim.value_key)
            _require(horizon < claim.valid_from and not (denial and _reaches(denial, claim.valid_from + 1)))
        step = _Step(claim, subject, attribute, cardinality, slot)
        if cardinality == Cardinality.ONE:
            step.replace_others(horizon)
        else:
            step.hold_beside_others(is_plain=horizon is None)
        step.check_cardinality()
        return step.states()
    except _NeedsWholeSlot:
        return None


def _reaches(fact: Fact, moment: Instant | None) -> bool:
    """Whether it lasts until then, where None is for ever."""
    return fact.valid_to is None or (moment is not None and fact.valid_to >= moment)


def _is_undisputed(fact: Fact) -> bool:
    return not (fact.disputes or fact.conflict_id or fact.pinned)


class _Step:
    def __init__(self, claim: Claim, subject: str, attribute: Attribute, cardinality: Cardinality, slot: Slot) -> None:
        self._claim = claim
        self._subject = subject
        self._attribute = attribute
        self._cardinality = cardinality
        self._slot = slot
        self._claims = {claim.revision: claim}
        self._facts_before: dict[int, Fact] = {}
        self._heads_before: dict[int, int] = {}
        self._facts: dict[int, Fact] = {}
        self._heads: dict[int, int] = {}

    def states(self) -> tuple[State, State]:
        before = State(Region((), ()), self._claims, (), self._facts_before, self._heads_before)
        return before, replace(before, facts=self._facts, heads=self._heads)

    def check_cardinality(self) -> None:
        def counting() -> Iterator[Claim]:
            yield from (self._claims[revision] for revision in self._heads_before)
            yield from (each.head for each in [self._slot.fact_until(LATEST)] if each)

        _require(keeps_cardinality(self._claim, self._attribute, self._cardinality, counting()))

    def _note(self, each: Worded | None) -> Worded | None:
        if each:
            _require(not each.head.negated)
            head = each.fact.head
            self._claims[head] = each.head
            self._facts_before[head] = self._facts[head] = self._facts_before.get(head, each.fact)
            self._heads_before[head] = self._heads[head] = head
        return each

    def _members(self, fact: Fact) -> list[Claim]:
        members = self._slot.claims_of(fact)
        _require(members and all(claim.horizon is None for claim in members))
        self._claims |= {claim.revision: claim for claim in members or ()}
        self._heads_before |= {claim.revision: fact.head for claim in members or ()}
        return members or []

    def _revise(self, fact: Fact, **changed: object) -> None:
        if (revised := replace(fact, **changed)) != fact:  # type: ignore[arg-type]
            self._facts[fact.head] = replace(revised, recorded_from=self._claim.recorded_at)

    def _join(self, fact: Fact, start: Instant, end: Instant | None) -> None:
        self._heads[self._claim.revision] = fact.head
        self._revise(fact, valid_from=start, valid_to=end)

    def _make(self, claims: Sequence[Claim], start: Instant, end: Instant | None) -> Fact:
        head = min(claims, key=lambda claim: claim.revision)
        self._heads |= {claim.revision: head.revision for claim in claims}
        self._facts[head.revision] = Fact(
            head=head.revision,
            recorded_from=self._claim.recorded_at,
            recorded_to=None,
            id=head.fact_id,
            subject_key=self._subject,
            attribute_key=self._attribute.key,
            object_key=head.object_key,
            object_named=bool(head.value_type),
            cardinality=self._cardinality.value,
            valid_from=start,
            valid_to=end,
            pinned=False,
            standing=False,
            disputes=[],
            conflict_id=None,
            conflict_reason="",
        )
        return self._facts[head.revision]

    def _repeats(self, twin: Claim | None) -> bool:
        """Joins the fact of a claim that says the same from the same moment, if there is one."""
        claim = self._claim
        if twin is None or twin.valid_from != claim.valid_from:
            return False
        own = self._note(self._slot.fact_of(twin))
        if own is None or self._attribute.protected or claim.valid_to not in (None, twin.valid_to):
            raise _NeedsWholeSlot
        _require(claim.begins_by is None and (claim.valid_to is None or _is_undisputed(own.fact)))
        self._join(own.fact, own.fact.valid_from, own.fact.valid_to)
        return True

    def replace_others(self, horizon: Instant | None) -> None:
        """In a slot of one value."""
        claim, slot, start = self._claim, self._slot, self._claim.valid_from
        own_next = slot.claim_from(claim.value_key, start)
        if self._repeats(own_next):
            return
        # A pin is a change, so a slot without a horizon has none.
        lasting = [] if horizon is None else slot.open_facts(3)
        if horizon is not None and lasting and lasting[0].fact.pinned:
            self._challenge_pin(lasting, horizon)
            return
        earlier, later = self._note(slot.fact_until(start)), self._note(slot.fact_after(start))
        is_same = earlier is not None and earlier.head.value_key == claim.value_key
        inner = earlier and (own_next if is_same else slot.claim_from(earlier.head.value_key, start))
        inner = inner if inner and not (later and later.fact.valid_from <= inner.valid_from) else None
        next_start = inner.valid_from if inner else later.fact.valid_from if later else None
        _require(next_start is None or (next_start >= (claim.begins_by or start + 1) and not self._attribute.protected))
        end = min(_given(claim.valid_to, next_start), default=None)
        if earlier:
            # Disputes that were over before the claim begins are not touched by an end after them.
            over = all(until is not None and until < start for _, until in earlier.fact.disputes)
            is_last = next_start is None and earlier.fact.valid_to is None
            is_apart = earlier.fact.conflict_reason == ConflictReason.WORDING
            _require(_is_undisputed(earlier.fact) or (over and is_last and not earlier.fact.pinned and not is_apart))
            _require(earlier.fact.valid_from < start)
        left = earlier.fact if earlier and _reaches(earlier.fact, start) else None
        if left and inner:
            self._enter(left, is_same=is_same, end=end, resumes=inner.valid_from)
            return
        right = later.fact if later and own_next and own_next.valid_from == end else None
        _require(not right or (later and later.head.value_key == claim.value_key and _is_undisputed(right)))
        if left and not is_same:
            self._revise(left, valid_to=start)
        self._connect(left if is_same else None, right, right.valid_to if right else end)

    def _challenge_pin(self, lasting: Sequence[Worded], horizon: Instant) -> None:
        """The pinned value stays, and beside it each claim replaces the challenger before it."""
        claim, slot, start = self._claim, self._slot, self._claim.valid_from
        _require(claim.valid_to is None and claim.begins_by is None and start <= claim.recorded_at)
        _require(len(lasting) <= 2 and not self._attribute.protected and not slot.fact_after(start))
        _require(not any(slot.claim_from(each.head.value_key, start) for each in lasting))
        pin, *rivals = (each.fact for each in lasting if self._note(each))
        since = rivals[0].valid_from if rivals else start
        _require(horizon < since and not slot.ended_facts(since, None, 1))
        _require(pin.conflict_reason in ("", ConflictReason.PINNED))
        # A claim that the pinned value has ended disputes it too, until the value is said again.
        said, edited = slot.claim_before(lasting[0].head.value_key, start), slot.horizon(lasting[0].head.value_key)
        _require(said and slot.fact_of(said) == lasting[0] and (edited is None or edited <= said.valid_from))
        if rivals and lasting[1].head.value_key == claim.value_key:
            self._join(rivals[0], since, None)
            return
        for rival in rivals:
            _require(pin.conflict_id and rival.conflict_id == pin.conflict_id and rival.disputes == [[since, None]])
            self._revise(rival, valid_to=start, disputes=[[since, start]], conflict_id=None, conflict_reason="")
        if lasting[0].head.value_key != claim.value_key:
            name = pin.conflict_id or ids.new_id(ids.Prefix.CONFLICT)
            conflict = {"conflict_id": name, "conflict_reason": ConflictReason.PINNED.value}
            self._revise(self._make([claim], start, None), disputes=[[start, None]], **conflict)
            if not rivals:
                _require(all(until is not None and until < start for _, until in pin.disputes[-1:]))
                self._revise(pin, disputes=bounded([*pin.disputes, [start, None]]), **conflict)
            return
        self._join(pin, pin.valid_from, None)
        if rivals:
            _require(slot.conflict_size(pin.conflict_id or "", 3) == 2)
            *past, (disputed_since, _) = pin.disputes
            self._revise(pin, disputes=[*past, [disputed_since, start]], conflict_id=None, conflict_reason="")

    def _enter(self, fact: Fact, *, is_same: bool, end: Instant | None, resumes: Instant) -> None:
        """The claim begins between two of a fact's claims, and splits the fact unless it bridges them."""
        claim = self._claim
        if is_same and end == resumes:
            self._join(fact, fact.valid_from, fact.valid_to)
            return
        members = self._members(fact)
        first = [each for each in members if each.valid_from < claim.valid_from]
        self._make([each for each in members if each.valid_from > claim.valid_from], resumes, fact.valid_to)
        if is_same:
            self._make([*first, claim], fact.valid_from, end)
        else:
            self._make(first, fact.valid_from, claim.valid_from)
            self._make([claim], claim.valid_from, end)

    def _connect(self, left: Fact | None, right: Fact | None, end: Instant | None) -> None:
        """The claim and the facts of its value that it touches become one fact, which lasts until `end`."""
        start = left.valid_from if left else self._claim.valid_from
        touched = sorted((fact for fact in (left, right) if fact), key=lambda fact: fact.head)
        if not touched:
            self._make([self._claim], start, end)
            return
        self._join(touched[0], start, end)
        for absorbed in touched[1:]:
            self._heads |= {claim.revision: touched[0].head for claim in self._members(absorbed)}
            del self._facts[absorbed.head]

    def hold_beside_others(self, *, is_plain: bool) -> None:
        """In a slot of many values, or of an unknown number."""
        claim, slot, start = self._claim, self._slot, self._claim.valid_from
        _require(claim.begins_by is None)
        own_next = slot.claim_from(claim.value_key, start)
        if self._repeats(own_next):
            return
        own_last = slot.claim_before(claim.value_key, start)
        _require(not own_last or own_last.horizon is None)
        earlier, later = (self._note(slot.fact_of(each)) if each else None for each in (own_last, own_next))
        left = earlier.fact if earlier and _reaches(earlier.fact, start) else None
        # A claim with a coarse start can lie later than the claims that are sorted after it.
        _require(left or not own_last or is_plain)
        _require(not self._attribute.protected or self._cardinality == Cardinality.MANY)
        if left and _reaches(left, claim.valid_to):
            _require(_is_undisputed(left) or left.valid_to is None)
            self._join(left, left.valid_from, left.valid_to)
            return
        right = later.fact if later and (claim.valid_to is None or later.fact.valid_from <= claim.valid_to) else None
        _require(not right or (right is not left and _reaches(right, claim.valid_to)))
        _require(all(_is_undisputed(fact) for fact in (left, right) if fact))
        if self._cardinality == Cardinality.UNKNOWN and self._disputes_others(fact for fact in (left, right) if fact):
            return
        self._connect(left, right, right.valid_to if right else claim.valid_to)

    def _disputes_others(self, touched: Iterable[Fact]) -> bool:
        """Joins the conflict of the values that have no end. False if the claim overlaps no other value."""
        claim, start, own = self._claim, self._claim.valid_from, {fact.head for fact in touched}
        _require(all(fact.head in own for fact in self._slot.ended_facts(start, claim.valid_to, len(own) + 1)))
        rivals = [
            each
            for each in self._slot.open_facts(2)
            if each.fact.head not in own and (claim.valid_to is None or each.fact.valid_from < claim.valid_to)
        ]
        if not rivals:
            return False
        _require(len(rivals) == 2 and not own and claim.valid_to is None)
        first, second = (each.fact for each in rivals if self._note(each))
        _require(
            first.conflict_reason == ConflictReason.UNKNOWN_CARDINALITY and first.conflict_id == second.conflict_id
        )
        # Each is disputed from the moment that it and one other hold.
        since = max(start, first.valid_from)
        *past, (until_now, _) = first.disputes
        if until_now is not None and since < until_now:
            _require(not past)
            self._revise(first, disputes=[[since, None]])
        new = self._make([claim], start, None)
        self._revise(
            new, disputes=[[since, None]], conflict_id=first.conflict_id, conflict_reason=first.conflict_reason
        )
        return True


def _given(*moments: Instant | None) -> list[Instant]:
    return [moment for moment in moments if moment is not None]
