"""Keeps Ctrl-C and SIGTERM out of steps that must not stop half-way."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def uninterrupted() -> Iterator[Callable[[], None]]:
    """Gives a function to call at the last point of return: it raises KeyboardInterrupt if a signal has come.

    A later signal is dropped, because the work is then done and must not be reported as interrupted.
    """
    asked = threading.Event()

    def stop_if_asked() -> None:
        if asked.is_set():
            raise KeyboardInterrupt

    # Only the main thread is ever interrupted, and only it may set handlers.
    numbers = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.signal(number, lambda *_: asked.set()) for number in numbers}
    try:
        yield stop_if_asked
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
