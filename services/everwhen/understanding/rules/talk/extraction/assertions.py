"""What can be told of a turn's words when a model, and not the rules, reads facts from them."""

import re

from everwhen.text.languages import language_of
from everwhen.text.sentences import sentences
from everwhen.understanding.rules.talk.extraction.clauses import asserted_part
from everwhen.understanding.rules.talk.extraction.extractor import CUES
from everwhen.understanding.rules.talk.extraction.prose import blanked

_LONGEST_SENTENCE = 1000
# A model reads any language, so this goes beyond the four.
_ENDING = re.compile(
    r"n['’]t\b|\b(?:no|not|never|left|quit|stopped|ended|sold|lost|gave up|given up|cancell?ed|resigned|retired|fired"
    r"|laid off|moved (?:out|away)|former|ex|used to|outgr[eo]wn?|died|passed away|divorced|broke up|hates?|gone|over"
    r"|nicht|nie|kein\w*|verlassen|gekündigt|aufgehört|aufgegeben|verkauft|beendet|vorbei|weggezogen|ausgezogen"
    r"|gestorben|nunca|dej(?:é|ó|ado|amos)|vend(?:í|ió|ido)|renunci(?:é|ó|ado)|termin(?:é|ó|ado)|murió"
    r"|pas|plus|quitté|vendu|arrêté|non|lasciato|não|deix(?:ei|ou)|niet|geen|inte|ikke|nie|не|нет|değil)\b"
    r"|[不没]|离[开职婚]|辞|卖|停|戒|结束|取消|搬[走离]|去世|ない|ません|辞め|やめ|않|그만",
    re.IGNORECASE,
)


def asserted_text(text: str) -> str:
    """The text with blanks for its code, quotations, questions and recalled memory. Every word keeps its place."""
    text = blanked(text)
    cues = CUES[language_of(text.strip())]
    kept: list[str] = []
    place = 0
    for sentence in sentences(text):
        if cues.hands_over.search(sentence[:_LONGEST_SENTENCE]):
            break
        start = text.index(sentence, place)
        kept += text[place:start], asserted_part(sentence, cues).ljust(len(sentence))
        place = start + len(sentence)
    return "".join(kept).ljust(len(text))


def tells_of_an_end(text: str) -> bool:
    """Whether it has a word of denial or of ending."""
    return bool(_ENDING.search(text))


def is_one_of_several(subject: str) -> bool:
    """Whether it is a relation, such as a friend or a son, that may be someone else each time."""
    return any(cues.one_of_several.search(subject) for cues in CUES.values())
