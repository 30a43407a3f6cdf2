"""Adding, updating and removing Everwhen's entry in an assistant's configuration."""

from enum import StrEnum

from everwhen.cli.assistants.catalogue import LocalAssistant
from everwhen.cli.assistants.config_file import ConfigFile
from everwhen.cli.assistants.launch import is_everwhen, merged
from everwhen.cli.assistants.servers import Entry, Servers, UnusableConfiguration
from everwhen_client.errors import SetupError


class Outcome(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    REMOVED = "removed"
    ABSENT = "absent"


def set_entry(assistant: LocalAssistant, name: str, entry: Entry | None) -> Outcome:
    """None removes the entry. The file is written only if it has to change, and never after a failure."""
    path = assistant.file()
    try:
        file = ConfigFile(path)
        outcome, text = _edit(assistant.parse(file.text), name, entry)
        if text is not None:
            file.save(text)
    except (UnusableConfiguration, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise SetupError(f"left {path} untouched: {cause}. To edit it by hand, see the entry with --print") from error
    return outcome


def _edit(servers: Servers, name: str, entry: Entry | None) -> tuple[Outcome, str | None]:
    if name not in servers.entries:
        return (Outcome.ABSENT, None) if entry is None else (Outcome.ADDED, servers.with_entry(name, entry))
    old = servers.entries[name]
    if not is_everwhen(old):
        raise UnusableConfiguration(f'its server "{name}" does not run `everwhen mcp`; choose another --name')
    if entry is None:
        return Outcome.REMOVED, servers.without_entry(name)
    if not isinstance(old.get("env", {}), dict):
        raise UnusableConfiguration(f'the "env" of its server "{name}" does not map names to values')
    new = merged(old, entry)
    return (Outcome.UNCHANGED, None) if new == old else (Outcome.UPDATED, servers.with_entry(name, new))
