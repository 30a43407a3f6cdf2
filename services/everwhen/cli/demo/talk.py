"""The demo's third chapter: plain talk becomes facts and a graph, with no LLM."""

from datetime import datetime, timedelta

from everwhen.cli.demo.facts import step
from everwhen.cli.output import say
from everwhen.cli.views.facts import show_facts
from everwhen.cli.views.graph import show_path, show_related
from everwhen.cli.views.hits import show_hits
from everwhen_client import Episode, Memory

# Each turn with how many days ago it was said.
_TALK = [
    (90, "Tove", "I live in Graz, and I'm allergic to walnuts."),
    (80, "Oren", "I work at Marea Logistics."),
    (70, "Oren", "Nuria Ferrer is the CEO of Marea Logistics."),
    (60, "Tove", "Maybe I should move to Trieste? I wish I lived by the sea."),
    (40, "Oren", "Das Angebot für die Bootsschule ging an Jens Petersen."),
    (10, "Tove", "Ich bin letzte Woche nach Linz gezogen."),
]


def tell(memory: Memory) -> None:
    now = datetime.now().astimezone()
    memory.add_episodes(Episode(text, speaker=who, occurred_at=now - timedelta(days)) for days, who, text in _TALK)
    memory.settle()
    say("\nPlain talk", "bold underline")
    for _, who, text in _TALK:
        say(f"{who}: {text}")
    step("What holds now. The question and the wish gave nothing, and the move ended Graz")
    show_facts(memory.query_facts(), "  ", ids=False)
    step("Two hops: “Who runs the company where Oren works?”")
    show_hits(memory.search("Who runs the company where Oren works?", kinds=["fact"], limit=2), ids=False)
    step("From Oren to Nuria Ferrer")
    show_path(memory.path("Oren", "Nuria Ferrer"), ids=False)
    step("What is mentioned together is linked")
    if (related := memory.related("Bootsschule")).entities:
        show_related(related, ids=False)
