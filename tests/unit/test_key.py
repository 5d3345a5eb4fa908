"""Running the teacher's program for the answer key."""

from pathlib import Path

import pytest

from assignment.program import Cell
from teacher.key import Program

pytestmark = pytest.mark.usefixtures("temporary_cwd")


def make_program(*sources, data_files=None, **expressions):
    cells = [Cell(f"# Your program: {index}\n{source}") for index, source in enumerate(sources)]
    return Program(cells, data_files or {}, expressions)


@pytest.mark.parametrize("line", ["seed = 1", "seed: int = 1", "n, seed = 2, 1", "n = seed = 1"])
def test_the_seed_is_overridden_however_it_is_assigned(line):
    program = make_program(f"{line}\nprint(seed)")
    assert [program.run(seed).cell_outputs for seed in (None, 0, 7)] == [["1\n"], ["0\n"], ["7\n"]]


def test_each_run_has_its_own_copy_of_the_data_files():
    Path("points.csv").write_text("teacher")
    source = "from pathlib import Path\nseed = 1\nfile = Path('points.csv')\n"
    source += "print(file.read_text(), len(list(Path().iterdir())))\n"
    source += "file.write_text(str(seed))\nPath(f'{seed}.txt').touch()"
    program = make_program(source, data_files={"points.csv": Path("points.csv").resolve()})
    assert [program.run(seed).cell_outputs for seed in (2, 3)] == [["teacher 1\n"]] * 2
    assert [path.read_text() for path in Path().iterdir()] == ["teacher"]


@pytest.mark.parametrize("name, module", [("helper.py", "helper"), ("lib/draw.py", "lib.draw")])
def test_each_run_imports_the_teachers_modules_again(name, module):
    Path("source.py").write_text("counter = iter(range(9))")
    source = f"import {module}\nprint(next({module}.counter))"
    program = make_program(source, data_files={name: Path("source.py").resolve()})
    assert [program.run(seed).cell_outputs for seed in (2, 3)] == [["0\n"], ["0\n"]]


def test_the_temporary_directory_is_in_no_result():
    assert make_program("import os\nprint(os.getcwd())").run(None).cell_outputs == [".\n"]


def test_a_data_file_that_was_not_given_is_named_with_the_fix():
    Path("scores.csv").write_text("1")
    error = make_program("open('scores.csv')").run(None).error
    assert "scores.csv" in error and "add them to the command: mark.py" in error


def test_input_fails_and_does_not_wait():
    assert "EOFError" in make_program("input()").run(None).error


def test_expressions_are_formatted_and_a_failure_is_reported():
    program = make_program("seed = 1", a="seed / 3", b="seed * 10**6", c="[seed]", d="renamed")
    assert program.run(2).values == {
        "a": "0.6667",
        "b": "2000000",
        "c": "[2]",
        "d": "the expression fails with NameError: name 'renamed' is not defined",
    }


@pytest.mark.parametrize("expression, cell_count", [("a", 2), ("c", 3)])
def test_the_last_cells_are_dropped_unless_an_expression_needs_them(expression, cell_count):
    program = make_program("a = 1", "print(a)", "c = 3", value=expression)
    assert len(program.drop_plotting_cells(program.run(None)).cells) == cell_count
