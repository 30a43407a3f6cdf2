"""What is left of a deleted space."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "deletions",
        sa.Column("id", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("tenant", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("former_id", sa.BigInteger(), autoincrement=False, nullable=True),
        sa.Column("stage", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("request_digest", sa.LargeBinary(), autoincrement=False, nullable=True),
        sa.Column("reply", sa.JSON(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("deletions_by_request", "deletions", ["request_digest"], unique=False)
    op.create_index("deletions_by_stage", "deletions", ["stage", "tenant"], unique=False)
