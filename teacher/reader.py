"""Read a student's my_homework.html, of format 1 or 2. Only text and an integer come out."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

from assignment.page import MAX_PAGE_BYTES
from assignment.report import get_student_name, get_student_number
from teacher.answers import StudentText

TAG_TO_LINE_START = {"h2": "## ", "pre": "[results]\n", "img": "[picture]\n"}


@dataclass
class Report:
    file_name: str
    text: str = ""  # As the student typed it.
    seed: int | None = None
    results: str = ""
    issues: list[str] = field(default_factory=list)
    key_values: dict[str, str] = field(default_factory=dict)  # Only beside correct results.
    student_text: StudentText = field(default_factory=StudentText)

    def __post_init__(self) -> None:
        self.name = get_student_name(self.text)
        self.student_number = get_student_number(self.text)


class PageParser(HTMLParser):
    """Split a page into the text that was typed, and the blocks that the program filled."""

    def __init__(self) -> None:
        super().__init__()
        self.fragments: dict[str, list[str]] = defaultdict(list, typed=[""])
        self.block_name = "typed"

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if tag in TAG_TO_LINE_START:
            newline = "" if self.fragments["typed"][-1].endswith("\n") else "\n"
            self.handle_data(newline + TAG_TO_LINE_START[tag])
        if tag in ("pre", "style", "script", "title"):
            self.block_name = attributes.get("class", tag)
        elif tag == "meta" and attributes.get("name") == "seed":  # Format 1 has a settings block.
            self.fragments["settings"].append(f"seed = {attributes.get('content')}\n")

    def handle_endtag(self, tag: str) -> None:
        self.block_name = "typed"
        self.handle_data("\n")

    def handle_data(self, data: str) -> None:
        self.fragments[self.block_name].append(data)

    def get_text(self, block_name: str) -> str:
        return "".join(self.fragments[block_name])


def add_missing_headings(text: str) -> str:
    """Give each Chinese question of format 1 a heading. That format put two under one."""
    return re.sub(r"(?m)^(## .*\n)?(问题 \d)", lambda line: (line[1] or "## ") + line[2], text)


def read_report(path: Path, file_name: str) -> Report:
    """Parse a file. One that is not a report has no results, and one issue."""
    page = PageParser()
    try:
        if path.stat().st_size > MAX_PAGE_BYTES:
            return Report(file_name, issues=[f"not a report: over {MAX_PAGE_BYTES // 10**6} MB"])
        source = path.read_text(encoding="utf-8-sig")
        if re.match(r"(?i)\s*<(!doctype|!--|html)", source):
            page.feed(source + "<br>")  # The last tag flushes the text before it.
        is_closed = page.block_name == "typed"
        is_complete = is_closed and page.get_text("results") and page.get_text("program")
    except Exception:  # A file of another type can fail to parse in many ways.
        is_complete = False
    if not is_complete:
        return Report(file_name, issues=["not a report: ask for my_homework.html"])
    text = page.get_text("typed").strip()
    if "report-format" not in source:
        text = add_missing_headings(text)
    seed = re.search(r"(?m)^seed = ([0-9]{1,100})$", page.get_text("settings"))
    return Report(file_name, text, int(seed[1]) if seed else None, page.get_text("results"))
