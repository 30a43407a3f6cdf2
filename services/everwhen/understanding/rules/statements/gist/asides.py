"""The words around a statement: those that add nothing, and those that keep it from being asserted."""

import re

from everwhen.understanding.rules.statements.gist import words
from everwhen.understanding.rules.statements.gist.names import CAPITALISED

_IDIOMS = re.compile(rf"(?i) ?\b(?:{words.IDIOMS})\b")
_REQUEST = re.compile(
    r"(?i)\b(?:(?:can|could|would) you (?:please )?(?:note|record|remember|log|jot down) that "
    r"|(?:can|could) you (?:please )?(?=(?:note|record|log|mark|put|set|update|change|switch|flag|enter) ))"
    r"([^.?!\n]{1,240})\?"
)
# A colon before a bare value or "it's" introduces no quotation.
_ANSWER = re.compile(
    rf": (?=(?:(?:it's|they're|risk|\d{{1,5}} [A-Z])[^.:\n]{{0,60}}|(?:{words.GRADES})(?: risk)?"
    rf"|{CAPITALISED} {CAPITALISED})(?:\.|$))"
)
# Nor does one after a label for the speaker's own news.
_LABEL = re.compile(rf"(?:^|(?<=[.!?] ))(?i:{words.LABELS})( (?:on|about|for|re)(?: {CAPITALISED}){{1,4}})?: ")

_NOT_ASSERTED = re.compile(
    r"n't|(?<!that)'d\b|[?\"]|\b(?:we|they)'ll\b|\bfell through\b|\bone of\b(?! our § risk)|\bin case\b|\band sold it\b"
    r"|^(?:please )?(?:is|are|was|does|do|did|has|have|can|check|confirm|verify|find|review(?! 's)|see|make sure|anyone"
    r"|which|where|what|who(?! owns ¤))\b|\bto (?:be )?(?:confirm|verif|check|establish|show|know|approv|do\b)"
    r"|\b(?:is|are|have|has|set|agreed|decided|approved) to (?:be|become|move|operate|trade)\b|\bcan (?!be \w+(?:ed"
    r"|nd))"
    r"|, (?:right|correct|then .*)$|\bback then\b"
    # "once the documents arrive"
    r"|\bonce (?!(?:\S+ ){0,4}(?:\w+ed|came|was|were|had|got|went)\b)"
)
_HAPPENED = re.compile(
    r"\b(?:\w{2,}[a-df-z]ed|agreed|was|were|had|got|went|came|took|rang|spoke|met|saw|dug|ran|sent|found|done|off)\b"
)


def _outside_names(found: re.Match[str]) -> str:
    """ "Overnight Freight" is a name."""
    capitals = sum(word[0].isupper() and word != "I" for word in found[0].split())
    capitals += bool(re.match(r" [A-Z][a-z]", found.string[found.end() :]) and " " not in found[0].strip())
    is_inner = found[0].startswith(" ") and found.string[found.start() - 1] not in ".!?:"
    is_a_name = capitals > (not is_inner) if found[0].strip()[0].isupper() else False
    return found[0] if is_a_name else ""


def without_idioms(text: str) -> str:
    """A request to take note is no question, and "in case anyone asks" no condition."""
    text = _LABEL.sub(lambda label: f"Re{label[1]}, " if label[1] else "", text.replace("’", "'"))
    return _IDIOMS.sub(_outside_names, _REQUEST.sub(r"\1.", _ANSWER.sub(", ", text)))


def is_in_doubt(marked: str) -> bool:
    return bool(words.DOUBTS.intersection(marked.split()) or _NOT_ASSERTED.search(marked))


def is_harmless(before: str, aside: str, after: str) -> bool:
    """Whether a clause beside the statement leaves it standing. `before` and `after` are what joins it on.

    A reason, or a report of what happened, may have any words. Anything else may be a frame: "worst case, ...".
    """
    is_reason = {before.strip(), aside.strip().partition(" ")[0]} & words.REASONS or {"so", "confirms-that"} & {
        *after.split()
    }
    return bool(is_reason or _HAPPENED.search(aside) or (words.KNOWN | words.OPENERS).issuperset(aside.split()))
