"""What the user chose for an import, in a form that can be saved."""

import re
from dataclasses import dataclass
from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from everwhen.importers.decoding import MARK_ERRORS
from everwhen.importers.options import Options
from everwhen.importers.sanitising import NAME_BYTES
from everwhen_client.errors import invalid

_OFFSET = re.compile(r"[+-](?:[01]\d|2[0-3]):[0-5]\d")


def _zone(name: str) -> tzinfo | None:
    if _OFFSET.fullmatch(name):
        return datetime.strptime(name, "%z").tzinfo
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise invalid("--zone", f"must be a zone such as Europe/Vienna or +02:00, not {name!r}") from None


def _check_encoding(name: str) -> None:
    try:
        b"text".decode(name, MARK_ERRORS)
    except (LookupError, ValueError):
        raise invalid("--encoding", f"must be an encoding such as gbk or windows-1250, not {name!r}") from None


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The fields after `speaker` are those of `Options`."""

    since: datetime | None = None
    speaker: str | None = None
    """The name for the user's turns that have none."""
    mask_secrets: bool = True
    day_first: bool | None = None
    zone: str | None = None
    encoding: str | None = None
    user: str | None = None
    include_private: bool = False

    def __post_init__(self) -> None:
        """What is wrong here would be wrong with every record."""
        name = self.speaker
        if name is not None and not (name.strip() and name.isprintable() and len(name.encode()) <= NAME_BYTES):
            raise invalid("--speaker", f"must be a name of at most {NAME_BYTES} bytes")
        if self.zone is not None:
            _zone(self.zone)
        if self.encoding is not None:
            _check_encoding(self.encoding)

    @property
    def options(self) -> Options:
        return Options(
            mask_secrets=self.mask_secrets,
            day_first=self.day_first,
            zone=_zone(self.zone) if self.zone else None,
            encoding=self.encoding,
            user=self.user,
            include_private=self.include_private,
        )
