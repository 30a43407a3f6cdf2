"""The example agents, run as programs against a real server and a fake chat endpoint."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from tests.support.fake_llm import FakeLLM, Request, Status

from everwhen import Client

EXAMPLES = Path(__file__).parent.parent / "examples"


class FakeChat(FakeLLM):
    """Takes free text, and numbers its replies."""

    def _answer(self, path, headers, body):
        self.requests.append(Request(path, headers, body, None))
        message = {"role": "assistant", "content": f"Reply {len(self.requests)}."}
        return Status(200, body={"choices": [{"message": message, "finish_reason": "stop"}]})


@pytest.mark.parametrize("example", ["agent_loop.py", "langgraph_agent.py"])
def test_a_second_conversation_recalls_the_first(example, start, model):
    address = start(model).address
    with FakeChat() as llm:
        settings = {"OPENAI_BASE_URL": llm.url, "OPENAI_API_KEY": "unused", "OPENAI_MODEL": "fake"}
        # Were tracing on, its requests would show up at the fake.
        settings |= {"LANGSMITH_TRACING": "true", "LANGSMITH_ENDPOINT": llm.url, "LANGSMITH_API_KEY": "unused"}
        env = os.environ | settings | {"EVERWHEN_ADDRESS": address, "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}

        def converse(lines):
            command = [sys.executable, EXAMPLES / example]
            done = subprocess.run(command, input=lines, capture_output=True, text=True, env=env, timeout=120)
            assert (done.returncode, done.stderr) == (0, "")
            return done.stdout.splitlines()

        assert converse("My spare key is in the blue box.\n\nThanks!\n") == ["Reply 1.", "Reply 2."]
        assert converse("Where is my spare key?\n") == ["Reply 3."]

    assert [request.path for request in llm.requests] == ["/v1/chat/completions"] * 3
    opening, follow_up, next_conversation = (request.body["messages"][0]["content"] for request in llm.requests)
    assert "blue box" not in opening
    assert "Reply 1." in follow_up
    assert "My spare key is in the blue box." in next_conversation
    with Client(address) as client:
        episodes = list(client.space("example").episodes())
    assert sorted(episode.role for episode in episodes) == ["assistant"] * 3 + ["user"] * 3
    assert len({episode.conversation for episode in episodes}) == 2
