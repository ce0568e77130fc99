"""Parses in other processes.

They are plain children on pipes. multiprocessing would either fork a process that has threads and holds the
workspace lock, or leave its resource tracker running; these end as soon as their parent does.
"""

import gc
import os
import subprocess
import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from queue import SimpleQueue
from typing import IO

import msgspec

from site_builder.cores import usable_cores
from site_builder.forms import Body
from site_builder.markdown.model import Options

_CHARACTERS_PER_WORKER = 150_000
"""Less than this is parsed sooner than a process starts."""
_MOST_WORKERS = 8
_NICENESS = 5
"""The parent links what they parse, and only one core can do that. So it should have that core to itself."""
_CHARACTERS_PER_BATCH = 80_000
"""A worker idles between batches, and the last one keeps the others waiting."""


class Pool:
    """Workers, each with a thread that talks to it. They end with the stack."""

    def __init__(self, count: int, stack: ExitStack) -> None:
        self.count = count
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        for _ in range(count):
            self._idle.put(stack.enter_context(_worker()))
        self._threads = ThreadPoolExecutor(count)
        stack.callback(self._threads.shutdown, cancel_futures=True)
        self._begun: dict[tuple[Body, Options], tuple[Future[list[bytes]], int]] = {}

    def begin(self, batch: list[Body], options: Options) -> None:
        """Has one worker parse texts that will, or may, be asked for."""
        future = self._threads.submit(self._ask, batch, options)
        self._begun.update({(body, options): (future, index) for index, body in enumerate(batch)})

    def parse_each(self, bodies: Sequence[Body], options: Options) -> Iterator[bytes]:
        for batch in _batches([body for body in bodies if (body, options) not in self._begun]):
            self.begin(batch, options)
        coming, self._begun = [self._begun[body, options] for body in bodies], {}
        return (future.result()[index] for future, index in coming)

    def _ask(self, batch: list[Body], options: Options) -> list[bytes]:
        worker = self._idle.get()
        try:
            assert worker.stdin and worker.stdout
            _send(worker.stdin, msgspec.msgpack.encode((batch, options)))
            return msgspec.msgpack.decode(_receive(worker.stdout), type=list[bytes])
        except (OSError, EOFError):
            # The worker is gone. If a text is to blame, this raises the real error.
            return [_parse(body, options) for body in batch]
        finally:
            self._idle.put(worker)


_STANDING_BY: ContextVar[Pool | None] = ContextVar("pool", default=None)


@contextmanager
def standing_by(sizes: Iterable[int]) -> Iterator[Pool | None]:
    """Starts workers, if texts of about these sizes are worth it. `parse_each` uses them within the block."""
    with ExitStack() as stack:
        count = _worth_starting(sizes)
        pool = Pool(count, stack) if count else None
        stack.callback(_STANDING_BY.reset, _STANDING_BY.set(pool))
        yield pool


def parse_each(bodies: Sequence[Body], options: Options) -> Generator[bytes, None, None]:
    """Each text's Parsed as MessagePack, in order."""
    with ExitStack() as stack:
        if count := _worth_starting(len(body.text) for body in bodies):
            yield from (_STANDING_BY.get() or Pool(count, stack)).parse_each(bodies, options)
        else:
            yield from (_parse(body, options) for body in bodies)


def _worth_starting(sizes: Iterable[int]) -> int:
    """How many workers: none, or at least two. It reads no more sizes than it must."""
    most, count, total = min(usable_cores(), _MOST_WORKERS), 0, 0
    for texts, size in enumerate(sizes, 1):
        total += size
        count = min(most, texts, total // _CHARACTERS_PER_WORKER)
        if count == most:
            break
    return count if count > 1 else 0


def _batches(bodies: Sequence[Body]) -> Iterator[list[Body]]:
    batch, size = [], 0
    for body in bodies:
        batch.append(body)
        size += len(body.text)
        if size >= _CHARACTERS_PER_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@contextmanager
def _worker() -> Iterator[subprocess.Popen[bytes]]:
    # -P keeps the user's folder off the import path; a process group of its own keeps Ctrl-C for the parent.
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        process_group=0,
    ) as worker:
        assert worker.stdin
        try:
            yield worker
        finally:
            # Closing sends what a dead worker left unread, and Popen would raise that failure.
            with suppress(BrokenPipeError):
                worker.stdin.close()


def _parse(body: Body, options: Options) -> bytes:
    # Imported here, since a warm build parses nothing.
    from site_builder.pipeline.bodies import parse_body

    return msgspec.msgpack.encode(parse_body(body, options))


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8) + message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    if not size or len(message) < size:
        raise EOFError
    return message


def _serve() -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    decoder = msgspec.msgpack.Decoder(tuple[list[Body], Options])
    # Tokens all live until their note is done, so to look for garbage any sooner finds none.
    gc.disable()
    _parse(Body(""), Options())  # Loads the parser while the parent may still be reading.
    try:
        while True:
            batch, options = decoder.decode(_receive(sys.stdin.buffer))
            _send(sys.stdout.buffer, msgspec.msgpack.encode([_parse(body, options) for body in batch]))
            gc.collect(0)
    except EOFError:
        os._exit(0)  # The parent waits, and there is nothing to tidy.


if __name__ == "__main__":
    _serve()
