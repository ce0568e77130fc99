"""Watched pages, what each user wants to be told, and the outbox."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, String, Text

revision = "8"
down_revision = "7"


def upgrade() -> None:
    op.create_table(
        "watches",
        Column("user_id", String(32), ForeignKey("users.id", ondelete="CASCADE"), primary_key=True),
        Column("path", Text, primary_key=True),
        Column("snapshot_id", String(64), nullable=False),
        Column("audit_number", Integer, nullable=False, index=True),
        Column("removed", Boolean, nullable=False),
        Column("changed_at", Double),
        Column("seen_in", String(64)),
    )
    op.create_table(
        "notification_choices",
        Column("user_id", String(32), ForeignKey("users.id", ondelete="CASCADE"), primary_key=True),
        Column("muted", JSON, nullable=False),
        Column("language", String(16), nullable=False),
        Column("reading_language", String(16), nullable=False),
    )
    op.create_table(
        "outbox",
        Column("number", Integer, primary_key=True),
        Column("channel", Text, index=True),
        Column("user_id", String(32), ForeignKey("users.id", ondelete="CASCADE")),
        Column("event", JSON, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("due_at", Double),
        Column("attempts", Integer, nullable=False, server_default="0"),
        Column("failure", Text, nullable=False, server_default=""),
    )
    op.create_table("announced_sync", Column("trouble", Text, primary_key=True))
