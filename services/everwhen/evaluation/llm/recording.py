"""Requests with their answers, in a JSON Lines file.

A system message or a response format has a line of its own, with an `id` and a `value`, and requests name that id.
"""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from everwhen.evaluation.llm.completion import Answer, Request, as_bytes, as_text, digest, messages_of, parsed
from everwhen_client.errors import invalid


class Recording:
    """Answers are found by the messages alone. A repeated request, as after a bad answer, gets the next one."""

    def __init__(self, path: Path, *, writable: bool = False) -> None:
        self.path, self._writable = path, writable
        self.model: str | None = None
        self._shared: set[str] = set()
        self._answers: dict[str, list[Answer]] = defaultdict(list)
        self._given: Counter[str] = Counter()
        try:
            with path.open("a+b" if writable else "rb") as file:
                file.seek(0)
                lines = file.readlines()
                if writable and lines and not lines[-1].endswith(b"\n"):
                    file.write(b"\n")
        except OSError as error:
            raise invalid(str(path), f"cannot be used: {error.strerror}") from error
        for number, line in enumerate(lines, start=1):
            try:
                if line.strip():
                    self._read(json.loads(line))
            except (ValueError, KeyError, TypeError) as error:
                cause = f"it lacks the field {error}" if isinstance(error, KeyError) else error
                raise invalid(f"{path}, line {number},", f"is not part of a recording: {cause}") from error

    def __len__(self) -> int:
        return sum(map(len, self._answers.values()))

    def _read(self, line: dict[str, Any]) -> None:
        if "value" in line:
            self._shared.add(line["id"])
            return
        tokens = (line[name] for name in ("tokens_in", "tokens_out"))
        self._answers[digest(line["messages"])].append(Answer(as_text(line["answer"]), line["finish_reason"], *tokens))
        self.model = line["model"]

    def next_answer(self, request: Request) -> Answer | None:
        """Where no answer can be added, the last one is given again."""
        key = digest(_stored(request))
        answers, turn = self._answers.get(key, []), self._given[key]
        if turn < len(answers):
            self._given[key] += 1
            return answers[turn]
        return answers[-1] if answers and not self._writable else None

    def add(self, request: Request, answer: Answer) -> None:
        form, messages = request.get("response_format"), _stored(request)
        shared = [message["content"] for message in messages_of(request) if message["role"] == "system"]
        new = {digest(value): value for value in (*shared, form) if value is not None}
        lines: list[dict[str, Any]] = [{"id": key, "value": new[key]} for key in new if key not in self._shared]
        asked = {"model": request["model"], "messages": messages, "response_format": form and digest(form)}
        counts = {"tokens_in": answer.tokens_in, "tokens_out": answer.tokens_out}
        lines.append(asked | {"answer": parsed(answer.text), "finish_reason": answer.finish_reason} | counts)
        try:
            with self.path.open("ab") as file:
                file.write(as_bytes("".join(f"{as_text(line)}\n" for line in lines)))
        except OSError as error:
            raise invalid(str(self.path), f"cannot be written: {error.strerror}") from error
        for line in lines:
            self._read(line)
        self._given[digest(messages)] += 1

    def why_lacking(self, request: Request) -> str:
        stored = _stored(request)
        if len(self) and any(each["id"] not in self._shared for each in stored if each["role"] == "system"):
            return "It was recorded with other instructions."
        return f"The request's last message ends with: {as_text(stored[-1].get('content'))[-300:]}"


def _stored(request: Request) -> list[dict[str, Any]]:
    return [
        {"role": "system", "id": digest(message["content"])} if message["role"] == "system" else message
        for message in messages_of(request)
    ]
