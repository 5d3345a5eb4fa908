"""Build a homework from your version of the lesson, verify it, and zip it for your students."""

import argparse
import ast
import re
import sys
import zipfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from assignment.errors import UserError
from assignment.messages import Language
from assignment.program import LESSON_CELLS_PATH, Cell, format_lesson_cells
from teacher.files import resolve_data_files
from teacher.redaction import blank_report, reject_answer_like_lines, remove_hidden_text
from teacher.task import Task, exit_on_user_error, read_task
from teacher.trial import verify_handout

ROOT = Path(__file__).resolve().parent.parent
KERNEL_SPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
STUB_BODIES = {
    "en": '    raise NotImplementedError("Write the body of {name} in place of this line.")',
    "zh": '    raise NotImplementedError("请删掉这一行，写出 {name} 的函数体。")',
}
STUB_NOTES = {
    "en": "*You write the body of {names} yourself. Until then, the notebook stops there.*",
    "zh": "{names} 的函数体要由你来写。写好之前，运行到那里会报错并给出提示。",
}
OTHER_EDITION_LINK = re.compile(r"(?m)^\[.*\]\(linear_classifier.*ipynb\)\n+")


def copy_cell(original: NotebookNode, source: str) -> NotebookNode:
    """Return a cell with this source, and with no outputs, attachments or other metadata."""
    cell: NotebookNode = getattr(nbformat.v4, f"new_{original.cell_type}_cell")(source)
    cell.id = original.get("id", cell.id)
    cell.metadata.tags = original.metadata.get("tags", [])
    if original.metadata.get("jupyter", {}).get("source_hidden"):
        cell.metadata.jupyter = {"source_hidden": True}
    return cell


def shorten_glossary(text: str) -> str:
    """Return the heading, and the table's first five columns, less the terms of Parts 2 and 3."""
    table = "".join(re.findall(r"(?m)(?:^\|.*\n?)+", text)[:1]).splitlines()
    rows = [row for row in table if not re.search(r" [23]\.\d ", row)]
    return "\n".join(
        [text.partition("\n")[0], "", *("|".join(r.split("|")[:6]) + "|" for r in rows)]
    )


def build_notebook(task: Task) -> tuple[NotebookNode, list[str]]:
    """Return the students' notebook, and the summary of each fold that it leaves out."""
    cells, removed_folds = [], []
    for cell in task.lesson_cells:
        if "whole-lesson" in cell.metadata.get("tags", []):
            continue
        source = cell.source
        if cell.cell_type == "code":
            reject_answer_like_lines("\n".join(re.findall("#.*", source)))
        else:
            source, summaries = remove_hidden_text(OTHER_EDITION_LINK.sub("", source))
            removed_folds += summaries
            reject_answer_like_lines(source)
        if source.strip():
            cells.append(copy_cell(cell, source))
    cells.append(copy_cell(task.report_cell, blank_report(task.report_cell.source)))
    glossaries = [cell for cell in task.remaining_cells if cell.get("id") == "glossary"]
    cells += [copy_cell(cell, shorten_glossary(cell.source)) for cell in glossaries]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL_SPEC})
    return notebook, removed_folds


def replace_with_stub(notebook: NotebookNode, name: str, language: Language) -> None:
    """Keep the function's signature, its docstring and the cell's %check lines."""
    if len(re.findall(rf"\bdef +{name} *\(", "\n".join(c.source for c in notebook.cells))) > 1:
        raise UserError(f"{name} is defined twice. Move the spare one below the report.")
    for notebook_cell in notebook.cells:
        cell = Cell(notebook_cell.source if notebook_cell.cell_type == "code" else "")
        for node in cell.parse().body:
            if cell.title and isinstance(node, ast.FunctionDef) and node.name == name:
                checks = re.findall(r"(?m)^%check .*", cell.source)
                notebook_cell.source = "\n\n\n".join(
                    [make_stub(cell.code, node, language), *checks]
                )
                return
    raise UserError(f"Your program has no function {name}. Choose others with --write.")


def make_stub(code: str, function: ast.FunctionDef, language: Language) -> str:
    lines = code.split("\n")
    stub = [*lines[: function.lineno - 1], f"def {function.name}({ast.unparse(function.args)}):"]
    if ast.get_docstring(function):
        stub.append(f"    {ast.get_source_segment(code, function.body[0])}")
    stub.append(STUB_BODIES[language].format(name=function.name))
    rest = "".join(f"\n{line}" for line in lines[function.end_lineno :])
    rest = re.sub(r"\A(\n+[ \t].*)*", "", rest)  # Comments at the end of the body.
    return "\n".join(stub) + rest


def list_support_files(language: Language) -> dict[str, Path]:
    paths = [ROOT / "linclf.py", ROOT / "requirements.txt", *sorted(ROOT.glob("assignment/*.py"))]
    files = {path.relative_to(ROOT).as_posix(): path for path in paths}
    return {"README.md": ROOT / "teacher" / f"start.{language}.md", **files}


def make_handout(
    notebook_path: Path, data_paths: list[Path], stub_names: list[str], output_path: Path
) -> None:
    if output_path.exists():
        raise UserError(
            f"{output_path} exists, and may hold your work. Rename it, or use --output."
        )
    task = read_task(notebook_path)
    is_chinese = any("你的程序" in cell.title for cell in task.get_program_cells())
    language: Language = "zh" if is_chinese else "en"
    files = list_support_files(language) | resolve_data_files(notebook_path, data_paths)
    try:
        notebook, removed_folds = build_notebook(task)
        verify_handout(notebook, files | {"assignment/lesson_cells.txt": LESSON_CELLS_PATH})
        for name in stub_names:
            replace_with_stub(notebook, name, language)
    except UserError as error:
        raise UserError(f"No handout was made. {error}") from None
    if stub_names:
        note = STUB_NOTES[language].format(names=", ".join(f"`{name}`" for name in stub_names))
        notebook.cells.insert(1, nbformat.v4.new_markdown_cell(note))
    with zipfile.ZipFile(output_path, "x", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("homework.ipynb", nbformat.writes(notebook))
        code_cells = (Cell(c.source, c.id) for c in notebook.cells if c.cell_type == "code")
        archive.writestr(f"assignment/{LESSON_CELLS_PATH.name}", format_lesson_cells(code_cells))
        for name, path in files.items():
            archive.write(path, name)

    *_, report_cell = (cell for cell in notebook.cells if cell.cell_type == "code")
    print(f"Students get this report. Check that each question is whole.\n\n{report_cell.source}\n")
    for summary in removed_folds:
        print(f'Left out the fold "{summary}"')
    top_level_names = dict.fromkeys(name.partition("/")[0] for name in archive.namelist())
    print(f"{output_path.resolve()} holds: {', '.join(top_level_names)}")
    print(f"It ran through to a report. Students write: {', '.join(stub_names) or 'no code'}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path, help="your version of the lesson")
    parser.add_argument("data_files", type=Path, nargs="*", help="files that its program reads")
    parser.add_argument(
        "--write",
        nargs="+",
        default=["probability", "loss", "step"],
        help="the program's functions that students write, or none (default: %(default)s)",
    )
    parser.add_argument("--output", type=Path, default="handout.zip", help="default: %(default)s")
    args = parser.parse_args()
    with exit_on_user_error():
        names = [name for name in dict.fromkeys(args.write) if name != "none"]
        make_handout(args.notebook, args.data_files, names, args.output)
