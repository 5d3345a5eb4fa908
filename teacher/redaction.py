"""Keep the teacher's answers out of a handout: remove them, or find the lines that have one."""

import ast
import re
from collections.abc import Container, Iterator
from itertools import pairwise

from assignment import report
from assignment.messages import Language
from assignment.program import Cell

DETAILS_BOUNDARY = re.compile(r"(?i)(?=<details\b)|(?<=</details>)")
DETAILS_SUMMARY = re.compile(r"(?is)<summary\b.*?>(.*?)</summary>")
TROUBLESHOOTING_SUMMARIES = ("Stuck?", "卡住了？")
HTML_COMMENT = re.compile(r"(?s)<!--.*?(-->|\Z)")
QUOTED_LABEL = re.compile("`(Answer:|答：)`")  # As in the lesson's instructions.

LABEL_WORD = (
    r"(?:(?<![a-z])(?:answers?|ans|solutions?)(?![a-z])|(?<![回作简问])答案?|解析|(?<![一-鿿])解)"
)
# What can follow the word: markup, a number, a question, or a remark in brackets.
LABEL_SUFFIX = r"(?:[ \t*_.#\d一二三四五]|</\w+>|key|(?:to|for) q[a-z]*|[(（\[][^)）\]]*[)）\]])*"
LABEL = rf"(?<!\w your )(?<!\w你的){LABEL_WORD}{LABEL_SUFFIX}"
# A label with text after it, or one that starts its line. "Choose one answer:" is neither.
ANSWER_LIKE = re.compile(
    rf"(?i){LABEL}[:：】][\s*]*[^\s*]"
    rf"|^[\W_]*(?:model |sample |correct |参考|标准|正确)?{LABEL}(?:[-–—=:：】]|$)"
)
STUB_BODIES = {
    "en": '    raise NotImplementedError("Write the body of {name} in place of this line.")',
    "zh": '    raise NotImplementedError("请删掉这一行，写出 {name} 的函数体。")',
}


def remove_hidden_text(markdown: str) -> tuple[str, list[str]]:
    """Remove comments, and each collapsed section but "Stuck?". Also return their summaries."""
    kept_parts, removed_summaries = [], []
    is_section_kept: list[bool] = []  # One item for each open <details>.
    for part in DETAILS_BOUNDARY.split(HTML_COMMENT.sub("", markdown)):
        if part.lower().startswith("<details"):
            summary = re.sub("<.*?>", "", "".join(DETAILS_SUMMARY.findall(part)[:1])).strip()
            is_section_kept.append(summary.startswith(TROUBLESHOOTING_SUMMARIES))
            if not is_section_kept[-1]:
                removed_summaries.append(summary)
        if all(is_section_kept):
            kept_parts.append(part)
        if is_section_kept and part.lower().endswith("</details>"):
            is_section_kept.pop()
    return "".join(kept_parts).strip("\n"), removed_summaries


def blank_report(text: str) -> str:
    """Return the report's text with an empty name, student number and answers."""
    header = report.get_header(text)
    fields = [*report.find_student_name_fields(text), *report.STUDENT_NUMBER_FIELD.finditer(header)]
    for start, end in sorted((field.span(1) for field in fields), reverse=True):
        text = f"{text[:start]} {text[end:]}"
    return report.ANSWER.sub(r"\g<label> \n\n", text)


def find_answer_like_lines(text: str) -> Iterator[str]:
    for line in text.splitlines():
        if ANSWER_LIKE.search(QUOTED_LABEL.sub("", line)):
            yield (
                f'"{line.strip()}" looks like an answer, and students would see it. '
                'Put it after "Answer:" in the report, move it below the report, or reword it.'
            )


def find_report_issues(text: str) -> Iterator[str]:
    """Yield a message for each line that blank_report would wrongly keep, or wrongly remove."""
    for section in report.SECTION_START.split(blank_report(text)):
        _, label, below_label = report.partition_at_label(section)
        kept_text = report.ANSWER_LABEL.sub("", report.PLACEHOLDER_LINE.sub("", below_label))
        if first_line := report.get_first_line(kept_text):
            yield (
                f'Students would see "{first_line}" and any text after it, because a placeholder '
                "such as [picture] ends an answer. If it is your answer, put it directly after "
                '"Answer:". Otherwise move it, with the placeholder, above "Answer:".'
            )
        if label:  # A question's heading may have the word "answer".
            section = report.ANSWER_LABEL.sub("", report.HEADING_LINE.sub("", section))
        yield from find_answer_like_lines(section)
    for section, next_section in pairwise([*report.SECTION_START.split(text), ""]):
        answer = "".join(report.get_answers(section))
        for line in filter(report.ANSWER_LABEL.match, answer.splitlines()):
            yield f'"{line.strip()}" is a second answer under one heading. Give each a ## heading.'
        heading, _, body = next_section.partition("\n")
        is_plain_text = not report.ANSWER.search(body) and not report.PLACEHOLDER_LINE.search(body)
        if answer and body.strip() and is_plain_text:
            yield (
                f'"{heading.strip()}" has no "Answer:" line, so it may be part of your answer '
                "above it. Put all of that answer between <!-- and -->, or delete it."
            )


def replace_with_stubs(source: str, names: Container[str], language: Language) -> str:
    """Return a program's cell with no body in these functions, and no comment between statements.

    A stub keeps its signature and its docstring. The cell keeps its title and its %check lines.
    """
    cell = Cell(source)
    if not cell.title or not any(name in names for name in cell.find_defined_functions()):
        return source
    lines, parts, previous_end = cell.code.split("\n"), [cell.title], 0
    for node in cell.parse().body:
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
        parts += [line for line in lines[previous_end:start] if not line.strip()][:2]
        if isinstance(node, ast.FunctionDef) and node.name in names:
            parts += [
                *lines[start : node.lineno - 1],
                f"def {node.name}({ast.unparse(node.args)}):",
            ]
            if ast.get_docstring(node):
                parts.append(f"    {ast.get_source_segment(cell.code, node.body[0])}")
            parts.append(STUB_BODIES[language].format(name=node.name))
        else:
            parts += lines[max(start, previous_end) : node.end_lineno]
        previous_end = node.end_lineno or 0
    return "\n\n\n".join(["\n".join(parts), *(f"%check {name}" for name in cell.checked_names)])
