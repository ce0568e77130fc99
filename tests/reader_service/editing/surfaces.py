"""The editor's bundle on a page of its own, talking to a real service."""

from reader_service.web.rendering import DIAGRAM_POLICY
from reader_service.web.static import StaticFiles
from reader_service.web.wording import entries

OPEN = """async ([bundle, text, mode, words]) => {
  const { createSurface } = await import(bundle);
  const upload = async (file) => `![[${file.name}]]`;
  const onChange = () => (window.reported = surface.text());
  window.surface ??= await createSurface(document.body, { text, path: "Home.md", mode, words, onChange, upload });
  await surface.setMode("source");
  await surface.setText(text);
  await surface.setMode(mode);
  window.reported = text;
}"""
SELECT = """([before, selected]) => {
  const walker = document.createTreeWalker(document.querySelector(".surface"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, found = node.data.indexOf(before + selected), start = found + before.length;
    if (found < 0) continue;
    node.parentElement.closest("[contenteditable]").focus();
    return getSelection().setBaseAndExtent(node, start, node, start + selected.length);
  }
  throw new Error(`Not on the page: ${before}${selected}`);
}"""
PASTE = """([contents, file]) => {
  const clipboardData = new DataTransfer();
  for (const [type, text] of Object.entries(contents)) clipboardData.setData(type, text);
  if (file) clipboardData.items.add(new File(["x"], file, { type: "image/png" }));
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


class Surface:
    def __init__(self, context, service):
        self.page, self.errors, self._static = context.new_page(), [], StaticFiles().url
        self.page.set_default_timeout(10_000)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        context.add_cookies([{"name": n, "value": v, "url": service.url} for n, v in service.ada.cookies.items()])
        html = f"""<!doctype html><meta name="csrf-token" content="{service.ada.headers["X-CSRF-Token"]}">
            <link rel="icon" href="{self._static("favicon.svg")}">
            <link rel="stylesheet" href="{self._static("surface.css")}"><body>"""
        headers = {"Content-Security-Policy": DIAGRAM_POLICY, "Content-Type": "text/html"}
        self.page.route("**/bare", lambda route: route.fulfill(body=html, headers=headers))
        self.page.goto(f"{service.url}/bare")

    def open(self, text, mode="rich"):
        words = {key: words["en"] for key, words in entries()}
        self.page.evaluate(OPEN, [self._static("editor.js"), text, mode, words])
        assert self.page.evaluate("surface.mode") == mode

    @property
    def text(self):
        text, reported = self.page.evaluate("[surface.text(), reported]")
        assert text == reported
        return text

    def select(self, before, selected=""):
        self.page.evaluate(SELECT, [before, selected])

    def press(self, *keys):
        """A key in braces is pressed, and anything else is typed."""
        for key in keys:
            if key.startswith("{"):
                self.page.keyboard.press(key[1:-1])
            else:
                self.page.keyboard.type(key)

    def paste(self, contents, file=None):
        self.page.evaluate(PASTE, [contents, file])
