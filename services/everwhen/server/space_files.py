"""What a data folder holds of a space besides the database and the indexes: followed logs, and the server's log."""

import asyncio
import re
from pathlib import Path

from everwhen.hosting.auth.caller import LOCAL
from everwhen.hosting.data_folder import DataFolder
from everwhen.importers.loading.background import Followers
from everwhen.store.spaces import SpaceName


class FolderFiles:
    def __init__(self, folder: DataFolder, followers: Followers) -> None:
        self._folder = folder
        self._followers = followers

    def followed(self, name: SpaceName) -> list[str]:
        return self._followers.paths_into(name.name) if name.tenant == LOCAL.tenant else []

    async def remove(self, name: SpaceName) -> None:
        if self.followed(name):
            await asyncio.to_thread(self._followers.unfollow, name.name)
        for log in self._folder.log.parent.glob(f"{self._folder.log.name}*"):
            await asyncio.to_thread(_blot_out, log, name.name)


def _blot_out(log: Path, name: str) -> None:
    """A log names a space by its uid, but release 0.1.0 wrote the name. In place, since the log is open."""
    named = re.compile(rb'(?<![^\s"])%s(?=:?[\s"]|$)' % re.escape(name.encode()))
    with log.open("r+b") as file:
        places, start = [], 0
        for line in file:
            places += [start + found.start() for found in named.finditer(line)]
            start += len(line)
        for place in places:
            file.seek(place)
            file.write(b"*" * len(name))
