"""The words of an item that its author wrote, without those that Everwhen has put there."""

from collections.abc import Iterator
from typing import NamedTuple

from everwhen.memory.claims import Claim
from everwhen.memory.episodes import Episode
from everwhen.memory.imports import IMPORTED_FROM

# Set by the importers, values and all.
_OWN_PAIRS = frozenset({IMPORTED_FROM, "imported_as", "imported_file", "time", "do_not_remember"})
_OWN_KEYS = frozenset({"title", "name", "cwd", "attachments", "project", "agent", "entity_type", "created_at"})
_OWN_TITLES = frozenset({"Claude's memory"})


class Field(NamedTuple):
    """`name` is empty for the item's text. With `is_name`, it holds a name and nothing else."""

    name: str
    text: str
    is_name: bool = False
    is_incidental: bool = False
    """A program has noted it, so a name in it need not be what the item is about."""

    @property
    def wording(self) -> str:
        """A value of one word is put within a sentence, since a capital says nothing at the start of one."""
        is_lone_value = self.name in ("value", "metadata") and self.text.isalpha() and not self.is_name
        return f"is {self.text}" if is_lone_value else self.text


def of_episode(episode: Episode) -> Iterator[Field]:
    is_imported = IMPORTED_FROM in episode.metadata
    yield Field("", episode.text)
    yield Field("speaker", episode.speaker, is_name=True)
    for name, text in (("conversation", episode.conversation), ("source id", episode.source_id)):
        # An importer begins both with the vendor's name.
        yield Field(name, text.partition(":")[2] if is_imported and ":" in text else text)
    for key, value in episode.metadata.items():
        if is_imported and (key in _OWN_PAIRS or value in _OWN_TITLES):
            continue
        yield Field("metadata", value, is_incidental=is_imported and key == "cwd")
        if not (is_imported and key in _OWN_KEYS):
            yield Field("metadata", key)


def of_claim(claim: Claim) -> Iterator[Field]:
    """A text that was made of the parts says nothing more, and its capitals would mislead."""
    if claim.text != f"{claim.subject}'s {claim.attribute} is {'not ' * claim.negated}{claim.value}":
        yield Field("", claim.text)
    yield Field("subject", claim.subject, is_name=claim.subject[:1].isupper() or not claim.subject.isascii())
    yield Field("attribute", claim.attribute)
    yield Field("value", claim.value, is_name=claim.value_type in ("person", "company"))
