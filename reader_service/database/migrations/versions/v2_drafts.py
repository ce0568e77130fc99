"""Drafts, uploads, operations and the audit trail."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, Integer, LargeBinary, String, Text

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "drafts",
        Column("user_id", String(32), ForeignKey("users.id"), primary_key=True),
        Column("path", Text, primary_key=True),
        Column("revision", Integer, nullable=False),
        Column("source_sha256", String(64)),
        Column("deletes", Boolean, nullable=False),
        Column("renamed_to", Text),
        Column("supersedes", Text),
        Column("review", String(16), nullable=False),
        Column("review_note", Text, nullable=False),
        Column("publishing", String(36)),
        Column("updated_at", Double, nullable=False),
        Column("data", LargeBinary),
        Column("base", LargeBinary),
    )
    op.create_table(
        "uploads",
        Column("user_id", String(32), ForeignKey("users.id"), primary_key=True),
        Column("path", Text, primary_key=True),
        Column("sha256", String(64), nullable=False),
        Column("size", BigInteger, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("data", LargeBinary, nullable=False),
    )
    op.create_table(
        "operations",
        Column("id", String(36), primary_key=True),
        Column("user_id", String(32), ForeignKey("users.id"), nullable=False),
        Column("kind", String(16), nullable=False),
        Column("request_sha256", String(64), nullable=False),
        Column("state", String(16), nullable=False, index=True),
        Column("created_at", Double, nullable=False, index=True),
        Column("finished_at", Double),
        Column("result", Text),
        Column("failure", Text),
        Column("work", LargeBinary),
    )
    op.create_table(
        "audit",
        Column("number", Integer, primary_key=True),
        Column("id", String(36), nullable=False, unique=True),
        Column("published_at", Double, nullable=False),
        Column("kind", String(16), nullable=False),
        Column("publisher", Text, nullable=False),
        Column("authors", JSON, nullable=False),
        Column("message", Text, nullable=False),
        Column("operation_id", String(36)),
        Column("revision", String(64), nullable=False),
        Column("snapshot_id", String(64), nullable=False),
        Column("files", JSON, nullable=False),
        Column("made_public", JSON, nullable=False),
    )
