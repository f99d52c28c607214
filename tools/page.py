"""Parts of a self-contained HTML page. Whatever is given as text stays text."""

import base64
import io
from html import escape
from typing import Any, Iterable, NamedTuple

STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72em; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em; border-bottom: 1px solid #bbb }
table { border-collapse: collapse; margin: 1em 0 }
th, td { padding: .25em .7em; text-align: left; border-bottom: 1px solid #ddd }
td { overflow-wrap: break-word; max-width: 32em }
td[title] { overflow-wrap: anywhere; min-width: 19em }
p { overflow-wrap: anywhere }
td.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
h3 { overflow-wrap: anywhere }
.source td { padding: 0 .5em; border: 0; text-align: right; font: 12px/1.5 monospace }
.source th { font-size: 12px; padding: .25em .5em; width: 4.5em; text-align: right }
.source th:last-child { width: auto; text-align: left; overflow-wrap: anywhere }
.source { width: 100% }
.source td:last-child { text-align: left; white-space: pre-wrap; max-width: none }
.source .marked { background: #fde3cf }
img { max-width: 100%; display: block }
"""


class Short(NamedTuple):
    """A long name's short form. The whole shows under the pointer."""

    text: str
    whole: str


def element(tag: str, text: Any) -> str:
    return f"<{tag}>{escape(str(text))}</{tag}>\n"


def cell(value: Any) -> str:
    if isinstance(value, Short):
        return f'<td title="{escape(value.whole)}">{escape(value.text)}</td>\n'
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        return element("td", "–" if value is None else value)
    text = f"{value:,.0f}" if isinstance(value, int) or value >= 1000 else f"{value:.3g}"
    return f'<td class="number">{text}</td>'


def table(headings: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    """Without the columns that are empty in every row; nothing if it has no rows."""
    names, values = list(headings), [list(row) for row in rows]
    kept = [n for n in range(len(names)) if any(row[n] not in (None, "") for row in values)]
    lines = ["".join(element("th", names[n]) for n in kept)]
    lines += ["".join(cell(row[n]) for n in kept) for row in values]
    body = "".join(f"<tr>{line}</tr>\n" for line in lines)
    return f"<table>{body}</table>\n" if values else ""


def source_table(
    headings: Iterable[str], path: str, lines: Iterable[tuple[list[Any], str, bool]]
) -> str:
    """A line is its margin's figures, its text, and whether it is marked."""
    names, lines = list(headings), list(lines)
    kept = [n for n in range(len(names)) if any(margin[n] for margin, _, _ in lines)]
    head = "".join(element("th", heading) for heading in (*(names[n] for n in kept), path))
    rows = [f"<tr>{head}</tr>\n"]
    for margin, text, is_marked in lines:
        cells = "".join(element("td", value) for value in (*(margin[n] for n in kept), text))
        rows.append(('<tr class="marked">' if is_marked else "<tr>") + cells + "</tr>\n")
    return '<table class="source">' + "".join(rows) + "</table>\n"


def picture(figure: Any, description: str) -> str:
    drawing = io.BytesIO()
    figure.savefig(drawing, format="svg")
    data = base64.b64encode(drawing.getvalue()).decode()
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">\n'


def section(title: str, explanation: str, parts: list[str]) -> str:
    """Nothing if it has no parts."""
    return element("h2", title) + element("p", explanation) + "".join(parts) if parts else ""


def page(title: str, body: str) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"{element('title', title)}<style>{STYLE}</style></head>\n"
        f"<body>{element('h1', title)}{body}</body></html>\n"
    )
