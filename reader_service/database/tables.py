"""The tables as the newest migration leaves them. Times are seconds since the epoch."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    false,
)

metadata = MetaData()

users = Table(
    "users",
    metadata,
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
    Column("may_guest", Boolean, nullable=False, server_default=false()),
    Column("may_admin", Boolean, nullable=False, server_default=false()),
    Column("groups", JSON, nullable=False, server_default="[]"),
)

password_links = Table(
    "password_links",
    metadata,
    Column("secret_hash", String(64), primary_key=True),
    Column("user_id", String(32), ForeignKey("users.id"), nullable=False, index=True),
    Column("expires_at", Double, nullable=False),
)

shares = Table(
    "shares",
    metadata,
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

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("secret_hash", String(64), primary_key=True),
    Column("user_id", String(32), ForeignKey("users.id"), nullable=False, index=True),
    Column("expires_at", Double, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", String(12), primary_key=True),
    Column("secret_hash", String(64), nullable=False, unique=True),
    Column("user_id", String(32), ForeignKey("users.id"), nullable=False, index=True),
    Column("label", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("expires_at", Double),
    Column("last_used_at", Double),
)

drafts = Table(
    "drafts",
    metadata,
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

uploads = Table(
    "uploads",
    metadata,
    Column("user_id", String(32), ForeignKey("users.id"), primary_key=True),
    Column("path", Text, primary_key=True),
    Column("sha256", String(64), nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("created_at", Double, nullable=False),
)

upload_chunks = Table(
    "upload_chunks",
    metadata,
    Column("user_id", String(32), ForeignKey("users.id"), primary_key=True),
    Column("path", Text, primary_key=True),
    Column("start", BigInteger, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

operations = Table(
    "operations",
    metadata,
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

audit = Table(
    "audit",
    metadata,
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
    Column("share_id", String(36)),
    Column("commits", JSON, nullable=False, server_default="[]"),
    Column("notes", JSON, nullable=False, server_default="[]"),
)

identities = Table(
    "identities",
    metadata,
    Column("issuer", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("user_id", String(32), ForeignKey("users.id"), nullable=False),
    Column("mapped_grants", Text, nullable=False),
    Column("mapped_groups", JSON, nullable=False, server_default="[]"),
)

publisher = Table(
    "publisher", metadata, Column("id", String(32), primary_key=True), Column("name", Text, nullable=False)
)

watches = Table(
    "watches",
    metadata,
    Column("user_id", String(32), ForeignKey("users.id", ondelete="CASCADE"), primary_key=True),
    Column("path", Text, primary_key=True),
    Column("snapshot_id", String(64), nullable=False),
    Column("audit_number", Integer, nullable=False, index=True),
    Column("removed", Boolean, nullable=False),
    Column("changed_at", Double),
    Column("seen_in", String(64)),
)

notification_choices = Table(
    "notification_choices",
    metadata,
    Column("user_id", String(32), ForeignKey("users.id", ondelete="CASCADE"), primary_key=True),
    Column("muted", JSON, nullable=False),
    Column("language", String(16), nullable=False),
    Column("reading_language", String(16), nullable=False),
)

outbox = Table(
    "outbox",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("channel", Text, index=True),
    Column("user_id", String(32), ForeignKey("users.id", ondelete="CASCADE")),
    Column("event", JSON, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("due_at", Double),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("failure", Text, nullable=False, server_default=""),
)

announced_sync = Table("announced_sync", metadata, Column("trouble", Text, primary_key=True))
