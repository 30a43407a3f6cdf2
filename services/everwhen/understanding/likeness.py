"""Ranks what the index has found by the chance that it is the statement which a new one takes up."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from everwhen.memory.claims import Claim, Draft, text_of
from everwhen.memory.episodes import Episode
from everwhen.memory.follow_ups import Span, overlap, time_of
from everwhen.memory.instants import SECOND
from everwhen.memory.names import family_of
from everwhen.text.keys import OWNER_KEY
from everwhen.text.person import is_first_person
from everwhen.text.words import content_words
from everwhen.understanding import parts
from everwhen.understanding.nearby import Match, Part
from everwhen.understanding.reader import Nearby, Statement

_SHORTLIST = 32
_FITTED_AMONG = 60
_MOST_LEAD = 2.0
_CHANGED = 0.3
_FURTHER_OF_A_SITTING = 0.1
_NEAR_COSINE = 0.45
_SITTING = 6 * 3600 * SECOND
_WORD = re.compile(r"\w{2,}")
_WE = re.compile(r"(?i)\b(?:we|us|ours?|wir|uns|unser\w*|nos|nuestr\w+|nosotr\w+|\w+[aei]mos)\b|我们|咱们")


class Evidence(NamedTuple):
    """Of a pair of parts. `lead` is by how much its score passes that of any other statement for the same own part."""

    score: float
    coverage: float
    lead: float
    shared_words: float
    width: float
    in_one_sitting: float
    shared_names: float
    share_a_name: float
    have_other_names: float
    by_name: float
    have_numbers: float
    questions: float
    constant: float = 1.0


# Logistic fits to the histories in `training/`, which prints them.
_WITH_VECTORS = Evidence(1.13, -8.89, 0.7, 1.2, 0.64, -1.5, 0.68, 0.13, -0.74, 0.32, 0.59, -0.17, -10.23)
_BY_WORDS = Evidence(0.47, -3.13, 1.2, 1.74, -0.2, -1.5, 1.21, -1.08, -1.61, 1.4, 0.57, -0.27, -4.54)


class Candidate(NamedTuple):
    own_span: Span
    other: Statement
    other_span: Span
    evidence: Evidence
    cosine: float | None


def shortlist(matches: Sequence[Match]) -> list[int]:
    """The revisions that are worth loading: the best of each search in turn."""
    searches = _by_search(matches).values()
    in_turn = (match for row in zip_longest(*searches) for match in row if match)
    return list(dict.fromkeys(match.revision for match in in_turn))[:_SHORTLIST]


def best_of_each(matches: Sequence[Match]) -> list[int]:
    """The revision that each part matches best, the best match first, and then each part's next."""
    rows = (
        sorted(filter(None, row), key=lambda match: -match.score) for row in zip_longest(*_by_search(matches).values())
    )
    return list(dict.fromkeys(match.revision for row in rows for match in row))


def _by_search(matches: Sequence[Match]) -> dict[tuple[Part, str], list[Match]]:
    searches = defaultdict(list)
    for match in matches:
        searches[match.own, match.name].append(match)
    return searches


def nearby(statement: Statement, matches: Sequence[Match], others: Mapping[int, Statement], among: int) -> list[Nearby]:
    """The likest first, and each other statement once. `among` fewer statements, each is more likely the one."""
    prior = math.log(_FITTED_AMONG / min(max(among - 1, 1), _FITTED_AMONG))
    best: dict[int, Nearby] = {}
    for each in candidates(statement, matches, others):
        weights = _BY_WORDS if each.cosine is None else _WITH_VECTORS
        chance = 1 / (1 + math.exp(-prior - math.fsum(a * b for a, b in zip(weights, each.evidence, strict=True))))
        if each.other.revision not in best or chance > best[each.other.revision].likeness:
            is_near = each.evidence.shared_words > 0 or (each.cosine or 0) >= _NEAR_COSINE
            best[each.other.revision] = Nearby(each.own_span, each.other, each.other_span, chance, is_near)
    # Within a sitting people say a thing again and again, which would leave no room for what they said weeks ago.
    recent = [each for each in best.values() if _are_of_one_sitting(statement, each.other)]
    for further in sorted(recent, key=lambda each: -each.likeness)[1:]:
        best[further.other.revision] = further._replace(likeness=further.likeness * _FURTHER_OF_A_SITTING)
    return [_narrowed(each, matches) for each in sorted(best.values(), key=lambda each: -each.likeness)]


def _narrowed(found: Nearby, matches: Sequence[Match]) -> Nearby:
    """To the one sentence of each that matched best, so that a change leaves the other sentences of a turn alone."""
    own = sorted((each for each in matches if each.revision == found.other.revision), key=lambda each: -each.score)

    def best(within: Span, among: Iterable[Part]) -> Span:
        return next((part.span for part in among if part.is_sentence and overlap(part.span, within)), within)

    own_span, other_span = best(found.own_span, (m.own for m in own)), best(found.other_span, (m.other for m in own))
    return found._replace(own_span=own_span, other_span=other_span)


