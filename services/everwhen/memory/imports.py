"""How an import marks what it stores, and what it may not bring back after an erasure."""

from collections.abc import Mapping

IMPORTED_FROM = "imported_from"
"""The metadata key that marks an imported episode, and holds its format."""

BLOCK_REASON = "Imported from "
"""Begins the reason of an imported version of a block. Its source id follows."""

# A source states these once for a conversation, and an import repeats them with every turn.
_CONVERSATION_LABELS = ("title", "cwd", "branch")


def without_lost_labels(metadata: Mapping[str, str], remaining: Mapping[str, str]) -> dict[str, str]:
    """For a new turn of a conversation that has lost turns to an erasure, which a label may have been the cause of.

    Only a label that the `remaining` turn before it has too is known to have outlived the erasure.
    """
    return {
        key: value for key, value in metadata.items() if key not in _CONVERSATION_LABELS or remaining.get(key) == value
    }
