"""The client of Everwhen, long-term memory for AI agents. Start with `Client`.

Import names from here, and generated code from `everwhen_client.v1`. Every other module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from everwhen_client._public import *  # noqa: F403
else:
    # Lazy, so that importing one part of the package does not load gRPC.
    def __getattr__(name: str) -> object:
        if name == "__all__" or (name[0].isupper() and name in __dir__()):
            return getattr(import_module("everwhen_client._public"), name)
        raise AttributeError(f"module 'everwhen_client' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(import_module("everwhen_client._public").__all__)
