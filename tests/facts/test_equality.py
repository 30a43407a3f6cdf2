"""Two names or values are one only if no reader could mean different things by them."""

import pytest
from tests.facts.stories import ALLERGY, APR, FEB, JAN, MAR, MAY, ZONE, claim, periods, say, values

from everwhen import InvalidArgumentError


def pairs(text):
    return [pair.split("|") for pair in text.split(";")]


def facts(memory, *subject, **more):
    return sorted((fact.subject, fact.value) for fact in memory.query_facts(*subject, **more))


DIFFERENT = pairs(
    "aB3xQ9|Ab3Xq9;Summer2024!|Summer2024;Summer2024.|Summer2024;data/A|data/a;5m|5M;zahlt|zählt;año|ano;"
    "Münster|Munster;2,500 mg|2500 mg;2,500 mg|2.500 mg;ls -l|ls -L;API_KEY|api_key;Maße|Masse;5 mg|5 Mg;5 nm|5 Nm"
)
SAME = pairs(
    "€4,800|4800 euros;High|high;2 hours|120 minutes;2 Stunden|两小时;1.5 kg|1500 g;16 GB|16gb;fünf|5;"
    "Tove@Example.com|tove@example.com;Hauptstraße 5|HAUPTSTRASSE 5"
)


@pytest.mark.parametrize("attribute", ["status", ZONE])
def test_values_that_can_mean_different_things_are_a_change(plain, attribute):
    for operation, cases in (("update", DIFFERENT), ("noop", SAME)):
        for number, (first, second) in enumerate(cases):
            slot = {"subject": f"{operation} {number}", "attribute": attribute, "cardinality": "one"}
            claim(plain, first, FEB, **slot)
            result = claim(plain, second, MAR, **slot)
            assert (result.operation, result.fact.value) == (operation, second if operation == "update" else first)


@pytest.mark.parametrize(
    ("attribute", "first", "second", "operation"),
    [
        ("wifi password", "Hunter", "hunter", "update"),
        ("WLAN-Passwort", "geheim.", "geheim", "update"),
        ("defaultBranch", "Main", "main", "update"),
        (ZONE, "userId", "userID", "update"),
        ("database", "PostgreSQL", "postgresql", "noop"),
        ("address", "Kaigasse 5A", "kaigasse 5a", "noop"),
        ("salary", "50,000", "50000", "noop"),
        ("risk level", "high", "高", "noop"),
        ("Risikostufe", "niedrig", "bajo", "noop"),
        ("voice", "alto", "high", "update"),
        ("employer", "Acme GmbH", "Acme Inc", "update"),
    ],
)
def test_the_attribute_says_how_much_of_a_spelling_counts(plain, attribute, first, second, operation):
    claim(plain, first, FEB, attribute=attribute, cardinality="one")
    assert claim(plain, second, MAR, attribute=attribute).operation == operation


@pytest.mark.parametrize(
    ("first", "second"),
    pairs(
        "Tove zahlt das Geld|Tove zählt das Geld;Die Dosis beträgt 2,500 mg|Die Dosis beträgt 2500 mg;"
        "The password is Summer2024!|The password is Summer2024;Tove lives in Münster|Tove lives in Munster;"
        "Backups go to data/A|Backups go to data/a;Oren zahlt jeden Tag 5 Euro|Oren zählt jeden Tag 5 Euro;"
        "我的密码是Qw12er|我的密码是qW12ER;Mein Passwort ist Sonne|Mein Passwort ist sonne;"
        "Diesel kostet 1,659 Euro|Diesel kostet 1659 Euro"
    ),
)
def test_a_sentence_that_differs_in_a_detail_is_no_repeat_by_day_or_at_night(plain, first, second):
    plain.record_fact(first, valid_from=FEB)
    assert plain.record_fact(second, valid_from=MAR).operation != "noop"
    plain.consolidate()
    assert second in [fact.text for fact in plain.query_facts()]


