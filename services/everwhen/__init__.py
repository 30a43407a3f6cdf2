"""The server of Everwhen, long-term memory for AI agents.

It offers the names of `everwhen_client`, and the generated `everwhen.v1`. Every other module is private.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

# The server's own copy of the client comes before an installed one, which may be of another version.
if (_bundled := f"{__path__[0]}/_bundled") not in sys.path[:1]:
    sys.path.insert(0, _bundled)

if TYPE_CHECKING:
    from everwhen_client import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version("everwhen")
        if name == "__all__" or (name[0].isupper() and name in __dir__()):
            return getattr(import_module("everwhen_client"), name)
        raise AttributeError(f"module 'everwhen' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return dir(import_module("everwhen_client"))
