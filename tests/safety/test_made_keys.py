"""A key does not outlive the key that made it."""

from datetime import UTC, datetime, timedelta

import pytest

from everwhen import Client, InvalidArgumentError, UnauthenticatedError
from everwhen.hosting.data_folder import DataFolder


@pytest.fixture
def as_(start, database_url, monkeypatch):
    """A client with that key, or with None the owner's."""
    for module in ("hosting.auth.authentication", "access.key_service"):
        monkeypatch.setattr(f"everwhen.{module}.TRUSTED_SECONDS", 0)
    server, clients = start(database_url=database_url), []

    def make(key):
        clients.append(Client(server.address, key.secret if key else DataFolder(server.data).owner_key()))
        return clients[-1]

    yield make
    for client in clients:
        client.close()


def test_revoking_a_key_ends_the_keys_that_stem_from_it(as_):
    stolen, unrelated = as_(None).create_key("admin"), as_(None).create_key("admin")
    second = as_(stolen).create_key("admin")
    third = as_(second).create_key("reader")
    assert (stolen.made_by, third.made_by) == (None, second.id)
    # A key that retires itself leaves what it made, and that hides nothing from a later revocation.
    assert not as_(second).revoke_key(second.id).also_revoked
    assert as_(third).caller().role == "reader"
    for _repeat in range(2):
        assert as_(unrelated).revoke_key(stolen.id).also_revoked == [third.id]
    with pytest.raises(UnauthenticatedError, match="revoked"):
        as_(third).caller()
    assert [key.id for key in as_(None).keys() if not key.revoked_at] == [unrelated.id]  # noqa: SIM118


def test_a_rotation_locks_nobody_out(as_):
    old = as_(None).create_key("admin")
    new, application = as_(old).create_key("admin"), as_(old).create_key("writer")
    later = as_(new).create_key("reader")
    assert not as_(new).revoke_key(old.id, keep_made=True).also_revoked
    assert as_(application).caller().role == "writer"
    assert as_(new).revoke_key(old.id).also_revoked == [application.id]
    assert (as_(new).caller().role, as_(later).caller().role) == ("admin", "reader")


def test_a_key_expires_no_later_than_its_maker(as_):
    end, hour = datetime.now(UTC) + timedelta(days=1), timedelta(hours=1)
    maker = as_(as_(None).create_key("admin", expires_at=end))
    assert maker.create_key("admin").expires_at == end
    assert maker.create_key("admin", expires_at=end - hour).expires_at == end - hour
    with pytest.raises(InvalidArgumentError, match="expires_at"):
        maker.create_key("admin", expires_at=end + hour)
