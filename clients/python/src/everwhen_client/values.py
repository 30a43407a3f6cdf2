"""Building blocks of the client's results."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar, overload

T = TypeVar("T")

if sys.version_info >= (3, 11):
    from enum import StrEnum as StrEnum
else:
    from enum import Enum

    class StrEnum(str, Enum):
        __str__ = str.__str__
        __format__ = str.__format__  # type: ignore[assignment]


class FrozenDict(dict[str, T]):
    """Read-only, and still a dict to `json`, `pickle` and `dataclasses.asdict`."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("results are read-only")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


@dataclass(frozen=True)
class Notice:
    """Says that an answer was given without something, such as "vectors", and why."""

    missing: str
    message: str


@dataclass(frozen=True, eq=False)
class Results(Sequence[T]):
    """A sequence with something to say about itself. It equals any list or tuple of the same items."""

    items: tuple[T, ...]
    notices: tuple[Notice, ...]

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        return list(self.items[index]) if isinstance(index, slice) else self.items[index]

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)

    def __eq__(self, other: object) -> bool:
        return self.items == tuple(other) if isinstance(other, Results | list | tuple) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.items)

    def __add__(self, other: Iterable[T]) -> list[T]:
        return [*self, *other]

    def __radd__(self, other: Iterable[T]) -> list[T]:
        return [*other, *self]


class FrozenList(tuple[T, ...]):
    """A tuple that also equals a list of the same items."""

    def __eq__(self, other: object) -> bool:
        return super().__eq__(tuple(other) if isinstance(other, list) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return super().__hash__()
