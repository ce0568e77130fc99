"""An upload goes where it was begun, in both views and in the plain text area."""

import pytest
from playwright.sync_api import expect

from reader_service.web.static import StaticFiles
from tests.reader_service.editing.surfaces import BACKSPACE, UNDO

_HOLD = """() => {
  window.held = {};
  window.upload = ({ name }) => new Promise((resolve, reject) => (held[name] = { resolve, reject }));
}"""
_ADD = "(names) => void surface.addFiles(names.map((name) => new File(['x'], name)))"
_END = """async ([name, isDone]) => {
  isDone ? held[name].resolve(`![[${name}]]`) : held[name].reject(new Error("refused"));
  await new Promise((resolve) => setTimeout(resolve));
}"""
_OPEN_AREA = """async ([module, marked]) => {
  const words = Object.assign(document.createElement("p"), { id: "__publish" });
  document.body.appendChild(words).dataset.words = "{}";
  const { createTextArea } = await import(module);
  words.remove();
  surface.destroy();
  const [text, parent] = [marked.replace("‸", ""), document.querySelector(".editor-surface")];
  const options = { text, onChange: () => (reported = surface.text()), upload: (file) => upload(file) };
  [window.reported, window.surface] = [text, createTextArea(parent, options)];
  const area = parent.firstChild;
  surface.destroy = () => area.remove();
  surface.select = (from, to = from) => (area.focus(), area.setSelectionRange(from, to));
  const get = () => ({ anchor: area.selectionStart, head: area.selectionEnd });
  Object.defineProperty(surface, "selection", { get });
  if (marked.includes("‸")) surface.select(marked.indexOf("‸"));
}"""


class Uploader:
    def __init__(self, surface, mode):
        self._surface, self._mode, self._page = surface, mode, surface.page

    def begin(self, text, *names):
        self._surface.open(text, mode="rich" if self._mode == "rich" else "source")
        if self._mode == "area":
            self._page.evaluate(_OPEN_AREA, [StaticFiles().url("editor-textarea.js"), text])
        self._page.evaluate(_HOLD)
        self.add(*names)

    def add(self, *names):
        self._page.evaluate(_ADD, list(names))

    def select(self, words):
        start = self._surface.text.index(words)
        self._page.evaluate("([from, to]) => surface.select(from, to)", [start, start + len(words)])

    def end(self, *names, is_done=True):
        for name in names:
            self._page.evaluate(_END, [name, is_done])


@pytest.fixture(params=["rich", "source", "area"])
def uploader(request, surface):
    return Uploader(surface, request.param)


def test_it_spares_what_is_typed_and_selected_meanwhile(surface, uploader):
    uploader.begin("One\n\nSee ‸\n\nLast words\n", "a.png")
    surface.press("here")
    uploader.select("One")
    surface.press("The first")
    uploader.select("words")
    uploader.end("a.png")
    assert surface.marked == "The first\n\nSee ![[a.png]]here\n\nLast «words»\n"


def test_files_keep_their_order_and_a_failure_leaves_nothing(surface, uploader):
    uploader.begin("See ‸.", "a.png", "b.png", "c.png")
    uploader.add("d.png")
    uploader.end("d.png", "a.png")
    uploader.end("b.png", is_done=False)
    uploader.end("c.png")
    assert surface.marked == "See ![[a.png]] ![[c.png]] ![[d.png]]‸."
    assert surface.page.locator(".surface-upload").count() == 0


def test_it_outlives_its_place_and_splits_no_word(surface, uploader):
    uploader.begin("green ‸apples fall", "a.png")
    uploader.select("een app")
    surface.press(BACKSPACE)
    uploader.end("a.png")
    assert surface.marked == "gr‸les![[a.png]] fall"


def test_it_keeps_its_place_through_a_merge_and_a_change_of_view(surface, uploader):
    uploader.begin("One\n\nSee ‸ here\n\nLast\n", "a.png")
    surface.page.evaluate("(text) => surface.setText(text)", "One more\n\nSee  here\n\nLast of all\n")
    surface.page.evaluate("surface.setMode(surface.mode === 'rich' ? 'source' : 'rich')")
    uploader.end("a.png")
    assert surface.text == "One more\n\nSee ![[a.png]] here\n\nLast of all\n"


def test_it_waits_for_a_word_that_is_being_composed(surface, uploader):
    uploader.begin("看‸", "a.png")
    keyboard = surface.page.context.new_cdp_session(surface.page)
    keyboard.send("Input.imeSetComposition", {"text": "tu", "selectionStart": 2, "selectionEnd": 2})
    uploader.end("a.png")
    assert surface.text == "看tu"
    surface.compose("tupian", "图片")
    surface.page.wait_for_function("() => surface.text().includes('a.png')")
    assert surface.marked == "看![[a.png]]图片‸"


