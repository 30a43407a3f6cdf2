"""The wire format against a real llama-server. Its model is too small to read well, so what it finds is not judged."""

import json
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import httpx2
import pytest
from tests.support.servers import environment, eventually, free_port

from everwhen.models.llm import Chat, LlmOptions, TooLongError, tokens
from everwhen.understanding.llm import sample

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

ROOT = Path(__file__).parents[2]
PREFIX = ROOT / ".tools/llama.cpp"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT = 2048
# Left to itself, this model goes on with a list until its context is full.
BRIEF = {"temperature": 0, "logit_bias": [["]", 100]]}


@pytest.fixture(scope="module")
def weights(hub_file):
    """Installs llama.cpp and converts the model, once."""
    path = PREFIX / "model.gguf"
    if not path.exists():
        conda = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        subprocess.run([*conda, "--prefix", PREFIX, "llama.cpp=*=cpu*", "gguf"], check=True)
        names = "config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"
        [folder] = {hub_file(MODEL, name).parent for name in names}
        unfinished = path.with_suffix(".part")
        subprocess.run([PREFIX / "bin/python", "-I", ROOT / "tests/support/to_gguf.py", folder, unfinished], check=True)
        unfinished.rename(path)
    return path


@pytest.fixture(scope="module")
def options(weights):
    port = free_port()
    flags = f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 --ctx-size {CONTEXT} --api-key hunter2".split()

    def is_ready():
        assert server.poll() is None, "llama-server has ended"
        with suppress(httpx2.TransportError):
            return httpx2.get(f"http://127.0.0.1:{port}/health").is_success

    with subprocess.Popen([PREFIX / "bin/llama-server", "--model", weights, *flags]) as server:
        try:
            eventually(is_ready)
            yield LlmOptions(f"http://127.0.0.1:{port}/v1", "local", "hunter2", timeout=600, extra_body=BRIEF)
        finally:
            server.kill()


@pytest.fixture
async def chat(options):
    chat = Chat(options)
    yield chat
    await chat.close()


async def test_the_prompt_and_its_schema_are_taken(chat):
    prompt = sample().prompt
    reply = await chat.complete(prompt)
    assert list(reply.content) == prompt.schema["required"]
    assert tokens.fewest(prompt.text) < reply.tokens_in < tokens.estimate(prompt.text)
    assert reply.tokens_out > 0


async def test_what_does_not_fit_is_too_long(chat):
    prompt = sample().prompt
    with pytest.raises(TooLongError, match="does not fit"):
        await chat.complete(replace(prompt, material="word " * CONTEXT))
    with pytest.raises(TooLongError, match="cut off"):
        await chat.complete(prompt, 2)


def test_doctor_shows_the_cost_with_the_prompt_cached(options, tmp_path):
    chosen = {f"llm_{name}": getattr(options, name) for name in ("url", "model", "api_key", "timeout")}
    env = environment(data=tmp_path / "data", embedder="none", llm_extra_body=json.dumps(BRIEF), **chosen)
    report = subprocess.check_output([sys.executable, "-m", "everwhen", "doctor", "--json"], env=env)
    [found] = [each for each in json.loads(report)["checks"] if each["check"] == "LLM"]
    assert re.match(r"local read a sample turn in [0-9.]+ s, with [0-9,]+ tokens in and [0-9,]+ out", found["detail"])
