"""The database, and what it shows of the backlog and the nights."""

from sqlalchemy import Connection

from everwhen.cli.doctor.findings import Finding, fail, ok, skip, warn
from everwhen.hosting.settings import Settings
from everwhen.memory import instants
from everwhen.store import deletions, disk, migrations, monitoring
from everwhen.store.database import look_into, system_clock
from everwhen_client.errors import SetupError

_LONG_BACKLOG = 10_000


async def check(url: str, settings: Settings, is_served: bool) -> list[Finding]:
    """`is_served` is false for a local server that is not running, and so cannot be blamed for missed nights."""
    try:
        found = await look_into(url, lambda connection: _examine(connection, settings, is_served))
    except SetupError as error:
        return [fail("database", str(error), "Check database_url, and that the database is running and undamaged.")]
    return found or [ok("database", "the first server will make its SQLite file")]


def _examine(connection: Connection, settings: Settings, is_served: bool) -> list[Finding]:
    dialect = connection.dialect.name
    current, known = migrations.revisions(connection)
    if current is None:
        return [warn("database", f"{dialect}, with no tables yet", "Run `everwhen migrate`, or start a server.")]
    if current not in known:
        return [fail("database", f"its schema ({current}) is from a newer release", "Upgrade Everwhen.")]
    if current != known[0]:
        return [fail("database", f"its schema ({current}) is from an older release", "Run `everwhen migrate`.")]
    return [
        ok("database", f"{dialect}, with this release's schema ({current})"),
        backlog(sum(monitoring.jobs(connection).values())),
        *disk_problem(disk.scrub_obstacle(connection) if deletions.is_scrub_owed(connection) else None),
        _nights(monitoring.nights(connection, system_clock()), is_served and settings.nightly_at is not None),
    ]


def disk_problem(problem: str | None) -> list[Finding]:
    return [fail("database's disk", problem, "Delete other files from that disk, or enlarge it.")] if problem else []


def backlog(waiting: int) -> Finding:
    if waiting < _LONG_BACKLOG:
        return ok("backlog", f"{waiting:,} waiting")
    return warn("backlog", f"{waiting:,} waiting", "If it does not fall, see `everwhen status` and ingest's log.")


def _nights(nights: monitoring.Nights, is_expected: bool) -> Finding:
    last = "no scheduled run has succeeded yet"
    if nights.last_success:
        last = f"a scheduled run last succeeded at {instants.to_datetime(nights.last_success):%Y-%m-%d %H:%M} UTC"
    if is_expected and nights.overdue_spaces:
        detail = f"{last}; spaces that have waited over 36 hours for one: {nights.overdue_spaces:,}"
        return fail(
            "last night", detail, "See the log of consolidation, and of the worker if Temporal runs the nights."
        )
    if nights.failed_runs:
        detail = f"{last}; runs that failed in the last 24 hours: {nights.failed_runs:,}"
        return warn("last night", detail, "The log gives their spaces' uids, and `everwhen runs` the causes.")
    return ok("last night", last) if is_expected else skip("last night", f"{last}, and none is planned at present")
