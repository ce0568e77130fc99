"""The process: its encoding, its signals and its exit status."""

import gc
import io
import os
import signal
import sys
from typing import NoReturn

from site_builder.building.signals import STOP_SIGNALS

# A build makes millions of objects and hardly any cycles. By default Python looks for some after every 700.
_COLLECTION_THRESHOLDS = 50_000, 3, 3


def main() -> NoReturn:
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    _use_utf8()
    _stop_on_signals()
    try:
        from site_builder.cli.dispatch import run  # Late, so that Ctrl-C during the imports is caught too.

        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("pressmark: error[interrupted]: Stopped before it finished.", file=sys.stderr)
        status = 1
    except OSError as problem:
        # Python flushes once more on its way out, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(problem, BrokenPipeError):
            print(f"pressmark: error[io_error]: Cannot write the output: {problem.strerror}.", file=sys.stderr)
        status = 1
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    sys.exit(status)


def _use_utf8() -> None:
    """File names and output are UTF-8 in every locale. For names, Python can only be told so when it starts."""
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _stop_on_signals() -> None:
    process = os.getpid()

    def stop(*_: object) -> None:
        if os.getpid() != process:
            os._exit(1)  # A forked worker inherits this handler, and would print a traceback.
        raise KeyboardInterrupt

    for number in STOP_SIGNALS:
        signal.signal(number, stop)
