import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from tests.servers import program


@pytest.fixture(scope="session")
def folding_process(tmp_path_factory):
    """A process to which, as to its children, the tests' folders are on a disk that ignores letter case."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.platform == "linux":  # The disks of macOS and Windows need no stand-in.
            library, source = tmp_path_factory.mktemp("disk") / "disk.so", Path(__file__).parents[2] / "folding_disk.c"
            subprocess.run([program("cc", "C compiler"), "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
            patch.setenv("LD_PRELOAD", str(library))
            patch.setenv("FOLDING_DISK", str(tmp_path_factory.getbasetemp()))
        pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        pool.submit(int).result()  # Starts it while the variables are set.
    with pool:
        yield pool
