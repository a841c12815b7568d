"""When each user was removed, which rival actions a person chose to keep, and how a copy of the ledger is told."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_FROM_THE_AUDIT = """
INSERT INTO removals (name, at)
SELECT contents.text, max(events.at) FROM events JOIN contents ON contents.id = events.text_ref
WHERE events.kind = 'admin' AND events.name = 'users remove' AND contents.text NOT IN (SELECT name FROM users)
GROUP BY contents.text
"""


def upgrade() -> None:
    op.create_table(
        "removals",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("at", sa.Double(), nullable=False),
    )
    op.execute(_FROM_THE_AUDIT)
    op.create_table(
        "sentinel", sa.Column("name", sa.Text(), primary_key=True), sa.Column("stamp", sa.Text(), nullable=False)
    )
    op.add_column("actions", sa.Column("kept_with", sa.JSON(), nullable=False, server_default="[]"))
