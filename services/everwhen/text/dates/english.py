"""English date phrases."""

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
from everwhen.text.numbers import english_cardinals, english_ordinals

_WORDS: dict[str, Words] = {
    "MONTH": numbered("month", "january february march april may june july august september october november december")
    | abbreviated(numbered("month", "jan feb mar apr - jun jul aug sep|sept oct nov dec")),
    # The months that are neither names nor verbs need no cue.
    "PLAIN_MONTH": numbered("month", "january february - - - - july - september october november december"),
    "WEEKDAY": numbered("weekday", "monday tuesday wednesday thursday friday saturday sunday"),
    "SHORT_WEEKDAY": abbreviated(numbered("weekday", "mon tue|tues wed thu|thur|thurs fri sat sun")),
    "CLIPPED_WEEKDAY": numbered("weekday", "mon tue|tues - thu|thur|thurs fri"),
    "WEEKEND": words("weekend", weekend=True),
    "SEASON": seasons("spring", "summer", "autumn|fall", "winter"),
    "QUARTER": numbered("quarter", "q1 q2 q3 q4"),
    "NEAR_DAY": words("today|tonight|this morning|this afternoon|this evening", unit=Grain.DAY, shift=0)
    | words("yesterday|last night|last evening", unit=Grain.DAY, shift=-1)
    | words("tomorrow", unit=Grain.DAY, shift=1)
    | words("day before yesterday|night before last", unit=Grain.DAY, shift=-2)
    | words("day after tomorrow", unit=Grain.DAY, shift=2),
    "NOW": words("now|the present", unit=Grain.DAY, shift=0),
    "DAYS": words("day|days|night|nights", unit=Grain.DAY),
    "WEEK": words("week", unit=Grain.WEEK),
    "ONE_MONTH": words("month", unit=Grain.MONTH),
    "YEAR": words("year|calendar year", unit=Grain.YEAR),
    "OTHER_UNIT": words("quarter", unit=Grain.QUARTER),
    "UNITS": words("weeks|wks", unit=Grain.WEEK)
    | words("fortnight", unit=Grain.WEEK, size=2)
    | words("weekends", unit=Grain.WEEKEND)
    | words("months", unit=Grain.MONTH)
    | words("quarters", unit=Grain.QUARTER)
    | words("years|yrs", unit=Grain.YEAR)
    | words("decade|decades", unit=Grain.YEAR, size=10),
    "SHIFT": words("last|this past|this last|previous|past", shift=-1)
    | words("this|current", shift=0)
    | words("next|coming|this coming|upcoming|this upcoming", shift=1),
    "TWICE": words("before last", shift=-2) | words("after next", shift=2),
    "ROLL": words("last|past|previous", shift=-1) | words("next|coming|upcoming", shift=1),
    "AGO": words("ago", shift=-1) | words("from now", shift=1),
    "SIDE": words("before|prior to", shift=-1) | words("after|following", shift=1),
    "COUNT_WORD": valued("count", english_cardinals())
    | words("a", count=1)
    | words("a couple|a couple of|couple|couple of", count=2)
    | words("a hundred|one hundred", count=100),
    "CENTURY": words("nineteen", century=1900) | words("twenty", century=2000),
    "THOUSANDS": words("two thousand", century=2000),
    "YEAR_WORD": {word: {"short_year": value} for word, value in english_cardinals().items() if value >= 10},
    "SMALL_YEAR_WORD": valued("short_year", english_cardinals(), 9),
    "FEW": words("few|a few|several", count=2, spread=3),
    "DAY_WORD": valued("day", english_ordinals()),
    "NTH_WORD": valued("nth", english_ordinals()) | words("last|final", nth=-1),
    "QUARTER_WORD": valued("quarter", english_ordinals(), 4) | numbered("quarter", "1st 2nd 3rd 4th"),
    "TH": words("st|nd|rd|th"),
    "PART": parts("early|early in|beginning of|start of", "mid|mid-|middle of", "late|late in|end of")
    | parts("first half of|1st half of", "second half of|2nd half of|latter half of|last half of"),
    "BOUND": words("before|prior to|earlier than", relation=Relation.BEFORE)
    | words("after|later than", relation=Relation.AFTER)
    | words("since", relation=Relation.SINCE)
    | words("until|till|up to|no later than", relation=Relation.UNTIL),
    "CUE": words("in|during|throughout|as of|month of|starting|starting from|circa"),
    "TO": words("to|until|till|through|thru|-"),
    "HABIT": words("every|each|any|every other|black|cyber|good|palm|ash|easter"),
    "OWNER": words("my|your|his|her|its|our|their|very"),
    "MEASURE": words(
        "times|people|users|items|words|steps|lines|rows|pages|files|cases|ways|pieces|units|points|tokens|"
        "characters|requests|records|dollars|euros|pounds|percent|miles|metres|meters|feet|calories|seconds|minutes|"
        "hours|days|weeks|months|years"
    ),
}

