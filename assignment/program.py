"""The syntax of a student's program: which cells belong to it, and in what order."""

import ast
import hashlib
import re
from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

TITLE = re.compile(r"(?im)^[ \t]*(# *(?:Your program|你的程序).*)")
# These magics only run their code, so it stays in the program.
TRANSPARENT_MAGIC = re.compile(r"(?m)\A\s*%%(?:time|capture)\b.*|^([\w, \t]*=[ \t]*|[ \t]*)%time +")
# IPython turns each % or ! line into a call of get_ipython().
MAGIC_CALL = re.compile(r"(?m)^.*get_ipython\(\)\..*\n?")
CHECK_CALL = re.compile(r"(?m)^\s*get_ipython\(\)\.run_line_magic\('check', '(\w+)")
CHECKSUMS_PATH = Path(__file__).with_name("cell_checksums.txt")


def compute_checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class Cell:
    """A code cell. Its `code` is plain Python, and only a cell of the program has a `title`."""

    def __init__(self, source: str, cell_id: str | None = None) -> None:
        self.source = source
        self.id = cell_id
        self.opens_figure = False
        self.leaves_figure_open = False
        self.error: BaseException | None = None  # What its execution raised.
        transformed = TRANSPARENT_MAGIC.sub(r"\1", source)
        with suppress(SyntaxError):  # Running the code reports it.
            transformed = TransformerManager().transform_cell(transformed)
        self.code = MAGIC_CALL.sub("", transformed).strip()
        self.checksum = compute_checksum(" ".join(self.code.split()))
        self.checked_names: list[str] = CHECK_CALL.findall(transformed)
        title = TITLE.search(self.code)
        self.title = title[1].strip() if title else ""

    def parse(self) -> ast.Module:
        """Return the syntax tree, which is empty if the code has a syntax error."""
        try:
            return ast.parse(self.code)
        except SyntaxError:
            return ast.Module([], [])

    def find_defined_functions(self) -> list[str]:
        return [node.name for node in self.parse().body if isinstance(node, ast.FunctionDef)]

    def find_called_functions(self) -> list[str]:
        callees = (node.func for node in ast.walk(self.parse()) if isinstance(node, ast.Call))
        return [callee.id for callee in callees if isinstance(callee, ast.Name)]


def format_checksums(cells: Iterable[Cell]) -> str:
    """Return the text of cell_checksums.txt, which identifies the cells that students are given."""
    checksums = {cell.checksum for cell in cells if not cell.title}
    return "".join(f"{checksum}\n" for checksum in sorted(checksums))


def format_script(cells: Iterable[Cell]) -> str:
    """Join the cells. Later ones can draw on an open figure, until one of them opens another."""
    script, is_figure_open = "", False
    for cell in cells:
        if is_figure_open and cell.opens_figure:
            script += "plt.show()\n"
        if cell.opens_figure or cell.code.endswith("\nplt.show()"):
            is_figure_open = False
        is_figure_open |= cell.leaves_figure_open
        script += f"\n{cell.code}\n"
    return f"{script}plt.show()\n" if is_figure_open else script


def find_duplicate_titles(cells: Iterable[Cell]) -> list[str]:
    """Return each title that cells with different code share."""
    versions = dict.fromkeys((cell.title, cell.code) for cell in cells)
    counts = Counter(title for title, _ in versions if title)
    return [title for title, count in counts.items() if count > 1]


class Recording:
    """The latest version of each executed cell, in the order of their first executions."""

    def __init__(self, sources: Iterable[str] = ()) -> None:
        self.cells: dict[Hashable, Cell] = {}
        self.latest_by_title: dict[str, Cell] = {}  # In the order of their latest executions.
        self.cleared_titles: set[str] = set()
        self.current_cell = Cell("")
        for source in sources:
            self.record(source)

    def record(self, source: str, cell_id: str | None = None) -> None:
        """Add an execution. With no cell_id from the editor, each one counts as another cell."""
        self.current_cell = Cell(source, cell_id)
        self.cells[cell_id or len(self.cells)] = self.current_cell
        self.latest_by_title.pop(self.current_cell.title, None)
        self.latest_by_title[self.current_cell.title] = self.current_cell

    def clear(self) -> None:
        self.cleared_titles.update(self.get_titles())
        self.cells.clear()

    def get_titles(self) -> list[str]:
        return list(dict.fromkeys(cell.title for cell in self.cells.values() if cell.title))

    def get_program_cells(self) -> list[Cell]:
        return [self.latest_by_title[title] for title in self.get_titles()]

    def get_other_cells(self) -> list[Cell]:
        return [cell for cell in self.cells.values() if not cell.title]

    def get_cells_before_data_check(self) -> list[Cell]:
        """Return the program's cells, up to and including the first cell with %check data."""
        titles = set()
        for cell in self.cells.values():
            titles.add(cell.title)
            if "data" in cell.checked_names:
                break
        return [cell for cell in self.get_program_cells() if cell.title in titles]

    def is_up_to_date(self) -> bool:
        """Return whether every cell of the program has run, and last ran from top to bottom."""
        titles = self.get_titles()
        latest_order = [title for title in self.latest_by_title if title in titles]
        return bool(titles) and latest_order == titles and self.cleared_titles <= set(titles)

    def find_omitted_cells(self) -> list[Cell]:
        """Return the cells outside the program whose code the student added or changed."""
        given_checksums = CHECKSUMS_PATH.read_text().split()
        cells_with_code = (cell for cell in self.get_other_cells() if cell.parse().body)
        return [cell for cell in cells_with_code if cell.checksum not in given_checksums]
