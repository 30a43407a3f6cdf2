"""`everwhen policy`."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.output import count, exit_with_json, say
from everwhen.cli.views.runs import describe_policy, show_changes
from everwhen_client import Disposal, Kind, Policy, RetentionRule
from everwhen_client.errors import invalid


@on_space
def policy(
    call: Invocation,
    archive: Annotated[Kind | None, typer.Option(help="Add a rule that archives this kind.")] = None,
    erase: Annotated[Kind | None, typer.Option(help="Add a rule that erases this kind for good.")] = None,
    older_than: Annotated[int | None, typer.Option(metavar="DAYS", help="The rule's age, since recording.")] = None,
    by_occurrence: Annotated[bool, typer.Option("--by-occurrence", help="Count age from when it happened.")] = False,
    meta: options.Pairs = None,
    filler: Annotated[bool, typer.Option("--filler", help="Only turns such as 'ok thanks'.")] = False,
    never_recalled: Annotated[bool, typer.Option("--never-recalled", help="Only what no search returned.")] = False,
    usefulness_below: Annotated[float | None, typer.Option(metavar="N", help="Only below this, from -1 to 1.")] = None,
    remove: Annotated[list[int] | None, typer.Option(metavar="N", help="Remove the rule with this number.")] = None,
    minimum_days: Annotated[int | None, typer.Option(metavar="DAYS", help="Protect everything for this long.")] = None,
    file: Annotated[Path | None, typer.Option(help="Take the whole policy from JSON, as --json prints it.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the default.")] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Show what it would remove, and set nothing.")] = False,
    reason: options.Reason = "",
) -> None:
    """Show, change or preview what is archived and erased at night.

    \b
    everwhen policy --erase episode --older-than 730 --meta channel=mail --preview
    """
    conditions = by_occurrence or meta or filler or never_recalled or usefulness_below is not None
    added = []
    if archive or erase or conditions or older_than is not None:
        options.exactly_one({"--archive": archive, "--erase": erase})
        if older_than is None:
            raise options.UsageError("a rule needs --older-than")
        rule = RetentionRule(
            Disposal.ERASE if erase else Disposal.ARCHIVE,
            erase or archive or "",
            older_than,
            by_occurrence=by_occurrence,
            metadata=options.read_pairs(meta),
            filler=filler,
            never_recalled=never_recalled,
            usefulness_below=usefulness_below,
        )
        added.append(rule)
    amends = bool(added or remove or file) or minimum_days is not None
    if reset and (amends or preview):
        raise options.UsageError("--reset goes with no other change, and has no preview")
    wanted = read_policy(file) if file else call.memory.policy()
    if amends:
        wanted = _amended(wanted, added, remove or [], minimum_days)
    if preview:
        _preview(call, wanted)
        return
    if amends or reset:
        wanted = call.memory.set_policy(None if reset else wanted, reason)
    exit_with_json(wanted, wanted=call.as_json)
    say("\n".join(describe_policy(wanted)))


def _amended(old: Policy, added: list[RetentionRule], removed: list[int], minimum_days: int | None) -> Policy:
    if wrong := [number for number in removed if not 1 <= number <= len(old.rules)]:
        raise invalid("--remove", f"names rule {wrong[0]}, and the policy has {count(len(old.rules), 'rule')}")
    rules = [rule for number, rule in enumerate(old.rules, 1) if number not in removed]
    rules += [rule for rule in added if rule not in rules]
    return Policy(rules, old.minimum_days if minimum_days is None else minimum_days)


def read_policy(file: Path, option: str = "--file") -> Policy:
    try:
        given = Policy(**json.loads(file.read_bytes()))
        return replace(given, rules=[RetentionRule(**rule) for rule in given.rules])  # type: ignore[arg-type]
    except (OSError, ValueError, TypeError) as error:
        raise invalid(option, f"is no policy as `everwhen policy --json` prints it: {error}") from None


def _preview(call: Invocation, wanted: Policy) -> None:
    changes = call.memory.preview_policy(wanted)
    exit_with_json({"policy": wanted, "changes": changes}, wanted=call.as_json)
    say("\n".join(describe_policy(wanted)))
    done = Counter(change.operation for change in changes)
    parts = f", with {done['redacted']:,} of the blocks' lines, reasons and receipts" * bool(done["redacted"])
    say(f"Tonight it would archive {count(done['archived'], 'item')} and erase {done['erased']:,}{parts}.", "bold")
    show_changes(changes, more="--json lists all")
