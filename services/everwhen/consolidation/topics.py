"""What is to be summarised, and the sentences that a summary of it may use."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection

from everwhen.consolidation.planning import changed_heads
from everwhen.memory import summaries as rules
from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.instants import LATEST, SECOND, Instant
from everwhen.memory.names import family_of
from everwhen.memory.summaries import Line, Scope, Summary
from everwhen.store import changes, claims, episodes, graph, item_status, outdated, replaced, summaries
from everwhen.store.spaces import Space
from everwhen.store.summaries import Queued
from everwhen.text.keys import mentions

_SILENCE = 3600 * SECOND
FEWEST_ITEMS = 3
# These bound the cost of a summary, however long its conversation or busy its week.
_EPISODES_LISTED = 3000
_EPISODES_READ = 200
MENTIONS_READ = 40
_FACTS_READ = 30
_SUBJECTS_CHECKED = 30
ENDED_A_SUBJECT = 600
# These bound the search for the summaries that hold a value which has ended.
_SUMMARIES_CHECKED = 1000
_MENTIONS_CHECKED = 1000

Topics = dict[tuple[str, str], int]
"""Each scope and what it is about, with an item that names it."""
Values = dict[str, Callable[[str], bool]]
"""Each with a test of whether a text has it."""


def touched(connection: Connection, space: Space, revisions: range) -> Topics:
    """The topics of what a stretch of the journal added, changed or restored."""
    if not revisions:
        return {}
    here, first, last = (connection, space.id), revisions[0], revisions[-1]
    heads = changed_heads(*here, revisions)
    restored = {item for change in changes.between(*here, first, last) for item in change.body.get("restores", ())}
    cited = {citation.episode for each in claims.cited_by(*here, heads).values() for citation in each}
    earlier = episodes.by_revisions(*here, [key for key in restored | cited if key < first])
    placings = [(key, episode.conversation, episode.occurred_at) for key, episode in sorted(earlier.items())]
    topics = _holding(connection, space, replaced.among(*here, heads))
    for revision, conversation, occurred_at in [*placings, *episodes.placings(*here, first, last)]:
        topics[Scope.WEEK.value, rules.week_of(occurred_at)] = revision
        topics[Scope.CONVERSATION.value, conversation] = revision
    named = [
        (m.key, m.episode) for m in [*graph.mentions_in(*here, earlier), *graph.mentions_between(*here, first, last)]
    ]
    named += [(c.subject_key, c.revision) for c in claims.by_revisions(*here, [*heads, *restored]).values()]
    topics |= {(Scope.ENTITY.value, key): revision for key, revision in named}
    return {topic: revision for topic, revision in topics.items() if topic[1]}


def _holding(connection: Connection, space: Space, ended: Collection[Claim]) -> Topics:
    """Of the latest summaries, and those whose sources name a claim's subject or value, the ones that have a value."""
    if not ended or not space.has_summaries:
        return {}
    here, view = (connection, space.id), graph.View(space.id, LATEST, space.clock)
    entities = changes.vocabulary_at(*here).entities
    keys = {key for c in ended for name in (c.subject_key, c.object_key) if name for key in entities.keys_of(name)}
    naming = {each for key in keys for each, _ in graph.latest_mentioning(connection, view, key, _MENTIONS_CHECKED)}
    found = {s.revision: s for s in [*summaries.latest(*here, _SUMMARIES_CHECKED), *summaries.citing(*here, naming)]}
    tests = values(ended).values()
    stale = (s for s in found.values() if s.recorded_to is None and any(has_value(s.text) for has_value in tests))
    return {(summary.scope, summary.about): summary.revision for summary in stale}


def values(stated: Collection[Claim]) -> Values:
    return {value: mentions(value) for value in {claim.value for claim in stated}}


