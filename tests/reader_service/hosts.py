"""The real `pressmark serve`, as a process."""

import re
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.workspaces import command


@dataclass
class Host:
    process: subprocess.Popen
    url: str
    log: Path

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])


@contextmanager
def host(root, *options):
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(command(root, "serve", "--port", 0, *options), stdout=subprocess.PIPE, stderr=log)
        try:
            started = re.search(r"http://[\d.:]+", process.stdout.readline().decode())
            assert started, Path(log.name).read_text()
            yield Host(process, started[0], Path(log.name))
        finally:
            process.send_signal(signal.SIGTERM)
            process.communicate(timeout=60)
