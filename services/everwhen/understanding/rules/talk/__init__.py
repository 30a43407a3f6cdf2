"""What a turn tells: its lasting statements, names and dates. Nothing here raises or takes more than linear time."""

from everwhen.text.dates.spoken import spoken_periods
from everwhen.text.languages import language_of, speaks_of_self
from everwhen.text.sentences import sentences
from everwhen.understanding.rules.statements.voices import foreign_spans
from everwhen.understanding.rules.talk.assertions import asserted_text, is_one_of_several, tells_of_an_end
from everwhen.understanding.rules.talk.candidates import name_candidates
from everwhen.understanding.rules.talk.extraction import extract
from everwhen.understanding.rules.talk.names import Name, find_names

__all__ = [
    "Name",
    "asserted_text",
    "extract",
    "find_names",
    "foreign_spans",
    "is_one_of_several",
    "language_of",
    "name_candidates",
    "sentences",
    "speaks_of_self",
    "spoken_periods",
    "tells_of_an_end",
]
