"""The repository that `[sync]` names, and git commands that reach it: no prompt, and a time limit."""

import os
import re
import signal
import socket
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from reader_service.sync.remote_failure import RemoteFailure
from reader_service.working_copy.checkout import Checkout
from site_builder.diagnostics import Refused, error
from site_builder.source.config import seconds
from site_builder.source.git_program import environment
from site_builder.source.repository import Repository

NAME = "pressmark-upstream"
"""The remote's name, defined anew for each command. The working copy never stores its address."""

_URL = re.compile(r"(?P<scheme>[\w+.-]+)://(?:[^/]*@)?(?P<host>\[[^]]*\]|[^/:]*)(?::[0-9]*)?(?P<path>/.*)?")
_SCP = re.compile(r"(?:[^/:]*@)?(?P<host>\[[^]]*\]|[^/:]{2,}):(?P<path>.*)")
_OPENSSH = re.compile(r"^(?:\S*/)?ssh(?=\s|$)")
_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}


@dataclass(frozen=True)
class Remote:
    url: str
    repository: Repository
    """The working copy's, in which the commands run."""
    timeout: float

    @classmethod
    def configured(cls, checkout: Checkout, repository: Repository, *, push: bool = False) -> "Remote":
        settings = checkout.workspace.config.sync
        url, start = settings.remote or str(checkout.repository.root), checkout.workspace.root
        if url in os.fsdecode(checkout.repository.run("remote")).splitlines():
            found = checkout.repository.run("remote", "get-url", *(["--push"] if push else []), url)
            url, start = os.fsdecode(found).rstrip("\r\n"), checkout.repository.root
        if not _is_address(url):
            url = str(start / os.path.expanduser(url))  # noqa: PTH111  Path's raises for an unknown user.
        return cls(url, repository, seconds(settings.timeout))

    @property
    def is_folder(self) -> bool:
        return self.url.startswith("file://") or not _is_address(self.url)

    def local_git_dir(self, *, push: bool = False) -> Path | None:
        """If the remote is on this machine: the folder with its refs, which all its worktrees share."""
        path = _local_path(self._rewritten("push" if push else "fetch"))
        if path is None:
            return None
        for suffix in ("/.git", "", ".git/.git", ".git"):  # In the order in which git tries them.
            found = self.repository.run("rev-parse", "--resolve-git-dir", f"{path}{suffix}", success=(0, 128))
            if found:
                return common_dir(self.repository.root / os.fsdecode(found.rstrip(b"\r\n")))
        return None

    def run(self, *arguments: str, stdin: bytes = b"") -> str:
        """The arguments name the remote as NAME. Raises RemoteFailure."""
        from git import Git

        root = self.repository.root
        command = ["git", "-c", f"remote.{NAME}.url={self.url}", *arguments]
        # In a new session ssh has no terminal to prompt on, and one signal ends git and its children.
        options: dict[str, Any] = {"as_process": True, "start_new_session": True, "istream": subprocess.PIPE}
        started: Any = Git(root).execute(command, env=_UNATTENDED | self._batch_mode() | environment(root), **options)
        with started.proc as process:
            try:
                answer, complaint = process.communicate(stdin, self.timeout)
            except subprocess.TimeoutExpired:
                raise RemoteFailure(f"no end after {self.timeout:g} seconds ([sync] timeout)") from None
            finally:
                _end(process)
        if process.returncode:
            raise RemoteFailure.of((answer + complaint).decode(errors="replace"), self.url)
        return os.fsdecode(answer)

    def _batch_mode(self) -> dict[str, str]:
        """Where it cannot ask, OpenSSH tries empty passwords, for which a server may ban the host."""
        command = os.environ.get("GIT_SSH_COMMAND") or os.fsdecode(
            self.repository.run("config", "--default", os.environ.get("GIT_SSH", "ssh"), "--get", "core.sshCommand")
        )
        program = _OPENSSH.match(command)
        return {"GIT_SSH_COMMAND": _OPENSSH.sub(r"\g<0> -o BatchMode=yes", command.strip())} if program else {}

    def _rewritten(self, direction: str) -> str:
        """The URL after the `insteadOf` and `pushInsteadOf` of the operator's git settings."""
        listed = os.fsdecode(self.repository.run("-c", f"remote.{NAME}.url={self.url}", "remote", "-v"))
        if found := re.search(rf"^{NAME}\t(.*) \({direction}\)$", listed, re.MULTILINE):
            return found[1]
        raise Refused(error("config_invalid", 'git cannot use "sync.remote" as an address. Correct it.'))


def common_dir(git_dir: Path) -> Path:
    link = git_dir / "commondir"
    return git_dir / os.fsdecode(link.read_bytes().rstrip(b"\r\n")) if link.exists() else git_dir


def _is_address(url: str) -> bool:
    return bool(_URL.fullmatch(url) or _SCP.fullmatch(url))


def _local_path(url: str) -> Path | None:
    if match := _URL.fullmatch(url):
        path = re.sub("^/~", "~", unquote(match["path"] or "/"))
        is_local = match["scheme"] == "file" or ("ssh" in match["scheme"] and _is_this_machine(match["host"]))
    elif match := _SCP.fullmatch(url):
        path, is_local = match["path"], _is_this_machine(match["host"])
    else:
        return Path(url)
    return Path.home() / os.path.expanduser(path) if is_local else None  # noqa: PTH111


def _is_this_machine(host: str) -> bool:
    host = host.strip("[]").lower()
    return host in ("localhost", "::1", socket.gethostname().lower()) or host.startswith("127.")


def _end(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is None:
        if os.name == "posix":
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
