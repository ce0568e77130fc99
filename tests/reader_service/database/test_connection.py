import pytest

from reader_service.database.connection import DATABASE_FILE
from tests.reader_service.drafts.writing import get, refusal, save
from tests.workspaces import pressmark

pytestmark = [pytest.mark.slow, pytest.mark.one_database]


@pytest.mark.parametrize("replaced", [False, True])
def test_a_database_that_is_moved_away_is_unavailable_until_it_is_back(serve, replaced):
    service = serve({"a.md": "A"})
    ann, file = service.user("ann", "read", "write"), service.workspace.state / DATABASE_FILE
    save(ann, "a.md", "kept")
    away = file.rename(file.with_name("away"))
    if replaced:
        file.write_bytes(b"another file")
    else:
        assert "is missing. Put it back" in pressmark(service.root, "user", "list").stderr
    assert refusal(get(ann, "draft", "a.md")) == refusal(ann.get("/readyz")) == (503, "unavailable")
    away.replace(file)
    assert get(ann, "draft", "a.md").json()["markdown"] == "kept"
