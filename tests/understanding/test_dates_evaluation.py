import json

import pytest

from everwhen import InvalidArgumentError
from everwhen.evaluation.dates import DateScore, evaluate_dates


def case(text, phrase=None, kind="date", **value):
    results = []
    if phrase:
        start = text.index(phrase)
        span = {"Start": start, "End": start + len(phrase) - 1}
        results.append({**span, "TypeName": f"datetimeV2.{kind}", "Resolution": {"values": [value]}})
    return {"Input": text, "Context": {"ReferenceDateTime": "2026-06-10T00:00:00"}, "Results": results}


def test_each_outcome_is_counted(tmp_path):
    cases = [
        case("right: yesterday", "yesterday", value="2026-06-09"),
        case("right: before 2020", "before 2020", "daterange", end="2020-01-01"),
        case(
            "right: from May to July", "from May to July", "daterange", timex="(", start="2026-05-01", end="2026-07-01"
        ),
        case("overlapping: two weeks ago", "two weeks ago", value="2026-05-27"),
        case("wrong: tomorrow", "tomorrow", value="2020-01-01"),
        case("missed: Founders' Day", "Founders' Day", value="2026-01-01"),
        case("not scored: tomorrow at five", "tomorrow at five", "datetime", value="2026-06-11 17:00:00"),
        case("false: today"),
    ]
    (tmp_path / "English.json").write_text(json.dumps(cases), encoding="utf-8-sig")
    assert evaluate_dates(tmp_path) == [
        DateScore("English", texts=8, entities=6, found=5, overlapping=4, right=3, false_hits=1)
    ]


def test_a_missing_or_empty_folder(tmp_path):
    with pytest.raises(InvalidArgumentError, match="not a folder"):
        evaluate_dates(tmp_path / "missing")
    with pytest.raises(InvalidArgumentError, match="holds no specs"):
        evaluate_dates(tmp_path)


@pytest.mark.parametrize("content", [b"", b"\xff", b"{}", b"[]", b"[1]", b'[{"Input": 1}]', b'[{"Input": "x"}]'])
def test_a_bad_file_is_named(tmp_path, content):
    (tmp_path / "German.json").write_bytes(content)
    with pytest.raises(InvalidArgumentError, match=r"German\.json"):
        evaluate_dates(tmp_path)
