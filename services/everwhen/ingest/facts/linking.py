"""Stores the links that a reader has made, as far as they still fit what the space holds."""

from collections.abc import Sequence
from itertools import product

from everwhen.ingest.writes.transaction import Transaction
from everwhen.memory import contradiction
from everwhen.memory import follow_ups as rules
from everwhen.memory.claims import Claim
from everwhen.memory.contradiction import Contradiction
from everwhen.memory.follow_ups import Link, Relation
from everwhen.memory.journal import Action
from everwhen.store import changes, episodes, facts, follow_ups, lookup, neighbours


def with_rivals(tx: Transaction, links: Sequence[Link], rivals: Sequence[tuple[Claim, Claim]]) -> list[Link]:
    """Where a claim from talk has ended or disputed another, the one's turn has changed the other's too."""
    found = {(link.older, link.newer): link for link in links}
    said = episodes.by_revisions(
        tx.connection, tx.space_id, {key for pair in rivals for c in pair for key in c.sources}
    )
    for older, newer in rivals:
        for first, second in product(*([said[key] for key in c.sources[-1:] if key in said] for c in (older, newer))):
            judged = found.get((first.revision, second.revision))
            is_in_order = (first.occurred_at, first.revision) < (second.occurred_at, second.revision)
            if is_in_order and not (judged and judged.challenges):
                ends = (
                    first.revision,
                    rules.span_of(older, first.text),
                    second.revision,
                    rules.span_of(newer, second.text),
                )
                found[first.revision, second.revision] = Link(*ends, second.occurred_at, Relation.CHANGES)
    return list(found.values())


def store(tx: Transaction, links: Sequence[Link]) -> None:
    """A pair is linked once, so an undone link stays undone. A judged link takes an unjudged one's place,
    and an LLM's the judge's.
    """
    if not links:
        return
    here = tx.connection, tx.space_id
    ends = lookup.statements(*here, {end for link in links for end in (link.older, link.newer)})
    made = {
        row[1:3]: row for row in sorted(follow_ups.touching(*here, {max(each.older, each.newer) for each in links}))
    }
    standing = follow_ups.links_from(*here, {older for older, _ in made})
    ranks = {link.revision: _rank(link) for own in standing.values() for link in own}
    for link in (link for link in links if link.older in ends and link.newer in ends):
        earlier = made.get((link.older, link.newer))
        if earlier and ranks.get(earlier.revision, _rank(link)) >= _rank(link):
            continue
        older, newer = ends[link.older], ends[link.newer]
        opened = ""
        if link.challenges and isinstance(older, Claim) and isinstance(newer, Claim):
            link, opened = _between_facts(tx, link)
        body = rules.body_of(link)
        if earlier:
            body["unlinks"] = [earlier.revision]
        tx.change(Action.FOLLOW_UP_LINKED, opened, body, "")


def _rank(link: Link) -> int:
    return 0 if link.relation == Relation.UNJUDGED else 1 + link.spares_facts


def _between_facts(tx: Transaction, link: Link) -> tuple[Link, str]:
    """A contradiction that only the judge sees opens a conflict. What a caller or a person has said comes first.

    Also gives the id of the change that opened it, which becomes the link's target and is undone with it.
    """
    here = tx.connection, tx.space_id
    supports = facts.supports_by_claims(*here, [link.older, link.newer])
    heads = {each.claim: each.head for each in supports if each.recorded_to is None}
    pair = neighbours.worded(*here, list(dict.fromkeys(heads[end] for end in (link.older, link.newer) if end in heads)))
    if len(pair) < 2:
        return link, ""
    older, newer = pair
    if (
        older.slot
        and newer.slot
        and older.slot[0] != newer.slot[0]
        and older.slot[1] == newer.slot[1]
        and older.head.value_key != newer.head.value_key
    ):
        # Two names that may be one are for a merge to settle.
        return link._replace(sure=False), ""
    naming = changes.naming(*here, [older.fact.head])
    if contradiction.may_coexist(older, newer, naming):
        return link.as_compatible(), ""
    if (
        contradiction.is_free(older)
        and contradiction.is_free(newer)
        and not contradiction.was_weighed(older, newer, naming)
    ):
        return link, tx.weigh(Contradiction(older, newer, clear=False)).id
    return link, ""
