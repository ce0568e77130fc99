"""Follows every local link of a built site, as if it were served under a sub-path."""

from functools import cache
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

HOST = "http://site.invalid"
ROOT = "/sub/path/"


class _Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.ids, self.links = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.ids.update(value for name, value in attributes if name == "id" or (tag, name) == ("a", "name"))
        self.links.extend(value for name, value in attributes if name in ("href", "src", "poster") and value)


def dead_links(folder):
    """Pairs of a file and a link in it that reaches no file, or no anchor of a page. Markdown exports count too."""
    markdown = MarkdownIt().enable("table").use(front_matter_plugin).use(footnote_plugin)
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}

    @cache
    def parsed(name):
        text = (folder / name).read_text("utf-8")
        return _Page(text if name.endswith(".html") else markdown.render(text))

    def is_alive(name, link):
        address = urlsplit(link)
        if address.scheme or address.netloc:
            return address.scheme != "pressmark"
        here = HOST + ROOT + name.replace("%", "%25").replace("#", "%23").replace("?", "%3F")
        path = unquote(urlsplit(urljoin(here, link)).path)
        target = path.removeprefix(ROOT) + ("index.html" if path.endswith("/") else "")
        if target not in files:
            return False
        return not address.fragment or not target.endswith(".html") or unquote(address.fragment) in parsed(target).ids

    # 404.html is shown at any depth, so its links cannot be relative.
    sources = (n for n in sorted(files - {"404.html"}) if n.endswith((".html", ".md")) or n.startswith("llms"))
    return [(name, link) for name in sources for link in parsed(name).links if not is_alive(name, link)]
