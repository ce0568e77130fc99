from urllib.parse import quote

import pytest

from tests.reader_service.services import PASSWORD
from tests.reader_service.web.vault import DOCS, ODD_NAMES

ADA = {"username": "ada", "password": PASSWORD}


def test_signing_in_leads_back_to_the_page_that_was_asked_for(service):
    client, wanted = service.client(), f"{DOCS}/{quote(ODD_NAMES[1])}?snapshot={service.first}"
    form = client.get(wanted).headers["location"]
    assert form.startswith("/login?next=")
    assert client.post(form, data=ADA).headers["location"] == wanted
    assert client.get(wanted).status_code == 200


@pytest.mark.parametrize("wanted", ["", "https://example.org", "//example.org", "/\\example.org", "/\t/example.org"])
def test_signing_in_never_leads_to_another_site(service, wanted):
    assert service.client().post("/login", params={"next": wanted}, data=ADA).headers["location"] == DOCS


@pytest.mark.parametrize("form", [{"username": "ada", "password": "wrong"}, {"username": "ada"}])
def test_a_wrong_password_gives_the_form_again_with_the_name(service, form):
    answer = service.client().post("/login", data=form)
    assert (answer.status_code, "set-cookie" in answer.headers) == (401, False)
    assert 'role="alert"' in answer.text
    assert 'value="ada"' in answer.text


def test_too_many_wrong_passwords_are_told_how_long_to_wait(service):
    client = service.client()
    *_, answer = (client.post("/login", data={"username": "nobody", "password": "wrong"}) for _ in range(11))
    assert answer.status_code == 429
    assert f"Wait {answer.headers['retry-after']} seconds" in answer.text


@pytest.mark.parametrize(
    ("headers", "language"),
    [
        ({}, "en"),
        ({"Accept-Language": "fr, en;q=0.5, zh-CN;q=0.8"}, "zh"),
        ({"Accept-Language": "zh;q=0, *;q=x"}, "en"),
        ({"Accept-Language": "en", "Cookie": "pressmark_language=zh"}, "zh"),
    ],
)
def test_the_language_follows_the_switch_and_then_the_browser(service, headers, language):
    assert f'<html lang="{language}"' in service.client().get("/login", headers=headers).text
