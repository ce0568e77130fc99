"""Makes the vectors for search by meaning in the background.

A thread is enough: the model releases the GIL, and each process needs it anyway for its queries. The thread keeps its
priority, since at a lower one it would hold up requests whenever it was preempted while it had the GIL.
"""

import logging
import time
from collections import deque
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TYPE_CHECKING

from reader_service.documents.library import Library
from reader_service.errors import ServiceError
from reader_service.operations.background import Background
from site_builder.diagnostics import Refused

if TYPE_CHECKING:
    from reader_service.documents.meaning.search import MeaningSearch

UP_TO_DATE = "Search by meaning is up to date."
_SECONDS_BETWEEN_LOOKS = 30
"""For a publish that no request has seen yet."""
_SECONDS_AFTER_FAILURE = 300
_log = logging.getLogger(__name__)


def embedding(library: Library) -> AbstractContextManager[None]:
    return _Chore(library, library.meaning).background.running() if library.meaning else nullcontext()


class _Stopping(Exception):
    pass


class _Chore:
    def __init__(self, library: Library, meaning: "MeaningSearch") -> None:
        self._library, self._meaning = library, meaning
        self._searched = deque[str](maxlen=1)
        self._has_warned, self._next_try = False, 0.0
        self.background = Background("embedding", self._run, _SECONDS_AFTER_FAILURE)
        library.after_switch.append(self.background.wake)
        meaning.on_lacking = self._ask_for

    def _ask_for(self, snapshot_id: str) -> None:
        self._searched.append(snapshot_id)
        self.background.wake()

    def _run(self) -> float:
        # Searches wake it, so the wait after a failure is kept here.
        if time.monotonic() >= self._next_try:
            self._next_try = time.monotonic() + _SECONDS_AFTER_FAILURE
            if self._load():
                self._catch_up()
                self._next_try = 0
        return _SECONDS_BETWEEN_LOOKS

    def _catch_up(self) -> None:
        # There may be no snapshot yet, or no longer the one that was searched.
        with suppress(_Stopping, ServiceError):
            self._embed(None)
            self._meaning.prune()
            while self._searched:
                self._embed(self._searched.pop())
                self._embed(None)

    def _load(self) -> bool:
        """It is tried again, as the network may have been down, but only the first failure is logged."""
        try:
            self._meaning.load(self._log_download)
        except Refused as refusal:
            if not self._has_warned:
                _log.warning(" ".join(diagnostic.message for diagnostic in refusal.diagnostics))
            self._has_warned = True
            return False
        return True

    def _log_download(self) -> None:
        if not self._has_warned:
            _log.info("Downloading the model for search by meaning.")

    def _embed(self, snapshot_id: str | None) -> None:
        started = time.monotonic()
        if count := self._library.embed(snapshot_id, self._stop_if_asked, lambda *_: self._stop_if_asked()):
            fields = {"documents": count, "seconds": round(time.monotonic() - started, 2)}
            _log.info(UP_TO_DATE, extra={"fields": fields})

    def _stop_if_asked(self) -> None:
        if self.background.stopping:
            raise _Stopping