@dataclass(frozen=True)
class TopicSources:
    """`old` is the summary that stands. `ended` are the values that the topic's speakers and names no longer have."""

    about: str
    old: Summary | None
    lines: Sequence[Line] = ()
    ended: Mapping[str, Callable[[str], bool]] = field(default_factory=dict)
    is_finished: bool = True

    def ended_in(self, text: str) -> set[str]:
        return {value for value, is_in in self.ended.items() if is_in(text)}

    def allowed(self, line: Line) -> bool:
        """A sentence may state such a value without being the source of any claim."""
        return not line.day or not self.ended_in(line.text)


def material(
    connection: Connection, space: Space, topic: Queued, now: Instant, early: bool, known: dict[str, Values]
) -> TopicSources:
    """An unfinished topic has lines only if `early`, or if it has a summary to keep true.

    `known` keeps each subject's ended values from one topic to the next.
    """
    here, about = (connection, space.id), topic.about
    entities = changes.vocabulary_at(*here).entities
    keys = entities.keys_of(about) if topic.scope == Scope.ENTITY else [about]
    about, is_finished = keys[0], True
    old = summaries.of_topic(*here, topic.scope, about)
    stated: list[Line] = []
    if topic.scope == Scope.WEEK:
        start, end = rules.period_of(about)
        is_finished = end <= now
        if not (is_finished or early or old):
            return TopicSources(about, old, is_finished=False)
        revisions = episodes.latest_within(*here, start, end, _EPISODES_LISTED)
    elif topic.scope == Scope.CONVERSATION:
        revisions = episodes.latest_turns(*here, about, space.clock, _EPISODES_LISTED)
    else:
        view = graph.View(space.id, max(now, space.clock), space.clock)
        revisions = [each for key in keys for each, _ in graph.latest_mentioning(connection, view, key, MENTIONS_READ)]
        stated = _fact_lines(connection, view, about)
    if len(revisions) + len(stated) < FEWEST_ITEMS:
        return TopicSources(about, old)
    said = usable(connection, space, revisions)
    if topic.scope == Scope.CONVERSATION:
        is_finished = not any(now - _SILENCE < episode.occurred_at <= now for episode in said[-1:])
    is_one_talk = said and said[0].conversation and len({each.conversation for each in said}) == 1
    if not (is_finished or early or old) or (topic.scope == Scope.WEEK and is_one_talk):
        return TopicSources(about, old, is_finished=is_finished)
    lines, named = list(rules.lines_of(said)), graph.mentions_in(*here, [each.revision for each in said])
    if topic.scope == Scope.ENTITY:
        names = {mention.name for mention in named if mention.key in keys}
        lines = [line for line in lines if any(name in line.text for name in names)]
    subjects = [*(family_of(each.speaker or "user") for each in said), *(mention.key for mention in named)]
    ended: Values = {}
    for subject, _ in Counter(sorted(map(entities.resolve, subjects))).most_common(_SUBJECTS_CHECKED):
        if subject not in known:
            known[subject] = values(replaced.of_subject(*here, subject, ENDED_A_SUBJECT))
        ended |= known[subject]
    return TopicSources(about, old, stated + lines, ended, is_finished)


def usable(connection: Connection, space: Space, revisions: Sequence[int]) -> list[Episode]:
    """An even sample that has the latest, in order of time. One that is archived, or is or will be outdated, is not."""
    here = connection, space.id
    sample = revisions[:: -(-len(revisions) // _EPISODES_READ) or 1]
    unfit = {*outdated.outdated(*here, sample, LATEST, space.clock), *item_status.archived(*here, sample)}
    found = (each for each in episodes.by_revisions(*here, set(sample) - unfit).values() if each.recorded_to is None)
    return sorted(found, key=lambda episode: (episode.occurred_at, episode.position))


def _fact_lines(connection: Connection, view: graph.View, key: str) -> list[Line]:
    found = graph.facts_around(connection, view, "subject_key", [key], _FACTS_READ)
    sound = {fact.head: fact for fact in found if fact.valid_to is None and not fact.conflict_id}
    archived = item_status.archived(connection, view.space, sound)
    heads = claims.by_revisions(connection, view.space, sound.keys() - archived.keys())
    return [Line(head, claim.text, weight=8.0 if sound[head].pinned else 4.0) for head, claim in sorted(heads.items())]
