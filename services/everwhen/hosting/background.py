"""Background loops, and a signal that wakes whoever waits for a change."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from everwhen.store.spaces import SpaceDeletedError
from everwhen_client.errors import UnavailableError

log = logging.getLogger(__name__)

T = TypeVar("T")


class Signal:
    """Take `next()` before looking at the state, and wait on it afterwards: no change is then missed."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def next(self) -> asyncio.Event:
        return self._event

    def fire(self) -> None:
        self._event.set()
        self._event = asyncio.Event()


async def wait(event: asyncio.Event, seconds: float) -> None:
    """Wait for the event, or until the time is up."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


class Tasks:
    """The tasks of one service, cancelled together."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def repeat(self, name: str, step: Callable[[], Awaitable[None]]) -> None:
        """Run `step` again and again. A failure is logged, and followed by a growing pause."""

        async def loop() -> None:
            pause = 0.0
            while True:
                try:
                    await step()
                    pause = 0.0
                except SpaceDeletedError:
                    log.debug("%s begins again, because a space was deleted meanwhile", name)
                except Exception as error:
                    pause = min(max(0.5, pause * 2), 30.0)
                    expected = isinstance(error, UnavailableError)
                    log.warning("%s failed, and resumes in %g s: %s", name, pause, error, exc_info=not expected)
                    await asyncio.sleep(pause)

        self.spawn(loop())

    async def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks)
