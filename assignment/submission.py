"""%%hand_in: verify a student's program, and write the report, the script and the figure."""

import json
import math
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from assignment import messages, report
from assignment.cases import CHECKS
from assignment.errors import UserError, format_error
from assignment.page import MAX_PAGE_BYTES, render_report
from assignment.program import Recording, find_duplicate_titles, format_script
from assignment.script import ScriptResult, run_script, serialize_values
from assignment.validation import Namespace


def hand_in(text: str, recording: Recording, namespace: Namespace) -> None:
    """Write the files and print a summary, or raise a UserError."""
    print_omitted_cells(recording)
    validate_text(text)
    author = messages.AUTHOR_COMMENT.format(name=report.get_student_name(text))
    program = author + format_script(recording.get_program_cells())
    data_check_line = (author + format_script(recording.get_cells_before_data_check())).count("\n")
    try:
        reject_duplicate_titles(recording)
        reject_outside_definitions(recording)
        reject_failed_cell(recording)
        result = run_script(program, find_checked_names(recording), data_check_line)
        if issue := find_run_issue(result, recording, namespace):
            raise UserError(issue if recording.is_up_to_date() else messages.OUT_OF_DATE.format())
        seed, listing = result.values.get("seed", "None"), program.replace("\n\n\n", "\n\n")
        page = render_report(text, seed, result.output, result.figures, listing).encode()
        if len(page) > MAX_PAGE_BYTES:
            raise UserError(messages.REPORT_TOO_LARGE.format(megabytes=MAX_PAGE_BYTES / 1e6))
    except UserError as error:
        raise UserError(f"{error}\n{messages.RESTART.format()}") from None

    files = {  # The page is last, so that a failed write leaves no new report.
        Path("my_homework.py"): program.encode(),
        Path("my_homework.png"): result.figures[0],
        Path("my_homework.html"): page,
    }
    try:
        backup_notes = back_up_files(files)
        for path, content in files.items():
            path.write_bytes(content)
    except OSError as error:
        raise UserError(messages.WRITE_FAILED.format(error=error)) from None
    print(messages.WRITTEN.format(directory=Path.cwd()))
    for note in [*backup_notes, *make_notes(text, result)]:
        print(note)
    print(f"\n{result.output}\n\n{format_contents(recording)}")


def print_omitted_cells(recording: Recording) -> None:
    """Print a note for the student's cells that have no title."""
    if cells := recording.find_omitted_cells():
        first_lines = dict.fromkeys(f"    {report.get_first_line(cell.source)}" for cell in cells)
        print(messages.CELLS_OMITTED.format(first_lines="\n".join(first_lines)), end="\n\n")


def reject_duplicate_titles(recording: Recording) -> None:
    """Reject two cells with one title. With no ids they may be one edited cell, so print a note."""
    if titles := find_duplicate_titles(cell for cell in recording.cells.values() if cell.id):
        raise UserError(messages.COPIED_CELL.format(title=titles[0]))
    for title in find_duplicate_titles(recording.cells.values()):
        print(messages.DUPLICATE_TITLE.format(title=title), end="\n\n")


def validate_text(text: str) -> None:
    if not report.get_student_name(text):
        raise UserError(messages.MISSING_NAME.format())
    _title, _, body = text.partition("\n")
    present = {line.strip() for line in report.PLACEHOLDER_LINE.findall(body)}
    for placeholder in report.PLACEHOLDERS:
        if placeholder not in present:
            raise UserError(messages.MISSING_PLACEHOLDER.format(placeholder=placeholder))


def reject_outside_definitions(recording: Recording) -> None:
    """Raise a UserError if another cell defines a function that the program defines or calls."""
    program_functions: set[str] = set()
    for cell in recording.get_program_cells():
        program_functions.update(cell.find_defined_functions(), cell.find_called_functions())
    for cell in recording.get_other_cells():
        for name in cell.find_defined_functions():
            if name in program_functions:
                first_line = report.get_first_line(cell.source)
                raise UserError(messages.DEFINED_OUTSIDE.format(name=name, first_line=first_line))


