"""Changes: every journalled row that is neither an episode nor a claim.

Edits and decisions name claims by revision and hold no value, so erasing a claim leaves nothing of it here.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NotRequired, TypedDict

from everwhen.memory import ids, journal
from everwhen.memory.instants import Instant
from everwhen.memory.journal import Action
from everwhen.memory.retention import Policy


class RuleBody(TypedDict):
    name: str
    key: str
    cardinality: str
    protected: bool
    aliases: dict[str, str]
    """Each alias as written, by its key."""
    overrides: NotRequired[bool]
    """Keeps a rule that says nothing in force, so that it hides an inherited one."""


class EntitiesBody(TypedDict):
    """The first of two names is merged into the second, or else split from it."""

    same: bool
    names: list[str]
    keys: list[str]


class DoubtBody(TypedDict):
    """The facts of the two claims that the change is about may contradict from `since` on."""

    conflict: str
    since: Instant


class TurnsBody(TypedDict):
    """The value of each of `claims` ends where another of them begins, unless one list of `spared` has both."""

    claims: list[int]
    spared: list[list[int]]


class LinkBody(TypedDict):
    """See `follow_ups.Link`. `ends` are the older and the newer, each as a revision and the start and end of a span."""

    ends: list[list[int]]
    since: Instant
    relation: str
    sure: bool
    spares_facts: NotRequired[bool]


class SuggestionBody(TypedDict):
    """The LLM's answer about the conflict that the change is aimed at, as that was at `etag`. It decides nothing.

    The change's reason is the explanation. `sources` are the episodes and claims that the LLM was shown.
    """

    etag: str
    model: str
    usable: bool
    keep: list[str]
    replace: bool
    sources: list[int]


class ErasureBody(TypedDict):
    """Revisions are given as inclusive ranges."""

    erased: list[list[int]]
    """Rows that are gone, or left as markers."""
    blanked: list[list[int]]
    """Rows that lost their reason, and with it the reason's salt."""
    rewritten: Sequence[tuple[Instant, str]]
    """Stamps whose effects on facts were removed or passed on, each with the digest of what is left of them."""
    markers: Sequence[tuple[int, str]]
    """The claims that were left as markers, each with the marker's digest."""
    redacted: NotRequired[Sequence[tuple[int, str]]]
    """The versions of blocks that lost lines or their reason, each with the digest of what is left."""
    heirs: list[int]
    """Claims that took over the past of an erased one."""
    everything: bool


class Body(TypedDict, total=False):
    """Stored as JSON, and so part of the format."""

    withdraws: list[int]
    """These claims no longer count."""
    ends: list[list[int]]
    """Pairs of a claim and the instant at which its value stopped holding."""
    reopens: list[int]
    """The `ends` that earlier changes gave these claims no longer count."""
    turns: TurnsBody
    inherits: list[int]
    """The claim that the change adds takes the place of these in earlier `turns`."""
    pins: list[int]
    """Nothing shortens these but an edit."""
    pinned_ends: list[list[int]]
    """Pairs of a pinned claim and the end that it had then. The others were open."""
    coexist: list[int]
    """The facts of these claims do not dispute each other."""
    undoes: list[int]
    """These changes no longer count."""
    exempts: list[list[int]]
    """Pairs of a change and a claim that it no longer withdraws, ends or pins."""
    adds: int
    """The claim that a correction put in place."""
    about: list[int]
    """Further claims in whose history the change belongs."""
    because: int
    """The claim that ends or corrects a fact by what it says. The change is undone when that claim is withdrawn."""
    succeeds: bool
    """Another claim stands for those withdrawn, so what they had ended or corrected stays so."""
    doubt: DoubtBody
    settles: list[int]
    """These doubts no longer count."""
    suggestion: SuggestionBody
    restates: list[list[int]]
    """Pairs of a claim that is withdrawn, and the one that says the same under another fact."""
    link: LinkBody
    unlinks: list[int]
    """The links of these changes no longer count."""
    archives: list[int]
    restores: list[int]
    forgets: bool
    """The archived items are not to be used in summaries either."""
    unquotes: list[list[int]]
    """Pairs of a block's or episode's version that quoted a forgotten item, and the next, which does not."""
    ratings: list[list[int]]
    """Each item with its new usefulness and the one before."""
    retires: list[int]
    """These summaries no longer stand."""
    policy: Policy | None
    sources: list[str]
    rule: RuleBody
    entities: EntitiesBody
    mentions: dict[str, str]
    """For each episode version, by revision, the digest of the names that were found in it."""
    refiles: dict[str, str]
    """For each claim that got other keys, by revision, the digest of those."""
    derives: bool
    """The change only lets claims that were stored before it take effect."""
    hold: bool
    receipts: bool
    extraction: bool
    resets: list[str]
    """The space no longer has these settings of its own."""
    inherited: int
    """The version of the tenant's defaults that the change is a copy from."""
    erasure: ErasureBody


