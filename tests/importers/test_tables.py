import pytest
from tests.importers.support import OWN_SAMPLES, SAMPLES, messages, of, read_all, texts, write

from everwhen.importers.records import Fact, Unreadable, Warned

HEADER = "subject,attribute,value,valid_from\n"
CLEAN = HEADER + 'Tove,city,"Malmö, Sweden",2026-03-14\nTove,pet,cat,2026-01-02\n'


@pytest.fixture
def table(tmp_path):
    return lambda text, **options: read_all(write(tmp_path / "facts.csv", text), **options)


def test_the_columns_become_a_fact():
    first, second, third, fourth = read_all(OWN_SAMPLES / "facts.csv")
    assert (first.subject, first.attribute, first.value, first.cardinality) == ("Fennwerk", "risk level", "high", "one")
    assert [str(moment.date()) for moment in (first.valid_from, first.valid_to)] == ["2026-03-01", "2026-06-15"]
    assert (second.value, second.cardinality, second.valid_to) == ("Swedish, Sámi", "many", None)
    assert (third.text, third.subject, fourth.value) == ('The office closes at "five".', None, "-1200.50")


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nSubject;Attribute;Value;Valid From\nTove;city;Malmö, Sweden;14.03.2026\nTove;pet;cat;02.01.2026",
        "My facts,,,\n\n" + CLEAN.replace("\nTove,pet", "\n,,,\n\n" + HEADER + "Tove,pet") + "\n\n",
        "VALID_FROM\tvalue\tattribute\tsubject\t\n3/14/26\tMalmö, Sweden\tcity\tTove\t\n1/2/26\tcat\tpet\tTove\t\n",
        CLEAN.replace("2026-03-14", "14 March 2026").replace("Tove,", " Tove , "),
        CLEAN.replace("\n", "\r"),
    ],
)
def test_other_spellings_give_the_same_facts_and_ids(table, text):
    assert table(text) == table(CLEAN)


def test_windows_1252_is_read_with_a_warning(table):
    warning, *facts = table(CLEAN.encode("cp1252"))
    assert "Windows-1252" in warning.reason
    assert facts == table(CLEAN)


def test_an_ambiguous_date_names_its_line_and_the_fix(table):
    text = HEADER + "Tove,pet,cat,01/02/2026\n"
    (failure,) = of(Unreadable, table(text))
    assert (failure.position.line, "'01/02/2026' can be day/month or month/day" in failure.reason) == (2, True)
    assert table(text, day_first=True)[0].valid_from.month == 2


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('Tove,"job,baker,', "quotation mark"),
        ("Tove,job,baker,cook,2026-01-01", "has 5 cells"),
        ("Tove,job,,", "has no value"),
        ("Tove,job,baker,soon", "valid_from: 'soon'"),
    ],
)
def test_a_bad_row_costs_only_itself(table, row, cause):
    records = table(CLEAN.replace(HEADER, HEADER + row + "\n"))
    assert [(each.position.line, cause in each.reason) for each in of(Unreadable, records)] == [(2, True)]
    assert of(Fact, records) == table(CLEAN)


def test_a_half_written_last_row_is_no_fact(table):
    *facts, failure = table(CLEAN + "Tove,job,bak")
    assert facts == table(CLEAN)
    assert "cut off" in failure.reason


@pytest.mark.parametrize(
    ("cell", "value"), [("'=1+1", "=1+1"), ("'@tove", "@tove"), ("'+46", "+46"), ('"\'\rx"', "x"), ("'tis", "'tis")]
)
def test_our_own_export_comes_back(table, cell, value):
    header = "id,subject,attribute,value,text,valid_from,valid_to,cardinality,recorded_from,disputed,pinned,sources\n"
    (fact,) = table(header + f"f1,Tove,note,{cell},,2026-03-01T10:00:00+02:00,,unknown,2026-03-02,false,true,e1 e2\n")
    assert (fact.value, fact.cardinality, fact.valid_from.isoformat()) == (value, None, "2026-03-01T10:00:00+02:00")
    assert (fact.metadata["pinned"], fact.metadata["sources"]) == ("true", "e1 e2")


def test_a_misspelled_column_is_pointed_out(table):
    (warning,) = of(Warned, table(CLEAN.replace("valid_from", "valid_form")))
    assert "validform" in warning.reason


def test_copilots_ids_survive_a_new_title_and_another_order(table):
    text = (SAMPLES / "copilot/copilot-activity-history.csv").read_text(encoding="utf-8")
    ids = [each.source_id for each in messages(table(text))]
    assert [each.source_id for each in messages(table(text.replace("Knots", "Ropes")))] == ids
    rows = [f"T,2026-07-06T1{hour}:00:00,{who},{who} {hour}\n" for hour in (1, 2) for who in ("AI", "Human")]
    assert texts(table("Conversation,Time,Author,Message\n" + "".join(rows))) == ["Human 1", "AI 1", "Human 2", "AI 2"]
