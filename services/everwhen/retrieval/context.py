"""Gathers what a context may hold, and words each item for it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, timedelta

from google.protobuf.timestamp_pb2 import Timestamp
from sqlalchemy import Connection

from everwhen.hosting.api.fact_messages import FactMessages
from everwhen.hosting.api.moments import Moments
from everwhen.memory import ids, instants
from everwhen.memory import summaries as summary_rules
from everwhen.memory.blocks import Block
from everwhen.memory.context import Count, Entry, Section, Unit, lay_out
from everwhen.memory.episodes import Episode
from everwhen.memory.facts import Fact
from everwhen.memory.follow_ups import Relation
from everwhen.memory.instants import LATEST
from everwhen.retrieval import profiles
from everwhen.retrieval.following import Following
from everwhen.retrieval.query import Query
from everwhen.retrieval.shown import Shown, episode_hit, fact_hit, summary_hit
from everwhen.store import blocks, changes, episodes, facts, item_status, outdated, summaries
from everwhen.store.spaces import Space
from everwhen.text.keys import OWNER_KEY
from everwhen.text.person import is_first_person
from everwhen_client.errors import invalid
from everwhen_client.v1 import core_pb2
from everwhen_client.v1 import retrieval_pb2 as pb

_DEFAULT_BUDGET = 2000
_DEFAULT_SHARE = 0.3
_PINNED_FACTS = 500
_OWNERS_FACTS = 20
_TURNS = 120
# Of the best hit's score. A fact is read as true and to the point, so a faint match costs more than an episode's.
_RELEVANT_FACT = 0.25


def read_budget(request: pb.GetContextRequest) -> int:
    share = request.share if request.HasField("share") else _DEFAULT_SHARE
    if not 0 < share <= 1 or (request.HasField("share") and not request.HasField("prompt_tokens")):
        raise invalid("share", "must be above 0 and at most 1, and go with prompt_tokens")
    given = {name: getattr(request, name) for name in ("budget", "prompt_tokens") if request.HasField(name)}
    for name in (name for name, value in given.items() if value < 1):
        raise invalid(name, "must be 1 or more")
    return min((int(n * share) if name == "prompt_tokens" else n for name, n in given.items()), default=_DEFAULT_BUDGET)


def hits_for(budget: int) -> int:
    """Enough candidates to fill the budget with short turns."""
    return min(max(budget // 30, 10), 400)


@dataclass
class Candidates:
    """What is in a context besides the hits. `turns` are the latest first."""

    blocks: list[tuple[Space, Block]] = field(default_factory=list)
    pinned: list[Shown] = field(default_factory=list)
    own: list[Shown] = field(default_factory=list)
    """The owner's facts, for a query in the first person."""
    profiles: list[tuple[bool, Shown]] = field(default_factory=list)
    """Each with whether it is the owner's."""
    turns: list[tuple[Episode, Shown]] = field(default_factory=list)
    cited: dict[tuple[int, int], set[int]] = field(default_factory=dict)
    """The sources of each summary among the hits."""


def gather(
    connection: Connection, query: Query, first: str, conversation: str, found: Sequence[Shown], has_llm: bool
) -> Candidates:
    material, at = Candidates(), query.at
    for space in at.spaces:
        here = connection, space.id
        material.blocks += [(space, block) for block in blocks.current(*here, at.known_at) if block.text.strip()]
        material.pinned += _shown(connection, space, facts.pinned(*here, at.valid_at, at.known_at, _PINNED_FACTS), at)
        if space.name == first and query.admits_any("fact") and is_first_person(query.text[:300]):
            material.own = _shown(connection, space, _owners_facts(connection, space, at), at)
        own = [each.revision for each in found if each.space_id == space.id and each.hit.kind == core_pb2.KIND_SUMMARY]
        material.cited |= {(space.id, key): set(s.sources) for key, s in summaries.by_revisions(*here, own).items()}
        if has_llm:
            owners, others = profiles.fitting(connection, space, query, with_owner=space.name == first)
            hits = {each.revision: each for each in found if each.space_id == space.id}
            for profile in (*others, *owners):
                shown = hits.get(profile.revision) or Shown(space.id, profile.revision, summary_hit(space, profile))
                material.profiles.append((profile in owners, shown))
        if conversation and space.name == first:
            material.turns = _turns(connection, space, conversation, at)
    Following(connection, at, query, {}).follow([*material.pinned, *material.own, *(s for _, s in material.turns)])
    return material


