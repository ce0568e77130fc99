"""What the vault offers a writer: properties in use, and templates."""

from datetime import datetime

import pytest
from playwright.sync_api import expect

from reader_service.editing.placeholders import Formats, fill
from site_builder.source.frontmatter import read_note
from tests.reader_service.editing.surfaces import Surface
from tests.reader_service.services import API, serving
from tests.workspaces import EVERYTHING, access_file, commit, make_workspace

NOTES = {
    "Home.md": '---\nstage: seed\nowner: "[[Beans]] %%or Bob%%"\ntags: [garden]\nsown: 2026-01-02\nlot: 7\n---\n',
    "Beans.md": "---\nStage: reseeded\n---\n",
    "Peas.md": "---\nstage: reseeded\n---\n",
    "HR/Pay.md": "---\nstage: layoffs\nseverance: 3\ntags: [cuts]\n---\nSalaries\n",
    "Shown.md": "---\ntype: pointer\nsource: HR/Pay.md\n---\n",
    ".obsidian/types.json": {"types": {"lot": "text", "severance": "number", "crops": "multitext"}},
    ".obsidian/templates.json": {"folder": "Meta/Forms/", "timeFormat": "H[h]mm"},
    "templates/Meeting.md": "---\nheld: {{date}}\nstatus: draft\n---\n# {{title}}\n\n{{time}}, {{date:D MMMM}}\n",
    "templates/staff/Review.md": "Pay bands\n",
    "templates/Old.md": "Retired\n",
    "templates/Legacy.md": "é".encode("latin-1"),
    "templates/logo.png": b"",
    "Meta/Forms/Listed.md": "Listed {{title}}\n",
    "Meta/Forms/Held back.md": "---\ndraft: true\n---\nUnannounced\n",
}
NOW = "2026-03-01T23:05:00+08:00"


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    internal = EVERYTHING | {"exclude": ["templates/Old.md"], "sources": ["content/HR/Pay.md"]}
    root = make_workspace(tmp_path_factory.mktemp("hints") / "ws", NOTES, {"documents": ["Home.md"]}, internal)
    (root / "content/templates/Link.md").symlink_to("../HR/Pay.md")
    areas = access_file(("HR/**", ["hr"], {"documents": ["HR/**", "templates/staff/**"]}))
    commit(root, {"manifests/access.json": areas})
    with serving(root) as service:
        service.ada = service.user("ada", "read", "write")
        service.hal = service.user("hal", "read", "write", groups=["hr"])
        yield service


def types(user, *names):
    found = user.post(f"{API}/properties", json={"names": names}).json()["properties"]
    return {each["name"]: (each["type"], each["declared"]) for each in found}


def values(user, name, query=""):
    return user.post(f"{API}/properties/values", json={"name": name, "query": query}).json()["values"]


def filled(user, template, path="New.md", now=NOW):
    return user.post(f"{API}/templates/fill", json={"template": template, "path": path, "now": now})


def test_names_and_types_come_from_the_notes_that_the_user_reads(vault):
    assert types(vault.ada, "Crops", "unknown") == {
        "stage": ("text", False),
        "owner": ("text", False),
        "tags": ("list", False),
        "sown": ("date", False),
        "lot": ("text", True),
        "Crops": ("list", True),
    }
    assert types(vault.hal)["severance"] == ("number", True)
    assert "source" not in types(vault.hal)


def test_values_come_from_the_notes_that_the_user_reads(vault):
    assert values(vault.ada, "STAGE") == ["reseeded", "seed"]
    assert values(vault.ada, "stage", "See") == ["seed", "reseeded"]
    assert (values(vault.ada, "tags"), values(vault.ada, "owner", "an")) == (["garden"], ["[[Beans]]"])
    assert (values(vault.ada, "severance"), values(vault.hal, "source")) == ([], [])
    assert values(vault.hal, "stage", "lay") == ["layoffs"]


def test_a_request_past_its_limits_is_refused(vault):
    answers = [
        vault.ada.post(f"{API}/properties", json={"names": ["a"] * 1001}),
        vault.ada.post(f"{API}/properties/values", json={"name": "a", "query": "a" * 201}),
        filled(vault.ada, "templates/Meeting.md", now="0001-01-01T00:00:00Z"),
        filled(vault.ada, "templates/Meeting.md", "../New.md"),
        filled(vault.ada, "templates/Legacy.md"),
    ]
    assert [answer.json()["code"] for answer in answers] == ["invalid"] * 5


