"""The shape of what one language knows about comparing, beyond what `statements` knows.

`classes` maps blank-parted tags to blank-parted words. In a word, "_" is a blank, "(a|b)" gives a choice and "~" stands
for each of the language's `endings`. A word may be in several classes. The tags:

stop      says nothing by itself                 place     a preposition of place
light     too common to be a topic               link      says only that a subject has a value: "uses", "is on"
verb      ends the subject                       many      a verb whose objects add up: "likes"
article   what follows is no verb                a         an indefinite article
self      the first person                       kin       tells one person from another: "sister"
now       hints at a change                      change    states one
end       states that something stopped          not       denies
also      says that a value joins another        hedge     a wish, a guess, hearsay or a former state
role      has one holder at a time               takeover  a role changes hands
day       a weekday or month                     passing   depends on the day it was said: "today"
nth       an ordinal                             sole      admits nothing else: "only"
able      permits, and so excludes nothing       whole     only keeps a Chinese word from being cut
over      surely ends a habit or a role          ousts     its object loses a role to its subject
settled   a state that was reached, and ends the one before
about:T   speaks of topic T, which has one value at a time
is:G:M    state M, which excludes the rest of G  only:G    narrows a statement to one case among those of G
"""

from collections.abc import Callable
from dataclasses import dataclass

from everwhen.understanding.rules.statements.language import Rewrites


@dataclass(frozen=True)
class Vocabulary:
    code: str
    endings: str
    classes: dict[str, str]
    # Of a folded word.
    stem: Callable[[str], str]
    # Whole phrases of greeting, thanks and assent, and the words that may only pad them.
    pleasantries: str
    padding: str

    # The rest are regular expressions. Those for the sentence as written heed case.
    # Other wordings of the very same thing. Merges rest on these, so none may lose meaning.
    respellings: Rewrites
    # Take out a negation that surely denies the whole sentence.
    negations: Rewrites
    # What makes the reach of a negation or an adverbial unsure: further clauses, quantifiers, infinitives.
    intricate: str
    # A leading phrase of time or place (group 1) and the rest (group 2).
    fronted: str

    # For the sentence's key, which is folded and has its numbers in digits.
    # Times of day, with the groups `hour`, `minute`, `early`, `late`, `night`, and those of `clock.OFFSETS`.
    clocks: tuple[str, ...]
    # What shows a bare number to be a time of day.
    at: str
    # Phrases of time that mean the same wherever they stand.
    adverbials: str
    # Name the value that is given up (`old`), in a change from it to `new`, and beside its substitute.
    changes: tuple[str, ...]
    instead: str

    # For two sentences that differ in one span. These are matched against folded words, and are folded themselves.
    # Nouns of which a subject has one value: "size", "shift".
    scales: str
    # Words that exclude one another. Blanks part the members of a series, and "|" the words for one member.
    series: tuple[str, ...]
    frequency: str
    # Verbs that say only that a subject has a scale's value, and those that say where a thing is kept.
    holding: str
    placed: str
    # What has one complement at a time, and what has several, besides the verbs tagged `many`.
    single: str
    several: str
    # What shows that a number is the one amount of something: "remaining", "discount".
    counted: str
    # What lets a state stand beside its opposite: it is past, still to come, or true in part.
    unsettled: str
    # For a sentence that tells of a change. Words that only report it, and those that lead to the new value.
    reporting: str
    towards: str
    # What shows that the new value may play another part than the old: a start, and an end that was extended.
    lengthened: str
    # Blank-parted, and no expression. They turn an adjective into its opposite.
    denying_prefixes: str
    prefers: str
    # What makes a date the one limit of something, rather than one occasion of several.
    bounded: str
    # What marks a subject as a person, and what shows an amount to be a difference: "by 5%".
    persons: str
    difference: str
