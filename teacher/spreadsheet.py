"""The rows of marks.csv. A student's text stays text in Excel."""

import calendar
import re
from collections.abc import Collection

from teacher.comparison import NUMBER
from teacher.reader import Report

FIRST_COLUMNS = ["file", "name", "student number", "seed", "check"]
MONTHS = " ".join([*calendar.month_name, *calendar.month_abbr])
VALUE_WORDS = set(f"{MONTHS} sept am pm e true false 年 月 日 时 分 秒".lower().split())
MAX_CELL_LENGTH = 30_000  # Excel's limit is 32,767.


def escape_cell(text: str) -> str:
    """Put an apostrophe before text that Excel would parse as a formula, number, date or time."""
    text = re.sub(r"[\x00-\x08\x0b-\x1f]", " ", text).strip()
    if len(text) > MAX_CELL_LENGTH:
        text = f"{text[:MAX_CELL_LENGTH]} [truncated: see the report]"
    words = set(re.findall(r"[^\W\d]+", text.lower()))
    would_be_parsed = words <= VALUE_WORDS or text[0] in "-=+@＝＋－＠"
    is_short_integer = re.fullmatch(r"([1-9][0-9]{0,10})?", text)  # Excel shows it unchanged.
    return f"'{text}" if would_be_parsed and not is_short_integer else text


def make_rows(
    reports: list[Report], answer_count: int, key_names: Collection[str]
) -> list[list[str]]:
    """Return the header, a row for each report, and then a row for each other file."""
    answer_count = max(answer_count, *(len(report.student_text.answers) for report in reports))
    answer_names = [f"answer {index + 1}" for index in range(answer_count)]
    rows = [[*FIRST_COLUMNS, *answer_names, *key_names, "other text"]]
    for report in sorted(reports, key=lambda report: not report.results):
        seed = "" if report.seed is None else str(report.seed)
        status = "; ".join(report.issues) or "ok"
        answers = [answer.displayed_text for answer in report.student_text.answers]
        answers += [""] * (answer_count - len(answers))
        texts = [report.file_name, report.name, report.student_number, seed, status, *answers]
        values = [report.key_values.get(name, "") for name in key_names]
        key_cells = [value if NUMBER.fullmatch(value) else escape_cell(value) for value in values]
        other_cell = escape_cell(report.student_text.other_text)
        rows.append([*map(escape_cell, texts), *key_cells, other_cell])
    return rows
