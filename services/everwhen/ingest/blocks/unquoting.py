"""Takes the lines that quote forgotten items out of blocks and paged-out episodes, and puts them back on an undo."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from everwhen.ingest.blocks import block_writing
from everwhen.ingest.writes.transaction import Transaction
from everwhen.memory import blocks as rules
from everwhen.memory.blocks import Block, lines_of
from everwhen.store import blocks, claims, episodes, facts, item_status, summaries
from everwhen.store.erasure import lines
from everwhen.store.erasure.evidence import Evidence
from everwhen.store.erasure.scope import Scope
from everwhen.store.erasure.sources import Sources


def unquote(
    tx: Transaction, items: Collection[int], withdrawn: Collection[int], *, also_read_only: bool
) -> tuple[list[list[int]], set[int]]:
    """Pairs of the version that had such lines and the one without, and the episodes that have nothing else."""
    here, pairs, emptied = (tx.connection, tx.space_id), [], set()
    if not (written := lines.histories(tx.connection, tx.writer.space)):
        return [], set()
    scope = Scope(claims=claims.by_revisions(*here, withdrawn), summaries=summaries.by_revisions(*here, items))
    Sources(*here, scope).take_episodes({episode.id for episode in episodes.by_revisions(*here, items).values()})
    (evidence := Evidence(*here, scope)).update()
    for history in written:
        fates = lines.fates_of(*here, history, scope, evidence)
        gone, block = {line for line, fate in fates.items() if not fate.is_doubtful}, history.versions[-1]
        if (
            not gone.isdisjoint(lines_of(block.text))
            and not block.recorded_to
            and (also_read_only or not block.read_only)
        ):
            new = block_writing.store(tx, replace(block, text=rules.without(block.text, gone)), "Lines were forgotten.")
            pairs.append([block.revision, new.revision])
        quoting = [each[-1] for each in history.paged_out if not gone.isdisjoint(lines_of(each[-1].text))]
        for episode in (episode for episode in quoting if episode.revision not in items):
            if (rest := rules.without(episode.text, gone)).strip():
                pairs.append([episode.revision, block_writing.revise(tx, episode, rest)])
            else:
                emptied.add(episode.revision)
    return pairs, emptied - item_status.archived(*here, emptied).keys()


def requote(tx: Transaction, pairs: Sequence[Sequence[int]]) -> None:
    """Lines that have been erased since are in neither version, and so do not return."""
    here = tx.connection, tx.space_id
    current = {block.id: block for block in blocks.current(*here, facts.NOW)} if pairs else {}
    for before, after in pairs:
        said = episodes.by_revisions(*here, [before, after])
        if len(said) == 2:
            latest = episodes.by_ids(*here, [said[after].id])[said[after].id][-1]
            block_writing.revise(tx, latest, _with_lines(latest.text, said[before].text, said[after].text))
        versions = [*blocks.between(*here, before, before), *blocks.between(*here, after, after)]
        if len(versions) == 2 and (block := current.get(versions[0].id)):
            _put_back(tx, block, _with_lines(block.text, versions[0].text, versions[1].text))


def _with_lines(text: str, before: str, after: str) -> str:
    present = {*lines_of(after), *lines_of(text)}
    return before if text == after else "\n".join([text, *(line for line in lines_of(before) if line not in present)])


def _put_back(tx: Transaction, block: Block, text: str) -> None:
    """What no longer fits is paged out."""
    if len(text) > block.size_limit:
        block_writing.page_out(tx, block.label, rules.cut(text, block.text))
    elif text != block.text:
        block_writing.store(tx, replace(block, text=text), "Forgetting was undone.")
