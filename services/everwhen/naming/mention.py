"""What the readers of names give, and their reasons for doubt."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Doubt(StrEnum):
    ORDINARY = "It has the name, which is also an ordinary word."
    ELSE = "It has a part of the name, which may mean a place, a company or a thing here."
    LONGER = "It has the name beside or within another, which may be someone else's."
    SIMILAR = "It has a similar name, which may be a nickname or a slip."
    FORM = "It has the name with another legal form, which may be an earlier one or a related company's."
    SHARED = "It has a form of the name that another in this space bears too."
    PART = "It has only a part of the name."


class Finding(NamedTuple):
    """A text concerns the target at `start`. Without a `doubt`, it surely does."""

    doubt: str = ""
    start: int = 0


@dataclass(frozen=True, slots=True)
class Mention:
    """A place where a name, or a part of it, is written.

    Whether a short form is sure depends on the whole space. So a mention `shows` who bears a form, as pairs of the
    form and a word for the bearer, and `needs` the forms that must have one bearer only.
    """

    start: int
    end: int
    doubt: str = ""
    needs: tuple[str, ...] = ()
    shows: tuple[tuple[str, str], ...] = ()
    is_other: bool = False
    """It is someone else's name, and counts only for what it shows."""
    is_whole: bool = False
    is_given_name: bool = False


OWN = "own"
OTHER = "other"
"""The words for the target and for anyone else, as bearers."""
