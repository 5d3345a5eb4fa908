"""Find a student's answers, by comparing their report's text with the teacher's."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from assignment import report
from assignment.report import ANSWER_LABEL, HEADING_LINE, PLACEHOLDER_LINE, SECTION_START


@dataclass(frozen=True)
class Answer:
    displayed_text: str  # For marks.csv. It can have lines from another version of the task.
    own_text: str  # From the label to the next heading or placeholder. Every handout empties that.
    section: str  # The report's text from this question's heading to the next.


@dataclass(frozen=True)
class StudentText:
    answers: list[Answer] = field(default_factory=list)
    other_text: str = ""
    issues: list[str] = field(default_factory=list)  # Why an answer may be in another column.


def normalize_spaces(line: str) -> str:
    return " ".join(line.split())


def get_heading(section: str) -> str:
    return normalize_spaces(report.get_first_line(section))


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


def extract_answer(section: str, teacher_section: str) -> Answer:
    """Each of the teacher's lines cancels an equal one on the same side of the label."""
    question, _, remark = report.partition_at_label(teacher_section)
    above, label, below = report.partition_at_label(section)
    question_lines = count_lines(question if label else teacher_section)
    below = remove_lines(below, count_lines(remark))
    if question_lines <= count_lines(above):
        displayed_text = f"{remove_lines(above, question_lines)}\n{below}"
    else:  # The student edited the question, or has another version of it.
        displayed_text = f"{HEADING_LINE.sub('', above, count=1)}{label} {below}"
    # A label below a second heading may be that of a question that the teacher deleted.
    own_section = next(filter(None, SECTION_START.split(section)), "")
    own_text = next(iter(report.get_answers(own_section)), "")
    return Answer(displayed_text.strip(), remove_lines(own_text, count_lines(remark)), own_section)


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
        has_all_headings = all(sections[1:])
        if has_all_headings:
            answers, other_text = self.extract_by_headings(sections)
        else:
            answers, other_text = self.extract_by_labels(text)
        issues = []
        is_same_edition = any(sections[1:])
        if (is_same_edition and not has_all_headings) or self.has_moved_question(text, answers):
            issues.append("its headings differ from yours, so check the columns")
        elif not is_same_edition:
            headings = find_headings_without_answer(text)
            if len(headings) > len(find_headings_without_answer(self.text)):
                issues.append(f'no answer line below "{" | ".join(headings)[:200]}"')
        return StudentText(answers, other_text, issues)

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

    def extract_by_headings(self, sections: list[str]) -> tuple[list[Answer], str]:
        answers, other_parts = [], []
        for teacher_section, section in zip(self.sections, sections):
            if ANSWER_LABEL.search(teacher_section):
                answers.append(extract_answer(section, teacher_section))
            else:
                other_parts.append(remove_lines(section, count_lines(teacher_section)))
        return answers, "\n".join(filter(None, other_parts))

    def extract_by_labels(self, text: str) -> tuple[list[Answer], str]:
        """Take the k-th label for the k-th answer, in an edited report or in the other edition."""
        lacks_answers = len(report.get_answers(text)) < len(self.questions)
        answers = []
        for section in SECTION_START.split(text):
            for joined_text in map(self.remove_joined_sections, report.get_answers(section)):
                parts = ANSWER_LABEL.split(joined_text) if lacks_answers else [joined_text]
                answers += [Answer(part, part, section) for part in map(str.strip, parts)]
        return answers, remove_lines(report.ANSWER.sub("", text), count_lines(self.text))

    def remove_joined_sections(self, answer: str) -> str:
        """Remove each whole section of the teacher's. A deleted heading joins one to an answer."""
        for section in self.sections:
            line_counts = count_lines(HEADING_LINE.sub("", section))
            if line_counts <= count_lines(answer):
                answer = remove_lines(answer, line_counts)
        return answer

    def has_moved_question(self, text: str, answers: list[Answer]) -> bool:
        """Return whether the report has a line of a question, but under another heading."""
        absent_from_report = count_lines(self.text) - count_lines(text)
        for question, answer in zip(self.questions, answers):
            absent_from_section = count_lines(question) - count_lines(answer.section)
            moved_lines = absent_from_section - absent_from_report
            if moved_lines:
                return True
        return False
