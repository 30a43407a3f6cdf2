"""The shape of what one language knows about attributes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Vocabulary:
    """Words are spelt as the language spells them, and parted by commas."""

    # By the attribute's English name. True synonyms only: an alias puts two facts in one slot.
    aliases: dict[str, str]
    # Nouns, in the singular, that have one value at a time however they are qualified: "monthly hosting price".
    heads: str
    # Words that pick one out of several: "favourite".
    selectors: str
    # Words that allow several values whatever the head: "previous address".
    spoilers: str


def listed(words: str) -> list[str]:
    return [word.strip() for word in words.split(",") if word.strip()]
