"""The ways in which a name is given its value: in settings, code, command lines, markup and sentences.

A form is what stands between the name and the value, and perhaps what must stand before the name.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from everwhen.importers.masking import names, values
from everwhen.importers.masking.names import Name
from everwhen.importers.masking.values import FUNCTION_WORDS, Place, Span, is_code, is_secret, is_technical

# A value is judged by its first characters, so that the work for each name is bounded.
_JUDGED = 256
_AROUND = 80

_LETTERS = "¡-¬®-ɏ€"
# Printable characters but for quotes, commas, semicolons and backslashes.
_BARE = rf"[!#-&(-+\--:<-\[\]-_a-~{_LETTERS}]"
_IN_SENTENCE = rf"[!#-&(-_a-~{_LETTERS}]"
_QUOTED = (
    r"""(?:"(?P<double>(?:[^\n"\\]|\\[^\n]){1,2048}+)"|'(?P<single>[^\n']{1,2048}+)'|`(?P<code>[^\n`]{1,512}+)`"""
    r"""|\\"(?P<escaped>[^\n"\\]{1,512}+)\\"|[“„‘‚«»「『](?P<curly>[^\n“”‘’«»」』]{1,256}+)[“”‘’«»」』]"""
    r"""|\*\*(?P<bold>[^\s*]{1,256}+)\*\*)"""
)
_ONLY_QUOTED = r"[^\s\S]"
_GAP = r"[ \t]{0,40}+"
# Also as pasted JSON has them.
_BREAK = r"(?:\s|\\[nr]){0,80}+"
_CLOSE = r"(?:\\?[\"'`])?"
_WORD = r"(?:[^\s,;:.!?，。]|[:.](?=\S)){1,64}+"
_MEMBER = re.compile(r"\b(?:self|this|cls)\.\w+\Z")
# A name as in a program's help, another flag, or a call.
_NO_ARGUMENT = re.compile(r"[A-Z]{,10}|[A-Z_-]*(?:[_-]|PASS|TOKEN|SECRET)[A-Z]*|--?[a-z-]+(?:\d*|=.*)|[a-z_]{3,}\(.*")
_VARIABLE = re.compile(r"(?i:[a-z_]*(?:pass(?:word|wd)?|pwd?)_?\d)")
_OF_A_DESCRIPTION = re.compile(
    r"\b(?:pass\w*|user\w*|characters?|letters?|digits?|least|very|never|always|still|string|value|same|which|you|we)\b"
    r"|\b(?:please|bitte|nie|niemals|muss|mindestens|zeichen|debe|nunca|mínimo|caracteres)\b|^\w+(?:ed|ing|ly)\b"
)
_OF_A_FORM = re.compile(r"(?i)pass|wort|contraseña|character|zeichen|\b(?:enter|must|required|invalid|too)\b|^\D*[.?]$")
_GERMAN_NOUNS = re.compile(r"(?i:pflicht|sache|feld|standard|geschichte|schrott|unsinn|quatsch|ung|heit|keit)$")


class _Found(NamedTuple):
    name: Name
    value: str
    before: str = ""
    """The text before the name."""
    link: str = ""
    is_quoted: bool = False
    after: str = ""


@dataclass(frozen=True)
class _Form:
    """The patterns are compiled when they are first needed, which most processes never do."""

    link: str
    judge: Callable[[_Found], bool]
    before: str = ""
    bare: str = _BARE
    """A character of a value without quotes."""
    end: str = ""
    """What must follow the value."""

    @cached_property
    def from_name(self) -> re.Pattern[str]:
        odd = r"""|(?P<odd>[,;\\"'`](?=[!-~]{7}))""" if self.bare != _ONLY_QUOTED else ""
        value = f"(?:{_QUOTED}|(?P<bare>{self.bare}{{1,{_JUDGED}}}+){odd})"
        return re.compile(f"(?P<link>{self.link}){value}(?={self.end})", re.I)

    @cached_property
    def to_name(self) -> re.Pattern[str]:
        return re.compile(f"(?:{self.before})\\Z", re.I)


def _setting(found: _Found) -> bool:
    return is_secret(found.value, found.name, Place.SETTING)