@pytest.mark.parametrize(
    ("first", "second"),
    pairs(
        "Acme GmbH|Acme Inc;src/a.py|src/A.py;Team SA|Team AG;Münster|Munster;Lena Groß|Lena Gross;"
        "Hans Bär|Hans Bar;getUser|GetUser;星河有限公司|星河股份有限公司"
    ),
)
def test_names_that_can_mean_different_things_are_two_subjects(plain, first, second):
    claim(plain, "high", FEB, subject=first)
    assert claim(plain, "low", MAR, subject=second).operation == "add"
    assert (facts(plain, first), facts(plain, second)) == ([(first, "high")], [(second, "low")])
    assert [[fact.value for fact in plain.profile(name).facts] for name in (first, second)] == [["high"], ["low"]]
    assert len(plain.merge_proposals()) == 1
    plain.merge_entities(first, second)
    assert facts(plain, first) == [(second, "low")]
    plain.split_entities(first, second)
    assert facts(plain, first) == [(first, "high")]
    assert plain.verify().ok


@pytest.mark.parametrize(
    ("first", "second"),
    pairs(
        "Fennwerk GmbH|Fennwerk;Fennwerk|FENNWERK GmbH;Acme, Inc.|Acme Incorporated;"
        "José García|Jose Garcia;Möller|moller;Acme G.m.b.H.|Acme Gesellschaft mit beschränkter Haftung"
    ),
)
def test_harmless_variants_of_a_name_are_one_subject(plain, first, second):
    claim(plain, "high", FEB, subject=first)
    assert facts(plain, second) == [(first, "high")]
    assert claim(plain, "low", MAR, subject=second).operation == "update"


def test_a_bare_name_joins_a_company_only_while_there_is_just_one(plain):
    claim(plain, "low", JAN, subject="Acme GmbH")
    assert facts(plain, "Acme Inc") == []
    one = claim(plain, "high", FEB, subject="Acme")
    claim(plain, "medium", MAR, subject="Acme Inc")
    assert (facts(plain, "Acme GmbH"), facts(plain, "Acme Inc")) == ([("Acme", "high")], [("Acme Inc", "medium")])
    assert facts(plain, "Acme") == [("Acme", "high"), ("Acme Inc", "medium")]
    assert facts(plain, "Acme", revision=one.revision) == [("Acme", "high")]
    with pytest.raises(InvalidArgumentError, match="may mean Acme GmbH or Acme Inc"):
        plain.related("Acme")

    assert claim(plain, "minimal", APR, subject="Acme").operation == "add"
    assert claim(plain, "low", MAY, subject="Acme Ltd").operation == "add"
    assert [values(plain, subject=name) for name in ("Acme", "Acme GmbH", "Acme Inc")] == [
        ["minimal"],
        ["high"],
        ["medium"],
    ]
    with pytest.raises(InvalidArgumentError, match="was taken for the other"):
        plain.split_entities("Acme", "Acme GmbH")
    plain.merge_entities("Acme", "Acme Inc")
    assert values(plain, subject="Acme Inc") == ["minimal"]


def test_two_companies_are_two_nodes_as_values_and_in_talk(plain):
    claim(plain, "Acme GmbH", subject="Tove", attribute="employer")
    claim(plain, "Acme Inc", subject="Oren", attribute="employer")
    say(plain, "Yesterday Ilka Berg visited Acme Inc. in Boston.", extract=True)
    plain.settle()
    assert [entity.name for entity in plain.related("Acme GmbH").entities] == ["Acme GmbH", "Tove"]
    assert (len(plain.profile("Acme GmbH").mentions), len(plain.profile("Acme Inc").mentions)) == (0, 1)


@pytest.mark.parametrize(("name", "other"), pairs("Acme GmbH|Acme Inc;Münster|Munster;src/a.py|src/A.py"))
def test_erasing_one_of_two_like_names_leaves_the_other(plain, name, other):
    for subject, value in ((name, "high"), (other, "low")):
        claim(plain, value, subject=subject)
        say(plain, f"We spoke about {subject} today.")
    plain.erase(subject=name)
    assert (facts(plain), [each.text for each in plain.episodes()]) == (
        [(other, "low")],
        [f"We spoke about {other} today."],
    )


def test_an_erased_company_leaves_no_spelling_and_the_other_takes_the_bare_name(plain, plain_server):
    claim(plain, "low", JAN, subject="Quorbex GmbH")
    erased = claim(plain, "high", FEB, subject="Quorbex Inc")
    plain.erase(erased.fact.id)
    assert b"Quorbex Inc" not in (export := b"".join(plain.export()))
    assert b"Quorbex GmbH" in export
    assert claim(plain, "medium", MAR, subject="Quorbex").operation == "update"


