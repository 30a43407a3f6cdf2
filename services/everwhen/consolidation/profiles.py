"""What the LLM is shown for an entity's profile, and which of its sentences are kept."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection

from everwhen.consolidation import grounding, prompts, topics
from everwhen.consolidation.prompts import Words
from everwhen.consolidation.topics import TopicSources
from everwhen.memory import instants
from everwhen.memory import summaries as rules
from everwhen.memory.episodes import Episode
from everwhen.memory.facts import Fact
from everwhen.memory.instants import Instant
from everwhen.memory.names import family_of, family_of_key
from everwhen.memory.summaries import Line, Scope
from everwhen.models.llm import Prompt
from everwhen.store import changes, claims, episodes, facts, follow_ups, graph, item_status, names, replaced
from everwhen.store.changes import Topic
from everwhen.store.spaces import Space
from everwhen.text.keys import OWNER_KEY, mentions
from everwhen.text.languages import language_of
from everwhen.text.person import is_first_person
from everwhen.text.token_estimate import estimate
from everwhen.text.words import LONGEST_FACT, content_words
from everwhen.understanding.rules.talk import foreign_spans

PROFILE_TOKENS = 220
_REQUEST_TOKENS = 4000
_TOKENS_A_SOURCE = 30
"""Besides its text."""
_TURNS_LISTED = 2000
_TAIL = 20
_TURNS_READ = 100
_FACTS_LISTED = 1000
_FACTS_READ = 100
_SENTENCES_SHOWN = 40


class _Sentence(BaseModel):
    sources: list[int]
    text: Words


class Answer(BaseModel):
    sentences: list[_Sentence]


@dataclass(frozen=True)
class Material:
    """`names` are the entity's, the usual one first. Of `lines`, those without a speaker are facts."""

    names: list[str]
    lines: list[Line]
    found: TopicSources

    @property
    def prompt(self) -> Prompt:
        sources = [
            {"id": number, "date": line.day, **({"speaker": line.speaker} if line.speaker else {}), "text": line.text}
            for number, line in enumerate(self.lines, 1)
        ]
        shown: dict[str, Any] = {"name": self.names[0], "other_names": self.names[1:], "sources": sources}
        return Prompt(prompts.DESCRIBE, shown, prompts.PROFILE)


def touched(connection: Connection, space: Space, revisions: range) -> topics.Topics:
    """The entities that spoke, or were merged or split, in a stretch of the journal."""
    if not revisions:
        return {}
    here = connection, space.id
    found = {_key_of(name): key for key, name in episodes.speakers(*here, revisions[0], revisions[-1], len(revisions))}
    made = {change.revision: change for change in changes.on_topic(*here, Topic.RULE)}
    for change in (made[key] for key in revisions if key in made):
        for merge in (made[key] for key in (change.revision, *change.body.get("undoes", ())) if key in made):
            found |= dict.fromkeys(merge.body["entities"]["keys"] if "entities" in merge.body else (), merge.revision)
    return {(Scope.ENTITY.value, key): revision for key, revision in found.items() if key}


def _key_of(speaker: str) -> str:
    return family_of(speaker.strip() or OWNER_KEY)


