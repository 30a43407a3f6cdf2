"""Judges answers by exact match: which of a slot's values do they state? No model takes part."""

import re
from collections import defaultdict
from collections.abc import Iterable

from everwhen.evaluation.decay.scenario import Day, Slot
from everwhen.evaluation.system_under_test import Recalled
from everwhen_client import Fact


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.?!])\s+|\n", text)


class Judge:
    """Knows every value that has been stated so far, and the chatter, which names values without asserting them."""

    def __init__(self) -> None:
        self._values: dict[Slot, set[str]] = defaultdict(set)
        self._chatter: dict[str, set[str]] = defaultdict(set)
        self._truth: dict[Slot, str] = {}

    def follow(self, day: Day) -> None:
        for each in day.conversations:
            if each.statement:
                self._values[each.statement.slot].add(each.statement.value)
            else:
                self._chatter[each.customer].update(_sentences(each.message))
        for correction in day.corrections:
            self._values[correction.slot].add(correction.right)
        self._truth = dict(day.truth)

    def _named(self, slot: Slot, text: str) -> set[str]:
        return {value for value in self._values[slot] if re.search(rf"\b{re.escape(value)}\b", text, re.IGNORECASE)}

    def _asserted(self, slot: Slot, text: str) -> set[str]:
        own = (sentence for sentence in _sentences(text) if slot.customer in sentence)
        chatter = self._chatter[slot.customer]
        # A memory may put the speaker's name before what was said.
        kept = (each for each in own if each not in chatter and each.partition(": ")[2] not in chatter)
        # What a change is "from" is marked as past.
        return {value for sentence in kept for value in self._named(slot, re.sub(r"\bfrom .+? to ", "", sentence))}

    def values_of(self, slot: Slot, fact: Fact) -> set[str]:
        if fact.negated:
            return set()
        is_about = (fact.subject or "").casefold() == slot.customer.casefold()
        if is_about and fact.value and (fact.attribute or "").casefold() == slot.attribute:
            return self._named(slot, fact.value) or {fact.value}
        return (is_about and self._named(slot, fact.value or "")) or self._asserted(slot, fact.text)

    def are_right(self, slot: Slot, facts: Iterable[Fact]) -> bool:
        """The facts that the memory holds true give the current value, and no other. A disputed one counts too."""
        return {value for fact in facts for value in self.values_of(slot, fact)} == {self._truth[slot]}

    def is_right(self, slot: Slot, context: Iterable[Recalled]) -> bool:
        """The context gives the current value unmarked, and marks every other as outdated or disputed."""
        found, is_clean = False, True
        for item in context:
            values = self.values_of(slot, item.fact) if item.fact else self._asserted(slot, item.text)
            found |= self._truth[slot] in values and not (item.outdated or item.disputed)
            is_clean &= item.outdated or item.disputed or values <= {self._truth[slot]}
        return found and is_clean