def _shown(connection: Connection, space: Space, stated: Sequence[Fact], at: Moments) -> list[Shown]:
    describer = FactMessages(connection, space.id, {fact.head for fact in stated})
    described = ((fact.head, describer.message(fact, at.known_at, at.valid_at)) for fact in stated)
    return [Shown(space.id, head, fact_hit(space, fact)) for head, fact in described if fact]


def _owners_facts(connection: Connection, space: Space, at: Moments) -> list[Fact]:
    """A question such as "who am I?" shares no word with them."""
    owner = changes.vocabulary_at(connection, space.id, at.known_at).entities.resolve(OWNER_KEY)
    found = facts.page(
        connection,
        space.id,
        subjects=[owner],
        attributes=None,
        valid_at=at.valid_at,
        known_at=at.known_at,
        limit=_OWNERS_FACTS,
    )
    archived = item_status.archived(connection, space.id, [fact.head for fact in found], at.known_at)
    return [fact for fact in found if not (fact.pinned or fact.conflict_id or fact.head in archived)]


def _turns(connection: Connection, space: Space, conversation: str, at: Moments) -> list[tuple[Episode, Shown]]:
    here = connection, space.id
    latest = set(episodes.latest_turns(*here, conversation, at.known_at, _TURNS, at.valid_at if at.travels else LATEST))
    said = episodes.by_revisions(*here, latest - item_status.archived(*here, latest, at.known_at).keys())
    stale = outdated.outdated(*here, said, at.valid_at, at.known_at)
    ordered = sorted(said.values(), key=lambda turn: (turn.occurred_at, turn.position), reverse=True)
    whole = ((turn, episode_hit(space, turn, (0, len(turn.text)), turn.revision in stale)) for turn in ordered)
    return [(turn, Shown(space.id, turn.revision, hit)) for turn, hit in whole]


@dataclass(frozen=True)
class Assembled:
    """`quoted` are the space ids and revisions of what the text holds besides `shown`."""

    text: str
    tokens: int
    shown: list[Shown]
    quoted: list[tuple[int, int]]
    omitted: list[str]


