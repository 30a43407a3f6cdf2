"""`everwhen remember`: an episode, or a claim."""

import sys
import time
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.conflicts import suggest_decisions
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.output import complain, say, show_json, show_notices
from everwhen.cli.progress import await_model
from everwhen.cli.views.facts import show_claim, show_facts
from everwhen_client import Claim, Episode, ModelState, Notice, Operation, Outcome

_SAID = {
    Outcome.ADDED: "Remembered as {}.",
    Outcome.REVISED: "Stored a new version of {}.",
    Outcome.UNCHANGED: "Already known as {}.",
    Outcome.ERASED: "Not stored: this source id was erased, and stays so.",
}
_READING_SECONDS = 10
# More than this is an import, which a wait would be for too.
_SHORT_BACKLOG = 20


@on_space
def remember(
    call: Invocation,
    text: Annotated[str | None, typer.Argument(help="What to remember, or - to read it from standard input.")] = None,
    speaker: Annotated[str | None, typer.Option(help="Episode: who said it.")] = None,
    role: Annotated[str | None, typer.Option(help="Episode: user (the default), assistant, system or tool.")] = None,
    at: Annotated[datetime | None, options.time_option(help="Episode: when it happened. By default, now.")] = None,
    conversation: Annotated[str | None, typer.Option(help="Episode: the conversation that it belongs to.")] = None,
    source_id: Annotated[str | None, typer.Option(help="Episode: your own id. Sending it again adds nothing.")] = None,
    meta: options.Pairs = None,
    no_extract: Annotated[bool, typer.Option("--no-extract", help="Episode: take no facts or names from it.")] = False,
    fact: Annotated[bool, typer.Option("--fact", help="Store it as a fact. The next three imply this.")] = False,
    subject: Annotated[str | None, typer.Option(help="Fact: whom or what it is about.")] = None,
    attribute: Annotated[str | None, typer.Option(help="Fact: which of the subject's properties.")] = None,
    value: Annotated[str | None, typer.Option(help="Fact: the attribute's value.")] = None,
    cardinality: options.HowMany = None,
    valid_from: Annotated[datetime | None, options.time_option(help="Fact: true from then. By default, now.")] = None,
    valid_to: Annotated[datetime | None, options.time_option(help="Fact: true until then.")] = None,
    source: options.Sources = None,
    reason: options.Reason = "",
) -> None:
    """Store something that was said or happened, or a fact.

    \b
    everwhen remember "The pump rattles again." --speaker Oren
    everwhen remember --subject Fennwerk --attribute "risk level" --value high
    """
    parts = {"--subject": subject, "--attribute": attribute, "--value": value}
    of_episodes = {"--speaker": speaker, "--role": role, "--at": at, "--conversation": conversation}
    of_episodes |= {"--source-id": source_id, "--no-extract": "yes" if no_extract else None}
    of_facts = {"--cardinality": cardinality, "--valid-from": valid_from, "--valid-to": valid_to, "--source": source}
    named = options.given(parts)
    if named and len(named) < len(parts):
        raise options.UsageError("--subject, --attribute and --value go together")
    if text is None and not named:
        raise options.UsageError("give a text, or --subject, --attribute and --value")
    if fact or named:
        if wrong := options.given({**of_episodes, "--meta": meta}):
            raise options.UsageError(f"{wrong[0]} applies to episodes, and this is a fact")
        claim = Claim(
            _read(text),
            subject=subject,
            attribute=attribute,
            value=value,
            cardinality=cardinality,
            valid_from=valid_from,
            valid_to=valid_to,
            sources=source,
            reason=reason,
        )
        notices = _record(call, claim)
    else:
        if wrong := options.given({**of_facts, "--reason": reason or None}):
            raise options.UsageError(f"{wrong[0]} applies to facts; add --fact")
        episode = Episode(
            _read(text) or "",
            speaker=speaker,
            role=role,
            occurred_at=at,
            conversation=conversation,
            source_id=source_id,
            metadata=options.read_pairs(meta),
            extract=not no_extract,
        )
        notices = _add(call, episode)
    show_notices(notices)
    if any(notice.missing == "vectors" for notice in notices) and sys.stderr.isatty():
        await_model(call.client)
    if not (fact or named or no_extract or _is_read_soon(call)):
        complain("note: It can be found now. Its facts and follow-ups are still being worked out.")


def _is_read_soon(call: Invocation) -> bool:
    """Waits a little for the background work, so that the next command sees the facts of an episode."""
    if not (backlog := call.memory.info().backlog):
        return True
    judge, deadline = call.client.status().judge, time.monotonic() + _READING_SECONDS
    if backlog > _SHORT_BACKLOG or (judge and judge.state in (ModelState.DOWNLOADING, ModelState.CONVERTING)):
        return False

    def keep_time(pending: int) -> None:
        if pending and time.monotonic() > deadline:
            raise TimeoutError

    try:
        return not call.memory.settle(on_progress=keep_time).pending
    except TimeoutError:
        return False


def _read(text: str | None) -> str | None:
    return sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape").removesuffix("\n") if text == "-" else text


def _add(call: Invocation, episode: Episode) -> Sequence[Notice]:
    stored = call.memory.add_episodes([episode])
    if call.as_json:
        show_json({**vars(stored[0]), "outcome": stored.outcomes[0], "notices": stored.notices})
    else:
        say(_SAID[stored.outcomes[0]].format(stored[0].id))
    return stored.notices


def _record(call: Invocation, claim: Claim) -> Sequence[Notice]:
    result = call.memory.record_fact(**vars(claim))
    if call.as_json:
        show_json(result)
        return result.notices
    show_claim(result)
    if result.operation == Operation.FLAG and (own := result.fact):
        for conflict in call.memory.conflicts():
            if conflict.id == own.conflict_id:
                show_facts([rival for rival in conflict.facts if rival.id != own.id], "  Against: ")
                suggest_decisions(call, conflict, own.id)
    return result.notices