@dataclass(frozen=True, slots=True)
class Change:
    revision: int
    id: str
    action: str
    target: str
    """The id of the fact, conflict or change that it was aimed at."""
    body: Body
    reason: str
    recorded_at: Instant
    salt: bytes
    reason_salt: bytes | None
    reason_seal: str

    def digest(self) -> bytes:
        content = {"action": self.action, "target": self.target, "body": self.body, "reason_seal": self.reason_seal}
        return journal.salted_digest(self.salt, content)


def new_change(action: Action, target: str, body: Body, reason: str, revision: int, stamp: Instant) -> Change:
    name, reason_salt = ids.new_id(ids.Prefix.CHANGE), ids.new_salt()
    seal = journal.sealed_reason(reason_salt, reason)
    return Change(revision, name, action.value, target, body, reason, stamp, ids.new_salt(), reason_salt, seal)


def named_claims(body: Body) -> set[int]:
    named = {*body.get("withdraws", ()), *body.get("pins", ()), *body.get("coexist", ()), *body.get("about", ())}
    return named | {claim for claim, _ in body.get("ends", ())}


def in_force(changes: Iterable[Change]) -> list[Change]:
    """Those that have not been undone, oldest first, each without the claims that are exempt from it."""
    ordered = sorted(changes, key=lambda change: change.revision)
    undone = {revision for change in ordered for revision in change.body.get("undoes", ())}
    counting = [change for change in ordered if change.revision not in undone]
    exempt: dict[int, set[int]] = {}
    for revision, claim in (pair for change in counting for pair in change.body.get("exempts", ())):
        exempt.setdefault(revision, set()).add(claim)
    return [_without(change, exempt[change.revision]) if change.revision in exempt else change for change in counting]


def _without(change: Change, claims: set[int]) -> Change:
    # The claims that stay pinned take over the whole period of their fact.
    ends, pins = {pair[0]: pair[1] for pair in change.body.get("pinned_ends", ())}, change.body.get("pins", ())
    last = [max(ends.values())] if ends and ends.keys() >= set(pins) else []
    body = change.body | Body(
        pinned_ends=[[claim, end] for claim in pins for end in last],
        withdraws=[claim for claim in change.body.get("withdraws", ()) if claim not in claims],
        ends=[end for end in change.body.get("ends", ()) if end[0] not in claims],
        pins=[claim for claim in change.body.get("pins", ()) if claim not in claims],
    )
    return replace(change, body=body)


def withdrawn_claims(changes: Iterable[Change]) -> set[int]:
    return {claim for change in in_force(changes) for claim in change.body.get("withdraws", ())}


def has_turns(changes: Iterable[Change]) -> bool:
    """Whether a decision makes the end of one value depend on the claims of another."""
    return any(change.body.keys() & {"turns", "inherits"} for change in in_force(changes))


def open_doubts(changes: Iterable[Change]) -> list[Change]:
    counting = in_force(changes)
    settled = {revision for change in counting for revision in change.body.get("settles", ())}
    return [change for change in counting if "doubt" in change.body and change.revision not in settled]
