"""The syntax of a student's program: which cells belong to it, and in what order."""

import ast
import re
from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress

from IPython.core.inputtransformer2 import TransformerManager

TITLE = re.compile(r"(?im)^[ \t]*(# *(?:Your program|你的程序).*)")
TRANSPARENT_CELL_MAGIC = re.compile(r"\A\s*%%(time|capture)\b.*")
# IPython turns each % or ! line into a call of get_ipython().
MAGIC_CALL = re.compile(r"(?m)^.*get_ipython\(\)\..*\n?")
CHECK_CALL = re.compile(r"(?m)^\s*get_ipython\(\)\.run_line_magic\('check', '(\w+)")


class Cell:
    """A code cell. Its `code` is plain Python, and only a cell of the program has a `title`."""

    def __init__(self, source: str) -> None:
        self.source = source
        transformed = TRANSPARENT_CELL_MAGIC.sub("", source)
        with suppress(SyntaxError):  # Running the code reports it.
            transformed = TransformerManager().transform_cell(transformed)
        self.code = MAGIC_CALL.sub("", transformed).strip()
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

    def get_first_line(self) -> str:
        return self.source.strip().partition("\n")[0]


class Recording:
    """The latest version of each executed cell, in the order of their first executions."""

    def __init__(self, sources: Iterable[str] = ()) -> None:
        self.cells: dict[Hashable, Cell] = {}
        self.latest_by_title: dict[str, Cell] = {}
        self.current_cell = Cell("")
        for source in sources:
            self.record(source)

    def record(self, source: str, cell_id: str | None = None) -> None:
        """With no cell_id from the editor, each execution counts as another cell."""
        self.current_cell = Cell(source)
        self.cells[cell_id or len(self.cells)] = self.current_cell
        self.latest_by_title[self.current_cell.title] = self.current_cell

    def get_program_cells(self) -> list[Cell]:
        titles = dict.fromkeys(cell.title for cell in self.cells.values() if cell.title)
        return [self.latest_by_title[title] for title in titles]

    def get_other_cells(self) -> list[Cell]:
        return [cell for cell in self.cells.values() if not cell.title]

    def find_duplicate_titles(self) -> list[str]:
        versions = dict.fromkeys((cell.title, cell.code) for cell in self.cells.values())
        counts = Counter(title for title, _ in versions if title)
        return [title for title, count in counts.items() if count > 1]
