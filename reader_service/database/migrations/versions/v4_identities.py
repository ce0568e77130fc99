"""Identities from single sign-on, and the host that publishes."""

from alembic import op
from sqlalchemy import Column, ForeignKey, String, Text

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.create_table(
        "identities",
        Column("issuer", Text, primary_key=True),
        Column("subject", Text, primary_key=True),
        Column("user_id", String(32), ForeignKey("users.id"), nullable=False),
        Column("mapped_grants", Text, nullable=False),
    )
    op.create_table("publisher", Column("id", String(32), primary_key=True), Column("name", Text, nullable=False))
