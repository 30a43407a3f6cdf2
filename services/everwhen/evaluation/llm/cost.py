"""What the LLM's reading costs for each turn."""

from collections.abc import Sequence
from dataclasses import dataclass

from everwhen.evaluation.llm.relay import Call


@dataclass(frozen=True)
class Cost:
    """`schema_tokens` are those of the response format, where no endpoint's count covers them."""

    turns: int
    requests: int
    requests_per_turn: float
    tokens_in_per_turn: float
    tokens_out_per_turn: float
    schema_tokens_per_turn: float


def cost_of(calls: Sequence[Call], turns: int) -> Cost | None:
    if not turns:
        return None
    tokens = (call.tokens_in for call in calls), (c.tokens_out for c in calls), (c.schema_tokens or 0 for c in calls)
    return Cost(turns, len(calls), len(calls) / turns, *(sum(each) / turns for each in tokens))


def batched_cost(calls: Sequence[Call]) -> Cost | None:
    """Of the answered requests that hold several turns."""
    batched = [call for call in calls if call.turns > 1 and call.tokens_in]
    return cost_of(batched, sum(call.turns for call in batched))


def counted_by(calls: Sequence[Call], tokenizer: str) -> str:
    names = {"the endpoint" if call.schema_tokens is None else tokenizer for call in calls if call.tokens_in}
    return " and ".join(sorted(names)) or tokenizer
