import pytest

from everwhen.hosting.settings import load_settings
from everwhen_client.errors import SetupError


def test_flags_beat_the_environment_which_beats_the_file(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text('port = 1\nhttp_port = 1\nindex_memory_mb = 1\ndatabase_url = "hunter2"')
    monkeypatch.setenv("EVERWHEN_CONFIG", str(tmp_path / "config.toml"))
    monkeypatch.setenv("EVERWHEN_PORT", "2")
    monkeypatch.setenv("EVERWHEN_HTTP_PORT", "2")
    settings = load_settings(port=3, http_port=None)
    assert (settings.port, settings.http_port, settings.index_memory_mb) == (3, 2, 1)
    assert not settings.is_set("data")
    assert "hunter2" not in repr(settings)


def test_wrong_settings_are_named(tmp_path, monkeypatch):
    with pytest.raises(SetupError, match="port"):
        load_settings(port=70000)
    monkeypatch.setenv("EVERWHEN_CONFIG", str(tmp_path / "absent.toml"))
    with pytest.raises(SetupError, match=r"absent\.toml"):
        load_settings()
