"""Who is calling, and what they may reach."""

from dataclasses import dataclass
from enum import IntEnum
from fnmatch import fnmatchcase

from everwhen.hosting.api import fields
from everwhen.store.spaces import SpaceName
from everwhen_client.errors import PermissionDeniedError, Reason


class Role(IntEnum):
    """Each may do all that the ones before it may. Reader to admin have the numbers of `AccessRole`."""

    ANYONE = 0
    """Whoever is still signing in. No credential is looked at."""
    READER = 1
    WRITER = 2
    REVIEWER = 3
    ADMIN = 4
    OPERATOR = 5
    """The services, the worker, and the data folder's owner. No key has this role, which crosses tenants."""


@dataclass(frozen=True, slots=True)
class Caller:
    """The tenant is never taken from a request's fields. `actor` is what the journal records."""

    tenant: str
    actor: str
    role: Role
    spaces: tuple[str, ...] = ()
    """Patterns. Without any, all spaces."""
    is_service: bool = False
    key_id: str | None = None

    def reaches(self, name: str) -> bool:
        return not self.spaces or any(fnmatchcase(name, pattern) for pattern in self.spaces)

    def space(self, name: str, field: str = "space") -> SpaceName:
        """Every request's space passes through here."""
        if not self.reaches(fields.space_name(name, field)):
            raise PermissionDeniedError(f"this credential does not reach the space {name}", Reason.SPACE_NOT_ALLOWED)
        return SpaceName(self.tenant, name)

    def require(self, role: Role, what: str) -> None:
        if self.role < role:
            needed = role.name.lower()
            message = f"{what} needs the role {needed}, and this credential has the role {self.role.name.lower()}"
            raise PermissionDeniedError(message, Reason.ROLE_TOO_LOW, {"role": needed})

    def require_all_spaces(self, what: str) -> None:
        if self.spaces:
            raise PermissionDeniedError(f"{what} needs a credential for all spaces", Reason.SPACE_NOT_ALLOWED)


LOCAL = Caller(tenant="default", actor="local", role=Role.OPERATOR)
STRANGER = Caller(tenant="", actor="", role=Role.ANYONE)

_OWN_ACTORS = ("local", "extraction", "consolidation", "schedule", "llm", "worker", "defaults")


def is_own_actor(name: str) -> bool:
    """Whether the server's own changes are recorded under this name, as an LLM's are under `llm:MODEL`."""
    return name.lower().partition(":")[0] in _OWN_ACTORS
