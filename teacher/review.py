"""Find the issues of each report: in its results, its seed and its answers, and among reports."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import islice

from assignment import report as syntax
from teacher.answers import Answer, Template
from teacher.comparison import describe_mismatch
from teacher.key import Key
from teacher.reader import Report, add_missing_headings
from teacher.redaction import blank_report, remove_hidden_text

MIN_SHARED_ANSWER_BYTES = 50  # A shorter answer is often the same by chance.
MIN_QUOTATION_BYTES = 4  # A shorter line, such as "(a)", is part of many words.


def make_template(report_source: str) -> Template:
    """Return the teacher's report cell as students get it, with no model answers."""
    text, _ = remove_hidden_text(report_source)
    is_format_1 = "\n[settings]\n" in text
    return Template(blank_report(add_missing_headings(text) if is_format_1 else text))


def find_seed_issue(report: Report, teacher_seed: object) -> str:
    expected_seed = syntax.convert_to_seed(report.student_number)
    if report.seed is None:
        return "the seed is missing, or is not an integer"
    if expected_seed == str(report.seed):
        return ""
    if report.seed == teacher_seed:
        return "the seed was not changed"
    return "the seed is not the student number" if expected_seed else ""


def normalize_text(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def normalize_lines(text: str) -> list[str]:
    return list(map(normalize_text, text.splitlines()))


def remove_quotations(text: str, lines: list[str]) -> str:
    for line in sorted(lines, key=len, reverse=True):
        if len(line.encode()) >= MIN_QUOTATION_BYTES:
            text = text.replace(line, "")
    return text


def find_comparable_text(answer: Answer, teacher_lines: list[str]) -> str:
    """Return the normalized answer with no quotations, or "" if too little is the student's own."""
    question, _, _ = syntax.partition_at_label(answer.section)
    quotable_lines = teacher_lines + normalize_lines(question)
    quotable_text = "\n".join(quotable_lines)
    answer_lines = normalize_lines(answer.own_text)
    text = "".join(line for line in answer_lines if line not in quotable_text)
    original_text = remove_quotations(text, quotable_lines)
    if len(original_text.encode()) < MIN_SHARED_ANSWER_BYTES:
        return ""
    return remove_quotations(text, teacher_lines)  # Only these lines are the same for a copy.


def find_answer_issues(answers: list[Answer], question_count: int) -> Iterator[str]:
    answered_count = sum(bool(answer.displayed_text) for answer in answers[:question_count])
    if answered_count < question_count:
        yield f"{answered_count} of {question_count} answers"
    for number, answer in enumerate(answers, start=1):
        if answer.displayed_text and not answer.own_text:
            yield f"read answer {number}: nothing follows its label, or a heading was added"


def identify_student(report: Report) -> Hashable:
    """Return the name and the number, since a name can repeat. With no number, the seed counts."""
    number = syntax.convert_to_seed(report.student_number) or str(report.seed)
    return normalize_text(report.name) or report.file_name, number


def flag_duplicates(
    reports: list[Report],
    get_values_by_issue: Callable[[Report], Mapping[str, Hashable]],
    get_owner: Callable[[Report], Hashable],
) -> None:
    """Name up to three files that have one of a report's values, but another owner."""
    files_by_value: dict[Hashable, dict[Hashable, str]] = defaultdict(dict)
    report_values = [(report, get_values_by_issue(report)) for report in reports]
    for report, values_by_issue in report_values:
        for value in values_by_issue.values():
            files_by_value[value].setdefault(get_owner(report), report.file_name)
    for report, values_by_issue in report_values:
        for issue, value in values_by_issue.items():
            files = islice(files_by_value[value].items(), 4)
            if duplicates := [name for owner, name in files if owner != get_owner(report)]:
                report.issues.append(f"{issue} {', '.join(sorted(duplicates)[:3])}")


def review_reports(reports: list[Report], keys: dict[int | None, Key], template: Template) -> None:
    """Fill in each report's answers, issues and key values. `keys` maps each seed to its key."""
    teacher_seed = keys[None].seed  # None stands for the teacher's own seed.
    uses_seed = keys[0].cell_outputs != keys[1].cell_outputs
    teacher_lines = normalize_lines(template.text)
    for report in reports:
        key = keys[report.seed]
        if key.error:
            report.issues.append(f"your program fails with this seed: {key.error}")
        elif mismatch := describe_mismatch(report.results, "".join(key.cell_outputs)):
            report.issues.append(mismatch)
        else:
            report.key_values = key.values
        if uses_seed and (seed_issue := find_seed_issue(report, teacher_seed)):
            report.issues.append(seed_issue)
        report.student_text = template.extract_student_text(report.text)
        report.issues += find_answer_issues(report.student_text.answers, len(template.questions))
        report.issues += report.student_text.issues

    def get_long_answers(report: Report) -> dict[str, str]:
        long_answers = {}
        for number, answer in enumerate(report.student_text.answers, start=1):
            if text := find_comparable_text(answer, teacher_lines):
                long_answers[f"answer {number} shared with"] = text
        return long_answers

    seeded = [report for report in reports if uses_seed and report.seed not in (None, teacher_seed)]
    flag_duplicates(
        reports, lambda r: {"handed in twice, see": identify_student(r)}, lambda r: r.file_name
    )
    flag_duplicates(seeded, lambda r: {"seed shared with": r.seed}, identify_student)
    flag_duplicates(reports, get_long_answers, identify_student)
