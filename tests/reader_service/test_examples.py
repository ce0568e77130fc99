"""The manual's nginx and systemd examples, as they stand."""

import re
import shlex
import shutil
import subprocess
import sys
from http.client import HTTPConnection

import httpx
import pytest

from reader_service.sync.status import sync_lock
from site_builder.source.config import Limits
from tests.reader_service.examples import example, the_manuals_nginx
from tests.reader_service.services import API, serving
from tests.servers import free_ports
from tests.workspaces import make_workspace, set_environment

pytestmark = [pytest.mark.slow, pytest.mark.one_database]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    root = make_workspace(tmp_path_factory.mktemp("ws"), {"a.md": "A"})
    with serving(set_environment(root, PRESSMARK_METRICS_TOKEN="scraper")) as service:
        service.port = httpx.URL(service.url).port
        yield service


def status(port, target, method="GET", **headers):
    """The target is sent as it is spelt."""
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request(method, target, headers={"Authorization": "Bearer scraper", **headers})
    with connection.getresponse() as answer:
        connection.close()
        return answer.status


def test_no_spelling_of_metrics_passes_nginx(service):
    before, after = (
        ["/", "//", "/%2f", "/./", "/x/../", "/%20", "/%09", "/%0a", "/%c2%a0"],
        ["", "/", "//", "%2F", "%20"],
    )
    targets = [start + name + end for start in before for name in ("metrics", "%6detrics") for end in after]
    served = [target for target in targets if status(service.port, target) == 200]
    assert {"/metrics", "/metrics/"} <= set(served)
    with the_manuals_nginx(*[service.port] * 3) as nginx:
        assert [target for target in served if status(nginx.port, target) != 404] == []
        assert status(nginx.port, "/healthz") == 200


def test_nginx_logs_no_path_or_query_of_a_request_that_fails():
    with the_manuals_nginx(*free_ports(3)) as nginx:
        for path in ("/workspace/docs/layoffs.md", f"{API}/search?q=layoffs", f"{API}/sync?layoffs"):
            assert status(nginx.port, path) == 502
        too_large = {"Content-Length": str(Limits().attachment_bytes + 1)}
        assert status(nginx.port, f"{API}/upload?name=layoffs.pdf", "POST", **too_large) == 413
        assert "layoffs" not in (nginx.folder / "log").read_text()


def test_nginx_takes_the_largest_upload():
    (megabytes,) = re.findall(r"client_max_body_size (\d+)m;", example("nginx"))
    assert int(megabytes) * 1024 * 1024 == Limits().attachment_bytes


def test_nginx_outwaits_a_sync(service):
    client = service.user("publisher", "read", "publish")
    # A short default stands for nginx's own minute, which one fetch alone may take.
    with (
        the_manuals_nginx(*[service.port] * 3, defaults="proxy_read_timeout 50ms;") as nginx,
        sync_lock(service.workspace),
        pytest.raises(httpx.ReadTimeout),
    ):
        client.post(f"http://127.0.0.1:{nginx.port}{API}/sync", timeout=0.5)


def test_the_unit_listens_where_nginx_connects_and_is_valid(tmp_path):
    unit = example("ini")
    path, *words = shlex.split(re.search("ExecStart=(.*)", unit)[1])
    assert f"upstream publisher {{ server {words[words.index('--host') + 1]}:8000;" in example("nginx")
    # systemd gives up after five starts in ten seconds.
    assert int(re.search(r"RestartSec=(\d+)", unit)[1]) * 5 > 10
    if analyze := shutil.which("systemd-analyze"):
        (file := tmp_path / "pressmark.service").write_text(unit.replace(path, sys.executable))
        checked = subprocess.run([analyze, "verify", file], capture_output=True, text=True)
        assert (checked.returncode, "pressmark.service" in checked.stderr) == (0, False), checked.stderr
