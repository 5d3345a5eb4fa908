"""Run a handout in a real kernel, in a directory of its own, as a student would."""

import json
import logging
import os
import re
import subprocess
import warnings
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from assignment.errors import UserError
from assignment.report import NAME_FIELD, get_first_line
from assignment.script import TIMEOUT_SECONDS
from teacher.files import Files, make_working_directory

CELL_TIMEOUT_SECONDS = TIMEOUT_SECONDS + 30  # The hand-in's own timeout has a better message.
RECORD_OPENED_FILES = """import sys
_opened = []
sys.addaudithook(lambda event, args: event == "open" and _opened.append(f"{args[0]}"))"""
PRINT_OPENED_FILES = "import json, sys\njson.dump(_opened[:], sys.stdout)"


def verify_handout(notebook: NotebookNode, files: Files) -> None:
    """Raise a UserError unless the notebook, with only these files, writes a report."""
    sources = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    sources[-1] = NAME_FIELD.sub("Name: Trial ", sources[-1])
    cells = map(nbformat.v4.new_code_cell, [RECORD_OPENED_FILES, *sources, PRINT_OPENED_FILES])
    trial = nbformat.v4.new_notebook(cells=list(cells), metadata=notebook.metadata)
    with make_working_directory(files) as directory:
        execute_trial(trial, directory)
        hand_in_message, opened_files = map(get_printed_text, trial.cells[-2:])
        if not (directory / "my_homework.html").exists():
            raise UserError(f"A student would get this:\n{hand_in_message}")
        reject_outside_files(json.loads(opened_files), directory, "\n".join(sources))


def execute_in_directory(client: NotebookClient, directory: Path, **options: object) -> None:
    warnings.filterwarnings("ignore", "Proactor event loop")  # pyzmq's, on Windows. It is harmless.
    client.execute(cwd=str(directory), transport_encryption="auto", **options)


def execute_trial(trial: NotebookNode, directory: Path) -> None:
    log = logging.getLogger(__name__)
    log.disabled = True  # The UserError has the cause.
    client = NotebookClient(
        trial, timeout=CELL_TIMEOUT_SECONDS, shutdown_kernel="immediate", log=log
    )
    started_cells: list[NotebookNode] = []
    client.on_cell_execute = lambda cell, cell_index: started_cells.append(cell)
    env = os.environ | {"MPLBACKEND": "agg"}  # No windows.
    try:
        execute_in_directory(client, directory, env=env, stderr=subprocess.DEVNULL)
    except CellExecutionError as error:
        cause = (
            f"fails. {error.ename}: {error.evalue}\n"
            "If it reads files, add them to the command: handout.py my_version.ipynb data.csv"
        )
    except CellTimeoutError:
        cause = f"did not end within {CELL_TIMEOUT_SECONDS} seconds. Look for an endless loop."
    except DeadKernelError:
        cause = "ended the kernel. It may call exit(), crash, or use too much memory."
    else:
        return
    raise UserError(f'The cell "{get_first_line(started_cells[-1].source)}" {cause}')


def get_printed_text(cell: NotebookNode) -> str:
    return "".join(output.text for output in cell.outputs if output.get("name") == "stdout")


def reject_outside_files(opened_files: list[str], directory: Path, code: str) -> None:
    """Raise a UserError for an opened file outside the directory, if the code has its name."""
    for path in map(Path, dict.fromkeys(opened_files)):
        if not re.search(rf"""["'/\\]{re.escape(path.name)}["']""", code):
            continue
        if path.is_absolute() and path.is_file() and not path.resolve().is_relative_to(directory):
            raise UserError(
                f"The notebook reads {path} by an absolute path, which students do not have. "
                f'Put the file beside the notebook, read it as "{path.name}", '
                "and add it to this command."
            )
