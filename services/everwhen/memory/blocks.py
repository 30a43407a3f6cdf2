"""Blocks: small labelled texts that are always in the context, and the rules of editing them."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from everwhen.memory import ids, journal
from everwhen.memory.episodes import Episode
from everwhen.memory.instants import Instant
from everwhen_client.errors import FailedPreconditionError, Reason, invalid

DEFAULT_LIMIT = 2000
LARGEST_LIMIT = 100_000
MOST_BLOCKS = 64


@dataclass(frozen=True, slots=True)
class Block:
    """One version. `position` is the first version's revision. `size_limit` counts characters."""

    revision: int
    id: str
    version: int
    position: int
    label: str
    text: str
    size_limit: int
    read_only: bool
    deleted: bool
    reason: str
    recorded_from: Instant
    recorded_to: Instant | None
    salt: bytes
    paged_in: int | None = None
    """The revision of the item whose text this version has added."""

    @property
    def etag(self) -> str:
        return f"{self.id[-6:]}.{self.version}"

    @property
    def content(self) -> tuple[str, int, bool, bool]:
        return self.text, self.size_limit, self.read_only, self.deleted

    def digest(self) -> bytes:
        names = "version", "position", "label", "text", "size_limit", "read_only", "deleted", "reason", "paged_in"
        return journal.salted_digest(self.salt, {name: getattr(self, name) for name in names})


def blank(label: str) -> Block:
    """What comes before a block's first version."""
    return Block(0, ids.new_id(ids.Prefix.BLOCK), 0, 0, label, "", DEFAULT_LIMIT, False, False, "", 0, None, b"")


def next_version(changed: Block, reason: str, revision: int, stamp: Instant, paged_in: int | None = None) -> Block:
    if len(changed.text) > changed.size_limit:
        message = f"the text has {len(changed.text):,} characters, and the block's limit is {changed.size_limit:,}"
        raise FailedPreconditionError(message, Reason.BLOCK_FULL, {"label": changed.label})
    return replace(
        changed,
        revision=revision,
        version=changed.version + 1,
        position=changed.position or revision,
        reason=reason,
        recorded_from=stamp,
        recorded_to=None,
        salt=ids.new_salt(),
        paged_in=paged_in,
    )


def appended(block: Block, addition: str) -> str:
    """The oldest lines make room. An addition that is too long by itself is left to be refused."""
    kept = block.text.rstrip("\n")
    while kept and len(kept) + 1 + len(addition) > block.size_limit:
        kept = kept.partition("\n")[2]
    return f"{kept}\n{addition}" if kept else addition


def replaced(block: Block, old: str, new: str) -> str:
    if (count := block.text.count(old)) != 1:
        problem = f"occurs {count} times in the block; give more of it" if count else "does not occur in the block"
        raise invalid("replace.old_text", problem)
    whole_line = f"\n{old}\n" in f"\n{block.text}\n"
    if whole_line and not new:
        return f"\n{block.text}\n".replace(f"\n{old}\n", "\n")[1:-1]
    return block.text.replace(old, new)


def cut(before: str, after: str) -> str:
    """The lines that an edit has removed or changed. One that it has only added to is not among them."""
    lines = (line for line in before.split("\n") if line.strip())
    return "\n".join(line for line in lines if not re.search(rf"(?<![^\W_]){re.escape(line.strip())}(?![^\W_])", after))


def lines_of(text: str) -> list[str]:
    """Without blank ones, and without the blanks around each."""
    return [line for line in map(str.strip, text.split("\n")) if line]


def without(text: str, lines: Collection[str]) -> str:
    return "\n".join(line for line in text.split("\n") if line.strip() not in lines)


def reduced(text: str, rests: Mapping[str, str]) -> str:
    """With each of these lines cut down to its rest. One without a rest is left out."""
    kept = without(text, {line for line, rest in rests.items() if not rest}).split("\n")
    return "\n".join(line.replace(line.strip(), rests.get(line.strip(), line.strip())) for line in kept)


def redacted(block: Block, lines: Mapping[str, str], reason: str) -> Block:
    """The same row with these lines `reduced`. If it is the current one it skips a number, so that its etag changes."""
    skips = bool(lines) and block.recorded_to is None
    return replace(
        block, text=reduced(block.text, lines), reason=reason, version=block.version + skips, salt=ids.new_salt()
    )


def conversation_of(label: str) -> str:
    """Where the lines that were cut from a block are kept."""
    return f"block:{label}"


def label_of(episode: Episode) -> str:
    """Of the block that the episode was paged out of, if it was."""
    label = episode.metadata.get("block", "")
    is_ours = len(episode.metadata) == 1 and not (episode.source_id or episode.speaker)
    return label if is_ours and episode.conversation == conversation_of(label) else ""
