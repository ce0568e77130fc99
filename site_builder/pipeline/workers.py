"""Parses in other processes.

They are plain children on pipes. multiprocessing would either fork a process that has threads and holds the
workspace lock, or leave its resource tracker running; these end as soon as their parent does.
"""

import gc
import os
import subprocess
import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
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
_STANDING_BY: ContextVar[list[subprocess.Popen[bytes]]] = ContextVar("workers")


@contextmanager
def standing_by(sizes: Iterable[int]) -> Iterator[None]:
    """Starts workers for texts of about these sizes, so that they are ready when the block comes to parse."""
    count = _worth_starting(sizes)
    with ExitStack() as stack:
        workers = [stack.enter_context(_worker()) for _ in range(count)]
        stack.callback(_STANDING_BY.reset, _STANDING_BY.set(workers))
        yield


def parse_each(bodies: Sequence[Body], options: Options) -> Generator[bytes, None, None]:
    """Each text's Parsed as MessagePack, in order."""
    count = _worth_starting(len(body.text) for body in bodies)
    if not count:
        yield from (_parse(body, options) for body in bodies)
        return
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()

    def ask(batch: list[Body]) -> list[bytes]:
        worker = idle.get()
        try:
            assert worker.stdin and worker.stdout
            _send(worker.stdin, msgspec.msgpack.encode((batch, options)))
            return msgspec.msgpack.decode(_receive(worker.stdout), type=list[bytes])
        except (OSError, EOFError):
            # The worker is gone. If a text is to blame, this raises the real error.
            return [_parse(body, options) for body in batch]
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        ready = _STANDING_BY.get([])
        for _ in range(count):
            idle.put(ready.pop() if ready else stack.enter_context(_worker()))
        threads = ThreadPoolExecutor(count)
        stack.callback(threads.shutdown, cancel_futures=True)
        for results in threads.map(ask, _batches(bodies)):
            yield from results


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
