"""What a space may be called. The server enforces it, and commands that reach no server check it too."""

import re

from everwhen_client.errors import invalid

_SPACE_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._:@+-]{0,127}")


def is_space_name(value: str) -> bool:
    return _SPACE_NAME.fullmatch(value) is not None


def space_name(value: str, field: str) -> str:
    if not is_space_name(value):
        raise invalid(field, "must have 1 to 128 ASCII letters, digits or ._:@+- and begin with a letter or digit")
    return value
