"""The page for an error. It shows only what the error carries, which names no document for those who may not read."""

from urllib.parse import quote, urlencode

from litestar import Response

from reader_service.documents.addresses import PAGES
from reader_service.http.access import AnyRequest
from reader_service.http.errors import Problem
from reader_service.web.addresses import login_url, own_url
from reader_service.web.rendering import Page, Renderer, redirect

_EXPLAINED = ("forbidden", "not_found", "rate_limited", "unavailable", "internal_error")
"""These have wording of their own. Any other is shown with its message."""


def refusal_page(renderer: Renderer, request: AnyRequest, problem: Problem, status: int) -> Response[str]:
    if problem.code == "unauthenticated":
        return redirect(login_url(request))
    language = renderer.language(request)
    successors = problem.details.get("superseded_by")
    kind: str = "superseded" if successors is not None else problem.code if problem.code in _EXPLAINED else "refused"
    kind = "read_only" if kind == "forbidden" and "area" in problem.details else kind
    title, advice = (getattr(renderer.words(language), f"{kind}_{part}") for part in ("title", "advice"))
    visitor = request.scope.get("user")
    if kind == "not_found" and visitor and (reader := visitor.user.reader) and reader.is_guest:
        advice = renderer.words(language).not_found_guest_advice
    snapshot = request.query_params.get("snapshot")
    pin = f"?{urlencode({'snapshot': snapshot})}" if snapshot else ""
    path = quote(request.scope["path"])
    main = renderer.part(
        language,
        "refusal",
        kind=kind,
        title=title,
        advice=advice.format(problem.details.get("area")),
        problem=problem,
        status=status,
        visitor=visitor,
        successors=[(problem.details["titles"][to], f"{PAGES}/{quote(to)}{pin}") for to in successors or ()],
        retry_url=own_url(request) if path.startswith(PAGES) else PAGES,
        history_url=f"{path}?{urlencode({**request.query_params, 'history': 'true'})}",
        current_url=path if snapshot and path.startswith(f"{PAGES}/") else "",
    )
    return renderer.respond(request, Page(title, main), status)
