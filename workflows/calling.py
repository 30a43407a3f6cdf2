"""How a workflow calls an activity: its time-outs and retries, and what is told of its failure."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import TypeVar

from temporalio import exceptions, workflow
from temporalio.common import RetryPolicy

with workflow.unsafe.imports_passed_through():
    from everwhen.workflows.activities import CALL_TIMEOUT, Activities

In = TypeVar("In")
Out = TypeVar("Out")

# How soon a dead worker is noticed, whether it held an activity or a workflow task.
SILENCE = timedelta(seconds=6)
OUTAGE = timedelta(hours=1)
CANCELLED = "CANCELLED"

_RETRIES = RetryPolicy(initial_interval=timedelta(seconds=0.5), maximum_interval=timedelta(seconds=30))


async def call(method: Callable[[Activities, In], Awaitable[Out]], argument: In, backoff: timedelta = OUTAGE) -> Out:
    return await workflow.execute_activity_method(
        method,
        argument,
        # Longer than the call's own deadline, whose error says more.
        start_to_close_timeout=CALL_TIMEOUT + SILENCE,
        schedule_to_close_timeout=backoff,
        heartbeat_timeout=SILENCE,
        retry_policy=_RETRIES,
    )


def status_of(error: BaseException) -> str:
    """A status code, and its reason if there is one, for a failed or cancelled call."""
    if exceptions.is_cancelled_exception(error):
        return CANCELLED
    cause = error.__cause__
    # A time-out's own cause is the failure of the attempt before it.
    while isinstance(cause, exceptions.TimeoutError):
        cause = cause.__cause__
    if isinstance(cause, exceptions.ApplicationError):
        # An activity's own bug has the name of its exception here.
        return cause.type if cause.type and cause.type.isupper() else "UNKNOWN"
    return "DEADLINE_EXCEEDED"
