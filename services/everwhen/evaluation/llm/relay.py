"""The endpoint that a system under test is pointed at. It answers from a recording or a source, and keeps count.

with replaying(Path("answers.jsonl")) as url:
    ...  # Run a server with this `llm_url`.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeAlias

from everwhen.evaluation.llm.completion import Answer, RefusedError, Request, as_text, messages_of
from everwhen.evaluation.llm.recording import Recording
from everwhen.evaluation.loopback import serving
from everwhen.text.token_estimate import estimate
from everwhen_client.errors import EverwhenError, FailedPreconditionError

Source: TypeAlias = Callable[[Request, threading.Event], Answer]
"""Gives new answers, and stops waiting when the event is set."""


@dataclass(frozen=True)
class Call:
    """`schema_tokens` is None where the endpoint counted. A refused request has no tokens."""

    turns: int
    tokens_in: int = 0
    tokens_out: int = 0
    schema_tokens: int | None = None


class Relay:
    """Listens while its block lasts. What it cannot answer ends the run: `check` and the block's end raise it."""

    def __init__(
        self, recording: Recording | None, source: Source | None = None, count: Callable[[str], int] = estimate
    ) -> None:
        self._recording, self._source, self._count = recording, source, count
        self.calls: list[Call] = []
        self._failure: EverwhenError | None = None
        self._stopped, self._stack = threading.Event(), ExitStack()
        self._one_at_a_time = threading.Lock()

    def __enter__(self) -> Self:
        self.url = self._stack.enter_context(serving(self._reply))
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        failure = self._failure
        self._stopped.set()
        self._stack.close()
        if failure and (kind is None or issubclass(kind, Exception)):
            raise failure

    def check(self) -> None:
        if self._failure:
            raise self._failure

    def _reply(self, path: str, request: Request) -> tuple[int, object]:
        if path != "/chat/completions":
            return 404, {"error": {"message": "this endpoint has chat completions alone"}}
        shown = messages_of(request)[-1]["content"]
        turns = len(shown.get("turns", ())) if isinstance(shown, dict) else 0
        try:
            with self._one_at_a_time:
                self.check()
                answer = self._answer(request)
        except RefusedError as error:
            self.calls.append(Call(turns))
            return error.status, {"error": {"message": str(error)}}
        except EverwhenError as error:
            self._failure = error
            return 403, {"error": {"message": str(error)}}
        self.calls.append(call := self._counted(request, answer, turns))
        usage = {"prompt_tokens": call.tokens_in, "completion_tokens": call.tokens_out}
        message = {"role": "assistant", "content": answer.text}
        return 200, {
            "object": "chat.completion",
            "choices": [{"index": 0, "message": message, "finish_reason": answer.finish_reason}],
            "usage": usage | {"total_tokens": call.tokens_in + call.tokens_out},
        }

    def _answer(self, request: Request) -> Answer:
        if self._recording is not None and (known := self._recording.next_answer(request)):
            return known
        if self._source is None:
            assert self._recording is not None
            why = self._recording.why_lacking(request)
            raise FailedPreconditionError(f"{self._recording.path} lacks request {len(self.calls) + 1}. {why}")
        answer = self._source(request, self._stopped)
        if self._recording is not None:
            self._recording.add(request, answer)
        return answer

    def _counted(self, request: Request, answer: Answer, turns: int) -> Call:
        if answer.tokens_in is not None and answer.tokens_out is not None:
            return Call(turns, answer.tokens_in, answer.tokens_out)
        asked = sum(self._count(as_text(message.get("content") or "")) for message in request["messages"])
        return Call(turns, asked, self._count(answer.text), self._count(as_text(request.get("response_format") or "")))


@contextmanager
def replaying(path: Path) -> Iterator[str]:
    """The URL of an endpoint with a recording's answers. If it lacked one, the block's end raises that."""
    with Relay(Recording(path)) as relay:
        yield relay.url
