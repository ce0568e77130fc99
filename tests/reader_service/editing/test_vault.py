"""Whole notes in the editor. PRESSMARK_TEST_VAULT names a vault to take every note of, in place of the sample."""

import os
import random
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from reader_service.editing.blocks import lay_out
from site_builder.markdown.model import Options
from tests.reader_service.editing.sample import SAMPLE
from tests.reader_service.editing.surfaces import UNDO
from tests.reader_service.services import API
from tests.reader_service.web.editor.conftest import arrive, provoked  # noqa: F401

pytestmark = pytest.mark.usefixtures("editor")

MANUAL = Path(__file__).parents[3] / "content"
VAULT = os.environ.get("PRESSMARK_TEST_VAULT")
if VAULT:
    FILES = {
        p.relative_to(VAULT).as_posix(): p.read_bytes() for p in sorted(Path(VAULT).rglob("[!.]*.*")) if p.is_file()
    }
else:
    FILES = {"Syntax.md": (MANUAL / "guide/Syntax.md").read_bytes(), "样本.md": SAMPLE.encode()}
NOTES = {name: data.decode() for name, data in FILES.items() if name.endswith(".md")}
ROUNDS = 12 if VAULT else 2

# These also write in a place of their own: after the last block, and before the first.
ELSEWHERE = {"footnote": r"\n*\[\^\w+\]:.*\n?", "property": r"\A---\n(?:.*\n)*?---\n"}
# The file chooser is the browser's own.
NOT_TRIED = {"undo", "redo", "image"}
AFTERWARDS = {"link": ["www.example.org", "{Enter}"], "property": ["zzname", "{Enter}", "zz"], "embed": ["{Escape}"]}


def test_every_note_goes_to_source_and_back_and_saves_as_it_was(serve, arrive, provoked):  # noqa: F811
    provoked.append("net::ERR")
    ada = arrive(serve(FILES), "ada")
    for path, text in NOTES.items():
        ada.edit(path)
        for view in ("source", "rich", "source"):
            ada.page.click(f"[data-view={view}]")
        # A note that is as it was would not be sent.
        ada.page.focus(".cm-content")
        for key in ("Control+End", "~", "Control+s"):
            ada.page.keyboard.press(key)
        ada.page.click("[data-view=rich]")
        ada.sees("saved")
        saved = ada.context.request.get(f"{API}/draft/start", params={"path": path}).json()
        assert saved["markdown"] == f"{text}~", path


def blocks_of(text):
    """Where each block starts and ends, for the server."""

    def source(nodes):
        return "".join(n if isinstance(n, str) else n.open + source(n.children) + n.close for n in nodes)

    layout = lay_out(text, Options())
    at = len(layout.lead)
    for block in layout.blocks:
        start = at + len(block.gap)
        at = start + len(block.prefix + source(block.nodes) + block.suffix)
        yield block.kind, start, at


def test_a_control_changes_nothing_outside_the_block_where_it_is_used(surface):
    surface.open("")
    controls = surface.page.locator("[data-control]").evaluate_all("all => all.map(({dataset}) => dataset.control)")
    chance, changed = random.Random(18), set()
    for control in sorted(set(controls) - NOT_TRIED) * ROUNDS:
        text = chance.choice([text for text in NOTES.values() if len(text) > 200])
        _, start, end = chance.choice(
            [b for b in blocks_of(text) if b[0] != "properties" and re.search(r"\w", text[b[1] : b[2]])]
        )
        word = chance.choice(list(re.compile(r"\w{1,8}").finditer(text, start, end)))
        chosen = chance.choice([f"«{word[0]}»", f"{word[0]}‸"])
        surface.open(text[: word.start()] + chosen + text[word.end() :])
        surface.use(control)
        surface.press(*AFTERWARDS.get(control, ["zz"]))
        expect(surface.page.locator(".surface-link-box")).to_have_count(0)
        edited, case = surface.text, (control, text[start : word.start()][-60:] + chosen + text[word.end() : end][:60])
        before, after = text[:start], text[end:]
        if control == "property":
            before, edited = (re.sub(ELSEWHERE[control], "", one).lstrip("\n") for one in (before, edited))
        if control == "footnote":
            edited = re.sub(r"\n*\[\^\w+\]: zz(?=\n|\Z)", "", edited)
        assert edited.startswith(before.rstrip("\n")), case
        assert edited.rstrip("\n").endswith(after.strip("\n")), case
        if surface.text != text:
            changed.add(control)
        surface.page.evaluate("surface.focus()")
        surface.press(*[UNDO] * 4)
        assert surface.text == text, case
    # A vault's pictures may be on other hosts, which the tests' browser cannot reach.
    surface.open("")
    surface.errors[:] = [error for error in surface.errors if "net::ERR" not in error]
    assert len(changed) > len(set(controls)) * 0.8
