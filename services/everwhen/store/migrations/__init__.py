"""Alembic migrations. A released one is never edited."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from everwhen_client.errors import SetupError


def revisions(connection: Connection) -> tuple[str | None, list[str]]:
    """The database's schema, if it has one, and those that this release knows, newest first."""
    known = [script.revision for script in ScriptDirectory(str(Path(__file__).parent)).walk_revisions()]
    return MigrationContext.configure(connection).get_current_revision(), known


def upgrade(connection: Connection) -> None:
    """Migrate to the latest schema inside the caller's transaction. A newer release's database is left untouched."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    scripts = ScriptDirectory.from_config(config)
    current = MigrationContext.configure(connection).get_current_revision()
    if current == scripts.get_current_head():
        return
    if current is not None and current not in {script.revision for script in scripts.walk_revisions()}:
        raise SetupError(f"its schema ({current}) is from a newer release of Everwhen, or from another program")
    command.upgrade(config, "head")
