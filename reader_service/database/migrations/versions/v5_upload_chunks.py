"""An upload's bytes in chunks, since neither database reads or writes part of a large value cheaply."""

from alembic import op
from sqlalchemy import BigInteger, Column, ForeignKey, LargeBinary, String, Text, column, insert, select, table

revision = "5"
down_revision = "4"

_CHUNK_BYTES = 256 * 1024


def upgrade() -> None:
    chunks = op.create_table(
        "upload_chunks",
        Column("user_id", String(32), ForeignKey("users.id"), primary_key=True),
        Column("path", Text, primary_key=True),
        Column("start", BigInteger, primary_key=True),
        Column("data", LargeBinary, nullable=False),
    )
    uploads, connection = table("uploads", column("user_id"), column("path"), column("data")), op.get_bind()
    for user_id, path in connection.execute(select(uploads.c.user_id, uploads.c.path)).all():
        query = select(uploads.c.data).where(uploads.c.user_id == user_id, uploads.c.path == path)
        data = connection.execute(query).scalar_one()
        for start in range(0, len(data), _CHUNK_BYTES):
            row = {"user_id": user_id, "path": path, "start": start, "data": data[start : start + _CHUNK_BYTES]}
            connection.execute(insert(chunks), row)
    with op.batch_alter_table("uploads") as batch:
        batch.drop_column("data")
