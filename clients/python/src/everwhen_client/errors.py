"""The failures that Everwhen reports. The services raise them, and the client raises them again."""

from collections.abc import Mapping
from enum import auto
from typing import ClassVar

from everwhen_client.values import StrEnum

DOMAIN = "everwhen"


class Reason(StrEnum):
    """Why a call failed. `protos/everwhen/v1/error_reason.proto` describes each."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name

    INVALID_FIELD = auto()
    REQUEST_ID_REUSED = auto()
    SOURCE_ID_REUSED = auto()
    ITEM_NOT_FOUND = auto()
    EMBEDDER_UNAVAILABLE = auto()
    DATABASE_UNAVAILABLE = auto()
    SHUTTING_DOWN = auto()
    INTERNAL = auto()
    SOURCE_NOT_FOUND = auto()
    KNOWN_AT_IN_FUTURE = auto()
    STALE_ETAG = auto()
    FACT_WITHDRAWN = auto()
    FACT_PINNED = auto()
    FACT_ALREADY_ENDED = auto()
    CONFLICT_CLOSED = auto()
    NOT_UNDOABLE = auto()
    LEGAL_HOLD = auto()
    MINIMUM_RETENTION = auto()
    RUN_IN_PROGRESS = auto()
    RUN_ENDED = auto()
    PEER_UNAVAILABLE = auto()
    TEMPORAL_NOT_READY = auto()
    BLOCK_READ_ONLY = auto()
    BLOCK_FULL = auto()
    TOKENIZER_UNAVAILABLE = auto()
    SPACE_NOT_EMPTY = auto()
    CREDENTIAL_MISSING = auto()
    CREDENTIAL_REFUSED = auto()
    ROLE_TOO_LOW = auto()
    SPACE_NOT_ALLOWED = auto()
    PROVIDER_UNAVAILABLE = auto()
    CLAIM_MISSING = auto()
    CLIENT_REFUSED = auto()
    SIGN_IN_OFF = auto()
    RATE_LIMITED = auto()
    OVERLOADED = auto()
    BACKLOG_FULL = auto()
    STORAGE_FULL = auto()
    DISK_FULL = auto()
    SPACE_DELETED = auto()


class EverwhenError(Exception):
    """The base of all failures.

    `code` is the name of the gRPC status. `reason` is a `Reason`'s value, or empty where no service gave the answer.
    `retry_after` is how many seconds the server asks the caller to wait, if it does.
    """

    code: ClassVar[str] = "UNKNOWN"

    def __init__(
        self,
        message: str,
        reason: str = "",
        metadata: Mapping[str, str] | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.reason = str(reason)
        self.metadata = dict(metadata or {})
        self.retry_after = retry_after


class InvalidArgumentError(EverwhenError):
    """The request is wrong in itself, and nothing of it was stored."""

    code = "INVALID_ARGUMENT"

    @property
    def field(self) -> str:
        """The path of the field at fault, such as `episodes[3].text`."""
        return self.metadata.get("field", "")


class NotFoundError(EverwhenError):
    """The space holds nothing with that id."""

    code = "NOT_FOUND"


class UnauthenticatedError(EverwhenError):
    """The credential is missing, unknown, expired or revoked."""

    code = "UNAUTHENTICATED"


class PermissionDeniedError(EverwhenError):
    """The credential's role or spaces do not allow the call."""

    code = "PERMISSION_DENIED"


class FailedPreconditionError(EverwhenError):
    """The request cannot be carried out in the present state."""

    code = "FAILED_PRECONDITION"


class AbortedError(EverwhenError):
    """The item has changed since its etag was read. Read it again, and decide anew."""

    code = "ABORTED"


class ResourceExhaustedError(EverwhenError):
    """A message, the tenant or the server is over a limit. Nothing of the request was stored."""

    code = "RESOURCE_EXHAUSTED"


class UnimplementedError(EverwhenError):
    """The server at this address does not host the service, or is too old for the call."""

    code = "UNIMPLEMENTED"


class UnavailableError(EverwhenError):
    """The server or its database cannot be reached. A write may or may not have been stored."""

    code = "UNAVAILABLE"


class DeadlineExceededError(EverwhenError):
    """No answer came in time. A write may or may not have been stored."""

    code = "DEADLINE_EXCEEDED"


class InternalError(EverwhenError):
    """The server failed. Its log has the details."""

    code = "INTERNAL"


class SetupError(EverwhenError):
    """A server cannot start: a setting is wrong, or its port, data folder or database cannot be used."""


def invalid(field: str, problem: str, reason: Reason = Reason.INVALID_FIELD) -> InvalidArgumentError:
    """The error for a bad field. The message reads "<field> <problem>"."""
    return InvalidArgumentError(f"{field} {problem}", reason, {"field": field})


def not_found(noun: str, item_id: str) -> NotFoundError:
    return NotFoundError(f"this space has no {noun} with the id {item_id!r}", Reason.ITEM_NOT_FOUND, {"id": item_id})
