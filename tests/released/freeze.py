"""Records what a release promises, in a folder named for its version: `python -m tests.released.freeze`.

A folder that has been released never changes.
"""

import dataclasses
import gzip
import inspect
import json
import re
import subprocess
import tarfile
import tempfile
from datetime import UTC, datetime
from enum import Enum
from pathlib import Path

import typer
from benchmarks.harness import server_process
from tests.console.story import tell
from tests.support.tools import ROOT, tool

import everwhen
from everwhen import Episode
from everwhen.cli.app import app
from everwhen.cli.output import as_json
from everwhen.gateway.mcp_server import TOOLS
from everwhen.hosting.settings import Settings

SPACE = "compliance"


def _of_class(kind):
    members = [
        name
        for name in dir(kind)
        if not name.startswith("_") and not hasattr(str, name) and not hasattr(Exception, name)
    ]
    yield from members
    if issubclass(kind, Enum):
        yield from (f"{member.name}={member.value}" for member in kind)
    elif dataclasses.is_dataclass(kind):
        yield from (field.name for field in dataclasses.fields(kind) if not field.name.startswith("_"))
    for name in ["__init__", *members] if kind.__name__.endswith(("Client", "Memory")) else ():
        if inspect.isfunction(member := getattr(kind, name)) and (name != "__init__" or "Client" in kind.__name__):
            parameters = inspect.signature(member).parameters.values()
            yield from (f"{name}({p.name})" for p in parameters if p.name not in ("self", "space"))


def _of_command(command, path):
    yield path
    yield from (f"{path} {flag}" for each in command.params for flag in each.opts if flag.startswith("--"))
    for name, each in getattr(command, "commands", {}).items():
        yield from _of_command(each, f"{path} {name}")


def public_names():
    """Besides the RPCs and their routes, which buf guards."""
    names = {
        *_of_command(typer.main.get_command(app), "everwhen"),
        *(f"setting {name}" for name in Settings.model_fields),
    }
    for name in everwhen.__all__:
        names.add(name)
        if inspect.isclass(kind := getattr(everwhen, name)):
            names.update(f"{name}.{member}" for member in _of_class(kind))
    for name, kind in TOOLS.items():
        names.update(f"tool {name} {argument}" for argument in kind.model_fields)
    return sorted(names)


def _words_in_code(path):
    """All of an example is code, and of a page what stands between backticks."""
    text = path.read_text()
    code = " ".join(found[2] for found in re.finditer(r"(?s)(`+)(.+?)\1", text)) if path.suffix == ".md" else text
    words = {*re.findall(r"\w+", code), *re.findall(r"[\w-]+", code)}
    return words | {word.removeprefix("EVERWHEN_").lower() for word in words if word.startswith("EVERWHEN_")}


def shown_names(names, root=ROOT):
    """Those that one page of the user docs, or one example, shows with all their words. Only these are promised.

    A member needs no mention of its class, since a program can use a result without naming its type. The docs give
    the errors by a rule, one class for each status code, and link to the list of their reasons.
    """
    paths = [root / "README.md", *root.glob("docs/**/*.md"), *root.glob("examples/*.py")]
    pages = [_words_in_code(path) for path in paths if path.name != "architecture.md"]

    def is_shown(name):
        if re.fullmatch(r"\w+Error|Reason(\..+)?", name):
            return True
        parts = re.sub(r"^(\w+\.|setting |tool |everwhen )", "", name).replace("__init__", "Client")
        # An enum's member is shown by its name or by its value.
        spellings = [set(re.findall(r"[\w-]+", each)) for each in parts.split("=")]
        return any(words <= page for words in spellings for page in pages)

    return list(filter(is_shown, names))


def answers(memory, moments):
    """What must stay the same, as JSON. A later release may add fields."""
    facts = [memory.query_facts(known_at=datetime.fromisoformat(moment)) for moment in moments]
    found = {
        "episodes": memory.episodes(),
        "facts": facts,
        "histories": [memory.history(fact.id) for fact in facts[-1]],
        "conflicts": memory.conflicts(),
        "blocks": memory.block_history("persona"),
        "summaries": memory.summaries(),
        "receipts": [memory.receipt(each.id) for each in memory.receipts()],
        "erasures": memory.erasures(),
        "rules": memory.attribute_rules(),
    }
    return json.loads(json.dumps(found, default=lambda it: dict(it) if hasattr(it, "keys") else _plain(it)))


def _plain(value):
    return value.timestamp() if isinstance(value, datetime) else as_json(value)


def _fill(memory):
    told = tell(memory)
    for text in ("The call is on Monday.", "The call is on Tuesday."):
        memory.add_episodes([Episode(text, source_id="call", metadata={"channel": "mail"})])
    memory.erase(memory.add_episodes([Episode("Oren lives in Linz.")])[0].id, reason="asked for")
    memory.pin_fact(told.high.id, reason="decided by the committee")
    memory.set_attribute_rule("account manager", cardinality="one")
    memory.merge_entities("Halloran", "Halloran Trust")
    memory.archive([memory.episodes()[1].id])
    memory.settle()
    return [told.before.isoformat(), datetime.now(UTC).isoformat()]


def main():
    (folder := Path(__file__).with_name(everwhen.__version__)).mkdir()
    with tempfile.TemporaryDirectory() as data, server_process(Path(data)) as (process, client):
        moments = _fill(memory := client.space(SPACE))
        expected = {"moments": moments, "answers": answers(memory, moments), "head": memory.verify().head}
        (folder / "expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode()))
        (folder / "export.jsonl.gz").write_bytes(gzip.compress(b"".join(memory.export())))
        process.process.terminate()
        process.process.wait()
        with tarfile.open(folder / "data.tar.gz", "w:gz") as archive:
            archive.add(Path(data, "everwhen.db"), "everwhen.db")
    (folder / "names.txt").write_text("\n".join(shown_names(public_names())) + "\n")
    subprocess.run(
        [tool("buf", "buf"), "build", "--exclude-source-info", "-o", folder / "api.binpb"], cwd=ROOT, check=True
    )


if __name__ == "__main__":
    main()
