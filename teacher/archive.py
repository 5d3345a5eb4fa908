"""The zip file of a handout: its contents, and the packages that it requires."""

import ast
import importlib.metadata
import sys
import zipfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from assignment.program import Cell, format_checksums
from teacher.files import CHECKSUMS_NAME, Files, get_module_names

LESSON_MODULES = {"assignment", "linclf", "numpy", "matplotlib", "IPython", "PIL"}


def find_extra_packages(notebook: NotebookNode, files: Files) -> list[str]:
    """Return the packages that the notebook and its modules import, but the lesson does not."""
    sources = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    module_paths = [path for name, path in files.items() if name.endswith(".py")]
    sources += [path.read_text(encoding="utf-8-sig", errors="replace") for path in module_paths]
    modules = {"openpyxl" for name in files if name.endswith(".xlsx")}  # pandas imports it.
    for node in (node for source in sources for node in ast.walk(Cell(source).parse())):
        if isinstance(node, ast.Import):
            modules.update(alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, *LESSON_MODULES, *get_module_names(files)}
    packages = importlib.metadata.packages_distributions() if modules else {}
    return sorted({package for module in modules for package in packages.get(module, [])})


def write_zip(path: Path, notebook: NotebookNode, files: Files, packages: list[str]) -> None:
    """Write the whole archive, or leave no file."""
    code_cells = (Cell(cell.source) for cell in notebook.cells if cell.cell_type == "code")
    requirements = [*files["requirements.txt"].read_text().splitlines(), *packages]
    contents = {name: source.read_bytes() for name, source in files.items()} | {
        "homework.ipynb": nbformat.writes(notebook),
        "requirements.txt": "".join(f"{line}\n" for line in requirements),
        CHECKSUMS_NAME: format_checksums(code_cells),
    }
    archive = zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED)
    try:
        with archive:
            for name, content in contents.items():
                archive.writestr(name, content)
                archive.getinfo(name).external_attr = 0o100644 << 16  # A file that all can read.
    except BaseException:
        path.unlink()
        raise
