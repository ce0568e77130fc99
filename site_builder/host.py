"""Which state folder publishes. No file lock keeps two machines apart, so a shared bucket or database names one."""

import socket
import uuid
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec import Struct

from site_builder.diagnostics import Refused, error
from site_builder.snapshot.blobs import FileBlobs

HOST_FILE = "host.json"


class Host(Struct, frozen=True):
    id: str
    name: str
    format: int = 1

    @classmethod
    def of(cls, data: bytes) -> "Host":
        try:
            return msgspec.json.decode(data, type=cls)
        except msgspec.DecodeError as problem:
            message = f"{HOST_FILE} is damaged. Delete the state folder's copy, and run `pressmark take-over`."
            raise Refused(error("damaged_store", message)) from problem

    def require_to_be(self, publisher: "Host", shared: str) -> None:
        if publisher.id != self.id:
            message = (
                f"Another state folder, on {publisher.name}, publishes to this {shared}. Run `serve --replica` here. "
                "If that one is gone for good, run `pressmark take-over`, or restore its backup here."
            )
            raise Refused(error("another_publisher", message))


def known_host(state: Path) -> Host | None:
    data = FileBlobs(state).get(HOST_FILE)
    return None if data is None else Host.of(data)


def this_host(state: Path) -> Host:
    if host := known_host(state):
        return host
    with FileLock(state / "host.lock"):
        host = known_host(state) or Host(uuid.uuid4().hex, socket.gethostname())
        FileBlobs(state).put([(HOST_FILE, msgspec.json.encode(host))])
    return host
