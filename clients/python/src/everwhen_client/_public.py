"""The names that `everwhen_client` and `everwhen` offer."""

from everwhen_client.access import AccessRole, Caller, Key
from everwhen_client.audit import (
    Diff,
    ErasedItem,
    Erasure,
    ErasureEntry,
    ErasureEntryKind,
    ErasureReport,
    FactDifference,
    JournalProblem,
    Verification,
)
from everwhen_client.blocks import Block, BlockResult
from everwhen_client.clients import AsyncClient, AsyncMemory, Client, Memory
from everwhen_client.conflicts import AttributeRule, Conflict, ConflictReason, Suggestion
from everwhen_client.consolidation import Run, RunChange, RunState, RunStep, UndoneRun
from everwhen_client.context import Context
from everwhen_client.edits import Change, History
from everwhen_client.episodes import Episode, Outcome, Role, StoredEpisodes
from everwhen_client.errors import (
    AbortedError,
    DeadlineExceededError,
    EverwhenError,
    FailedPreconditionError,
    InternalError,
    InvalidArgumentError,
    NotFoundError,
    PermissionDeniedError,
    Reason,
    ResourceExhaustedError,
    UnauthenticatedError,
    UnavailableError,
    UnimplementedError,
)
from everwhen_client.facts import Cardinality, Claim, Fact, FactResult, Facts, Operation
from everwhen_client.graph import Entity, EntityPath, EntityType, Link, Mention, MergeProposal, Profile, Related
from everwhen_client.journal import JournalEntry
from everwhen_client.provider import MemoryProvider
from everwhen_client.search import Hit, Hits, Kind, Mode, QueryPeriod, Receipt, Relation
from everwhen_client.spaces import DeletionReport, LlmStatus, ModelState, ModelStatus, Settled, SpaceInfo, Status
from everwhen_client.tenants import Defaults, Limits
from everwhen_client.tls import Tls
from everwhen_client.upkeep import Disposal, Feedback, Policy, RetentionRule, Summary, SummaryScope
from everwhen_client.values import Notice, Results

__all__ = [
    "AbortedError",
    "AccessRole",
    "AsyncClient",
    "AsyncMemory",
    "AttributeRule",
    "Block",
    "BlockResult",
    "Caller",
    "Cardinality",
    "Change",
    "Claim",
    "Client",
    "Conflict",
    "ConflictReason",
    "Context",
    "DeadlineExceededError",
    "Defaults",
    "DeletionReport",
    "Diff",
    "Disposal",
    "Entity",
    "EntityPath",
    "EntityType",
    "Episode",
    "ErasedItem",
    "Erasure",
    "ErasureEntry",
    "ErasureEntryKind",
    "ErasureReport",
    "EverwhenError",
    "Fact",
    "FactDifference",
    "FactResult",
    "Facts",
    "FailedPreconditionError",
    "Feedback",
    "History",
    "Hit",
    "Hits",
    "InternalError",
    "InvalidArgumentError",
    "JournalEntry",
    "JournalProblem",
    "Key",
    "Kind",
    "Limits",
    "Link",
    "LlmStatus",
    "Memory",
    "MemoryProvider",
    "Mention",
    "MergeProposal",
    "Mode",
    "ModelState",
    "ModelStatus",
    "NotFoundError",
    "Notice",
    "Operation",
    "Outcome",
    "PermissionDeniedError",
    "Policy",
    "Profile",
    "QueryPeriod",
    "Reason",
    "Receipt",
    "Related",
    "Relation",
    "ResourceExhaustedError",
    "Results",
    "RetentionRule",
    "Role",
    "Run",
    "RunChange",
    "RunState",
    "RunStep",
    "Settled",
    "SpaceInfo",
    "Status",
    "StoredEpisodes",
    "Suggestion",
    "Summary",
    "SummaryScope",
    "Tls",
    "UnauthenticatedError",
    "UnavailableError",
    "UndoneRun",
    "UnimplementedError",
    "Verification",
]
