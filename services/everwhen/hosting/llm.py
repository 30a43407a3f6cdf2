"""The configured LLM as the services see it: held to the daily cap, and spared while it fails."""

import asyncio
import logging
from contextlib import nullcontext
from dataclasses import replace
from time import monotonic
from typing import Any

from everwhen.memory.instants import DAY
from everwhen.models.llm import Chat, EndpointDownError, LlmError, LlmOptions, Prompt, TooLongError
from everwhen.store import usage
from everwhen.store.database import Database

log = logging.getLogger(__name__)

# These three allow a failing endpoint ten requests in 20 seconds at most: after 0, 0, 0, 0, 2, 6 and 14 seconds, and
# three more that were under way.
_AT_ONCE = 4
_FAILURES_BEFORE_DOUBLING = 3
_FIRST_PAUSE_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 300.0
# After so long without a request, a failure counts as the first. Else the retries of one bad text would add up.
_FORGET_SECONDS = 30.0
# Reservations are given back, and other servers may have a larger cap, so a used-up cap is looked at again.
_CAP_SECONDS = 10.0
# The least room for an answer that is worth a request.
_LEAST_OUTPUT_TOKENS = 256


class MeteredLlm:
    """One for a process, on its event loop. The cap is shared through the database, and the pauses are its own."""

    def __init__(self, database: Database, options: LlmOptions) -> None:
        self._database = database
        self._chat = Chat(options)
        self._output_tokens = options.output_tokens
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._one_at_a_time = asyncio.Lock()
        self._failures = 0
        self._paused_until = 0.0
        self._capped_until = 0.0
        self.model = options.model
        self.daily_tokens = options.daily_tokens
        self.input_tokens = options.input_tokens
        """The most that a caller should put into one request."""
        self.problem = ""
        """Why the latest request failed or was not made. Empty after a success."""

    @property
    def today(self) -> int:
        return self._database.clock() // DAY

    @property
    def paused_seconds(self) -> float:
        """How long until it will send again, or 0. Near the cap, a smaller request than the last may go sooner."""
        return max(max(self._paused_until, self._capped_until) - monotonic(), 0.0)

    @property
    def is_capped(self) -> bool:
        return monotonic() < self._capped_until

    async def ask(self, prompt: Prompt) -> dict[str, Any]:
        """The JSON object of the model's answer. Raises `EndpointDownError` or `BadAnswerError`.

        An `EndpointDownError` always has `retry_after`, and comes without a request during a pause or at the cap.
        """
        self._require_no_pause()
        async with self._slots, self._one_at_a_time if self._failures else nullcontext():
            self._require_no_pause()
            day, tokens_in = self.today, prompt.estimated_tokens
            reserved = await self._reserve(prompt, day, tokens_in)
            output_tokens = reserved - tokens_in
            if monotonic() > self._paused_until + _FORGET_SECONDS:
                self._failures = 0
            # If this is cancelled or the process dies, the reservation stands.
            try:
                reply = await self._chat.complete(prompt, output_tokens)
            except LlmError as error:
                self._failed(error)
                await self._settle(day, reserved, error.tokens)
                if isinstance(error, TooLongError) and output_tokens < self._output_tokens:
                    self.problem = f"{error} Today's cap (llm_daily_tokens) left {output_tokens:,} for the answer."
                    raise TooLongError(self.problem) from None
                raise
            self._failures, self.problem = 0, ""
            await self._settle(day, reserved, reply.tokens_in + reply.tokens_out)
            return reply.content

    async def close(self) -> None:
        await self._chat.close()

    def _require_no_pause(self) -> None:
        if (seconds := self._paused_until - monotonic()) > 0:
            raise EndpointDownError(self.problem or "The LLM is given a pause after a failure.", seconds)

    async def _reserve(self, prompt: Prompt, day: int, tokens_in: int) -> int:
        """The most that the request can cost. Near the cap, the answer gets what is left."""
        room = min(_LEAST_OUTPUT_TOKENS, self._output_tokens)
        least, most = tokens_in + room, tokens_in + self._output_tokens
        if least > self.daily_tokens:
            self.problem = f"A request needs {least:,} tokens, and llm_daily_tokens allows {self.daily_tokens:,} a day."
            if replace(prompt, material=None).estimated_tokens + room < self.daily_tokens:
                raise TooLongError(self.problem)
        elif reserved := await self._database.write(usage.LOCK, usage.reserve, day, least, most, self.daily_tokens):
            self._capped_until = 0.0
            return reserved
        else:
            self.problem = f"Today's cap of {self.daily_tokens:,} tokens (llm_daily_tokens) is used up."
        self._capped_until = monotonic() + _CAP_SECONDS
        raise EndpointDownError(self.problem, _CAP_SECONDS)

    async def _settle(self, day: int, reserved: int, spent: int | None) -> None:
        if spent is not None:
            await self._database.write(usage.LOCK, usage.add, day, spent - reserved)

    def _failed(self, error: LlmError) -> None:
        """The first few bad answers cost no pause, so that a caller can find the text that causes them."""
        if str(error) != self.problem:
            log.warning("a request to the LLM failed: %s", error)
        self.problem = str(error)
        self._failures += 1
        doublings = min(self._failures - _FAILURES_BEFORE_DOUBLING, 20)
        pause = min(_FIRST_PAUSE_SECONDS * 2**doublings, _LONGEST_PAUSE_SECONDS) if doublings > 0 else 0.0
        if isinstance(error, EndpointDownError):
            error.retry_after = pause = max(pause, _FIRST_PAUSE_SECONDS, error.retry_after or 0.0)
        self._paused_until = max(self._paused_until, monotonic() + pause)
