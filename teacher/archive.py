"""The zip file of a handout: its support files, and the packages that it requires."""

import ast
import importlib.metadata
import sys
import zipfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from assignment.messages import Language
from assignment.program import CHECKSUMS_PATH, Cell, format_checksums
from teacher.files import Files, get_module_names

ROOT = Path(__file__).resolve().parent.parent
CHECKSUMS_NAME = f"assignment/{CHECKSUMS_PATH.name}"
INSTALLED_MODULES = {"numpy", "matplotlib", "IPython", "PIL"}  # By the lesson's requirements.txt.


def find_extra_packages(notebook: NotebookNode, files: Files) -> list[str]:
    """Return the packages that the notebook and its modules import, but the lesson does not."""
    sources = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    sources += [
        path.read_text(encoding="utf-8-sig", errors="replace")
        for name, path in files.items()
        if name.endswith(".py") and not name.startswith("assignment/")
    ]
    modules = {"openpyxl" for name in files if name.endswith(".xlsx")}  # pandas imports it.
    for node in (node for source in sources for node in ast.walk(Cell(source).parse())):
        if isinstance(node, ast.Import):
            modules.update(alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, *INSTALLED_MODULES, *get_module_names(files)}
    packages = importlib.metadata.packages_distributions() if modules else {}
    return sorted({package for module in modules for package in packages.get(module, [])})


def list_support_files(language: Language) -> dict[str, Path]:
    paths = [ROOT / "linclf.py", ROOT / "requirements.txt", ROOT / CHECKSUMS_NAME]
    paths += sorted(ROOT.glob("assignment/*.py"))
    files = {path.relative_to(ROOT).as_posix(): path for path in paths}
    return {"README.md": ROOT / "teacher" / f"start.{language}.md", **files}


def write_zip(path: Path, notebook: NotebookNode, files: Files, packages: list[str]) -> None:
    code_cells = (Cell(c.source) for c in notebook.cells if c.cell_type == "code")
    requirements = [*files["requirements.txt"].read_text().splitlines(), *packages]
    generated_files = {
        "homework.ipynb": nbformat.writes(notebook),
        "requirements.txt": "".join(f"{line}\n" for line in requirements),
        CHECKSUMS_NAME: format_checksums(code_cells),
    }
    with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED) as archive:
        for name, text in generated_files.items():
            archive.writestr(name, text)
        for name in (name for name in files if name not in generated_files):
            archive.write(files[name], name)
