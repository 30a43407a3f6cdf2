import asyncio

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from everwhen import Client, Episode, UnavailableError
from everwhen.store import spaces
from everwhen.store.database import open_database, sqlite_url
from everwhen.store.spaces import SpaceName
from everwhen.store.tables import schema
from everwhen_client.errors import SetupError

ACME = SpaceName("default", "acme")


@pytest.fixture
def url(request, database_url, tmp_path):
    """Without a schema."""
    if database_url:
        return request.getfixturevalue("postgres").new_database()
    return sqlite_url(tmp_path / "odd ?#% name" / "everwhen.db")


@pytest.fixture
async def database(url):
    database = await open_database(url)
    yield database
    await database.close()


async def test_migrations_build_the_declared_schema(database):
    assert (
        await database.read(lambda connection: compare_metadata(MigrationContext.configure(connection), schema)) == []
    )


async def test_servers_that_start_together_migrate_once(url):
    for database in await asyncio.gather(*(open_database(url) for _ in range(3))):
        assert await database.read(spaces.count, "default") == 0
        await database.close()


async def test_a_newer_schema_is_refused(database, url):
    await database.write(ACME, lambda c: c.execute(text("UPDATE alembic_version SET version_num = '9999'")))
    with pytest.raises(SetupError, match="newer release"):
        await open_database(url)


async def test_a_failed_write_leaves_nothing(database):
    def change(connection):
        spaces.create(connection, ACME, 1, "")
        raise LookupError

    with pytest.raises(LookupError):
        await database.write(ACME, change)
    assert await database.read(spaces.find, ACME) is None


async def test_writes_to_a_space_take_turns_across_servers(database, url):
    def increment(connection):
        space = spaces.find(connection, ACME) or spaces.create(connection, ACME, 1, "")
        spaces.change(connection, space.id, episode_count=space.episode_count + 1)

    other = await open_database(url)
    await asyncio.gather(*(each.write(ACME, increment) for each in (database, other) for _ in range(25)))
    await other.close()
    assert (await database.read(spaces.find, ACME)).episode_count == 50


async def test_tenants_have_their_own_spaces_of_one_name(database):
    other = SpaceName("other", "acme")
    ids = {(await database.write(name, spaces.create, name, 1, "")).id for name in (ACME, other)}
    assert len(ids) == 2
    assert [space.tenant for space in await database.read(spaces.page, "other", "", 10)] == ["other"]


async def test_sqlite_commits_are_durable(tmp_path):
    database = await open_database(sqlite_url(tmp_path / "everwhen.db"))
    pragmas = [
        await database.read(lambda connection, name: connection.exec_driver_sql(f"PRAGMA {name}").scalar(), name)
        for name in ("journal_mode", "synchronous")
    ]
    await database.close()
    assert pragmas == ["wal", 2]


@pytest.mark.parametrize("url", ["nonsense", "mysql://localhost/x", "sqlite://"])
async def test_an_unusable_url_is_explained(url):
    with pytest.raises(SetupError, match="database URL"):
        await open_database(url)


def test_service_resumes_after_postgresql_restarts(start, postgres):
    server = start(database_url=postgres.new_database())
    with Client(server.address, retry_seconds=0) as impatient, Client(server.address) as patient:
        impatient.space("a").add_episodes([Episode("before the outage")])
        postgres.stop()
        try:
            with pytest.raises(UnavailableError) as failure:
                impatient.space("a").add_episodes([Episode("during the outage")])
        finally:
            postgres.start()
        assert failure.value.reason == "DATABASE_UNAVAILABLE"
        patient.space("a").add_episodes([Episode("after the outage")])
        assert {hit.text for hit in patient.space("a").search("outage")} == {"before the outage", "after the outage"}
