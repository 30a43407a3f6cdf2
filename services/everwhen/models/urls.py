"""The base URL of an endpoint."""

import re
from urllib.parse import parse_qsl


def shown_url(url: str) -> str:
    """The URL without the parts that can hold a secret."""
    return re.sub(r"[^/]*@", "", url.partition("?")[0])


def split_query(url: str) -> tuple[str, dict[str, str]]:
    """The `openai` client appends its path to the whole URL, so a query such as Azure's must be given apart."""
    base, _, query = url.partition("#")[0].partition("?")
    return base, dict(parse_qsl(query, keep_blank_values=True))
