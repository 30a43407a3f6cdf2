"""Whether a text goes on about someone without naming them."""

import re

from everwhen.naming import cues
from everwhen.naming.text import Text

_THIRD = re.compile(r"(?<!其)[他她](?![们們])|\b[Éé]l\b")
_SECOND = re.compile("[你您]")


def has_third_person(written: str) -> bool:
    text = Text(written)
    keys = {word.key for word in text.words}
    return bool(_THIRD.search(written)) or any(keys & cues.THIRD_PERSONS[language] for language in text.languages)


def speaks_of_owner(written: str) -> bool:
    return "用户" in written or "用戶" in written or any(word.key in cues.OWNERS for word in Text(written).words)


def has_second_person(written: str) -> bool:
    return bool(_SECOND.search(written)) or any(word.key in cues.SECOND_PERSONS for word in Text(written).words)
