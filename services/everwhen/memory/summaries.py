"""Summaries, and how one is made by selecting sentences."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from everwhen.memory import instants, journal
from everwhen.memory.episodes import Episode
from everwhen.memory.instants import DAY, Instant
from everwhen.text.sentences import sentences
from everwhen.text.words import content_words

CHARACTERS = 700
_LINES = 7
_SENTENCE_CHARACTERS = 300
_READ_CHARACTERS = 3000
_SENTENCES_A_TURN = 12


class Scope(StrEnum):
    CONVERSATION = "conversation"
    ENTITY = "entity"
    WEEK = "week"


@dataclass(frozen=True, slots=True)
class Summary:
    """`sources` are the revisions of episode versions, and of the claims that head facts."""

    revision: int
    id: str
    scope: str
    about: str
    text: str
    model: str
    sources: Sequence[int]
    occurred_at: Instant
    recorded_from: Instant
    recorded_to: Instant | None
    salt: bytes

    def digest(self) -> bytes:
        names = "scope", "about", "text", "model", "sources", "occurred_at"
        return journal.salted_digest(self.salt, {name: getattr(self, name) for name in names})


class Line(NamedTuple):
    """A sentence that a summary can use. One of an episode has the `day` on which it was said."""

    source: int
    text: str
    speaker: str = ""
    day: str = ""
    weight: float = 1.0


def week_of(moment: Instant) -> str:
    year, week, _ = instants.to_datetime(moment).isocalendar()
    return f"{year:04}-W{week:02}"


def period_of(week: str) -> tuple[Instant, Instant]:
    start = instants.from_datetime(datetime.fromisocalendar(int(week[:4]), int(week[6:]), 1).replace(tzinfo=UTC))
    return start, start + 7 * DAY


def lines_of(episodes: Iterable[Episode]) -> Iterator[Line]:
    """What people say counts for more than what an assistant answers, and a statement for more than a question."""
    for episode in episodes:
        if episode.role not in ("user", "assistant"):
            continue
        day = instants.to_datetime(episode.occurred_at, episode.utc_offset).date().isoformat()
        speaker = episode.speaker or ("" if episode.role == "user" else episode.role)
        prose = "\n".join(episode.text[:_READ_CHARACTERS].split("```")[::2])
        for sentence in islice(sentences(prose), _SENTENCES_A_TURN):
            if len(sentence) <= _SENTENCE_CHARACTERS:
                weight = (1.0 if episode.role == "user" else 0.5) * (0.6 if sentence.endswith(("?", "？")) else 1.0)
                yield Line(episode.revision, sentence, speaker, day, weight)


def selected(
    lines: Sequence[Line],
    allowed: Callable[[Line], bool] = lambda _: True,
    characters: int = CHARACTERS,
    most: int = _LINES,
) -> list[Line]:
    """The lines that cover most of what the talk is about, in their order. A word counts for one line only."""
    names = {word for speaker in {line.speaker for line in lines} for word in content_words(speaker)}
    words = [frozenset(content_words(line.text)) - names for line in lines]
    counts = Counter(word for own in words for word in own)
    worth = {word: 1 + math.log(min(count, 8)) for word, count in counts.items()}

    def gain(number: int) -> float:
        return lines[number].weight * math.fsum(worth[w] for w in words[number]) / math.sqrt(len(words[number]) + 4)

    chosen: list[int] = []
    ahead = sorted((number for number, own in enumerate(words) if len(own) > 1), key=gain, reverse=True)[:100]
    while ahead and len(chosen) < most:
        best = max(ahead, key=gain)
        ahead.remove(best)
        fresh = sum(worth[word] > 0 for word in words[best])
        if 3 * fresh >= len(words[best]) and len(lines[best].text) <= characters and allowed(lines[best]):
            chosen.append(best)
            characters -= len(lines[best].text)
            worth |= dict.fromkeys(words[best], 0.0)
    return [lines[number] for number in sorted(chosen)]


def written_out(lines: Iterable[Line]) -> str:
    """No word is added, so the text stays in its sources' language. The dates show that it tells of the past."""
    day, rows = "", []
    for line in lines:
        dated = f"[{line.day}] " if line.day not in ("", day) else ""
        rows.append(f"{dated}{line.speaker}{': ' if line.speaker else ''}{line.text}")
        day = line.day
    return "\n".join(rows)
