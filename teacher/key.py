"""The answer key: what the teacher's program prints and computes with each student's seed."""

import ast
import io
import os
import sys
import warnings
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, contextmanager, redirect_stdout
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from pathlib import Path

from assignment.errors import UserError, format_error
from assignment.program import Cell
from teacher.files import Files, get_module_names, make_working_directory

DEFAULT_EXPRESSIONS = {  # For questions 1 and 2, in the program's own names.
    "right z": "standardize(queries[0]) @ w + b",
    "loss at a tenth of the rate": "fit(X_std, y_train, rate / 10, epochs)[1][-1]",
}
EXPRESSION_FAILED = "the expression fails with"
DATA_FILE_HINT = (
    "If it reads files, add them to the command: mark.py my_version.ipynb REPORTS data.csv"
)


@dataclass(frozen=True)
class Key:
    cell_outputs: list[str]
    values: dict[str, str] = field(default_factory=dict)
    seed: object = None
    error: str = ""


@dataclass(frozen=True)
class Program:
    cells: list[Cell]
    data_files: Files
    expressions: Mapping[str, str]

    def run(self, seed: int | None) -> Key:
        """Run the cells in a new directory. A seed of None leaves the teacher's own."""
        namespace: dict[str, object] = {"__name__": "__main__"}
        with isolate_program(self.data_files) as directory:
            try:
                outputs = [run_cell(cell, namespace, seed) for cell in self.cells]
                values = {
                    name: evaluate_expression(expression, namespace)
                    for name, expression in self.expressions.items()
                }
            except UserError as error:
                return Key([], error=str(error))
        outputs = [text.replace(str(directory), ".") for text in outputs]  # Its name is random.
        return Key(outputs, values, namespace.get("seed"))

    def drop_plotting_cells(self, full_key: Key) -> Program:
        """Drop the last cells that print nothing, unless an expression needs one."""
        printing_indexes = [i for i, output in enumerate(full_key.cell_outputs) if output]
        shortened = replace(self, cells=self.cells[: max(printing_indexes, default=0) + 1])
        return shortened if shortened.run(None).values == full_key.values else self


@contextmanager
def isolate_program(files: Files) -> Iterator[Path]:
    """Work in a new directory, with fresh modules and no windows, warnings or waiting for input."""
    os.environ["MPLBACKEND"] = "agg"
    loaded_modules, own_modules = set(sys.modules), get_module_names(files)
    with make_working_directory(files) as directory:
        stdin, sys.stdin = sys.stdin, io.StringIO()
        sys.path.insert(0, str(directory))
        try:
            with chdir(directory), warnings.catch_warnings(action="ignore"):
                yield directory
        finally:
            sys.stdin = stdin
            sys.path.remove(str(directory))
            for name in sys.modules.keys() - loaded_modules:
                if name.partition(".")[0] in own_modules:
                    del sys.modules[name]
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")


def run_cell(cell: Cell, namespace: dict[str, object], seed: int | None) -> str:
    """Return what the cell prints."""
    try:
        with redirect_stdout(io.StringIO()) as output:
            exec(compile(override_seed(cell.code, seed), cell.title, "exec"), namespace)
    except Exception as error:
        hint = f"\n{DATA_FILE_HINT}" if isinstance(error, OSError | ImportError) else ""
        raise UserError(f'The cell "{cell.title}" fails. {format_error(error)}{hint}') from None
    return output.getvalue()


def override_seed(code: str, seed: int | None) -> ast.Module:
    """Assign this seed after each statement that sets `seed`. None leaves the code as it is."""
    body = []
    for statement in ast.parse(code).body:
        body.append(statement)
        if seed is not None and "Name(id='seed', ctx=Store())" in ast.dump(statement):
            body += ast.parse(f"seed = {seed}").body
    return ast.Module(body)


def evaluate_expression(expression: str, namespace: dict[str, object]) -> str:
    try:
        with redirect_stdout(io.StringIO()):
            value = eval(expression, namespace)
    except Exception as error:
        return f"{EXPRESSION_FAILED} {format_error(error)}"
    is_float = isinstance(value, Real) and not isinstance(value, Integral)
    return f"{value:.4g}" if is_float else str(value)


def make_keys(program: Program, seeds: Collection[int | None]) -> dict[int | None, Key]:
    keys = {}
    with ProcessPoolExecutor() as pool:
        for seed, key in zip(seeds, pool.map(program.run, seeds)):
            keys[seed] = key
            print(f"Running your program: {len(keys) / len(seeds):.0%}", end="\r", flush=True)
    print()
    return keys
