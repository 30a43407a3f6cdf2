"""Counts tokens without a vocabulary, a little above what the tokenizers of current LLMs count."""

import re

_ENGLISH = re.compile(r"\b(?:the|and|to|of|you|I|it|that|is|for|with|this|my|are|have|your|what|has|from|they|we)\b")
# Each match is about one token. Such vocabularies have most English words whole, and cut other languages finer.
_OTHER = r"[A-Z]{1,2}|[0-9]{1,2}| (?=[0-9\x80-\U0010ffff])| {2,8}| ?[!-/:-@\[-`{-~]|[\0-\x20\x7f]"
_PIECES = {
    True: re.compile(rf" ?[A-Z][a-z]{{1,3}}| [a-z]{{1,7}}|[a-z]{{1,4}}|{_OTHER}"),
    False: re.compile(rf" ?[A-Z][a-z]{{1,2}}| [a-z]{{1,3}}|[a-z]{{1,3}}|{_OTHER}"),
}
# What is no word, such as a key or a hash, falls apart at its runs of consonants.
_CONSONANT = "[b-df-hj-np-tv-xz]"
_UNSPOKEN = re.compile(rf"(?=[jvxq]{_CONSONANT}|{_CONSONANT}[jqx]|{_CONSONANT}{{4}}|[a-z][A-Z]|[A-Z]{{3}}[a-z0-9])")
_ALPHABETS = re.compile("[\xa0-\u017f\u0400-\u045f\u2010-\u2026\u3001\u3002\uff01\uff08\uff09\uff0c\uff1a\uff1f]")
_CJK = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3]")


def estimate(text: str) -> int:
    """The count of a text is the sum of its lines' counts."""
    return sum(map(_of_line, text.split("\n"))) + text.count("\n")


def _of_line(line: str) -> int:
    is_english = 80 * len(_ENGLISH.findall(line)) >= len(line)
    tokens = len(_PIECES[is_english].findall(line)) + len(_UNSPOKEN.findall(line))
    if line.isascii():
        return tokens
    # Any other character is taken to need a token for each of its bytes, which no tokenizer exceeds.
    letters, signs = _ALPHABETS.findall(line), len(_CJK.findall(line))
    size = len(line.encode(errors="replace")) - len(line.encode("ascii", "ignore"))
    return tokens + len(letters) + 2 * signs + size - len("".join(letters).encode()) - 3 * signs