def with_successors(
    statement: Statement, found: Sequence[Nearby], successors: Mapping[int, tuple[Statement, Span]]
) -> list[Nearby]:
    """What takes up a statement that has been changed takes up its successor, however that is worded.

    `successors` are by the revision of the one that they changed. That stays, since its link may be wrong.
    """
    best: dict[int, Nearby] = {}
    for each in found:
        alike = [each]
        later = successors.get(each.other.revision)
        if later and _may_follow(
            statement, later[0], statement.text[slice(*each.own_span)], later[0].text[slice(*later[1])]
        ):
            alike = [
                each._replace(other=later[0], other_span=later[1]),
                each._replace(likeness=each.likeness * _CHANGED),
            ]
        for own in alike:
            best[own.other.revision] = max(best.get(own.other.revision, own), own, key=lambda it: it.likeness)
    return sorted(best.values(), key=lambda each: -each.likeness)


def candidates(statement: Statement, matches: Sequence[Match], others: Mapping[int, Statement]) -> Iterator[Candidate]:
    searches = _by_search(matches)
    excerpt, words = lru_cache(_excerpt), lru_cache(lambda text: set(content_words(text)))
    names, full_names = lru_cache(_names), lru_cache(lambda text: set(parts.full_names(text)))
    for match in (match for match in matches if match.revision in others):
        other = others[match.revision]
        if not (own_span := excerpt(statement.text, match.own)) or not (span := excerpt(other.text, match.other)):
            continue
        texts = statement.text[slice(*own_span)], other.text[slice(*span)]
        is_boilerplate = (
            match.own.is_sentence and statement.text[slice(*match.own.span)] == other.text[slice(*match.other.span)]
        )
        if is_boilerplate or not _may_follow(statement, other, *texts):
            continue
        own_names, other_names = map(full_names, texts)
        share_a_name = not own_names.isdisjoint(other_names)
        rival = max(
            (each.score for each in searches[match.own, match.name] if each.revision != match.revision),
            default=match.score,
        )
        evidence = Evidence(
            score=match.score,
            coverage=match.coverage,
            lead=min(match.score - rival, _MOST_LEAD),
            shared_words=math.log1p(len(words(texts[0]) & words(texts[1]))),
            width=math.log(min(parts.width(statement.text[slice(*match.own.span)]), 200)),
            in_one_sitting=_are_of_one_sitting(statement, other),
            shared_names=math.log1p(len(names(texts[0]) & names(texts[1]))),
            share_a_name=share_a_name,
            have_other_names=bool(own_names and other_names and not share_a_name),
            by_name=bool(match.name),
            have_numbers=all(any(map(str.isdigit, text)) for text in texts),
            questions=sum(text.rstrip().endswith(("?", "？")) for text in texts),
        )
        yield Candidate(own_span, other, span, evidence, match.cosine)


def _excerpt(text: str, part: Part) -> Span | None:
    """None for a passage of several sentences that is too long to be judged whole: those stand for it."""
    if part.is_sentence or parts.is_short(text) or not parts.sentences_of(text):
        return parts.excerpt(text, part.span)
    return None


def _are_of_one_sitting(first: Statement, second: Statement) -> bool:
    if not isinstance(first, Episode) or not isinstance(second, Episode):
        return False
    return first.conversation == second.conversation != "" and abs(first.occurred_at - second.occurred_at) < _SITTING


def precedes_in_talk(other: Episode, turn: Episode) -> bool:
    """Of turns with the same conversation. Those that name none are one talk only while there is no long silence."""
    return bool(turn.conversation) or 0 <= turn.occurred_at - other.occurred_at < _SITTING


def _may_follow(own: Statement, other: Statement, own_text: str, other_text: str) -> bool:
    if isinstance(own, Claim) and (
        other.revision in own.sources or (isinstance(other, Claim) and _are_apart(own, other))
    ):
        return False
    voices = _voice(own), _voice(other)
    if None in voices or voices[0] == voices[1]:
        return True
    # The judge does not know who says "I", and would take it for one person.
    texts = (own_text, other_text) if time_of(own) < time_of(other) else (other_text, own_text)
    older, newer = (is_first_person(_WE.sub(" ", text)) for text in texts)
    return not older or (not newer and bool(_names(own_text) & _names(other_text)))


def _names(text: str) -> set[str]:
    """The stems of the words that are written as names, roughly."""
    return set(
        content_words(" ".join(word for word in _WORD.findall(text) if not word.islower() and word[0].isupper()))
    )


def _voice(statement: Statement) -> str | None:
    """None for a claim that cites a turn, whose speaker it may or may not speak as."""
    if isinstance(statement, Claim):
        return None if statement.sources else OWNER_KEY
    return family_of(statement.speaker) if statement.speaker.strip() else OWNER_KEY


def _are_apart(first: Claim, second: Claim) -> bool:
    """Whether their subjects, attributes and values say all there is to say of the two."""
    if not first.subject or not second.subject:
        return False
    are_structured = _is_structured(first) and _is_structured(second)
    if first.attribute_key != second.attribute_key or first.subject_key == second.subject_key:
        return are_structured
    return not is_short_for(first.subject, second.subject) and (are_structured or first.value_key != second.value_key)


def is_short_for(first: str, second: str) -> bool:
    """Whether either name is some of the other's words."""
    shorter, longer = sorted((set(name.casefold().split()) for name in (first, second)), key=len)
    return bool(shorter) and shorter < longer


def _is_structured(claim: Claim) -> bool:
    return claim.text == text_of(Draft("", claim.subject, claim.attribute, claim.value, negated=claim.negated))
