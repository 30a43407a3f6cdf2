"""The tools that write, one to a file."""

from everwhen.gateway.writing.edit_block import EditBlock
from everwhen.gateway.writing.forget import Forget
from everwhen.gateway.writing.remember import Remember
from everwhen.gateway.writing.revise import Revise

__all__ = ["EditBlock", "Forget", "Remember", "Revise"]
