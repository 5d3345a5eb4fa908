"""Render a report as one HTML page, in format 2. docs/developing.md describes the format."""

import base64
import html
import re

from assignment import messages
from assignment.report import ANSWER, HEADING_LINE, PLACEHOLDER_LINE

MAX_PAGE_BYTES = 10_000_000
STYLE = """@page {size: A4; margin: 12mm 15mm} h1 {font-size: 16pt} h2 {font-size: 12pt}
body {font: 10pt/1.35 sans-serif; white-space: pre-wrap; max-width: 180mm; margin: auto}
h1, h2, pre {margin: 0} h2 {break-after: avoid} pre {white-space: pre-wrap}
img {display: block; zoom: 0.58; max-width: 100%; margin: auto}
pre {font-family: Consolas, "DejaVu Sans Mono", monospace; font-size: 9pt}
.answer {font: 11pt/1.35 serif; color: #036; border-left: 3px solid; padding-left: 3mm}
.program {font-size: 7.5pt; line-height: 1.1}"""


def render_figure(png: bytes) -> str:
    url = "data:image/png;base64," + base64.b64encode(png).decode()
    return f'<img alt="{messages.FIGURE_ALT_TEXT.format()}" src="{url}">'


def render_answer(answer: re.Match[str]) -> str:
    text = answer[0].removesuffix("\n").removesuffix("\n")
    return f"<div class=answer>{text}</div>\n"


def render_report(text: str, seed: str, results: str, figures: list[bytes], program: str) -> str:
    """Return the page. The first line of the text is its title, and the rest stays as typed."""
    replacements = {
        "[results]": f"<pre class=results>{html.escape(results)}</pre>",
        "[picture]": "".join(map(render_figure, figures)),
        "[program]": f"<pre class=program>{html.escape(program)}</pre>",
    }
    title, _, body = html.escape(text).partition("\n")
    parts = [
        '<!doctype html><meta charset="utf-8"><meta name="report-format" content="2">',
        f'<meta name="seed" content="{html.escape(seed)}">',
        f"<title>{title}</title><style>{STYLE}</style><h1>{title}</h1>",
    ]
    for part in PLACEHOLDER_LINE.split(body):
        if PLACEHOLDER_LINE.match(part):
            parts.append(replacements[part.strip()])
        else:
            parts.append(HEADING_LINE.sub(r"<h2>\1</h2>", ANSWER.sub(render_answer, part)))
    return "".join(parts)
