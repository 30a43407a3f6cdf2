"""The names that `everwhen` offers."""

from everwhen.client.access import AccessRole, Caller, Key
from everwhen.client.audit import (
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
from everwhen.client.blocks import Block, BlockResult
from everwhen.client.clients import AsyncClient, AsyncMemory, Client, Memory
from everwhen.client.conflicts import AttributeRule, Conflict, ConflictReason
from everwhen.client.consolidation import Run, RunChange, RunState, RunStep, UndoneRun
from everwhen.client.context import Context
from everwhen.client.edits import Change, History
from everwhen.client.episodes import Episode, Outcome, Role, StoredEpisodes
from everwhen.client.facts import Cardinality, Claim, Fact, FactResult, Facts, Operation
from everwhen.client.graph import Entity, EntityPath, EntityType, Link, Mention, MergeProposal, Profile, Related
from everwhen.client.journal import JournalEntry
from everwhen.client.provider import MemoryProvider
from everwhen.client.search import Hit, Hits, Kind, Mode, QueryPeriod, Receipt
from everwhen.client.spaces import DeletionReport, LlmStatus, ModelState, ModelStatus, Settled, SpaceInfo, Status
from everwhen.client.tenants import Defaults, Limits
from everwhen.client.upkeep import Disposal, Feedback, Policy, RetentionRule, Summary, SummaryScope
from everwhen.client.values import Notice, Results
from everwhen.errors import (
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
from everwhen.tls import Tls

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
    "Summary",
    "SummaryScope",
    "Tls",
    "UnauthenticatedError",
    "UnavailableError",
    "UndoneRun",
    "UnimplementedError",
    "Verification",
]
