"""A language's data, compiled."""

import re
from collections import defaultdict
from typing import NamedTuple

from everwhen.text.names.words import listed
from everwhen.understanding.rules.statements.language import Language, rows

Pattern = re.Pattern[str]
_SLOTS = {"s": "(?P<s>.{1,70}?)", "v": "(?P<v>.+?)", "a": "(?P<a>.{1,50}?)", "q": "(?P<q>.+?)", "x": ".{1,50}?"}
_SHARED = {
    "digits": r"\d++(?:[.,]\d++| \d{3}(?!\d))*+",
    "verbs": "{schedule_verbs}|{adding_verbs}|{other_verbs}",
    "time": "(?:{day}|{clock})(?:{link}(?:{day}|{clock}))*",
    "habit": "{recurring}(?:{link}{recurring})*",
    "label": "{labels} ?$",
    # A bracket qualifies a value, unless it is part of a name: "Frankfurt (Oder)".
    "aside": r"[(（](?!(?-i:[A-ZÀ-Þ][\w.]*+ ?){1,3}[)）]).*",
    "name": r"(?-i:[A-ZÀ-Þ][\w.-]*+(?: [A-ZÀ-Þ][\w.-]*+){0,2})",
    "article": "(?:{articles}|{indefinite}){gap}",
    "adverb": "{gap}{adverbs}$",
    "lead_in": "(?:^|{gap})(?:{lead_ins} ?){1,4}$",
    "year": r"(?<!\d)(?:19|20)\d\d(?!\d)|\bQ[1-4]\b|{day}",
}
# A language may leave these out.
_EMPTY = dict.fromkeys(("city", "modifier", "guessed_verbs", "talk no subject", "talk circumstance"), "(?!)")
# These may match within a word.
_UNBOUNDED = listed("article adverb lead_in year person no_home common relational calendar occasion")
_SYMBOLS = {
    "price": "[€$£¥]|eur|usd|gbp|chf|cny|rmb",
    "share": "%",
    "size": "[kmgt]i?b|m²|m2|qm|ml",
    "weight": "[mkµ]?g|mcg|lbs?",
    "length": "[kcm]?m",
    "duration": "ms|min|s",
    "temperature": "° ?[cf]?",
}
_AMOUNT = r"(?:[€$£¥] ?|(?:eur|usd|chf|gbp) ?|[+-])?{number}(?:(?:[ /:-]|{range}){number}){0,6}(?: ?{unit})?"
# Chinese characters are letters to `\b`, so a word's edge is told by Latin letters and digits alone.
# No word lies within an address or a path.
_START, _END = r"(?<![0-9a-zà-ÿ_@/-])(?<![a-z]\.)", r"(?![0-9a-zà-ÿ_@]|[-./][a-z])"
_UNSPACED_EDGE = r"(?!(?<=[0-9a-z])[0-9a-z])"


class Rule(NamedTuple):
    relation: str
    event: bool
    denies: bool
    pattern: Pattern


class Grammar:
    """Each word class is an attribute: the pattern for one of its words, compiled at its first use."""

    def __init__(self, language: Language) -> None:
        self.language, self.gap, self.capitals_name = language, " " * (language.code != "zh"), language.code != "de"
        units = {name: f"{language.classes[f'unit {name}']}|{symbols}" for name, symbols in _SYMBOLS.items()}
        self._classes = (
            _EMPTY | language.classes | _SLOTS | _SHARED | {"gap": self.gap, "unit": "|".join(units.values())}
        )
        self._classes["state"] = "|".join(self._group("value ").values())
        self.units = {name: self.plain(f"(?<![a-zà-ÿ])(?:{unit})(?![a-zà-ÿ])") for name, unit in units.items()}
        end = r"(?![0-9a-zà-ÿ_@]|[-.][a-z0-9])" if self.gap else rf"{_UNSPACED_EDGE}(?![-.@][a-z0-9])"
        self.amount = self.plain(rf"(?<![0-9a-zà-ÿ_.@/#-]){_AMOUNT}{end}")
        self.rewrites: dict[str, list[tuple[Pattern, str]]] = defaultdict(list)
        for stage, _, rewrite in (row.partition(": ") for row in rows(language.rewrites)):
            pattern, _, replacement = rewrite.partition(" →")
            compiled = (self.word if stage == "negation" else self.plain)(pattern)
            self.rewrites[stage].append((compiled, replacement.strip().replace("_", " ")))
        lines = (line.split(": ", 1) for line in rows(language.rules))
        self.rules = [Rule(name.lstrip("^!"), "^" in name, "!" in name, self.plain(pattern)) for name, pattern in lines]
        self.synonyms = {name: self.plain(pattern) for name, pattern in self._group("noun ").items()}
        self.adjectives = {name: self.word(pattern) for name, pattern in self._group("value ").items()}
        self.talk = {name: self.plain(pattern) for name, pattern in self._group("talk ").items()}

    def _group(self, prefix: str) -> dict[str, str]:
        return {name.removeprefix(prefix): each for name, each in self._classes.items() if name.startswith(prefix)}

    def __getattr__(self, name: str) -> Pattern:
        if name not in self._classes:
            raise AttributeError(name)
        pattern = self.__dict__[name] = (self.plain if name in _UNBOUNDED else self.word)(self._classes[name])
        return pattern

    def rewritten(self, stage: str, text: str) -> str:
        for pattern, replacement in self.rewrites[stage]:
            text = pattern.sub(replacement, text)
        return text

    def plain(self, pattern: str) -> Pattern:
        return re.compile(self._expanded(pattern), re.IGNORECASE)

    def word(self, pattern: str) -> Pattern:
        start, end = (_START, _END) if self.gap else (_UNSPACED_EDGE, _UNSPACED_EDGE)
        return self.plain(f"{start}(?:{pattern}){end}")

    def _expanded(self, pattern: str) -> str:
        return re.sub(r"\{([a-z_]+)\}", lambda name: f"(?:{self._expanded(self._classes[name[1]])})", pattern)
