"""Find a student's answers, by comparing their report's text with the teacher's."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from assignment import report
from assignment.report import ANSWER_LABEL, HEADING_LINE, PLACEHOLDER_LINE, SECTION_START


@dataclass(frozen=True)
class StudentText:
    answers: list[str] = field(default_factory=list)  # Each with its question, if that was edited.
    own_answers: list[str] = field(default_factory=list)  # What counts as answered, or as shared.
    other_text: str = ""
    issues: list[str] = field(default_factory=list)  # Why an answer may be in another column.


def normalize_spaces(line: str) -> str:
    return " ".join(line.split())


def count_lines(text: str) -> Counter[str]:
    """Count the lines that are not blank, apart from answer labels and placeholders."""
    lines = PLACEHOLDER_LINE.sub("", ANSWER_LABEL.sub("", text)).split("\n")
    return Counter(filter(None, map(normalize_spaces, lines)))


def remove_lines(text: str, line_counts: Counter[str]) -> str:
    """Remove the placeholders, and each line as often as it is counted. This lowers the counts."""
    added_lines = []
    for line in PLACEHOLDER_LINE.sub("", text).split("\n"):
        line_counts[normalize_spaces(line)] -= 1
        if line_counts[normalize_spaces(line)] < 0:
            added_lines.append(line)
    return "\n".join(added_lines).strip()


def extract_answer(section: str, teacher_section: str) -> tuple[str, str]:
    """Return the text for this question's column, and the end of it that is the student's own."""
    question, _, remark = report.partition_at_label(teacher_section)
    above, label, below = report.partition_at_label(section)
    question_lines = count_lines(question if label else teacher_section)
    below = remove_lines(below, count_lines(remark))
    if question_lines <= count_lines(above):
        above = remove_lines(above, question_lines)
        return f"{above}\n{below}".strip(), below or above
    _heading, _, edited_question = above.partition("\n")  # By the student, or by a reissue.
    return f"{edited_question}{label} {below}".strip(), below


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
        self.questions = list(filter(ANSWER_LABEL.search, self.sections))

    def extract_student_text(self, text: str) -> StudentText:
        text = remove_student_fields(text)
        sections = self.split_at_headings(text)
        if not all(sections[1:]):
            return self.extract_by_labels(text)
        answers, own_answers, other_parts = [], [], []
        for teacher_section, section in zip(self.sections, sections):
            if ANSWER_LABEL.search(teacher_section):
                answer, own_answer = extract_answer(section, teacher_section)
                answers.append(answer)
                own_answers.append(own_answer)
            else:
                other_parts.append(remove_lines(section, count_lines(teacher_section)))
        return StudentText(answers, own_answers, "\n".join(filter(None, other_parts)))

    def split_at_headings(self, text: str) -> list[str]:
        """Return the text under each of the teacher's headings, or "" for one that is missing."""
        unused_indexes = defaultdict(list)  # Two parts of a task can have the same heading.
        for index, section in enumerate(self.sections[1:], start=1):
            unused_indexes[normalize_spaces(report.get_first_line(section))].append(index)
        parts: list[list[str]] = [[] for _ in self.sections]
        index = 0
        for part in SECTION_START.split(text):
            if indexes := unused_indexes.get(normalize_spaces(report.get_first_line(part))):
                index = indexes.pop(0)
            parts[index].append(part)
        return list(map("".join, parts))

    def extract_by_labels(self, text: str) -> StudentText:
        """Take the k-th label for the k-th answer, in an edited report or in the other edition."""
        blocks = report.split_blocks(text)
        labelled = [block.text for block in blocks if block.kind == "answer"]
        unlabelled = "".join(block.text for block in blocks if block.kind != "answer")
        lacks_answers = len(labelled) < len(self.questions)  # A deleted heading joins two answers.
        answers: list[str] = []
        for block_text in labelled:
            answer = self.remove_other_sections(block_text, question_index=len(answers))
            _, *parts = ANSWER_LABEL.split(answer, maxsplit=0 if lacks_answers else 1)
            answers += map(str.strip, parts)
        other_text = remove_lines(unlabelled, count_lines(self.text))
        return StudentText(answers, answers, other_text, self.check_labels(text))

    def remove_other_sections(self, answer: str, question_index: int) -> str:
        """Remove the teacher's lines, apart from this question's, which may be a chosen option."""
        line_counts = count_lines(self.text)
        for line in count_lines("".join(self.questions[question_index : question_index + 1])):
            del line_counts[line]
        return remove_lines(answer, line_counts)

    def check_labels(self, text: str) -> list[str]:
        """Return the signs that a label was deleted or added, so that a column may be wrong."""
        issues = []
        headings = find_headings_without_answer(text)
        if len(headings) > len(find_headings_without_answer(self.text)):
            issues.append(f'no answer line below "{" | ".join(headings)[:200]}"')
        label_count = len(ANSWER_LABEL.findall(text))
        is_same_edition = any(self.split_at_headings(text)[1:])  # Chinese has a fourth question.
        if is_same_edition and label_count > len(self.questions):
            issues.append(f"{label_count} answer lines for {len(self.questions)} questions")
        return issues
