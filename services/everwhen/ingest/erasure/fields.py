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
_PREPOSITIONS = {"company": "at", "place": "in"}


class Field(NamedTuple):
    """`name` is empty for the item's text. With `is_name`, it holds a name and nothing else."""

    name: str
    text: str
    is_name: bool = False
    is_incidental: bool = False
    """A program has noted it, so a name in it need not be what the item is about."""
    kind: str = ""
    """What it names, if that is known: a person, a company or a place."""

    @property
    def wording(self) -> str:
        """A value is put within a sentence, which tells its kind, and where a capital says more than at the start."""
        if self.name == "value" and self.kind in _PREPOSITIONS:
            return f"{_PREPOSITIONS[self.kind]} {self.text}"
        is_lone_value = self.name in ("value", "metadata") and self.text.isalpha() and not self.is_name
        return f"is {self.text}" if is_lone_value else self.text


def of_episode(episode: Episode) -> Iterator[Field]:
    is_imported = IMPORTED_FROM in episode.metadata
    yield Field("", episode.text)
    yield Field("speaker", episode.speaker, is_name=True, kind="person")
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
    """A text that was made of the parts says nothing more, and its capitals would mislead.

    Parts that were read from a text say nothing more either: a reader takes "Blanco" for a person by its capital.
    """
    is_made = claim.text == f"{claim.subject}'s {claim.attribute} is {'not ' * claim.negated}{claim.value}"
    text = "" if is_made else claim.text
    yield Field("", text)
    is_given = not claim.extracted and claim.subject not in text
    is_name = is_given and (claim.subject[:1].isupper() or not claim.subject.isascii())
    yield Field("subject", claim.subject, is_name=is_name, kind=claim.subject_type * is_given)
    yield Field("attribute", claim.attribute)
    if claim.value not in text:
        yield Field("value", claim.value, is_name=claim.value_type == "person", kind=claim.value_type)
