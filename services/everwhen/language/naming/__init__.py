"""Whether a text names a subject: surely, perhaps, or not. An erasure takes the first and asks about the second."""

from everwhen.language.naming.mention import Finding, Mention
from everwhen.language.naming.subject import Subject

__all__ = ["Finding", "Mention", "Subject"]
