"""Real PostgreSQL, SeaweedFS and nginx on loopback, each in a folder of its own. A test may stop and start them."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psycopg
import pytest

from site_builder.environment import Environment
from site_builder.snapshot.bucket import BucketBlobs

PATIENCE_SECONDS = 120


def give_up(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name, package, *folders):
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    return path or give_up(f"No {package}: put `{name}` on PATH.")


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def eventually(attempt):
    """The first result that is true."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := attempt()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Server:
    stop_signal = signal.SIGINT
    user = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="pressmark-test-"))  # Not pytest's, which is closed to other users.
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if hasattr(self, "process"):
            self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        log = self.folder / "log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(self.command, stdout=output, stderr=output, cwd=self.folder, user=self.user)

        def is_up():
            assert self.process.poll() is None, log.read_text()[-2000:]
            with suppress(OSError, psycopg.OperationalError):
                self.ask()
                return True

        eventually(is_up)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    @contextmanager
    def down(self):
        self.stop()
        try:
            yield
        finally:
            self.start()


class PostgreSQL(Server):
    def prepare(self):
        initdb = Path(program("initdb", "PostgreSQL", *sorted(Path("/usr/lib/postgresql").glob("*/bin"))))
        if os.geteuid() == 0:  # It refuses to run as root.
            self.user = "nobody"
            shutil.chown(self.folder, self.user)
        (self.port,), self.password = free_ports(1), secrets.token_hex()
        (self.folder / "password").write_text(self.password)
        (self.folder / "password").chmod(0o644)
        options = ["-D", "data", "-U", "pressmark", "-A", "password", "--pwfile=password", "-E", "UTF8", "--no-locale"]
        subprocess.run(
            [initdb, *options, "--no-sync"], cwd=self.folder, user=self.user, check=True, capture_output=True
        )
        settings = [f"--port={self.port}", "--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--fsync=off"]
        self.command = [initdb.with_name("postgres"), "-D", "data", *settings]

    @property
    def url(self):
        return f"postgresql://pressmark:{self.password}@127.0.0.1:{self.port}/postgres"

    def ask(self, statement="SELECT 1"):
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self):
        """A schema, which is much quicker to make."""
        name = f"test_{secrets.token_hex(8)}"
        self.ask(f"CREATE SCHEMA {name}")
        return {"PRESSMARK_DATABASE_URL": f"{self.url}?options=-csearch_path%3D{name}"}


class SeaweedFS(Server):
    stop_signal = signal.SIGKILL  # It lingers for many seconds after any other.

    def prepare(self):
        weed = program("weed", "SeaweedFS")
        parts = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
        ports = dict(zip(parts, free_ports(len(parts)), strict=True))
        self.port, self.secret = ports["s3.port"], secrets.token_hex()
        keys = [{"accessKey": "pressmark", "secretKey": self.secret}]
        identity = {"name": "pressmark", "credentials": keys, "actions": ["Admin", "Read", "List", "Write"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        self.command = [
            *(weed, "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
            *("-master.peers=none", "-master.volumeSizeLimitMB=64", "-volume.max=32", "-volume.minFreeSpace=0"),
            *("-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", f"-filer.localSocket={self.folder}/filer.sock"),
            *(f"-{part}={port}" for part, port in ports.items()),
        ]

    def ask(self):
        # An administrator's first write makes the bucket, and the second waits for the server to settle.
        for _ in range(2):
            BucketBlobs(Environment(self.new_store())).put([("probe", b"probe")])

    def new_store(self):
        return {
            "PRESSMARK_STORE_URL": f"s3://snapshots/{secrets.token_hex(8)}",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "pressmark",
            "AWS_SECRET_ACCESS_KEY": self.secret,
        }


class Nginx(Server):
    """Serves on `port` what `configuration(port)` puts in the `http` block."""

    def __init__(self, configuration):
        self._configuration = configuration

    def prepare(self):
        (self.port,) = free_ports(1)
        folders = "".join(f"{name}_temp_path {name};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        http = f"access_log off; {folders} {self._configuration(self.port)}"
        (self.folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; events {{}} http {{ {http} }}"
        )
        self.command = [program("nginx", "nginx", "/usr/sbin"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]

    def ask(self):
        socket.create_connection(("127.0.0.1", self.port)).close()
