"""Finds the phrases of a text with a chart parser, from right to left.

No category contains itself, so the work at each token is bounded and the whole is linear in the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from everwhen.text.dates.grammar import Fields, Homograph
from everwhen.text.dates.numeric import CLAUSE_END, DIGIT_TRIGGER, LONGEST_NUMBER, NUMBER_STARTS, number_classes
from everwhen.text.dates.phrases import Meaning, Phrase
from everwhen.text.dates.tables import MENTION, Ending, State, tables
from everwhen.text.dates.tokens import token_pattern

# No phrase has more tokens than this, so older columns of the chart are dropped.
_WINDOW = 96
_LONGEST_CUE = 4
_NO_FIELDS: Fields = {}
_CLAUSE_MARKS = frozenset('.,;:!?¿¡()"„“«»-*>')
# Digits that run on into an identifier, a price, a longer number or a time of day are no date.
_GLUED_BEFORE = re.compile(r"(?:[A-Za-z$€£#]|[0-9][.:/-]|[A-Z]-)\Z")
_GLUED_AFTER = re.compile(r"(?!T[0-9])[A-Za-z%]|[.:/-][0-9]|,[0-9]{3}(?![0-9])")


@dataclass(slots=True)
class Edge:
    """A symbol that covers the tokens from `start` up to `end`: a word, or a rule with its children."""

    symbol: str
    start: int
    end: int
    fields: Fields
    ending: Ending | None = None
    children: tuple["Edge", ...] = ()


class Match(NamedTuple):
    """A phrase and its span, in characters."""

    start: int
    end: int
    phrase: Phrase


Chart = dict[int, list[Edge]]


class Parser:
    """One text, with its `folded_tokens`."""

    def __init__(self, text: str, tokens: list[str]) -> None:
        self._text = text
        self._tokens = tokens
        self._tables = tables()
        self._spans: list[tuple[int, int]] = []
        self._unread = token_pattern().finditer(text)

    def matches(self) -> Iterator[list[Match]]:
        """Each phrase in turn, followed by its two ends if it is a range or a pair."""
        taken = 0
        for start, end in self._stretches():
            edges = self._longest_mentions(start, end)[::-1]
            for index, edge in enumerate(edges, 1):
                if edge.start >= taken and not _is_outdone(edge, edges[index : index + _LONGEST_CUE]):
                    taken = _extent(edge)[1]
                    match = self._match(edge)
                    if match.phrase.meaning is not Meaning.NO_DATE:
                        ends = _inner_edges(edge) if len(match.phrase.inner) == 2 else []
                        yield [match, *map(self._match, ends)]

    def _stretches(self) -> Iterator[tuple[int, int]]:
        """The unbroken rows of known tokens around each trigger."""
        tokens, triggers, vocabulary = self._tokens, self._tables.triggers, self._tables.vocabulary
        end = 0
        for index in [i for i, token in enumerate(tokens) if token in triggers or token[:1] in NUMBER_STARTS]:
            if index < end:
                continue
            start = end = index
            while start and (tokens[start - 1] in vocabulary or tokens[start - 1][:1] in NUMBER_STARTS):
                start -= 1
            while end < len(tokens) and (tokens[end] in vocabulary or tokens[end][:1] in NUMBER_STARTS):
                end += 1
            row = tokens[start:end]
            if not triggers.isdisjoint(row) or DIGIT_TRIGGER.search(" ".join(row)):
                yield start, end

    def _longest_mentions(self, start: int, end: int) -> list[Edge]:
        """The longest mention from each token that begins one, last first."""
        chart: Chart = {end: [Edge(CLAUSE_END, end, end + 1, _NO_FIELDS)]} if end == len(self._tokens) else {}
        first_steps = self._tables.root.steps
        mentions: list[Edge] = []
        for index in range(end - 1, start - 1, -1):
            chart.pop(index + _WINDOW, None)
            column = chart[index] = self._words(index)
            found: list[Edge] = []
            seen: set[tuple[str, int]] = set()
            # The column grows while it is read: a finished rule may begin another.
            for edge in column:
                if state := first_steps.get(edge.symbol):
                    _advance(state, (edge,), chart, found, seen)
            if found:
                found.sort(key=_rank, reverse=True)
                mentions.extend(islice(filter(self._stands_free, found), 1))
        return mentions

    def _words(self, index: int) -> list[Edge]:
        tokens = self._tokens
        token, after = tokens[index], index + 1
        edges = [Edge(token, index, after, _NO_FIELDS)]
        if token[:1] in NUMBER_STARTS and len(token) <= LONGEST_NUMBER and token.isascii() == token.isdigit():
            edges += [Edge(symbol, index, after, fields) for symbol, fields in number_classes(token)]
        for rest, symbol, fields, homograph in self._tables.entries.get(token, ()):
            end = after + len(rest)
            if (not rest or tokens[after:end] == rest) and (not homograph or self._is_meant(homograph, index)):
                edges.append(Edge(symbol, index, end, fields))
        return edges

    def _is_meant(self, homograph: Homograph, index: int) -> bool:
        start, end = self._span(index)
        previous = self._tokens[index - 1] if index else "."
        following = self._tokens[index + 1] if index + 1 < len(self._tokens) else "."
        return (
            not homograph.doubtful(self._text[start:end])
            or previous in homograph.after
            or following in homograph.before
            or (homograph.opening and (previous in _CLAUSE_MARKS or "\n" in self._text[max(start - 2, 0) : start]))
            or (homograph.closing and (following in _CLAUSE_MARKS or following.isdigit()))
        )

    def _span(self, index: int) -> tuple[int, int]:
        if index >= len(self._spans):
            self._spans += map(re.Match.span, islice(self._unread, index + 1 - len(self._spans)))
        return self._spans[index]

    def _stands_free(self, edge: Edge) -> bool:
        first, after = _extent(edge)
        start, end = self._span(first)[0], self._span(after - 1)[1]
        text = self._text
        return _hides(edge) or not (
            (text[start].isdigit() and _GLUED_BEFORE.search(text, max(start - 2, 0), start))
            or (text[end - 1].isdigit() and _GLUED_AFTER.match(text, end))
        )

    def _match(self, edge: Edge) -> Match:
        first, after = _extent(edge)
        return Match(self._span(first)[0], self._span(after - 1)[1], _phrase(edge))


def _advance(
    state: State, children: tuple[Edge, ...], chart: Chart, mentions: list[Edge], seen: set[tuple[str, int]]
) -> None:
    """Records the rules that `children` complete, and tries each way to go on."""
    start, end = children[0].start, children[-1].end
    for ending in state.endings:
        symbol = ending.symbol
        if symbol == MENTION:
            mentions.append(Edge(symbol, start, end, ending.rule.fields, ending, children))
        elif (symbol, end) not in seen:
            seen.add((symbol, end))
            chart[start].append(Edge(symbol, start, end, ending.rule.fields, ending, children))
    if steps := state.steps:
        for edge in chart.get(end, ()):
            if edge.symbol in steps:
                _advance(steps[edge.symbol], (*children, edge), chart, mentions, seen)


def _is_outdone(edge: Edge, later: list[Edge]) -> bool:
    """A cue gives no head start: in "in May 2023" the phrase that needs none is the longer one."""
    return any(other.end > edge.end and other.start <= _extent(edge)[0] for other in later)


def _hides(edge: Edge) -> bool:
    return edge.ending is not None and edge.ending.rule.meaning is Meaning.NO_DATE


def _rank(edge: Edge) -> tuple[int, bool]:
    return edge.end, _hides(edge)


def _own_children(edge: Edge) -> tuple[Edge, ...]:
    """The children without those that are only context."""
    if edge.ending is None:
        return ()
    return edge.children[edge.ending.leading : len(edge.children) - edge.ending.trailing]


def _extent(edge: Edge) -> tuple[int, int]:
    """The tokens of an edge without its context."""
    first = last = edge
    while first.ending:
        first = first.children[first.ending.leading]
    while last.ending:
        last = last.children[-1 - last.ending.trailing]
    return first.start, last.end


def _collect(edge: Edge, fields: dict[str, Any], inner: list[Edge]) -> None:
    """Gathers the fields of an edge's words, down to the edges that are phrases in their own right."""
    for child in _own_children(edge):
        if child.ending and child.ending.rule.meaning:
            inner.append(child)
        else:
            _collect(child, fields, inner)
    fields.update(edge.fields)


def _phrase_edge(edge: Edge) -> tuple[Meaning, dict[str, Any], list[Edge]]:
    """The outermost phrase of an edge: a rule with no meaning only wraps one, or names a unit of the calendar."""
    fields: dict[str, Any] = {}
    inner: list[Edge] = []
    _collect(edge, fields, inner)
    meaning = edge.ending.rule.meaning if edge.ending else None
    if meaning is None and inner:
        return _phrase_edge(inner[0])
    return meaning or Meaning.NAMED, fields, inner


def _inner_edges(edge: Edge) -> list[Edge]:
    return _phrase_edge(edge)[2]


def _phrase(edge: Edge) -> Phrase:
    meaning, fields, inner = _phrase_edge(edge)
    return Phrase(meaning, tuple(map(_phrase, inner)), **fields)
