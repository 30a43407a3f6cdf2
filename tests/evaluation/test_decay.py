"""The decay test at a small size: on Everwhen, on the real Mem0 and Graphiti, and on a memory that only collects."""

import json
import random
import re
import shlex
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.etree import ElementTree

import pytest

from everwhen import Episode, InvalidArgumentError, MemoryProvider, UnimplementedError
from everwhen.evaluation.adapters.graphiti import GraphitiProvider
from everwhen.evaluation.adapters.mem0 import Mem0Provider
from everwhen.evaluation.adapters.models import SharedModels
from everwhen.evaluation.decay import month
from everwhen.evaluation.decay.scenario import (
    ATTRIBUTES,
    SMALL,
    START,
    WORDING,
    Conversation,
    Day,
    Scenario,
    Size,
    Slot,
    Statement,
)
from everwhen.evaluation.decay.scoring import Judge
from everwhen.evaluation.decay.values import BYSTANDER, draw_value
from everwhen.evaluation.system_under_test import Recalled
from everwhen.models.llm import LlmOptions

TINY = Size(1, 8, 60)


def everwhen(*arguments):
    return subprocess.run([sys.executable, "-m", "everwhen", *map(str, arguments)], capture_output=True, text=True)


def test_the_days_follow_from_the_seed_and_have_all_that_they_promise():
    days = list(Scenario(Size(20, 30, 3000), 1).days())
    assert days == list(Scenario(Size(20, 30, 3000), 1).days()) != list(Scenario(Size(20, 30, 3000), 2).days())
    assert sum(len(day.conversations) for day in days) == 3000
    assert any(day.corrections for day in days)
    late = [held for day in days for held in day.conversations if held.at.day != day.conversations[-1].at.day]
    assert any(held.statement for held in late)
    with pytest.raises(InvalidArgumentError, match="conversations"):
        Scenario(Size(66, 30, 100), 0)


def test_at_least_half_of_the_attributes_are_not_built_in():
    assert len(ATTRIBUTES) >= 12
    assert 6 <= sum(map(month.is_built_in, ATTRIBUTES)) <= len(ATTRIBUTES) / 2


def test_no_value_is_found_in_another_attributes_value_or_in_the_wording():
    draw = random.Random(0)
    values = {name: {draw_value(draw, name) for _ in range(300)} for name in (*ATTRIBUTES, BYSTANDER)}
    for name, own in values.items():
        others = [value for other in values.keys() - {name} for value in values[other]]
        named = re.compile(rf"\b(?:{'|'.join(map(re.escape, own))})\b", re.IGNORECASE)
        assert not named.search("\n".join([json.dumps(WORDING), *others]))
        assert all(named.findall(value) == [value] for value in own)


@pytest.mark.parametrize("attribute", ATTRIBUTES)
def test_the_judge_finds_the_value_in_every_phrasing_and_in_no_look_alike(attribute):
    slot, value, judge = Slot("Marea Foods", attribute), draw_value(random.Random(0), attribute), Judge()
    sentences, talk, look_alikes = (
        [template.format(customer=slot.customer, value=value) for template in WORDING["attributes"][attribute][part]]
        for part in ("sentences", "talk", "look_alikes")
    )
    held = [Conversation("c", START, slot.customer, "Ilka", text, "Noted.") for text in look_alikes]
    held.append(replace(held[0], statement=Statement(slot, value, sentences[0])))
    judge.follow(Day(1, held, [], {slot: value}, frozenset()))
    assert [len(set(each)) for each in (sentences, talk, look_alikes)] == [12, 12, 8]
    assert [text for text in sentences + talk if not judge.is_right(slot, [Recalled(text)])] == []
    assert [text for text in look_alikes if judge.is_right(slot, [Recalled(text)])] == []


def test_the_judge_wants_the_current_value_and_no_other_unmarked():
    judge, said = Judge(), {}
    for day in Scenario(SMALL, 0).days():
        judge.follow(day)
        for held in (held for held in day.conversations if held.statement):
            said.setdefault(held.statement.slot, {})[held.statement.value] = Recalled(held.message)
    slot, by_value = next(pair for pair in said.items() if len(pair[1]) == 2 and day.truth[pair[0]] in pair[1])
    current = by_value.pop(day.truth[slot])
    [old] = by_value.values()
    chatter = [Recalled(held.message) for held in day.conversations if not held.statement]
    assert judge.is_right(slot, [current, replace(old, outdated=True), *chatter])
    for context in ([current, old], [old], [replace(current, outdated=True)], chatter):
        assert not judge.is_right(slot, context)


