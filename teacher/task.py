"""Read the teacher's notebook, which is the only description of the task."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from assignment.errors import UserError
from assignment.messages import Language
from assignment.program import Recording


class Task:
    def __init__(self, cells: list[NotebookNode], report_index: int) -> None:
        self.cells_above = cells[:report_index]
        self.report_cell = cells[report_index]
        self.cells_below = cells[report_index + 1 :]
        sources = (cell.source for cell in self.cells_above if cell.cell_type == "code")
        self.recording = Recording(sources)
        self.program_cells = self.recording.get_program_cells()
        is_chinese = any("你的程序" in cell.title for cell in self.program_cells)
        self.language: Language = "zh" if is_chinese else "en"


def is_report_cell(cell: NotebookNode) -> bool:
    return bool(cell.cell_type == "code" and cell.source.lstrip().startswith("%%hand_in"))


def read_task(path: Path) -> Task:
    try:
        cells = nbformat.read(path, as_version=4).cells
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise UserError(f"{path} cannot be read as a notebook: {error}") from None
    for index, cell in enumerate(cells):
        if is_report_cell(cell):
            return Task(cells, index)
    raise UserError(f"{path} has no cell that starts with %%hand_in.")


def reject_existing_output(path: Path) -> None:
    if path.exists():
        raise UserError(f"{path} exists, and may hold your work. Rename it, or use --output.")


@contextmanager
def exit_on_user_error() -> Iterator[None]:
    """End a command with an error's message alone, and print any text on any console."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except (UserError, OSError) as error:
        sys.exit(str(error))
