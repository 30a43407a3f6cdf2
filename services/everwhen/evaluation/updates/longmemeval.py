"""Updates and separate events in LongMemEval, with all its chats pooled in one space."""

from dataclasses import dataclass

from everwhen.evaluation.longmemeval import Pool
from everwhen.evaluation.recall import Progress, Question
from everwhen.evaluation.updates.cases import Case, Judge
from everwhen.evaluation.updates.loading import Loader
from everwhen.evaluation.updates.scoring import Share, comes_first, is_marked, search, share_of, stands_for
from everwhen_client import Client

_PAST = ("previous", "before", "earlier", "initial", "first", "used to", "originally", "former")


@dataclass(frozen=True)
class Report:
    """Separate events are the evidence of multi-session questions. Of their turns, those that come back are counted."""

    newer_first: Share
    older_marked: Share
    separate_questions_marked: Share
    separate_turns_marked: Share
    cpu_ms_per_turn: float | None


def _asks_for_the_present(question: Question) -> bool:
    return question.category == "knowledge-update" and not any(word in question.text.lower() for word in _PAST)


def evaluate(client: Client, pool: Pool, loader: Loader, progress: Progress) -> tuple[Report, list[Case]]:
    memory = client.space("longmemeval")
    progress("LongMemEval: loading the chats", 0, 1)
    stored, judge = loader.load_by_source(memory, pool.turns), Judge(memory)
    ids = {key: turn.episode.id for key, turn in stored.items()}
    times = {ids[turn.source_id]: turn.occurred_at for turn in pool.turns if turn.occurred_at}
    newer_first, older_marked, events, cases = [], [], [], []
    for number, question in enumerate(pool.questions):
        progress("LongMemEval: asking", number, len(pool.questions))
        evidence = {ids[key] for key in question.evidence}
        newest = max(times[turn] for turn in evidence)
        older = {turn for turn in evidence if times[turn] < newest}
        turns = [turn for key, turn in stored.items() if key in question.evidence]
        if older and _asks_for_the_present(question):
            hits = search(memory, question.text, with_llm=loader.with_llm)
            newer_first.append(comes_first(hits, evidence - older, older))
            older_marked.append(is_marked(hits, older))
            sides = ([turn for turn in turns if turn.episode.id in side] for side in (older, evidence - older))
            cases.append(judge.update(question.text, *sides))
        elif question.category == "multi-session":
            hits = search(memory, question.text, with_llm=loader.with_llm)
            found = (turn for turn in evidence if any(stands_for(hit, {turn}) for hit in hits))
            events.append([is_marked(hits, {turn}) for turn in found])
            if len(turns) > 1:
                cases.append(judge.events(question.text, turns))
    report = Report(
        share_of(newer_first),
        share_of(older_marked),
        share_of(any(marks) for marks in events),
        share_of(mark for marks in events for mark in marks),
        loader.cpu_ms_per_turn,
    )
    return report, cases
