"""How many tokens a text takes, without the model's tokenizer."""

import re

# Tokenizers do not merge across these: up to three digits or Chinese or Japanese characters, a word, a run of marks.
_PIECE = re.compile(r"\d{1,3}|[\u3040-\u9fff]{1,3}|[^\W\d_\u3040-\u9fff]+|[^\w\s]{2,}|[^\w\s](?=\s)")


def estimate(text: str) -> int:
    """Errs high: English takes about four bytes a token, and Chinese three. Some models take a token for each digit."""
    digits = sum(map(str.isdigit, text))
    return (len(text.encode(errors="replace")) - digits) // 3 + digits + 16


def fewest(text: str) -> int:
    """Errs low."""
    return len(_PIECE.findall(text))
