"""The legal form after a company's name. All spellings of one form share a key, which is stored."""

import re
from collections.abc import Iterable

from everwhen.text.keys.characters import fold

# Each group has the forms that one company may change between, and each form its spellings, the key first.
# A dot must be written. A spelling with capitals is also a word, and in a text counts only with them.
_GERMAN = (
    "gmbh|mbh|ges mbh|gesellschaft mbh|gesellschaft mit beschränkter haftung|gesellschaft mit beschraenkter haftung",
    "ag|a.g|aktiengesellschaft",
    "KG|kommanditgesellschaft",
    "UG|ug (haftungsbeschränkt)|unternehmergesellschaft (haftungsbeschränkt)",
    "ohg|offene handelsgesellschaft",
    "e.v|eingetragener verein",
    *("ggmbh", "kgaa", "gbr", "e.k", "e.U", "e.G", "SE"),
)
_ENGLISH = (
    "ltd|Limited",
    "co ltd|co limited",
    "pty ltd|pty limited",
    "pvt ltd|pvt limited|private limited",
    "pte ltd|pte limited",
    "inc|Incorporated",
    "corp|corporation",
    "llc|limited liability company",
    "llp|limited liability partnership",
    "plc|public limited company",
    "Co",
)
_ROMANCE = (
    "SA|s.a|sociedad anónima|société anonyme",
    "SL|s.l|sociedad limitada",
    *("SAU|s.a.u", "SLU|s.l.u", "SAS|s.a.s", "sa de cv", "sl de cv", "srl", "sarl", "s.p.a", "ltda"),
)
_CHINESE = "有限公司|有限责任公司|有限責任公司", "股份有限公司"
_GROUPS = _GERMAN, _ENGLISH, _ROMANCE, _CHINESE, ("BV|b.v", "NV|n.v"), ("AB",), ("AS", "ASA"), ("Oy",), ("株式会社",)
# These also end other names, and so stay in a name's key: iPhone SE, Denver CO, Plan AB.
_AMBIGUOUS = frozenset({"SE", "Co", "SAS", "BV", "NV", "AB", "AS", "ASA", "Oy"})


def _letters(spelling: str) -> str:
    return "".join(filter(str.isalpha, fold(spelling)))


_FORMS = [(form.split("|"), group) for group in _GROUPS for form in group]
_KEYS = {_letters(each): _letters(spellings[0]) for spellings, _ in _FORMS for each in spellings}
_GROUP_OF = {_letters(spellings[0]): group for spellings, group in _FORMS}
_SPELLINGS = sorted((each for spellings, _ in _FORMS for each in spellings), key=len, reverse=True)
_SPACED = [each for each in _SPELLINGS if each[0].isascii()]
_UNSPACED = "|".join(each for each in _SPELLINGS if each not in _SPACED)
_WORDS = {fold(each) for each in _SPACED if each not in _AMBIGUOUS}


def _pattern(spelling: str) -> str:
    """From three letters on, each may have a dot, as in G.m.b.H."""
    dot = r"(?:\. ?)?" * (len(_letters(spelling)) > 2)
    parts = (
        dot.join(re.escape(each) if each.isascii() else f"[{each}{fold(each)}]" for each in part)
        for part in re.split(r"([. ])", spelling)
    )
    return "".join({r"\.": r"\. ?", r"\ ": r"\.?,? ?"}.get(part, part) for part in parts)


def _in_a_text(spelling: str) -> str:
    pattern = _pattern(spelling)
    if spelling.islower():
        return f"(?i:{pattern})"
    return f"{pattern}|(?i:{pattern})(?! [a-z])" if len(spelling) > 3 else pattern


def _form(patterns: Iterable[str]) -> str:
    """One of them, or a partnership such as "GmbH & Co. KG". After a comma, "A.G." is someone's initials."""
    single = "|".join(patterns)
    partners = (
        r"(?i:(?:&|und|\+) ?co(?:\.?,? ?(?P<kind>kgaa|kg|kommanditgesellschaft|ohg|ltd|limited|inc|llc|llp|plc))?)"
    )
    return rf"(?!(?:(?<=,)|(?<=, ))[aA]\.)(?:(?:(?P<partner>{single}|(?i:se|ug))\.? ?)?{partners}|(?P<single>{single}))"


_IN_TEXT = re.compile(rf"(?:,? |[-_]){_form(map(_in_a_text, _SPACED))}(?![^\W_])\.?|(?<=..)(?P<unspaced>{_UNSPACED})")
_ENDING = _form(_pattern(each.lower()) for each in _SPACED if each not in _AMBIGUOUS)
_IN_KEY = re.compile(rf"(?:(?: |, ?)(?!(?<=[0-9] )kg){_ENDING}|(?<=..)(?P<unspaced>{_UNSPACED}))\Z")
_LONGEST = 80


def _key(found: re.Match[str]) -> str:
    keys = {name: _KEYS[_letters(written)] for name, written in found.groupdict().items() if written}
    return keys.get("single") or keys.get("unspaced") or f"{keys.get('partner', '')}co{keys.get('kind', '')}"


def form_at(text: str, at: int) -> tuple[str, int]:
    """The key of the form that begins at this place of a text, and its end."""
    return (_key(found), found.end()) if (found := _IN_TEXT.match(text, at)) else ("", at)


def split(name: str) -> tuple[str, str]:
    """A name as it is written, without its legal form, and that form's key."""
    for start in range(max(1, len(name) - _LONGEST), len(name)):
        if found := _IN_TEXT.fullmatch(name, start):
            return name[:start].rstrip(" &"), _key(found)
    return name, ""


def split_key(key: str) -> tuple[str, str]:
    """The same for a name's key, which has no capitals to go by."""
    found = _IN_KEY.search(key, max(0, len(key) - _LONGEST))
    return (key[: found.start()].rstrip(" ,"), _key(found)) if found else (key, "")


def forms_among(words: Iterable[str]) -> set[str]:
    """The keys of those folded words that are forms."""
    return {_KEYS[_letters(word)] for word in _WORDS.intersection(words)}


def are_related(first: str, second: str) -> bool:
    """Whether one company may have had both forms, or be a partner in the other. Only partnerships have no group."""
    is_same_group = _GROUP_OF.get(first, _GERMAN) is _GROUP_OF.get(second, _GERMAN)
    return is_same_group or first.startswith(second) or second.startswith(first)
