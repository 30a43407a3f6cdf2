"""Tells which of the four languages a text is in, by its small words."""

import re
from typing import Literal

Language = Literal["en", "de", "es", "zh"]

HAN_CHARACTER = re.compile("[\u4e00-\u9fff]")

_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 600
_SMALL_WORDS: dict[Language, str] = {
    "en": (
        "the i is are my our and to of for with that it you we have has at on this from be not now what how they he "
        "she do can just been your s lives works thanks please"
    ),
    "de": (
        "der die das den dem ich ist sind mein meine meinen unser unsere und zu von für mit dass wir habe hab hat "
        "haben nicht jetzt ein eine einen auf bei im nach noch auch bitte danke heute gestern morgen bin sie du mir "
        "zum zur vom ab aus wird wohnt arbeitet heißt neue neuer neues kein keine schon wie mal geschickt raus"
    ),
    "es": (
        "el la los las yo es son mi mis nuestro nuestra y de del para con que por una un en soy tengo tiene ahora "
        "está estoy se al hoy ayer gracias hola vivo vive trabajo trabaja muy pero nos hace desde llevo dos "
        "mudé mudó mudado mudamos mudaron vivimos trabajamos empecé dejé nací uní llamo gusta gustan encanta hablo"
    ),
}
_MARKERS = {language: frozenset(words.split()) for language, words in _SMALL_WORDS.items()}
_LETTERS: dict[Language, re.Pattern[str]] = {
    "de": re.compile(r"[äöüß]|ung\b|\bge[a-z]{3,}t\b"),
    "es": re.compile("[ñ¿¡áíóú]|\\b(?:me|se) (?:he |ha )?\\w{2,20}(?:é|ado)\\b"),
}


# The possessives are left out: "my sister met Oren" does not tie the speaker to Oren.
_SELF: dict[Language, re.Pattern[str]] = {
    "en": re.compile(r"\b(?:I|i|[Mm]e|[Ww]e|us)\b"),
    "de": re.compile(r"(?i)\b(?:ich|mich|mir|wir|uns)\b"),
    "es": re.compile(
        r"(?i)\b(?:yo|me|nos|he|soy|estoy|tengo|fui|vi|estuve|(?!aquí|allí|café|josé)\w{3,20}(?:é|í|[aei]mos))\b"
    ),
    "zh": re.compile("我(?!的)"),
}


def speaks_of_self(sentence: str, language: Language) -> bool:
    return bool(_SELF[language].search(sentence))


def language_of(text: str) -> Language:
    """English unless another language has more evidence."""
    sample = text[:_SAMPLE].lower()
    words = set(_WORD.findall(sample))
    votes = {language: 2 * len(markers & words) for language, markers in _MARKERS.items()}
    for language, letters in _LETTERS.items():
        if votes["en"] < 4 and letters.search(sample):
            votes[language] += 1
    best = max(votes, key=votes.__getitem__)
    if not sample.isascii() and len(HAN_CHARACTER.findall(sample)) > 2 * votes[best]:
        return "zh"
    return best
