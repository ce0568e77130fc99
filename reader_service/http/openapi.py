"""The description of the API. Who may call a route, and how it can refuse, is read from the route's own `opt`."""

from typing import Any

import msgspec
from litestar import Litestar, Router, get
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.routes import HTTPRoute
from litestar.types import ControllerRouterHandler

from reader_service.errors import Code
from reader_service.http.access import Access, AnyRequest
from reader_service.http.errors import STATUS, Problem
from reader_service.http.origin import COOKIE

_SECURITY_SCHEMES = {
    "cookie": {"type": "apiKey", "in": "cookie", "name": COOKIE, "description": "From /api/identity/login."},
    "csrf": {"type": "apiKey", "in": "header", "name": "X-CSRF-Token", "description": "The sign-in's `csrf_token`."},
    "token": {"type": "http", "scheme": "bearer", "description": "From `pressmark token create`. It only reads."},
}
_BYTES = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}
_REFUSALS, _IS_RAW = "refusals", "raw_body"
RAW_BODY = {_IS_RAW: True}
"""For the `opt` of a route that reads the request's stream itself."""


def refusing(*codes: Code) -> dict[str, Any]:
    """For `opt`: how a write can be refused, beyond what follows from its rule and its parameters."""
    return {_REFUSALS: codes}


def openapi_config() -> OpenAPIConfig:
    router = _DescriptionOnly("/", route_handlers=[_description], opt=Access.OPEN.rule, include_in_schema=False)
    return OpenAPIConfig(title="Pressmark", version="1", openapi_router=router, render_plugins=[JsonRenderPlugin()])


@get("/openapi.json")
async def _description(request: AnyRequest) -> dict[str, Any]:
    return _describe(request.app)


class _DescriptionOnly(Router):
    """Litestar adds a home page and a catch-all to its OpenAPI router, which at the root would hide the reader's."""

    def register(self, value: ControllerRouterHandler) -> list[Any]:
        return super().register(value) if value is _description else []


def _describe(app: Litestar) -> dict[str, Any]:
    description = app.openapi_schema.to_schema()
    (problem,), schemas = msgspec.json.schema_components([Problem], ref_template="#/components/schemas/{name}")
    description["components"]["schemas"].update(schemas)
    description["components"]["securitySchemes"] = _SECURITY_SCHEMES
    for route in (route for route in app.routes if isinstance(route, HTTPRoute)):
        for method, (handler, _) in route.route_handler_map.items():
            if operation := description["paths"].get(route.path_format, {}).get(method.lower()):
                access, writes = Access.of(handler), method != "GET"
                operation["security"] = _security(access, writes)
                if handler.opt.get(_IS_RAW):
                    operation["requestBody"] = _BYTES
                own = handler.opt.get(_REFUSALS, ()) if writes else ()
                codes = list(dict.fromkeys([*_refusals(access, writes, operation), *own]))
                operation["responses"].pop("400", None)  # Litestar's own, which the service sends as 422.
                operation["responses"].get("204", {}).pop("content", None)
                operation["responses"].update(_responses(codes, problem))
    return description


def _security(access: Access | None, writes: bool) -> list[dict[str, list[str]]]:
    if access is Access.OPEN:
        return []
    person: dict[str, list[str]] = {"cookie": [], "csrf": []} if writes else {"cookie": []}
    return [person, {"token": []}] if access is Access.READ else [person]


def _refusals(access: Access | None, writes: bool, operation: dict[str, Any]) -> list[Code]:
    guarded, has_body = access is not Access.OPEN, "requestBody" in operation
    possible: dict[Code, bool] = {
        "too_large": has_body,
        "rate_limited": guarded or writes,
        "unavailable": True,
        "unauthenticated": guarded or writes,
        "forbidden": guarded,
        "csrf_failed": writes,
        "invalid": has_body or "parameters" in operation,
        "not_found": "parameters" in operation,
    }
    return [code for code, is_possible in possible.items() if is_possible]


def _responses(codes: list[Code], problem: dict[str, Any]) -> dict[str, Any]:
    return {
        str(status): {
            "description": " or ".join(f"`{code}`" for code in codes if STATUS[code] == status),
            "content": {"application/json": {"schema": problem}},
        }
        for status in sorted({STATUS[code] for code in codes})
    }
