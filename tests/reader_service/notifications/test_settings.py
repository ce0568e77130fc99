"""The mistakes that operators make in the settings are named. Nothing here connects."""

import pytest

from reader_service.doctor.notifications import notifications
from site_builder.workspace import Workspace
from tests.workspaces import make_workspace, pressmark, set_environment


@pytest.fixture
def root(tmp_path):
    return make_workspace(tmp_path / "ws", {"Plan.md": "# Plan\n"}, public={"documents": []})


@pytest.mark.parametrize(
    ("name", "url", "advice"),
    [
        ("PRESSMARK_CHANEL_URL", "json://127.0.0.1/hunter2", "PRESSMARK_CHANEL_URL is not read"),
        ("PRESSMARK_CHANNEL_URL_OPS", "json://127.0.0.1/hunter2", "PRESSMARK_CHANNEL_URL_OPS is not read"),
        ("PRESSMARK_SMTP_URL", "mailto://127.0.0.1/hunter2", "PRESSMARK_SMTP_URL is not read"),
        ("PRESSMARK_CHANNEL_URL", "http://127.0.0.1/hunter2", "json:// in place of http://"),
        ("PRESSMARK_MAIL_URL", "mailto://127.0.0.1:25", "It names no sender"),
    ],
)
def test_doctor_names_the_mistake_and_not_the_url(root, name, url, advice):
    findings = str(list(notifications(Workspace.at(set_environment(root, **{name: url})))))
    assert advice in findings
    assert "127.0.0.1" not in findings


def test_the_test_message_tells_of_a_misspelt_variable(root):
    done = pressmark(set_environment(root, PRESSMARK_CHANEL_URL="json://127.0.0.1/hook"), "notify", "test")
    assert done.returncode == 1
    assert "PRESSMARK_CHANEL_URL is not read" in done.stderr
