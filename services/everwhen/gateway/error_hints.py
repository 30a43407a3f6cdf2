"""Errors for a model to read: what went wrong, and what to do next."""

from collections.abc import Iterable

from pydantic import ValidationError

from everwhen.gateway.views import one_line
from everwhen_client.errors import EverwhenError, Reason

_UNSURE = "A write may or may not be stored. Try again shortly; if it fails again, tell the user that memory is down."
_FOR_THE_USER = "Tell the user; this cannot be done from here."

# By reason, or else by code.
_NEXT = {
    Reason.ITEM_NOT_FOUND: "Take ids from the results of search, context or remember.",
    Reason.FACT_WITHDRAWN: "Search for the fact that holds now, and revise that.",
    Reason.FACT_ALREADY_ENDED: "Search for the fact that holds now, or remember the new one.",
    Reason.FACT_PINNED: _FOR_THE_USER,
    Reason.LEGAL_HOLD: _FOR_THE_USER,
    Reason.MINIMUM_RETENTION: _FOR_THE_USER,
    Reason.CONFLICT_CLOSED: "Search to see what holds now.",
    Reason.BLOCK_READ_ONLY: _FOR_THE_USER,
    Reason.BLOCK_FULL: "Shorten the text, or store it with remember.",
    Reason.STALE_ETAG: "Read it again, and decide anew.",
    Reason.STORAGE_FULL: _FOR_THE_USER,
    Reason.DISK_FULL: "Nothing was stored. Tell the user.",
    "RESOURCE_EXHAUSTED": "Nothing was done. Try again in a moment.",
    "INVALID_ARGUMENT": "Correct that and call again.",
    "UNAVAILABLE": _UNSURE,
    "DEADLINE_EXCEEDED": _UNSURE,
    "UNAUTHENTICATED": _FOR_THE_USER,
    "PERMISSION_DENIED": _FOR_THE_USER,
    "UNKNOWN": _FOR_THE_USER,
}


def on_failure(error: EverwhenError) -> str:
    step = _NEXT.get(error.reason) or _NEXT.get(error.code, "")
    return one_line(f"Error: {str(error).rstrip('.')}. {step}".rstrip())


def on_arguments(error: ValidationError, names: Iterable[str]) -> str:
    problems = []
    for each in error.errors()[:5]:
        cause = "no such argument" if each["type"] == "extra_forbidden" else each["msg"].removeprefix("Value error, ")
        problems.append(f"{'.'.join(map(str, each['loc']))[:100]}: {cause}")
    return one_line(f"Error: {'; '.join(problems)}. Nothing was done. The arguments are {', '.join(names)}.")
