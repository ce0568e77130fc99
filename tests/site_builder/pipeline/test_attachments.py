import json

import pytest

from site_builder.building.validate import validate
from site_builder.diagnostics import Refused
from site_builder.workspace import Workspace
from tests.site_builder.attachments.samples import EXCALIDRAW, SECRET, exif, has_position, picture, svg
from tests.workspaces import commit, files_in, make_workspace, pressmark, write

PHOTO = picture("JPEG", exif=exif())
NOTES = {
    "open.md": "![[photo.jpg]] ![[plan.svg]] ![[plain.png]]",
    "closed.md": "![[team.jpg]]",
    "photo.jpg": PHOTO,
    "team.jpg": PHOTO,
    "plan.svg": EXCALIDRAW,
    "plain.png": picture("PNG"),
}
STRIP = "[attachments]\nstrip = true\n"


def make(root, config=""):
    return make_workspace(root, NOTES, public={"documents": ["open.md"]}, config=config)


@pytest.mark.parametrize("command", ["check", "exposure"])
def test_a_public_attachment_that_carries_something_gets_a_warning(tmp_path, command):
    found = json.loads(pressmark(make(tmp_path), command, "--json").stdout)["diagnostics"]
    assert [(each["severity"], each["code"], each["path"]) for each in found] == [
        ("warning", "attachment_metadata", "content/photo.jpg"),
        ("warning", "attachment_metadata", "content/plan.svg"),
    ]
    assert "a GPS position" in found[0]["message"]
    assert "strip = true" in found[1]["message"]


def test_stripping_changes_the_public_copy_alone(tmp_path):
    root = make(tmp_path, STRIP)
    assert pressmark(root, "build", "--strict").returncode == 0
    site = files_in(root / "site")
    assert not [name for name, data in site.items() if has_position(data) or SECRET.encode() in data]
    assert (site["raw/plain.png"], len(site["raw/photo.jpg"])) == (NOTES["plain.png"], len(PHOTO))
    internal = validate(Workspace.at(root)).internal
    assert internal.read(internal.attachments["photo.jpg"].sha256) == (root / "content/photo.jpg").read_bytes() == PHOTO


def test_the_warning_follows_an_attachment_into_and_out_of_the_public(tmp_path):
    workspace = Workspace.at(make(tmp_path))
    for text in ["", "![[team.jpg]]", "![[team.jpg]] again", ""]:
        commit(tmp_path, {"content/open.md": text})
        assert [found.path for found in validate(workspace).diagnostics] == (["content/team.jpg"] if text else [])


def test_what_cannot_be_checked_is_a_warning_and_stops_a_build_that_strips(tmp_path):
    write(make(tmp_path), {"content/open.md": "![[plan.svg]]", "content/plan.svg": svg("<g>" * 3000)})
    [found] = validate(Workspace.at(tmp_path)).diagnostics
    assert "cannot be checked" in found.message
    write(tmp_path, {"pressmark.toml": STRIP})
    with pytest.raises(Refused, match=r"plan.svg:1: error\[attachment_metadata\]"):
        validate(Workspace.at(tmp_path))
