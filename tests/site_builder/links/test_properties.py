import pytest


def note(*lines):
    return "\n".join(["---", *lines, "---", "text"])


def test_a_comment_among_tags_or_aliases_is_hidden_whole(build):
    built = build({"A.md": note("tags: one %% secret plan %% two", "aliases: Uno <!-- secret, plan -->, Dos")})
    document = built.public.documents["A.md"]
    assert (document.tags, document.aliases) == (("one", "two"), ("Uno", "Dos"))


def test_a_markdown_link_in_a_property_does_not_name_its_note(build):
    built = build({"A.md": note("summary: See [this](hr/Pay%20(new).md), [that](<a b.md>), [web](https://x.test)")})
    assert built.public.documents["A.md"].summary == "See this, that, [web](https://x.test)"


def test_related_takes_a_markdown_link(build):
    built = build({"d/A.md": note("related: ['[b](B%20b.md)']"), "d/B b.md": "near", "B b.md": "far"})
    assert (built.faults, built.public.documents["d/A.md"].related) == ([], ("d/B b.md",))


@pytest.mark.parametrize("form", ["'[[{}]]'", "'#{}'", "[old, {}]", "{} %%for now%%"])
def test_a_status_counts_as_a_link_a_tag_or_in_a_list(build, form):
    built = build({f"{name}.md": note(f"status: {form.format(name)}") for name in ("Draft", "Superseded")})
    assert [(d.path, d.superseded) for d in built.public.manifest.documents] == [("Superseded.md", True)]


def test_a_note_that_breaks_its_types_rules_has_its_links_checked_too(build):
    built = build({"A.md": note("type: plan") + " [[Gone]]"}, config='[types.plan]\nrequired = ["owner"]\n')
    assert built.faults == [("error", "property_missing", "A.md", 2), ("error", "broken_link", "A.md", 4)]
