"""How a holder (¤) and a value (§) must stand to each other in a clause, for each attribute."""

import re

from everwhen.understanding.rules.statements.gist import words

_START = r"(?:^|, |\bthat |\bturns out |\bconfirm(?:s|ed)? )"
_END = r"(?=$| ,| (?:going|starting|effective|in full|as of|for (?:aml|risk|money)))"
_BE = r"(?:is|are|'s|remains?|stays?|becomes?|became|ha(?:s|ve) (?:been|become)|got|gets)"
_DONE = r"(?:[\w-]+ed|put|set|given|sold|bought|taken|found)"
# With "was", only a participle that tells of a change still holds.
_BE_DONE = rf"(?:{_BE}(?: {_DONE})?|(?:was|were) (?!owned|located|based|held|situated|housed|controlled){_DONE})"
_HAS = r"(?:ha(?:s|ve) )?"
_TURNS = (
    r"(?:stands|sits|reads|shows|rests|changed|moved|switched|shifted|passed|transferred|gone|went|comes?|came"
    r"|landed|set)"
)
_LINK = rf"(?:(?:{_BE_DONE}|{_HAS}{_TURNS})(?: (?:up|down|out|back|over))?(?: (?:as|at|to|on))?|to|as|at|,)"
_ON_FILE = r"(?: (?:on|of|in) (?:the |our )?(?:file|record|system|books))?"
_ROLE = "|".join(words.ROLES)


def _as_a_noun(noun: str, value: str = "§") -> list[str]:
    """ "The N of X is V", "X's N is V", and both the other way round."""
    of_holder = (
        rf"(?:{noun}{_ON_FILE}(?: (?:we|i) (?:hold|have))? (?:of|for|on|(?:over )?at|behind|(?:assigned|given) to) "
        rf"(?:the )?¤(?: file)?|¤ 's {noun}){_ON_FILE}"
    )
    return [rf"{of_holder} {_LINK} {value}{_END}", rf"§ (?:{_BE_DONE}(?: as)?|(?:down )?as) (?:the )?{of_holder}{_END}"]


_KIND = r"(?:(?:aml|kyc|overall|current|final|new|customer|client|money[ -]laundering|financial[ -]crime) )*"
_LEVEL = (
    r"(?:assessment|scale|level|rating|grade|grading|class|classification|category|tier|band|bracket|bucket|group"
    r"|status|profile)"
)
_RISK = rf"{_KIND}(?:risk|aml)(?: {_LEVEL})?"
_GRADE = (
    rf"(?:(?:an?|the|our) )?(?:§(?: {_RISK}| {_LEVEL})?(?: (?:{_ROLE}))?|{_RISK} of §|§ risk of "
    rf"(?:money[ -]laundering|financial[ -]crime)|§ level of {_RISK}|§ on (?:our|the) {_RISK})"
)
_AS = rf"(?: (?:up|down|over|out of the (?:\w+ )?\w+|out|back))?{_ON_FILE}(?: (?:as|at|in|into|to|under|on|with))?"
_STANDS = (
    r"(?:falls?|fell|fallen|sits?|is sitting|stands?|lands?|landed|comes?|came|ends up|ended up|counts?|qualifies|poses"
    r"|presents|represents|carries|has|have|holds|goes|went|gone|moved|belongs|scored?|scores|ranks|attracts)"
)
_RATES = (
    r"(?:[\w-]+(?:ed|ing)|rates?|puts?|sets?|marks?|treats?|have|got|gave|given|makes?|class(?:es)?|\w+(?:ers?|ses"
    r"|ies|ds|ms|ts))"
)
_RISK_SHAPES = [
    rf"{_START}¤ (?!(?:has|belongs to) an? § risk (?:{_ROLE}))(?:{_BE_DONE}|{_HAS}{_STANDS}){_AS} {_GRADE}{_END}",
    rf"{_RATES} ¤{_AS} {_GRADE}{_END}",
    rf"{_START}§ is (?:¤ 's (?:confirmed )?{_RISK}|the {_RISK} (?:we've|i've) given ¤){_END}",
    rf"(?:settled|landed|agreed) on § for ¤ 's {_RISK}{_END}",
    rf"{_RISK} (?:of|for) ¤ (?:resulted in|gave|produced) a (?:{_LEVEL} of §|§ {_LEVEL}){_END}",
    rf"(?:§ {_RISK}|{_RISK}(?: of)? §) (?:applies to|{_BE_DONE} (?:to|for)|for|on|(?<=of § )to) ¤(?: is (?:live"
    rf"|active|in place))?{_END}",
    rf"{_START}¤ 's {_RISK} §{_END}",
    *_as_a_noun(_RISK, r"(?:a )?§(?: risk)?"),
]

