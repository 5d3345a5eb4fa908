"""Keep the teacher's answers out of a handout: remove them, or reject the line that has one."""

import re

from assignment import report
from assignment.errors import UserError

FOLD_EDGE = re.compile(r"(?i)(?=<details\b)|(?<=</details>)")
FOLD_SUMMARY = re.compile(r"(?is)<summary\b.*?>(.*?)</summary>")
TROUBLESHOOTING_SUMMARIES = ("Stuck?", "卡住了？")
HTML_COMMENT = re.compile(r"(?s)<!--.*?(-->|\Z)")
QUOTED_LABEL = re.compile("`(Answer:|答：)`")  # As in the lesson's instructions.

LABEL_WORD = (
    r"(?:(?<![a-z])(?:answers?|ans|solutions?)(?![a-z])|(?<![回作简问])答案?|解析|(?<![一-鿿])解)"
)
# What can follow the word: markup, a number, a question, or a remark in brackets.
LABEL_SUFFIX = r"(?:[ \t*_.#\d一二三四五]|</\w+>|key|(?:to|for) q[a-z]*|[(（\[][^)）\]]*[)）\]])*"
ANSWER_LIKE = re.compile(
    rf"(?i){LABEL_WORD}{LABEL_SUFFIX}[:：】]"
    rf"|^[\W_]*(?:model |sample |参考|标准)?{LABEL_WORD}{LABEL_SUFFIX}(?:[-–—=]|$)"
)


def remove_hidden_text(markdown: str) -> tuple[str, list[str]]:
    """Remove comments, and each fold but the troubleshooting table. Also return their summaries."""
    kept_parts, removed_summaries = [], []
    is_fold_kept: list[bool] = []  # One item for each open fold.
    for part in FOLD_EDGE.split(HTML_COMMENT.sub("", markdown)):
        if part.lower().startswith("<details"):
            summary = re.sub("<.*?>", "", "".join(FOLD_SUMMARY.findall(part)[:1])).strip()
            is_fold_kept.append(summary.startswith(TROUBLESHOOTING_SUMMARIES))
            if not is_fold_kept[-1]:
                removed_summaries.append(summary)
        if all(is_fold_kept):
            kept_parts.append(part)
        if is_fold_kept and part.lower().endswith("</details>"):
            is_fold_kept.pop()
    return "".join(kept_parts).strip("\n"), removed_summaries


def reject_answer_like_lines(text: str) -> None:
    for line in text.splitlines():
        if ANSWER_LIKE.search(QUOTED_LABEL.sub("", line)):
            raise UserError(
                f'This line looks like an answer, and students would see it: "{line.strip()}"\n'
                'In the report, start the answer on a line of its own with "Answer:" or "答：". '
                "Move other answers below the report. If it is no answer, reword it."
            )


def blank_report(text: str) -> str:
    """Return the report's text with an empty name, student number and answers."""
    header = report.get_header(text)
    fields = [*report.find_student_name_fields(text), *report.STUDENT_NUMBER_FIELD.finditer(header)]
    for start, end in sorted((field.span(1) for field in fields), reverse=True):
        text = f"{text[:start]} {text[end:]}"
    blocks = report.split_blocks(text)
    blanked = "".join(blank_answer(b.text) if b.kind == "answer" else b.text for b in blocks)
    for section in report.SECTION_START.split(blanked):
        reject_answer_like_lines(remove_answer_prompt(section))
    for block in blocks:
        if block.kind == "answer":
            reject_ambiguous_answer(block.text)
    return blanked


def blank_answer(answer: str) -> str:
    """Keep the label, and any sections that follow the answer's own."""
    _, *later_sections = report.SECTION_START.split(answer)
    label = report.ANSWER_LABEL.findall(answer)[0]
    return "".join([f"{label} \n\n", *later_sections])


def remove_answer_prompt(section: str) -> str:
    """Remove what rightly asks for an answer: the heading, the label, and a colon just above it."""
    if not report.ANSWER_LABEL.search(section):
        return section
    question, *rest = report.ANSWER_LABEL.split(report.HEADING_LINE.sub("", section))
    return "\n".join([question.rstrip().rstrip(":："), *rest])


def reject_ambiguous_answer(answer: str) -> None:
    own_section, *later_sections = report.SECTION_START.split(answer)
    model_answer = report.remove_answer_label(own_section)
    if second_label := report.ANSWER_LABEL.search(model_answer):
        line = model_answer[second_label.start() :].partition("\n")[0]
        raise UserError(
            f'"{line.strip()}" is a second answer under one heading. '
            "Give each question a ## heading."
        )
    if model_answer and later_sections:
        heading = later_sections[0].partition("\n")[0].strip()
        raise UserError(
            f'The section "{heading}" has no "Answer:" line, so it may be part of your answer '
            "above it. Delete that answer, or give the section such a line."
        )
