"""Chooses what one request shows: as many turns as fit, and around each what is nearest to it."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any, NamedTuple, TypeAlias

from everwhen.memory import instants
from everwhen.memory.episodes import Episode
from everwhen.memory.follow_ups import time_of
from everwhen.models.llm.escaping import as_data
from everwhen.text.sentences import sentences
from everwhen.text.token_estimate import estimate
from everwhen.text.words import content_words
from everwhen.understanding import parts
from everwhen.understanding.llm.prompt import INSTRUCTIONS, SCHEMA
from everwhen.understanding.llm.quoting import blocks
from everwhen.understanding.reader import InContext, Known, Nearby, Statement
from everwhen.understanding.rules.statements import OWNER

MOST_TURNS = 8
# In tokens. A full batch keeps to the first, and a few turns get more context than that would leave them.
_A_TURN, _LEAST_CONTEXT_A_TURN, _LEAST_CONTEXT = 370, 110, 600
_LEAST_PIECE = 200
_CONTEXT_A_TOKEN = 2
# In characters.
_BLOCK, _ITEM, _NAME, _BEFORE, _BEFORE_SHORT = 200, 300, 80, 160, 400
_MOST_EARLIER = 3
_LEAST_LIKENESS = 0.03
_WEEKDAYS = "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"
_RUN = re.compile(r".{1,100}(?:\s+|\Z)|.{1,100}", re.DOTALL)


class Turn(NamedTuple):
    """`text` is what the model is shown of it, and `rest` where what is left begins."""

    episode: Episode
    context: InContext
    text: str
    rest: int | None


class _Before(NamedTuple):
    turn: Turn
    episode: Episode


_Extra: TypeAlias = Known | Nearby | _Before


def tokens(shown: object) -> int:
    """The estimate errs high by a fifth or more."""
    return estimate(shown if isinstance(shown, str) else as_data(shown)) * 5 // 6 + 1


_CONSTANT = tokens(INSTRUCTIONS) + len(json.dumps(SCHEMA, separators=(",", ":"))) // 4


def speaker_of(statement: Statement) -> str:
    if not isinstance(statement, Episode):
        return OWNER
    return statement.speaker.strip()[:_NAME] or (OWNER if statement.role == "user" else statement.role)


class Material:
    """`turns`, `facts` and `earlier` are by the ids that the model knows them by, and `shown` is what it gets."""

    def __init__(self, batch: Sequence[InContext], most_tokens: int) -> None:
        room = max(most_tokens - _CONSTANT, _LEAST_PIECE + _LEAST_CONTEXT_A_TURN)
        taken = sorted(_fitting(batch, room), key=lambda turn: (turn.episode.occurred_at, turn.episode.position))
        self.turns = {f"t{number}": turn for number, turn in enumerate(taken, 1)}
        own = tokens(self._turns_shown([]))
        wanted = max(_A_TURN * len(taken) - _CONSTANT - own, _CONTEXT_A_TOKEN * own, _LEAST_CONTEXT)
        extras = self._extras(min(wanted, room - own))
        # In order of time, so that the request does not change with a small difference in likeness.
        facts = sorted(
            (e for e in extras if isinstance(e, Known)), key=lambda e: (time_of(e.told_by), e.claim.revision)
        )
        earlier = sorted(
            (e for e in extras if isinstance(e, Nearby)),
            key=lambda e: (time_of(e.other), e.other.revision, e.other_span),
        )
        self.facts = {f"f{number}": each for number, each in enumerate(facts, 1)}
        self.earlier = {f"e{number}": each for number, each in enumerate(earlier, 1)}
        self.shown = {
            "facts": [[key, *self._row(each)] for key, each in self.facts.items()],
            "earlier": [[key, *self._row(each)] for key, each in self.earlier.items()],
            "turns": self._turns_shown([each for each in extras if isinstance(each, _Before)]),
        }
        self.texts = [
            *(text for each in extras for text in self._row(each)[-3 if isinstance(each, Known) else -2 :]),
            *(text for turn in taken for text in (speaker_of(turn.episode), turn.text)),
        ]
        """All that it is shown, but for ids and dates."""

    def _extras(self, room: int) -> list[_Extra]:
        """The nearest first. A longer turn gets more."""
        chosen: dict[object, _Extra] = {}
        wanted = [
            (place / (_LEAST_CONTEXT_A_TURN / _CONTEXT_A_TOKEN + size), each)
            for turn in self.turns.values()
            for size in [tokens(turn.text)]
            for place, each in enumerate(self._wanted(turn))
        ]
        for _, each in sorted(wanted, key=lambda each: each[0]):
            if (key := _key_of(each)) not in chosen and (cost := tokens(["id", *self._row(each)])) <= room:
                chosen[key], room = each, room - cost
        return list(chosen.values())

    def _wanted(self, turn: Turn) -> list[_Extra]:
        in_batch, (_, nearby, before, facts, *_) = {t.episode.revision for t in self.turns.values()}, turn.context
        preceding = [_Before(turn, each) for each in before if each.revision not in in_batch]
        apart = in_batch | {each.revision for each in before}
        earlier = [
            each
            for each in nearby
            if isinstance(each.other, Episode) and each.other.revision not in apart and each.is_near
            if each.likeness >= _LEAST_LIKENESS and not any(_states(each, fact) for fact in facts)
        ][:_MOST_EARLIER]
        if before and before[0].revision in in_batch:
            preceding = []
        first: list[_Extra] = [*preceding[:1], *facts[:2], *earlier[:1], *facts[2:4], *preceding[1:]]
        return first + _in_turn(facts[4:], earlier[1:])

    def _row(self, each: _Extra) -> list[str]:
        if isinstance(each, Known):
            head = each.claim
            return [
                _day(each.told_by),
                head.subject[:_NAME],
                head.attribute[:_NAME],
                _cut(head.text if head.extracted else head.wording, _ITEM),
            ]
        if isinstance(each, Nearby):
            text = each.other.text[slice(*parts.excerpt(each.other.text, each.other_span))]
            return [_day(each.other), speaker_of(each.other), _cut(text, _ITEM)]
        # A short turn leans on what precedes it, and an assistant's question stands at the end of what it says.
        most = (_BEFORE_SHORT if parts.is_short(each.turn.text) else _BEFORE) * (3 if len(self.turns) == 1 else 1)
        text = _without_long_blocks(each.episode.text[-20 * most :])
        return [speaker_of(each.episode), text if len(text) <= most else f"…{text[-most:]}"]

    def _turns_shown(self, before: Sequence[_Before]) -> list[dict[str, Any]]:
        shown, last = [], None
        for key, turn in self.turns.items():
            episode, row = turn.episode, dict[str, Any](id=key)
            talk = episode.conversation, _day(episode)
            if talk != last:
                row["date"] = f"{_WEEKDAYS[episode.local_time.weekday()]} {talk[1]}"
            if own := [": ".join(self._row(each)) for each in reversed(before) if each.turn is turn]:
                row["before"] = own
            shown.append(row | {"speaker": speaker_of(episode), "text": turn.text})
            last = talk
        return shown


def _in_turn(*lists: Sequence[_Extra]) -> list[_Extra]:
    return [each for each in chain.from_iterable(zip_longest(*lists)) if each is not None]


def _key_of(each: _Extra) -> object:
    if isinstance(each, Nearby):
        return each.other.revision, parts.excerpt(each.other.text, each.other_span)
    return each.claim.revision if isinstance(each, Known) else each.episode.revision


def _states(earlier: Nearby, fact: Known) -> bool:
    """Whether the fact stands for that part of the statement."""
    if fact.told_by.revision != earlier.other.revision:
        return False
    part = set(content_words(earlier.other.text[slice(*earlier.other_span)]))
    return 3 * len(part.intersection(content_words(fact.claim.wording))) >= min(len(part), 6)


def _day(statement: Statement) -> str:
    moment = statement.local_time if isinstance(statement, Episode) else instants.to_datetime(statement.valid_from)
    return moment.date().isoformat()


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def _without_long_blocks(text: str) -> str:
    return "".join(piece for _, piece in _pieces(text, 0))


def _pieces(text: str, start: int) -> Iterator[tuple[int, str]]:
    """Where each begins, and what is shown of it: a sentence, a few words of a long one, or the start of a block."""
    for first, last in [*(span for span in blocks(text) if span[1] > start), (len(text), len(text))]:
        prose, place = text[start:first], 0
        for sentence in sentences(prose):
            end = prose.index(sentence, place) + len(sentence)
            runs = _RUN.finditer(prose, place, end) if end - place > _ITEM else ()
            yield from [(start + run.start(), run[0]) for run in runs] or [(start + place, prose[place:end])]
            place = end
        if first < last:
            yield first, prose[place:][:1] + _cut(text[first:last], _BLOCK)
        start = last


def _fitting(batch: Sequence[InContext], room: int) -> Iterator[Turn]:
    """In the order given. A turn that is longer than a request goes alone, and a piece at a time."""
    for number, context in enumerate(batch[:MOST_TURNS]):
        episode = context.statement
        assert isinstance(episode, Episode)
        room -= _LEAST_CONTEXT_A_TURN + tokens({"id": "t1", "date": _day(episode), "speaker": speaker_of(episode)})
        shown, rest = list[str](), None
        for start, piece in _pieces(episode.text, context.start):
            if (room := room - tokens([piece]) + 2) < 0 and (shown or number):
                rest = start
                break
            shown.append(piece)
        if rest is None or not number:
            yield Turn(episode, context, "".join(shown).strip(), rest)
        if rest is not None:
            return
        # A long turn touches more facts.
        room -= max(_CONTEXT_A_TOKEN * tokens("".join(shown)) - _LEAST_CONTEXT_A_TURN, 0)