def _string(found: _Found) -> bool:
    """Several words in quotes are a passphrase, unless they are a form's label or message."""
    is_value = " " not in found.value or (found.is_quoted and not _OF_A_FORM.search(found.value))
    return is_value and is_secret(found.value, found.name, Place.STRING)


def _talk(found: _Found) -> bool:
    name, value = found[:2]
    return _string(found) if " " in value else not is_code(value, name) and is_secret(value, name, Place.TALK)


def _assigned(found: _Found) -> bool:
    """PASSWORD=word is a setting, but "password: required" is talk, and `password = word` is code."""
    name, value = found[:2]
    ends_line = found.link.strip() == ":" and found.after[:1] in ("", "\n", "\r")
    is_setting = name.word.isupper() and (found.link == "=" or name.kind == "secret" or ends_line)
    is_setting = is_setting or "\n" in found.link
    if found.is_quoted:
        is_phrase = " " in value and ("=" in found.link or name.word.isupper() or name.word.lower() == "passphrase")
        return _setting(found) if is_setting or is_phrase else _string(found)
    if is_setting and not re.search(r"[.(\[]", value) and (found.link == "=" or not is_code(value, name)):
        return _setting(found)
    if _is_variable(found):
        return False
    if found.link == "=" and re.fullmatch("[A-Za-z]+", found.value) and not re.search(r"[(,]\s*\w+\Z", found.before):
        return found.after[:1] not in (",", ")", ":") and _setting(found)
    # A line of YAML. A type in Python is shorter, or has capitals.
    is_entry = ends_line and re.search(r"(?:^|\n)[ \t-]*[\w.-]+\Z", found.before)
    return _talk(found) or bool(is_entry and re.fullmatch(r"[a-z]{6,}", found.value) and _setting(found))


def _is_variable(found: _Found) -> bool:
    """As in `self.password = new1` and `login(password=password2)`."""
    if "=" not in found.link or not found.value.isidentifier() or values.is_scrambled(found.value):
        return False
    is_in_code = found.link != "=" or re.search(r"[(,] ?\w+\Z", found.before)
    return bool(_MEMBER.search(found.before) or (is_in_code and _VARIABLE.fullmatch(found.value)))


def _passphrase(found: _Found) -> bool:
    """Words that fill the rest of the line and make no sentence."""
    words = found.value.split()
    fewest = 3 if found.name.word.isupper() or found.name.word.lower() == "passphrase" else 4
    is_list = fewest <= len(words) <= 12 and all(word.isalpha() and word.islower() and len(word) > 2 for word in words)
    is_password = found.name.kind == "password" and not found.name.is_ambiguous
    return is_list and is_password and FUNCTION_WORDS.isdisjoint(words) and not _OF_A_DESCRIPTION.search(found.value)


def _element(found: _Found) -> bool:
    """In "login <password> host</p>", the name is a placeholder and no tag."""
    closing = re.search(r"</([\w:.-]+)", found.after)
    is_closed = closing and re.search(rf"<{re.escape(closing[1])}(?: |$)", found.before)
    words = found.value.split()
    is_label = len(words) > 1 and (not found.value.islower() or FUNCTION_WORDS.intersection(words))
    return bool(is_closed) and not is_label and _setting(found)


def _argument(found: _Found) -> bool:
    """A word after a flag is its value in a command, but not in "use --password instead"."""
    if _NO_ARGUMENT.fullmatch(found.value) or not _setting(found):
        return False
    earlier = "".join(found.before.rpartition("\n")[2].split()[-2:-1])
    is_command = (earlier or re.match(r"\s*(?:[-\\\n]|$)", found.after)) and not earlier.endswith((",", ".", ":"))
    is_sure = found.is_quoted or "=" in found.link or values.is_unusual(found.value)
    return is_sure or bool(is_command and not {earlier.lower(), found.value.lower()} & FUNCTION_WORDS)


