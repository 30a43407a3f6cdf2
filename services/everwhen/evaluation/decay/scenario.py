"""Invents the desk's days. The same size and seed always give the same days.

The sentences in `wording.json` were written by a model that had not seen the code that reads them. Keep it so: mend
that code from other examples, or replace the whole file.
"""

import json
import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple

from everwhen.evaluation.decay.values import BYSTANDER, GIVEN_NAMES, draw_value
from everwhen_client.errors import invalid

START = datetime(2025, 3, 3, tzinfo=UTC)
WORDING = json.loads(files(__package__).joinpath("wording.json").read_bytes())
ATTRIBUTES = tuple(WORDING["attributes"])

# The chance that a slot changes on a day; and of the changes, the shares that arrive late, and that are mistaken.
_CHANGES, _LATE, _MISTAKEN = 0.08, 0.2, 0.12
# The shares of the other conversations that name a value without asserting it, and that state another attribute.
_LOOK_ALIKES, _SIDE_FACTS = 0.15, 0.01

# Each stem is shared by several customers, whose names therefore look alike.
_STEMS = "Fennwerk Marea Oakhollow Tessaly Brightmoor Korvane Lindqvar Pellagro Quarrin Sundera Vantorre Wexcombe"
_TRADES = "Logistics Marine Textiles Metals Foods Freight Timber Optics Shipping Minerals"


@dataclass(frozen=True)
class Size:
    customers: int = 15
    days: int = 30
    conversations: int = 6_000


SMALL = Size(3, 8, 240)


class Slot(NamedTuple):
    customer: str
    attribute: str

    @property
    def question(self) -> str:
        return str(WORDING["attributes"][self.attribute]["question"]).format(customer=self.customer)


@dataclass(frozen=True)
class Statement:
    """`sentence` is how it would be filed, and its conversation is how it was said."""

    slot: Slot
    value: str
    sentence: str


@dataclass(frozen=True)
class Conversation:
    """An analyst's message and an assistant's reply. One that arrives late has an earlier `at` than its day."""

    id: str
    at: datetime
    customer: str
    analyst: str
    message: str
    reply: str
    statement: Statement | None = None
    side_fact: str | None = None


@dataclass(frozen=True)
class Correction:
    slot: Slot
    wrong: str
    right: str
    since: datetime


@dataclass(frozen=True)
class Day:
    """`truth` is what follows from all that has arrived by its end. `corrected` slots owe their value to a reviewer."""

    number: int
    conversations: list[Conversation]
    corrections: list[Correction]
    truth: Mapping[Slot, str]
    corrected: frozenset[Slot]


@dataclass
class _History:
    values: dict[datetime, str] = field(default_factory=dict)
    mistake: tuple[int, Correction] | None = None
    corrected_at: datetime | None = None

    @property
    def current(self) -> str:
        return self.values[max(self.values)]


