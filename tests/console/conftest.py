import os

import pytest
from playwright.sync_api import expect
from tests.conftest import lacking
from tests.console.story import tell
from tests.support.browser import Console, NoBrowser, chromium
from tests.support.servers import ThreadServer, free_port

from everwhen import Client

expect.set_options(timeout=20_000)


# Playwright holds this thread's event loop, which other modules' tests need back.
@pytest.fixture(scope="module")
def browser():
    try:
        with chromium() as started:
            yield started
    except NoBrowser as error:
        lacking("Chromium", error)


@pytest.fixture(scope="module")
def served(model, judge, tmp_path_factory):
    server = ThreadServer(model, judge_loader=judge, data=tmp_path_factory.mktemp("console"), http_port=free_port())
    with Client(server.address) as client:
        yield client, f"http://127.0.0.1:{server.settings.http_port}"
    server.stop()


@pytest.fixture
def desk(served):
    return served[0].space(f"desk-{os.urandom(4).hex()}")


@pytest.fixture
def told(desk):
    return tell(desk)


@pytest.fixture
def console(browser, served, desk):
    opened = Console(browser, served[1], desk.name)
    yield opened
    opened.page.context.close()
    assert opened.faults == []