def _stated(found: _Found) -> bool:
    """After "the password is", a word counts if quotes, capitals or hyphens set it apart from the sentence."""
    value, name = found.value, found.name
    if found.is_quoted:
        is_quoted_code = found.after.startswith("`") and is_code(value, name)
        return not (is_quoted_code or is_technical(value)) and is_secret(value, name, Place.STRING)
    if _talk(found):
        return True
    if name.kind != "password" or name.is_ambiguous or len(value) < 6 or not _string(found) or is_technical(value):
        return False
    parts = re.split("[-_]", value)
    is_phrase = len(parts) > 2 and all(map(str.isalpha, parts)) and not FUNCTION_WORDS.intersection(parts)
    has_capital = value.rstrip("!").isalpha() and not value.islower() and not value.isupper()
    # German writes every noun so, but "lautet" is followed by nothing else than the thing itself.
    is_noun = value.istitle() and re.search(r"\b(?:ist|war)\b", found.link) and _GERMAN_NOUNS.search(value)
    is_named = "lautet" in found.link and value.isalpha() and value not in ("anders", "gleich", "folgendermaßen")
    ends_clause = re.match(r"[\"'`*]*(?:[.,;!)\r\n]|$| (?:and|und|y) )", found.after)
    return bool((is_phrase and value.islower()) or (ends_clause and ((has_capital and not is_noun) or is_named)))


def _stated_in_chinese(found: _Found) -> bool:
    """Latin letters that end the clause are no part of the sentence."""
    ends_clause = not re.match(r"[ \t]?\w", found.after) and not is_technical(found.value)
    return _string(found) if found.is_quoted or ends_clause else _talk(found)


