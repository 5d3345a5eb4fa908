"""Tell the teacher what a handout has that the lesson does not, and what it lacks."""

import re
from collections.abc import Container, Iterable, Iterator
from urllib.parse import unquote

from nbformat import NotebookNode

from assignment.program import compute_checksum

PYTHON_CODE_BLOCK = re.compile(r"(?s)(?<=```python\n).*?(?=```\n|```\Z)")
IMAGE = re.compile(r"""(?i)(?:!\[[^\]]*\]\(<?|<img\b[^>]*\bsrc=["']?)([^"'>)]+)""")


def is_unedited(cell: NotebookNode) -> bool:
    """Return whether a cell of the lesson is as released, and has none of the teacher's text."""
    return bool(cell.metadata.get("checksum") == compute_checksum(cell.source))


def is_whole_lesson_only(cell: NotebookNode) -> bool:
    return "whole-lesson" in cell.metadata.get("tags", [])


def describe_added_lines(cells: Iterable[NotebookNode], sources: Iterable[str]) -> Iterator[str]:
    """Yield each line that the lesson's sources lack, under the first line of its cell."""
    lesson_lines = {line.strip() for source in sources for line in source.splitlines()}
    for cell in cells:
        lines = [line for line in cell.source.splitlines() if line.strip()]
        if added_lines := [line for line in lines if line.strip() not in lesson_lines]:
            yield f'In the cell that starts with "{lines[0][:50]}":'
            yield from (f"    {line}" for line in added_lines)


def find_missing_images(cells: Iterable[NotebookNode], file_names: Container[str]) -> Iterator[str]:
    """Yield each image in the text that is pasted, or is a file that the zip lacks."""
    for cell in cells:
        for address in IMAGE.findall(cell.source) if cell.cell_type == "markdown" else []:
            name = unquote(address).strip().removeprefix("./")
            if name not in file_names and not name.startswith(("http:", "https:", "data:")):
                yield name.removeprefix("attachment:")
