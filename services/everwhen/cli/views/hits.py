"""The hits of a search, each with its follow-ups."""

import re

from rich.text import Text

from everwhen.cli.output import joined, plain, say, say_after, say_notes, when
from everwhen.cli.views.facts import marked, period
from everwhen_client import Hit, Hits, Relation

_RELATIONS = {
    Relation.CHANGES: "changes it",
    Relation.CONTRADICTS: "contradicts it",
    Relation.SAME: "says the same",
    Relation.COMPATIBLE: "adds to it",
    Relation.UNJUDGED: "not judged",
}


def show_hits(hits: Hits, *, ids: bool = True) -> None:
    if read := hits.period:
        say(f'"{read.phrase}" was read as {when(read.period_from)} to {when(read.period_to)}', "dim")
    for rank, hit in enumerate(hits, start=1):
        show_item(hit, Text(f"{rank:>2}. ", "bold"), ids=ids, space=len(hits.revisions) > 1)


def show_item(hit: Hit, lead: Text, *, ids: bool = True, space: bool = False, links: bool = False) -> None:
    say_after(lead, _marked_text(hit))
    notes = hit.kind == "summary" and "summary", hit.archived and "archived", _time(hit), hit.speaker, hit.conversation
    say_after("    ", plain(joined(*notes, space and hit.space, ids and hit.id), "dim"))
    if hit.signals:
        shares = " + ".join(f"{name} {share:.2f}" for name, share in hit.signals.items())
        shares = re.sub(r"\+ (\w+) -", r"- \1 ", shares)
        say_after("    ", plain(f"score {hit.score:.2f} = {shares}; relevance {hit.relevance:.2f}", "cyan"))
    for later in hit.follow_ups:
        say_after(Text("    > ", "bold"), _marked_text(later))
        link = links and later.link_id and f"link {later.link_id}"
        say_notes(6, later.relation and _RELATIONS[later.relation], _time(later), later.speaker, ids and later.id, link)


def _marked_text(hit: Hit) -> Text:
    text = plain(f"… {hit.text.strip()} …" if hit.partial else hit.text)
    return marked(text, disputed=hit.disputed, pinned=bool(hit.fact and hit.fact.pinned), outdated=hit.outdated)


def _time(hit: Hit) -> str:
    return f"fact, {period(hit.fact.valid_from, hit.fact.valid_to)}" if hit.fact else when(hit.occurred_at)
