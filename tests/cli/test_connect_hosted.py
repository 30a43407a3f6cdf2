import json
from functools import partial

import httpx2
import pytest
from tests.gateway.talking import Assistant, call, over_stdio
from tests.support.signing_in import Visitor, bearer

from everwhen.cli.local import stop_server
from everwhen.hosting.data_folder import DataFolder

URL = "https://tunnel.example"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, value in {"DATA": tmp_path / "data", "PORT": 0, "EMBEDDER": "none", "SCHEDULE": "off"}.items():
        monkeypatch.setenv(f"EVERWHEN_{name}", str(value))
    yield (folder := DataFolder(tmp_path / "data"))
    stop_server(folder)


@pytest.fixture
def run(commands_on, folder):
    return partial(commands_on("", ""), shared=False)


async def test_chatgpt_shares_the_memory_of_the_laptop(run, folder):
    run("remember 'The spare key is in the blue box.' --space home")
    before = folder.running_server()
    assert before.http_address is None

    made = json.loads(run(f"connect chatgpt --url {URL}/ --space home --json").stdout)
    server = folder.running_server()
    assert (made["connector_url"], server.address) == (f"{URL}/mcp/home", before.address)
    steps = run(f"connect claude-ai --url {URL}").stdout
    assert all(each in steps for each in (made["tunnel_target"], f"{URL}/mcp/default", "ew_"))
    assert folder.running_server() == server

    with httpx2.Client(base_url=made["tunnel_target"], headers={"Host": "tunnel.example"}, trust_env=False) as tunnel:
        tunnel.timeout = 60
        visitor = Visitor(tunnel)
        tokens = visitor.tokens(made["key"], resource=made["connector_url"])
        chatgpt = Assistant(tunnel, "/mcp/home", bearer(tokens))
        chatgpt("remember", text="The oars are in the loft.")
        async with over_stdio("--space", "home") as other:
            assert "loft" in str(await call(other, "search", query="oars"))
        assert "blue box" in str(chatgpt("search", query="spare key"))

        assert json.loads(run("connect chatgpt --remove --json").stdout)["revoked"] == [made["key_id"]]
        assert visitor.status(tokens) == 401
    run("connect claude-ai --remove")
    assert folder.running_server().public_url is None
    assert made["key"] not in folder.log.read_text()


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("chatgpt", 2, "--url"),
        (f"cursor --url {URL}", 2, "--url"),
        (f"chatgpt --url {URL} --print", 2, "--print"),
        ("chatgpt --url http://tunnel.example", 1, "https://"),
        (f"chatgpt --url {URL}/mcp", 1, "no path"),
    ],
)
def test_wrong_usage_changes_nothing(run, folder, line, status, cause):
    assert cause in run(f"connect {line}", status).stderr
    assert not folder.path.exists()
