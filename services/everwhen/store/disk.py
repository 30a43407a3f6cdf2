"""Whether the disk has room for what SQLite is about to write."""

import os
import shutil
from collections import Counter
from pathlib import Path

from sqlalchemy import Connection

FULL = "The database's disk is full, so nothing can be stored. Make room on it."

LEAST_BYTES = 256 << 10
"""With less free, a disk counts as full."""

# Left free for other programs, and for the writes that wait behind a scrub.
_SPARE_BYTES = 2 << 20


def free_bytes(path: Path) -> int:
    return shutil.disk_usage(path).free


def _temporary_folder() -> Path:
    """The one that SQLite chooses."""
    named = os.environ.get("SQLITE_TMPDIR"), os.environ.get("TMPDIR"), "/var/tmp", "/usr/tmp", "/tmp"
    return next((Path(each) for each in named if each and Path(each).is_dir() and os.access(each, os.W_OK)), Path())


def scrub_obstacle(connection: Connection) -> str:
    """Why a VACUUM would fill a disk, or empty. It copies all pages in use to a temporary file, and then to the log."""
    if connection.dialect.name != "sqlite":
        return ""
    file, temporary = Path(connection.exec_driver_sql("PRAGMA database_list").all()[0].file), _temporary_folder()
    pages, unused, size = (
        connection.exec_driver_sql(f"PRAGMA {name}").scalar_one()
        for name in ("page_count", "freelist_count", "page_size")
    )
    copies = Counter(path.stat().st_dev for path in (file, temporary))
    log = Path(f"{file}-wal")
    for path, place, reused in (
        (file, "the database's disk", log.stat().st_size if log.exists() else 0),
        (temporary, "the disk for temporary files (TMPDIR)", 0),
    ):
        needed = copies[path.stat().st_dev] * (pages - unused) * size * 51 // 50 + _SPARE_BYTES
        if (free := free_bytes(path)) + reused < needed:
            return (
                f"There is too little free space on {place}: {free / 2**20:,.1f} MiB, where rewriting the database "
                f"takes {needed / 2**20:,.1f} MiB. Until then its file may hold traces of what was erased. "
                "Make room, and the server finishes by itself."
            )
    return ""
