"""The hits of a search."""

import re

from rich.text import Text

from everwhen.cli.output import joined, plain, say, say_after, when
from everwhen.cli.views.facts import marked, period
from everwhen_client import Hit, Hits


def show_hits(hits: Hits, *, ids: bool = True) -> None:
    if read := hits.period:
        say(f'"{read.phrase}" was read as {when(read.period_from)} to {when(read.period_to)}', "dim")
    for rank, hit in enumerate(hits, start=1):
        _show_hit(rank, hit, ids=ids, space=len(hits.revisions) > 1)


def _show_hit(rank: int, hit: Hit, *, ids: bool, space: bool) -> None:
    text = plain(f"… {hit.text.strip()} …" if hit.partial else hit.text)
    text = marked(text, disputed=hit.disputed, pinned=bool(hit.fact and hit.fact.pinned), outdated=hit.outdated)
    say_after(Text(f"{rank:>2}. ", "bold"), text)
    time = f"fact, {period(hit.fact.valid_from, hit.fact.valid_to)}" if hit.fact else when(hit.occurred_at)
    notes = hit.kind == "summary" and "summary", hit.archived and "archived", time, hit.speaker, hit.conversation
    say_after("    ", plain(joined(*notes, space and hit.space, ids and hit.id), "dim"))
    if hit.signals:
        shares = " + ".join(f"{name} {share:.2f}" for name, share in hit.signals.items())
        shares = re.sub(r"\+ (\w+) -", r"- \1 ", shares)
        say_after("    ", plain(f"score {hit.score:.2f} = {shares}; relevance {hit.relevance:.2f}", "cyan"))