def reject_failed_cell(recording: Recording) -> None:
    """Raise a UserError for the program's first cell that did not finish."""
    for cell in recording.get_program_cells():
        if isinstance(cell.error, UserError):
            return  # A failed %check can explain later errors, and the script's run repeats it.
        if isinstance(cell.error, KeyboardInterrupt):
            raise UserError(messages.OUT_OF_DATE.format())
        if cell.error:
            error = format_error(cell.error)
            raise UserError(messages.CELL_FAILED.format(title=cell.title, error=error))


def find_checked_names(recording: Recording) -> list[str]:
    """Return "data" and each function, in the lesson's order, if its %check line remains."""
    cells = [*recording.get_program_cells(), *recording.get_other_cells()]
    checked_names = {name for cell in cells for name in cell.checked_names}
    return [name for name in ["data", *CHECKS] if name in checked_names]


def find_run_issue(result: ScriptResult, recording: Recording, namespace: Namespace) -> str:
    """Return why this run of the program cannot go into a report, or ""."""
    if result.error:
        return result.error
    contents = format_contents(recording)
    if result.has_failed:
        return messages.SCRIPT_FAILED.format(traceback=result.traceback, contents=contents)
    if not result.figures:
        return messages.NO_FIGURE.format(contents=contents)
    notebook_values = serialize_values(namespace, result.values)
    for name, program_value in result.values.items():
        notebook_value = json.loads(notebook_values.get(name, "null"))
        if not is_same_value(notebook_value, json.loads(program_value)):
            return messages.VALUE_DIFFERS.format(
                name=name,
                notebook_value=truncate_start(notebook_values.get(name, "None")),
                program_value=truncate_start(program_value),
            )
    return ""


def is_same_value(first: object, second: object) -> bool:
    """Compare nested lists. Only floats may differ, and only by rounding."""
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(is_same_value, first, second))
    if isinstance(first, float) and isinstance(second, float):
        return math.isclose(first, second, rel_tol=1e-6, abs_tol=1e-8)
    return first == second


def truncate_start(value: str) -> str:
    """Return the last 40 characters, because two lists of losses start with the same value."""
    return value if len(value) <= 40 else f"...{value[-40:]}"


def back_up_files(files: dict[Path, bytes]) -> list[str]:
    """Move each existing file that has other content. Return a note if any moved."""
    changed = [path for path, new in files.items() if path.exists() and path.read_bytes() != new]
    if not changed:
        return []
    directory = Path("previous_reports", datetime.now().strftime("%Y-%m-%d_%H-%M-%S_%f"))
    directory.mkdir(parents=True)
    for path in reversed(changed):  # The page is first, so that it never outlives its program.
        path.move_into(directory)
    return [messages.FILES_MOVED.format(names=", ".join(map(str, changed)), directory=directory)]


def make_notes(text: str, result: ScriptResult) -> Iterator[str]:
    """Yield what may cost marks, but does not prevent a report."""
    yield from result.notes
    if fields := report.find_empty_fields(text):
        yield messages.EMPTY_FIELDS.format(fields=" | ".join(fields))
    if headings := report.find_headings_with_bare_label(text):
        yield messages.BARE_LABELS.format(headings=" | ".join(headings))
    number, seed = report.get_student_number(text), result.values.get("seed")
    if seed and report.convert_to_seed(number) not in ("", seed):
        yield messages.SEED_DIFFERS.format(seed=seed, number=number)


def format_contents(recording: Recording) -> str:
    titles = [cell.title for cell in recording.get_program_cells()]
    short_titles = [re.split("[:：]", title, maxsplit=1)[-1].strip() for title in titles]
    return messages.PROGRAM_CONTENTS.format(titles=" | ".join(short_titles))
