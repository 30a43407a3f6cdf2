import gc
import os
import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from sqlalchemy.util import LRUCache
from tests.support.postgres import NotInstalled, Postgres
from tests.support.servers import ProcessServer, ThreadServer, on_server_loop

from everwhen import Client
from everwhen.hosting.judging import judge_loader
from everwhen.hosting.settings import Settings
from everwhen.models import DEFAULT_EMBEDDER, EmbedderLoader, EmbedderSpec
from everwhen.store import database
from everwhen.store.database import open_database, sqlite_url
from everwhen.understanding.local import LocalReader

# Each computes or waits for most of a minute. Started last, they would leave the other workers idle.
LONG_FILES = (
    *("test_grpc_examples.py", "test_increments.py", "test_console.py", "test_end_to_end.py", "test_decay.py"),
    *("test_shared_work.py", "test_server.py", "test_model_based.py", "test_sequence.py", "test_handing_over.py"),
)

gc.set_threshold(50_000)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in LONG_FILES)
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _no_personal_settings(tmp_path_factory):
    empty = tmp_path_factory.mktemp("settings") / "config.toml"
    empty.touch()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("EVERWHEN_")]:
            patch.delenv(name)
        patch.setenv("EVERWHEN_CONFIG", str(empty))
        yield


class _CompiledStatements(LRUCache):
    """SQLAlchemy's keys begin with an engine's own dialect object. With its name instead, engines can share them."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, value):
        super().__setitem__((key[0].name, *key[1:]), value)


@pytest.fixture(scope="session", autouse=True)
def _short_lived_servers():
    """Hundreds start in this process. Each would compile its statements anew, and prepare them on every connection."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(database._ENGINE_OPTIONS, "execution_options", {"compiled_cache": _CompiledStatements(3000)})
        patch.setitem(database._ENGINE_OPTIONS, "pool_use_lifo", True)
        yield


def lacking(what, cause):
    message = f"{what} cannot be had: {cause}"
    if os.environ.get("CI") == "true":
        pytest.fail(message)
    pytest.skip(message)


@pytest.fixture(scope="session")
def postgres():
    try:
        # Autovacuum would visit each of the hundreds of databases that the tests leave behind, once a minute.
        instance = Postgres("autovacuum=off", "full_page_writes=off", "wal_init_zero=off")
    except NotInstalled as error:
        lacking("PostgreSQL", error)
    yield instance
    instance.remove()


@pytest.fixture(scope="session")
def model():
    """The default embedder, loaded once. It runs each text by itself, so a text that comes again need not run."""
    loader = EmbedderLoader(EmbedderSpec())
    loader.start()
    if loader.wait(None) is None:
        lacking("The embedding model", loader.problem)
    loader.loaded._pooled = cache(loader.loaded._pooled)
    yield loader
    loader.stop()


@pytest.fixture(scope="session")
def judge():
    """The default judge, loaded once. Every server that has the default embedder has it too."""
    loader = judge_loader(Settings())
    loader.start()
    if loader.wait(None) is None:
        lacking("The judge", loader.problem)
    loader.loaded.chances = cache(loader.loaded.chances)
    yield loader
    loader.stop()


@pytest.fixture
def agreed_endings(monkeypatch):
    """The rules' vote alone ends a fact. For tests of what follows from an ending, whatever the judge says."""
    monkeypatch.setattr(LocalReader, "agrees", lambda *_: True)


def _migrated(url):
    on_server_loop(on_server_loop(open_database(url)).close())
    return url


@pytest.fixture(scope="session")
def postgres_template(postgres):
    return _migrated(postgres.new_database())


@pytest.fixture(scope="session")
def folder_template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template") / "data"
    _migrated(sqlite_url(folder / "everwhen.db"))
    return folder


@pytest.fixture(params=["sqlite", "postgresql"])
def dialect(request):
    return request.param


@pytest.fixture
def database_url(request, dialect):
    """A database of each kind, with no rows. None stands for the data folder's own SQLite file."""
    return _new_database(request, dialect)


def _new_database(request, dialect):
    if dialect == "sqlite":
        return None
    return request.getfixturevalue("postgres").new_database(request.getfixturevalue("postgres_template"))


@pytest.fixture
def start(request, tmp_path, folder_template):
    """Starts servers, and stops them after the test."""
    started = []

    def start(loader=None, *services, process=False, **settings):
        data = settings.setdefault("data", tmp_path / "data")
        if not (process or services or settings.get("database_url") or Path(data).exists()):
            shutil.copytree(folder_template, data)
        if process:
            started.append(ProcessServer(*services, forked=True, **{"judge": "none"} | settings))
        else:
            if loader and loader.name == DEFAULT_EMBEDDER and "judge_loader" not in settings:
                settings["judge_loader"] = request.getfixturevalue("judge")
            started.append(ThreadServer(loader, services, **settings))
        return started[-1]

    yield start
    for server in reversed(started):
        server.stop()


@pytest.fixture
def server(start, model, database_url):
    return start(model, database_url=database_url)


@pytest.fixture
def client(server):
    with Client(server.address) as client:
        yield client


@pytest.fixture(scope="module")
def shared_servers():
    return []


@pytest.fixture(autouse=True)
def _no_leftover_links(shared_servers):
    """A test's imports would else be linked and judged while the next tests run."""
    yield
    for server in shared_servers:
        server.sql("DELETE FROM backlog WHERE task = 'link' AND lane = 'bulk'")


@pytest.fixture(scope="module")
def shared_clients(request, model, judge, shared_servers, tmp_path_factory):
    """Gives the client of the server that a file's tests share on that database, and starts it for the first.

    Kept for the whole session, it would cost more by polling while idle than another start does.
    """
    with ExitStack() as exits:

        @cache
        def client_of(dialect):
            url = _new_database(request, dialect)
            server = ThreadServer(model, judge_loader=judge, data=tmp_path_factory.mktemp("shared"), database_url=url)
            exits.callback(server.stop)
            shared_servers.append(server)
            return exits.enter_context(Client(server.address))

        yield client_of


@pytest.fixture
def memory(request, dialect, shared_clients):
    """A new space, once on each database: what uses it is part of the conformance suite.

    It is on a shared server, unless the test also asks for `server` or `client`. Then it is `acme` there.
    """
    if "server" in request.fixturenames:
        return request.getfixturevalue("client").space("acme")
    return shared_clients(dialect).space(os.urandom(8).hex())


@pytest.fixture(scope="module")
def shared_client(shared_clients):
    return shared_clients("sqlite")


@pytest.fixture
def space(shared_client):
    """A new space on a server that many tests share, for behaviour that does not depend on the database."""
    return shared_client.space(os.urandom(8).hex())
