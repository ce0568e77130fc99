"""A thread that repeats one chore for as long as the service runs."""

import logging
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from reader_service.errors import ServiceError
from site_builder.diagnostics import Refused

_SHUTDOWN_SECONDS = 10
"""A chore that takes longer is cut off, which is as safe as a kill."""
_log = logging.getLogger(__name__)


class Background:
    def __init__(self, name: str, chore: Callable[[], float], seconds_after_failure: float) -> None:
        """The chore gives the seconds until it is due again."""
        self._name, self._chore, self._seconds_after_failure = name, chore, seconds_after_failure
        self._woken = threading.Event()
        self.stopping = False

    def wake(self) -> None:
        self._woken.set()

    def once(self) -> float:
        try:
            return self._chore()
        except Exception as problem:  # No fault may end the thread.
            log_failure(self._name, problem)
            return self._seconds_after_failure

    @contextmanager
    def running(self, shutdown_seconds: float = _SHUTDOWN_SECONDS) -> Iterator[None]:
        thread = threading.Thread(target=self._repeat, name=self._name, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self.stopping = True
            self.wake()
            thread.join(shutdown_seconds)

    def _repeat(self) -> None:
        while not self.stopping:
            self._woken.wait(self.once())
            self._woken.clear()


def log_failure(subject: str, problem: Exception) -> None:
    if isinstance(problem, Refused | OSError | ServiceError):
        _log.error("%s: %s", subject, problem)
    else:  # An exception's own text can quote a document.
        _log.error("%s: %s\n%s", subject, type(problem).__name__, "".join(traceback.format_tb(problem.__traceback__)))
