"""Deleted spaces, makers of keys, paged-in items, time zones, coarse starts, spellings, and a claim's neighbours.

Claims and mentions get their new keys afterwards, by a journalled change in each space.
"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _partial(name: str, table: str, columns: list[str], where: str) -> None:
    op.create_index(name, table, ["space_id", *columns], sqlite_where=sa.text(where), postgresql_where=sa.text(where))


def upgrade() -> None:
    op.add_column("blocks", sa.Column("paged_in", sa.BigInteger(), autoincrement=False, nullable=True))
    op.add_column("keys", sa.Column("made_by", sa.Text(), nullable=True))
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

    op.add_column("spaces", sa.Column("key_version", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("episodes", sa.Column("time_zone", sa.Text()))
    op.add_column("claims", sa.Column("begins_by", sa.BigInteger()))
    op.add_column("claims", sa.Column("told_at", sa.BigInteger()))
    op.add_column("claims", sa.Column("refiled", sa.JSON()))
    op.add_column("claims", sa.Column("horizon", sa.BigInteger()))
    op.add_column("mentions", sa.Column("recorded_to", sa.BigInteger()))
    op.create_table(
        "spellings",
        sa.Column("space_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("family", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("marks", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("recorded_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("space_id", "family", "key", "marks"),
        sqlite_with_rowid=False,
    )
    op.drop_index("claims_by_slot", "claims")
    op.create_index("claims_by_slot", "claims", ["space_id", "attribute_key", "subject_key", "value_key", "valid_from"])
    op.drop_index("supports_by_head", "supports")
    op.create_index("supports_by_head", "supports", ["space_id", "head", "recorded_to", "recorded_from", "claim"])
    _partial("claims_by_horizon", "claims", ["attribute_key", "subject_key", "horizon"], "horizon IS NOT NULL")
    slot = ["subject_key", "attribute_key"]
    _partial("facts_current", "facts", [*slot, "valid_from"], "recorded_to IS NULL")
    _partial("facts_current_by_end", "facts", [*slot, "valid_to", "valid_from"], "recorded_to IS NULL")
