"""Has requests answered through files, by someone who sees nothing else."""

import json
import threading
from collections.abc import Callable
from itertools import count
from pathlib import Path

from everwhen.evaluation.llm.completion import Answer, Request, as_bytes, as_text, digest, messages_of
from everwhen_client.errors import FailedPreconditionError, invalid

_POLL_SECONDS = 0.1


def _indented(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1) + "\n"


def _publish(path: Path, content: bytes) -> None:
    """So that no reader sees a part."""
    partial = path.with_name(f".{path.name}")
    partial.write_bytes(content)
    partial.replace(path)


class AnswerFolder:
    """Writes `0001.request.json`, and waits for `0001.answer.json`. `0001.error.txt` says why an answer is refused."""

    def __init__(self, folder: Path, answered: int, report: Callable[[str], None]) -> None:
        self._folder, self._numbers, self._report = folder, count(answered + 1), report
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise invalid(str(folder), f"cannot be used: {error.strerror}") from error

    def __call__(self, request: Request, stopped: threading.Event) -> Answer:
        try:
            return self._await(self._write(request), stopped)
        except OSError as error:
            raise invalid(str(self._folder), f"cannot be used: {error.strerror}") from error

    def _file(self, number: int, kind: str) -> Path:
        return self._folder / f"{number:04}.{kind}"

    def _write(self, request: Request) -> int:
        """A broken run may have left this request, perhaps with its answer. The files of any other are passed over."""
        messages = messages_of(request)
        parts = [as_text(message["content"]) for message in messages if message["role"] == "system"]
        if form := request.get("response_format"):
            parts.append(f"response_format: {_indented(form)}")
        name = f"instructions-{digest(parts)}.txt"
        _publish(self._folder / name, as_bytes("\n\n".join(parts)))
        others = [message for message in messages if message["role"] != "system"]
        content = as_bytes(_indented({"instructions": name, "messages": others}))
        while True:
            path = self._file(number := next(self._numbers), "request.json")
            if path.read_bytes() == content if path.exists() else not self._file(number, "answer.json").exists():
                _publish(path, content)
                return number

    def _await(self, number: int, stopped: threading.Event) -> Answer:
        path, complaint, seen = self._file(number, "answer.json"), self._file(number, "error.txt"), b""
        if not path.exists():
            self._report(f"Waiting for {path}")
        while not stopped.wait(_POLL_SECONDS):
            if not path.exists() or (content := path.read_bytes()) in (b"", seen):
                continue
            try:
                if not isinstance(answer := json.loads(seen := content), dict):
                    raise ValueError("it must begin with {")
            except ValueError as error:
                self._report(problem := f"{path} is not a JSON object: {error}. Write it again.")
                _publish(complaint, as_bytes(f"{problem}\n"))
            else:
                complaint.unlink(missing_ok=True)
                return Answer(as_text(answer))
        raise FailedPreconditionError(f"the run ended before {path} was written")
