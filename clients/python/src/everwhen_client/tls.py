"""How a caller secures its connections."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from everwhen_client.errors import invalid

File: TypeAlias = str | PathLike[str]


@dataclass(frozen=True)
class Tls:
    """PEM files. Without `ca`, the usual authorities are trusted. `cert` and `key` are for mutual TLS."""

    ca: File | None = None
    cert: File | None = None
    key: File | None = None

    def __post_init__(self) -> None:
        if bool(self.cert) != bool(self.key):
            raise invalid("tls", "needs a certificate and its key together")


def read_pem(file: File | None) -> bytes | None:
    try:
        content = Path(file).expanduser().read_bytes() if file else None
    except OSError as error:
        raise invalid(str(file), f"cannot be read: {error.strerror}") from error
    if content is not None and b"-----BEGIN " not in content:
        raise invalid(str(file), "is not a PEM file")
    return content
