"""An audit entry names the commits that it brought, and what submitters wrote. Older entries have neither."""

from alembic import op
from sqlalchemy import JSON, Column

revision = "7"
down_revision = "6"


def upgrade() -> None:
    op.add_column("audit", Column("commits", JSON, nullable=False, server_default="[]"))
    op.add_column("audit", Column("notes", JSON, nullable=False, server_default="[]"))
