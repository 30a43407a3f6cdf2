"""`everwhen connect`: give an assistant the memory."""

import re
from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.assistants import hosted
from everwhen.cli.assistants.catalogue import ASSISTANTS, AssistantName
from everwhen.cli.assistants.editing import Outcome, set_entry
from everwhen.cli.assistants.launch import plan_launch
from everwhen.cli.output import complain, say, show_json
from everwhen.memory.space_names import space_name
from everwhen_client.errors import invalid

_REPORTS = {
    Outcome.ADDED: 'Added "{name}" to {file}.',
    Outcome.UPDATED: 'Updated "{name}" in {file}.',
    Outcome.UNCHANGED: '"{name}" in {file} is up to date.',
    Outcome.REMOVED: 'Removed "{name}" from {file}. The memory itself is kept.',
    Outcome.ABSENT: 'There is no "{name}" in {file}.',
}


def connect(
    assistant: Annotated[AssistantName, typer.Argument(help="The assistant to configure.")],
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="The entry's name. Use one for each space.")
    ] = "everwhen",
    only_print: Annotated[bool, typer.Option("--print", help="Print the entry, and change nothing.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take the entry out again.")] = False,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="For chatgpt and claude-ai: your tunnel's HTTPS address.")
    ] = None,
    space: options.Space = "default",
    as_json: options.Json = False,
    data: options.Data = None,
    address: options.Address = None,
) -> None:
    """Give an assistant the memory."""
    if only_print and remove:
        raise options.UsageError("--print and --remove do not go together")
    if assistant in hosted.HOSTED:
        if unfit := options.given({"--print": only_print, "--name": name != "everwhen", "--address": address}):
            raise options.UsageError(f"{unfit[0]} does not go with {assistant}")
        options.exactly_one({"--url": url, "--remove": remove})
        if url is None:
            hosted.remove(assistant, data, as_json)
        else:
            hosted.connect(assistant, url, space_name(space, "--space"), data, as_json)
        return
    if url is not None:
        raise options.UsageError(f"--url does not go with {assistant}, which runs on this machine")
    # Assistants make the name a part of their tools' names, which allow no more than this.
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,32}", name):
        raise invalid("--name", "must have 1 to 32 ASCII letters, digits, _ or -")
    chosen = ASSISTANTS[assistant]
    launch = None if remove else plan_launch(space_name(space, "--space"), data, address)
    entry = {**chosen.fixed_fields, **launch.entry} if launch else None
    outcome = None if only_print else set_entry(chosen, name, entry)

    if as_json:
        file = chosen.file()
        show_json({"assistant": assistant, "file": file, "name": name, "outcome": outcome or "printed", "entry": entry})
    elif outcome:
        say(_REPORTS[outcome].format(name=name, file=chosen.file()))
        if outcome in (Outcome.ADDED, Outcome.UPDATED):
            say(f'{chosen.title} will use the space "{space}". {chosen.next_step}')
    elif entry:
        complain(f"For {chosen.file()}:", "dim")
        print(chosen.parse("").with_entry(name, entry), end="")
    if launch and launch.left_out:
        names = ", ".join(launch.left_out)
        complain(f"note: the entry leaves out {names}. Put what {chosen.title} needs in Everwhen's settings file.")