class Scenario:
    def __init__(self, size: Size, seed: int) -> None:
        names = [f"{stem} {trade}" for trade, stem in product(_TRADES.split(), _STEMS.split())]
        if not 1 <= size.customers <= len(names):
            raise invalid("customers", f"must be from 1 to {len(names)}")
        if size.days < 1:
            raise invalid("days", "must be at least 1")
        # Every slot is stated once on day 1, and each day has room for twice the changes that are to be expected.
        slots = size.customers * len(ATTRIBUTES)
        if size.conversations < (needed := slots + size.days * math.ceil(2 * _CHANGES * slots)):
            raise invalid("conversations", f"must be at least {needed} for so many customers and days")
        self._size, self._draw = size, random.Random(seed)
        self._customers = sorted(names[: max(size.customers, 3 * len(_STEMS.split()))])[: size.customers]
        self._histories = {Slot(*pair): _History() for pair in product(self._customers, ATTRIBUTES)}
        self._analysts = self._draw.sample(GIVEN_NAMES.split(), 6)

    def days(self) -> Iterator[Day]:
        """To be gone through once."""
        for number in range(1, self._size.days + 1):
            numbers = range(self._held_by(number - 1), self._held_by(number))
            ids = (f"c{each}" for each in numbers)
            corrections = [mended for slot in self._histories if (mended := self._correction(slot, number))]
            waiting = {slot for slot, past in self._histories.items() if past.mistake} | {c.slot for c in corrections}
            changing = [s for s in self._histories if number == 1 or (s not in waiting and self._chance(_CHANGES))]
            held = [self._change(slot, number, next(ids)) for slot in changing[: len(numbers)]]
            held += [self._chatter(number, each) for each in ids]
            self._draw.shuffle(held)
            truth = {slot: past.current for slot, past in self._histories.items()}
            corrected = (slot for slot, past in self._histories.items() if past.corrected_at == max(past.values))
            yield Day(number, held, corrections, truth, frozenset(corrected))

    def _held_by(self, day: int) -> int:
        """How many conversations there have been by the end of a day."""
        slots = len(self._histories)
        return slots + (self._size.conversations - slots) * day // self._size.days if day else 0

    def _chance(self, share: float) -> bool:
        return self._draw.random() < share

    def _moment(self, day: int) -> datetime:
        return START + timedelta(days=day - 1, hours=8, microseconds=self._draw.randrange(10 * 3600 * 10**6))

    def _value(self, attribute: str, *unlike: str) -> str:
        return draw_value(self._draw, attribute, *unlike)

    def _say(self, templates: list[str], customer: str = "", value: str = "") -> str:
        blanks = {
            "customer": customer,
            "value": value,
            "other": self._value(BYSTANDER),
            "number": self._draw.randint(100, 9999),
        }
        return self._draw.choice(templates).format(**blanks)

    def _conversation(self, name: str, at: datetime, customer: str, message: str, **stated: Any) -> Conversation:
        analyst, reply = self._draw.choice(self._analysts), self._say(WORDING["replies"])
        return Conversation(name, at, customer, analyst, message, reply, **stated)

    def _change(self, slot: Slot, day: int, name: str) -> Conversation:
        past, words = self._histories[slot], WORDING["attributes"][slot.attribute]
        is_late = day > 2 and self._chance(_LATE)
        at = self._moment(max(2, day - self._draw.randint(1, 6)) if is_late else day)
        before = [past.current] if past.values else []
        value = past.values[at] = self._value(slot.attribute, *before)
        if before and not is_late and self._chance(_MISTAKEN):
            right = self._value(slot.attribute, value, *before)
            past.mistake = day + self._draw.randint(1, 3), Correction(slot, value, right, at)
        said = self._say(words["talk"], slot.customer, value)
        opener, closer = ([self._say(WORDING[part])] * self._chance(0.3) for part in ("openers", "closers"))
        statement = Statement(slot, value, self._say(words["sentences"], slot.customer, value))
        return self._conversation(name, at, slot.customer, " ".join([*opener, said, *closer]), statement=statement)

    def _correction(self, slot: Slot, day: int) -> Correction | None:
        past = self._histories[slot]
        if past.mistake is None or past.mistake[0] != day:
            return None
        correction, past.mistake = past.mistake[1], None
        past.values[correction.since], past.corrected_at = correction.right, correction.since
        return correction

    def _chatter(self, day: int, name: str) -> Conversation:
        customer, attribute, at = self._draw.choice(self._customers), self._draw.choice(ATTRIBUTES), self._moment(day)
        if self._chance(_SIDE_FACTS):
            said = self._say(WORDING["side_facts"], customer)
            return self._conversation(name, at, customer, said, side_fact=said)
        look_alikes = WORDING["attributes"][attribute]["look_alikes"]
        templates = look_alikes if self._chance(_LOOK_ALIKES) else WORDING["chatter"]
        return self._conversation(name, at, customer, self._say(templates, customer, self._value(attribute)))
