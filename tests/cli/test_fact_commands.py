import re
from datetime import UTC, datetime, timedelta

import pytest
from rich.cells import cell_len

from everwhen import Claim, Episode

RISK = "remember --subject Fennwerk --attribute 'risk level'"
AGENT = "remember --subject Fennwerk --attribute 'escrow agent'"


def values(run, options=""):
    return [fact["value"] for fact in run.json(f"facts {options}")["facts"]]


def suggested(done):
    return re.findall(r"everwhen ((?:resolve|undo) .*)", done.stderr)


@pytest.fixture
def risk(run, space):
    """Low from February with a source, and high from March."""
    at = datetime(2025, 2, 1, tzinfo=UTC)
    [said] = space.add_episodes([Episode("Fennwerk's risk is low.", speaker="Maren", occurred_at=at, extract=False)])
    low = run.json(f"{RISK} --value low --valid-from 2025-02-01 --source {said.id} --reason onboarding")
    return low, run.json(f"{RISK} --value high --valid-from 2025-03-01")


def test_remember_says_what_it_did(run):
    assert run(f"{RISK} --value low --valid-from 2025-02-01").stdout.startswith("Added.")
    shown = run(f"{RISK} --value high --valid-from 2025-03-01").stdout
    assert re.search(r"Updated.*Replaces: Fennwerk's risk level is low\s+2025-02-01 to 2025-03-01", shown, re.S)
    assert run(f"{RISK} --value HIGH").stdout.startswith("Nothing new.")
    assert run(f"{RISK} --value high --valid-to now").stdout.startswith("Ended.")
    assert run(f"{RISK} --value never --valid-to 2020-01-01").stdout.startswith("Nothing new.")
    assert run.json("remember 'The roof is flat' --fact")["fact"]["text"] == "The roof is flat"


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("remember", "give a text"),
        ("remember x --valid-from 2025-01-01", "--valid-from applies to facts"),
        ("remember x --reason y", "--reason applies to facts"),
        ("remember x --fact --speaker Tove", "--speaker applies to episodes"),
        ("remember --subject a --value b", "go together"),
        ("correct fa_1", "say what is right"),
        ("resolve co_1", "exactly one of"),
        ("resolve co_1 --keep-all --replace", "exactly one of"),
        ("attributes price", "say what to change"),
        ("attributes --no-protected", "name the attribute"),
        ("erase", "exactly one of"),
        ("erase --everything", "needs --yes"),
        ("audit diff soon", "not a time"),
        ("audit verify --head ''", "is empty"),
    ],
)
def test_wrong_usage_is_refused_and_stores_nothing(run, space, line, complaint):
    assert complaint in run(line, status=2).stderr
    assert space.info().revision == 0


def test_facts_and_search_on_both_axes(run, risk):
    low, _ = risk
    assert values(run, "fennwerk --attribute risk_level") == ["high"]
    for moment in (
        "--valid-at 2025-02-15",
        f"--revision {low['revision']}",
        f"--known-at {low['fact']['recorded_from']}",
    ):
        assert values(run, moment) == ["low"]
        assert [hit["fact"]["value"] for hit in run.json(f"search risk --kind fact {moment}")["hits"]] == ["low"]
    shown = run("search 'Fennwerk risk'").stdout
    assert shown.startswith(" 1. Fennwerk's risk level is high\n    fact, since 2025-03-01")
    assert "[outdated] Fennwerk's risk is low." in shown
    early = run("facts --known-at 2020-01-01")
    assert (early.stdout, "Nothing was known then" in early.stderr) == ("", True)
    assert "future" in run("facts --known-at 2999-01-01", status=1).stderr


def test_edits_and_their_undoing(run, risk):
    high = risk[1]["fact"]
    assert "[pinned]" in run(f"pin {high['id']} --etag {high['etag']}").stdout
    assert "unpin it first" in run(f"retract {high['id']}", status=1).stderr
    assert "has changed" in run(f"unpin {high['id']} --etag {high['etag']}", status=1).stderr
    run(f"unpin {high['id']}")
    for edit, after in {"retract": ["low"], "invalidate": [], "correct --value severe": ["severe"]}.items():
        done = run(f"{edit} {high['id']} --reason why")
        assert values(run) == after
        run(*suggested(done), shared=False)
        assert values(run) == ["high"]


