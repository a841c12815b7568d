"""The codes of the messages in a piece of text."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("contents", sa.Column("codes", sa.Text()))
