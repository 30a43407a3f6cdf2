"""How an assistant starts `everwhen mcp` so that it reaches the memory that this shell reaches.

An assistant has another working directory, another PATH and few of the shell's variables, so all of it is spelled out.
"""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from everwhen.cli.assistants.servers import Entry
from everwhen.hosting.settings import load_settings
from everwhen_client.errors import SetupError

_FIND_SETTINGS = ("EVERWHEN_CONFIG", "XDG_CONFIG_HOME")
# The embedder is among these because a server that starts with another one computes every vector again.
_CHOOSE_STORE = (
    "XDG_DATA_HOME",
    "EVERWHEN_PORT",
    "EVERWHEN_DATABASE_URL",
    "EVERWHEN_EMBEDDER",
    "EVERWHEN_EMBEDDER_URL",
)
_CREDENTIALS = {
    "EVERWHEN_DATABASE_URL": re.compile(r"://.*:.*@|(pass|pwd|secret|token)\w*\s*=", re.IGNORECASE | re.DOTALL),
    "EVERWHEN_EMBEDDER_URL": re.compile(r"[@?]"),
}


@dataclass(frozen=True)
class Launch:
    entry: Entry
    left_out: list[str]
    """The names of this shell's EVERWHEN_ variables that the entry does not carry."""


def plan_launch(space: str, data: Path | None, address: str | None) -> Launch:
    settings = load_settings(data=data, address=address)
    shell = {name: value for name, value in os.environ.items() if value}
    # -P keeps the assistant's working directory off the module path.
    args = ["-P", "-m", "everwhen", "mcp", "--space", space]
    # What the settings file chooses stays there, so that a later change to it takes effect.
    if data or "EVERWHEN_DATA" in shell:
        args += ["--data", str(settings.data)]
    if settings.address and (address or "EVERWHEN_ADDRESS" in shell):
        args += ["--address", settings.address]
    may_start_server = settings.address is None or settings.is_set("data")
    carried = _FIND_SETTINGS + (_CHOOSE_STORE if may_start_server else ())
    env = {name: _portable(name, shell[name]) for name in carried if name in shell}
    for text in (sys.executable, *args, *env.values()):
        if re.search("[\ud800-\udfff]", text):
            raise SetupError(f"{text!a} is not UTF-8, so no configuration file can hold it")
    # Not resolved: a virtual environment's interpreter is a link to one that lacks its packages.
    entry: Entry = {"command": str(Path(sys.executable).absolute()), "args": args}
    covered = {*env, "EVERWHEN_DATA", "EVERWHEN_ADDRESS"}
    left_out = sorted(name for name in shell if name.startswith("EVERWHEN_") and name not in covered)
    return Launch(entry | ({"env": env} if env else {}), left_out)


def is_everwhen(entry: object) -> bool:
    """Whether an entry starts `everwhen mcp`, in our spelling or in a person's."""
    if not isinstance(entry, dict) or not isinstance(args := entry.get("args"), list):
        return False
    return "mcp" in args and any(Path(str(word)).name == "everwhen" for word in (entry.get("command"), *args))


def merged(old: Entry, new: Entry) -> Entry:
    """The new entry, with what a person added to the old one: timeouts, approvals, keys and other variables."""
    own = _FIND_SETTINGS + _CHOOSE_STORE
    wanted = new.get("env", {})
    env = {
        name: value
        for name, value in old.get("env", {}).items()
        if name in wanted or name not in own or _may_hold_secret(name, str(value))
    }
    return old | new | ({"env": env | wanted} if "env" in old else {})


def _may_hold_secret(name: str, value: str) -> bool:
    return name in _CREDENTIALS and _CREDENTIALS[name].search(value) is not None


def _portable(name: str, value: str) -> str:
    if _may_hold_secret(name, value):
        # To leave it out would let the assistant start a server on another store.
        raise SetupError(
            f"{name} may hold a secret, which is never written to an assistant's configuration. Move it to "
            f"`{name.removeprefix('EVERWHEN_').lower()}` in Everwhen's settings file, or name a server with --address"
        )
    if name == "EVERWHEN_DATABASE_URL" and (relative := re.fullmatch(r"(sqlite[^:]*:///)([^/].*)", value)):
        return f"{relative[1]}{Path(relative[2]).absolute()}"
    if name == "EVERWHEN_EMBEDDER" and (value.startswith(".") or Path(value).is_dir()):
        return str(Path(value).absolute())
    return str(Path(value).absolute()) if name == "EVERWHEN_CONFIG" else value
