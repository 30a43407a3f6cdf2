"""What the reply to a write of a fact says."""

from collections.abc import Sequence

from everwhen.gateway import follow_ups, views
from everwhen.gateway.views import View
from everwhen_client.clients import AsyncMemory
from everwhen_client.errors import EverwhenError
from everwhen_client.facts import FactResult

_ATTRIBUTES_SHOWN = 50
_UNREAD = "It is stored, but its surroundings could not be read: {}"


async def report(memory: AsyncMemory, result: FactResult, *, attributes: bool = False) -> View:
    """What a write did, with any conflict. The write stands, so a failure to read is a notice and no error."""
    view, fact = views.outcome(result), result.fact
    try:
        if fact and fact.conflict_id:
            found = next((each for each in await memory.conflicts() if each.id == fact.conflict_id), None)
            view["conflict"] = found and views.conflict(found)
            view["next"] = found and "Ask the user what is true, then revise the conflict: keep or newer_replaces."
        if attributes and fact and fact.subject:
            known = dict.fromkeys(each.attribute for each in await memory.query_facts(fact.subject) if each.attribute)
            view["known_attributes"] = list(known)[:_ATTRIBUTES_SHOWN]
    except EverwhenError as error:
        return _noting(view, [_UNREAD.format(error)])
    rivals = view["conflict"]["facts"] if view.get("conflict") else []
    return await followed(memory, view, [view["fact"], *rivals] if fact else [])


async def followed(memory: AsyncMemory, view: View, facts: Sequence[View]) -> View:
    """The reply to a write, in which `facts` have the follow-ups that are known so far."""
    try:
        return _noting(view, views.notices(await follow_ups.look_up(memory, facts)) or [])
    except EverwhenError as error:
        return _noting(view, [_UNREAD.format(error)])


def _noting(view: View, notices: Sequence[str]) -> View:
    return view | {"notices": [*(view.get("notices") or ()), *notices] or None}
