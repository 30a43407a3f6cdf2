"""Follow-ups. What a space held before is queued to be linked when the space is upgraded."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "follow_ups",
        sa.Column("space_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("revision", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("older", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("newer", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("recorded_to", sa.BigInteger(), autoincrement=False, nullable=True),
        sa.PrimaryKeyConstraint("space_id", "revision"),
        sqlite_with_rowid=False,
    )
    op.create_index("follow_ups_by_older", "follow_ups", ["space_id", "older"])
    op.create_index("follow_ups_by_newer", "follow_ups", ["space_id", "newer"])