_CHANGED = "(?:set|reset|changed?|updated?|rotated?)"
_QUALIFIER = "(?:for|of|to|on|at|in|i|we|you|für|von|vom|zu[mr]?|de[lrs]?|im|para|en|du)"
_QUALIFIED = rf"(?: \([^()\n]{{1,40}}\)| {_QUALIFIER}(?: {_WORD}){{1,6}}?|(?<=ña|ve) \w{{1,20}}+)?"
_IS = (
    rf"(?:['’]s| (?:(?:(?:is|was|has been|got) )?(?:now )?{_CHANGED} to|is|was|will be|should be"
    r"|(?:wurde|ist|habe ich) (?:geändert )?(?:auf|zu)|ist|war|lautet|lautete|heißt"
    r"|es|era|será|sería|(?:cambió|ha cambiado) a|(?:ahora|nueva|actual) es|est|é))"
    r"(?: (?:now|still|just|currently|actually|simply|jetzt|nun|noch|immer|übrigens|aktuell|wie folgt|ahora)){0,2}"
)
_FORMS = (
    _Form(rf"{_CLOSE}(?:{_GAP}[:=]{_GAP}| is )", _passphrase, bare=r"(?:[^\W\d_]| )", end=r"[.,]?(?:[\r\n}]|$)"),
    # --password S, -storepass S, ["--token", "S"], and the same as items of a YAML list.
    _Form(r"=|[ \t]|[ \t]\\\r?\n\s{0,40}+", _argument, before=r"(?<![\w\\-])--?(?!no-|ask-)\w[\w.-]*"),
    _Form(rf"[\"'],{_BREAK}|{_CLOSE}\r?\n{_GAP}- ", _argument, before=r"(?:[\"']|- )--\w[\w.-]*"),
    # NAME=S, "name": "S", env["NAME"] = "S", name: str = "S", and YAML's value on the next line.
    _Form(
        rf"(?:\\?[\"'`]\]?|\*\*)?(?:: ?(?:&?str|string)(?= ?=))?{_GAP}(?::=|=>|\?=|[:=：])(?:\*\*)?{_GAP}"
        rf"(?:[|>][+-]?\r?\n{_GAP})?",
        _assigned,
    ),
    # ENV NAME S, and other commands and files that set a variable without a sign.
    _Form(
        r"[ \t]{1,40}+",
        lambda found: found.value.lower() not in FUNCTION_WORDS and _setting(found),
        before=r"(?:(?-i:\b(?:ENV|[Ss]et[Ee]nv|setx|set -[gxU]+)|#define)|\bconfig(?:ure)? set)[ \t]+[\w./:-]+"
        r"|\bmachine \S+\s+login \S+\s+password|(?:^|\n)[ \t]*requirepass|\bset requirepass",
    ),
    # SQL's PASSWORD 'S', define("NAME", "S") and setPassword("S").
    _Form(r" ", _string, before=r"(?-i:\bPASSWORD)|\b(?:with|encrypted|login) password", bare=_ONLY_QUOTED),
    _Form(r"[\"'], ?", _string, r"(?:define|env|environ\.get|set\w*|put)\([\"'][\w.-]+", _ONLY_QUOTED, end=r"\)"),
    _Form(r"\(", _string, before=r"(?:\b(?:set|with)\w+|\.password)", bare=_ONLY_QUOTED, end=r"\)"),
    # <password>S</password>, and <entry key="password">S</entry>.
    _Form(
        r"(?:[\"']?(?: [^<>\n]{0,120}+)?)(?<!/)>\s{0,40}+(?:<!\[CDATA\[)?",
        _element,
        before=r"<[\w:.-]+|<(?:property|entry|param|parameter|setting|string|item|variable) (?:name|key)=[\"'][\w:.-]+",
        bare=r"(?:(?!\]\]>)[^\n<])",
        end=r"(?:\]\]>)?\s{0,40}+</",
    ),
    # A name and a value side by side, in XML, and then in YAML, JSON, HCL and XML's attributes.
    _Form(
        rf"(?:</[\w-]{{1,20}}>|[\"'](?: [^<>\n]{{0,80}}+)?>){_BREAK}<(?:value|string|param-value)>",
        _setting,
        before=r"(?:name|key)(?:>|=[\"'])[\w:.-]+",
        bare=r"[^\s<]",
        end="</",
    ),
    _Form(
        rf"{_CLOSE},?(?: +#[^\n]{{0,80}}+)?{_BREAK}(?:type=\"\w{{1,20}}\" )?"
        rf"{_CLOSE}(?:parameter)?value{_CLOSE}{_GAP}[:=]{_GAP}",
        _setting,
        before=rf"(?:name|key){_CLOSE}[ \t]*[:=][ \t]*{_CLOSE}[\w:./-]+",
    ),
    # A row of a Markdown table.
    _Form(rf"[`*]{{0,2}}{_GAP}\|{_GAP}", _talk, before=r"\|[\w `*.-]+", bare=r"[^\s|]", end=rf"{_GAP}\|"),
    # Sentences.
    _Form(rf"{_QUALIFIED}{_IS}:?\s{{1,4}}+", _stated, bare=_IN_SENTENCE),
    _Form(rf"{_QUALIFIED} (?:to|auf|zu|a|por) ", _stated, before=rf"\b(?:{_CHANGED}|änder|setz|cambi|hab|hat)[^.\n]*"),
    _Form(
        r"(?:[（(][^\n()（）]{1,20}[)）])? ?(?:[已经现在就还也被我]{0,4}"
        r"(?:是|为|為|(?:[修更]?改|[设設][置定]?|重置|更新|[换換])[成为為]了?)[:：]?|は) ?",
        _stated_in_chinese,
        bare=_IN_SENTENCE,
    ),
    _Form(rf"{_QUALIFIED}(?::\s{{1,4}}+| [-–—] )", _talk, bare=_IN_SENTENCE),
    # "Log in with password S", where nothing but the value's looks says that it is one.
    _Form(
        r" |(?<=[码碼令钥])",
        lambda f: bool(f.name.is_pin or re.fullmatch(r"(?=.*\d)(?=.*[a-z])[^=:/(\[]+", f.value)) and _talk(f),
        before=r"(?<![\w-])(?:\w+-)?[^\W\d_]+",
    ),
)
# "S is my password", "use S as the password", and a pair that has its value first.
_VALUE_FIRST = re.compile(
    rf"(?<!\S)[\"'`]?([!-~{_LETTERS}]{{4,}}?)[\"'`]? (?:is|as|ist|als|es|como) "
    r"(?:(?:the|my|our|your|das|meine?|unser|la|mi) )?(?:(?:new|neue|neues|nueva|wifi|admin|root) )?\Z"
    rf"|(?:- |\{{\s*)\"?value\"?: ?[\"']?(\S{{4,}}?)[\"']?,?\s+\"?(?:name|key)\"?: ?[\"']?\Z",
    re.I,
)
_GOES_ON = re.compile(r"[\w#$%^&*!@~(\[{=-]", re.A)
_NO_WORD = re.compile(r"(?<!\S)(?![A-Za-z][a-z]{0,12}+[.,]?(?!\S))\S{6}")
_MAY_BE_FIRST = re.compile(r"(?<=[^ ]{4}) (?:[iae]s|ist|als|como) (?:\w+ ){0,2}\Z|value", re.I)
_TABLE = re.compile(r"^(?=.*\|)(.*+)\n(?=.*\|)[ \t|:-]++\r?((?:\n(?=.*\|).*+)++)", re.M)
_CELL = re.compile(r"(?:^[ \t]*+\|?|\|)[ \t]*+(?P<quote>`|\*\*)?(?P<value>(?:\\\||[^|\n])*+)", re.M)


