"""The reader that needs no LLM: the rules find claims and names, and the judge says what a follow-up does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from everwhen.memory import instants
from everwhen.memory.claims import Draft
from everwhen.memory.episodes import Episode
from everwhen.memory.follow_ups import Link, Relation, Span, time_of
from everwhen.text.person import is_first_person
from everwhen.understanding import parts
from everwhen.understanding.drafts import with_statement
from everwhen.understanding.judge import Judge
from everwhen.understanding.reader import Nearby, Statement, Understood
from everwhen.understanding.rules import talk

# How much text the judge reads for one statement, as `parts.width` counts. It bounds the cost of a turn.
_JUDGED_WIDTH = 650
_USUALLY_JUDGED = 4
MOST_JUDGED = 12
_ALWAYS_JUDGED = 0.4
_WORTH_JUDGING = 0.005
_WORTH_LINKING = 0.05
_MOST_UNCHALLENGED = 3


def extracted_draft(episode: Episode, text: str) -> Draft:
    return Draft(text, sources=[episode.id], extracted=True)


def dated(draft: Draft, episode: Episode) -> Draft:
    """Valid from the date that it names, or else from when it was said."""
    if draft.valid_from is None and (draft.valid_to is None or draft.valid_to > episode.occurred_at):
        return replace(draft, valid_from=episode.occurred_at)
    return draft


def warm_up() -> None:
    """Compiling the grammars takes half a second, which the first turn should not wait for."""
    talk.extract("I live in Graz since May.", instants.to_datetime(0), "")


class LocalReader:
    """Without a judge, links are unjudged and no ending is agreed to."""

    def __init__(self, judge: Judge | None) -> None:
        self._judge = judge

    def read(self, statement: Statement, nearby: Sequence[Nearby], *, extract: bool) -> Understood:
        links = list(self._links(statement, nearby))
        if not extract or not isinstance(statement, Episode):
            return Understood(links=links)
        text, is_user = statement.text, statement.role == "user"
        found = talk.extract(text, statement.local_time, statement.speaker) if is_user else []
        drafts = [dated(with_statement(extracted_draft(statement, each.text), each, text), statement) for each in found]
        return Understood(drafts, talk.find_names(text, statement.speaker.strip() if is_user else ""), links)

    def agrees(self, older: str, newer: str) -> bool:
        return self._judge is not None and self._judge.verdict(older, newer)[0] in (
            Relation.CHANGES,
            Relation.CONTRADICTS,
        )

    def _links(self, statement: Statement, nearby: Sequence[Nearby]) -> Iterator[Link]:
        room, unchallenged = _JUDGED_WIDTH, 0
        for number, each in enumerate(nearby[:MOST_JUDGED]):
            ends = [(statement, each.own_span), (each.other, each.other_span)]
            (older, older_span), (newer, newer_span) = ends = sorted(ends, key=lambda e: (time_of(e[0]), e[0].revision))
            link = Link(older.revision, older_span, newer.revision, newer_span, time_of(newer), Relation.UNJUDGED)
            texts = [end.text[slice(*parts.excerpt(end.text, span))] for end, span in ends]
            cost = sum(map(parts.width, texts))
            is_worth = each.likeness >= _WORTH_JUDGING and number < _USUALLY_JUDGED and cost <= room
            if self._judge and (
                is_worth
                or (not number and (each.is_near or each.likeness >= _WORTH_JUDGING))
                or each.likeness >= _ALWAYS_JUDGED
            ):
                room -= cost
                relation, sure = self._judge.verdict(texts[0], texts[1])
                link = _in_own_words(link._replace(relation=relation, sure=sure), ends)
            elif self._judge:
                continue
            if (
                link.challenges
                or link.relation == Relation.SAME
                or (
                    each.is_near
                    and each.likeness >= _WORTH_LINKING
                    and (unchallenged := unchallenged + 1) <= _MOST_UNCHALLENGED
                )
            ):
                yield link


def _in_own_words(link: Link, ends: Sequence[tuple[Statement, Span]]) -> Link:
    """What someone else is quoted as saying makes nothing sure, and their "I" is not the speaker."""
    for end, (start, stop) in ends if link.challenges else ():
        for first, last in talk.foreign_spans(end.text, end.speaker if isinstance(end, Episode) else ""):
            quoted = end.text[max(start, first) : min(stop, last)]
            if 2 * len(quoted) >= stop - start:
                link = link.as_compatible() if is_first_person(quoted) else link._replace(sure=False)
    return link
