"""The tokens that an endpoint reports for a request."""

from dataclasses import dataclass

_MAX_BELIEVED_TOKENS = 10_000_000


@dataclass(frozen=True)
class Usage:
    """0 stands for a count that is missing or not to be believed."""

    tokens_in: int
    tokens_out: int
    total: int
    """May exceed the sum: Gemini counts reasoning here alone."""
    most_read: int
    """`tokens_in`, with the cached tokens that it may or may not include."""


def usage_in(reply: object) -> Usage:
    counts = _part(reply, "usage")
    asked, answered, total = (_count(counts, f"{name}_tokens") for name in ("prompt", "completion", "total"))
    # OpenAI's prompt_tokens includes the cached tokens. Gateways that use Anthropic's names may count them beside it.
    beside = _count(counts, "cache_read_input_tokens") + _count(counts, "cache_creation_input_tokens")
    cached = max(beside, _count(_part(counts, "prompt_tokens_details"), "cached_tokens"))
    tokens_in = asked + cached if cached > asked or asked + cached + answered == total else asked
    total = max(total, tokens_in + answered if tokens_in and answered else 0)
    return Usage(tokens_in, answered, total, max(tokens_in, asked + beside))


def _part(whole: object, name: str) -> object:
    return whole.get(name) if isinstance(whole, dict) else None


def _count(counts: object, name: str) -> int:
    count = _part(counts, name)
    return count if type(count) is int and 0 < count <= _MAX_BELIEVED_TOKENS else 0
