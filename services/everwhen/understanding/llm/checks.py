"""Holds each of the model's proposals to the turn that it cites."""

import re
from collections.abc import Sequence

from pydantic import ValidationError

from everwhen.understanding.llm import bearing
from everwhen.understanding.llm.contract import Known, Proposal, Turn
from everwhen.understanding.llm.dating import named_period
from everwhen.understanding.llm.quoting import Source, width
from everwhen.understanding.llm.schema import ENTITY_TYPES, Draft
from everwhen.understanding.rules import talk

_NAME_BYTES = 256
_VALUE_BYTES = 4096
_TEXT_BYTES = 16384
_MIN_QUOTE_WIDTH = 6

# A pronoun is in the turn, but as a subject it would gather the facts of different people.
_SELF = re.compile(r"i|me|myself|(the )?speaker|(the )?user|ich|yo|je|我")
_NOBODY = re.compile(r"you|he|she|it|we|they|du|er|sie|es|wir|tú|él|ella|nosotros|ellos|[你他她它]们?|我们")


class _RejectedError(Exception):
    pass


class Checker:
    def __init__(self, turns: Sequence[Turn], known: Sequence[Known]) -> None:
        self._turns = turns
        self._known = known
        self._sources = [Source(turn.text) for turn in turns]
        self._asserted = [talk.asserted_text(turn.text, turn.speaker) for turn in turns]

    def check(self, written: object) -> Proposal | None:
        """Returns None for a proposal that fails. A doubtful date or type is dropped, and the fact kept."""
        try:
            return self._proposal(Draft.model_validate(written))
        except (ValidationError, _RejectedError):
            return None

    def _proposal(self, draft: Draft) -> Proposal:
        _require(0 <= draft.turn < len(self._turns))
        turn, source = self._turns[draft.turn], self._sources[draft.turn]
        quoted = _copied(source, draft.quote, _TEXT_BYTES)
        # Only what the speaker asserts is evidence: not a question, code, a quotation or recalled memory.
        quote = Source(self._asserted[draft.turn][source.find(quoted) or slice(0)])
        _require(width(quote.text) >= _MIN_QUOTE_WIDTH)
        fact, text = self._fact(draft, quote), draft.text
        if draft.operation in ("add", "update"):
            # The text is what a reader is shown, so it may not tell of another value.
            _require(fact.value in Source(_clean(text, _TEXT_BYTES)))
            _require(not bearing.reads_otherwise(quote, fact, turn))
        text = _clean(text if (text or "").strip() else quoted, _TEXT_BYTES)
        since = source.find(draft.since_quote or "")
        period = named_period(turn, since, draft.since or "") if since else None
        return Proposal(
            turn=draft.turn,
            operation=draft.operation,
            target=None if draft.operation == "add" else draft.target,
            subject=fact.subject,
            attribute=fact.attribute,
            value=fact.value,
            text=text if bearing.says_no_more(text, quote, fact, turn) else "",
            quote=quoted,
            subject_type=_entity_type(draft.subject_type),
            value_type=_entity_type(draft.value_type),
            valid_from=period[0] if period else None,
            begins_by=period[1] if period else None,
        )

    def _fact(self, draft: Draft, quote: Source) -> Known:
        if draft.operation == "add":
            attribute = _clean(draft.attribute, _NAME_BYTES)
            return Known(self._subject(draft), attribute, _copied(quote, draft.value, _VALUE_BYTES))
        if draft.target is None or not 0 <= draft.target < len(self._known):
            raise _RejectedError
        target = self._known[draft.target]
        _require(bearing.is_about(quote, target.subject, self._turns[draft.turn]))
        if draft.operation == "update":
            return Known(target.subject, target.attribute, _copied(quote, draft.value, _VALUE_BYTES))
        _require(bearing.ends(quote, target) if draft.operation == "delete" else target.value in quote)
        return target

    def _subject(self, draft: Draft) -> str:
        subject = _clean(draft.subject, _NAME_BYTES)
        folded = subject.casefold()
        turn, source = self._turns[draft.turn], self._sources[draft.turn]
        speaker = turn.speaker.strip() or "user"
        folded = speaker.casefold() if _SELF.fullmatch(folded) else folded
        for name in (speaker, *(fact.subject for fact in self._known)):
            if name.casefold() == folded:
                _require(bearing.is_about(source, name, turn))
                return _clean(name, _NAME_BYTES)
        # German writes the possessive with no apostrophe: "Toves Boot".
        _require(not _NOBODY.fullmatch(folded) and (subject in source or f"{subject}s" in source))
        return subject


def _require(condition: bool) -> None:
    if not condition:
        raise _RejectedError


def _clean(text: str | None, max_bytes: int) -> str:
    """The text without outer spaces, if it says something and the store can hold it."""
    text = (text or "").strip()
    _require(not re.search(r"[\x00\ud800-\udfff]", text) and len(text.encode()) <= max_bytes and width(text) > 0)
    return text


def _copied(source: Source, words: str | None, max_bytes: int) -> str:
    """The words as the source spells them."""
    place = source.find(_clean(words, max_bytes))
    return _clean(source.text[place] if place else None, max_bytes)


def _entity_type(written: str | None) -> str:
    kind = (written or "").strip().lower()
    return kind if kind in ENTITY_TYPES else ""
