"""How a call to the LLM fails."""


class EndpointDownError(Exception):
    """Nothing is wrong with the turns: try later, after `retry_after` seconds if the endpoint asked for that.

    The message names the cause and what to do, and quotes neither a turn nor the key.
    """

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class BadAnswerError(Exception):
    """These turns got no usable answer, at a cost of `tokens`. Fewer at a time may. The message quotes no turn."""

    def __init__(self, message: str, tokens: int = 0) -> None:
        super().__init__(message)
        self.tokens = tokens
