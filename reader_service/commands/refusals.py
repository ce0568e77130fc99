from collections.abc import Iterator
from contextlib import contextmanager

from reader_service.errors import ServiceError
from site_builder.diagnostics import Refused, error


@contextmanager
def as_command() -> Iterator[None]:
    """What the service would refuse within the block, the command refuses."""
    try:
        yield
    except ServiceError as refusal:
        raise Refused(error(refusal.code, refusal.message.replace("history=true", "--history"))) from refusal
