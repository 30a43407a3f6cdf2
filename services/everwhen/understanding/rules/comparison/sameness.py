"""Whether two sentences are one statement: the same words in the same order, but for how and where a time is given."""

import re
from functools import lru_cache

from everwhen.text.keys import spelling, text_key
from everwhen.understanding.rules.comparison.sentence import Sentence, read

# Other spellings of the very same thing, for the text as it is written. None may lose meaning.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=\w) (?:now|currently|jetzt|derzeit|zurzeit|ahora|actualmente)(?= [a-z])", ""),
        (r"(?<![出发体表实呈展到])现在|(?<![项题节科条盲])目前", ""),
        (r"\b(?:[Ee]very|[Ee]ach) (\w+day)\b", r"on \1s"),
        (r"\b(?:once a day|each day|daily)$", "every day"),
        (r"(\d|euros|dollars|pounds) an? (hour|day|week|month|year)$", r"\1 per \2"),
        (r"(Euro|€) im (Monat|Jahr)$", r"\1 pro \2"),
        (r"\b[Jj]eden (\w+tag|Mittwoch)\b", r"\1s"),
        (r"\b[Tt]odos (los (?:lunes|martes|miércoles|jueves|viernes|sábados|domingos))\b", r"\1"),
        ("(?:(?<=每)个)?(?:星期|礼拜)(?=[一二三四五六日])", "周"),
        ("(每周.|每天)都", r"\1"),
    )
]

_HOUR = r"(?<![\d.:])(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))?"
# For a key. An hour with no half of the day is read on the 24-hour clock, so "at nine" is never 9 p.m.
_CLOCKS = [
    re.compile(pattern)
    for pattern in (
        rf"{_HOUR}(?: o'clock)? ?(?:(?P<early>a\.?m\b\.?|in the morning)|(?P<late>p\.?m\b\.?|in the afternoon))",
        rf"(?<=\bat )(?!\d+\.){_HOUR}(?: o'clock|(?=$|,| (?:on|every|the) ))",
        rf"(?<=\bum )(?P<half>halb )?{_HOUR}(?: uhr(?! \d)|$)(?: (?P<early>morgens)| (?P<late>nachmittags))?",
        rf"(?<=\blas ){_HOUR}(?: de la (?:(?P<early>manana)|(?P<late>tarde))|$|(?=,| (?:el|los) ))",
        rf"(?:(?P<early>早上|上午)|(?P<late>下午))?{_HOUR}(?:(?(minute)|点[整钟]?))(?![\d半一三多:])(?=[\u4e00-\u9fff])",
    )
]
# Phrases of time that mean the same wherever they stand in one clause.
_ADVERBIALS = [
    re.compile(r"\b(?:at|um|a las) \d\d?:\d\d\b,?"),
    re.compile(
        r"\b(?:on \w+days?|every (?:day|morning|evening|night|week|month)|am (?:\w+tag|mittwoch)|\w+tags|mittwochs"
        r"|(?<!de )los (?:lunes|martes|miercoles|jueves|viernes|sabados|domingos))\b,?"
    ),
]
_LONGEST_SUBJECT = 4


def is_same(first: Sentence, second: Sentence) -> bool:
    return not _forms(first).isdisjoint(_forms(second))


@lru_cache(maxsize=4096)
def _forms(sentence: Sentence) -> frozenset[tuple[str, ...]]:
    """The details of its spelling, its phrases of time, and its other words in each order that they may stand for."""
    text, language = sentence.text.rstrip(".。"), sentence.language
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    key = text_key(text)
    for pattern in _CLOCKS:
        key = pattern.sub(_plain_clock, key)
    details = " ".join(sorted(spelling.details(text, key)))
    times, is_inverted = [], False
    # In a second clause, after a denial, or beside another of its kind, a time may belong to one word alone.
    is_simple = not any(word.is_("unsure", "not") and word.text != "," for word in read(text, language).words)
    # After an object it may be the object's: "cancelled the meeting on Monday".
    is_led = any(pattern.match(key) for pattern in _ADVERBIALS)
    timeless = read(_ADVERBIALS[0].sub("", _ADVERBIALS[1].sub("", key)), language)
    has_object = not is_led and timeless.find("article", "indefinite", start=1) is not None
    for pattern in _ADVERBIALS if is_simple and not has_object else ():
        if len(found := list(pattern.finditer(key))) == 1 and "," not in (rest := pattern.sub("", key).strip()):
            is_inverted |= found[0].start() == 0 and language != "en"
            times.append(found[0][0].rstrip(","))
            key = rest
    words = key.split()
    # After a leading phrase, German and Spanish put the verb before the subject.
    places = range(1, _LONGEST_SUBJECT + 2 if is_inverted else 2)
    return frozenset((details, " ".join(times), *words[1:place], *words[:1], *words[place:]) for place in places)


def _plain_clock(match: re.Match[str]) -> str:
    parts = match.groupdict()
    hour = int(parts["hour"])
    if parts.get("late") and hour < 12:
        hour += 12
    elif parts.get("early") and hour == 12:
        hour = 0
    return f"{hour - 1}:30" if parts.get("half") else f"{hour}:{parts['minute'] or '00'}"