def assemble(
    material: Candidates, found: Sequence[Shown], at: Moments, offset: int, budget: int, count: Count
) -> Assembled:
    writer = _Writer(at, offset, found)
    fixed: list[Unit] = [[writer.block(number, *each)] for number, each in enumerate(material.blocks)]
    fixed += [[writer.fact(Section.PINNED, (number,), each)] for number, each in enumerate(material.pinned)]
    relevant = [*writer.facts(found), *([writer.recalled(each)] for each in found if not each.hit.HasField("fact"))]
    matched = {unit[0].item.hit.id for unit in relevant}
    others = (each for each in material.own if each.hit.id not in matched)
    relevant += [[writer.fact(Section.FACTS, (number,), each)] for number, each in enumerate(others, len(found))]
    turns: list[Unit] = [[writer.turn(-number, shown)] for number, (_, shown) in enumerate(material.turns)]
    relevant = [writer.followed(unit) for unit in relevant]
    recent_ids = {shown.hit.id for _, shown in material.turns}
    turns = [writer.followed(unit, only_marking=True, but=recent_ids) for unit in turns]
    # They wait for their own section's turn, so that what challenges a pinned fact crowds out no other.
    relevant[:0] = filter(None, (writer.followed(unit, only_marking=True)[1:] for unit in fixed))
    relevant += [[writer.profile((not is_own, n), each)] for n, (is_own, each) in enumerate(material.profiles)]

    def repeats(entry: Entry, taken: Sequence[Unit]) -> bool:
        if entry.section == Section.RECALLED:
            return _is_told(entry.item, taken, material)
        others = (other.item for unit in taken for other in unit if isinstance(other.item, Shown))
        is_single = entry.section in (Section.FACTS, Section.DISPUTES, Section.PROFILES)
        return is_single and any(other.hit.id == entry.item.hit.id for other in others)

    layout = lay_out([*fixed, *relevant, *turns], budget, count, note=writer.note, repeats=repeats)
    recent = sum(entry.section == Section.CONVERSATION for entry in layout.entries)
    if recent and recent < len(turns):
        # The summary takes the room of the older of those turns, so it tells of these too.
        kept = -(-2 * recent // 3)
        room = sum(len(entry.text) for entry in layout.entries if entry.section == Section.CONVERSATION) // 3
        if earlier := writer.earlier(material.turns[kept:], room):
            talk = [turns[0], [earlier], *turns[1:]]
            layout = lay_out([*fixed, *relevant, *talk], budget, count, note=writer.note, repeats=repeats)
    shown = [_as_shown(entry) for entry in layout.entries if isinstance(entry.item, Shown)]
    told = {(each.space_id, each.hit.id) for each in shown}
    for each in shown:
        each.follow_ups = [later for later in each.follow_ups if (each.space_id, later.hit.id) in told]
    quoted = [row for entry in layout.entries if not isinstance(entry.item, Shown) for row in entry.item]
    taken = {id(entry) for entry in layout.entries}
    names = [block.label for _, block in material.blocks] + [each.hit.id for each in material.pinned]
    omitted = [name for name, unit in zip(names, fixed, strict=True) if id(unit[0]) not in taken]
    return Assembled(layout.text, layout.tokens, shown, quoted, omitted)


def _as_shown(entry: Entry) -> Shown:
    shown: Shown = entry.item
    if entry.clipped:
        shown.hit.text, shown.hit.partial = entry.text, True
    return shown


def _is_told(own: Shown, taken: Sequence[Unit], material: Candidates) -> bool:
    """The same item, the same words, or a summary of what is there in full."""
    others = [entry.item for unit in taken for entry in unit if isinstance(entry.item, Shown)]
    if sources := material.cited.get((own.space_id, own.revision)):
        told = sum(each.space_id == own.space_id and each.revision in sources for each in others)
        return own in others or 2 * told >= len(sources)
    hit, text = own.hit, own.hit.text
    return any(
        other.id == hit.id or other.HasField("fact") or _event(other) == _event(hit)
        for other in (each.hit for each in others if each.hit.text == text or each.hit.id == hit.id)
    )


def _event(hit: pb.Hit) -> tuple[str, int]:
    """The same words on another day tell of another event."""
    return hit.speaker, (hit.occurred_at.seconds + hit.utc_offset_seconds) // 86400


class _Writer:
    def __init__(self, at: Moments, offset: int, found: Sequence[Shown]) -> None:
        self._offset = offset
        self._found = {(each.space_id, each.hit.id): each for each in found}
        self._disputes: dict[str, Unit] = {}
        self._spaces = {space.id: space for space in at.spaces}
        self._revisions = max((space.revision for space in at.spaces), default=0)
        moment = instants.to_datetime(at.valid_at, offset).isoformat(" ", "minutes")
        self.note = f"It shows {moment}, not the present." if at.travels else ""

    def _day(self, stamp: Timestamp, offset: int) -> str:
        return (stamp.ToDatetime(UTC) + timedelta(seconds=offset)).date().isoformat()

    def _where(self, space_id: int) -> str:
        return f" in {self._spaces[space_id].name}" if len(self._spaces) > 1 else ""

    def _tag(self, each: Shown) -> str:
        return f"[{ids.shortened(each.hit.id, self._revisions)}{self._where(each.space_id)}]"

    def _mark(self, each: Shown) -> str:
        hit = each.hit
        mark = "outdated" if hit.outdated else "disputed" * hit.disputed
        is_shown = any(later.hit.id == hit.successor_id for later in each.follow_ups)
        return f"{mark}, see [{ids.shortened(hit.successor_id, self._revisions)}]" if is_shown else mark

    def followed(self, unit: Unit, *, only_marking: bool = False, but: Collection[str] = ()) -> Unit:
        """With its follow-ups, but for repeats. If all do not fit, those that mark must. A dispute stays whole."""
        entries = list(unit)
        for older in (entry.item for entry in unit if isinstance(entry.item, Shown)):
            for later in older.follow_ups:
                if later.hit.id in but or later.link.relation == Relation.SAME or (only_marking and not later.marks):
                    continue
                each = self._found.get((older.space_id, later.hit.id))
                each = each or Shown(older.space_id, later.revision, later.hit)
                if all(entry.item.hit.id != later.hit.id for entry in entries) and not later.hit.fact.pinned:
                    place = len(self._found) + _OWNERS_FACTS, later.link.since
                    entry = self.fact(Section.FACTS, place, each) if each.hit.HasField("fact") else self.recalled(each)
                    sides = self._disputes.get(each.hit.id, [entry])
                    entries += [replace(side, optional=not later.marks) for side in sides]
        return entries

    def block(self, number: int, space: Space, block: Block) -> Entry:
        lead = f"[{block.label}{self._where(space.id)}]{' (read-only)' * block.read_only} "
        return Entry(Section.BLOCKS, lead, block.text, (number,), [(space.id, block.revision)])

    def fact(self, section: Section, place: tuple[int, ...], each: Shown, heading: str = "") -> Entry:
        fact = each.hit.fact
        period = f"since {self._day(fact.valid_from, self._offset)}"
        period += f", until {self._day(fact.valid_to, self._offset)}" if fact.HasField("valid_to") else ""
        period += f", {mark}" if (mark := self._mark(each)) else ""
        return Entry(section, f"{self._tag(each)} ({period}) ", fact.text, place, each, heading)

    def profile(self, place: tuple[int, ...], each: Shown) -> Entry:
        lead = f"{self._tag(each)} (as of {self._day(each.hit.occurred_at, self._offset)}) "
        return Entry(Section.PROFILES, lead, each.hit.text, place, each)

    def facts(self, found: Sequence[Shown]) -> Iterator[Unit]:
        """The sides of a dispute stay together. A pinned one is shown with the pinned facts."""
        least = _RELEVANT_FACT * max((each.hit.score for each in found), default=0)
        disputes: dict[str, list[Shown]] = defaultdict(list)
        for number, each in enumerate(each for each in found if each.hit.HasField("fact")):
            if each.hit.fact.disputed:
                disputes[each.hit.fact.conflict_id].append(each)
            elif each.hit.score >= least and not each.hit.fact.pinned:
                yield [self.fact(Section.FACTS, (number,), each)]
        for number, sides in enumerate(disputes.values(), 1):
            pinned = [self._tag(each) for each in sides if each.hit.fact.pinned]
            heading = f"Dispute {number}, undecided{', against ' * bool(pinned)}{' '.join(pinned)}:"
            others = [each for each in sides if not each.hit.fact.pinned]
            unit = [self.fact(Section.DISPUTES, (number, n), each, heading) for n, each in enumerate(others)]
            self._disputes |= {each.hit.id: unit for each in others}
            if unit and max(each.hit.score for each in sides) >= least:
                yield unit

    def _said(self, section: Section, place: tuple[object, ...], each: Shown) -> Entry:
        hit = each.hit
        who = hit.speaker or core_pb2.Role.Name(hit.role).removeprefix("ROLE_").lower()
        if hit.kind == core_pb2.KIND_SUMMARY:
            who = "summary"
        elif "block" in hit.metadata:
            who = f"cut from the block {hit.metadata['block']}"
        lead = f"{self._tag(each)}{f' ({mark})' if (mark := self._mark(each)) else ''} {who}: "
        return Entry(section, lead, hit.text, place, each, self._day(hit.occurred_at, hit.utc_offset_seconds), True)

    def turn(self, place: int, each: Shown) -> Entry:
        return self._said(Section.CONVERSATION, (place,), each)

    def recalled(self, each: Shown) -> Entry:
        day = self._day(each.hit.occurred_at, each.hit.utc_offset_seconds)
        return self._said(Section.RECALLED, (day, each.hit.occurred_at.ToMicroseconds(), each.revision), each)

    def earlier(self, turns: Sequence[tuple[Episode, Shown]], characters: int) -> Entry | None:
        """Selected here, because a conversation that is still going on has no stored summary."""
        lines = list(summary_rules.lines_of(turn for turn, shown in reversed(turns) if not shown.hit.outdated))
        if not (
            chosen := summary_rules.selected(lines, characters=min(characters, 2 * summary_rules.CHARACTERS), most=14)
        ):
            return None
        rows = [(turns[0][1].space_id, line.source) for line in chosen]
        return Entry(Section.CONVERSATION, "[earlier, in short] ", summary_rules.written_out(chosen), (-_TURNS,), rows)
