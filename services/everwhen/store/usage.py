"""How many tokens the LLM has used, by day. A request under way counts with the most that it can cost."""

from sqlalchemy import Connection, func, insert, select, update

from everwhen.store.spaces import SpaceName
from everwhen.store.tables import llm_usage

LOCK = SpaceName("", "usage")


def add(connection: Connection, day: int, tokens: int) -> None:
    """Only within a write to `LOCK`."""
    more = update(llm_usage).where(llm_usage.c.day == day).values(tokens=llm_usage.c.tokens + tokens)
    if not connection.execute(more).rowcount:
        connection.execute(insert(llm_usage).values(day=day, tokens=tokens))


def reserve(connection: Connection, day: int, least: int, most: int, cap: int) -> int:
    """Takes up to `most` of what the cap leaves, or nothing if that is under `least`. Only within a write to `LOCK`."""
    tokens = min(most, cap - since(connection, day))
    if tokens < least:
        return 0
    add(connection, day, tokens)
    return tokens


def since(connection: Connection, day: int) -> int:
    return int(connection.execute(select(func.sum(llm_usage.c.tokens)).where(llm_usage.c.day >= day)).scalar() or 0)
