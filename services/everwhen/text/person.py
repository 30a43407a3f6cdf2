"""Whether a text speaks of whoever says it."""

import re

from everwhen.text.languages import language_of

# The country, and the numeral of "in Phase I".
_LOOKALIKES = re.compile(r"\bUS\b|(?<=\w )[A-Z][a-z]{1,20} I\b(?!')")
_PRONOUN = re.compile(
    r"(?<![a-zäöüß@.-])(?:i|we|me|us|my|ours?|mine|myself|ourselves|ich|wir|mich|mir|uns|(?:mein|unser)(?:e[mnrs]?)?"
    r"|nos|conmigo|(?:nuestr|nosotr|mí)[oa]s?)(?![^\W\u4e00-\u9fff]|[-.@]\w)|(?<![自忘])我(?!国)|咱们",
    re.IGNORECASE,
)
# Assistants write of the owner so.
_THE_USER = re.compile(
    r"^(?:(?:The u|U)ser(?:'s)? |(?:Der|Die) (?:Nutzer|Benutzer|User)(?:in)? [a-z]|(?:El usuario|La usuaria) (?!de)"
    r"|用户[的住在是对有喜不现已会])|\bthe user's "
)
_SPANISH = re.compile(
    r"\b(?:yo|mis?|mí|he|hemos|soy|somos|estoy|estamos|tengo|tenemos|puedo|podemos|voy|vamos|sigo|fui)\b", re.IGNORECASE
)
# Spanish leaves the subject out. Such a verb counts only where it opens the sentence: "trabajo" is a noun too.
_SPANISH_VERB = re.compile(
    r"(?:(?:ahora|actualmente|también|ya|no|todavía|ayer|desde [\w ]{1,25}?|hace \w+ \w+),? ){0,3}"
    r"(?:(?:viv|resid|trabaj|habl|estudi|us|utiliz|pag|gan|cobr|com|beb|tom|odi|am|ador|detest|necesit|fum|toc|practic"
    r"|gestion|lider|llev|vend|acept|aprend|deb|corr|pes|cocin|enseñ|alquil|prefier|jueg|conduzc|dirij|quier|padezc"
    r"|acab)o|\w{2,20}[aei]mos|nací|vendí|dejé|empecé|cambié)\b",
    re.IGNORECASE,
)


def is_first_person(text: str) -> bool:
    """Singular or plural: by a pronoun, by the form of a verb, or as "the user"."""
    text = _LOOKALIKES.sub(" ", text.replace("’", "'"))
    if _PRONOUN.search(text) or _THE_USER.search(text) or _SPANISH_VERB.match(text):
        return True
    return language_of(text) == "es" and bool(_SPANISH.search(text))