_RULES = (
    *SHARED_RULES,
    rule("DIGIT_ORDINAL", "N_DAY TH"),
    rule("ORDINAL_DAY", "DIGIT_ORDINAL|DAY_WORD"),
    rule("DAY", "N_DAY|ORDINAL_DAY"),
    rule("OF_YEAR", ",|in N_LIKELY_YEAR", "of? N_YEAR", "' N_SHORT_YEAR", ",|of? SHIFT YEAR", ",|of? YEAR_IN_WORDS"),
    rule("YEAR_IN_WORDS", "CENTURY YEAR_WORD", "THOUSANDS", "THOUSANDS and? YEAR_WORD|SMALL_YEAR_WORD"),
    rule(
        "DAY_MONTH",
        "DAY MONTH",
        "ORDINAL_DAY of MONTH",
        "ORDINAL_DAY day of MONTH",
        "MONTH N_DAY",
        "MONTH ,|the? ORDINAL_DAY",
    ),
    rule(
        "DATE",
        "DAY_MONTH OF_YEAR?",
        "DAY_MONTH , N_YEAR",
        "N_DAY of MONTH OF_YEAR",
        "N_DAY -|/ MONTH -|/ N_YEAR|N_SHORT_YEAR",
        "MONTH -|/ N_DAY -|/ N_YEAR",
        "N_YEAR -|/ MONTH -|/ N_DAY",
        "DIGIT_DATE",
    ),
    rule("YEAR_PART", "QUARTER_WORD quarter", "week N_WEEK", "QUARTER"),
    rule(
        "POINT",
        "DATE|NEAR_DAY|PLAIN_MONTH|WEEKDAY|DIGIT_QUARTER",
        "WEEKDAY|SHORT_WEEKDAY ,? the? DATE",
        "WEEKDAY|CLIPPED_WEEKDAY ,? the? DIGIT_ORDINAL",
        "WEEKDAY ,? DIGIT_DAY",
        "N_LIKELY_YEAR PLAIN_MONTH",
        "MONTH|SEASON|YEAR_PART OF_YEAR",
        "MONTH -|/ N_LIKELY_YEAR",
        "the year N_YEAR",
        "calendar week N_WEEK OF_YEAR?",
        "SHIFT UNIT|WEEKEND|WEEKDAY|CLIPPED_WEEKDAY|MONTH|SEASON|DAY_MONTH",
        "UNIT|WEEKEND|WEEKDAY|SEASON TWICE",
        "WEEKDAY ,|of? SHIFT WEEK",
        "SHIFT WEEK ,|on? WEEKDAY",
        "SHIFT YEAR ,? in MONTH|SEASON",
        "ORDINAL_DAY day? of SHIFT ONE_MONTH",
        "DIGIT_ORDINAL SHIFT ONE_MONTH",
        "LENGTH AGO",
        "FEW UNITS|DAYS AGO",
        "WEEKDAY ,? COUNT WEEK|UNITS AGO",
        means=Meaning.NAMED,
    ),
    rule("POINT", "LENGTH AGO today", "this day SHIFT YEAR", means=Meaning.NAMED, to_the_day=True),
    rule("POINT", "LENGTH back", means=Meaning.NAMED, shift=-1),
    rule("POINT", "in about|exactly? LENGTH", means=Meaning.NAMED, shift=1, maybe_duration=True),
    # These are dates only next to a cue.
    rule(
        "CUED",
        "MONTH|N_LIKELY_YEAR|DIGIT_MONTH|QUARTER",
        "~the? week N_WEEK",
        "~the? SEASON",
        "~the QUARTER_WORD quarter",
        means=Meaning.NAMED,
    ),
    rule("THIS_UNIT", "the UNIT", means=Meaning.NAMED, shift=0),
    rule("WHOLE", "the? POINT", "CUED"),
    rule("SLICE", "PART WHOLE", "PART THIS_UNIT", means=Meaning.PART),
    rule("NTH", "NTH_WORD", "N_NTH TH"),
    rule("SLICE", "NTH UNIT|DAYS|WEEKEND|WEEKDAY|LENGTH of|in WHOLE|THIS_UNIT", means=Meaning.NTH),
    rule("SLICE", "LENGTH|WEEKDAY|WEEKEND SIDE the? POINT", means=Meaning.OFFSET),
    rule("SLICE", "the UNIT|DAYS SIDE the? POINT", means=Meaning.OFFSET, nth=1),
    rule("SLICE", "WEEK|WEEKEND of|beginning|starting|commencing on? the? DAY_POINT", means=Meaning.AROUND),
    rule("SLICE", "LENGTH from POINT", means=Meaning.OFFSET, shift=1),
    rule("SHORT_DATE", "DIGIT_DAY", means=Meaning.NAMED),
    rule("EDGE", "the? POINT|SLICE", "CUED"),
    rule("DAY_POINT", "DATE", means=Meaning.NAMED),
    rule("DAY_ONLY", "DAY", means=Meaning.NAMED),
    rule("DAY_IN_YEAR", "DAY OF_YEAR?", means=Meaning.NAMED),
    rule("MONTH_ONLY", "MONTH", means=Meaning.NAMED),
    rule("MENTION", "POINT|SLICE", "~CUE CUED"),
    rule("MENTION", "~from N_RECENT_YEAR", "~on DIGIT_DAY", "~over|at|on|during the WEEKEND", "~over the SEASON"),
    rule("MENTION", "~on the DIGIT_ORDINAL ~CLAUSE_END|at|and"),
    rule("MENTION", "~CUE MONTH_OR_YEAR and|or MONTH_OR_YEAR", means=Meaning.PAIR),
    # "After yesterday's meeting" is about yesterday.
    rule("MENTION", "~BOUND POINT ~' ~s"),
    rule(
        "MENTION",
        "ROLL COUNT UNITS|DAYS",
        "ROLL FEW UNITS|DAYS",
        "COUNT ROLL UNITS",
        "the ROLL UNIT",
        "past UNIT",
        means=Meaning.ROLLING,
    ),
    rule("MENTION", "within LENGTH", means=Meaning.ROLLING, shift=1, maybe_duration=True),
    rule(
        "MENTION",
        "from|in EDGE TO EDGE|TODAY",
        "MONTH_ONLY TO MONTH_ONLY",
        "between EDGE and EDGE|TODAY",
        "between TODAY and EDGE",
        "from|between SHORT_DATE TO|and SHORT_DATE",
        "from TODAY TO EDGE",
        "POINT|SLICE|MONTH_ONLY TO POINT|SLICE",
        "from? the? DAY_ONLY TO the? DAY_POINT",
        "between the? DAY_ONLY and the? DAY_POINT",
        "from? DAY_POINT TO the? DAY_IN_YEAR",
        "between DAY_POINT and the? DAY_IN_YEAR",
        means=Meaning.RANGE,
    ),
    rule(
        "MENTION",
        "HABIT WEEKDAY|MONTH",
        "OWNER ROLL COUNT? UNIT|UNITS|DAYS|WEEKEND|SEASON",
        "OWNER|the last night|evening",
        "~the ROLL UNIT|WEEKEND of",
        "CUE|BOUND|from N_YEAR MEASURE|SYMBOL_UNIT",
        "CUE|BOUND|from N_YEAR - SYMBOL_UNIT",
        "from|between|in N TO|and|or N MEASURE|SYMBOL_UNIT",
        "MONTH N_DAY MEASURE|SYMBOL_UNIT",
        "CUE|BOUND MONTH|SEASON ' s",
        "on 24 / 7",
        "once|twice|times in LENGTH",
        "in a day|night",
        "usa today",
        "~CUE|BOUND ~the fall of",
        "sunday times",
        "that|following WEEKDAY",
        means=Meaning.NO_DATE,
    ),
)

_MONTH_CUES = word_set("in|of|since|until|till|during|from|between|last|next|early|mid|late|-|st|nd|rd|th")

ENGLISH = Language(
    name="en",
    words=_WORDS,
    rules=_RULES,
    triggers=(*SHARED_TRIGGERS, "CLIPPED_WEEKDAY", "QUARTER", "TH"),
    homographs=(
        # In the middle of a sentence, a capital makes these part of a title.
        Homograph("NEAR_DAY", word_set("today|tomorrow|yesterday"), str.istitle, opening=True, closing=True),
        Homograph(
            "MONTH", word_set("may|march|mar"), str.islower, _MONTH_CUES, word_set("and|to|of|last"), closing=True
        ),
    ),
    markers=word_set("the|on|of|and|is|to|we|i|it|did|what|at|for|from|by|will|with|my"),
    ahead=r"\b(?:will|shall|won't|going to|gonna|upcoming|coming up|due|scheduled|planned|plans?|planning)\b|'ll\b",
    narrating=r"\b(?:did|was|were|had|took|made|ran|wrote|built|got|lost|won|"
    r"read|went|done|first time|[a-z]{2,}[a-df-z]ed)\b",
    back=r"\b(?:did|was|were|had|happened)\b",
)
