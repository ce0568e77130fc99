"""The writes that can be asked for."""

from typing import Annotated
from uuid import UUID

from msgspec import UNSET, Meta, Struct, UnsetType

NotePath = Annotated[str, Meta(description="From the vault's root, with `.md`.")]
Sha256 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
Revision = Annotated[int, Meta(ge=0, description="Of the draft as last seen, or 0 if there was none.")]
Remark = Annotated[str, Meta(max_length=4000, pattern=r"^[^\x00]*$")]


class Write(Struct, frozen=True, kw_only=True):
    operation_id: UUID
    path: NotePath
    draft_revision: Revision


class Save(Write, frozen=True, kw_only=True):
    markdown: str
    source_sha256: Sha256 | None


class Delete(Write, frozen=True, kw_only=True):
    source_sha256: Sha256 | None = None
    """The version that the author saw. By default the draft's, or the current one."""


class Rename(Write, frozen=True, kw_only=True):
    new_path: NotePath
    """`path` itself undoes a rename."""


class Restore(Write, frozen=True, kw_only=True):
    snapshot: str


class Supersede(Write, frozen=True, kw_only=True):
    """`path` is the old note's. The draft, and so `draft_revision`, is of `new_path`."""

    new_path: NotePath
    markdown: str | None = None
    retitle: bool | UnsetType = UNSET
    """An opening H1 that is the old note's title becomes the new note's name."""


class Submit(Write, frozen=True, kw_only=True):
    note: Remark = ""
    withdraw: bool = False


class Return(Write, frozen=True, kw_only=True):
    user: Annotated[str, Meta(pattern=r"^\w+$", description="The author's id.")]
    note: Remark = ""
