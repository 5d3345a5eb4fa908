"""Find the issues of each report: in its results, its seed and its answers, and among reports."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import islice

from assignment import report as syntax
from teacher.comparison import describe_mismatch
from teacher.key import Key
from teacher.reader import Report

MIN_SHARED_ANSWER_BYTES = 50  # Two students would not write the same longer answer by chance.


class Template:
    """The report's text in the teacher's version."""

    def __init__(self, text: str) -> None:
        self.answer_count = len(syntax.find_answers(text))
        self.headings_without_answer = syntax.find_headings_without_answer(text)
        self.lines: set[str] = set()
        for block in syntax.split_blocks(text):
            model_answer = syntax.get_header(block.text) if block.kind == "answer" else ""
            self.lines.update(map(str.strip, block.text.removeprefix(model_answer).splitlines()))

    def remove_from(self, text: str) -> str:
        """Return the lines of a student's text that the teacher did not write."""
        lines = (line for line in text.splitlines() if line.strip() not in self.lines)
        return "\n".join(lines).strip()


def find_seed_issue(report: Report, teacher_seed: object) -> str:
    expected_seed = syntax.convert_to_seed(report.student_number)
    if report.seed is None:
        return "the seed is missing, or is not an integer"
    if expected_seed == str(report.seed):
        return ""
    if report.seed == teacher_seed:
        return "the seed was not changed"
    return "the seed is not the student number" if expected_seed else ""


def find_answer_issues(report: Report, template: Template) -> list[str]:
    issues = []
    answers = report.answers[: template.answer_count]
    answered_count = sum(bool(template.remove_from(answer)) for answer in answers)
    if answered_count < template.answer_count:
        issues.append(f"{answered_count} of {template.answer_count} answers")
    headings = syntax.find_headings_without_answer(report.text)
    if len(headings) > len(template.headings_without_answer):
        issues.append(f'no answer line below "{" | ".join(headings)[:200]}"')
    return issues


def find_other_text(report: Report, template: Template) -> str:
    """Return what the student typed outside their answers, their name and their number."""
    text = "".join(b.text for b in syntax.split_blocks(report.text) if b.kind == "text")
    header = syntax.get_header(text)
    other_header_lines = [
        line
        for line in header.splitlines(keepends=True)
        if not syntax.NAME_FIELD.search(line) and not syntax.STUDENT_NUMBER_FIELD.search(line)
    ]
    return template.remove_from("".join(other_header_lines) + text.removeprefix(header))


def normalize_text(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def identify_student(report: Report) -> Hashable:
    """Two students can have one name, so the number counts too. The seed stands in for it."""
    number = syntax.convert_to_seed(report.student_number) or str(report.seed)
    return normalize_text(report.name) or report.file_name, number


def flag_duplicates(
    issue: str,
    reports: list[Report],
    get_values: Callable[[Report], Iterable[Hashable]],
    get_owner: Callable[[Report], Hashable],
) -> None:
    """Name up to three files that have one of a report's values, but another owner."""
    files_by_value: dict[Hashable, dict[Hashable, str]] = defaultdict(dict)
    for report in reports:
        for value in get_values(report):
            files_by_value[value].setdefault(get_owner(report), report.file_name)
    for report in reports:
        duplicates = {
            file_name
            for value in get_values(report)
            for owner, file_name in islice(files_by_value[value].items(), 4)
            if owner != get_owner(report)
        }
        if duplicates:
            report.issues.append(f"{issue} {', '.join(sorted(duplicates)[:3])}")


def review_reports(reports: list[Report], keys: dict[int | None, Key], template: Template) -> None:
    """Fill in each report's issues, other text and key values. Keys has seeds None, 0 and 1 too."""
    teacher_seed = keys[None].seed
    uses_seed = keys[0].cell_outputs != keys[1].cell_outputs
    for report in reports:
        key = keys[report.seed]
        if key.error:
            report.issues.append(f"your program fails with this seed: {key.error}")
        elif mismatch := describe_mismatch(report.results, key.get_output_lines()):
            report.issues.append(mismatch)
        else:
            report.key_values = key.values
        if uses_seed and (seed_issue := find_seed_issue(report, teacher_seed)):
            report.issues.append(seed_issue)
        report.issues += find_answer_issues(report, template)
        report.other_text = find_other_text(report, template)

    def get_long_answers(report: Report) -> list[str]:
        answers = (normalize_text(template.remove_from(answer)) for answer in report.answers)
        return [answer for answer in answers if len(answer.encode()) >= MIN_SHARED_ANSWER_BYTES]

    seeded = [report for report in reports if uses_seed and report.seed not in (None, teacher_seed)]
    flag_duplicates(
        "handed in twice, see", reports, lambda r: [identify_student(r)], lambda r: r.file_name
    )
    flag_duplicates("seed shared with", seeded, lambda r: [r.seed], identify_student)
    flag_duplicates("answers shared with", reports, get_long_answers, identify_student)
