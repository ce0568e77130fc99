"""Users, sign-ins and tokens."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, ForeignKey, String, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "users",
        Column("id", String(32), primary_key=True),
        Column("name", Text, nullable=False),
        Column("name_key", Text, nullable=False, unique=True),
        Column("email", Text, nullable=False),
        Column("password_hash", Text),
        Column("disabled", Boolean, nullable=False),
        Column("may_read", Boolean, nullable=False),
        Column("may_write", Boolean, nullable=False),
        Column("may_publish", Boolean, nullable=False),
        Column("created_at", Double, nullable=False),
    )
    op.create_table(
        "sign_ins",
        Column("secret_hash", String(64), primary_key=True),
        Column("user_id", String(32), ForeignKey("users.id"), nullable=False, index=True),
        Column("expires_at", Double, nullable=False),
    )
    op.create_table(
        "tokens",
        Column("id", String(12), primary_key=True),
        Column("secret_hash", String(64), nullable=False, unique=True),
        Column("user_id", String(32), ForeignKey("users.id"), nullable=False, index=True),
        Column("label", Text, nullable=False),
        Column("created_at", Double, nullable=False),
    )
