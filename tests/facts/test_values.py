"""Which values of a slot are one."""

import pytest
from tests.facts.stories import FEB, MAR, claim, values


@pytest.mark.parametrize(
    ("attribute", "first", "second", "operation"),
    [
        ("dose", "1.125 mg", "1125 mg", "update"),
        ("quota", "5 MB", "5 Mb", "update"),
        ("price", "4.50", "4.5", "noop"),
        ("python", "3.1", "3.10", "update"),
        ("Rust version", "1.5", "1.50", "update"),
        ("Arbeitgeber", "fennwerk gmbh", "Fennwerk", "noop"),
        ("legal name", "Fennwerk GmbH", "Fennwerk AG", "update"),
    ],
)
def test_a_second_value_repeats_or_replaces(plain, attribute, first, second, operation):
    claim(plain, first, FEB, attribute=attribute, cardinality="one")
    assert claim(plain, second, MAR, attribute=attribute).operation == operation


def test_an_employer_is_the_same_without_its_legal_form(plain):
    plain.record_fact("Tove works at Fennwerk GmbH", valid_from=FEB)
    assert plain.record_fact("Tove works at Fennwerk", valid_from=MAR).operation == "noop"
    assert values(plain) == ["Fennwerk GmbH"]
