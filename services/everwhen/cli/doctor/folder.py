"""The data folder, and the disk that it is on."""

import os
import shutil
from pathlib import Path

from everwhen.cli.doctor.findings import Finding, fail, ok, warn
from everwhen.hosting.data_folder import DataFolder

_LEAST_BYTES = 100 << 20
_COMFORTABLE_BYTES = 1 << 30


def check(folder: DataFolder) -> list[Finding]:
    try:
        nearest = next(path for path in (folder.path, *folder.path.parents) if path.exists())
        return [_permissions(folder, nearest), _room(folder, nearest)]
    except OSError as error:
        return [fail("data folder", f"{folder.path}: {error.strerror}", "Run as its owner, or set data to another.")]


def _permissions(folder: DataFolder, nearest: Path) -> Finding:
    if not nearest.is_dir():
        return fail("data folder", f"{nearest} is not a folder", "Set data to a folder.")
    if not os.access(nearest, os.R_OK | os.W_OK | os.X_OK):
        return fail("data folder", f"{nearest} cannot be written to", "Run as its owner, or set data to another.")
    if nearest != folder.path:
        return ok("data folder", f"{folder.path} will be made by the first server")
    files = [path for path in (folder.database, folder.path / "owner.key") if path.exists()]
    if locked := next((path for path in files if not os.access(path, os.R_OK | os.W_OK)), None):
        return fail("data folder", f"{locked} cannot be read and written", "Run as its owner, or use chown.")
    if not nearest.stat().st_mode & 0o077:
        return ok("data folder", f"{nearest} is private")
    if exposed := next((path for path in files if path.stat().st_mode & 0o077), None):
        return fail("data folder", f"{exposed} is open to other users", f"Run: chmod -R go= {nearest}")
    return warn("data folder", f"{nearest} is open to other users", f"Unless it is a volume, run: chmod 700 {nearest}")


def _room(folder: DataFolder, nearest: Path) -> Finding:
    free = shutil.disk_usage(nearest).free
    detail = f"{free >> 20:,} MiB free"
    if free < _LEAST_BYTES:
        return fail("disk", detail, "Make room: on a full disk, writes are refused.")
    if free < max(_COMFORTABLE_BYTES, 2 * folder.database.stat().st_size if folder.database.exists() else 0):
        return warn("disk", detail, "Make room: an erasure rewrites the database, and needs twice its size.")
    return ok("disk", detail)
