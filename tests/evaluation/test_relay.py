"""The endpoint of a measurement: passing requests on, recording, replaying, and answering offline."""

import json
import queue
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from tests.support.fake_llm import Completion, FakeLLM, Status

from everwhen import FailedPreconditionError, InvalidArgumentError
from everwhen.cli.eval_llm import Choice
from everwhen.cli.options import UsageError
from everwhen.evaluation.llm.cost import Cost, batched_cost, cost_of, counted_by
from everwhen.evaluation.llm.offline import AnswerFolder
from everwhen.evaluation.llm.recording import Recording
from everwhen.evaluation.llm.relay import Relay, replaying
from everwhen.evaluation.llm.upstream import Upstream
from everwhen.hosting.settings import load_settings
from everwhen.models.llm import LlmOptions

KEY, INSTRUCTIONS = "sk-very-secret", "Read the turns."
FORMAT = {"type": "json_schema", "json_schema": {"schema": {"title": "Found"}}}


def post(url, *turns, system=INSTRUCTIONS, **fields):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": json.dumps({"turns": turns})}]
    request = {"model": "m", "messages": messages, "response_format": FORMAT} | fields
    return httpx2.post(f"{url}/chat/completions", json=request, timeout=None)


def ask(url, *turns, **fields):
    return json.loads(post(url, *turns, **fields).json()["choices"][0]["message"]["content"])


def choice(**given):
    return Choice(**dict.fromkeys(("url", "model", "record", "replay", "answer_in")) | {"configured": False} | given)


@pytest.fixture
def llm():
    with FakeLLM() as fake:
        usage = {"prompt_tokens": 60, "completion_tokens": 6}
        fake.reply = lambda shown: Completion(json.dumps({"saw": shown["turns"]}), usage=usage)
        yield fake


@pytest.fixture
def file(tmp_path):
    return tmp_path / "answers.jsonl"


def recording(llm, file):
    return Relay(Recording(file, writable=True), Upstream(LlmOptions(f"{llm.url}?version=2", "m", KEY)))


def test_a_recording_resumes_and_replays_and_never_holds_the_key(llm, file):
    with recording(llm, file) as relay:
        assert ask(relay.url, "Köln") == {"saw": ["Köln"]}
    with recording(llm, file) as relay:
        assert [ask(relay.url, "Köln"), ask(relay.url, "a", "\ud83d")] == [{"saw": ["Köln"]}, {"saw": ["a", "\ud83d"]}]
    sent = [(each.path, each.headers["Authorization"]) for each in llm.requests]
    assert sent == [("/v1/chat/completions?version=2", f"Bearer {KEY}")] * 2
    assert [file.read_text().count(part) for part in (INSTRUCTIONS, "Found", "Köln", KEY)] == [1, 1, 2, 0]
    assert (cost_of(relay.calls, 4), batched_cost(relay.calls)) == (
        Cost(4, 2, 0.5, 30, 3, 0),
        Cost(2, 1, 0.5, 30, 3, 0),
    )
    assert counted_by(relay.calls, "words") == "the endpoint"
    with replaying(file) as url:
        assert ask(url, "Köln") == ask(url, "Köln", model="other", response_format=None) == {"saw": ["Köln"]}
        assert post(url.replace("/v1", "0/v1"), "Köln").status_code == 404


def test_a_request_that_is_repeated_gets_a_new_answer_and_replays_so(llm, file):
    llm.reply = lambda shown: {"try": len(llm.requests)}
    with recording(llm, file) as relay:
        recorded = [ask(relay.url, "a"), ask(relay.url, "a")]
    with replaying(file) as url:
        assert [ask(url, "a"), ask(url, "a")] == recorded == [{"try": 1}, {"try": 2}]


@pytest.mark.parametrize(("system", "cause"), [(INSTRUCTIONS, "ends with.*unheard"), ("Other.", "other instructions")])
def test_a_request_that_a_replay_lacks_is_an_error(llm, file, system, cause):
    with recording(llm, file) as relay:
        ask(relay.url, "a")
    with (
        pytest.raises(FailedPreconditionError, match=f"answers.jsonl lacks request 1.*{cause}"),
        replaying(file) as url,
    ):
        post(url, "unheard", system=system)


