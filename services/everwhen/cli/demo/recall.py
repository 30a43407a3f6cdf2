"""The demo's first chapter: episodes go in, and the right ones come back."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from everwhen.cli.output import say, show_notices
from everwhen.cli.views.hits import show_hits
from everwhen_client import Episode, Memory

# Each conversation with how many days ago it took place.
_HISTORY = {
    ("website", 240): [
        ("Tove", "We decided to host the sailing school's website on our own server in Graz."),
        ("Oren", "Good. I'll set up the nightly backups tomorrow."),
        ("Tove", "Die SSL-Erneuerung für die Bootsschule ist jedes Jahr im Mai fällig."),
    ],
    ("lunch", 95): [
        ("Oren", "Ilka, what should we keep off the menu for the team dinner?"),
        ("Ilka", "Walnuts, please. They send me to hospital."),
        ("Oren", "Noted. I'll book the Greek place by the river."),
    ],
    ("workshop", 60): [
        ("Oren", "The bilge pump on berth 14 is rattling again."),
        ("Tove", "The replacement is part QX-7741. It ships from Trieste."),
        ("Oren", "The pump on berth 15 was serviced and runs fine."),
    ],
    ("clients", 30): [
        ("Nuria", "El curso de vela para niños empieza el primer sábado de junio."),
        ("Lin", "林岚下周去成都出差，周五回来。"),
        ("Tove", "I sent Marea Logistics the invoice for 4,800 euros."),
    ],
    ("standup", 1): [
        ("Ilka", "I harvested twelve kilos of honey from the roof hives."),
        ("Oren", "I repainted the boathouse door."),
    ],
    ("standup-before", 15): [("Ilka", "I moved the beehives into the shade.")],
}

_QUESTIONS = [
    ("By meaning, with no keyword in common", "What did we charge the freight company?"),
    ("The answer, found through the question before it", "What can't Ilka eat at the team dinner?"),
    ("An exact code", "QX-7741"),
    ("A typo, in German", "Botsschule"),
    ("Across languages", "When do the children's lessons begin?"),
    ("Chinese", "成都"),
    ("A speaker and a date", "What did Ilka do yesterday?"),
]


def _episodes() -> Iterator[Episode]:
    morning = datetime.now().astimezone().replace(hour=9, minute=30, second=0, microsecond=0)
    for (conversation, days_ago), turns in _HISTORY.items():
        for minute, (speaker, text) in enumerate(turns):
            at = morning - timedelta(days=days_ago) + timedelta(minutes=minute)
            yield Episode(text, speaker=speaker, occurred_at=at, conversation=conversation)


def tell(memory: Memory) -> None:
    memory.configure(extraction=False)
    stored = memory.add_episodes(_episodes())
    memory.settle()
    say("Remember and recall", "bold underline")
    say(f"An invented sailing school has said {len(stored)} things in eight months, in four languages.")
    show_notices(stored.notices)
    for point, query in _QUESTIONS:
        say(f"\n{point}: “{query}”", "bold")
        hits = memory.search(query, limit=2, explain=True)
        show_hits(hits, ids=False)
        if not hits:
            say("    Nothing was found.", "dim")
