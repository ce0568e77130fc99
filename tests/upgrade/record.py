"""Records what a released Pressmark stores, through its command and its API alone.

    python -m tests.upgrade.record PATH_OF_THAT_RELEASES_PRESSMARK NAME

`releases/NAME.json` gets the release's answers to some requests. `releases/NAME.tar.gz` gets:

- `workspace/`: three users, a token, two snapshots, three drafts, an upload, and an edit in the working copy;
- `backup.zip`: its backup;
- `interrupted/`: the same workspace, killed while it published the writer's submitted draft;
- `token`: the reader's token.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import uuid
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

import httpx

from tests.reader_service.services import API, PASSWORD
from tests.workspaces import GIT_ENVIRONMENT, make_workspace, write

RELEASES = Path(__file__).with_name("releases")
USERS = {"editor": "read,write,publish", "writer": "read,write", "reader": "read"}
PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>'
UPLOAD = b'<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>'
NOTES = {
    "Welcome.md": "# Welcome\n\nOur shop opens at nine. %%Ten on Sundays.%%\n\n![[logo.svg]]\n",
    "团队/备份.md": "---\r\ntags: [ops]\r\n---\r\n# 备份\r\n\r\n## 频率\r\n\r\n每周备份一次。见 [[Welcome]]。\r\n",
    "Rota.md": "# Rota\n\nMondays are free.\n",
    "logo.svg": PICTURE,
}
UNPUBLISHED_EDIT = {"Rota.md": "# Rota\n\nTuesdays are free.\n"}
# After the ref has moved, this is the first git command that a publish runs on the working copy's index.
KILLING_GIT = '#!/bin/sh\ncase "$*" in *--index-info*) kill -9 $PPID; exit 1 ;; esac\nexec {git} "$@"\n'


def run(pressmark, root, *arguments):
    command = [pressmark, "-C", root, *arguments]
    return subprocess.run(command, input=PASSWORD, stdout=subprocess.PIPE, text=True, check=True).stdout


@contextmanager
def signed_in(pressmark, root, **options):
    """A client for each user of a running service."""
    command = [pressmark, "-C", root, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, **options) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            clients = {name: httpx.Client(base_url=url, timeout=60, trust_env=False) for name in USERS}
            for name, client in clients.items():
                session = client.post("/api/identity/login", json={"username": name, "password": PASSWORD})
                client.headers["X-CSRF-Token"] = session.json()["csrf_token"]
            yield clients
        finally:
            server.terminate()


def send(client, method, route, **body):
    answer = client.request(method, f"{API}/{route}", json={"operation_id": str(uuid.uuid4()), **body})
    return answer.raise_for_status().json()


def save(client, path, change):
    """Gives the entry for a publish's `drafts`."""
    draft = client.get(f"{API}/draft/start", params={"path": path}).json()
    began = {name: draft[name] for name in ("path", "source_sha256", "draft_revision")}
    saved = send(client, "PUT", "draft", markdown=change(draft["markdown"]), **began)
    return {"path": path, "draft_revision": saved["draft_revision"]}


def use(clients):
    """Leaves drafts and a second snapshot. Gives the requests that show them, by user."""
    editor, writer, path = clients["editor"], clients["writer"], "团队/备份.md"
    first = editor.get(API).json()["snapshot_id"]
    published = send(editor, "POST", "publish", drafts=[save(editor, path, lambda text: text.replace("每周", "每天"))])
    upload = writer.post(f"{API}/upload", params={"name": "plan.svg", "path": "Plan.md"}, content=UPLOAD).json()
    plan = save(writer, "Plan.md", lambda _: f"# Plan\n\nPaint the door.\n\n{upload['embed']}\n")
    send(writer, "POST", "draft/submit", note="Please read.", **plan)
    save(editor, "Welcome.md", lambda text: text.replace("nine", "eight"))
    send(editor, "POST", "draft/rename", path=path, new_path="团队/数据备份.md", draft_revision=0)
    citation = quote(f"/workspace/docs/{path}?snapshot={first}#频率")
    return {
        "reader": [
            "",
            f"?snapshot={first}",
            f"/raw?path={path}",
            f"/raw?path={path}&snapshot={first}",
            "/document?path=Welcome.md",
            f"/read?path={path}&anchor=频率&snapshot={first}",
            f"/attachment?id={sha256(PICTURE).hexdigest()}",
            f"/versions?path={path}",
            f"/cite?url={citation}",
        ],
        "writer": ["/draft?path=Plan.md", f"/upload?id={upload['id']}"],
        "editor": [
            "/drafts",
            "/draft?path=Welcome.md",
            "/reviews",
            "/audit",
            "/working-copy",
            f"/operations/{published['operation_id']}",
        ],
    }


def answer_to(client, question):
    answer = client.get(API + question).raise_for_status()
    return answer.json() if "json" in answer.headers["content-type"] else answer.text


def publish_submitted(editor):
    (item,) = editor.get(f"{API}/reviews").json()["items"]
    draft = {"path": item["path"], "draft_revision": item["draft_revision"], "user": item["author"]["id"]}
    return send(editor, "POST", "publish", drafts=[draft])


def interrupt(pressmark, root, tools):
    write(tools, {"git": KILLING_GIT.format(git=shutil.which("git"))})
    (tools / "git").chmod(0o755)
    environment = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    with signed_in(pressmark, root, env=environment) as clients, suppress(httpx.TransportError):
        publish_submitted(clients["editor"])
    assert (root / ".pressmark/source/.git/pressmark/move.json").exists()


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def record(pressmark, name, folder):
    root = make_workspace(folder / "workspace", NOTES, public={"documents": ["Welcome.md"]})
    for user, grants in USERS.items():
        run(pressmark, root, "user", "add", user, "--grant", grants, "--password-stdin")
    write(folder, {"token": run(pressmark, root, "token", "create", "reader", "--label", "CI")})
    with signed_in(pressmark, root) as clients:
        questions = use(clients)
        write(root / ".pressmark/source/content", UNPUBLISHED_EDIT)
        answers = {user: {asked: answer_to(clients[user], asked) for asked in each} for user, each in questions.items()}
    (root / ".pressmark/source/.git/FETCH_HEAD").unlink(missing_ok=True)  # It names the temporary folder.
    run(pressmark, root, "backup", folder / "backup.zip")
    interrupt(pressmark, shutil.copytree(root, folder / "interrupted"), folder / "tools")

    (RELEASES / f"{name}.json").write_text(json.dumps(answers, ensure_ascii=False, indent=2) + "\n", "utf-8")
    with tarfile.open(RELEASES / f"{name}.tar.gz", "w:gz") as archive:
        for member in ("workspace", "backup.zip", "interrupted", "token"):
            archive.add(folder / member, member, filter=anonymous)


if __name__ == "__main__":
    # This keeps the machine's user name, git settings and sample hooks out of the archive.
    os.environ.update(GIT_ENVIRONMENT, GIT_CONFIG_GLOBAL=os.devnull, GIT_TEMPLATE_DIR="")
    with tempfile.TemporaryDirectory() as scratch:
        record(sys.argv[1], sys.argv[2], Path(scratch))
