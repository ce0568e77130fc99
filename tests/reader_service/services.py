"""Runs the real service on a loopback port, in a thread of the test's own process."""

import socket
import ssl
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx
import uvicorn

from reader_service.app import create_app
from reader_service.database.migrate import open_database
from reader_service.identity.accounts import Accounts
from reader_service.identity.tokens import Tokens
from reader_service.sync.run import sync
from site_builder.workspace import Workspace
from tests.workspaces import commit

API = "/api/workspace/documents"
PASSWORD = "a long enough phrase"
_NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
"""The service speaks plain HTTP, and each client would otherwise load every root certificate."""


class Service:
    def __init__(self, workspace, database, url, stack):
        self.workspace, self.root, self.database, self.url = workspace, workspace.root, database, url
        self.accounts, self._stack = Accounts(database), stack

    def client(self, **options):
        """Anonymous, unless the options say otherwise."""
        return self._stack.enter_context(
            httpx.Client(base_url=self.url, timeout=60, trust_env=False, verify=_NO_CERTIFICATES, **options)
        )

    def sign_in(self, name):
        """A client with the user's cookie, which sends the CSRF token too."""
        client = self.client()
        answer = client.post("/api/identity/login", json={"username": name, "password": PASSWORD})
        assert answer.status_code == 200, answer.text
        client.headers["X-CSRF-Token"] = answer.json()["csrf_token"]
        return client

    def user(self, name, *grants, groups=()):
        """Adds the user and signs them in."""
        self.accounts.add(name, PASSWORD, grants, groups=groups)
        return self.sign_in(name)

    def agent(self, name):
        """A client with a new token of an existing user."""
        _, secret = Tokens(self.database).create(self.accounts.named(name))
        return self.client(headers={"Authorization": f"Bearer {secret}"})

    @property
    def snapshot_id(self):
        return self.workspace.publications().current().internal

    def publish(self, files):
        """Commits these files (workspace paths) in the user's checkout and syncs. Gives the id now served."""
        commit(self.root, files)
        sync(self.workspace)
        return self.snapshot_id


@contextmanager
def serving(root, publish=True, port=0):
    workspace = Workspace.at(root)
    if publish:
        sync(workspace)
    with ExitStack() as stack:
        database = open_database(workspace)
        stack.callback(database.close)
        listener = stack.enter_context(socket.create_server(("127.0.0.1", port)))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        config = uvicorn.Config(create_app(workspace, database), log_config=None, timeout_graceful_shutdown=5)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        while not server.started:
            assert thread.is_alive()
            time.sleep(0.01)
        yield Service(workspace, database, url, stack)
