"""The site's search in Chromium."""

import json
import random
import re
import shutil

import pytest
from playwright.sync_api import expect

from site_builder.snapshot.model import Section
from site_builder.snapshot.search.indexes import Indexes
from site_builder.snapshot.search.stems import stem_bytes
from site_builder.snapshot.search.text import fold, spaced, tidy, tokens
from tests.site_builder.outputs.snapshots import note, snapshot_of, write_site
from tests.site_builder.outputs.varied import varied_note, varied_query

SUFFIXES = """
    s es ies sses ed eed ing y ational tional enci anci izer logi bli alli entli eli ousli ization ation ator alism
    iveness fulness ousness aliti iviti biliti ical ness icate iciti ful ative alize al ance ence er ic able ible ant
    ement ment ent ion sion tion ou ism ate iti ous ive ize e ll at bl iz
"""


def search(page, query):
    page.keyboard.press("/")
    page.get_by_role("searchbox").fill(query)
    return page.locator(".search-results strong")


@pytest.mark.parametrize(
    "query", ["Docker", "部署", "使用Docker部署", "插件", "剪贴板", "剪贴", "Quickstart", "set up"]
)
def test_search_finds_english_chinese_titles_and_aliases_on_an_english_site(page, query):
    page.goto("log/day-1/")
    expect(search(page, query).first).to_have_text("Set up")
    assert page.locator("html").get_attribute("lang") == "en"


@pytest.mark.parametrize("query", ["reduce", "reduces", "reducing", "box"])
def test_search_finds_other_forms_of_an_english_word_on_a_site_with_chinese(page, query):
    page.goto("./")
    expect(search(page, query)).to_have_text(["Sums"])


@pytest.mark.parametrize(
    ("query", "excerpt"), [("reduced", "^We reduced"), ("Quickstart", "^make all"), ("Welcome", "go")]
)
def test_an_excerpt_leaves_out_the_title_and_aliases(page, query, excerpt):
    page.goto("./")
    expect(search(page, query)).to_have_count(1)
    expect(page.locator(".search-results p").first).to_have_text(re.compile(excerpt))


def test_a_property_is_found_and_leads_to_the_top_of_its_page(page, root):
    page.goto("./")
    expect(search(page, "owner")).to_have_text(["Set up"])
    expect(page.locator(".search-results p")).to_have_text(re.compile("^owner: Ops, No"))
    expect(page.locator(".search-results a")).to_have_attribute("href", f"{root}start/?highlight=owner")


def test_a_search_result_leads_to_its_section_by_keyboard_and_its_words_are_highlighted(page, root):
    page.goto("./")
    expect(search(page, "docker")).to_have_count(1)
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(f"{root}start/#%E5%AE%89%E8%A3%85")
    expect(page.locator("article mark")).to_have_text(["Docker"])
    page.keyboard.press("Escape")
    expect(page.locator("article mark")).to_have_count(0)


def test_search_leaves_out_superseded_notes_and_shows_more_on_request(page):
    page.goto("./")
    search(page, "zeppelin")
    expect(page.get_by_role("status")).to_contain_text("No matching documents")
    results = search(page, "routine")
    expect(results).to_have_count(6)
    page.get_by_role("button", name="Show more").click()
    expect(results).to_have_count(26)


def test_search_shows_markup_in_a_note_as_text(page):
    page.goto("./")
    expect(search(page, "onerror")).to_contain_text("<img src=x")
    expect(page.locator(".search-results img")).to_have_count(0)


