"""The figures on the facts that were read from the turns, for each data set and in total."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from everwhen.evaluation.llm.cost import Cost, batched_cost, cost_of
from everwhen.evaluation.llm.relay import Call, Relay
from everwhen.evaluation.updates.cases import Case, Finding, Kind
from everwhen.evaluation.updates.loading import CpuClock, Loader
from everwhen.evaluation.updates.scoring import Share, share_of
from everwhen_client import Client


@dataclass
class Run:
    """The loading and judging of one data set."""

    name: str
    loader: Loader
    cases: list[Case] = field(default_factory=list)
    calls: Sequence[Call] = ()
    proposals: int = 0
    dropped_proposals: int = 0


@dataclass(frozen=True)
class Row:
    """`docs/reference/llm-evaluation.md` defines each. The costs are None without an LLM."""

    data: str
    user_turns: int
    updates_right: Share
    updates_only_ended: Share
    updates_right_and_first: Share
    compatible_with_fact: Share
    compatible_lost: Share
    compatible_conflict: Share
    observed_with_fact: Share
    proposals_dropped: Share
    cost: Cost | None
    batched_cost: Cost | None


class Meter:
    """Charges to each data set what the LLM does while it is loaded."""

    def __init__(self, client: Client, clock: CpuClock, llm: Relay | None) -> None:
        self._client, self._clock, self._llm = client, clock, llm
        self.runs: list[Run] = []

    @contextmanager
    def run(self, name: str) -> Iterator[Run]:
        earlier, run = list(self.runs), Run(name, Loader(self._clock, self._llm))
        yield run
        if self._llm and (status := self._client.status().llm):
            run.calls = self._llm.calls[sum(len(each.calls) for each in earlier) :]
            run.proposals = status.proposals - sum(each.proposals for each in earlier)
            run.dropped_proposals = status.dropped_proposals - sum(each.dropped_proposals for each in earlier)
        self.runs.append(run)

    def row(self, name: str, runs: Sequence[Run]) -> Row:
        updates, compatible, observed = ([c for run in runs for c in run.cases if c.kind == kind] for kind in Kind)
        calls, turns = [call for run in runs for call in run.calls], sum(run.loader.user_turns for run in runs)
        made, dropped = sum(run.proposals for run in runs), sum(run.dropped_proposals for run in runs)
        return Row(
            name,
            turns,
            updates_right=share_of(not case.is_miss for case in updates),
            updates_only_ended=share_of(Finding.ENDED in case.findings for case in updates),
            updates_right_and_first=share_of(
                not case.is_miss and Finding.OLDER_FACT_FIRST not in case.findings for case in updates
            ),
            compatible_with_fact=share_of(Finding.NO_OLD_FACT not in case.findings for case in compatible),
            compatible_lost=share_of(Finding.LOST in case.findings for case in compatible),
            compatible_conflict=share_of(Finding.CONFLICT in case.findings for case in compatible),
            observed_with_fact=share_of(not case.is_miss for case in observed),
            proposals_dropped=Share(dropped, made, dropped / made if made else None),
            cost=cost_of(calls, turns) if self._llm else None,
            batched_cost=batched_cost(calls),
        )
