"""Reads an asserted clause of no known shape.

It says that the holder (¤) has the value (§) now if it is made of words for the attribute alone, and none of them
turns it to the past or to another party.
"""

import re

from everwhen.understanding.rules.statements.gist import words

_ROLE = f"(?:{'|'.join(words.ROLES)})"
_RECORD = r"(?:file|record|records|register|system|books|profile)"
_TELLS = (
    r"(?:ha(?:s|ve) )?(?:shows?|lists?|records|gives|confirms|confirmed|concluded|found|identifie[sd]|indicates?|names"
    r"|places|placed|puts|rates|treats|regards|considers|judged|approved|fixed|set|leaves|brings|brought|assigned"
    r"|established)"
)
# Who tells, where it is on record, and what the holder is called.
_FRAMES = re.compile(
    rf"^(?:(?:{'|'.join(words.TELLERS)}) )+{_TELLS}(?: that)? (?=[¤§]|the |its )"
    rf"|\b(?:on|of|in) (?:the |our )?{_RECORD}\b(?! (?:of|for|on) ¤ (?:is|are) (?:held|at))"
    rf"|(?<=¤ 's ){_RECORD}(?= reads| shows)|(?:its|our) relationship with (?=¤)|\b{_ROLE} (?=¤|risk)"
    rf"|\b(?:is|as|be|remains|become) an? (?P<grade>§(?: risk)?) (?:{_ROLE}|account)\b"
    rf"|(?<=is a )(?:private |limited )?{_ROLE}(?= owned| belonging| based| located| domiciled| whose)"
    rf"|(?<=owned ){_ROLE}$"
    rf"|(?:is|is listed|ranks) (?:among|one of) (?:our|the bank 's) (?P<among>§ risk) (?:{_ROLE}|name|account)s$"
    rf"|^the relationship with (?=¤)|(?<=as a )(?:{_ROLE}) of|(?:the )?{_ROLE} known as"
    r"|\b(?:by virtue of|based on) (?:the|our|its) [^¤§]+$|\bthe bank 's|(?<=risk )associated with|(?<=risk )(?:to"
    r"|for) (?:the bank|us)$|with immediate effect"
)
_ANY_TELLER = re.compile(
    rf"^(?:[^¤§, ]+ ){{1,7}}?(?:{_TELLS}|(?:has )?(?:reveals|judges|moved|made|makes|endorsed|displays|resulted in"
    r"|states|attests|finds|classes|counts|recorded|allocated|altered|upheld|accepted|put|transferred|returned))"
    r"(?: that)? (?=[¤§]|(?:the )?(?:risk|address|owner)|an? (?:§|risk))"
)
_NOT_ALONE = r"\ban? (?!single|sole|new owner)(?:\w+ )?(?:owner|proprietor|shareholder|share|stake|office|base|place)\b"
_PLAIN = r"(?:(?:new|current|present|official|confirmed|sole|single|only|legal|ultimate|registered) )*"
_OWNER = rf"(?:the |its |¤ 's )?{_PLAIN}(?:owner|proprietor|shareholder)"

# What must be found, and what must not.
_RULES = {
    "risk level": (
        r"§(?: (?:risk|aml|rating|level|grade|tier|band|is|as|on|has|,)|$)",
        r"¤ (?:rates?|classif\w+|treat|applies|brings|includes|\w+ed)\b|§ risk of (?!money|financial)|§ profile"
        r"|\brisk to ¤|(?:financial|business) risk",
    ),
    "address": (
        r"(?:^|\b(?:at|to|into|is|as|be|address|from|out of|occupies|uses?|calls|made|make|retains|adopted|reads|got"
        r"|confirmed) |, )§",
        r"^(?!.*\b(?:operat\w+|trad(?:es?|ing)|runs|conducts)\b).*\b(?:from|out)\b|\b(?:we|i|our)\b(?! hold| have"
        r"| confirmed| got)"
        r"|^(?!.*\b(?:address|bas|locat|situat|sited|hous|move|reloc|(?:re)?settled|premises|office|home|seat|operat"
        rf"|trad|business|occup|resid|domicil|reach|contact|registered|headq|places))|{_NOT_ALONE}|\ban address"
        r"|¤ (?:has|uses) offices",
    ),
    "owner": (
        rf"§ (?:, )?(?:(?:who|has|remains?|continues to|is|as|becomes?|became|been|\w+ed as) )*(?:{_OWNER}|owns?"
        r"|(?:holds|has|possesses) (?:all|every|the entire|the whole)|the (?:person|individual|one) who owns"
        r"|(?<!is )to be the owner|completed the purchase"
        r"|(?:assumed|taken|acquired|received|gained|holds|retains) (?:\w+ )?(?:ownership|control))\b"
        r"|§ 's (?:ownership|hands|owned)\b|§ controls ¤|(?:owner|proprietor|shareholder)(?: of ¤)?(?: ,)? §"
        r"|(?:(?:owned|held|bought|acquired) by|belong(?:s|ing) (?:to|is)|(?:hands|ownership|possession) of"
        r"|(?:who owns|owning) ¤ is|vest\w+ in) §"
        r"|(?:owner|proprietor|sole shareholder)\b.*\b(?:is|remains|namely|(?:updated|changed|switched|set|amended"
        r"|¤) to|back as) §"
        r"|^(?:update|change|set|switch) ¤ 's owner to §"
        r"|(?:ownership|share(?:s|holding)?|title)\b.*\b(?:(?:passed|transferred|conveyed) to"
        r"|(?:rests|stays|remains|sits?|lies) with) §",
        rf"{_NOT_ALONE}|¤ (?:has )?(?:owns|holds|bought|acquired|taken|controls)\b"
        r"|^(?!.*\b(?:all|the shares|every|entire|whole|capital)\b).*(?:shares?|equity)\b|\b(?:details|entry|status"
        r"|field) (?:of|for|on) ¤ \w+ (?:held|owned)",
    ),
}
_COMPILED = {attribute: (re.compile(needed), re.compile(barred)) for attribute, (needed, barred) in _RULES.items()}


def gives_value(attribute: str, clause: str, is_lenient: bool) -> bool:
    """With `is_lenient`, anyone or anything may be what tells or causes it."""
    clause = _ANY_TELLER.sub("", clause) if is_lenient else clause
    needed, barred = _COMPILED[attribute]
    rest = " ".join(_FRAMES.sub(r" \g<grade>\g<among> ", clause.replace("-", " ")).split())
    is_plain = all(token in words.PLAIN or token in words.PLAIN_FOR[attribute] for token in rest.split())
    return is_plain and bool(needed.search(rest)) and not barred.search(rest)
