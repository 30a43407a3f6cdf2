"""The shape of what one language knows about statements.

Every string is a regular expression that ignores case and, where words are spaced, matches whole words. `{name}` stands
for the macro of that name. In rules, `{s}` is the subject, `{v}` the value, `{a}` an attribute noun, `{q}` a qualifier
and `{x}` a former value, which is set aside.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

# Stands for the speaker while a sentence is read, so that no speaker's name can change the reading.
SELF = "Xself"

_LOOKAROUND = re.compile(r"\(\?<?[=!][^)]*\)")

Rewrites = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Language:
    code: str
    # What parts words: a blank, or nothing.
    gap: str
    # Common words, parted by blanks, that tell this language from the others.
    markers: str
    # Must define what `grammar` names: `number`, `day`, `clock`, `recurring`, `link` (what joins the parts of a time),
    # `range`, `per`, `purpose`, `limit`, `pronoun`, `bill`, `region` (places that contain towns), `finite` (words that
    # are surely verbs), `common` (what looks like a name and is none), `relational` (predicates such as "insured with"
    # that are left to frames), `person` (how a person's name starts), `no_home` (what is neither a home nor an
    # employer), `conjunction`, `calendar` (what shows that a date comes once), `frequency`, `dealing` (verbs of orders
    # and payments), `needing`, `occasion` (nouns of which one has several, each with its date), `numbered` (what
    # follows a number that is a name); and the templates `ago` and `of`.
    macros: dict[str, str]
    # The text with the first person put into the third, under the given name.
    third_person: Callable[[str, str], str]
    # Contractions and the like, undone before anything else.
    spellings: Rewrites
    # Wishes, conditions, hearsay, the past, and further clauses: any of them gives no statement.
    doubts: str
    # Words such as "now" and "still", which leave the slot as it is.
    change_words: str
    # Words such as "also", which say that the value joins another.
    additions: str
    negations: Rewrites
    # Phrases that date a state's start, its end, and an event. The group `ahead` marks a start that may lie
    # ahead, and `span` a length of time, which the macro `ago` makes a date of.
    since: str
    until: str
    event_time: str
    # Applied once a start is named: "has lived" is then "lives".
    dated_tenses: Rewrites
    # Brings the subject to the front, once change words are gone.
    word_order: Rewrites
    # Pairs of a relation (see `relations`) and a pattern, tried in order. Before the relation, "^" marks an event
    # that sets the state and "!" a verb that denies it.
    rules: tuple[tuple[str, str], ...]

    articles: str
    indefinite: str
    # Pronouns and vague words, which name nothing outside their conversation.
    vague: str
    # What shows that a phrase is no subject, and that a value runs on into another clause.
    no_subject: str
    second_verb: str
    # Where a qualifier starts within a value, and the adverbials that may end a subject.
    qualifiers: str
    adverbs: str
    # What may stand before a value that is a time or an amount, and says nothing.
    lead_ins: str
    # Patterns with the groups `s` (the holder) and `a` (the noun).
    possessives: tuple[str, ...]
    # Nouns that mean a built-in attribute in a sentence, though they are no alias of it.
    synonyms: dict[str, str]
    # Heads of attribute nouns: of one named holder ("dentist"), of several ("sister"), and with one plain word as
    # their value ("status").
    single_nouns: str
    plural_nouns: str
    word_nouns: str
    # Nouns after which a number is a name: "room 4".
    labels: str
    # By the attribute that they are values of.
    adjectives: dict[str, str]
    professions: str
    ranks: str
    # What someone is for a long time, besides a profession.
    traits: str
    pets: str
    # Units of measure by the attribute that they imply, besides the symbols that all languages share.
    units: dict[str, str]

    # Finite verbs for frames: those whose time is single, those whose objects add up, and all others.
    schedule_verbs: str
    adding_verbs: str
    other_verbs: str
    # What a verb that is in no list looks like.
    guessed_verbs: str
    # Words that give a frame's name or day one value at a time: "insured", "meets".
    single_words: str
    # And those that give it several: "certified in".
    adding_words: str
    # Words of a past event, which no frame holds.
    past: str
    # Whether a capital marks a name.
    capitals_name: bool = True


def words(text: str) -> str:
    """A pattern for any of these blank-parted words, in which "_" stands for a blank."""
    longest_first = sorted(text.split(), key=lambda word: -len(_LOOKAROUND.sub("", word)))
    return "(?:" + "|".join(word.replace("_", " ") for word in longest_first) + ")"


def rules(table: str) -> tuple[tuple[str, str], ...]:
    """One rule a line, as "relation: pattern". An indented line goes on with the pattern above it."""
    lines = table.strip().replace("\n    ", "").splitlines()
    return tuple((relation, pattern) for relation, _, pattern in (line.partition(": ") for line in lines if line))
