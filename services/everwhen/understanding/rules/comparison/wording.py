"""A sentence with only its wording set aside. All that is certain rests on this form, so it keeps every other word."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from everwhen.text.keys import text_key
from everwhen.understanding.rules.comparison.clock import with_plain_clocks
from everwhen.understanding.rules.comparison.lexicon import TOKEN, Lexicon, Phrase, grammar_tags
from everwhen.understanding.rules.statements import Statement, read_statement
from everwhen.understanding.rules.statements.language import SELF

# Any day will do, since sentences that depend on theirs are never certain.
_SOME_DAY = datetime(2000, 1, 1, tzinfo=UTC)
_ACCENTED = re.compile(r"\b[a-z]*+[à-ÿ][a-zà-ÿ]*+")


@dataclass(frozen=True)
class Wording:
    known: Lexicon
    # Respelt, and otherwise as written.
    text: str
    # One clause with no quantifier, wish or condition: a negation or an adverbial then bears on all of it.
    is_simple: bool
    is_past: bool
    # Whether a negation was taken out of `key`.
    negated: bool
    key: str

    @cached_property
    def form(self) -> tuple[Phrase, Phrase]:
        """The tokens in their order, and apart from them the phrases of time that may stand anywhere."""
        adverbials = self.known.adverbials.findall(self.key) if self.is_simple else []
        # Two of a kind may each belong to another word.
        if len({":" in adverbial for adverbial in adverbials}) < len(adverbials):
            adverbials = []
        rest = self.known.adverbials.sub(" ", self.key).strip(" ,") if adverbials else self.key
        return self.ordered(rest), tuple(sorted(adverbials))

    def ordered(self, key: str) -> Phrase:
        tokens = TOKEN.findall(key)
        if tokens[:1] == ["the"]:
            del tokens[0]
        if self.known.code == "de" and self.is_simple:
            # The verb comes second, whatever comes first, so its place says nothing.
            verbs = [token for token in tokens if "verb" in self._tags(token)][:1]
            tokens = verbs + tokens
            if verbs:
                del tokens[tokens.index(verbs[0], 1)]
        return tuple(tokens)

    def _tags(self, token: str) -> frozenset[str]:
        written = next((word for word in self.accented if text_key(word) == token), token)
        return self.known.tags.get((token,), frozenset()) | grammar_tags(self.known.code, written)

    @cached_property
    def accented(self) -> frozenset[str]:
        """Keys fold these, yet "zahlt" is not "zählt", nor "trabajo" "trabajó"."""
        words = _ACCENTED.findall(self.text.lower())
        return frozenset(word for word in words if not text_key(word).isdigit() and text_key(word) in self.key)

    @cached_property
    def statement(self) -> Statement | None:
        return read_statement(self.text[:1].upper() + self.text[1:], _SOME_DAY)


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split()).rstrip(".!。！ ")


def key_of(known: Lexicon, text: str) -> str:
    return with_plain_clocks(known, text_key(text))


def read_wording(known: Lexicon, sentence: str) -> Wording:
    text, grammar = sentence, known.grammar
    for pattern, replacement in known.respellings:
        text = pattern.sub(replacement, text)
    text = " ".join(text.split())
    if (fronted := known.fronted.match(text)) and _is_simple(known, fronted[2]):
        text = f"{fronted[2]}{known.gap}{fronted[1][0].lower()}{fronted[1][1:]}"
    elif (time := grammar.time.search(text, 0, 40)) and time.start() <= len("a las ") and text[time.end() :][:1] == ",":
        text = text[: time.end()] + text[time.end() + 1 :]
    is_simple = _is_simple(known, text)
    affirmed, negations = text, 0
    for pattern, replacement in known.negations if is_simple else ():
        affirmed, count = pattern.subn(replacement, affirmed)
        negations += count
    affirmed = " ".join(affirmed.split()) if negations == 1 else text
    key = key_of(known, grammar.language.third_person(affirmed, SELF))
    return Wording(known, text, is_simple, bool(grammar.past.search(text)), negations == 1, key)


def _is_simple(known: Lexicon, text: str) -> bool:
    return not known.intricate.search(text) and not known.grammar.doubts.search(f"- {text}")
