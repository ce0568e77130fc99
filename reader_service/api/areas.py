"""Changing the areas from the web."""

from typing import Annotated

import anyio
from litestar import Response, Router, get, post
from litestar.params import JSONBody, QueryParameter

from reader_service.api.operations import STILL_PENDING, answer
from reader_service.database.connection import Database
from reader_service.documents.addresses import API
from reader_service.documents.library import Library
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.openapi import refusing
from reader_service.operations.answers import OperationRecord
from reader_service.publishing.from_areas.change import AreaChange
from reader_service.publishing.from_areas.choices import Places
from reader_service.publishing.from_areas.plan import AreaPlan
from reader_service.publishing.from_areas.requests import AreaList, AreaService, SaveArea
from reader_service.publishing.worker import Worker
from site_builder.workspace import Workspace

_BODY_BYTES = 8 * 1024 * 1024

Words = Annotated[str, QueryParameter(description="Words of a path or a title.")]


def area_routes(workspace: Workspace, database: Database, library: Library, worker: Worker) -> Router:
    areas = AreaService(workspace, database, library)

    @get("/", sync_to_thread=True, summary="List the areas")
    def list_areas(request: AnyRequest) -> AreaList:
        return areas.listed(visitor_of(request).user)

    @get("/places", sync_to_thread=True, summary="Folders and notes to put in an area")
    def area_places(request: AnyRequest, q: Words = "") -> Places:
        return areas.places(visitor_of(request).user, q)

    @post(
        "/plan",
        opt=refusing("not_found", "source_conflict"),
        status_code=200,
        sync_to_thread=True,
        request_max_body_size=_BODY_BYTES,
        summary="Who would gain and lose by a change to an area",
    )
    def plan_area(request: AnyRequest, data: JSONBody[AreaChange]) -> AreaPlan:
        return areas.plan(visitor_of(request).user, data)

    @post(
        "/",
        opt=refusing(
            "not_found",
            "operation_reused",
            "source_conflict",
            "exposure_unconfirmed",
            "publishing_held",
            "validation_failed",
        ),
        status_code=200,
        responses=STILL_PENDING,
        request_max_body_size=_BODY_BYTES,
        summary="Add, edit or remove an area, and publish that",
    )
    async def save_area(request: AnyRequest, data: JSONBody[SaveArea]) -> Response[OperationRecord]:
        operation = await anyio.to_thread.run_sync(areas.request, visitor_of(request).user, data)
        worker.wake()
        return await answer(database, operation, worker.settled)

    handlers = [list_areas, area_places, plan_area, save_area]
    return Router(f"{API}/areas", route_handlers=handlers, opt=Access.ADMIN.rule, tags=["Areas"])