def test_it_does_not_take_the_focus(surface, uploader):
    uploader.begin("See ‸", "a.png")
    surface.page.evaluate("document.activeElement.blur()")
    uploader.end("a.png")
    assert surface.text == "See ![[a.png]]"
    assert surface.page.evaluate("document.activeElement === document.body")


@pytest.mark.parametrize("text", ["---\na: b\n---\nText", "‸---\na: b\n---\nText"])
def test_without_a_caret_in_the_text_it_ends_the_note(surface, text):
    for mode in "source", "area":
        uploader = Uploader(surface, mode)
        uploader.begin(text, "a.png", "b.png")
        uploader.end("a.png", "b.png")
        assert surface.text == "---\na: b\n---\nText\n\n![[a.png]]\n\n![[b.png]]\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("```\nco‸de\n```\nText", "```\ncode\n```\n\n![[a.png]]\n\nText"),
        ("`co‸de` b", "`code`![[a.png]] b"),
        ("‸## Title", "## ![[a.png]]Title"),
        ("|a|\n|-|\n|b|‸\n", "|a|\n|-|\n|b|\n\n![[a.png]]\n"),
        ("https://example.org‸", "https://example.org ![[a.png]]"),
    ],
)
def test_it_steps_out_of_what_could_not_show_it(surface, before, after):
    uploader = Uploader(surface, "source")
    uploader.begin(before, "a.png")
    uploader.end("a.png")
    assert surface.text == after


def test_it_lands_in_a_cell_and_leaves_the_link_box_open(surface):
    uploader = Uploader(surface, "rich")
    uploader.begin("| a |\n|---|\n| b‸ |\n\nWords\n", "a.png")
    uploader.select("Words")
    surface.press("{Control+k}", "www.")
    uploader.end("a.png")
    surface.press("example.org")
    expect(surface.page.get_by_role("combobox")).to_have_value("www.example.org")
    assert surface.marked == "| a |\n|---|\n| b![[a.png]] |\n\n«Words»\n"


def test_a_placeholder_is_shown_but_is_not_in_the_text_and_one_undo_takes_the_image(surface):
    uploader = Uploader(surface, "rich")
    uploader.begin("See‸", "a.png")
    surface.press(" it")
    expect(surface.content).to_have_text("SeeUploading a.png… it")
    assert surface.text == "See it"
    uploader.end("a.png")
    surface.press(UNDO)
    assert surface.text == "See it"


@pytest.mark.parametrize(
    ("before", "after"),
    [("A‸ b", "A![[a.png]] b"), ("---\na: b\n---\nText\n", "---\na: b\n---\nText\n\n![[a.png]]\n")],
)
def test_the_image_control_opens_the_file_chooser(surface, before, after):
    surface.open(before)
    with surface.page.expect_file_chooser() as asked:
        surface.use("image")
    asked.value.set_files({"name": "a.png", "mimeType": "image/png", "buffer": b"x"})
    expect(surface.content.locator(".surface-piece")).to_be_visible()
    assert surface.text == after
    expect(surface.content).to_be_focused()


@pytest.mark.parametrize(
    ("before", "meanwhile", "after"),
    [
        ("A\n\n‸", "", "A\n\n![[a.png]]\n\nz‸"),
        ("A\n\n‸\n\nB", "y", "A\n\n![[a.png]]\n\nyz‸\n\nB"),
        ("> A\n>\n> ‸\n", "", "> A\n>\n> ![[a.png]]\n>\n> z‸\n"),
    ],
)
def test_words_after_an_image_on_an_empty_line_are_a_paragraph(surface, before, meanwhile, after):
    uploader = Uploader(surface, "rich")
    uploader.begin(before, "a.png")
    surface.press(meanwhile)
    uploader.end("a.png")
    surface.press("z")
    assert surface.marked == after


def test_the_caret_stays_in_sight_when_a_picture_above_it_loads(surface):
    surface.open("Line\n\n" * 40 + "![[a.png]]\n\n‸")
    surface.press("Caption")
    expect(surface.content.locator(".surface-rendered:not([data-state=waiting])")).to_be_attached()
    surface.content.locator(".surface-rendered").evaluate("""(drawing) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 200, height: 900 });
      drawing.replaceChildren(Object.assign(new Image(), { src: canvas.toDataURL() }));
      return drawing.firstChild.decode();
    }""")
    expect(surface.content.get_by_text("Caption")).to_be_in_viewport()