_WHICH = (
    r"(?:(?:a|an|new|current|present|business|street|physical|main|correct|right|confirmed|registered|trading|head"
    r"|whole) )*"
)
_PLACE = rf"{_WHICH}(?:address|location|premises|offices?|base|home|(?<=new )place|place of business|hq)"
_MOVED = r"(?:moved|relocated|settled|gone|went|shifted|transferred|switched|changed|updated|resides|set up(?: shop)?)"
_ADDRESS_SHAPES = [
    rf"{_START}¤ (?:{_BE_DONE}|can be {_DONE}|{_HAS}{_MOVED})(?: (?:in|over|across))? (?:at|to|into) §{_END}",
    rf"{_START}¤ (?:{_BE} )?(?:operat|trad|work|run|do)\w*(?: (?:its )?business)? (?:from|out of)"
    rf"(?: its {_PLACE} at)? §{_END}",
    rf"{_START}¤ {_HAS}(?:{_MOVED}(?: into)?|has|have|keeps|occupies|taken(?: up)?|gives|lists|confirmed)"
    rf" (?:(?:its|their|the|¤ 's) )?(?:{_PLACE}|{_WHICH}(?:business|operations)) (?:over )?(?:at|to|as|,) §{_END}",
    rf"{_START}¤ (?:occupies §|{_HAS}(?:has|lists|gives|uses|taken|given) § as (?:its|their) {_PLACE}){_END}",
    rf"(?:find|reach|places?|puts?|lists?|shows?|have|got) ¤(?: down| on file)? at(?: the address)? §{_END}",
    rf"§ is (?:where ¤ is(?: based| located)?|home to ¤){_END}",
    rf"{_PLACE} (?:of|for) ¤ , it 's §{_END}",
    *_as_a_noun(_PLACE),
]

_OWNER = r"(?:(?:a new|new|sole|current|registered|legal|rightful|named|proud|controlling|majority) )*"
_OWNER += r"(?:owner|proprietor|(?<=controlling )shareholder|(?<=majority )shareholder)"
_IT = r"(?:all of |the whole of )?¤"
_ALL_OF = r"(?:all (?:of )?the shares|every share|the controlling stake|(?:full |sole )?(?:ownership|control))"
_OWNER_SHAPES = [
    rf"{_START}¤ (?:{_BE_DONE}(?<!sold)(?: over| out)? by|is a (?:{_ROLE}) owned by|is held by"
    rf"|(?:{_BE}|was|got) sold to|belongs to|{_HAS}passed to)(?: (?:a |its )?new owner)? §{_END}",
    rf"{_START}¤ (?:is|{_HAS}(?:come|passed|moved)) (?:in|into|under) (?:the (?:\w+ )?(?:hands|ownership) of §|§ 's "
    rf"(?:hands|ownership)){_END}",
    rf"{_START}¤ (?:is (?:all )?§ 's(?: business| company)?|is the property of §|has § as its {_OWNER}"
    rf"|is under new ownership , with § as {_OWNER}|has a new owner(?: ,| in) §){_END}",
    rf"{_START}¤ {_HAS}changed hands(?: , (?:it 's|went to)| to) §(?: who (?:has|owns) it)?{_END}",
    rf"(?:{_START}|it 's |spoke to )§(?: is the one who| , who| who| that| {_BE_DONE} as the person who)? {_HAS}(?:owns"
    rf"|ended up owning|bought(?: out)?|acquired|purchased|inherited|(?:took|taken) over) {_IT}(?: as "
    rf"(?:its )?owner)?{_END}",
    rf"{_START}§ (?:{_HAS}(?:took|taken) over as {_OWNER} (?:of|at)|is on record as owning) ¤{_END}",
    rf"{_START}they(?:'ve)? sold (?:all of )?¤ to §{_END}|put § down as owning ¤{_END}",
    rf"(?:makes|made) § the {_OWNER} of ¤{_END}|(?:for|on) ¤ (?:names|lists|shows) § as (?:its |the "
    rf"(?:company 's )?){_OWNER}{_END}",
    rf"{_START}¤ (?:got|was|has been) sold , (?:the buyer is §|§ is the (?:one who bought it|{_OWNER}|buyer)){_END}",
    rf"{_START}§ {_HAS}(?:holds|has|(?:took|taken)(?: over)?|assumed|acquired) {_ALL_OF} (?:of|in) ¤{_END}",
    rf"{_ALL_OF} (?:of|in) ¤ (?:{_LINK}|(?:lies|rests|sits) with) §{_END}",
    rf"who owns ¤(?: , (?:it|that) 's| is) §{_END}",
    *_as_a_noun(rf"(?:{_OWNER}|ownership)"),
]

SHAPES = {
    attribute: re.compile("|".join(shapes))
    for attribute, shapes in {"risk level": _RISK_SHAPES, "address": _ADDRESS_SHAPES, "owner": _OWNER_SHAPES}.items()
}