def table_columns(text: str) -> Iterator[Span]:
    """In Markdown. The first column may hold labels, if the table's head is a row like the others."""
    for table in _TABLE.finditer(text) if "|" in text else ():
        head = [names.of_label(cell["value"].rstrip("`* \t\r")) for cell in _CELL.finditer(table[1])]
        for row in re.compile(".+").finditer(text, *table.span(2)):
            for name, cell in zip(head, _CELL.finditer(text, *row.span()), strict=False):
                start, value = cell.start("value"), cell["value"].rstrip().removesuffix(cell["quote"] or "")
                is_quoted = bool(cell["quote"]) or values.is_unusual(value)
                if name and (_talk if name is head[0] else _string)(_Found(name, value, is_quoted=is_quoted)):
                    yield Span(start, start + len(value), name.kind)


def named_values(text: str) -> Iterator[Span]:
    done = 0
    # A token is long and no plain word, so a text of plain words has none, however often it speaks of them.
    for word_end, end in names.ends_in(text, with_tokens=bool(_NO_WORD.search(text))):
        if end > done and (name := names.name_at(text, word_end, end)) and (span := _value_of(text, name)):
            done = max(done, span.end)
            yield span


def _value_of(text: str, name: Name) -> Span | None:
    earliest = max(name.start - _AROUND, 0)
    for form in _FORMS:
        if not (match := form.from_name.match(text, name.end)) or not form.to_name.search(text, earliest, name.end):
            continue
        group, at = match.lastgroup or "bare", match.end("link")
        start, end = match.span(group)
        # What looked like a closing quote may be within the value.
        is_open = not form.end and (group in ("bare", "odd") or _GOES_ON.match(text, match.end()))
        run = values.run_at(text, at) if is_open and not (name.is_ambiguous and match["link"].isspace()) else ""
        # Long keys have no odd marks, and minified code has no blanks.
        run = "" if name.kind == "secret" and len(run) > 40 else run
        is_variables = match["link"] == "=" and name.word.isupper() and run[:1] not in "\"'" and not is_code(run, name)
        if (is_variables or values.is_scrambled(run)) and len(run) < _JUDGED - 8 and is_secret(run, name, Place.TALK):
            return Span(at, at + len(run), name.kind)
        if group in ("bare", "odd") and end - start < 4 and 8 <= len(run) <= 32:
            group, end = "bare", start + len(run)
        elif group == "bare" and not form.end:
            end = start + len(_trimmed(match[group]))
        around = text[start:end], text[earliest : name.end], match["link"], group != "bare", text[end : end + _AROUND]
        if group != "odd" and form.judge(_Found(name, *around)):
            if (
                group == "bare"
                and end > start + _JUDGED - 8
                and (rest := re.compile(f"{form.bare}*+").match(text, start))
            ):
                end = start + len(_trimmed(rest[0]))
            return Span(start, max(end, start + len(run)) if group == "bare" else end, name.kind)
    # Most names have neither a verb nor a value before them, which is far quicker to see.
    if _MAY_BE_FIRST.search(text, earliest, name.start) and (first := _VALUE_FIRST.search(text, earliest, name.start)):
        is_given = is_secret(first[2], name, Place.SETTING) if first[2] else _talk(_Found(name, first[1]))
        return Span(*first.span(2 if first[2] else 1), name.kind) if is_given else None
    return None


def _trimmed(value: str) -> str:
    """Without the next parameter of a URL, and what closes the sentence or the tag around it."""
    return re.split(r"&\w+=|</|\\n", value)[0].removesuffix("/>").rstrip(".,;:?)]} \t\r")