def test_a_user_is_offered_only_the_templates_that_they_may_read(vault):
    def offered(user):
        return [each["name"] for each in user.get(f"{API}/templates").json()["templates"]]

    assert offered(vault.ada) == ["Legacy", "Listed", "Meeting"]
    assert offered(vault.hal) == ["Legacy", "Listed", "Meeting", "staff/Review"]
    hidden = ["staff/Review.md", "Link.md", "Old.md", "../HR/Pay.md", "Missing.md"]
    for template in [*(f"templates/{name}" for name in hidden), "Meta/Forms/Held back.md", "HR/Pay.md"]:
        assert filled(vault.ada, template).status_code == 404


def test_a_template_in_an_area_starts_only_pages_in_that_area(vault):
    assert filled(vault.hal, "templates/staff/Review.md").status_code == 403
    assert filled(vault.hal, "templates/staff/Review.md", "HR/New.md").json() == {"markdown": "Pay bands\n"}
    assert filled(vault.ada, "templates/Meeting.md", "HR/New.md").status_code == 404


def test_a_template_is_filled_in_by_the_writers_clock_and_the_vaults_formats(vault):
    text = "---\nheld: 2026-03-01\nstatus: draft\n---\n# 周会\n\n23h05, 1 March\n"
    assert filled(vault.ada, "templates/Meeting.md", "team/周会.md").json() == {"markdown": text}
    assert filled(vault.ada, "Meta/Forms/Listed.md").json() == {"markdown": "Listed New\n"}


@pytest.mark.parametrize("title", ["Plain", "'Tis, or not", "@home", "{x}", "- a", "{{date}}", "& co"])
def test_no_title_breaks_the_properties_of_a_template(title):
    yaml = "a: {{title}}\nb: ['{{Title}}', {{title}}] # kept\nc: {{date}} {{time}}\nd: |\n  {{title}}\ne: {{other}}\n"
    text = fill(f"---\n{yaml}---\n{{{{title}}}}", title, datetime.fromisoformat(NOW), Formats("", "", "en"))
    file, properties = read_note(text.encode())
    wanted = {"a": title, "b": [title, title], "c": "2026-03-01 23:05", "d": f"{title}\n", "e": "{{other}}"}
    assert (properties.others, file.body) == (wanted, title)
    assert "] # kept\nc: 2026-03-01 23:05\n" in text


@pytest.mark.usefixtures("editor")
def test_the_form_takes_types_and_values_from_the_vault(browser, vault):
    with browser.new_context() as context:
        surface = Surface(context, vault)
        surface.open("---\nlot: 7\nsown:\ncrops: kale\nstage:\n---\n")
        for name, kind in {"lot": "text", "sown": "date", "crops": "list"}.items():
            expect(surface.page.get_by_label(f"Type of {name}")).to_have_value(kind)
        surface.page.get_by_label("stage", exact=True).click()
        surface.page.get_by_role("option", name="seed", exact=True).click()
        surface.page.get_by_label("crops", exact=True).last.fill("leek")
        assert surface.text == "---\nlot: 7\nsown:\ncrops: [kale, leek]\nstage: seed\n---\n"


def test_a_new_page_starts_from_a_template(browser, vault):
    with browser.new_context(timezone_id="Asia/Kolkata") as context:
        context.add_cookies([{"name": n, "value": v, "url": vault.url} for n, v in vault.hal.cookies.items()])
        page = context.new_page()
        page.clock.set_fixed_time("2026-03-01T20:00:00Z")
        page.goto(f"{vault.url}/workspace/drafts")
        page.get_by_role("button", name="New page").click()
        dialog = page.get_by_role("dialog")
        dialog.get_by_label("Title").fill("Kick-off")
        dialog.get_by_label("Template").select_option(label="staff/Review")
        dialog.get_by_role("button", name="Create").click()
        expect(dialog.get_by_role("alert")).to_contain_text("may not read the template")
        dialog.get_by_label("Template").select_option(label="Meeting")
        dialog.get_by_role("button", name="Create").click()
        page.wait_for_url("**/edit/Kick-off.md")
    draft = vault.hal.get(f"{API}/draft/start", params={"path": "Kick-off.md"}).json()
    assert draft["markdown"] == "---\nheld: 2026-03-02\nstatus: draft\n---\n# Kick-off\n\n1h30, 2 March\n"
