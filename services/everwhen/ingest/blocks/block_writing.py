"""Storing a block's next version, and what was cut from it."""

from everwhen.ingest.writes.transaction import NewText, Transaction
from everwhen.memory import blocks as rules
from everwhen.memory.blocks import Block
from everwhen.memory.changes import Body
from everwhen.memory.episodes import Draft, Episode, next_version
from everwhen.memory.journal import Action
from everwhen.store import blocks, episodes, item_status, spaces


def store(tx: Transaction, changed: Block, reason: str, paged_in: int | None = None) -> Block:
    block = rules.next_version(changed, reason, *tx.writer.next, paged_in)
    blocks.add(tx.connection, tx.space_id, block)
    tx.writer.count_text(block.text)
    tx.writer.append(Action.BLOCK_WRITTEN, block.id, block.digest())
    return block


def page_out(tx: Transaction, label: str, text: str) -> str:
    """The id of the episode that keeps the text searchable. It gives no facts, since it was cut for a reason."""
    if not text:
        return ""
    [space] = spaces.by_ids(tx.connection, [tx.space_id])
    spaces.change(tx.connection, tx.space_id, episode_count=space.episode_count + 1)
    return add_paged_out(tx, label, text, None).id


def add_paged_out(tx: Transaction, label: str, text: str, latest: Episode | None) -> Episode:
    draft = Draft(text, "", "assistant", None, 0, rules.conversation_of(label), "", {"block": label}, None, False)
    episode = next_version(draft, latest, *tx.writer.next)
    episodes.add(tx.connection, tx.space_id, [episode])
    tx.writer.count_text(episode.text)
    tx.writer.append(Action.EPISODE_REVISED if latest else Action.EPISODE_ADDED, episode.id, episode.digest())
    tx.texts.append(NewText(episode.revision, text, episode.occurred_at, None))
    return episode


def revise(tx: Transaction, latest: Episode, text: str) -> int:
    """Give a paged-out episode a new version, and return its revision."""
    here = tx.connection, tx.space_id
    new = add_paged_out(tx, rules.label_of(latest), text, latest)
    episodes.end(*here, [(latest.revision, new.recorded_from)])
    tx.withdraw_summaries([latest.revision], "An episode that it cites was revised.")
    keep_archived(tx, new, item_status.archived(*here, [latest.revision]).get(latest.revision))
    return new.revision


def keep_archived(tx: Transaction, new: Episode, archiving: item_status.Archiving | None) -> None:
    if archiving:
        tx.change(Action.ITEMS_ARCHIVED, new.id, Body(archives=[new.revision], forgets=archiving.forgotten), "")
