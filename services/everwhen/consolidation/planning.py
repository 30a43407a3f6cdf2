"""What a page of a step finds to do. Only reads, and only what lies in or near the page's stretch of the journal."""

from dataclasses import dataclass, field

from sqlalchemy import Connection

from everwhen.memory import condensing, contradiction, reporting, retention, usefulness
from everwhen.memory.contradiction import Worded
from everwhen.memory.facts import Region, as_meant
from everwhen.memory.instants import Instant
from everwhen.memory.reporting import Line
from everwhen.memory.retention import Policy
from everwhen.store import changes, claims, facts, graph, item_status, journal, lookup, neighbours, spaces
from everwhen.store.disposal import Disposer
from everwhen.store.runs import Run
from everwhen.understanding.readings import Readings
from everwhen.understanding.referents import comparable_among
from everwhen_client.v1 import upkeep_pb2 as pb

_REVISIONS_A_PAGE = 500
_ITEMS_A_PAGE = 1000


@dataclass
class Plan:
    """`lines` say what `request` would do. `cursor` is where the next page starts, or None after the last."""

    request: pb.TidyRequest = field(default_factory=pb.TidyRequest)
    lines: list[Line] = field(default_factory=list)
    cursor: int | None = None


def stretch(after: int, until: int, size: int = _REVISIONS_A_PAGE) -> tuple[range, int | None]:
    """A page's revisions, and the cursor of the next."""
    last = min(until, after + size)
    return range(after + 1, last + 1), last if last < until else None


def changed_heads(connection: Connection, space_id: int, revisions: range) -> list[int]:
    if not revisions:
        return []
    first, last = (journal.stamp_of(connection, space_id, revision) for revision in (revisions[0], revisions[-1]))
    return sorted(facts.heads_changed(connection, space_id, first, last))


def _changed_sentences(connection: Connection, run: Run, cursor: int) -> tuple[list[Worded], Plan]:
    revisions, following = stretch(max(cursor, run.after_revision), run.until_revision)
    heads = neighbours.indexed(connection, run.space_id, changed_heads(connection, run.space_id, revisions))
    return neighbours.worded(connection, run.space_id, sorted(heads)), Plan(cursor=following)


def _is_new_pair(connection: Connection, space_id: int, first: Worded, second: Worded) -> bool:
    return not contradiction.was_weighed(first, second, changes.naming(connection, space_id, [first.fact.head]))


def _comparable(
    connection: Connection, space_id: int, own: Worded, others: list[Worded], readings: Readings
) -> list[Worded]:
    said = neighbours.said(connection, space_id, [each.head for each in (own, *others)]) if others else []
    return comparable_among(others, said, readings)


def _near(connection: Connection, space_id: int, own: Worded, readings: Readings) -> list[Worded]:
    return _comparable(connection, space_id, own, neighbours.near(connection, space_id, own.head), readings)


def condense(connection: Connection, run: Run, cursor: int) -> Plan:
    changed, plan = _changed_sentences(connection, run, cursor)
    readings = Readings()
    vocabulary, survivors = changes.vocabulary_at(connection, run.space_id), dict[int, Worded]()

    def survivor_of(each: Worded) -> Worded:
        return survivor_of(survivors[each.fact.head]) if each.fact.head in survivors else each

    for own in changed:
        for other in condensing.duplicates(own, _near(connection, run.space_id, own, readings), readings):
            survivor, absorbed = sorted(map(survivor_of, (own, other)), key=condensing.precedence)
            if survivor.fact.head == absorbed.fact.head or not _is_new_pair(
                connection, run.space_id, survivor, absorbed
            ):
                continue
            if not _comparable(connection, run.space_id, survivor, [absorbed], readings):
                continue
            value = None if vocabulary.has_other_keys(absorbed.head) else absorbed.head.value_key
            state = facts.state_of(connection, run.space_id, Region(*vocabulary.keys_around(absorbed.head), value))
            if condensing.can_be_absorbed(as_meant(state, vocabulary), absorbed.fact):
                survivors[absorbed.fact.head] = survivor
                plan.request.condense.add(item=absorbed.fact.head, other=survivor.fact.head)
                plan.lines.append(reporting.condensed(absorbed, survivor))
    return plan


def check(connection: Connection, run: Run, cursor: int) -> Plan:
    changed, plan = _changed_sentences(connection, run, cursor)
    readings = Readings()
    taken: set[int] = set()
    for own in (each for each in changed if each.fact.valid_to is None and not each.fact.conflict_id):
        for found in contradiction.contradictions(own, _near(connection, run.space_id, own, readings), readings):
            heads = found.older.fact.head, found.newer.fact.head
            if taken.isdisjoint(heads) and _is_new_pair(connection, run.space_id, found.older, found.newer):
                taken.update(heads[:1] if found.clear else heads)
                plan.request.weigh.add(item=heads[0], other=heads[1])
                plan.lines.append(reporting.weighed(found))
    return plan


def new_names(connection: Connection, run: Run) -> set[str]:
    """The keys of the entities that were first named since the last run."""
    window = connection, run.space_id, run.after_revision + 1, run.until_revision
    named = graph.keys_between(*window)
    return {key for key in named if not (run.after_revision and graph.was_named(*window[:2], key, run.after_revision))}


def rate(connection: Connection, run: Run, cursor: int) -> Plan:
    here = connection, run.space_id
    used = {
        *item_status.counted_since(*here, run.counted_after),
        *claims.cited_between(*here, run.after_revision, run.until_revision),
        # A fact that has absorbed another, in this run too, has gained its counts.
        *facts.heads_resupported(*here, journal.stamp_of(*here, run.after_revision) + 1, facts.NOW),
    }
    used -= item_status.absorbed_by(*here, used).keys()
    ahead = sorted(revision for revision in used if revision > cursor)
    items = lookup.items(*here, ahead[:_ITEMS_A_PAGE])
    plan = Plan(cursor=ahead[_ITEMS_A_PAGE - 1] if len(ahead) > _ITEMS_A_PAGE else None)
    before = item_status.ratings_of(*here, items)
    for revision, counts in sorted(item_status.use_of(*here, items).items()):
        if (rating := usefulness.rating(counts)) != before.get(revision, 0):
            plan.request.ratings[revision] = rating
            plan.lines.append(Line("rated", usefulness.reason(counts, rating), revision, lookup.id_of(items[revision])))
    return plan


def last_at_stake(connection: Connection, space_id: int, policy: Policy, now: Instant) -> int:
    return journal.revision_at(connection, space_id, retention.youngest_at_stake(policy, now)) if policy["rules"] else 0


def retain(
    connection: Connection, space_id: int, policy: Policy, now: Instant, after: int, size: int = _ITEMS_A_PAGE
) -> Plan:
    revisions, following = stretch(after, last_at_stake(connection, space_id, policy, now), size)
    [space] = spaces.by_ids(connection, [space_id])
    disposal = Disposer(connection, space, policy, now).of(revisions, earlier_than=revisions.start)
    request = pb.TidyRequest(retain=[item.revision for item, _ in (*disposal.archived, *disposal.erased)])
    return Plan(request, disposal.lines, following)
