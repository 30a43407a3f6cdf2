"""The generated modules of `everwhen_client.v1`, under the name of their protobuf package."""

import sys

from everwhen_client import v1
from everwhen_client.v1 import *  # noqa: F403

__path__: list[str] = []
sys.modules.update({f"{__name__}.{name}": getattr(v1, name) for name in v1.__all__})
