"""Which item a version of a block has paged in."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("blocks", sa.Column("paged_in", sa.BigInteger(), autoincrement=False, nullable=True))
