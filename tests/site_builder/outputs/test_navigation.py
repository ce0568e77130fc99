import json
from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

from site_builder.outputs.navigation import Navigation
from site_builder.outputs.pages import NEIGHBOURS
from site_builder.outputs.site_files import SiteFiles
from site_builder.outputs.urls import plan_urls
from site_builder.snapshot.look import Look
from site_builder.snapshot.model import Section, Snapshot
from site_builder.snapshot.navigation import Item
from tests.site_builder.outputs.snapshots import HOSTILE, note, snapshot_of


def outline(entry):
    return (entry.title, entry.path, *map(outline, entry.children))


def tree_of(*paths):
    snapshot = snapshot_of(*map(note, paths))
    return outline(Navigation(snapshot.manifest, snapshot.documents).root)[2:]


def site_of(notes, *features, **fields):
    snapshot = snapshot_of(*notes)
    return SiteFiles(Snapshot.of(replace(snapshot.manifest, look=Look(features=features), **fields), snapshot.read))


def page(site, url=""):
    return BeautifulSoup(site.read(f"{url}index.html"), "html.parser")


def texts(soup, selector):
    return [element.get_text() for element in soup.select(selector)]


def test_home_comes_first_and_the_rest_keeps_its_order_in_folders():
    assert tree_of("Z.md", "guide/B.md", "Home.md", "guide/index.md", "guide/A.md") == (
        ("Home", "Home.md"),
        ("Z", "Z.md"),
        ("guide", "guide/index.md", ("B", "guide/B.md"), ("A", "guide/A.md")),
    )


def test_a_readme_or_a_folder_note_is_its_folders_entry_and_keeps_its_address():
    paths = ["tools/A.md", "tools/README.md", "Team/Team.md", "Team/B.md"]
    assert tree_of(*paths) == (
        ("tools", "tools/README.md", ("A", "tools/A.md")),
        ("Team", "Team/Team.md", ("B", "Team/B.md")),
    )
    redirects = plan_urls(snapshot_of(*map(note, paths)).manifest).redirects
    assert redirects == {"tools/": "tools/readme/", "team/": "team/team/"}


def test_a_section_goes_with_its_last_page_that_is_shown():
    link = Item("Payroll", url="https://pay.example.org")
    items = (Item("People", children=(Item("Pay", "a.md"), link)), Item("Links", children=(link,)), Item(path="b.md"))
    snapshot = snapshot_of(note("a.md"), note("b.md"))
    navigation = Navigation(replace(snapshot.manifest, navigation=items), {"b.md": snapshot.documents["b.md"]})
    assert outline(navigation.root)[2:] == (("Links", "", ("Payroll", "")), ("b", "b.md"))


def test_a_page_in_a_huge_folder_shows_only_its_neighbours():
    site = site_of(note(f"log/{n}.md") for n in range(1000))
    shown = texts(page(site, "log/700/"), ".md-nav--primary .md-nav a:not([data-source])")
    assert shown == [str(n) for n in range(700 - NEIGHBOURS, 701 + NEIGHBOURS)]
    assert len(json.loads(site.read("assets/navigation.json"))["log"]) == 1000


@pytest.mark.parametrize(
    "features", [(), ("navigation.expand",), ("navigation.tabs", "navigation.sections", "navigation.expand")]
)
def test_a_page_does_not_grow_with_the_number_of_notes(features):
    def size(folders):
        paths = [f"f{a:03}/g{b}/{c}.md" for a in range(folders) for b in range(3) for c in range(4)]
        return len(site_of(map(note, paths), *features).read("f000/g1/2/index.html"))

    assert size(200) == pytest.approx(size(50), abs=20)


def test_every_page_can_be_reached_from_home_without_a_script():
    paths = [f"f{a}/{b}.md" for a in range(24) for b in range(30 if a == 23 else 4)]
    site, seen, waiting = site_of(map(note, ["index.md", *paths])), set(), [""]
    while waiting:
        links = page(site, url := waiting.pop()).select(".md-nav__list a")
        found = {urljoin(f"/{url}", link["href"])[1:] for link in links} - seen
        seen |= found
        waiting += found
    assert len(seen) == len(paths) + 1


def test_tabs_trail_and_steps_follow_the_sections_and_labels_are_text():
    guide = Item(HOSTILE, children=(Item("Start", "a.md"), Item("More", children=(Item(path="b.md"),))))
    items = (Item("Intro", "index.md"), guide, Item("Code", url="https://example.org/?a&b"))
    features = "navigation.tabs", "navigation.path", "navigation.footer"
    soup = page(site_of(map(note, ["index.md", "a.md", "b.md"]), *features, navigation=items), "b/")
    tabs = {link.text: link["href"] for link in soup.select(".md-tabs a")}
    assert tabs == {"Intro": "../", HOSTILE: "../a/", "Code": "https://example.org/?a&b"}
    assert texts(soup, ".md-tabs__item--active") == [HOSTILE]
    assert texts(soup, ".md-path a") == ["Intro", HOSTILE, "More"]
    assert texts(soup, ".md-footer__link .md-ellipsis") == ["Start"]
    assert soup.select("[onerror]") == []


def test_the_outline_nests_three_deep_whatever_levels_are_skipped():
    levels = {"a": 3, "b": 2, "c": 4, "d": 5, "deep": 6, "e": 2}
    sections = tuple(Section(name, name, level, None, (0, 0)) for name, level in levels.items())
    soup = page(site_of([note("index.md", sections=sections)]))
    depths = {link.text: len(link.find_parents("li")) for link in soup.select(".md-sidebar--secondary a")}
    assert depths == {"a": 1, "b": 1, "c": 2, "d": 3, "e": 1}
