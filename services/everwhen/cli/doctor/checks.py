"""Which checks apply to a set-up, and their order."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from everwhen.cli.doctor import certificates, database, folder, models, servers
from everwhen.cli.doctor.findings import NO_START, Finding, fail, ok, skip
from everwhen.hosting import extras
from everwhen.hosting.data_folder import DataFolder
from everwhen.hosting.settings import Settings, load_settings, reveal
from everwhen.hosting.telemetry import traces
from everwhen.store.database import sqlite_url
from everwhen_client.errors import SetupError


def examine(data: Path | None, address: str | None) -> Iterator[Finding]:
    try:
        settings = load_settings(data=data, address=address)
        is_traced = traces.is_wanted()
    except SetupError as error:
        yield fail("settings", str(error), "Correct it in the environment or the file. The other checks depend on it.")
        return
    yield ok("settings", "valid, with traces exported" if is_traced else "valid")
    yield from _examine(settings)


def _examine(settings: Settings) -> Iterator[Finding]:
    data, url, own = DataFolder(settings.data), reveal(settings.database_url), None
    is_remote = bool(settings.address or any(getattr(settings, f"{name}_address") for name in servers.SERVICES))
    if settings.is_set("data") or not (is_remote or url):
        yield from folder.check(data)
        url = url or sqlite_url(data.database)
    else:
        yield skip("data folder", "none is set, and memory is kept elsewhere")
    if data.is_announced():
        own = data.running_server()
    if url:
        yield from asyncio.run(database.check(url, settings, bool(own or is_remote or settings.database_url)))
    else:
        yield skip("database", "these settings reach none, so the nights are not checked either")
    yield from certificates.check(settings)
    yield from servers.check(settings, own, with_backlog=not url)
    yield models.check_embedder(settings) if url or settings.embedder_url else skip("embedder", "the server has it")
    yield models.check_judge(settings) if url else skip("judge", "the server has it")
    yield models.check_llm(settings)
    yield from _check_temporal(settings)


def _check_temporal(settings: Settings) -> list[Finding]:
    if not settings.temporal_address:
        return [skip("Temporal", "none is set, so the server's own timer runs the nights")]
    try:
        extras.require("temporal")
    except SetupError as error:
        return [fail("Temporal", str(error), NO_START)]
    from everwhen.cli.doctor import temporal

    return asyncio.run(temporal.check(settings))
