"""German date phrases."""

from everwhen.text.dates.grammar import (
    SHARED_RULES,
    SHARED_TRIGGERS,
    Homograph,
    Language,
    Words,
    abbreviated,
    numbered,
    parts,
    rule,
    seasons,
    valued,
    word_set,
    words,
)
from everwhen.text.dates.periods import Grain
from everwhen.text.dates.phrases import Meaning, Relation
from everwhen.text.numbers import german_cardinals, german_ordinals


def _inflected(stems: str, **fields: object) -> Words:
    endings = ("e", "em", "en", "er", "es")
    return {stem + ending: fields for stem in stems.split("|") for ending in endings}


_WEEKDAYS = numbered("weekday", "montag dienstag mittwoch donnerstag freitag samstag|sonnabend sonntag")
_TIMES_OF_DAY = ("", "morgen", "vormittag", "mittag", "nachmittag", "abend", "nacht")

_WORDS = {
    "MONTH": numbered(
        "month", "januar|jänner februar märz april mai juni juli august september oktober november dezember"
    )
    | abbreviated(numbered("month", "jan feb mär|mrz apr - jun jul aug sep|sept okt nov dez")),
    # The months that are not also names need no cue.
    "PLAIN_MONTH": numbered("month", "januar februar märz - - - - - september oktober november dezember"),
    "WEEKDAY": {day + time: fields for day, fields in _WEEKDAYS.items() for time in _TIMES_OF_DAY},
    "SHORT_WEEKDAY": abbreviated(numbered("weekday", "mo di mi do fr sa so")),
    "WEEKEND": words("wochenende|wochenendes", weekend=True),
    "SEASON": seasons("frühling|frühlings|frühjahr|frühjahrs", "sommer|sommers", "herbst|herbstes", "winter|winters"),
    "QUARTER": numbered("quarter", "q1 q2 q3 q4"),
    "NEAR_DAY": words("heute|heute morgen", unit=Grain.DAY, shift=0)
    | words("gestern|gestern morgen|letzte nacht|vergangene nacht", unit=Grain.DAY, shift=-1)
    | words("vorgestern|vorgestern morgen", unit=Grain.DAY, shift=-2)
    | words("vorvorgestern", unit=Grain.DAY, shift=-3)
    | words("morgen", unit=Grain.DAY, shift=1)
    | words("übermorgen", unit=Grain.DAY, shift=2)
    | _inflected("gestrig", unit=Grain.DAY, shift=-1)
    | _inflected("morgig", unit=Grain.DAY, shift=1),
    "NOW": words("jetzt", unit=Grain.DAY, shift=0),
    "DAYS": words("tag|tage|tagen", unit=Grain.DAY),
    "WEEK": words("woche|kalenderwoche", unit=Grain.WEEK),
    "ONE_MONTH": words("monat|monats", unit=Grain.MONTH),
    "YEAR": words("jahr|jahres|jahrs", unit=Grain.YEAR),
    "OTHER_UNIT": words("quartal|quartals", unit=Grain.QUARTER),
    "UNITS": words("wochen", unit=Grain.WEEK)
    | words("monate|monaten", unit=Grain.MONTH)
    | words("halben jahr", unit=Grain.MONTH, size=6)
    | words("quartale|quartalen", unit=Grain.QUARTER)
    | words("jahre|jahren", unit=Grain.YEAR),
    "COMPOUND": words("vorwoche", unit=Grain.WEEK, shift=-1)
    | words("vormonat", unit=Grain.MONTH, shift=-1)
    | words("vorjahr", unit=Grain.YEAR, shift=-1),
    "SHIFT": _inflected("letzt|vergangen|vorig", shift=-1)
    | _inflected("vorletzt", shift=-2)
    | _inflected("dies|laufend|aktuell", shift=0)
    | _inflected("nächst|kommend", shift=1)
    | _inflected("übernächst", shift=2),
    "ROLL": _inflected("letzt|vergangen", shift=-1) | _inflected("nächst|kommend", shift=1),
    "AWAY": words("vor", shift=-1) | words("in", shift=1, maybe_duration=True),
    "SIDE": words("vor", shift=-1) | words("nach", shift=1),
    "ABOUT": words("etwa|ungefähr|ca.|circa|rund|genau|knapp|gut|fast"),
    "COUNT_WORD": valued("count", german_cardinals()) | words("beiden", count=2) | words("hundert", count=100),
    "FEW": words("paar|ein paar|einigen|wenigen", count=2, spread=3),
    "DAY_WORD": valued("day", german_ordinals()),
    "NTH_WORD": valued("nth", german_ordinals(), 12) | _inflected("letzt", nth=-1),
    "QUARTER_WORD": valued("quarter", german_ordinals(), 4) | numbered("quarter", "1. 2. 3. 4."),
    "HALF_WORD": valued("half", german_ordinals(), 2) | numbered("half", "1. 2."),
    "HALF_YEAR": words("halbjahr|halbjahres|jahreshälfte"),
    "CALENDAR_WEEK": words("kw|kalenderwoche"),
    "PART": parts("anfang|beginn", "mitte", "ende")
    | parts("erste hälfte|ersten hälfte", "zweite hälfte|zweiten hälfte"),
    "BOUND": words("vor", relation=Relation.BEFORE)
    | words("nach", relation=Relation.AFTER)
    | words("seit|ab", relation=Relation.SINCE)
    | words("bis|bis zum|bis zur", relation=Relation.UNTIL),
    "THE": words("der|die|das|dem|den|des"),
    "OF": words("im|in|des|der|von|vom"),
    "TO": words("bis|bis zum|bis zur|bis einschließlich|-"),
    # German puts a year next to these with no preposition: "Wo war ich 2019?"
    "SUBJECT": words("ich|du|er|sie|wir|ihr"),
    "VERB": words("ist|bin|sind|war|waren|wurde|wurden|geschah|passierte"),
    "HABIT": _inflected("jed") | words("immer|immer am|immer im|herr|herrn|frau"),
    "OWNER": _inflected("mein|dein|sein|ihr|unser") | words("mein|dein|sein|unser"),
    # After these, "morgen" is the morning however it is written.
    "MORNING": words("guten|guter|am|den|jeden|einen|diesen|frühen|nächsten|schönen|zum|vom|gegen|eines"),
    "MEASURE": words(
        "euro|dollar|franken|prozent|leute|leuten|menschen|personen|stück|meter|metern|kilometer|kilometern|"
        "schritte|schritten|fällen|zeilen|seiten|wörtern|sekunden|minuten|stunden|mal|uhr"
    ),
}

