"""Read the teacher's notebook, which is the only description of the task."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from assignment.errors import UserError
from assignment.program import Cell, Recording


@dataclass(frozen=True)
class Task:
    lesson_cells: list[NotebookNode]  # The cells above the report.
    report_cell: NotebookNode
    remaining_cells: list[NotebookNode]

    def get_program_cells(self) -> list[Cell]:
        sources = (cell.source for cell in self.lesson_cells if cell.cell_type == "code")
        return Recording(sources).get_program_cells()


def is_report_cell(cell: NotebookNode) -> bool:
    return bool(cell.cell_type == "code" and cell.source.lstrip().startswith("%%hand_in"))


def read_task(path: Path) -> Task:
    try:
        cells = nbformat.read(path, as_version=4).cells
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise UserError(f"{path} cannot be read as a notebook: {error}") from None
    for index, cell in enumerate(cells):
        if is_report_cell(cell):
            return Task(cells[:index], cell, cells[index + 1 :])
    raise UserError(f"{path} has no cell that starts with %%hand_in.")


@contextmanager
def exit_on_user_error() -> Iterator[None]:
    """End a command with an error's message alone, and print any text on any console."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except (UserError, OSError) as error:
        sys.exit(str(error))
