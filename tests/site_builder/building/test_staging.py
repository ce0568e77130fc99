import pytest

from site_builder.building import exchange
from site_builder.building.staging import Staging
from tests.workspaces import files_in, write


@pytest.fixture(params=["atomic", "by renames"], autouse=True)
def _either_exchange(request, monkeypatch):
    if request.param == "by renames":
        monkeypatch.setattr(exchange, "_exchange_atomically", lambda *_: False)


@pytest.mark.parametrize("before", [{}, {"site/old": b"old"}])
def test_a_swap_replaces_the_folder_whole_and_leaves_nothing_behind(tmp_path, before):
    write(tmp_path, before)
    with Staging(tmp_path / "site") as staging:
        write(staging.folder, {"new": "new"})
        staging.swap()
    assert files_in(tmp_path) == {"site/new": b"new"}


@pytest.mark.parametrize("before", [{}, {"site/old": b"old"}])
def test_a_failure_after_the_swap_brings_the_old_folder_back(tmp_path, before):
    write(tmp_path, before)
    with pytest.raises(OSError), Staging(tmp_path / "site") as staging:
        write(staging.folder, {"new": "new"})
        with staging.swapped():
            raise OSError
    assert files_in(tmp_path) == before


def test_the_next_run_recovers_from_a_kill_between_two_renames(tmp_path):
    write(tmp_path / ".site.pressmark-staging", {"previous/old": "old", "next/half": "half"})
    with Staging(tmp_path / "site") as staging:
        assert files_in(staging.folder) == {}
    assert files_in(tmp_path) == {"site/old": b"old"}
