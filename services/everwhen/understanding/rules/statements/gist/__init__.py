"""Reads the English sentences whose value gives their attribute away: a grade of risk, a street address, an owner.

These are said in too many ways for the grammar. Two checks keep the reading safe. The clause may have no word that
`words` lacks, since any other could bring in a third party: "Acme's *accountant* has moved". And the holder and the
value must stand in one of the `shapes`, which tells who does what to whom. A sentence about a company
may do without a shape, if it keeps to the fewer words that `plain` allows.
"""

from everwhen.understanding.rules.statements.gist.asides import without_idioms
from everwhen.understanding.rules.statements.gist.reading import mentioned_values, read_gist

__all__ = ["mentioned_values", "read_gist", "without_idioms"]
