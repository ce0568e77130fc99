"""How results stand on a page, whichever language gave them."""

import pytest
from markdown_it import MarkdownIt

from tests.site_builder.query.vaults import ALL_PROPERTIES, built, rows

BOOKS = {"Books/Kim.md": "---\nrating: 9\n---\n## Plot\n", "Books/She.md": "---\nrating: 2\n---\n"}
BASE = """filters: file.inFolder("Books")
views:
  - {type: table, name: All, order: [file.name, rating], summaries: {rating: Sum}}
  - {type: list, name: Best, filters: rating > 5, order: [file.name]}
"""


def dataview(query):
    return f"```dataview\n{query}\n```"


def test_agents_get_tables_and_lists_and_never_the_query():
    site = built({**BOOKS, "A.md": "![[v.base]]\n\n![[v.base#best]]\n\nAfter.", "views/v.base": BASE})
    assert site.markdown() == (
        "| file name | rating |\n| --- | --- |\n| [Kim](Books/Kim.md) | 9 |\n| [She](Books/She.md) | 2 |\n"
        "|  | **Sum:** 11 |\n\n- [Kim](Books/Kim.md)\n\nAfter."
    )
    assert rows(site.page()) == [["Kim", "9"], ["She", "2"]]
    assert site.faults == []


def test_links_in_results_make_no_backlinks():
    site = built({**BOOKS, "A.md": dataview('LIST FROM "Books"')})
    assert site.links() == {"Kim": "Books/Kim.md", "She": "Books/She.md"}
    assert site.public.backlinks == {}


def test_a_result_stays_inside_its_container_in_markdown():
    query = dataview('LIST FROM "Books"').replace("\n", "\n> ")
    site = built(
        {**BOOKS, "A.md": f'> [!tip] Books\n> {query}\n> After\n\n| a |\n|---|\n| `= "x\\|y" + this.file.name` |'}
    )
    html = MarkdownIt().enable("table").render(site.markdown())
    assert html.index("<ul>") < html.index("<p>After</p>") < html.index("</blockquote>")
    assert "<td>x|yA</td>" in html


@pytest.mark.parametrize(
    "value",
    ["<img src=x onerror=alert(1)>", "**a** | _b_ \\", "`c` $d$ ==e== ~~f~~", "# g", "1. h", "&amp; [i](javascript:j)"],
)
@pytest.mark.parametrize("column", ["note", '"" + note', '"**" + note + "**"', "join([note])"])
def test_a_propertys_text_stays_text(value, column):
    site = built({"B.md": f"---\nnote: '{value}'\n---\n", "A.md": dataview(f'TABLE WITHOUT ID {column} FROM "B"')})
    assert rows(site.page()) == [[value]]
    assert {tag.name for tag in site.page().td.descendants} <= {None, "strong"}
    exported = MarkdownIt().enable(["table", "strikethrough"]).render(site.markdown())
    assert exported.count("<td>") == 1 and not any(tag in exported for tag in ("<img", "<em", "<code", "<a ", "<s>"))


def test_markdown_in_a_query_or_a_task_is_rendered():
    notes = {
        **BOOKS,
        "B.md": "---\ndone: 40\n---\n- [ ] Read **[[Kim#Plot|it]]** #soon",
        "A.md": dataview('TABLE "<progress max=100 value=" + done + "></progress>" FROM "B"') + "\n" + dataview("TASK"),
    }
    page = built(notes).page()
    assert page.progress["value"] == "40"
    assert page.select_one(".task-list-item strong a")["href"] == "Books/Kim.md#plot"
    assert page.select_one(".task-list-item a.tag").get_text() == "#soon"


@pytest.mark.parametrize("name", ["Q&A (50%)", "Ender's 笔记"])
def test_a_link_that_is_joined_to_text_still_leads_to_its_note(name):
    query = dataview('TABLE WITHOUT ID "by " + file.link, "*[[" + file.name + "]]*" FROM "n"')
    links = built({f"n/{name}.md": "", "A.md": query}).page().select("a")
    assert [(link.get_text(), link["href"]) for link in links] == [(name, f"n/{name}.md")] * 2


def test_a_result_shows_only_attachments_that_are_in_the_snapshot_anyway():
    query = dataview('TABLE WITHOUT ID embed(link("used.png")), "![[spare.png|Spare]]" FROM "A"')
    site = built({"A.md": query, "B.md": "![[used.png]]", "used.png": b"1", "spare.png": b"2"})
    assert [image["src"] for image in site.page().select("img")] == ["used.png"]
    assert list(site.public.attachments) == ["used.png"]
    assert site.public.documents["A.md"].attachments == ("used.png",)


def test_an_image_that_no_note_links_to_is_named_in_a_warning():
    notes = {"B.md": "---\ncover: img/b.png\n---\n", "C.md": '---\ncover: "[[c.png]]"\n---\n'}
    base = "```base\nviews: [{type: cards, image: cover}]\n```"
    site = built({**notes, "A.md": base, "img/b.png": b"1", "img/c.png": b"2"})
    assert [image["src"] for image in site.page().select("img")] == ["img/c.png"]
    assert site.faults == [("warning", "missing_image", "A.md", 2)]
    assert '"img/b.png"' in site.diagnostics[0].message


