"""Finds a note among 5,000 invented German turns, by a typo and a paraphrase: `python -m benchmarks.german_needle`.

The turns have long answers, and rival offers that share the note's topic or its words.
"""

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from benchmarks.harness import server

from everwhen import Episode

NOTE = "SSL-Erneuerung für die Bootsschule"
QUERIES = ("Botsschule", "das Ding mit dem Zertifikat")

_CLIENTS = "Bäckerei Fahrschule Musikschule Zahnarztpraxis Gärtnerei Tanzschule Bootswerft Kanzlei Brauerei Apotheke"
_JOBS = (
    "Newsletter-Vorlage, Shop-Umbau, Datenschutzerklärung, Domain-Umzug, Server-Wartung, Logo-Entwurf, Terminbuchung, "
    "Backup-Konzept, Mail-Einrichtung, Firewall-Prüfung, Preisliste, Bildergalerie, Suchmaschinenoptimierung"
)
_ASKED = (
    "Schreib mir bitte ein Angebot: {job} für die {client}, etwa {hours} Stunden.",
    "Was soll ich der {client} für {job} berechnen?",
    "Die {client} fragt schon wieder nach dem Stand bei {job}.",
    "Erinnere mich am {day}. an {job} bei der {client}.",
    "Ein Mitbewerber bietet der {client} {job} für {price} Euro an. Wie reagiere ich?",
)
_ANSWERED = (
    "Für {job} würde ich bei der {client} mit {hours} Stunden rechnen, also mit rund {price} Euro netto.",
    "Beschreibe zuerst den Umfang, nenne dann den Preis und setze eine Frist bis zum {day}. des Monats.",
    "Ein günstigeres Angebot enthält oft weder Wartung noch Sicherung, und darauf solltest du hinweisen.",
    "Kläre vorher, wer die Zugangsdaten zum Hosting hat und ob die Verbindung zur Seite verschlüsselt ist.",
    "Plane einen Puffer für Korrekturen ein, denn kleine Betriebe liefern Texte und Bilder meist spät.",
    "Nach der Abnahme stellst du die Rechnung mit einem Zahlungsziel von vierzehn Tagen.",
    "Wenn die {client} zögert, biete einen Festpreis und eine jährliche Verlängerung an.",
    "Halte schriftlich fest, was nicht enthalten ist, damit es später keinen Streit gibt.",
)


def _turns(count: int) -> Iterator[Episode]:
    draw, start = random.Random(0), datetime(2025, 1, 1, tzinfo=UTC)
    for number in range(0, count, 2):
        blanks = {"client": draw.choice(_CLIENTS.split()), "job": draw.choice(_JOBS.split(", "))}
        blanks |= {name: str(draw.randint(2, most)) for name, most in {"hours": 40, "price": 3000, "day": 28}.items()}
        asked = NOTE if number == count // 2 else draw.choice(_ASKED).format(**blanks)
        answer = " ".join(draw.sample(_ANSWERED, draw.randint(2, 7))).format(**blanks)
        for role, text in ("user", asked), ("assistant", answer):
            when = start + timedelta(hours=number)
            yield Episode(text, role=role, conversation=f"chat-{number // 10}", occurred_at=when)


def main() -> None:
    with server() as client:
        memory = client.space("freelancer")
        memory.add_episodes(_turns(5000))
        memory.settle(follow_ups=True)
        for query in QUERIES:
            texts = [hit.text for hit in memory.search(query, limit=1000)]
            print(f"{query}: rank {texts.index(NOTE) + 1 if NOTE in texts else 'beyond 1,000'}")


if __name__ == "__main__":
    main()
