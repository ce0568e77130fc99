import json
import shlex

import pytest

from tests.reader_service.publishing.authors import GRANTS, publish, save
from tests.reader_service.services import serving
from tests.reader_service.sync.syncing import COPY
from tests.servers import free_ports
from tests.workspaces import files_in, git, make_workspace, pressmark, set_environment

pytestmark = pytest.mark.slow

OF_THIS_MACHINE = ("no_bundles", "disk_full")


@pytest.fixture
def root(tmp_path):
    return make_workspace(tmp_path, {"a.md": "first"})


def findings(root):
    before = files_in(root)
    done = pressmark(root, "doctor", "--json")
    assert files_in(root) == before
    found = {d["code"]: d for d in json.loads(done.stdout)["diagnostics"] if d["code"] not in OF_THIS_MACHINE}
    assert done.returncode == any(d["severity"] == "error" for d in found.values())
    return {code: d["message"] for code, d in found.items()}


def test_a_new_workspace_is_well(root):
    assert findings(root) == {}


def test_each_finding_goes_away_when_its_advice_is_followed(root):
    with serving(root) as service:
        client = service.user("editor", *GRANTS)
        publish(client, save(client, "a.md", "second", "first"))
    (root / ".pressmark").chmod(0o755)
    (source,) = (file for file in root.glob("snapshots/objects/*/*") if file.read_bytes() == b"second")
    source.write_bytes(b"damaged")
    (older,) = (file for file in root.glob("snapshots/objects/*/*") if file.read_bytes() == b"first")
    older.unlink()
    git(root, "commit", "-q", "--allow-empty", "-m", "Diverge")
    git(root, "fetch", "-q", str(root / COPY), "HEAD")  # No ref holds what it brings.
    found = findings(root)
    assert set(found) == {"file_mode", "unpushed", "damaged_store"}
    assert "chmod 700" in found["file_mode"]
    (root / ".pressmark").chmod(0o700)
    git(root, *shlex.split(found["unpushed"].split("`")[1])[1:])
    pressmark(root, "build", "--rev", "HEAD")
    assert "`pressmark snapshot repair`" in findings(root)["damaged_store"]
    pressmark(root, "snapshot", "repair")
    assert findings(root) == {}


def test_what_is_down_is_named_without_its_secret(root):
    address = f"127.0.0.1:{free_ports(1)[0]}"
    set_environment(
        root,
        PRESSMARK_DATABASE_URL=f"postgresql://user:zzhush@{address}/name",
        PRESSMARK_STORE_URL="s3://bucket",
        AWS_ENDPOINT_URL=f"http://{address}",
        AWS_ACCESS_KEY_ID="zzhush",
        AWS_SECRET_ACCESS_KEY="zzhush",
    )
    found = findings(root)
    assert ("PRESSMARK_DATABASE_URL" in found["unavailable"], "PRESSMARK_STORE_URL" in found["io_error"]) == (
        True,
        True,
    )
    assert "zzhush" not in str(found) + pressmark(root, "serve", "--port", "0").stderr


def test_a_bucket_has_no_default_credentials(root):
    set_environment(root, PRESSMARK_STORE_URL="s3://bucket", AWS_ENDPOINT_URL=f"http://127.0.0.1:{free_ports(1)[0]}")
    assert "AWS_ACCESS_KEY_ID" in findings(root)["missing_secret"]
