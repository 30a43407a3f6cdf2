"""Mem0's open edition, on a local Qdrant. Needs `everwhen[mem0]`.

Mem0 asks for an older protobuf than Everwhen does. So it runs in a process of its own, which uv sets up.
"""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from everwhen.evaluation.adapters import _shared
from everwhen.evaluation.adapters.models import SharedModels
from everwhen.evaluation.system_under_test import Recalled
from everwhen.hosting import extras
from everwhen_client import Cardinality, Episode, EverwhenError, Fact, FactResult, Operation, UnimplementedError

_PACKAGE = "mem0ai==2.2.1"
_USER = {"user_id": "everwhen"}
_ALL = 1_000_000


def _fact(memory: Mapping[str, Any]) -> Fact:
    kept, stored_at = memory.get("metadata") or {}, datetime.fromisoformat(memory["created_at"])
    parts = [kept.get(name) for name in ("subject", "attribute", "value")]
    return _shared.fact(memory["id"], memory["memory"], parts, (stored_at, None), stored_at, kept.get("sources", ()))


class Mem0Provider:
    """With an LLM, Mem0 extracts from sentences and talk. Without one, it stores them as they are."""

    def __init__(self, folder: Path, models: SharedModels) -> None:
        extras.require("mem0")
        self._models, self._infers = models, models.llm is not None
        endpoint = {"api_key": models.key, "openai_base_url": models.url}
        store = {"path": str(folder / "qdrant"), "embedding_model_dims": models.dimensions}
        configuration = {
            "embedder": {"provider": "openai", "config": endpoint},
            "llm": {"provider": "openai", "config": endpoint | {"model": models.llm.model if models.llm else "none"}},
            "vector_store": {"provider": "qdrant", "config": store},
            "history_db_path": str(folder / "history.db"),
        }
        run = [sys.executable, "-m", "uv", "run", "--quiet", "--no-project", "--isolated", "--with", _PACKAGE]
        command = [*run, "--python", sys.executable, "python", "-I", str(Path(__file__).with_name("_mem0_process.py"))]
        # With a key for OpenRouter, Mem0 would go there and not to the chosen LLM.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENROUTER_")}
        environment |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(folder)}
        self._log = folder / "mem0.log"
        with self._log.open("w") as log:
            pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
            self._process = subprocess.Popen(command, env=environment, text=True, **pipes)
        self.name = f"Mem0 {self._exchange(configuration)}"

    def _exchange(self, message: object) -> Any:
        assert self._process.stdout
        if self._process.poll() is None:
            print(json.dumps(message), file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            raise EverwhenError(f"Mem0 has stopped: {' '.join(self._log.read_text().splitlines()[-3:])}")
        return json.loads(answer)

    def _call(self, method: str, **arguments: object) -> Any:
        return self._exchange([method, arguments])

    def record_fact(
        self,
        text: str | None = None,
        *,
        subject: str | None = None,
        attribute: str | None = None,
        value: str | None = None,
        cardinality: Cardinality | str | None = None,
        valid_from: datetime | None = None,
        valid_to: datetime | None = None,
        sources: Sequence[str] | None = (),
    ) -> FactResult:
        """Mem0 has no use for a cardinality or a start."""
        if valid_to:
            raise UnimplementedError("Mem0 keeps no period in which a fact was true")
        parts = {"subject": subject, "attribute": attribute, "value": value, "sources": list(sources or ())}
        said, kept = _shared.wording(text, subject, attribute, value), {k: v for k, v in parts.items() if v}
        added = self._call("add", messages=said, metadata=kept, infer=self._infers and not value, **_USER)["results"]
        return _shared.result(Operation.ADD, _fact(self._call("get", memory_id=added[0]["id"])) if added else None)

    def query_facts(
        self,
        subject: str | None = None,
        attribute: str | None = None,
        valid_at: datetime | None = None,
        known_at: datetime | None = None,
    ) -> Sequence[Fact]:
        if valid_at or known_at:
            raise UnimplementedError("Mem0 cannot show its memories as they were at a past moment")
        found = self._call("get_all", filters=_USER, top_k=_ALL)["results"]
        return _shared.matching(map(_fact, found), subject, attribute)

    def invalidate_fact(self, fact_id: str, valid_to: datetime | None = None, reason: str = "") -> FactResult:
        raise UnimplementedError("Mem0 can delete a memory, but not say until when it was true")

    def snapshot_at(self, when: datetime) -> Sequence[Fact]:
        return self.query_facts(known_at=when)

    def declare(self, attributes: Sequence[str]) -> None:
        """It keeps no such rules."""

    def hear(self, turns: Sequence[Episode], *, extract: bool) -> Sequence[str]:
        """Mem0 has no place for a turn that is only a source."""
        conversations: dict[str | None, list[dict[str, str]]] = {}
        for turn in turns if extract else ():
            conversations.setdefault(turn.conversation, []).append({"role": str(turn.role), "content": turn.text})
        for messages in conversations.values():
            self._call("add", messages=messages, infer=self._infers, **_USER)
        return [turn.conversation or "" for turn in turns]

    def correct(self, fact: Fact, value: str) -> None:
        if fact.value:
            text = _shared.wording(None, fact.subject, fact.attribute, value)
            self._call("update", memory_id=fact.id, text=text, metadata={"value": value})
        else:
            self._call("delete", memory_id=fact.id)

    def sleep(self) -> None:
        """Mem0 does all its work within each call."""

    def recall(self, question: str, budget: int) -> tuple[Sequence[Recalled], int]:
        found = self._call("search", query=question, filters=_USER, top_k=budget // 10)["results"]
        return _shared.within((Recalled(each["memory"]) for each in found), budget)

    def llm_tokens(self) -> int:
        return self._models.llm_tokens

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.communicate()
