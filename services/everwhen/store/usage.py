"""How many tokens the LLM has used, by day."""

from sqlalchemy import Connection, func, insert, select, update

from everwhen.store.spaces import SpaceName
from everwhen.store.tables import llm_usage

LOCK = SpaceName("", "usage")


def add(connection: Connection, day: int, tokens: int) -> None:
    """Only within a write to `LOCK`."""
    more = update(llm_usage).where(llm_usage.c.day == day).values(tokens=llm_usage.c.tokens + tokens)
    if not connection.execute(more).rowcount:
        connection.execute(insert(llm_usage).values(day=day, tokens=tokens))


def since(connection: Connection, day: int) -> int:
    return int(connection.execute(select(func.sum(llm_usage.c.tokens)).where(llm_usage.c.day >= day)).scalar() or 0)
