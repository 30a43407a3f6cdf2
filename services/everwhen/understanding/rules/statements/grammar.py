"""A language's data, compiled."""

import re
from dataclasses import dataclass

from everwhen.understanding.rules.statements.language import Language, Rewrites

_MACRO = re.compile(r"\{([a-z_]+)\}")
_SLOTS = {"s": "(?P<s>.{1,70}?)", "v": "(?P<v>.+?)", "a": "(?P<a>.{1,50}?)", "q": "(?P<q>.+?)", "x": ".{1,50}?"}
_SYMBOLS = {
    "price": "[€$£¥]|eur|usd|gbp|chf|cny|rmb",
    "share": "%",
    "size": "[kmgt]i?b|m²|m2|qm|ml",
    "weight": "[mkµ]?g|mcg|lbs?",
    "length": "[kcm]?m",
    "duration": "ms|min|s",
    "temperature": "° ?[cf]?",
}
_DIGITS = r"\d++(?:[.,]\d++| \d{3}(?!\d))*+"
# Chinese characters are letters to `\b`, so a word's edge is told by Latin letters and digits alone.
# No word lies within an address or a path.
_START, _END = r"(?<![0-9a-zà-ÿ_@/-])(?<![a-z]\.)", r"(?![0-9a-zà-ÿ_@]|[-./][a-z])"
_NO_LETTER = r"(?<![a-zà-ÿ])"

Pattern = re.Pattern[str]


@dataclass(frozen=True)
class Rule:
    relation: str
    event: bool
    denies: bool
    pattern: Pattern


class Grammar:
    def __init__(self, language: Language) -> None:
        self.language = known = language
        self.gap = known.gap
        units = {name: "|".join(filter(None, (known.units.get(name), _SYMBOLS.get(name)))) for name in known.units}
        self._macros = known.macros | _SLOTS | {"digits": _DIGITS, "unit": "|".join((_SYMBOLS | units).values())}
        self.units = {
            name: self._word(pattern, start=_NO_LETTER, end=r"(?![a-zà-ÿ])")
            for name, pattern in (_SYMBOLS | units).items()
        }

        self.doubts = self._word(known.doubts)
        self.change_words, self.additions = self._word(known.change_words), self._word(known.additions)
        self.since, self.until = self._word(known.since), self._word(known.until)
        self.event_time = self._word(known.event_time)
        self.spellings, self.word_order = self._rewrites(known.spellings), self._rewrites(known.word_order)
        self.dated_tenses = self._rewrites(known.dated_tenses)
        self.negations = [(self._word(pattern), replacement) for pattern, replacement in known.negations]
        self.rules = [
            Rule(relation.lstrip("^!"), "^" in relation, "!" in relation, self._plain(pattern))
            for relation, pattern in known.rules
        ]

        self.article = self._plain(f"(?:{known.articles}|{known.indefinite}){known.gap}")
        self.indefinite, self.vague = self._word(known.indefinite), self._word(known.vague)
        self.qualifiers = self._word(known.qualifiers)
        self.adverbs = self._plain(f"{known.gap}(?:{known.adverbs})$")
        self.lead_in = self._plain(f"(?:^|{known.gap})(?:(?:{known.lead_ins}) ?){{1,4}}$")
        self.possessives = [self._plain(pattern) for pattern in known.possessives]
        self.synonyms = [(self._plain(pattern), name) for name, pattern in known.synonyms.items()]
        self.single_nouns, self.plural_nouns = self._word(known.single_nouns), self._word(known.plural_nouns)
        self.word_nouns = self._word(known.word_nouns)
        self.label = self._word(f"(?:{known.labels}) ?$", end="")
        self.adjectives = {name: self._word(pattern) for name, pattern in known.adjectives.items()}
        self.professions, self.ranks = self._word(known.professions), self._word(known.ranks)
        self.traits, self.pets = self._word(known.traits), self._word(known.pets)

        self.schedule_verbs, self.adding_verbs = self._word(known.schedule_verbs), self._word(known.adding_verbs)
        self.verbs = self._word(f"{known.schedule_verbs}|{known.adding_verbs}|{known.other_verbs}")
        self.past, self.finite = self._word(known.past), self._word("{finite}")

        amount = r"(?:[€$£¥] ?|(?:eur|usd|chf|gbp) ?|[+-])?{number}(?:(?:[ /:-]|{range}){number}){0,6}(?: ?{unit})?"
        self.amount = self._word(amount, start=r"(?<![0-9a-zà-ÿ_.@/#-])", end=r"(?![0-9a-zà-ÿ_@]|[-.][a-z0-9])")
        self.time = self._word("(?:{day}|{clock})(?:{link}(?:{day}|{clock}))*")
        self.day, self.clock = self._word("{day}"), self._word("{clock}")
        self.recurring = self._word("{recurring}(?:{link}{recurring})*")
        self.per, self.purpose = self._word("{per}"), self._word("{purpose}")
        self.limit, self.pronoun = self._word("{limit}"), self._word("{pronoun}")
        self.guessed_verbs, self.single_words = self._word(known.guessed_verbs), self._word(known.single_words)
        self.adding_words = self._word(known.adding_words)
        self.no_subject, self.second_verb = self._word(known.no_subject), self._word(known.second_verb)
        self.person, self.no_home = self._plain("{person}"), self._plain("{no_home}")
        self.bills, self.regions = self._word("{bill}"), self._plain("{region}")
        self.common, self.relational = self._plain("{common}"), self._plain("{relational}")
        self.calendar, self.frequency = self._plain("{calendar}"), self._plain("{frequency}")
        self.dealings, self.occasions = self._word("{dealing}"), self._plain("{occasion}")
        self.numbered, self.needing = self._plain("{numbered}"), self._word("{needing}")
        self.conjunction = self._word("{conjunction}")
        self.year = self._plain(r"(?<!\d)(?:19|20)\d\d(?!\d)|\bQ[1-4]\b|{day}")

    def _expanded(self, pattern: str) -> str:
        return _MACRO.sub(lambda name: f"(?:{self._expanded(self._macros[name[1]])})", pattern)

    def _plain(self, pattern: str) -> Pattern:
        return re.compile(self._expanded(pattern), re.IGNORECASE)

    def _word(self, pattern: str, start: str = _START, end: str = _END) -> Pattern:
        if not self.gap and start == _START:
            start, end = r"(?!(?<=[0-9a-z])[0-9a-z])", end and r"(?!(?<=[0-9a-z])[0-9a-z])"
        elif not self.gap and start != _NO_LETTER:
            end = r"(?!(?<=[0-9a-z])[0-9a-z]|[-.@][a-z0-9])"
        return self._plain(f"{start}(?:{pattern}){end}")

    def _rewrites(self, rewrites: Rewrites) -> list[tuple[Pattern, str]]:
        return [(self._plain(pattern), replacement) for pattern, replacement in rewrites]
