"""Characters that a person does not see and a model reads: they can hide text, or reorder it.

They are the control characters but for tab and line ends, and what Unicode calls default-ignorable. Emoji and some
scripts are spelt with a few of them, one at a time, and there they stay.
"""

import re
from collections.abc import Callable

_HIDDEN = (
    "\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2028-\u202e"
    "\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    "\U000e0000-\U000e0fff"
)
_SYMBOL = "\xa9\xae\u203c\u2049\u2122\u2139\u2190-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff"
_RIGHT_TO_LEFT = "\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U0001e900-\U0001e95f"
_MONGOLIAN = "\u1820-\u18aa"
_WITHOUT_SPACES = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17b3\u17b6-\u17ff"
_JOINING = f"{_RIGHT_TO_LEFT}\u0900-\u0dff{_WITHOUT_SPACES}{_MONGOLIAN}"
_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
# The only flags that are written in tags. Any other word in them shows as a plain black flag.
_FLAGS = "|".join("".join(chr(0xE0000 + ord(c)) for c in f"{region}\x7f") for region in ("gbeng", "gbsct", "gbwls"))
_SPELLING = (
    f"(?<=\U0001f3f4)(?:{_FLAGS})",
    f"(?<=[{_SYMBOL}])\ufe0f?\u200d(?=[{_SYMBOL}])",
    f"(?<=[{_SYMBOL}])[\ufe0e\ufe0f]",
    "(?<=[0-9#*])\ufe0f(?=\u20e3)",
    f"(?<=[{_JOINING}])[\u200c\u200d]",
    f"(?<=[{_RIGHT_TO_LEFT}])[\u061c\u200e\u200f]|[\u061c\u200e\u200f](?=[{_RIGHT_TO_LEFT}])",
    f"(?<=[{_WITHOUT_SPACES}])\u200b",
    f"(?<=[{_MONGOLIAN}])[\u180b-\u180f]",
    f"(?<=[{_HAN}])[\ufe00-\ufe02\U000e0100-\U000e011f]",
)
_FOUND = re.compile(f"(?=[{_HIDDEN}])(?:(?P<spelling>{'|'.join(_SPELLING)})|[{_HIDDEN}])")


def replaced(text: str, substitute: Callable[[str], str]) -> str:
    return _FOUND.sub(lambda found: found["spelling"] or substitute(found[0]), text)


def removed(text: str) -> str:
    return replaced(text, lambda _: "")
