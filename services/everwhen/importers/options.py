"""What the user can choose about an import."""

from dataclasses import dataclass
from datetime import datetime, tzinfo

from everwhen.importers.times import read_time

_MIB = 1024 * 1024


@dataclass(frozen=True, kw_only=True)
class ArchiveLimits:
    """For one file on disk, with all that is nested in it."""

    unpacked_bytes: int = 100 * 1024 * _MIB
    ratio: int = 500
    ratio_applies_from: int = 64 * _MIB
    """Small files of any ratio do no harm."""
    depth: int = 3
    entries: int = 500_000


@dataclass(frozen=True, kw_only=True)
class Options:
    mask_secrets: bool = True
    day_first: bool | None = None
    """How to read 01/02/2026. By default the other dates of the column decide, and else it is reported."""
    zone: tzinfo | None = None
    """For times with no zone, which are local by default, and with an unknown or ambiguous one, such as CST."""
    utc: bool = False
    """Set while reading a format whose times are UTC even where they do not say so."""
    encoding: str | None = None
    """The codec of the files that are not Unicode. By default it is told from each."""
    user: str | None = None
    """Whose memories to take from a Mem0 file that holds those of several users."""
    include_private: bool = False
    """Also read the chats that the user kept out of ChatGPT's memory."""
    archives: ArchiveLimits = ArchiveLimits()

    def time(self, written: object) -> datetime | None:
        return read_time(written, self.day_first, self.zone, utc=self.utc)