def material(connection: Connection, space: Space, found: TopicSources, now: Instant, tokens: int) -> Material | None:
    """None if too little is known. What the standing profile cites is shown again, so that it is not crowded out."""
    here, view = (connection, space.id), graph.View(space.id, max(now, space.clock), space.clock)
    keys = changes.vocabulary_at(*here).entities.keys_of(found.about)
    cited = set(found.old.sources if found.old else ())
    recent = episodes.speakers(*here, 1, space.revision, _TURNS_LISTED)
    own = {name for name in {name for _, name in recent} if _key_of(name) in keys}
    spoken = [revision for revision, name in recent if name in own][:_TURNS_READ]
    called = _names(connection, space, keys, own)
    naming = {each for key in keys for each, _ in graph.latest_mentioning(connection, view, key, topics.MENTIONS_READ)}
    turns = _undisputed(connection, space, topics.usable(connection, space, sorted({*spoken, *naming, *cited})))
    ended = topics.values(replaced.of_subject(*here, found.about, topics.ENDED_A_SUBJECT))
    found = replace(found, ended={**found.ended, **ended})
    tests = [mentions(name) for name in called if name != OWNER_KEY]
    # The "I" of a pasted message is not its speaker.
    foreign = {t.revision: [t.text[slice(*span)] for span in foreign_spans(t.text, t.speaker)] for t in turns}
    said = [
        line._replace(speaker=line.speaker or OWNER_KEY, weight=line.weight * (2 if line.source in cited else 1))
        for line in rules.lines_of(turns)
        if not line.text.endswith(("?", "？"))
        and not (is_first_person(line.text) and any(line.text[-_TAIL:] in words for words in foreign[line.source]))
        and ((_key_of(line.speaker) in keys and is_first_person(line.text)) or any(test(line.text) for test in tests))
    ]
    room = min(tokens, _REQUEST_TOKENS) - Material(called, [], found).prompt.estimated_tokens
    stated = _fitting(_facts(connection, view, keys, cited), room * 2 // 3 if said else room)
    chosen = rules.selected(said, found.allowed, characters=room * 2, most=_SENTENCES_SHOWN)
    lines = [*stated, *_fitting(chosen[::-1], room - sum(map(_cost, stated)))]
    if len({line.source for line in lines}) < topics.FEWEST_ITEMS:
        return None
    return Material(called, sorted(lines, key=lambda line: (line.day, line.source)), found)


def _names(connection: Connection, space: Space, keys: Sequence[str], speakers: Collection[str]) -> list[str]:
    spellings = names.of_families(connection, space.id, set(map(family_of_key, keys)))
    written = [(each.key, each.name) for each in sorted(spellings, key=lambda each: each.recorded_at)]
    written += [(_key_of(name), name) for name in sorted(speakers) if name.strip()]
    usual = dict(reversed(written)) | {OWNER_KEY: OWNER_KEY}
    return [usual.get(key) or family_of_key(key) for key in keys]


def _undisputed(connection: Connection, space: Space, turns: Sequence[Episode]) -> list[Episode]:
    """A profile shows no marks, so it rests on no turn that a follow-up challenges or that states a disputed fact."""
    here, revisions = (connection, space.id), [turn.revision for turn in turns]
    citations = claims.citing(*here, revisions)
    supports = facts.supports_by_claims(*here, {citation.claim for citation in citations})
    heads = {support.claim: support.head for support in supports if support.recorded_to is None}
    disputed = {
        head for head, fact in facts.believed(*here, set(heads.values()), facts.NOW).items() if fact.conflict_id
    }
    unfit = {citation.episode for citation in citations if heads.get(citation.claim) in disputed}
    unfit |= follow_ups.challenged(*here, revisions)
    return [turn for turn in turns if turn.revision not in unfit]


def _facts(connection: Connection, view: graph.View, keys: Sequence[str], cited: Collection[int]) -> list[Line]:
    """The pinned first, then the cited, and then the newest."""

    def worth(fact: Fact) -> tuple[bool, bool, Instant]:
        return fact.pinned, fact.head in cited, fact.valid_from

    here, sides = (connection, view.space), ("subject_key", "object_key")
    found = (fact for side in sides for fact in graph.facts_around(connection, view, side, keys, _FACTS_LISTED))
    sound = {fact.head: fact for fact in found if fact.valid_to is None and not fact.conflict_id}
    unfit = {*item_status.archived(*here, sound), *follow_ups.challenged(*here, sound)}
    best = sorted((fact for fact in sound.values() if fact.head not in unfit), key=worth, reverse=True)[:_FACTS_READ]
    heads = claims.by_revisions(*here, [fact.head for fact in best])
    return [
        Line(fact.head, heads[fact.head].text, day=instants.to_datetime(fact.valid_from).date().isoformat())
        for fact in best
        if fact.head in heads and len(heads[fact.head].text) <= LONGEST_FACT
    ]


def _cost(line: Line) -> int:
    return estimate(line.speaker + line.text) + _TOKENS_A_SOURCE


def _fitting(lines: Sequence[Line], tokens: int) -> list[Line]:
    fitting = []
    for line in lines:
        if (tokens := tokens - _cost(line)) >= 0:
            fitting.append(line)
    return fitting


@dataclass(frozen=True)
class Checked:
    """`dropped` counts the sentences that were not kept, by their fault."""

    text: str
    sources: list[int]
    dropped: Counter[str]


def checked(answer: Answer, shown: Material) -> Checked:
    """The sound sentences, as many as fit, one to a line."""
    kept: list[str] = []
    sources: set[int] = set()
    dropped = Counter[str]()
    for sentence in answer.sentences:
        text = " ".join(sentence.text.split())
        cited = [line for number, line in enumerate(shown.lines, 1) if number in sentence.sources]
        if fault := _fault(text, cited, shown, is_cited=0 < len(cited) == len(set(sentence.sources))):
            dropped[fault] += 1
        elif estimate("\n".join([*kept, text])) > PROFILE_TOKENS:
            dropped["there was no room for it"] += 1
        else:
            kept.append(text)
            sources |= {line.source for line in (*cited, *_borrowed_from(text, cited, shown))}
    texts = [line.text for line in shown.lines]
    if kept and language_of(" ".join(kept)) not in map(language_of, [" ".join(texts), *texts]):
        return Checked("", [], Counter({"it changed the language": len(kept)}) + dropped)
    return Checked("\n".join(kept), sorted(sources), dropped)


def _fault(text: str, cited: Sequence[Line], shown: Material, *, is_cited: bool) -> str:
    given = "\n".join([*shown.names, *(f"{line.speaker}\n{line.text}" for line in cited)])
    if not is_cited:
        return "it cited no source that it was given"
    if grounding.adds_number(text, given):
        return "it wrote a number that its sources lack"
    if grounding.adds_name(text, given):
        return "it wrote a name that its sources lack"
    return "" if shown.found.ended_in(text) <= shown.found.ended_in(given) else "it wrote a value that no longer holds"


def _borrowed_from(text: str, cited: Sequence[Line], shown: Material) -> list[Line]:
    """The lines with a word of the sentence that its cited ones lack. Erasing one of them must take the profile too."""
    given = {word for each in (*shown.names, *(line.text for line in cited)) for word in content_words(each)}
    borrowed = set(content_words(text)) - given
    return [line for line in shown.lines if borrowed.intersection(content_words(line.text))]
