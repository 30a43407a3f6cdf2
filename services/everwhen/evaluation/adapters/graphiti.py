"""Graphiti, the engine of Zep, on an embedded Kuzu. Needs `everwhen[graphiti]`."""

import asyncio
import os
import uuid
import warnings
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib import import_module, metadata
from pathlib import Path
from typing import Any, Self

from everwhen.evaluation.adapters import _shared
from everwhen.evaluation.adapters.models import SharedModels
from everwhen.evaluation.system_under_test import Recalled
from everwhen.hosting import extras
from everwhen_client import Cardinality, Episode, Fact, FactResult, Operation, UnimplementedError

_NEEDS_LLM = "without an LLM, Graphiti reads neither sentences nor conversations"


def _part(name: str) -> Any:
    return import_module(f"graphiti_core.{name}")


def _aware(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class GraphitiProvider:
    """With an LLM, Graphiti decides what a new fact ends. Without one, edges are only saved."""

    def __init__(self, folder: Path, models: SharedModels) -> None:
        os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"
        extras.require("graphiti")
        self._models, self._nodes, self._edges = models, _part("nodes"), _part("edges")
        self.name = f"Graphiti {metadata.version('graphiti-core')}"
        endpoint = {"api_key": models.key, "base_url": models.url}
        llm = _part("llm_client").LLMConfig(model=models.llm.model if models.llm else "none", **endpoint)
        embedder = _part("embedder.openai")
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._driver = _part("driver.kuzu_driver").KuzuDriver(str(folder / "graph"))
        self._graph = _part("graphiti").Graphiti(
            graph_driver=self._driver,
            llm_client=_part("llm_client.openai_generic_client").OpenAIGenericClient(llm),
            embedder=embedder.OpenAIEmbedder(
                embedder.OpenAIEmbedderConfig(embedding_dim=models.dimensions, **endpoint)
            ),
            cross_encoder=_part("cross_encoder").OpenAIRerankerClient(llm),
        )
        self._runner = asyncio.Runner()
        self._run = self._runner.run
        # On Kuzu, Graphiti leaves these to its caller.
        for statement in _part("graph_queries").get_fulltext_indices(self._driver.provider):
            self._run(self._driver.execute_query(statement))

    def _entity(self, name: str) -> Any:
        return self._nodes.EntityNode(uuid=str(uuid.uuid5(uuid.NAMESPACE_OID, name)), name=name, group_id="")

    def _fact(self, edge: Any) -> Fact:
        parts = [edge.attributes.get(name) for name in ("subject", "attribute", "value")]
        valid = _aware(edge.valid_at or edge.created_at), edge.invalid_at and _aware(edge.invalid_at)
        return _shared.fact(edge.uuid, edge.fact, parts, valid, _aware(edge.created_at), edge.episodes)

    def _read(self, text: str, kind: str, at: datetime | None) -> list[Any]:
        if self._models.llm is None:
            raise UnimplementedError(_NEEDS_LLM)
        source = self._nodes.EpisodeType[kind]
        return list(self._run(self._graph.add_episode("", text, "", at or datetime.now(UTC), source)).edges)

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
        """Graphiti has no use for a cardinality."""
        said, now = _shared.wording(text, subject, attribute, value), datetime.now(UTC)
        if not (subject and attribute and value):
            return _shared.result(Operation.ADD, next(map(self._fact, self._read(said, "text", valid_from)), None))
        start, end = self._entity(subject), self._entity(value)
        edge = self._edges.EntityEdge(
            source_node_uuid=start.uuid,
            target_node_uuid=end.uuid,
            group_id="",
            name=attribute,
            fact=said,
            episodes=list(sources or ()),
            attributes={"subject": subject, "attribute": attribute, "value": value},
            created_at=now,
            valid_at=valid_from or now,
            invalid_at=valid_to,
        )
        if self._models.llm:
            self._run(self._graph.add_triplet(start, edge, end))
        else:
            self._run(edge.generate_embedding(self._graph.embedder))
            for part in start, end, edge:
                self._run(part.save(self._driver))
        return _shared.result(Operation.ADD, self._fact(edge))

    def query_facts(
        self,
        subject: str | None = None,
        attribute: str | None = None,
        valid_at: datetime | None = None,
        known_at: datetime | None = None,
    ) -> Sequence[Fact]:
        """By Graphiti's own four times: an edge's end counts from the moment at which the edge expired."""
        known_at = known_at or datetime.now(UTC)
        valid_at = valid_at or known_at

        def holds(edge: Any, fact: Fact) -> bool:
            end = None if edge.expired_at and _aware(edge.expired_at) > known_at else fact.valid_to
            return fact.recorded_from <= known_at and fact.valid_from <= valid_at and (not end or valid_at < end)

        try:
            edges = self._run(self._edges.EntityEdge.get_by_group_ids(self._driver, [""]))
        except _part("errors").GroupsEdgesNotFoundError:
            return []
        return _shared.matching((fact for edge in edges if holds(edge, fact := self._fact(edge))), subject, attribute)

    def invalidate_fact(self, fact_id: str, valid_to: datetime | None = None, reason: str = "") -> FactResult:
        edge = self._run(self._edges.EntityEdge.get_by_uuid(self._driver, fact_id))
        edge.expired_at = datetime.now(UTC)
        edge.invalid_at = valid_to or edge.expired_at
        self._run(edge.load_fact_embedding(self._driver))
        self._run(edge.save(self._driver))
        return _shared.result(Operation.DELETE, self._fact(edge))

    def snapshot_at(self, when: datetime) -> Sequence[Fact]:
        return self.query_facts(known_at=when)

    def declare(self, attributes: Sequence[str]) -> None:
        """It keeps no such rules."""

    def hear(self, turns: Sequence[Episode], *, extract: bool) -> Sequence[str]:
        """A turn that is only a source is cited by its conversation's name, and not stored."""
        conversations: dict[str | None, list[Episode]] = {}
        for turn in turns if extract else ():
            conversations.setdefault(turn.conversation, []).append(turn)
        for held in conversations.values():
            self._read(
                "\n".join(f"{turn.speaker or turn.role}: {turn.text}" for turn in held), "message", held[0].occurred_at
            )
        return [turn.conversation or "" for turn in turns]

    def correct(self, fact: Fact, value: str) -> None:
        self.invalidate_fact(fact.id, fact.valid_from)
        if fact.value:
            self.record_fact(subject=fact.subject, attribute=fact.attribute, value=value, valid_from=fact.valid_from)

    def sleep(self) -> None:
        """Graphiti does all its work within each call."""

    def recall(self, question: str, budget: int) -> tuple[Sequence[Recalled], int]:
        edges = self._run(self._graph.search(question, num_results=budget // 10))
        return _shared.within((Recalled(edge.fact, outdated=bool(edge.invalid_at)) for edge in edges), budget)

    def llm_tokens(self) -> int:
        return self._models.llm_tokens

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._run(self._graph.close())
        self._runner.close()