def test_a_busy_endpoint_is_waited_for_and_a_refused_request_is_passed_back(llm, file):
    replies = iter([Status(429, {"Retry-After": "0"}), {"a": 1}, Status(400, body={"error": f"{KEY} is too long"})])
    llm.reply = lambda shown: next(replies)
    with recording(llm, file) as relay:
        assert ask(relay.url, "a") == {"a": 1}
        refused = post(relay.url, "b")
    assert (refused.status_code, "*** is too long" in refused.text, len(Recording(file))) == (400, True, 1)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Status(401, body=KEY.encode()), r"status 401: \*\*\*"),
        (Status(200, body=b"<html>"), "not send a chat completion"),
    ],
)
def test_a_failing_endpoint_ends_the_run_and_is_not_asked_again(llm, file, reply, cause):
    llm.reply = lambda shown: reply
    with pytest.raises(FailedPreconditionError, match=cause), recording(llm, file) as relay:
        [post(relay.url, text) for text in "ab"]
    assert (len(llm.requests), file.read_text()) == (1, "")


def test_offline_answers_are_awaited_until_they_are_json(tmp_path, file):
    folder, said = tmp_path / "asked", queue.Queue()
    folder.mkdir()
    (folder / "0001.request.json").write_text("of another run")
    source = AnswerFolder(folder, 0, said.put)
    with ThreadPoolExecutor() as pool, Relay(Recording(file, writable=True), source, lambda t: len(t.split())) as relay:
        answer = pool.submit(ask, relay.url, "a")
        assert said.get() == f"Waiting for {folder / '0002.answer.json'}"
        request = json.loads((folder / "0002.request.json").read_text())
        instructions = (folder / request.pop("instructions")).read_text()
        assert request == {"messages": [{"role": "user", "content": {"turns": ["a"]}}]}
        assert (instructions.startswith(INSTRUCTIONS), "Found" in instructions) == (True, True)
        (folder / "0002.answer.json").write_text("Sure!")
        assert "0002.answer.json is not a JSON object" in said.get()
        (folder / "0002.answer.json").write_text('{ "b" : 1 }')
        assert answer.result() == {"b": 1}
    assert (cost_of(relay.calls, 1), counted_by(relay.calls, "words")) == (Cost(1, 1, 1, 5, 2, 6), "words")
    assert not (folder / "0002.error.txt").exists()
    # A run that broke before it had recorded the answer finds it again.
    with Relay(None, AnswerFolder(folder, 0, said.put)) as again, replaying(file) as url:
        assert ask(again.url, "a") == ask(url, "a") == {"b": 1}


@pytest.mark.parametrize(("content", "cause"), [(None, "cannot be used"), ("{", "line 1"), ("{}", "lacks the field")])
def test_a_bad_recording_is_refused_with_the_cause(file, content, cause):
    if content:
        file.write_text(content)
    with pytest.raises(InvalidArgumentError, match=cause):
        Recording(file)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"record": "f"}, "exactly one of"),
        ({"configured": True, "replay": "f"}, "exactly one of"),
        ({"url": "u"}, "needs --llm-model"),
        ({"configured": True, "model": "m"}, "goes with"),
        ({"answer_in": "d"}, "needs --record"),
        ({"replay": "f", "record": "g"}, "do not go together"),
    ],
)
def test_options_that_do_not_fit_are_refused(given, cause):
    with pytest.raises(UsageError, match=cause):
        choice(**given)


def test_the_key_goes_only_to_the_endpoint_that_it_was_set_for(llm):
    for configured in (llm.url, None, f"{llm.url}/other"):
        with choice(url=llm.url, model="m").endpoint(load_settings(llm_url=configured, llm_api_key=KEY)) as endpoint:
            ask(endpoint.relay.url, "a")
        assert KEY not in str(endpoint.settings)
        assert "LLM_DAILY_TOKENS" not in endpoint.settings
    assert [each.headers["Authorization"] for each in llm.requests] == [f"Bearer {KEY}", f"Bearer {KEY}", None]


def test_one_models_answers_are_not_reused_for_another(llm, file):
    with recording(llm, file) as relay:
        ask(relay.url, "a")
    other = choice(url=llm.url, model="other", record=file)
    with pytest.raises(InvalidArgumentError, match="answers of m, and not of other"), other.endpoint(load_settings()):
        pass
