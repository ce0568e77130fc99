"""When a token expires, and when it was last used."""

from alembic import op
from sqlalchemy import Column, Double

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("tokens", Column("expires_at", Double))
    op.add_column("tokens", Column("last_used_at", Double))
