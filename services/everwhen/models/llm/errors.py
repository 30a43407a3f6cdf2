"""How a call to the LLM fails."""


class LlmError(Exception):
    """The message names the cause and what to do, and quotes neither a turn nor the key."""

    tokens: int | None = None
    """What the request cost. None if that is unknown, so that it may have cost the most that it could."""
    endpoint_said = ""
    """The endpoint's own words, without the key. They may echo the material, so they must not be logged."""


class EndpointDownError(LlmError):
    """Nothing is known to be wrong with the material: try later, after `retry_after` seconds if that is given."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class BadAnswerError(LlmError):
    """This material got no usable answer. Other material may."""


class TooLongError(BadAnswerError):
    """The answer was cut off, or the input did not fit: send less."""
