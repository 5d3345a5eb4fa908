"""Build a homework from your version of the lesson, verify it, and zip it for your students."""

import argparse
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from assignment.errors import UserError
from assignment.program import find_duplicate_titles
from assignment.report import get_first_line
from teacher import disclosure, redaction
from teacher.archive import find_extra_packages, write_zip
from teacher.files import EDITIONS, ROOT, list_support_files, merge_files, resolve_data_files
from teacher.task import Task, exit_on_user_error, is_report_cell, read_task, reject_existing_output
from teacher.trial import verify_handout

KERNEL_SPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
STUB_NOTES = {
    "en": "*You write the body of {names} yourself. Until then, the notebook stops there.*",
    "zh": "{names} 的函数体要由你来写。写好之前，运行到那里会报错并给出提示。",
}
GENERATED_FILE_PATTERN = re.compile(
    r"(?i)(^|/)(my_homework\.|previous_reports(/|$)|(marks\.csv|homework\.ipynb)$)"
)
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
    short_rows = ["|".join(row.split("|")[:6]) + "|" for row in rows]
    return "\n".join([get_first_line(text), "", *short_rows])


def build_notebook(task: Task, stub_names: Collection[str] = ()) -> tuple[NotebookNode, list[str]]:
    """Return the students' notebook, and the summaries of the sections that it leaves out."""
    cells, removed_summaries = [], []
    for cell in [*task.cells_above, task.report_cell]:
        if disclosure.is_whole_lesson_only(cell):
            continue
        if cell.cell_type == "code" and cell is not task.report_cell:
            source = redaction.replace_with_stubs(cell.source, stub_names, task.language)
        else:
            source = OTHER_EDITION_LINK.sub("", cell.source)
            source, summaries = redaction.remove_hidden_text(source)
            removed_summaries += summaries
        if cell is task.report_cell:
            source = redaction.blank_report(source)
        if source.strip():
            cells.append(copy_cell(cell, source))
    glossaries = [cell for cell in task.cells_below if cell.get("id") == "glossary"]
    cells += [copy_cell(cell, shorten_glossary(cell.source)) for cell in glossaries]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL_SPEC})
    return notebook, removed_summaries


def find_handout_issues(task: Task, notebook: NotebookNode, stub_names: list[str]) -> Iterator[str]:
    """Yield each reason not to give out this notebook."""
    for cell in notebook.cells:
        if is_report_cell(cell):
            text, _ = redaction.remove_hidden_text(task.report_cell.source)
            yield from redaction.find_report_issues(text)
        elif cell.cell_type == "code":
            yield from redaction.find_answer_like_lines("\n".join(re.findall("#.*", cell.source)))
        else:
            yield from redaction.find_answer_like_lines(cell.source)
    for title in find_duplicate_titles(task.recording.cells.values()):  # A trial run has no ids.
        yield f'Two cells have the title "{title}". Delete one, or give each its own title.'
    all_text = "\n".join(cell.source for cell in notebook.cells)
    for name in stub_names:
        if not any(name in cell.find_defined_functions() for cell in task.program_cells):
            yield f"Your program has no function {name}. Choose others with --write."
        elif len(re.findall(rf"\bdef +{name} *\(", all_text)) > 1:
            yield f"{name} is defined twice. Move the duplicate below the report."


def collect_released_sources(stub_names: list[str]) -> Iterator[str]:
    """Yield each edition's own handout and its recipes, less any cell that was edited in place."""
    for task in map(read_task, filter(Path.exists, EDITIONS)):
        unedited = list(filter(disclosure.is_unedited, [*task.cells_above, *task.cells_below]))
        unedited_ids = {cell.id for cell in unedited}
        notebook, _ = build_notebook(task, stub_names)
        yield from (cell.source for cell in notebook.cells if cell.id in unedited_ids)
        for cell in filter(disclosure.is_whole_lesson_only, unedited):
            for recipe in disclosure.PYTHON_CODE_BLOCK.findall(cell.source):
                yield redaction.replace_with_stubs(recipe, stub_names, task.language)


def make_handout(
    notebook_path: Path, data_paths: list[Path], stub_names: list[str], output_path: Path
) -> None:
    reject_existing_output(output_path)
    task = read_task(notebook_path)
    if any(map(notebook_path.samefile, data_paths)):
        raise UserError(f"{notebook_path} has your answers. Leave it out of the data files.")
    data_files = resolve_data_files(notebook_path, data_paths)
    if output_names := list(filter(GENERATED_FILE_PATTERN.search, data_files)):
        raise UserError(
            f"{', '.join(output_names)}: this project writes such files, so they may have answers "
            "or students' names. Leave them out of the data files. Rename any that is your data."
        )
    readme = "README.md", ROOT / f"teacher/start.{task.language}.md"
    files = merge_files([readme, *list_support_files().items(), *data_files.items()])
    solution, _ = build_notebook(task)
    notebook, removed_summaries = build_notebook(task, stub_names)
    try:
        if issues := list(find_handout_issues(task, notebook, stub_names)):
            raise UserError("\n".join(issues))
        verify_handout(solution, files)
    except UserError as error:
        raise UserError(f"No handout was made.\n{error}") from None
    other_cells = [cell for cell in notebook.cells if not is_report_cell(cell)]
    if stub_names:
        note = STUB_NOTES[task.language].format(names=", ".join(f"`{name}`" for name in stub_names))
        notebook.cells.insert(1, nbformat.v4.new_markdown_cell(note))
    packages = find_extra_packages(solution, data_files)

    (report_cell,) = filter(is_report_cell, notebook.cells)
    print(f"Students get this report. Check that each question is whole.\n\n{report_cell.source}\n")
    released_sources = collect_released_sources(stub_names)
    if lines := "\n".join(disclosure.describe_added_lines(other_cells, released_sources)):
        print(f"They also get these lines, which the lesson does not have. Read them.\n\n{lines}\n")
    for summary in removed_summaries:
        print(f'Left out the collapsed section "{summary}"')
    for cell in filter(disclosure.is_whole_lesson_only, task.cells_above):
        if not disclosure.is_unedited(cell):
            print(f'Left out the cell "{get_first_line(cell.source)[:70]}", and your edits to it.')
    for name in disclosure.find_missing_images(other_cells, files):
        print(f'Left out the image "{name}". Link its file, and add that to this command.')
    if packages:
        print(f"Added to requirements.txt: {', '.join(packages)}")
    write_zip(output_path, notebook, files, packages)  # Last, so that a failure leaves no zip.
    names = dict.fromkeys(name if name in data_files else name.partition("/")[0] for name in files)
    print(f"{output_path.resolve()} holds: homework.ipynb, {', '.join(names)}")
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
