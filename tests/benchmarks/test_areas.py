import pytest

from benchmarks.areas import AREAS, GROUPS, access_file
from benchmarks.processes import Unmeasured
from site_builder.areas import Reader
from site_builder.source.vault import read_vault
from tests.workspaces import make_workspace, write


@pytest.mark.parametrize("pattern", ["Note [{}].md", "top/folder {}/Note.md"])
def test_half_the_vault_is_in_areas_and_the_reader_is_shut_out_of_half_of_those(tmp_path, pattern):
    notes = {pattern.format(number): "Text" for number in range(80)}
    make_workspace(tmp_path, notes, public={"documents": []})
    write(tmp_path, {"manifests/access.json": access_file([*notes, "picture.png"])})
    vault, reader = read_vault(tmp_path), Reader(frozenset(GROUPS))
    assert (vault.diagnostics, len(vault.areas.all), len(vault.note_areas)) == ((), AREAS, 40)
    assert sum(reader.reads(vault.areas_at(path)) for path in notes) == 60


def test_a_vault_too_small_for_the_areas_is_not_measured():
    with pytest.raises(Unmeasured, match="40 notes"):
        access_file(["a.md", "b.md"])
