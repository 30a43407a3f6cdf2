"""Whether a text names a subject: surely, perhaps, or not. An erasure takes the first and asks about the second."""

from everwhen.naming.mention import Finding, Mention
from everwhen.naming.subject import Subject

__all__ = ["Finding", "Mention", "Subject"]
