"""Find a student's answers, by comparing their report's text with the teacher's."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from assignment import report
from assignment.report import ANSWER_LABEL, HEADING_LINE, PLACEHOLDER_LINE, SECTION_START


@dataclass(frozen=True)
class StudentText:
    answers: list[str]
    other_text: str
    issues: list[str]  # Why an answer may be in another column.


def normalize_spaces(line: str) -> str:
    return " ".join(line.split())


def get_heading(section: str) -> str:
    return normalize_spaces(section.partition("\n")[0])


def count_lines(text: str) -> Counter[str]:
    """Count the lines that are not blank, apart from answer labels."""
    return Counter(filter(None, map(normalize_spaces, ANSWER_LABEL.sub("", text).split("\n"))))


def remove_lines(text: str, line_counts: Counter[str]) -> str:
    """Remove the placeholders, and each line as often as it is counted. This lowers the counts."""
    added_lines = []
    for line in PLACEHOLDER_LINE.sub("", text).split("\n"):
        line_counts[normalize_spaces(line)] -= 1
        if line_counts[normalize_spaces(line)] < 0:
            added_lines.append(line)
    return "\n".join(added_lines).strip()


def remove_student_fields(text: str) -> str:
    """Remove the student's name and number from the header, because they have their own columns."""
    header, number = report.get_header(text), report.get_student_number(text)
    rest = header
    for name in reversed(report.find_student_name_fields(text)):
        rest = f"{rest[: name.start()]} {rest[name.end() :]}"
    rest = report.STUDENT_NUMBER_FIELD.sub(lambda f: f[1].replace(number, "", 1), rest, count=1)
    return "\n".join(map(report.strip_separators, rest.split("\n"))) + text.removeprefix(header)


def find_headings_without_answer(text: str) -> list[str]:
    """Return the headings with no label or placeholder, apart from those of an introduction."""
    headings = []
    is_introduction = True
    for section in SECTION_START.split(text):
        if ANSWER_LABEL.search(section) or PLACEHOLDER_LINE.search(section):
            is_introduction = False
        elif not is_introduction:
            headings += HEADING_LINE.findall(section)
    return [heading.strip() for heading in headings]


class Template:
    """The report's text as the students get it. Each section with a label is a question."""

    def __init__(self, text: str) -> None:
        self.text = remove_student_fields(text)
        self.sections = SECTION_START.split(self.text)
        self.question_count = sum(bool(ANSWER_LABEL.search(section)) for section in self.sections)

    def extract_student_text(self, text: str) -> StudentText:
        text = remove_student_fields(text)
        sections = self.split_at_headings(text)
        if not all(sections[1:]):
            return self.extract_by_labels(text)
        answers, other_parts = [], []
        for teacher_section, section in zip(self.sections, sections):
            added_text = remove_lines(section, count_lines(teacher_section))
            if ANSWER_LABEL.search(teacher_section):
                answers.append(report.remove_answer_label(added_text))
            else:
                other_parts.append(added_text)
        return StudentText(answers, "\n".join(filter(None, other_parts)), issues=[])

    def split_at_headings(self, text: str) -> list[str]:
        """Return the text under each of the teacher's headings, or "" for one that is missing."""
        unused_indexes = defaultdict(list)  # Two parts of a task can have the same heading.
        for index, section in enumerate(self.sections[1:], start=1):
            unused_indexes[get_heading(section)].append(index)
        parts: list[list[str]] = [[] for _ in self.sections]
        index = 0
        for part in SECTION_START.split(text):
            if indexes := unused_indexes.get(get_heading(part)):
                index = indexes.pop(0)
            parts[index].append(part)
        return list(map("".join, parts))

    def extract_by_labels(self, text: str) -> StudentText:
        """Take the k-th label for the k-th answer, in an edited report or in the other edition."""
        blocks = report.split_blocks(text)
        lacks_answers = sum(block.kind == "answer" for block in blocks) < self.question_count
        line_counts = count_lines(self.text)
        answers: list[str] = []
        other_parts = []
        for block in blocks:
            added_text = remove_lines(block.text, line_counts)
            if block.kind != "answer":
                other_parts.append(added_text)
            elif lacks_answers:  # A deleted heading leaves two answers in one section.
                answers += map(str.strip, ANSWER_LABEL.split(added_text)[1:])
            else:
                answers.append(report.remove_answer_label(added_text))
        return StudentText(answers, "\n".join(filter(None, other_parts)), self.check_labels(text))

    def check_labels(self, text: str) -> list[str]:
        """Return the signs that a label was deleted or added. The other edition may have more."""
        issues = []
        headings = find_headings_without_answer(text)
        if len(headings) > len(find_headings_without_answer(self.text)):
            issues.append(f'no answer line below "{" | ".join(headings)[:200]}"')
        label_count = len(ANSWER_LABEL.findall(text))
        is_same_edition = any(self.split_at_headings(text)[1:])
        if is_same_edition and label_count > self.question_count:
            issues.append(f"{label_count} answer lines for {self.question_count} questions")
        return issues
