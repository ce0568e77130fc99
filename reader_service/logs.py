"""The log: one JSON object a line, each with the id of the request that it was written for."""

import logging
from contextvars import ContextVar
from datetime import UTC, datetime

import msgspec

current_request: ContextVar[str | None] = ContextVar("current_request", default=None)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "request_id": current_request.get(),
            "message": record.getMessage().encode(errors="backslashreplace").decode(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:  # Only its kind: an exception's own text can quote a document.
            line["exception"] = record.exc_info[0].__name__
        return msgspec.json.encode(line).decode()


def log_to_stderr() -> None:
    # A line names no thread, process or place in the code, and looking them up would slow every request.
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None  # noqa: SLF001  The switch that Python's Logging HOWTO gives.
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("reader_service").setLevel(logging.INFO)
    logging.getLogger("mcp").setLevel(logging.CRITICAL)  # It quotes the requests that it refuses.
