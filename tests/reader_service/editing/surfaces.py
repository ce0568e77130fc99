"""The editor's bundle on a page of its own, talking to a real service.

In a text, `‸` stands for the caret, and `«` and `»` for the ends of the selection.
"""

import re

from reader_service.web.rendering import DIAGRAM_POLICY
from reader_service.web.static import StaticFiles
from reader_service.web.wording import entries

ENTER, BACKSPACE, DELETE, TAB, UNDO, ALL = "{Enter}", "{Backspace}", "{Delete}", "{Tab}", "{Control+z}", "{Control+a}"
WORDS = {key: words["en"] for key, words in entries() if key.startswith("surface_")}

_OPEN = """async ([bundle, marked, options]) => {
  const { createSurface } = await import(bundle);
  const text = marked.replace(/[‸«»]/g, "");
  window.surface?.destroy();
  Object.assign(window, { reported: text, notices: [], upload: async (file) => `![[${file.name}]]` });
  window.surface = createSurface(document.querySelector(".editor-surface"), {
    text,
    onChange: () => (window.reported = window.surface.text()),
    upload: (file) => window.upload(file),
    notify: (message) => notices.push(message),
    ...options,
  });
  const anchor = marked.search(/[‸«]/);
  if (anchor >= 0) surface.select(anchor, marked.includes("»") ? marked.indexOf("»") - 1 : anchor);
}"""
_MARKED = """() => {
  const [text, { anchor, head }] = [surface.text(), surface.selection];
  const [from, to] = [Math.min(anchor, head), Math.max(anchor, head)];
  return text.slice(0, from) + (from === to ? "‸" : `«${text.slice(from, to)}»`) + text.slice(to);
}"""
_PASTE = """([contents, file]) => {
  const clipboardData = new DataTransfer();
  for (const [type, text] of Object.entries(contents)) clipboardData.setData(type, text);
  if (file) clipboardData.items.add(new File(["x"], file, { type: "image/png" }));
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


class Surface:
    def __init__(self, context, service):
        self.page, self.errors, self._bundle = context.new_page(), [], StaticFiles().url("editor.js")
        self.content, self._keyboard = self.page.locator(".cm-content"), context.new_cdp_session(self.page)
        self.page.set_default_timeout(10_000)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        context.add_cookies([{"name": n, "value": v, "url": service.url} for n, v in service.ada.cookies.items()])
        real = context.request.get(f"{service.url}/workspace/edit/Home.md").text()
        head = re.findall(r'<(?:link|meta) [^>]*>|<script [^>]*/note\.js"[^>]*></script>', real)
        html = f'<!doctype html>{"".join(head)}<body><div class="editor-writing"><div class="editor-surface">'
        headers = {"Content-Security-Policy": DIAGRAM_POLICY, "Content-Type": "text/html"}
        self.page.route("**/bare", lambda route: route.fulfill(body=html, headers=headers))
        self.page.goto(f"{service.url}/bare")

    def open(self, text, mode="rich", path="Home.md", **reading):
        options = {"mode": mode, "path": path, "reading": reading, "words": WORDS}
        self.page.evaluate(_OPEN, [self._bundle, text, options])

    @property
    def text(self):
        text, reported = self.page.evaluate("[surface.text(), reported]")
        assert text == reported
        return text

    @property
    def marked(self):
        """The text, with its caret or selection."""
        return self.page.evaluate(_MARKED)

    @property
    def shown(self):
        """The lines that the author sees, without the empty ones."""
        return [line for line in self.content.inner_text().splitlines() if line.strip()]

    @property
    def notices(self):
        return self.page.evaluate("notices")

    def press(self, *keys):
        """A key in braces is pressed, and anything else is typed."""
        for key in keys:
            if re.fullmatch(r"\{[A-Z]\S*\}", key):
                self.page.keyboard.press(key[1:-1])
            else:
                self.page.keyboard.type(key)

    def compose(self, *steps):
        """Types with an input method: the last step is the word that is chosen."""
        for text in steps[:-1]:
            caret = {"selectionStart": len(text), "selectionEnd": len(text)}
            self._keyboard.send("Input.imeSetComposition", {"text": text, **caret})
        self._keyboard.send("Input.insertText", {"text": steps[-1]})
        self.page.wait_for_function("() => !surface.composing")

    def use(self, control):
        """Chooses a control with the mouse."""
        self.page.evaluate("id => document.querySelector(`[data-control=${id}]`).click()", control)

    def paste(self, contents, file=None):
        self.page.evaluate(_PASTE, [contents, file])
