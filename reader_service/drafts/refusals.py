"""How a write is refused for an area. A hidden path is refused as a missing one, in words that name neither."""

from collections.abc import Collection

from reader_service.errors import ServiceError
from site_builder.areas import Area, Reader


def missing() -> ServiceError:
    return ServiceError("not_found", "There is no such published document, or no such place for one.")


def require_writer(reader: Reader | None, areas: Collection[Area], path: str) -> None:
    """`areas` are all that the path is in. No reader stands for an operator."""
    if reader is None or reader.writes(areas):
        return
    if not reader.reads(areas) or reader.is_guest:
        raise missing()
    area = next(area for area in areas if not reader.writes([area]))
    who = f"only {', '.join(area.write)} may change" if area.write else "nobody may change on the web"
    message = f'"{path}" is in the area "{area.name}", which {who}. Ask an admin for access.'
    raise ServiceError("forbidden", message, path=path, area=area.name)
