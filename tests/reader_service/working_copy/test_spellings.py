from pathlib import PureWindowsPath

import pytest

from reader_service.working_copy.spellings import git_names
from tests.reader_service.sync.syncing import COPY
from tests.reader_service.working_copy import renames
from tests.reader_service.working_copy.renames import NFC, NFD
from tests.workspaces import git

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

ON_ANY_DISK = [
    ("by_a_sync",),
    ("in_unicode_form_on_disk", False),
]
WHERE_FORMS_DIFFER = [
    ("by_a_sync_during_an_edit", f"{NFD}/{NFD}.md", f"{NFC}/{NFC}.md"),
    ("in_unicode_form_on_disk", True),
]
WHERE_CASE_IS_IGNORED = [
    ("by_a_sync_of_a_folder_with_other_files",),
    ("by_a_sync_during_an_edit", "faq.md", "FAQ.md"),
    ("cut_short", "working_copy.spellings.Spellings.respell"),
    ("cut_short", "working_copy.atomic_replacement.exchange"),
    ("by_a_sync_in_a_folder_that_the_user_renamed",),
    ("on_the_web",),
    ("in_obsidian", False),
    ("in_obsidian", True),
    ("in_obsidian_out_of_the_manifest",),
    ("in_obsidian_during_a_conflict",),
    ("names_that_the_disk_cannot_tell_apart",),
]


@pytest.mark.parametrize("case", [*ON_ANY_DISK, *WHERE_CASE_IS_IGNORED], ids=ascii)
def test_a_rename_loses_nothing_on_a_disk_that_ignores_case(tmp_path, folding_process, case):
    folding_process.submit(getattr(renames, case[0]), tmp_path / "ws", *case[1:]).result()
    assert git(tmp_path / "ws" / COPY, "config", "core.ignoreCase") == "true"


@pytest.mark.parametrize("case", [*ON_ANY_DISK, *WHERE_FORMS_DIFFER], ids=ascii)
def test_a_rename_loses_nothing_on_this_disk(tmp_path, case):
    getattr(renames, case[0])(tmp_path / "ws", *case[1:])


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        (r"guide\Set up.md", ["content/guide/Set up.md"]),
        (".\\guide\\", ["content/guide"]),
        (r"..\manifests/internal.json", ["manifests/internal.json"]),
        (r"c:\WS\content\a.md", ["content/a.md"]),
        ("..", [""]),
        (r"..\..\a.md", []),
        (r"D:\ws\content\a.md", []),
        (r"\\server\share\a.md", []),
    ],
)
def test_a_windows_path_is_given_as_git_names_it(typed, names):
    root = PureWindowsPath(r"C:\ws")
    assert git_names(root, [root / "content" / typed]) == names
