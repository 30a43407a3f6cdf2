"""A statement, and a later one that plainly changes it."""

from datetime import UTC, datetime

from everwhen import Episode

OLD, NEW = "The ferry leaves at six.", "The ferry no longer leaves at six. It now leaves at seven."


def tell_update(memory):
    dated = zip((OLD, NEW), (datetime(2025, month, 2, 12, tzinfo=UTC) for month in (3, 6)), strict=True)
    said = [memory.add_episodes([Episode(text, occurred_at=moment)])[0] for text, moment in dated]
    memory.settle(follow_ups=True)
    return said
