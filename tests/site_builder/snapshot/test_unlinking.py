import pytest

from site_builder.pipeline.snapshots import make_snapshots
from site_builder.snapshot.unlinking import unlink_html, unlink_markdown, unlink_panel
from tests.site_builder.query.vaults import ALL_PROPERTIES, vault_of

LINKS = [
    "[[密 b]] and [[密 b#Part|a *label*]] beside [[kept]]",
    '[with `]` and `[` in code](<密 b.md> "a \\"title\\" (too)") [[kept]]',
    "[ ] [a \\] and [brackets]](<密 b.md>) [",
    "[![picture](p.png)](<密 b.md>)[[密 b]][[密 b]]",
    "[two\nlines](<密 b.md>)",
    '<a href="密 b.md" class="own">typed as HTML</a>',
    "| a |\n|---|\n| [[密 b\\|cell]] |",
    "- [ ] a task for [[密 b]][^1]\n\n[^1]: See [[密 b]].",
    "`[[密 b]]` and `pressmark:document/密 b.md` stay as they are, unlike [[密 b]]",
]


@pytest.mark.parametrize("config", ["", "markdown.mkdocs = true"])
@pytest.mark.parametrize("text", LINKS)
def test_a_link_that_is_taken_out_reads_as_if_its_note_were_missing(text, config):
    notes = {"a.md": f'---\nsee: ["[[密 b|it]]", "[[kept]]"]\n---\n{text}', "kept.md": "", "p.png": ""}
    there, missing = (
        make_snapshots(vault_of(notes | more, ALL_PROPERTIES + config)).internal for more in ({"密 b.md": "# Part"}, {})
    )
    linked, unlinked, is_hidden = there.documents["a.md"], missing.documents["a.md"], "密 b.md".__eq__
    assert linked.body_sha256 != unlinked.body_sha256
    assert unlink_html(there.html(linked), is_hidden) == missing.html(unlinked)
    assert unlink_markdown(there.markdown(linked), is_hidden) == missing.markdown(unlinked)
    assert unlink_panel(linked.panel, is_hidden) == unlinked.panel