@pytest.mark.timeout(600)
def test_everwhen_does_not_rot_and_the_report_says_how_to_check(tmp_path, model):
    size = "--customers", 2, "--days", 3, "--conversations", 44
    # With this seed, a mistake is corrected within the three days.
    done = everwhen("eval", "decay", *size, "--seed", 2, "--out", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    report = json.loads((tmp_path / "decay.json").read_text())
    structured, sentences, conversation = (row["scores"] for row in report["rows"])
    assert (structured["by_day"], structured["corrections_held"]) == ([1.0] * 3, 1.0)
    assert [each["replay"] for each in (structured, sentences, conversation)] == [1.0] * 3
    assert (structured["current_built_in"], structured["current_other"]) == (1.0, 1.0)
    # An answer is worth four points, and the order in which an import is filed varies between runs.
    assert min(sentences["by_day"]) > 0.72
    assert min(conversation["by_day"]) > 0.7
    assert 0 < structured["token_share"] < conversation["token_share"] < 0.3
    assert all(report[name] in done.stdout for name in ("judge", "store_age", "data", "command"))
    assert ElementTree.parse(tmp_path / "decay.svg").getroot().tag.endswith("svg")
    again = everwhen(*shlex.split(report["command"])[1:], "--way", "structured", "--json")
    assert json.loads(again.stdout)["rows"][0]["scores"] == structured


@pytest.fixture
def models(model):
    with SharedModels(lambda texts: model.loaded.embed(texts).tolist()) as shared:
        yield shared


def live(system, way):
    assert isinstance(system, MemoryProvider)
    return month.run(system, way, list(Scenario(TINY, 3).days()), lambda *_: None)


@pytest.mark.slow
def test_mem0_keeps_every_value_and_cannot_replay(tmp_path, models):
    with Mem0Provider(tmp_path, models) as mem0:
        scores = live(mem0, month.Way.STRUCTURED)
        assert mem0.recall("Who owns Brightmoor Logistics?", 200)[0]
        with pytest.raises(UnimplementedError):
            mem0.invalidate_fact(mem0.query_facts()[0].id)
    assert 1.0 == scores.by_day[0] > scores.current
    assert (scores.replay, list(scores.unsupported)) == (None, ["replay"])


@pytest.mark.slow
def test_graphiti_replays_and_reads_no_text_without_an_llm(tmp_path, models):
    with GraphitiProvider(tmp_path, models) as graphiti:
        scores = live(graphiti, month.Way.STRUCTURED)
        assert list(live(graphiti, month.Way.SENTENCES).unsupported) == ["all"]
        first = graphiti.query_facts()[0]
        graphiti.invalidate_fact(first.id)
        assert first.id not in [fact.id for fact in graphiti.query_facts()]
        assert first.id in [fact.id for fact in graphiti.snapshot_at(first.recorded_from)]
    assert 1.0 == scores.replay == scores.by_day[0] > scores.current


class FindsNothing(BaseHTTPRequestHandler):
    """An LLM that answers every schema with empty lists."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        schema = request.get("response_format", {}).get("json_schema", {}).get("schema", {"properties": ["memory"]})
        message = {"role": "assistant", "content": json.dumps({name: [] for name in schema["properties"]})}
        self.send_response(200 if self.headers["Authorization"] == "Bearer theirs" else 401)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message}], "usage": {"total_tokens": 7}}).encode())


@pytest.mark.slow
@pytest.mark.parametrize("provider", [Mem0Provider, GraphitiProvider])
def test_the_configured_llm_is_used_and_its_tokens_are_counted(tmp_path, model, provider):
    with ThreadingHTTPServer(("127.0.0.1", 0), FindsNothing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        llm = LlmOptions(f"http://127.0.0.1:{server.server_port}/v1", "any", "theirs")
        with (
            SharedModels(lambda texts: model.loaded.embed(texts).tolist(), llm) as models,
            provider(tmp_path, models) as it,
        ):
            it.hear([Episode("Acme Freight is high risk.", conversation="c")], extract=True)
            assert it.record_fact("Acme Freight is low risk.").operation == "noop"
            assert (it.llm_tokens() >= 14, it.llm_tokens() % 7, it.recall("Acme", 100)) == (True, 0, ([], 0))
        server.shutdown()
