"""Everwhen as the system under test, through its public API."""

from collections.abc import Sequence
from dataclasses import replace

from everwhen.evaluation.llm.relay import Relay
from everwhen.evaluation.recall import settle, writes
from everwhen.evaluation.system_under_test import Recalled
from everwhen_client import Client, Episode, Fact, FailedPreconditionError, ModelState


class Everwhen:
    """The client's server must hold nothing else, since the LLM's tokens are counted for all of it."""

    def __init__(self, client: Client, llm: Relay | None = None) -> None:
        self._client, self._llm, self._memory = client, llm, client.space("desk")
        self._embeds = client.status().embedder.state != ModelState.OFF
        self.record_fact, self.query_facts = self._memory.record_fact, self._memory.query_facts
        self.invalidate_fact, self.snapshot_at = self._memory.invalidate_fact, self._memory.snapshot_at

    def declare(self, attributes: Sequence[str]) -> None:
        for name in attributes:
            self._memory.set_attribute_rule(name, cardinality="one")

    def hear(self, turns: Sequence[Episode], *, extract: bool) -> Sequence[str]:
        ids = []
        for part in writes(turns, with_llm=bool(self._llm)):
            ids += [each.id for each in self._memory.add_episodes(replace(turn, extract=extract) for turn in part)]
            self._settle()
        return ids

    def correct(self, fact: Fact, value: str) -> None:
        if fact.attribute and fact.value:
            self._memory.correct_fact(fact.id, value=value, reason="a reviewer's correction")
        else:
            self._memory.retract_fact(fact.id, reason="a reviewer's correction")

    def sleep(self) -> None:
        self._settle()
        if (run := self._memory.consolidate()).failure:
            raise FailedPreconditionError(f"a night failed: {run.failure}")
        self._settle()

    def _settle(self) -> None:
        if self._embeds:
            settle(self._memory, self._llm.check if self._llm else None)

    def recall(self, question: str, budget: int) -> tuple[Sequence[Recalled], int]:
        context = self._memory.context(question, budget, tokenizer="estimate", uncounted=True)
        return [Recalled(hit.text, hit.fact, hit.outdated, hit.disputed) for hit in context.hits], context.tokens

    def llm_tokens(self) -> int:
        llm = self._client.status().llm
        return llm.tokens_total if llm else 0
