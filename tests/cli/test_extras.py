"""An install without the extras does all that the defaults do, and names the extra that a setting needs."""

import json
import shlex
import subprocess
import sys
import tomllib

import pytest
from tests.support.servers import environment, free_port
from tests.support.tools import ROOT

from everwhen.hosting.extras import EXTRAS

PACKAGES = ("openai", "temporalio", "opentelemetry.sdk", "opentelemetry.exporter", "requests", "graphiti_core", "uv")
UNUSED = f"127.0.0.1:{free_port()}"
LLM = {"EVERWHEN_LLM_URL": f"http://{UNUSED}/v1", "EVERWHEN_LLM_MODEL": "any"}
EMBEDDER = {"EVERWHEN_EMBEDDER_URL": f"http://{UNUSED}/v1", "EVERWHEN_EMBEDDER": "any"}
TEMPORAL = {"EVERWHEN_TEMPORAL_ADDRESS": UNUSED}
TRACES = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://{UNUSED}"}


@pytest.fixture
def plain(tmp_path):
    """Runs the command in a Python that cannot import the extras' packages, as does any server that it starts."""
    (tmp_path / "sitecustomize.py").write_text(f"import sys\nsys.modules.update(dict.fromkeys({PACKAGES}))\n")
    env = environment(data=tmp_path / "data", port=0, embedder="none") | {"COLUMNS": "400"}
    env["PYTHONPATH"] = ":".join(filter(None, [str(tmp_path), env.get("PYTHONPATH")]))

    def run(line, settings=None):
        command = [sys.executable, "-m", "everwhen", *shlex.split(line)]
        done = subprocess.run(command, capture_output=True, text=True, env=env | (settings or {}), timeout=120)
        assert "Traceback" not in done.stderr
        return done

    return run


def install_command(extra):
    return f"{sys.executable} -m pip install 'everwhen[{extra}]'"


def test_every_extra_can_name_itself():
    assert (
        EXTRAS.keys() == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"].keys()
    )


def test_the_defaults_need_no_extra(plain):
    try:
        assert plain("remember 'The spare key is in the blue box.'").returncode == 0
        assert "blue box" in plain("search key").stdout
        assert plain("consolidate").returncode == 0
    finally:
        plain("stop")


@pytest.mark.parametrize(
    ("line", "settings", "extra"),
    [
        ("status", LLM, "openai"),
        ("serve", EMBEDDER, "openai"),
        ("serve", TEMPORAL, "temporal"),
        ("worker", TEMPORAL, "temporal"),
        ("serve", TRACES, "otlp"),
    ],
)
def test_a_setting_names_the_extra_that_it_needs(plain, line, settings, extra):
    done = plain(line, settings)
    assert done.returncode == 1
    assert install_command(extra) in done.stderr


def test_the_doctor_names_each_missing_extra(plain):
    checks = json.loads(plain("doctor --json", LLM | EMBEDDER | TEMPORAL).stdout)["checks"]
    failed = {each["check"]: each["detail"].partition("with: ")[2] for each in checks if each["status"] == "fail"}
    extras = {"embedder": "openai", "LLM": "openai", "Temporal": "temporal"}
    assert failed == {check: install_command(extra) for check, extra in extras.items()}
