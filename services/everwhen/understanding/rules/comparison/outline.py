"""What a sentence is about, read loosely: its subject, its other words, its values and its cues."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from everwhen.text.keys import OWNER_KEY
from everwhen.understanding.rules.comparison.lexicon import TOKEN, Lexicon, Tags, lexicon_for
from everwhen.understanding.rules.comparison.terms import CUES, NO_TOPIC, Term, read_terms
from everwhen.understanding.rules.comparison.wording import Wording, read_wording, tidy
from everwhen.understanding.rules.statements.foreign import is_foreign

LONGEST_FACT = 400
SHORTEST_PART = 4  # of a German compound
_MOST_INDEX_WORDS = 12
_LONGEST_HAN_NAME = 3
_QUESTION_OR_CODE = re.compile(r"[?？¿`{}\0]")
_COMMON = frozenset({"verb", "article", "place", "self", "light"})
_ENDS_SUBJECT = frozenset({"verb", "change", "end", "not"})


@dataclass(frozen=True)
class Outline:
    known: Lexicon
    sentence: str
    # Whether it may be compared at all: it is no question, no code, and in a known language.
    is_assertion: bool
    words: tuple[Term, ...]
    # In order, without stop words and values.
    terms: tuple[Term, ...]
    # Pairs of a kind ("clock", "day", "year", "label", "nth", "number" or a unit's) and a value.
    values: frozenset[tuple[str, str]]
    # Of all its words.
    tags: Tags
    # Of the verb and the word after it.
    verb_tags: Tags

    @property
    def has_known_words(self) -> bool:
        has_topic = any(tag.startswith("about:") for tag in self.tags)
        return not self.known.gap or has_topic or not self.tags.isdisjoint(_COMMON)

    @property
    def is_of_a_person(self) -> bool:
        """Whether the subject is a bare name, a relative or the owner, and not something of theirs."""
        subject = [word for word in self.words if word.in_subject and "stop" not in word.tags]
        if not subject:
            return True
        if not self.known.gap:
            text = "".join(word.word for word in subject)
            is_name = len(text) <= _LONGEST_HAN_NAME and self.known.grammar.person.match(text)
            return bool(is_name or subject[-1].tags & {"kin", "self"} or self.known.persons.fullmatch(text))
        head = subject[-1] if self.known.code == "en" else subject[0]
        is_holder = self.known.code == "de" and head.word.endswith("s") and bool(subject[1:])
        is_person = head.tags & {"name", "kin", "self"} and "article" not in head.tags and not is_holder
        return bool(is_person or any(self.known.persons.fullmatch(word.word) for word in (head, self.words[0])))

    @cached_property
    def wording(self) -> Wording:
        return read_wording(self.known, self.sentence)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(key for term in self.terms for key in term.keys)

    @cached_property
    def index_words(self) -> tuple[str, ...]:
        """Who it is about, its topics, its other words, and then what little else a like sentence may share."""
        telling = [term for term in self.terms if not term.tags & NO_TOPIC]
        subject = [key for term in telling if term.in_subject for key in term.keys]
        groups = sorted({"~" + tag.split(":")[1] for tag in self.tags if tag.startswith(("about:", "is:"))})
        rest = [key for term in sorted(telling, key=lambda term: "name" not in term.tags) for key in term.keys]
        light = [key for term in self.terms if "light" in term.tags for key in term.keys]
        owner = [OWNER_KEY] if "self" in self.tags else []
        # "Gartenpacht" has to find "die Pacht für den Garten".
        heads = [term.stem[-SHORTEST_PART:] for term in telling if self.known.code == "de" and not term.tags]
        values = sorted(value[:12] for _, value in self.values)
        keys = subject[:6] + groups[:2] + rest + heads + owner + light + values
        return tuple(dict.fromkeys(keys))[:_MOST_INDEX_WORDS]


@lru_cache(maxsize=4096)
def outline(text: str) -> Outline:
    sentence = tidy(text)
    known = lexicon_for(sentence)
    words = read_terms(known, sentence)
    start, end = _subject(known, words)
    if not any(word.tags & {"link", "change", "end"} for word in words):
        # "Has a dentist appointment" names a profession, and is not about a job.
        words = [_without_profession(known, word) for word in words]
    terms, values = [], set()
    for place, word in enumerate(words):
        in_subject = start <= place < end
        if word.kind in ("label", "year", "nth") and in_subject:
            terms.append(replace(word, tags=frozenset({"name"}), in_subject=True))
        elif word.kind:
            values.add((word.kind, word.stem))
        elif "stop" not in word.tags and "self" not in word.tags:
            roles = {"possessor"} if _is_possessor(words, place) else set()
            terms.append(replace(word, tags=word.tags | roles, in_subject=in_subject))
    tags = frozenset(tag for word in words for tag in word.tags)
    if any("self" in word.tags for word in words[: max(end, 1)]):
        tags |= {"own"}
    predicate = [word for word in words[end:] if "now" not in word.tags][:2]
    verb_tags = frozenset(tag for word in predicate for tag in word.tags)
    is_assertion = not _QUESTION_OR_CODE.search(sentence) and not is_foreign(sentence)
    marked = tuple(replace(word, in_subject=start <= place < end) for place, word in enumerate(words))
    return Outline(known, sentence, is_assertion, marked, tuple(terms), frozenset(values), tags, verb_tags)


def _without_profession(known: Lexicon, word: Term) -> Term:
    is_listed = "about:job" in known.tags.get(tuple(TOKEN.findall(word.word)), ())
    return word if is_listed else replace(word, tags=word.tags - {"about:job"})


def _is_possessor(words: list[Term], place: int) -> bool:
    """Whether the word tells whose something is: "Marea's wiki", "la wiki de Marea", "华远的网站"."""
    following = [word.word for word in words[place + 1 : place + 2]]
    if following == ["的"]:
        return place + 2 < len(words)
    follows_of = place > 1 and words[place - 1].word in ("of", "von", "de") and not words[place - 2].tags & CUES
    return "name" in words[place].tags and (following == ["'s"] or follows_of)


def _subject(known: Lexicon, words: list[Term]) -> tuple[int, int]:
    """Its span: all before the verb, or in German what follows a verb that nothing but a cue or a time precedes."""
    end = next((place for place in range(len(words)) if _is_verb(known, words, place)), None)
    if end is None:
        # With no known verb, the first word that names something has to do.
        end = next((place + 1 for place, word in enumerate(words) if not word.tags & {"stop", "self"}), 0)
        if [word.word for word in words[end : end + 1]] == ["的"]:
            end += 2
        return 0, end + any(word.kind == "label" for word in words[end : end + 1])
    if known.code == "de" and all(word.kind or word.tags & (CUES | {"stop", "passing"}) for word in words[:end]):
        nouns = (place for place in range(end + 1, len(words)) if not words[place].tags & (CUES | {"article"}))
        return end + 1, next(nouns, end) + 1
    return 0, end


def _is_verb(known: Lexicon, words: list[Term], place: int) -> bool:
    word, before = words[place], words[place - 1] if place else None
    if "verb" in word.tags and word.tags & {"stop", "self", "finite"}:
        return True
    if before is None:
        # Only Spanish leaves the subject out.
        return known.code == "es" and bool(word.tags & _ENDS_SUBJECT)
    if not known.gap:
        return bool(word.tags & _ENDS_SUBJECT or "now" in word.tags or word.kind in ("clock", "day"))
    if word.kind or word.is_capital or before.tags & {"article", "place"} or before.word in ("of", "for", "de", "del"):
        return False
    if "stop" in word.tags or "self" in word.tags:
        return False
    follows_subject = "self" in before.tags or ("name" in before.tags and "light" not in word.tags and place < 3)
    if known.code == "en" and not word.word.endswith(("s", "ed")) and not word.tags & (CUES | {"not"}):
        # A bare verb follows only a plural or the first person. Otherwise it is a noun: "the risk report".
        return "self" in before.tags or ("verb" in word.tags and before.word.endswith("s"))
    if known.code == "de" and word.word.endswith("t"):
        return True
    following = words[place + 1] if place + 1 < len(words) else None
    looks_finite = known.code != "de" and word.word.endswith(("s", "ed") if known.code == "en" else ("a", "e", "an"))
    is_followed = following is not None and bool(following.kind or following.tags & {"article", "place"})
    return bool(word.tags & _ENDS_SUBJECT) or follows_subject or (looks_finite and is_followed)
