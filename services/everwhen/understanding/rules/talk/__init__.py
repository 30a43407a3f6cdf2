"""What a turn tells: its lasting statements, names and dates. Nothing here raises or takes more than linear time."""

from everwhen.text.dates.spoken import spoken_periods
from everwhen.text.languages import language_of
from everwhen.text.sentences import sentences
from everwhen.understanding.rules.statements.voices import foreign_spans
from everwhen.understanding.rules.talk.assertions import asserted_text
from everwhen.understanding.rules.talk.candidates import name_candidates
from everwhen.understanding.rules.talk.extraction import extract
from everwhen.understanding.rules.talk.names import Name, find_names

__all__ = [
    "Name",
    "asserted_text",
    "extract",
    "find_names",
    "foreign_spans",
    "language_of",
    "name_candidates",
    "sentences",
    "spoken_periods",
]
