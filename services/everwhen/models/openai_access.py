"""Keeps secrets in their place when the `openai` client talks to an endpoint that may not be OpenAI's."""

import os
import re
from collections.abc import Collection

import openai


def is_sendable(key: str) -> bool:
    """Whether the key fits a header. The error for one that does not would quote it."""
    return re.fullmatch(r"[!-~]*", key) is not None


def only_key(key: str, query: Collection[str]) -> dict[str, str | openai.Omit]:
    """Headers that send this key alone: what the environment holds for OpenAI is not meant for the endpoint."""
    ambient = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    omitted = [name for name in ambient if name and name.lower() not in ("authorization", "api-key")]
    headers: dict[str, str | openai.Omit] = dict.fromkeys(
        [*omitted, "OpenAI-Organization", "OpenAI-Project", "Authorization", "api-key"], openai.omit
    )
    if key:
        # Azure's dated API has a header of its own.
        headers |= {"api-key": key} if "api-version" in query else {"Authorization": f"Bearer {key}"}
    return headers