def test_a_field_in_a_task_shows_as_it_does_in_its_note():
    site = built({"B.md": "- [ ] Call (who:: Ann)", "A.md": dataview("TASK")})
    assert site.page().select_one(".task-list-item").get_text().split() == ["Call", "Ann"]


def test_a_column_of_numbers_aligns_its_header_and_an_empty_one_has_no_sum():
    base = "views: [{type: table, order: [file.name, rating, pages], summaries: {rating: Sum, pages: Sum}}]"
    page = built({**BOOKS, "A.md": f"```base\n{base}\n```"}).page()
    assert [header.get_text() for header in page.select("th.query-number")] == ["rating"]
    assert [cell.get_text() for cell in page.select("tfoot td")] == ["", "Sum 11", ""]
    assert built({"A.md": f"```base\n{base}\n```"}).page().tfoot is None


def test_one_warning_names_all_that_a_query_cannot_see():
    (warning,) = built({"A.md": "---\na: 1\nb: 2\n---\n" + dataview("TABLE a, b")}, config="").diagnostics
    assert '"a", "b"' in warning.message


def test_this_is_the_note_that_holds_the_query_even_where_that_is_embedded():
    site = built({"A.md": "![[B]]", "B.md": "I am `= this.file.name`.\n\n" + dataview("TABEL")})
    assert "I am B." in site.page().get_text()
    assert site.faults == [("warning", "invalid_query", "B.md", 4)]


def test_an_unlisted_property_is_unset_on_the_site_and_named_in_a_warning():
    notes = {**BOOKS, "A.md": "Text\n\n" + dataview('TABLE rating, absent FROM "Books/Kim"')}
    site = built(notes, config="")
    assert (rows(site.page()), rows(site.page(audience="internal"))) == ([["Kim", "-", "-"]], [["Kim", "9", "-"]])
    (warning,) = site.diagnostics
    assert (warning.code, warning.line) == ("unlisted_property", 4)
    assert '"rating"' in warning.message and "site.properties" in warning.message


@pytest.mark.parametrize(
    ("embed", "text", "cause"),
    [
        ("![[v.base#Worst]]", BASE, "Best"),
        ("![[v.base]]", "views:\n  - type: table\n    filters: rating >\n", "v.base (line 3)"),
        ("![[v.base]]", "formulas: {a: formula.b, b: formula.a}\nviews: [{order: [formula.a]}]", "formula"),
        ("![[v.base]]", b"\xff\xfe\xfa", "v.base"),
    ],
)
def test_a_faulty_base_is_a_placeholder_and_a_warning_at_its_embed(embed, text, cause):
    site = built({**BOOKS, "A.md": f"Before\n\n{embed}\n\nAfter", "v.base": text})
    assert site.faults == [("warning", "invalid_query", "A.md", 3)]
    assert cause in site.diagnostics[0].message
    assert site.page().get_text().split("\n") == ["Before", "Base: it could not be run", "After", ""]


def test_a_manifests_exclude_binds_an_embedded_base():
    notes = {**BOOKS, "A.md": "![[v.base]]", "private/v.base": BASE}
    site = built(notes, public={"documents": ["**/*.md"], "exclude": ["private/**"]})
    assert (rows(site.page()), len(rows(site.page(audience="internal")))) == ([], 2)
    assert site.faults == [("warning", "unsupported_embed", "A.md", 1)]


def test_a_listed_base_is_a_page_of_its_views_and_still_embeds_one():
    notes = {**BOOKS, "A.md": "[[Shelf.base#Best|best]]\n\n![[Shelf.base#Best]]", "Shelf.base": BASE}
    site = built(notes, public={"documents": ["**/*.md", "*.base"]})
    assert [heading.get_text() for heading in site.page("Shelf.base").select("h2")] == ["All", "Best"]
    assert site.public.documents["Shelf.base"].title == "Shelf"
    assert site.links() == {"best": "Shelf.base#best", "Kim": "Books/Kim.md"}
    assert site.faults == []


@pytest.mark.parametrize(
    ("query", "limit"),
    [
        ("LIST " + " ".join(f"FLATTEN [1,2,3,4,5,6,7,8,9] AS v{n}" for n in range(9)), "query_rows"),
        ('LIST "long" * 999999999', "query_value_size"),
        ("LIST reduce([" + "1," * 60 + "1], (all, each) => [all, all])", "query_value_size"),
        ("LIST " + "sum(map([1,2,3,4,5,6,7,8,9], (x) => " * 9 + "x" + "))" * 9, "query_steps"),
        ("LIST " + "1 + " * 30_000 + "1", "query_source_characters"),
        ("LIST " + "(" * 5000 + "-" * 5000 + "1" + ")" * 5000, ""),
    ],
)
def test_a_query_past_a_limit_is_a_warning_that_names_it(query, limit):
    site = built({"A.md": dataview(query)}, config="limits.query_steps = 300000\nlimits.query_value_size = 5000")
    assert [(d.code, d.severity, limit in d.message) for d in site.diagnostics] == [("invalid_query", "warning", True)]


def test_results_that_would_put_a_page_over_its_limit_give_way():
    notes = {**BOOKS, "A.md": "Words\n\n" + "![[v.base]]\n\n" * 10, "v.base": BASE}
    site = built(notes, config=ALL_PROPERTIES + "limits.page_bytes = 3000")
    assert {fault[:2] for fault in site.faults} == {("warning", "invalid_query")}
    assert len(site.page().select(".placeholder")) == 10
