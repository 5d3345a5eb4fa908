"""The syntax of a report's text: its header, headings, answers and placeholders."""

import re
from dataclasses import dataclass
from typing import Literal

SPACE = r"[^\S\n]"  # Any horizontal whitespace, such as a tab or a full-width space.
COLON = f"{SPACE}*[:：]"
PLACEHOLDERS = ("[results]", "[picture]", "[program]")
PLACEHOLDER_LINE = re.compile(rf"(?m)^({SPACE}*\[(?:results|picture|program)\]{SPACE}*$\n?)")
HEADING_LINE = re.compile(rf"(?m)^{SPACE}*##{SPACE}(.*)\n?")
SECTION_START = re.compile(rf"(?m)^(?={SPACE}*##{SPACE})")
BOLD_LABEL = rf"\*\*(?:Answer|答)(?:\*\*{COLON}|{COLON}\*\*)"
ANSWER_LABEL = re.compile(rf"(?im)^{SPACE}*(?:(?:Answer|答){COLON}|{BOLD_LABEL})")

FIELD_LABEL = rf"\b(?:student{SPACE}+\w+|[\w']+{SPACE}name|\w{SPACE}+\w|\w+){COLON}"
FIELD_VALUE = f"{COLON}(.*?)(?={FIELD_LABEL}|$)"
NAME_FIELD = re.compile(rf"(?im)(?:\bname|姓{SPACE}*名){FIELD_VALUE}")
STUDENT_NUMBER_FIELD = re.compile(
    rf"(?im)(?:\bstudent{SPACE}+(?:number|no\.?|id)|学{SPACE}*号){FIELD_VALUE}"
)
STUDENT_NAME_PREFIX = re.compile(
    rf"(?i)((?<![^\W\d])(?<![a-z]{SPACE})|(student('s)?|your|full|first|last){SPACE}|学生)\Z"
)
MAX_PREFIX = len("student's ")  # Searching only this far back keeps the time linear.
STUDENT_NUMBER = re.compile(rf"(?i)[a-z-]*\d(?:[a-z\d./-]|{SPACE}(?=\d+\b))*")
EMPTY_FIELD = re.compile(rf"(?m)^(.+?){COLON}{SPACE}*$")
FIELD_SEPARATORS = ",;，；"


@dataclass(frozen=True)
class Block:
    kind: Literal["text", "answer", "placeholder"]
    text: str


def split_blocks(text: str) -> list[Block]:
    """Return blocks that join to the text again. An answer ends at a heading or a placeholder."""
    blocks = []
    for section in SECTION_START.split(text):
        for part in PLACEHOLDER_LINE.split(section):
            above, label, rest = partition_at_label(part)
            blocks.append(Block("placeholder" if PLACEHOLDER_LINE.match(part) else "text", above))
            if label:
                blocks.append(Block("answer", label + rest))
    return blocks


def partition_at_label(text: str) -> tuple[str, str, str]:
    """Return the text above the first label, that label, and the rest, as str.partition does."""
    label = ANSWER_LABEL.search(text)
    return (text[: label.start()], label[0], text[label.end() :]) if label else (text, "", "")


def get_answers(text: str) -> list[str]:
    """Return each answer, without its label."""
    return [partition_at_label(b.text)[2].strip() for b in split_blocks(text) if b.kind == "answer"]


def find_empty_fields(text: str) -> list[str]:
    """Return the label of each empty field in the header."""
    return EMPTY_FIELD.findall(ANSWER_LABEL.sub("", get_header(text)))


def find_headings_with_bare_label(text: str) -> list[str]:
    """Return the heading of each section in which nothing follows an answer's label."""
    return [get_first_line(s) for s in SECTION_START.split(text) if not all(get_answers(s))]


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
    own = [f for f in fields if STUDENT_NAME_PREFIX.search(text, f.start() - MAX_PREFIX, f.start())]
    return own or fields


def get_student_name(text: str) -> str:
    return " ".join(strip_separators(f[1]) for f in find_student_name_fields(text)).strip()


def get_student_number(text: str) -> str:
    """Return the longest number in its field, which may also have a class, as in "7001 (3)"."""
    field = STUDENT_NUMBER_FIELD.search(get_header(text))
    numbers: list[str] = STUDENT_NUMBER.findall(field[1] if field else "")
    return max(numbers, key=len, default="")


def convert_to_seed(student_number: str) -> str:
    """Return the number's digits in ASCII, with no leading zeros. No digits give ""."""
    digits = "".join(str(int(digit)) for digit in re.findall(r"\d", student_number))
    return digits.lstrip("0") or digits[:1]
