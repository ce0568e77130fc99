from datetime import UTC, datetime

import pytest

from reader_service.drafts.successors import successor_text
from site_builder.snapshot.model import Document
from site_builder.source.config import Config, NoteType
from site_builder.source.frontmatter import read_note

HASHES = dict.fromkeys(("source_path", "source_sha256", "body_sha256", "markdown_sha256"), "")
OLD = Document(path="Tea.md", title="Drink tea", **HASHES)
KEPT = "type: decision\nstatus: active\n"


def successor(old, text=None, **settings):
    return successor_text(text or old, OLD, old.encode(), "rules/Coffee.md", Config(**settings), retitle=True)


@pytest.mark.parametrize(
    "identity",
    [
        "title: Drink tea\naliases: [Tea, 茶]\npermalink: tea\ndate: 2020-01-02\n",
        "Title: >\n  Drink\n  tea\nALIASES:\n- Tea\n- 茶\n'Permalink': /tea/\n\"Date\" : 2020-01-02 # then\n",
        "aliases: Tea, 茶\nalias: T\nid: ADR-7\ncreated:\nupdated: 2020-01-02\nsupersedes:\n  - '[[Water]]'\n",
    ],
)
def test_what_identifies_the_old_note_is_left_out_in_any_spelling(identity):
    for old in f"---\n{identity}{KEPT}---\nText", f"---\n{KEPT}{identity}---\nText":
        assert successor(old) == f"---\n{KEPT}---\nText"
    assert successor(f"---\n# Comment\n{identity}---\nText") == "Text"


def test_frontmatter_in_braces_stays_in_them():
    old = "---\n{title: Drink tea, type: decision,\n aliases: [a, b], tags: [x], date: 2020-01-02}\n---\n"
    assert successor(old) == "---\n{type: decision, tags: [x]}\n---\n"


def test_what_the_author_has_changed_stays():
    old = "---\ntitle: Drink tea\naliases: [Tea]\npermalink: tea\n---\n# Drink tea\n"
    typed = "---\ntitle: Mine\naliases: [tea, Bean]\npermalink: /tea/\n---\n# My own\n"
    assert successor(old, typed) == '---\ntitle: Mine\naliases: ["Bean"]\n---\n# My own\n'
    assert successor(old, "---\ntitle: [\n---\n") == "---\ntitle: [\n---\n"


def test_the_successor_is_titled_by_its_own_name():
    assert successor("# Drink tea\n\nDrink tea\n") == "# Coffee\n\nDrink tea\n"
    sections = "---\ntitle: Drink tea\n---\n# Context\n\n# Decision\n"
    assert successor(sections) == sections.replace("Drink tea", '"Coffee"')


def test_a_property_that_the_type_requires_gets_a_new_value():
    old = f"---\n{KEPT}title: Drink tea\nDate: 2020-01-02\npermalink: tea\n---\n"
    types, earliest = {"decision": NoteType(required=("title", "date", "permalink"))}, datetime.now(UTC).date()
    properties = read_note(successor(old, types=types).encode())[1]
    assert (properties.title, properties.permalink) == ("Coffee", "rules/coffee")
    assert properties.others["Date"] >= earliest.isoformat()
