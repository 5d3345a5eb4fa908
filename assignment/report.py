"""The syntax of a report's text: its header, headings, answers and placeholders."""

import re

SPACE = r"[^\S\n]"  # Any horizontal whitespace, such as a tab or a full-width space.
COLON = f"{SPACE}*[:：]"
HEADING_START = rf"^{SPACE}*##{SPACE}"
HEADING_LINE = re.compile(rf"(?m){HEADING_START}(.*)\n?")
SECTION_START = re.compile(rf"(?m)(?={HEADING_START})")
PLACEHOLDERS = ("[results]", "[picture]", "[program]")
PLACEHOLDER = rf"^{SPACE}*\[(?:results|picture|program)\]{SPACE}*$"
PLACEHOLDER_LINE = re.compile(rf"(?m)({PLACEHOLDER}\n?)")
BOLD_LABEL = rf"\*\*(?:Answer|答)(?:\*\*{COLON}|{COLON}\*\*)"
LABEL = rf"^{SPACE}*(?i:(?:Answer|答){COLON}|{BOLD_LABEL})"
ANSWER_LABEL = re.compile(rf"(?m){LABEL}")
# An answer runs from its label to the next heading or placeholder.
ANSWER = re.compile(rf"(?ms)(?P<label>{LABEL})(?P<text>.*?)(?={HEADING_START}|{PLACEHOLDER}|\Z)")

FIELD_LABEL = rf"\b(?:student{SPACE}+\w+|[\w']+{SPACE}name|\w{SPACE}+\w|\w+){COLON}"
FIELD_VALUE = f"{COLON}(.*?)(?={FIELD_LABEL}|$)"
NAME_FIELD = re.compile(rf"(?im)(?:\bname|姓{SPACE}*名){FIELD_VALUE}")
STUDENT_NUMBER_FIELD = re.compile(
    rf"(?im)(?:\bstudent{SPACE}+(?:number|no\.?|id)|学{SPACE}*号){FIELD_VALUE}"
)
STUDENT_NAME_PREFIX = re.compile(
    rf"(?i)((?<![^\W\d])(?<![a-z]{SPACE})|(student('s)?|your|full|first|last){SPACE}|学生)\Z"
)
MAX_NAME_PREFIX_LENGTH = len("student's ")  # Searching only this far back keeps the time linear.
STUDENT_NUMBER = re.compile(rf"(?i)[a-z-]*\d(?:[a-z\d./-]|{SPACE}(?=\d+\b))*")
EMPTY_FIELD = re.compile(rf"(?m)^(.+?){COLON}{SPACE}*$")
FIELD_SEPARATORS = ",;，；"


def partition_at_label(text: str) -> tuple[str, str, str]:
    """Return the text above the first label, that label, and the rest, as str.partition does."""
    label = ANSWER_LABEL.search(text)
    return (text[: label.start()], label[0], text[label.end() :]) if label else (text, "", "")


def get_answers(text: str) -> list[str]:
    """Return each answer, without its label."""
    return [answer["text"].strip() for answer in ANSWER.finditer(text)]


def find_empty_fields(text: str) -> list[str]:
    """Return the label of each empty field in the header."""
    return EMPTY_FIELD.findall(ANSWER_LABEL.sub("", get_header(text)))


def find_headings_with_bare_label(text: str) -> list[str]:
    """Return the heading of each section in which nothing follows an answer's label."""
    sections = SECTION_START.split(text)
    return [get_first_line(section) for section in sections if not all(get_answers(section))]


def get_first_line(text: str) -> str:
    return text.strip().partition("\n")[0].strip()


def get_header(text: str) -> str:
    """Return the text above the first heading."""
    return SECTION_START.split(text, maxsplit=1)[0]


def strip_separators(value: str) -> str:
    return value.strip().strip(FIELD_SEPARATORS).strip()


def find_student_name_fields(text: str) -> list[re.Match[str]]:
    """Return the name fields. One such as "Course name:" counts only if there is no other."""
    fields = list(NAME_FIELD.finditer(get_header(text)))
    own_fields = [
        field
        for field in fields
        if STUDENT_NAME_PREFIX.search(text, field.start() - MAX_NAME_PREFIX_LENGTH, field.start())
    ]
    return own_fields or fields


def get_student_name(text: str) -> str:
    return " ".join(strip_separators(field[1]) for field in find_student_name_fields(text)).strip()


def get_student_number(text: str) -> str:
    """Return the longest number in its field, which may also have a class, as in "7001 (3)"."""
    field = STUDENT_NUMBER_FIELD.search(get_header(text))
    numbers: list[str] = STUDENT_NUMBER.findall(field[1] if field else "")
    return max(numbers, key=len, default="")


def convert_to_seed(student_number: str) -> str:
    """Return the number's digits in ASCII, with no leading zeros. No digits give ""."""
    digits = "".join(str(int(digit)) for digit in re.findall(r"\d", student_number))
    return digits.lstrip("0") or digits[:1]
