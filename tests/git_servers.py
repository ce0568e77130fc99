"""Real git servers on loopback: OpenSSH, and `git http-backend` behind a password."""

import base64
import getpass
import os
import secrets
import signal
import socket
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.servers import Server, free_ports, program


def new_key(file, passphrase=""):
    subprocess.run([program("ssh-keygen", "OpenSSH"), "-q", "-t", "ed25519", "-N", passphrase, "-f", file], check=True)
    return file


class OpenSSH(Server):
    """Lets the user who runs the tests in with `key`. It also offers to ask for a password."""

    stop_signal = signal.SIGTERM  # It would ignore SIGINT if the tests were started in the background.

    def prepare(self):
        sshd = program("sshd", "OpenSSH server", "/usr/sbin")
        if os.geteuid() == 0:  # The package's service makes this folder, and sshd as root needs it.
            Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
        (self.port,) = free_ports(1)
        self.host_key, self.key = new_key(self.folder / "host"), new_key(self.folder / "user")
        self.authorized_keys = self.folder / "user.pub"
        settings = [
            *(f"ListenAddress 127.0.0.1:{self.port}", f"HostKey {self.host_key}", "PidFile none", "StrictModes no"),
            *(f"AuthorizedKeysFile {self.authorized_keys}", "PermitRootLogin yes", "PermitUserRC no"),
            f"SetEnv HOME={self.folder}",  # Keeps the user's own shell and git settings out.
        ]
        (self.folder / "config").write_text("\n".join(settings))
        self.command = [sshd, "-D", "-e", "-f", self.folder / "config"]

    def ask(self):
        socket.create_connection(("127.0.0.1", self.port)).close()

    def url(self, repository):
        return f"ssh://{getpass.getuser()}@127.0.0.1:{self.port}{repository}"

    def known_host(self, key):
        return f"[127.0.0.1]:{self.port} {key.with_suffix('.pub').read_text()}"


class _Backend(BaseHTTPRequestHandler):
    def do_GET(self):
        accounts = {f"Basic {base64.b64encode(f'{u}:{self.server.password}'.encode()).decode()}": u for u in _USERS}
        user, (path, _, query) = accounts.get(self.headers["Authorization"]), self.path.partition("?")
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        if user is None:
            return self._answer(401, b'WWW-Authenticate: Basic realm="git"\r\n\r\n')
        if user == "reader" and "git-receive-pack" in self.path:
            return self._answer(403, b"\r\n")
        variables = {f"HTTP_{name.upper().replace('-', '_')}": value for name, value in self.headers.items()} | {
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": user,
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers["Content-Type"] or "",
        }
        done = subprocess.run(["git", "http-backend"], input=body, capture_output=True, env=os.environ | variables)
        return self._answer(int(done.stdout[8:11]) if done.stdout.startswith(b"Status: ") else 200, done.stdout)

    do_POST = do_GET

    def _answer(self, status, headers_and_body):
        self.wfile.write(b"HTTP/1.0 %d -\r\n" % status + headers_and_body)


_USERS = ("writer", "reader")


@contextmanager
def http_git(folder):
    """Serves the repositories in the folder. `writer` and `reader` have the same `password`; only one may push."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Backend) as server:
        server.folder, server.password = folder, secrets.token_hex()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
