"""Writes tables, cards and lists. In Markdown, cards are a table."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from site_builder.markdown.render.templates import escape
from site_builder.query.render.values import ValueWriter, Written, joined, plain
from site_builder.query.results import Block, Bullet, Bullets, Card, Cards, Heading, Inline, Result, Summary, Table
from site_builder.query.run import Run
from site_builder.query.values import Image, Value, is_number

_COLOUR = re.compile(r"#(?:[0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")
_BLOCK_MARK = re.compile(r"\A(?:(\d{1,9})(?=[.)](?:\s|\Z))|(?=(?:#{1,6}|[-+]+)(?:\s|\Z)|>))")
_UNESCAPED_BAR = re.compile(r"(?<!\\)((?:\\\\)*)\|")
_DEEPEST_GROUP = 3


class Words(NamedTuple):
    no_results: str
    as_of: str
    inline_as_of: str


class Rendered(NamedTuple):
    html: str
    markdown: str
    """Links are in their neutral form in both."""
    attachments: tuple[str, ...] = ()
    missing_images: tuple[str, ...] = ()
    """As typed. They are for a warning alone."""


def render(result: Result, run: Run, words: Words) -> Rendered:
    values = ValueWriter(run, result.style)
    writer, blocks = _BlockWriter(values), result.blocks
    if len(blocks) == 1 and isinstance(blocks[0], Inline):
        shown = values.write(blocks[0].value)
        html, markdown = f'<span class="query-inline">{shown.html}</span>', shown.markdown
        if day := run.facts.day_used():
            as_of = words.inline_as_of.format(day)
            html, markdown = f'{html}<span class="query-note">{as_of}</span>', markdown + as_of
    else:
        parts = list(map(writer.write, blocks))
        notes = [] if len(blocks) > 1 or any(map(_has_rows, blocks)) else [words.no_results]
        notes += [words.as_of.format(day)] if (day := run.facts.day_used()) else []
        parts += [Written(f'<p class="query-note">{note}</p>', note) for note in notes]
        html = '<div class="query">' + "\n".join(part.html for part in parts) + "</div>"
        markdown = "\n\n".join(part.markdown for part in parts if part.markdown)
    return Rendered(html, markdown, tuple(sorted(values.attachments)), tuple(sorted(values.missing_images)))


def _has_rows(block: Block) -> bool:
    match block:
        case Table(_, rows) | Cards(_, rows) | Bullets(rows):
            return bool(rows)
    return True


class _BlockWriter:
    """Tags are parted by white space, so that the words of neighbouring cells stay apart for a search."""

    def __init__(self, values: ValueWriter) -> None:
        self._values = values

    def write(self, block: Block) -> Written:
        match block:
            case Heading():
                return self._heading(block)
            case Table():
                return self._table(block)
            case Cards():
                return self._cards(block) if block.cards else Written("", "")
            case Bullets():
                return self._bullets(block.items, block, "")
            case Inline(value):
                return self._values.write(value)

    def _heading(self, heading: Heading) -> Written:
        title, label = self._values.write(heading.value), plain(heading.label)
        html = (f'<span class="query-label">{label.html}</span> ' if heading.label else "") + title.html
        markdown = ": ".join(filter(None, (label.markdown, title.markdown.strip())))
        if heading.total is not None:
            html, markdown = html + _count(heading.total), f"{markdown} ({heading.total})".lstrip()
        depth = min(heading.depth, _DEEPEST_GROUP)
        return Written(f'<p class="query-group query-depth-{depth}">{html}</p>', f"**{markdown}**" if markdown else "")

    def _table(self, table: Table) -> Written:
        if not table.headers:
            return Written("", "")
        headers = list(map(plain, table.headers))
        counts = [_count(len(table.rows)) if table.shows_count else "", *[""] * (len(headers) - 1)]
        starts = ('<th class="query-number">' if _has_numbers(table, n) else "<th>" for n in range(len(headers)))
        cells = zip(starts, headers, counts, strict=True)
        head = "".join(f"{start}{header.html}{count}</th>\n" for start, header, count in cells)
        rows = [list(map(self._values.cell, row)) for row in table.rows]
        body = "".join(_row(cells, values) for cells, values in zip(rows, table.rows, strict=True))
        foot = ""
        if any(each and each.value is not None for each in table.summaries):
            rows.append(list(map(self._summary, table.summaries)))
            foot = f"<tfoot>{_row(rows[-1], [each and each.value for each in table.summaries])}</tfoot>"
        html = f'<table class="query-table"><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody>{foot}</table>'
        return Written(html, _markdown_table(headers, rows))

    def _summary(self, summary: Summary | None) -> Written:
        if summary is None or summary.value is None:
            return Written("", "")
        name, value = plain(summary.name), self._values.write(summary.value)
        return Written(
            f'<span class="query-label">{name.html}</span> {value.html}', f"**{name.markdown}:** {value.markdown}"
        )

    def _cards(self, cards: Cards) -> Written:
        headers = list(map(plain, cards.headers))
        rows = [list(map(self._values.write, card.values)) for card in cards.cards]
        has_covers = any(card.cover for card in cards.cards)
        covers = [self._cover(card, cards) if has_covers else Written("", "") for card in cards.cards]
        html = "".join(_card(cover, headers, cells) for cover, cells in zip(covers, rows, strict=True))
        size = "small" if cards.width < 150 else "medium" if cards.width < 280 else "large"
        if any(cover.markdown for cover in covers):
            headers.append(plain("cover"))
            rows = [[*cells, cover] for cells, cover in zip(rows, covers, strict=True)]
        markdown = _markdown_table(headers, rows) if headers else ""
        return Written(f'<div class="query-cards query-cards-{size}">{html}</div>', markdown)

    def _cover(self, card: Card, cards: Cards) -> Written:
        style = f"aspect-ratio:{1 / min(max(cards.aspect_ratio, 0.1), 10):.3f}"
        if isinstance(card.cover, str) and _COLOUR.fullmatch(card.cover):
            style += f";background-color:{card.cover}"
        image = self._values.write(card.cover) if isinstance(card.cover, Image) else Written("", "")
        image = image if image.html.startswith("<img") else Written("", "")
        html = f'<div class="query-cover query-fit-{cards.fit}" style="{style}">{image.html}</div>'
        return Written(html, image.markdown)

    def _bullets(self, items: Sequence[Bullet], bullets: Bullets, indent: str) -> Written:
        if not items:
            return Written("", "")
        is_numbered = bullets.marker == "number" and not indent
        written = list(self._items(items, bullets, indent, is_numbered))
        tag, unmarked = "ol" if is_numbered else "ul", " query-unmarked" if bullets.marker == "none" else ""
        html = f'<{tag} class="query-list{unmarked}">{"".join(item.html for item in written)}</{tag}>'
        return Written(html, "\n".join(item.markdown for item in written))

    def _items(self, items: Sequence[Bullet], bullets: Bullets, indent: str, is_numbered: bool) -> Iterator[Written]:
        for number, item in enumerate(items, 1):
            marker = f"{number}. " if is_numbered else "- "
            text = joined(map(self._values.write, item.values), bullets.separator)
            children = self._bullets(item.children, bullets, indent + " " * len(marker))
            start, line = "<li>", _BLOCK_MARK.sub(r"\1\\", text.markdown) if text.markdown else ""
            if item.status is not None:
                checked = "" if item.status == " " else ' checked=""'
                start = f'<li class="task-list-item" data-task="{escape(item.status)}">'
                start, line = f'{start}<input type="checkbox" disabled=""{checked}> ', f"[{item.status}] {line}"
            lines = filter(None, (indent + marker + line, children.markdown))
            yield Written(f"{start}{text.html}\n{children.html}</li>\n", "\n".join(lines))


def _count(count: int) -> str:
    return f' <span class="query-count">{count}</span>'


def _has_numbers(table: Table, column: int) -> bool:
    """And nothing else."""
    values = [row[column] for row in table.rows if row[column] is not None]
    return bool(values) and all(map(is_number, values))


def _row(cells: Sequence[Written], values: Sequence[Value]) -> str:
    starts = ('<td class="query-number">' if is_number(value) else "<td>" for value in values)
    return "<tr>" + "".join(f"{start}{cell.html}</td>\n" for start, cell in zip(starts, cells, strict=True)) + "</tr>"


def _card(cover: Written, headers: Sequence[Written], cells: Sequence[Written]) -> str:
    title = f'<p class="query-card-title">{cells[0].html}</p>\n' if cells else ""
    pairs = zip(headers[1:], cells[1:], strict=True)
    details = "".join(f"<dt>{header.html}</dt>\n<dd>{cell.html}</dd>\n" for header, cell in pairs if cell.markdown)
    return f'<div class="query-card">{cover.html}{title}{f"<dl>{details}</dl>" if details else ""}</div>\n'


def _markdown_table(headers: Sequence[Written], rows: Sequence[Sequence[Written]]) -> str:
    def line(cells: Sequence[Written]) -> str:
        texts = (_UNESCAPED_BAR.sub(r"\1\\|", text) if "|" in text else text for _, text in cells)
        return f"| {' | '.join(texts)} |"

    return "\n".join([line(headers), "|" + " --- |" * len(headers), *map(line, rows)])
