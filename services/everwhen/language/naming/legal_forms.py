"""The legal form after a company's name."""

import re

# Short forms count only with their capitals: "sa" and "se" are words.
_FORM = re.compile(
    r"""
    (?:,?[ ]|[-_]) (?P<form>
        (?i: (?:gmbh|ag|ug|se)[ ]?(?:&|und|\+)[ ]?co\.?[ ]?(?:kg|kgaa|ohg) | g?gmbh | kgaa | ohg | gbr | e\.[ ]?[vk]
           | (?:(?:co|pty|pvt|pte)\.?,?[ ]?)?(?:ltd|limited(?![ ][a-z])) | inc | incorporated | corp | corporation
           | l\.?l\.?[cp] | plc | s\.[ ]?[al]\.?[ ]de[ ]c\.?v | s\.[ ]?[al](?:\.u)? | s\.?r\.?l | s\.?a\.?r\.?l
           | s\.a\.s | s\.p\.a | ltda | [bn]\.v | ag )
        | KG | UG | SE | SA | SL | SAS | BV | NV | AB | ASA? | Oy | Co | Limited
    ) (?![^\W_]) \.?
    """,
    re.VERBOSE,
)
_SYNONYMS = {"incorporated": "inc", "corporation": "corp", "limited": "ltd"}


def _key(found: re.Match[str]) -> str:
    letters = re.sub(r"\W|und", "", found["form"].lower())
    return _SYNONYMS.get(letters, letters)


def form_at(text: str, at: int) -> tuple[str, int]:
    """The key of the form that begins at this place, and its end."""
    return (_key(found), found.end()) if (found := _FORM.match(text, at)) else ("", at)


def split(name: str) -> tuple[str, str]:
    """A name without its legal form, and that form's key."""
    for found in _FORM.finditer(name):
        if found.start() and found.end() == len(name):
            return name[: found.start()].rstrip(" &"), _key(found)
    return name, ""
