"""Builds the services that a process hosts."""

from collections.abc import Collection, Mapping
from contextlib import AsyncExitStack

from everwhen.access.key_service import AccessService
from everwhen.access.limit_service import LimitService
from everwhen.access.sign_in_service import SignInService
from everwhen.access.tenant_service import TenantService
from everwhen.consolidation.service import ConsolidationService
from everwhen.consolidation.steps import Peers
from everwhen.graph.service import GraphService
from everwhen.hosting import extras
from everwhen.hosting.background import Signal
from everwhen.hosting.data_folder import DataFolder
from everwhen.hosting.embedding import Embedding
from everwhen.hosting.judging import JudgeLoader
from everwhen.hosting.llm import MeteredLlm
from everwhen.hosting.routing.peers import Peer
from everwhen.hosting.rpc.admission import Admission
from everwhen.hosting.rpc.handlers import Service
from everwhen.hosting.settings import Settings, reveal
from everwhen.ingest.audit.service import AuditService
from everwhen.ingest.blocks.service import BlockService
from everwhen.ingest.facts.service import FactService
from everwhen.ingest.pipeline.workers import Pipeline
from everwhen.ingest.service import IngestService
from everwhen.ingest.transfer.service import TransferService
from everwhen.ingest.upkeep.service import UpkeepService
from everwhen.ingest.writes.committer import Committer
from everwhen.models import EmbedderLoader
from everwhen.retrieval.service import RetrievalService
from everwhen.server.space_files import FolderFiles
from everwhen.store.database import Database
from everwhen_client.errors import SetupError


def _metered_llm(settings: Settings, database: Database, stack: AsyncExitStack) -> MeteredLlm | None:
    if (options := settings.llm) is None:
        return None
    extras.require("openai")
    llm = MeteredLlm(database, options)
    stack.push_async_callback(llm.close)
    return llm


def _llm(settings: Settings, llm: MeteredLlm) -> tuple[str, str, str | None]:
    """The endpoint, the model and the key."""
    return settings.llm_url or "", llm.model, reveal(settings.llm_api_key)


def _consolidation(settings: Settings, database: Database, peers: Peers, llm: MeteredLlm | None) -> Service:
    if not settings.temporal_address:
        return ConsolidationService(database, peers, llm, settings, None)
    extras.require("temporal")
    from everwhen.workflows.starter import Starter

    return ConsolidationService(database, peers, llm, settings, Starter(settings))


def build_services(
    settings: Settings,
    names: Collection[str],
    database: Database,
    loader: EmbedderLoader | None,
    judge: JudgeLoader | None,
    addresses: Mapping[str, str | None],
    secret: bytes,
    stack: AsyncExitStack,
    admission: Admission,
    in_folder: FolderFiles | None,
) -> list[Service]:
    embedding = Embedding(loader)
    called = "ingest", "retrieval", "graph"
    peers = Peers(*(Peer(name, addresses[name], secret, settings.client_tls) for name in called))
    for peer in vars(peers).values():
        stack.push_async_callback(peer.close)
    services: list[Service] = []
    defaults = Signal(), Signal()
    llm = _metered_llm(settings, database, stack) if "ingest" in names or "consolidation" in names else None
    if "ingest" in names:
        pipeline = Pipeline(database, embedding, judge, llm, defaults, settings.index_memory_mb << 19)
        committer = Committer(pipeline, admission)
        services.append(IngestService(committer, in_folder))
        services += [FactService(committer), AuditService(committer), UpkeepService(committer)]
        services += [BlockService(committer), TransferService(committer)]
    if "access" in names:
        services += [AccessService(database), LimitService(database), TenantService(database, *defaults)]
        services.append(SignInService(database, secret, settings))
    if "retrieval" in names:
        services.append(RetrievalService(database, embedding, DataFolder(settings.data).indexes, peers.graph, settings))
    if "consolidation" in names:
        if missing := next((name for name in vars(peers) if not addresses[name]), None):
            raise SetupError(f"consolidation calls the {missing} service, so {missing}_address must be set")
        services.append(_consolidation(settings, database, peers, llm))
    if "graph" in names:
        services.append(GraphService(database))
    return services