def test_history_tells_a_change_from_a_mistake(run, risk):
    late = run.json(f"{RISK} --value 极高风险需要立即复查并且上报 --valid-from 2025-02-20")["fact"]
    run(f"correct {late['id']} --value medium --reason misread")
    shown = run(f"history {late['id']}").stdout
    now, earlier, changes = re.split("Believed earlier|Changes, by revision", shown)
    bars = [re.search("█+", line).span() for line in now.splitlines() if "█" in line]
    assert [end for _, end in bars[:2]] == [start for start, _ in bars[1:]]
    assert "WRONG" not in now
    assert "WRONG, corrected" in earlier
    assert cell_len(earlier.splitlines()[1].partition("×")[0]) == bars[1][0]
    for told in ("changed  low: true until 2025-03-01", "why: misread", "Maren: “Fennwerk's risk is low.”", "by local"):
        assert told in changes
    assert max(map(cell_len, shown.splitlines())) <= 80


def test_a_period_that_joins_another_is_not_called_wrong(run, risk):
    run(f"{RISK} --value low --valid-from 2025-04-01")
    run(f"retract {risk[1]['fact']['id']}")
    shown = run(f"history {risk[0]['fact']['id']}").stdout
    assert "WRONG    high: retracted" in shown
    assert "joined   low" in shown


def test_a_timeline_of_many_periods_and_far_dates_keeps_its_width(run, space):
    starts = [datetime(1, 1, 2, tzinfo=UTC) + timedelta(days=30_000 * n) for n in range(120)]
    claims = [Claim(subject="pump", attribute="price", value=str(n), valid_from=at) for n, at in enumerate(starts)]
    shown = run(f"history {space.record_facts(claims)[0].fact.id}").stdout
    assert sum("█" in line for line in shown.splitlines()) == 120
    assert max(map(cell_len, shown.splitlines())) <= 80


def test_stored_text_cannot_style_or_forge_output(run, space):
    evil = "[bold]x\x1b[2J\u202e\nWRONG"
    [said] = space.add_episodes([Episode(evil, speaker="\x1b[2J")])
    fact = space.record_fact(evil, sources=[said.id], reason=evil).fact
    receipt = space.search(evil, reference=evil).receipt_id
    lines = "facts", f"history {fact.id}", "search x", "audit diff 2020-01-01", f"erase {fact.id} --dry-run"
    for line in (*lines, "audit receipts", f"audit receipt {receipt}"):
        shown = run(line).stdout
        assert "[bold]x\\x1b[2J\\u202e" in shown
        assert not re.search("[\x1b\u202e]|^WRONG", shown, re.M), line


@pytest.mark.parametrize(("choice", "now", "february"), [(0, ["B"], ["A"]), (1, ["B", "A"], ["A"]), (2, ["B"], [])])
def test_a_flag_suggests_commands_that_work(run, space, choice, now, february):
    run(f"{AGENT} --value A --valid-from 2025-02-01")
    flagged = run(f"{AGENT} --value B --valid-from 2025-03-01")
    assert "Against: [disputed] Fennwerk's escrow agent is A" in flagged.stdout
    space.settle(follow_ups=True)
    assert run("search escrow").stdout.count("[disputed]") == 2
    [conflict] = run.json("conflicts")["conflicts"]
    assert conflict["id"] in run("conflicts").stdout
    decided = run(suggested(flagged)[choice], shared=False)
    assert (values(run), values(run, "--valid-at 2025-02-15")) == (now, february)
    assert "has been decided" in run(f"resolve {conflict['id']} --keep-all", status=1).stderr
    run(*suggested(decided), shared=False)
    run(f"resolve {conflict['id']} --replace --remember")
    assert run.json("attributes")["rules"][0]["cardinality"] == "one"


def test_attribute_rules(run):
    rule = run.json("attributes 'escrow agent' --cardinality one --alias Treuhänder --alias x --protected")
    assert rule.pop("change_id").startswith("ch_")
    assert rule == {
        "attribute": "escrow agent",
        "cardinality": "one",
        "aliases": ["Treuhänder", "x"],
        "protected": True,
        "inherited": False,
    }
    run("attributes treuhander --remove-alias x --no-protected")
    assert re.search(r"escrow agent +one +no +Treuhänder *$", run("attributes").stdout)
    run("attributes 'escrow agent' --reset")
    assert "no rules" in run("attributes").stderr
