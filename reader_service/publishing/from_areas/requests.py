"""Listing the areas, and asking for a change. This needs the store and the database only."""

from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

import msgspec
from msgspec import Meta, Struct

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.documents.view import View
from reader_service.errors import ServiceError
from reader_service.identity.accounts import Accounts
from reader_service.identity.model import Grant, User
from reader_service.operations import rows as operations
from reader_service.operations.model import Operation
from reader_service.publishing.audit import AREAS
from reader_service.publishing.from_areas.change import AreaChange, AreaFields, rules_of, version_of
from reader_service.publishing.from_areas.choices import Places, find_places
from reader_service.publishing.from_areas.plan import AreaPlan, plan_change
from reader_service.publishing.stored_paths import stored_paths
from site_builder.areas import Area
from site_builder.source.access import MOST_ENTRIES
from site_builder.source.names import nfc
from site_builder.workspace import Workspace

_GRANTS: tuple[Grant, ...] = ("admin", "read", "publish")


class AreaList(Struct, frozen=True):
    version: str
    areas: list[AreaFields]


class SaveArea(AreaChange, frozen=True, kw_only=True):
    operation_id: UUID
    confirm_public: tuple[str, ...] = ()
    confirm_unseen: Annotated[tuple[str, ...], Meta(max_length=MOST_ENTRIES)] = ()


class Work(Struct, frozen=True):
    request: SaveArea
    format: int = 1


@dataclass(frozen=True)
class AreaService:
    """Each method refuses a user who may not change areas."""

    workspace: Workspace
    database: Database
    library: Library

    def listed(self, admin: User) -> AreaList:
        areas = self._areas(self._view(admin))
        return AreaList(version_of(areas), [AreaFields.of(area) for area in areas])

    def places(self, admin: User, query: str) -> Places:
        view = self._view(admin)
        self.library.check_query(query)
        return find_places(view, query)

    def plan(self, admin: User, change: AreaChange) -> AreaPlan:
        view = self._view(admin)
        rules = rules_of(self._areas(view), change)
        return plan_change(view, self.workspace.config, rules, Accounts(self.database).all(), admin)

    def request(self, admin: User, request: SaveArea) -> Operation:
        """A refusal here leaves the operation's id unused."""
        scope_of_admin(admin)
        operation = operations.new(request.operation_id, admin.id, AREAS, request)
        refusal = None
        try:
            plan = self.plan(admin, request)
            require_confirmed(request, plan.confirm_public, plan.confirm_unseen)
        except ServiceError as found:
            refusal = found  # If this request was carried out before, that is why it no longer fits the areas.
        with self.database.write() as connection:
            if first := operations.earlier(connection, operation):
                return first
            if refusal:
                raise refusal
            operations.add(connection, operation, msgspec.json.encode(Work(request)))
        return operation

    def _areas(self, view: View) -> tuple[Area, ...]:
        return stored_paths(self.workspace, view.snapshot_id).areas

    def _view(self, admin: User) -> View:
        """A change is made to the newest rules, also while readers are rolled back."""
        return self.library.view(scope_of_admin(admin), self.library.published().newest.internal, history=True)


def scope_of_admin(user: User) -> Scope:
    lacking = next((grant for grant in _GRANTS if grant not in user.grants), None)
    if lacking or user.reader is None:
        raise ServiceError("forbidden", "Changing areas needs the grants `admin`, `read` and `publish`.", grant=lacking)
    return Scope.of(user.reader)


def require_confirmed(request: SaveArea, paths: list[str], entries: list[str]) -> None:
    """`paths` are notes that the admin can read, and `entries` stand for any others."""
    if {*paths} - {*map(nfc, request.confirm_public)} or {*entries} - {*map(nfc, request.confirm_unseen)}:
        message = "Notes would leave the area or gain readers. To agree, repeat the plan's two lists to confirm."
        raise ServiceError("exposure_unconfirmed", message, paths=paths, unseen=entries)
