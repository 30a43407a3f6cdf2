"""The commands for what goes into a prompt: the context, and its blocks."""

from typing import Annotated

import typer

from everwhen.cli import options
from everwhen.cli.invocation import Invocation, on_space
from everwhen.cli.output import complain, exit_with_json, joined, local_time, plain, say, say_after, show_notices
from everwhen_client import Block, BlockResult


@on_space
def context(
    call: Invocation,
    query: Annotated[str, typer.Argument(help="What the turn is about.")] = "",
    budget: Annotated[int, typer.Option(min=1, metavar="TOKENS", help="The most that the text may have.")] = 2000,
    conversation: Annotated[str | None, typer.Option(help="Add this conversation's latest turns.")] = None,
    also: Annotated[list[str] | None, typer.Option(metavar="SPACE", help="A further space. May be repeated.")] = None,
    valid_at: options.ValidAt = None,
    known_at: options.KnownAt = None,
    tokenizer: Annotated[str | None, typer.Option(metavar="NAME", help="What to count with.")] = None,
    reference: Annotated[str | None, typer.Option(metavar="LABEL", help="Store a receipt under this label.")] = None,
) -> None:
    """Print one text for a prompt, within a token budget."""
    made = call.memory.context(
        query,
        budget,
        conversation=conversation,
        also=also,
        valid_at=valid_at,
        known_at=known_at,
        tokenizer=tokenizer,
        reference=reference,
    )
    show_notices(made.notices)
    exit_with_json(vars(made) | {"hits": made.hits.items}, wanted=call.as_json)
    say(made.text)
    complain(joined(f"{made.tokens:,} of {made.budget:,} tokens", made.receipt_id), "dim")


@on_space
def block(
    call: Invocation,
    label: Annotated[str | None, typer.Argument(help="Such as persona, user or task. Without it, list all.")] = None,
    text: Annotated[str | None, typer.Option("--set", metavar="TEXT", help="Set the whole text.")] = None,
    limit: Annotated[int | None, typer.Option(metavar="CHARACTERS", help="Set the limit. At first, 2,000.")] = None,
    read_only: Annotated[bool | None, typer.Option("--read-only/--no-read-only", help="For the agent.")] = None,
    append: Annotated[str | None, typer.Option(metavar="TEXT", help="Add a line.")] = None,
    replace: Annotated[tuple[str, str] | None, typer.Option(metavar="OLD NEW", help="Replace a part.")] = None,
    page_in: Annotated[str | None, typer.Option(metavar="ID", help="Add the text of this item.")] = None,
    delete: Annotated[bool, typer.Option("--delete", help="Take it out of the context.")] = False,
    history: Annotated[bool, typer.Option("--history", help="Show every version.")] = False,
    etag: options.Etag = None,
    reason: options.Reason = "",
) -> None:
    """List, show or edit the texts that are in every context."""
    sets = (text, limit, read_only) != (None, None, None)
    actions = {"--set": sets, "--append": append, "--replace": replace, "--page-in": page_in, "--delete": delete}
    chosen, memory = options.given(actions | {"--history": history}), call.memory
    if len(chosen) > 1 or (chosen and label is None):
        raise options.UsageError(f"{chosen[0]} needs a label, and goes with no other action")
    if label is None:
        _show(call, memory.blocks())
    elif history or not chosen:
        _show(call, memory.block_history(label) if history else [memory.block(label)])
    elif sets:
        _done(call, memory.set_block(label, text, limit=limit, read_only=read_only, etag=etag, reason=reason))
    elif delete:
        _done(call, memory.delete_block(label, etag=etag, reason=reason))
    else:
        old, new = replace or (None, None)
        item_id = page_in and memory.item(page_in).id
        _done(
            call, memory.edit_block(label, append=append, old=old, new=new, page_in=item_id, etag=etag, reason=reason)
        )


def _done(call: Invocation, result: BlockResult) -> None:
    exit_with_json(result, wanted=call.as_json)
    _show(call, [result.block])
    if result.paged_out:
        back = call.command("block", result.block.label, "--page-in", result.paged_out)
        say(f"What was cut can still be searched. To bring it back: {back}", "dim")


def _show(call: Invocation, blocks: list[Block]) -> None:
    exit_with_json({"blocks": blocks}, wanted=call.as_json)
    for each in blocks:
        say(each.label, "bold")
        say_after("  ", plain("(deleted)" if each.deleted else each.text))
        size, made = f"{len(each.text):,} of {each.limit:,} characters", local_time(each.recorded_from)
        notes = size, each.read_only and "read-only", f"version {each.version}", made, each.actor, each.reason, each.id
        say_after("  ", plain(joined(*notes), "dim"))
    if not blocks:
        complain(
            f"There are no blocks yet. Try: {call.command('block', 'user', '--set', 'Prefers short answers.')}", ""
        )
