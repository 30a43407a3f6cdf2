"""The reader that needs no LLM: the rules find claims and names, and the judge says what a follow-up does."""

import asyncio
import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor

from everwhen.memory import instants
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.follow_ups import Link, Relation, Span, leads_on, link_between
from everwhen.memory.proposals import Proposal
from everwhen.text.person import is_first_person
from everwhen.understanding import parts
from everwhen.understanding.drafts import dated, extracted_draft, with_statement
from everwhen.understanding.filing import Filed, Filer
from everwhen.understanding.judge import Judge
from everwhen.understanding.likeness import is_short_for
from everwhen.understanding.reader import InContext, Nearby, Statement, Understood
from everwhen.understanding.rules import talk

MOST_JUDGED = 12
# From which likeness on a pair is judged, and how much may then have been read for its statement, as `parts.width`
# counts. This bounds the cost of a turn: many short pairs, or few long ones.
_ROOM = (0.25, 1400), (0.03, 650), (0.0, 400)
_WIDTH_OF_A_RUN = 40
_WORTH_LINKING = 0.1
_MOST_UNCHALLENGED = 2
# Likeness and the judge tell about as much as each other, by a logistic fit to histories that the judge had not seen.
_USUAL_LIKENESS = 0.12
_LIKENESS_WEIGHT = 0.8
# The judge is trained on hard look-alikes, and few of those pass the rules as a replacement.
_ODDS_BY_RULE = 4.0


def warm_up() -> None:
    """Compiling the grammars takes half a second, which the first turn should not wait for."""
    talk.extract("I live in Graz since May.", instants.to_datetime(0), "")


class LocalReader:
    """Without a judge, links are unjudged and no ending is agreed to."""

    def __init__(self, judge: Judge | None, thread: Executor, *, extracts: bool) -> None:
        self._judge, self._thread, self._extracts = judge, thread, extracts

    async def read(self, batch: Sequence[InContext]) -> list[Understood]:
        """One at a time, which takes tens of milliseconds."""
        return [await asyncio.get_running_loop().run_in_executor(self._thread, self.understand, batch[0])]

    def understand(self, context: InContext) -> Understood:
        statement, nearby = context.statement, context.nearby
        if isinstance(statement, Claim) and self._judge and context.knowledge:
            return self._with_filings(statement, nearby, Filer(self._judge, context.knowledge))
        links = list(self._links(statement, nearby))
        if not self._extracts or not isinstance(statement, Episode):
            return Understood(links=links)
        text, is_user = statement.text, statement.role == "user"
        found = talk.extract(text, statement.local_time, statement.speaker) if is_user else []
        drafts = [dated(with_statement(extracted_draft(statement, each.text), each, text), statement) for each in found]
        names = talk.find_names(text, statement.speaker.strip() if is_user else "")
        return Understood(list(map(Proposal, drafts)), names, links)

    def _with_filings(self, claim: Claim, nearby: Sequence[Nearby], filer: Filer) -> Understood:
        """A claim that has a slot may draw earlier sentences into it."""
        links = list(self._links(claim, nearby))
        if own := filer.of_new(claim):
            return Understood(links=links, filings=[(claim, own)])
        rival = Filed(claim.subject, claim.attribute, claim.value)
        earlier = [
            each.other for each in nearby if isinstance(each.other, Claim) and claim.subject and not claim.negated
        ]
        found = [(other, filer.of_rival(other, rival)) for other in earlier[:MOST_JUDGED]]
        return Understood(links=links, filings=[(other, filed) for other, filed in found if filed])

    def agrees(self, older: str, newer: str) -> bool:
        """The second vote that it takes for the rules to end a fact."""
        return self._judge is not None and self._judge.verdict(older, newer, _ODDS_BY_RULE).relation in (
            Relation.CHANGES,
            Relation.CONTRADICTS,
        )

    def _links(self, statement: Statement, nearby: Sequence[Nearby]) -> Iterator[Link]:
        read, unchallenged = 0, 0
        for each in nearby[:MOST_JUDGED]:
            ends = [(statement, each.own_span), (each.other, each.other_span)]
            link = link_between(ends[0], ends[1], Relation.UNJUDGED)
            (older, _), (newer, _) = ends = ends if link.older == statement.revision else ends[::-1]
            is_related = each.is_near and each.likeness >= _WORTH_LINKING
            if self._judge:
                texts = [end.text[slice(*parts.excerpt(end.text, span))] for end, span in ends]
                texts = _under_one_name(older, newer, texts)
                cost = _WIDTH_OF_A_RUN + sum(map(parts.width, texts))
                room = next(room for least, room in _ROOM if each.likeness >= least)
                if read + cost > room and (read or not is_related):
                    continue
                read += cost
                verdict = self._judge.verdict(texts[0], texts[1], _odds(each.likeness))
                link = _in_own_words(link._replace(relation=verdict.relation, sure=verdict.sure), ends)
                is_related |= verdict.is_suspect
            if leads_on(link) or (is_related and unchallenged < _MOST_UNCHALLENGED):
                unchallenged += not leads_on(link)
                yield link


def _under_one_name(older: Statement, newer: Statement, texts: list[str]) -> list[str]:
    """The judge takes a short name for another subject. Where it may not be, it is asked as if it were the same."""
    if (
        isinstance(older, Claim)
        and isinstance(newer, Claim)
        and older.attribute_key == newer.attribute_key
        and is_short_for(older.subject, newer.subject)
    ):
        return [texts[0], texts[1].replace(newer.subject, older.subject)]
    return texts


def _odds(likeness: float) -> float:
    """Low likeness speaks against a change. High likeness does not speak for one, since separate events have it too."""
    ratio = likeness * (1 - _USUAL_LIKENESS) / (_USUAL_LIKENESS * max(1 - likeness, 1e-9))
    return min(math.pow(ratio, _LIKENESS_WEIGHT), 1.0)


def _in_own_words(link: Link, ends: Sequence[tuple[Statement, Span]]) -> Link:
    """What someone else is quoted as saying makes nothing sure, and their "I" is not the speaker."""
    for end, span in ends if link.challenges else ():
        start, stop = parts.excerpt(end.text, span)
        foreign = talk.foreign_spans(end.text, end.speaker if isinstance(end, Episode) else "")
        if quoted := "".join(end.text[max(start, first) : min(stop, last)] for first, last in foreign):
            is_anothers = 2 * len(quoted) >= stop - start and is_first_person(quoted)
            link = link.as_compatible() if is_anothers else link._replace(sure=False)
    return link
