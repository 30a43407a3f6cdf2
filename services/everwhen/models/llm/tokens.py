"""How many tokens a text takes, without the model's tokenizer."""

import re

_MARKS = r"!-/:-@\[-`{-~"
_CJK = r"\u3040-\u9fff"
# Tokenizers hardly merge across these: up to three digits or Chinese or Japanese characters, a word, a run of marks.
# A word is not `\w+`, which would break at each vowel sign of Hindi or Thai.
_PIECE = re.compile(rf"\d{{1,3}}|[{_CJK}]{{1,3}}|[^\s\d{_MARKS}{_CJK}]+|[{_MARKS}]{{2,}}|[{_MARKS}](?=\s)")


def estimate(text: str) -> int:
    """Errs high: English takes about four bytes a token, and Chinese three. Some models take a token for each digit."""
    digits = sum(map(str.isdigit, text))
    return (len(text.encode(errors="replace")) - digits) // 3 + digits + 16


def fewest(text: str) -> int:
    """Errs low."""
    return len(_PIECE.findall(text))