_RULES = (
    *SHARED_RULES,
    rule("DAY", "N_DAY .", "DAY_WORD"),
    rule("OF_YEAR", "N_YEAR", "im|des jahr|jahre|jahres N_YEAR", "des|im? SHIFT YEAR"),
    rule("DATE", "DAY|N_DAY MONTH OF_YEAR?", "DIGIT_DATE"),
    # Also a version or a section number, so it needs a cue.
    rule("SHORT_DATE", "N_DAY . N_MONTH . N_SHORT_YEAR?", "DIGIT_DAY"),
    rule("YEAR_PART", "QUARTER_WORD quartal", "HALF_WORD HALF_YEAR", "QUARTER"),
    rule(
        "POINT",
        "DATE|NEAR_DAY|PLAIN_MONTH|WEEKDAY|DIGIT_QUARTER|COMPOUND",
        "WEEKDAY|SHORT_WEEKDAY ,? den|dem|der? DATE",
        "WEEKDAY ,? den|dem|der? SHORT_DATE",
        "MONTH|SEASON|YEAR_PART OF_YEAR",
        "jahr|jahre|jahres N_YEAR",
        "CALENDAR_WEEK N_WEEK OF_YEAR?",
        "N_WEEK . CALENDAR_WEEK OF_YEAR?",
        "SHIFT UNIT|WEEKEND|WEEKDAY|MONTH|SEASON",
        "WEEKDAY der? SHIFT WEEK",
        "WEEKDAY ,? den|dem|der N_DAY .",
        "SHIFT WEEK am? WEEKDAY",
        "SHIFT YEAR im MONTH|SEASON",
        "DAY des? SHIFT ONE_MONTH",
        "AWAY ABOUT? LENGTH",
        "AWAY FEW UNITS|DAYS",
        "WEEKDAY AWAY COUNT WEEK|UNITS",
        means=Meaning.NAMED,
    ),
    rule("POINT", "heute AWAY LENGTH", means=Meaning.NAMED, to_the_day=True),
    rule("POINT", "LENGTH her", means=Meaning.NAMED, shift=-1),
    # These are dates only next to a cue.
    rule("CUED", "MONTH|SEASON|YEAR_PART|N_LIKELY_YEAR|DIGIT_MONTH|SHORT_DATE", means=Meaning.NAMED),
    rule("THIS_UNIT", "des|der|im UNIT", means=Meaning.NAMED, shift=0),
    rule("SLICE", "PART des|der|vom|von? POINT|CUED", "PART THIS_UNIT", means=Meaning.PART),
    rule("NTH", "NTH_WORD", "N_NTH ."),
    rule("COUNTED", "NTH UNIT|DAYS|WEEKEND|WEEKDAY|LENGTH"),
    rule("SLICE", "COUNTED OF POINT|CUED", "COUNTED THIS_UNIT", means=Meaning.NTH),
    rule("SLICE", "LENGTH|WEEKDAY|WEEKEND SIDE dem? POINT", means=Meaning.OFFSET),
    rule("SLICE", "der|die|am|im UNIT|DAYS SIDE dem? POINT", means=Meaning.OFFSET, nth=1),
    rule("SLICE", "WEEK|WEEKEND vom|des DAY_POINT", means=Meaning.AROUND),
    rule("EDGE", "THE? POINT|SLICE|CUED"),
    rule("DAY_POINT", "DATE|SHORT_DATE", means=Meaning.NAMED),
    rule("DAY_ONLY", "DAY|N_DAY", means=Meaning.NAMED),
    rule("MONTH_ONLY", "MONTH", means=Meaning.NAMED),
    rule(
        "MENTION",
        "POINT|SLICE",
        "~im ~monat? CUED",
        "~am|vom|zum|den SHORT_DATE",
        "~am|vom|zum N_DAY . N_PADDED_MONTH",
        "~am|übers WEEKEND",
    ),
    rule("MENTION", "~von|aus|anno|in|für|SUBJECT|VERB N_RECENT_YEAR", "N_RECENT_YEAR ~VERB|habe|hat|haben ~SUBJECT"),
    rule("MENTION", "~im MONTH_OR_YEAR und|oder MONTH_OR_YEAR", means=Meaning.PAIR),
    rule("AGO", "ABOUT? LENGTH", means=Meaning.NAMED, shift=-1),
    rule("MENTION", "seit AGO", means=Meaning.BOUND, relation=Relation.SINCE),
    rule("MENTION", "ROLL COUNT|FEW UNITS|DAYS", means=Meaning.ROLLING),
    rule("MENTION", "~den ROLL tagen", means=Meaning.ROLLING, unit=Grain.DAY, count=5),
    rule("MENTION", "innerhalb von? LENGTH", "binnen LENGTH", means=Meaning.ROLLING, shift=1, maybe_duration=True),
    rule(
        "MENTION",
        "von|vom EDGE TO EDGE|TODAY",
        "zwischen EDGE|TODAY und EDGE|TODAY",
        "POINT|SLICE|MONTH_ONLY TO POINT|SLICE",
        "von|vom? DAY_ONLY TO DAY_POINT",
        "zwischen dem? DAY_ONLY und dem? DAY_POINT",
        means=Meaning.RANGE,
    ),
    rule(
        "MENTION",
        "HABIT WEEKDAY|MONTH|WEEKEND|SEASON",
        "MORNING morgen",
        "OWNER ROLL COUNT? UNIT|UNITS|DAYS|WEEKEND|SEASON",
        "BOUND|von|aus|in|im|für|SUBJECT|VERB N_YEAR MEASURE|SYMBOL_UNIT",
        "ist|war|sind N_YEAR ~CLAUSE_END",
        "BOUND N_YEAR jahren|tagen",
        "von|zwischen N TO|und N MEASURE|SYMBOL_UNIT",
        "von heute auf morgen",
        means=Meaning.NO_DATE,
    ),
)

GERMAN = Language(
    name="de",
    words=_WORDS,
    rules=_RULES,
    triggers=(*SHARED_TRIGGERS, "QUARTER", "COMPOUND", "HALF_YEAR", "CALENDAR_WEEK"),
    homographs=(
        Homograph(
            "NEAR_DAY", word_set("morgen"), str.istitle, word_set("bis|ab|fur"), word_set("fruh|abend"), opening=True
        ),
    ),
    markers=word_set("der|das|und|ist|ich|wir|nicht|ein|eine|vom|zum|bis|dem|den|mit|wurde|habe|hat|sind|bin|werde"),
    day_first=True,
    ahead=r"\b(?:werden?|wirst|wird|werdet|geplant|vorhaben|pl[aä]ne?|planen|fällig|anstehen|ansteht)\b|\bsteh(?:t|en)\b.{0,60}\ban\b",
    narrating=r"\b(?:war|waren|wurden?|hatten?|geschafft|ge[a-zäöü]{3,}t|ge(?:[bl]|sch)[a-zäöü]{3,}en)\b",
    back=r"\b(?:war|waren|wurden?|hatten?|passiert)\b",
)