def test_the_site_orders_its_results_as_the_service_does(page, served, tmp_path):
    chance = random.Random(0)
    snapshot = snapshot_of(*(varied_note(chance, f"{chance.choice('ab')}/{number}.md") for number in range(80)))
    write_site(snapshot, served)
    texts = [f"{each.title} {re.sub('<.*?>', ' ', snapshot.html(each))}" for each in snapshot.manifest.documents]
    queries = [varied_query(chance, chance.choice(texts)) for _ in range(300)]
    page.goto(f"{served.name}/")
    ask = """async (queries) => {
        const [{ Index }, { ranked }] = await Promise.all(
            ["index", "ranking"].map((name) => import(new URL(`assets/search-${name}.js`, location))));
        const index = await Index.latest(new URL("assets/search/", location));
        const paths = (await index.pathsAndTags()).map(([path]) => path);
        const answers = await Promise.all(queries.map((query) => ranked(index, query)));
        return answers.map(({ numbers }) => numbers.slice(0, 10).map((number) => paths[number]));
    }"""
    indexes = Indexes(tmp_path)
    hits = {query: indexes.search(snapshot, query, snapshot.documents, 10, syntax=True) for query in queries}
    assert sum(map(bool, hits.values())) > 0.8 * len(hits)
    found = dict(zip(queries, page.evaluate(ask, queries), strict=True))
    assert found == {query: [hit.path for hit in each] for query, each in hits.items()}


def test_the_browser_makes_the_same_tokens_and_stems(page):
    chance = random.Random(0)
    words = [
        "".join([*chance.choices("aeybtlsé", k=n % 6), *chance.choices(SUFFIXES.split(), k=2)]) for n in range(5000)
    ]
    texts = ["".join(chance.choices("aB1+#-._:/@$ 中ßİıΣςᾳᏣｶﾞﬁ’½\u00ad\u0301\u2003", k=12)) for _ in range(2000)]
    page.goto("./")
    ask = """async ([words, texts]) => {
        const [{ stem }, { fold, tidy, tokens }] = await Promise.all(
            ["stem", "text"].map((name) => import(new URL(`assets/search-${name}.js`, location))));
        return JSON.stringify([words.map(stem), texts.map((text) => tokens(fold(tidy(text))))]);
    }"""
    stems, cut = json.loads(page.evaluate(ask, [words, texts]))
    assert [stem.encode("latin-1") for stem in stems] == list(map(stem_bytes, words))
    assert cut == [tokens(spaced(fold(tidy(text)))) for text in texts]


def test_keys_that_come_before_the_answer_wait_for_it(page, root):
    page.goto("./")
    expect(search(page, "docker")).to_have_count(1)
    page.get_by_role("searchbox").fill("reduced")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(f"{root}sums/")


def test_a_shard_that_fails_gives_a_message_and_enter_tries_again(page):
    page.goto("./")
    page.route("**/shards/*", lambda route: route.fulfill(body="<html>A host's own page</html>"))
    results = search(page, "docker")
    expect(page.get_by_role("status")).to_contain_text("could not be loaded")
    page.unroute("**/shards/*")
    page.keyboard.press("Enter")
    expect(results).to_have_text(["Set up"])


def test_a_page_from_before_a_deploy_searches_the_new_index_or_asks_for_a_reload(page, served):
    write_site(snapshot_of(note("Old.md", "<p>Apples and pears</p>")), served)
    page.goto(f"{served.name}/")
    expect(results := search(page, "apples")).to_have_text(["Old"])
    shutil.rmtree(served)
    write_site(snapshot_of(note("New.md", "<p>Pears</p>")), served)
    page.get_by_role("searchbox").fill("pears")
    expect(results).to_have_text(["New"])
    page.route("**/index.json", lambda route: route.fulfill(json={"format": 0}))
    page.get_by_role("searchbox").fill("pear")
    expect(page.get_by_role("status")).to_contain_text("Reload")


def test_a_result_shows_its_word_though_far_down_and_folded_and_back_keeps_the_query(page, served):
    folded = "<details><summary>More</summary><p>A narwhal</p></details>"
    long = note(
        "Long.md", f'<h2 id="a">A</h2>{"<p>Text</p>" * 200}{folded}', sections=(Section("a", "A", 2, None, (0, 0)),)
    )
    write_site(snapshot_of(long), served)
    page.goto(f"{served.name}/")
    search(page, "narwhal").click()
    expect(page.locator("article mark")).to_be_in_viewport()
    page.go_back()
    page.keyboard.press("/")
    expect(page.locator(".search-results strong")).to_have_text(["Long"])
