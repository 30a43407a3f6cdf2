"""Finds the clauses that a speaker asserts, without the words around them that add nothing."""

import re
from collections.abc import Iterator

from everwhen.text.sentences import sentences
from everwhen.understanding.rules.talk.extraction.cues import Cues
from everwhen.understanding.rules.talk.extraction.prose import QUOTATION

_LONGEST_CLAUSE = 200
_MOST_FILLERS = 5
_COLON = re.compile(r":(?:\s+(?![()DP]\B)|\Z)|：")
_QUESTION = re.compile(r"[?？][!！)\s]*\Z|¿")
_EMOJI = re.compile(r"[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f\u200d]+|(?<!\S)[:;]-?[()DP](?!\w)")
_ASIDE_IN_BRACKETS = re.compile(r" ?[(（][^()（）]*[)）]")
_MARKS = " ,.!;:…–—-，。！；：、~"


def own_sentences(prose: str, cues: Cues) -> Iterator[str]:
    """The sentences of `prose`, in order, that are neither supposed, quoted nor dictated."""
    for whole in sentences(_EMOJI.sub("", prose)):
        sentence = without_fillers(whole, cues)
        if cues.hands_over.search(sentence):
            return
        # What a colon introduces, unless after a mere label, is a list, a transcript or a pasted text.
        if _COLON.search(sentence):
            return
        if QUOTATION not in sentence and not cues.conditional.search(sentence) and not cues.tag.search(sentence):
            yield sentence


def asserted_clauses(prose: str, cues: Cues) -> Iterator[str]:
    """The clauses of those sentences that are neither asked, wished nor reported."""
    for sentence in own_sentences(prose, cues):
        for opening, rewording in cues.openings:
            sentence = opening.sub(rewording, sentence)
        yield from _clauses(sentence, cues)


def telling_sentences(prose: str, cues: Cues) -> list[str]:
    """The sentences that are more than a greeting or thanks."""
    return [sentence for sentence in sentences(_EMOJI.sub("", prose)) if without_fillers(sentence, cues)]


def asserted_part(sentence: str, cues: Cues) -> str:
    """The start of a sentence, up to the clause in which it turns into a question."""
    if not _QUESTION.search(sentence) and not cues.tag.search(sentence[-_LONGEST_CLAUSE:]):
        return sentence
    head = sentence[:_LONGEST_CLAUSE]
    if cues.tag.search(sentence[-_LONGEST_CLAUSE:].rstrip("?？")) or cues.asks.match(without_fillers(head, cues)):
        return ""
    asked = (joint.start() for joint in cues.joint.finditer(head) if cues.asks.match(head, joint.end()))
    return head[: next(asked, 0)]


def _clauses(sentence: str, cues: Cues) -> Iterator[str]:
    parts = [without_fillers(part, cues) for part in cues.joint.split(_ASIDE_IN_BRACKETS.sub("", sentence))]
    question = next((place for place, part in enumerate(parts) if cues.asks.match(part)), None)
    if question is None and _QUESTION.search(sentence):
        return
    for part in parts[:question]:
        if cues.unasserted.search(part):
            return
        clause = part.strip(_MARKS)
        while filler := cues.closing_filler.search(clause):
            clause = clause[: filler.start()].rstrip(_MARKS)
        if 2 < len(clause) <= _LONGEST_CLAUSE:
            yield clause


def without_fillers(text: str, cues: Cues) -> str:
    for _ in range(_MOST_FILLERS):
        text = text.lstrip(_MARKS)
        filler = cues.opening_filler.match(text)
        if not filler:
            break
        text = text[filler.end() :]
    return text.lstrip(_MARKS)
