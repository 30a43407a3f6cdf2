"""Follows the lines of a block through its versions, to tell which of them come from an erased item."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from everwhen.memory.blocks import Block, lines_of
from everwhen.naming import Finding
from everwhen.naming.pronouns import has_third_person
from everwhen.naming.quoting import MAY_QUOTE, content_of, is_telling, statements_of

_HEADING = re.compile(r"#|(?i:name|nombre|姓名)\s*[:：]|.*[:：]$")
_BULLET = re.compile(r"(?:[-*•]|[0-9]{1,3}[.)])\s+")

# "No. X123" and "approx. five" are cut like two sentences.
_AFTER_ABBREVIATION = re.compile(r"\s*[a-z]|(?:(?<=\b\w\.)|(?<=\b\w\w\.)|(?<=\b\w{3}\.))\s*[A-Z]*[0-9]")


class LineDecision(NamedTuple):
    """Why a line goes, or if it `is_doubtful`, why it might."""

    reason: str
    is_doubtful: bool = False
    is_copy: bool = False
    """It comes from an erased item, so what is made of it does too."""


class Evidence(Protocol):
    def naming(self, text: str) -> Finding | None: ...
    def quoting(self, text: str, written_at: int, *, may_be_older: bool) -> Finding | None: ...
    def has_value(self, text: str) -> bool: ...


NAMED = LineDecision("It names the subject.")
PAGED_IN = LineDecision("It was paged in from an erased item.", is_copy=True)
PAGED_OUT = LineDecision("It was paged out into an erased episode.", is_copy=True)
QUOTED = LineDecision("It repeats an erased item.", is_copy=True)
EDITED = LineDecision("It is an edit of a line that comes from an erased item.", is_copy=True)
PERHAPS_EDITED = LineDecision("It took the place of an erased line, and has some of its words.", is_doubtful=True)
FOLLOWS = LineDecision("It follows a line that names the subject, and may go on about it.", is_doubtful=True)
SHORTENED = LineDecision(
    "It loses its sentences that name or repeat what is erased, and the rest of it is listed as doubtful."
)
REST = LineDecision("It is the rest of a line that loses sentences.", is_doubtful=True)


def rest_of(line: str, fate: LineDecision, written_at: int, evidence: Evidence) -> str:
    """What stays of a line that names the subject, or repeats an erased item, in only some of its sentences."""
    if fate not in (NAMED, QUOTED) or _HEADING.match(line):
        return ""
    bullet = found[0] if (found := _BULLET.match(line)) else ""
    rest, done, is_sure, goes = "", len(bullet), False, False
    for sentence in statements_of(line[done:]):
        start, done = done, line.index(sentence, done) + len(sentence)
        named = evidence.naming(sentence)
        quoted = evidence.quoting(sentence, written_at, may_be_older=True) if fate.is_copy else None
        is_sure |= any(each and not each.doubt for each in (named, quoted))
        is_copy = quoted or (fate.is_copy and not is_telling(sentence))
        goes_on = has_third_person(sentence) or _AFTER_ABBREVIATION.match(line, start)
        goes = bool(named or is_copy or (goes and is_sure and goes_on))
        rest += "" if goes else line[start:done]
    return bullet + rest.strip() if is_sure and content_of(rest) else ""


def fates(
    versions: Sequence[Block], erased: Mapping[int, str], staying: Collection[int], evidence: Evidence
) -> dict[str, LineDecision]:
    """By the lines' texts. `erased` has the texts of the items that go, and `staying` those that stay, by revision."""
    found: dict[str, LineDecision] = {}
    seen: set[str] = set()
    previous: Block | None = None
    for block in versions:
        lines, before = lines_of(block.text), lines_of(previous.text) if previous else []
        removed = [line for line in set(before).difference(lines) if line in found and not found[line].is_doubtful]
        edited = [] if block.paged_in or _overflowed(before, lines, block.size_limit) else removed
        paged_in = set(lines_of(erased.get(block.paged_in or 0, "")))
        for line in set(lines).difference(before):
            options = [found[line]] if line in found else []
            options += [PAGED_IN] if line in paged_in else []
            options += () if line in seen else _by_words(line, block, block.paged_in in staying, evidence)
            options += (fate for old in sorted(edited) if (fate := _as_edit(old, found[old], line, evidence)))
            if options:
                found[line] = min(options, key=lambda fate: (fate.is_doubtful, not fate.is_copy))
        seen.update(lines)
        for line in _following(block.text, found, evidence):
            found.setdefault(line, FOLLOWS)
        previous = block
    return found


def _by_words(line: str, block: Block, has_other_source: bool, evidence: Evidence) -> Iterator[LineDecision]:
    if named := evidence.naming(line):
        yield LineDecision(named.doubt, is_doubtful=True) if named.doubt else NAMED
    # The owner's own rules do not go because an episode recites them.
    if quoted := evidence.quoting(line, block.recorded_from, may_be_older=not block.read_only):
        doubt = quoted.doubt or (MAY_QUOTE if has_other_source else "")
        yield LineDecision(doubt, is_doubtful=True) if doubt else QUOTED


def _overflowed(before: Sequence[str], after: Sequence[str], limit: int) -> bool:
    """Whether the first lines only made room for an addition."""
    remaining = set(after)
    kept = [line for line in before if line in remaining]
    at_the_end = list(before[len(before) - len(kept) :]) == kept == list(after[: len(kept)])
    return at_the_end and len("\n".join([*before, *after[len(kept) :]])) > limit


def _as_edit(old: str, fate: LineDecision, new: str, evidence: Evidence) -> LineDecision | None:
    was, now = content_of(old), content_of(new)
    shared = len(was & now)
    keeps_value = evidence.has_value(old) and evidence.has_value(new)
    if not shared or (3 * shared < min(len(was), len(now)) and not keeps_value):
        return None
    keeps_most = not evidence.has_value(old) and (3 * shared >= 2 * len(was) or now <= was)
    return EDITED if fate.is_copy and (keeps_value or keeps_most) else PERHAPS_EDITED


def _following(text: str, found: Mapping[str, LineDecision], evidence: Evidence) -> Iterator[str]:
    """The lines under a heading that names the subject, and those that go on with "he" or "she"."""
    under_heading = after_name = False
    for line in map(str.strip, text.split("\n")):
        if line in found and not found[line].is_doubtful and evidence.naming(line):
            under_heading, after_name = under_heading or bool(_HEADING.match(line)), True
        elif line and ((under_heading and not _HEADING.match(line)) or (after_name and has_third_person(line))):
            yield line
        else:
            under_heading = after_name = False
