"""Journal entries and their hash chain.

The encoding is part of the stored format. It names no tenant, space or database, so a journal verifies wherever it
is moved. Empty fields are left out, so a field can be added without changing the hashes of earlier entries.
"""

import hashlib
import hmac
import json
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from everwhen.memory.instants import Instant

ENCODING = 1
GENESIS = bytes(32)


class Action(StrEnum):
    EPISODE_ADDED = "episode.added"
    EPISODE_REVISED = "episode.revised"
    CLAIM_RECORDED = "claim.recorded"
    FACT_INVALIDATED = "fact.invalidated"
    FACT_CORRECTED = "fact.corrected"
    FACT_RETRACTED = "fact.retracted"
    FACT_PINNED = "fact.pinned"
    FACT_UNPINNED = "fact.unpinned"
    FACT_REPLACED = "fact.replaced"
    CONFLICT_OPENED = "conflict.opened"
    CONFLICT_SETTLED = "conflict.settled"
    DECISION_SUGGESTED = "decision.suggested"
    CONFLICT_DECIDED = "conflict.decided"
    CHANGE_UNDONE = "change.undone"
    RULE_SET = "rule.set"
    ENTITIES_MERGED = "entities.merged"
    ENTITIES_SPLIT = "entities.split"
    NAMES_FOUND = "names.found"
    FOLLOW_UP_LINKED = "follow_up.linked"
    CLAIM_DOUBTED = "claim.doubted"
    CLAIM_FILED = "claim.filed"
    TURNS_REREAD = "turns.reread"
    CLAIMS_REFILED = "claims.refiled"
    FACTS_DERIVED = "facts.derived"
    FACTS_CONDENSED = "facts.condensed"
    ITEMS_RATED = "items.rated"
    ITEMS_ARCHIVED = "items.archived"
    ITEMS_RESTORED = "items.restored"
    SUMMARY_ADDED = "summary.added"
    SUMMARY_WITHDRAWN = "summary.withdrawn"
    BLOCK_WRITTEN = "block.written"
    POLICY_SET = "policy.set"
    SPACE_UPDATED = "space.updated"
    SPACE_RESCUED = "space.rescued"
    ERASED = "items.erased"


@dataclass(frozen=True, slots=True)
class Entry:
    """`digest` covers the row that the change stored, and `effects` what it did to facts."""

    revision: int
    recorded_at: Instant
    operation: str
    actor: str
    item_id: str
    digest: bytes
    effects: bytes
    hash: bytes

    def hash_after(self, previous: bytes) -> bytes:
        """What `hash` must be, given the hash of the entry before."""
        fields = {
            "encoding": ENCODING,
            "revision": self.revision,
            "recorded_at": self.recorded_at,
            "operation": self.operation,
            "actor": self.actor,
            "item_id": self.item_id,
            "digest": self.digest.hex(),
            "effects": self.effects.hex(),
        }
        return hashlib.sha256(previous + canonical(fields)).digest()


_encoder = json.JSONEncoder(sort_keys=True, separators=(",", ":"), ensure_ascii=False)
_EMPTY: tuple[object, ...] = (None, "", {}, [], ())


def canonical(fields: Mapping[str, object]) -> bytes:
    return _encoder.encode({name: value for name, value in fields.items() if value not in _EMPTY}).encode()


def salted_digest(salt: bytes, content: Mapping[str, object]) -> bytes:
    """Binds an entry to its item's content. Once the salt is erased, no guess at the content can be checked."""
    return hmac.digest(salt, canonical(content), "sha256")


def sealed_reason(salt: bytes, reason: str) -> str:
    """Stands for a reason in its row's digest, so that the reason can be erased and the rest still verified."""
    return hmac.digest(salt, reason.encode(), "sha256").hex() if reason else ""


def next_stamp(last: Instant, now: Instant) -> Instant:
    """Stamps rise strictly whatever the clock does, so that a moment and a revision name each other."""
    return max(now, last + 1)
