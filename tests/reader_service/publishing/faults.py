"""The steps of a publish, and a real server that kills itself after the one that a file names.

python -m tests.reader_service.publishing.faults TRIGGER_FILE ARGUMENTS_OF_PRESSMARK
"""

import os
import pkgutil
import re
import runpy
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

BEFORE_THE_REF = (
    "publishing.from_drafts.publish.SourceCheck",
    "publishing.from_drafts.publish.write_commit",
    "publishing.publish._build",
    "publishing.publish._store",
    "publishing.publish._index",
    "working_copy.journal.write",
)
AFTER_THE_REF = (
    "working_copy.journal.move_ref",
    "working_copy.files._update_index",
    "working_copy.files._export",
    "working_copy.atomic_replacement.exchange",
    "publishing.publish._point",
    "publishing.work.succeed",
    "publishing.publish._record",
)


def locate(step):
    owner, name = step.rsplit(".", 1)
    return pkgutil.resolve_name(f"reader_service.{owner}"), name


def after(step, action, setattr=setattr):
    owner, name = locate(step)
    original = getattr(owner, name)

    def followed(*arguments, **options):
        result = original(*arguments, **options)
        action()
        return result

    setattr(owner, name, followed)


@contextmanager
def server(root, trigger):
    """Gives the process and its URL."""
    arguments = [sys.executable, "-m", __name__, trigger, "-C", root, "serve", "--port", "0"]
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, cwd=Path(__file__).parents[3]
    ) as process:
        try:
            yield process, re.search(r"http://\S+/", process.stdout.readline())[0]
        finally:
            process.kill()


def _arm(trigger, step):
    def die():
        if trigger.exists() and trigger.read_text() == step:
            trigger.unlink()
            os.kill(os.getpid(), signal.SIGKILL)

    after(step, die)


if __name__ == "__main__":
    trigger_file = Path(sys.argv.pop(1))
    for each in (*BEFORE_THE_REF, *AFTER_THE_REF):
        _arm(trigger_file, each)
    runpy.run_module("site_builder.cli", run_name="__main__")
