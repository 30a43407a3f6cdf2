"""Keeps secrets in their place when the `openai` client talks to an endpoint that may not be OpenAI's."""

import os
import re

import openai


def is_sendable(key: str) -> bool:
    """Whether the key fits a header. The error for one that does not would quote it."""
    return re.fullmatch(r"[!-~]*", key) is not None


def only_key(key: str) -> dict[str, str | openai.Omit]:
    """Headers that send this key alone: what the environment holds for OpenAI is not meant for the endpoint."""
    ambient = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    omitted = [name for name in ambient if name and name.lower() != "authorization"]
    return {
        **dict.fromkeys([*omitted, "OpenAI-Organization", "OpenAI-Project"], openai.omit),
        "Authorization": f"Bearer {key}" if key else openai.omit,
    }