@pytest.mark.parametrize("attribute", ["manager", ALLERGY, ZONE])
def test_a_merge_joins_values_until_it_is_undone(plain, attribute):
    def stated():
        return sorted((fact.value, fact.claim_count, fact.disputed) for fact in plain.query_facts("Anna"))

    claim(plain, "Bob", JAN, subject="Anna", attribute=attribute)
    apart = claim(plain, "Robert", FEB, subject="Anna", attribute=attribute)
    before = stated()
    merge = plain.merge_entities("Bob", "Robert")
    assert (stated(), plain.conflicts()) == ([("Bob", 2, False)], [])
    assert len(plain.query_facts("Anna", revision=apart.revision)) == len(before)
    plain.undo(merge.id)
    assert stated() == before

    plain.merge_entities("Bob", "Robert")
    assert claim(plain, "BOB", MAR, subject="Anna", attribute=attribute).operation == "noop"
    assert claim(plain, "Robert", APR, subject="Anna", attribute=attribute, negated=True).operation == "delete"
    assert plain.verify().ok


def test_two_names_of_one_entity_stay_two_values_of_its_name(plain):
    claim(plain, "Nordlicht", JAN, attribute="legal name")
    claim(plain, "Polaris", FEB, attribute="legal name")
    plain.merge_entities("Nordlicht", "Polaris")
    assert values(plain) == ["Polaris"]


def test_a_closing_mark_of_a_password_counts_in_talk(plain):
    for month, text in ((JAN, "My password is Winter2025"), (FEB, "My password is Winter2025!")):
        say(plain, text, occurred_at=month, extract=True)
    plain.settle()
    assert values(plain)[0] == "Winter2025!"


def test_a_late_claim_comes_between_two_names_of_one_value(plain):
    plain.merge_entities("Bob", "Robert")
    for value, start in (("Bob", JAN), ("Robert", MAR), ("Carl", FEB)):
        claim(plain, value, start, attribute="manager")
    assert periods(plain) == [("Bob", JAN, FEB), ("Carl", FEB, MAR), ("Robert", MAR, None)]


def test_a_merge_of_names_leaves_the_ordinary_words_apart(plain):
    for value in ("rose", "rosemary"):
        claim(plain, value, JAN, attribute=ALLERGY)
    plain.merge_entities("Rose", "Rosemary")
    assert sorted(values(plain)) == ["rose", "rosemary"]


def test_an_erased_end_outlasts_the_undoing_of_a_merge(plain):
    claim(plain, "Bob", JAN, attribute="manager")
    claim(plain, "Bob", None, MAR, attribute="manager", sources=[(note := say(plain, "A note.")).id])
    merge = plain.merge_entities("Bob", "Robert")
    plain.erase(note.id)
    plain.undo(merge.id)
    assert periods(plain) == [("Bob", JAN, MAR)]


@pytest.mark.parametrize(
    ("attribute", "first", "second", "count"),
    [("password", "hunter", "Hunter", 2), ("employer", "Acme GmbH", "Acme GmbH", 1), ("risk level", "hoch", "high", 1)],
)
@pytest.mark.parametrize("is_rule_first", [True, False])
def test_values_under_an_alias_compare_as_under_its_attribute(plain, attribute, first, second, count, is_rule_first):
    steps = [lambda: claim(plain, first, JAN, attribute=attribute), lambda: claim(plain, second, FEB, attribute="xq")]
    steps.insert(0 if is_rule_first else 2, lambda: plain.set_attribute_rule(attribute, aliases=["xq"]))
    for step in steps:
        step()
    assert len(periods(plain)) == count


def test_a_company_that_was_named_by_mistake_leaves_the_bare_name_to_the_other(plain):
    claim(plain, "high", JAN, subject="Acme GmbH")
    plain.retract_fact(claim(plain, "high", JAN, subject="Acme Inc").fact.id)
    assert claim(plain, "low", FEB, subject="Acme").operation == "update"


def test_erasing_a_name_takes_no_other_that_a_query_for_it_would_find(plain):
    claim(plain, "high", subject="Peña")
    assert facts(plain, "Pena") == [("Peña", "high")]
    assert plain.erase(subject="Pena").doubtful_count == 1
    assert facts(plain) == [("Peña", "high")]


def test_erasing_a_merged_bare_name_leaves_the_company_that_came_later(plain):
    claim(plain, "low", subject="3M Corp")
    plain.merge_entities("3M", "Roadrunner")
    claim(plain, "high", subject="3M GmbH")
    plain.erase(subject="Roadrunner")
    assert facts(plain) == [("3M GmbH", "high")]
