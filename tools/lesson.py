"""Read the lesson's notebooks, edit them as a student does, and run them in a new kernel."""

import os
import re
import shutil
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from assignment.program import Cell, Recording, format_checksums
from teacher.files import EDITIONS, list_support_files
from teacher.trial import execute_in_directory

ENGLISH_PATH, CHINESE_PATH = EDITIONS
KERNEL_ENV = os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
DEFAULT_SETTINGS = {
    "seed": 1,
    "n_per_class": 10,
    "range_0": (0, 48),
    "range_1": (52, 100),
    "query": (55, 55),
    "rate": 0.01,
    "epochs": 200,
}


def read_notebook(path: Path = ENGLISH_PATH) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    return notebook


def join_sources(notebook: NotebookNode) -> str:
    return "\0".join(cell.source for cell in notebook.cells)


def get_source(notebook: NotebookNode, cell_id: str) -> str:
    return str(next(cell.source for cell in notebook.cells if cell.id == cell_id))


def get_tagged_cells(notebook: NotebookNode, tag: str) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def get_code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def get_cells_between(notebook: NotebookNode, start_id: str, stop_id: str) -> list[NotebookNode]:
    """Return the code cells from start_id up to, but not including, stop_id."""
    ids = [cell.id for cell in notebook.cells]
    cells = notebook.cells[ids.index(start_id) : ids.index(stop_id)]
    return [cell for cell in cells if cell.cell_type == "code"]


def get_code_between(notebook: NotebookNode, start_id: str, stop_id: str) -> str:
    cells = get_cells_between(notebook, start_id, stop_id)
    return "\n".join(Cell(cell.source).code for cell in cells)


def list_checksums(*notebooks: NotebookNode) -> str:
    """Return the text of assignment/cell_checksums.txt."""
    cells = (cell for notebook in notebooks for cell in get_code_cells(notebook))
    return format_checksums(Cell(cell.source) for cell in cells)


def make_settings(**overrides: object) -> str:
    """Return a settings cell with the default values, apart from the overrides."""
    lines = [f"{name} = {value}" for name, value in (DEFAULT_SETTINGS | overrides).items()]
    return "\n".join(["# Your program: the settings", *lines])


def make_program_cells(notebook: NotebookNode, *extra_cells: str, **settings: object) -> list[str]:
    """Return the program's cells. An extra cell replaces the one with its title, or goes last."""
    sources = [
        make_settings(**settings) if cell.id == "settings" else cell.source
        for cell in get_code_cells(notebook)
    ]
    return [cell.source for cell in Recording([*sources, *extra_cells]).get_program_cells()]


def make_program(notebook: NotebookNode, *extra_cells: str, **settings: object) -> str:
    sources = make_program_cells(notebook, *extra_cells, **settings)
    return "\n".join(Cell(source).code for source in sources)


def fill_report(
    notebook: NotebookNode, name: str = "李明 <b>", answer: str = "z = 1.5 < 2 & so on"
) -> str:
    """Return the report cell with this name, and this answer to every question."""
    text = get_source(notebook, "report")
    text = re.sub(r"(?m)^(Name:|姓名：).*", lambda line: line[1] + name, text)
    return re.sub(r"(?ms)^(Answer:|答：).*?(?=\n^## )", lambda old: f"{old[1]}{answer}\n", text)


def copy_modules(directory: Path) -> None:
    """Copy the modules that a notebook imports into its directory."""
    (directory / "assignment").mkdir(exist_ok=True)
    for name, path in list_support_files().items():
        shutil.copy(path, directory / name)


def execute_notebook(notebook: NotebookNode, directory: Path) -> NotebookNode:
    copy_modules(directory)
    client = NotebookClient(notebook, timeout=300, record_timing=False, coalesce_streams=True)
    execute_in_directory(client, directory, env=KERNEL_ENV)
    return notebook
