"""The syntax of a report's text: its header, headings, answers and placeholders."""

import re
from dataclasses import dataclass
from typing import Literal

PLACEHOLDERS = ("[results]", "[picture]", "[program]")
PLACEHOLDER_LINE = re.compile(r"(?m)^( *\[(?:results|picture|program)\] *$\n?)")
HEADING_LINE = re.compile(r"(?m)^ *## (.*)\n?")
SECTION_START = re.compile(r"(?m)^(?= *## )")
ANSWER_LABEL = re.compile(r"(?im)^ *(?:Answer|答) *[:：]")

FIELD_VALUE = r" *[:：](.*?)(?=\b(?:student \w+|\w[ 　]+\w|\w+) *[:：]|$)"  # Up to the next label.
NAME_FIELD = re.compile(rf"(?im)(?:\bname|姓[ 　]*名){FIELD_VALUE}")
STUDENT_NUMBER_FIELD = re.compile(
    rf"(?im)(?:\bstudent (?:number|no\.?|id)|学[ 　]*号){FIELD_VALUE}"
)
STUDENT_NAME_PREFIX = re.compile(
    r"(?i)((?<![^\W\d])(?<![^\W\d] )|student('s)? |your |full |学生)\Z"
)
EMPTY_FIELD = re.compile(r"(?m)^(.+?) *[:：][^\S\n]*$")
FIELD_SEPARATORS = " \t　,;，；"


@dataclass(frozen=True)
class Block:
    kind: Literal["text", "answer", "placeholder"]
    text: str


def has_answer_or_placeholder(section: str) -> bool:
    return bool(ANSWER_LABEL.search(section) or PLACEHOLDER_LINE.search(section))


def split_blocks(text: str) -> list[Block]:
    """Return blocks that join to the text again.

    An answer runs from its label to a placeholder, or to the next section that has an answer label
    or a placeholder. So a student's own headings stay inside their answer.
    """
    groups: list[list[str]] = [[]]
    for section in SECTION_START.split(text):
        if has_answer_or_placeholder(section):
            groups.append([])
        groups[-1].append(section)
    blocks = []
    for group in groups:
        for part in PLACEHOLDER_LINE.split("".join(group)):
            if PLACEHOLDER_LINE.fullmatch(part):
                blocks.append(Block("placeholder", part))
            elif label := ANSWER_LABEL.search(part):
                blocks.append(Block("text", part[: label.start()]))
                blocks.append(Block("answer", part[label.start() :]))
            else:
                blocks.append(Block("text", part))
    return blocks


def remove_answer_label(answer: str) -> str:
    return ANSWER_LABEL.sub("", answer, count=1).strip()


def find_answers(text: str) -> list[str]:
    return [remove_answer_label(b.text) for b in split_blocks(text) if b.kind == "answer"]


def find_headings_without_answer(text: str) -> list[str]:
    """Return each heading that has no answer label or placeholder in its section.

    Sections above the first label or placeholder are an introduction, and do not count.
    """
    headings = []
    is_introduction = True
    for section in SECTION_START.split(text):
        if has_answer_or_placeholder(section):
            is_introduction = False
        elif not is_introduction:
            headings += HEADING_LINE.findall(section)
    return [heading.strip() for heading in headings]


def find_empty_fields(text: str) -> list[str]:
    """Return the label of each empty field in the header, and the heading of each empty answer."""
    fields = EMPTY_FIELD.findall(ANSWER_LABEL.sub("", get_header(text)))
    heading = text.partition("\n")[0]
    for block in split_blocks(text):
        heading = [heading, *HEADING_LINE.findall(block.text)][-1]
        if block.kind == "answer" and not remove_answer_label(block.text):
            fields.append(heading.strip())
    return fields


def get_header(text: str) -> str:
    """Return the text above the first heading."""
    return SECTION_START.split(text, maxsplit=1)[0]


def find_student_name_fields(text: str) -> list[re.Match[str]]:
    """A field such as "Course name:" counts only if the header has no other name."""
    fields = list(NAME_FIELD.finditer(get_header(text)))
    own = [f for f in fields if STUDENT_NAME_PREFIX.search(text, f.start() - 12, f.start())]
    return own or fields


def get_student_name(text: str) -> str:
    return " ".join(field[1].strip(FIELD_SEPARATORS) for field in find_student_name_fields(text))


def get_student_number(text: str) -> str:
    field = STUDENT_NUMBER_FIELD.search(get_header(text))
    return field[1].strip(FIELD_SEPARATORS) if field else ""


def convert_to_seed(student_number: str) -> str:
    """Return the number's digits in ASCII, with no leading zeros. No digits give ""."""
    digits = "".join(str(int(digit)) for digit in re.findall(r"\d", student_number))
    return digits.lstrip("0") or digits[:1]
