"""Groups, guests, admins, links that set a password, and share links. Nobody's access changes."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, String, Text, false

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.add_column("users", Column("may_guest", Boolean, nullable=False, server_default=false()))
    op.add_column("users", Column("may_admin", Boolean, nullable=False, server_default=false()))
    op.add_column("users", Column("groups", JSON, nullable=False, server_default="[]"))
    op.add_column("identities", Column("mapped_groups", JSON, nullable=False, server_default="[]"))
    op.create_table(
        "password_links",
        Column("secret_hash", String(64), primary_key=True),
        Column("user_id", String(32), ForeignKey("users.id"), nullable=False, index=True),
        Column("expires_at", Double, nullable=False),
    )
    op.create_table(
        "shares",
        Column("id", String(36), primary_key=True),
        Column("secret_hash", String(64), nullable=False, unique=True),
        Column("user_id", String(32), ForeignKey("users.id"), nullable=False, index=True),
        Column("path", Text, nullable=False),
        Column("snapshot_id", String(64), nullable=False),
        Column("follows", Boolean, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("expires_at", Double),
        Column("page_sha256", String(64)),
        Column("tracked_path", Text),
        Column("tracked_to", String(64)),
    )
    op.add_column("audit", Column("share_id", String(36)))
