"""Which executed cells make the program, and in what order."""

import pytest

from assignment import program
from assignment.program import Cell, Recording

A1, A2, B = "# Your program: a\n1", "# Your program: a\n2", "# Your program: b\n3"


def get_program(recording):
    return [cell.code for cell in recording.get_program_cells()]


@pytest.mark.parametrize(
    "source, code",
    [
        ("# Your program: a\nx = 1", "# Your program: a\nx = 1"),
        ("#your PROGRAM\nx = 1", "#your PROGRAM\nx = 1"),
        ("# note\n# 你的程序：甲\nx = 1", "# note\n# 你的程序：甲\nx = 1"),
        ("\n%%time\n# Your program: a\nx = 1\n%who\n!ls", "# Your program: a\nx = 1"),
        ("%matplotlib\n# Your program: a\nx = (7\n% 4)", "# Your program: a\nx = (7\n% 4)"),
        ("# Your program\nif 1:\n    x = 1\n  x = 2", "# Your program\nif 1:\n    x = 1\n  x = 2"),
        ("# Your program\n%time a, b = f(c=1)", "# Your program\na, b = f(c=1)"),
        ("# Your program\nif 1:\n    a, b = %time f()", "# Your program\nif 1:\n    a, b = f()"),
        ("# Your program\n%timeit f()\nx = 7 %time + 1", "# Your program\nx = 7 %time + 1"),
        ("x = 1  # Your program: a", None),
        ("# My program\nx = 1", None),
        ("%%html\n# Your program: a", None),
        ("%%timeit\n# Your program: a", None),
    ],
)
def test_a_program_cell_is_plain_python(source, code):
    assert get_program(Recording([source])) == ([code] if code else [])


@pytest.mark.parametrize(
    "executions, expected, duplicates",
    [
        ([(A1, None), (B, None), (A2, None)], [A2, B], ["# Your program: a"]),
        ([(A1, None), (B, None), (A1, None)], [A1, B], []),
        ([(A1, "1"), (B, "2"), (A2, "1")], [A2, B], []),
        ([(A1, "1"), (A2, "2"), (A1, "1")], [A1], ["# Your program: a"]),
        ([("# Your program: old", "1"), (B, "2"), (A1, "1")], [A1, B], []),
        ([(A1, "1"), (B, "2"), ("1", "1")], [B], []),
    ],
    ids=["edited", "repeated", "edited, with ids", "two cells", "renamed", "title removed"],
)
def test_the_latest_version_keeps_the_first_position(executions, expected, duplicates):
    recording = Recording()
    for source, cell_id in executions:
        recording.record(source, cell_id)
    assert get_program(recording) == expected
    assert program.find_duplicate_titles(recording.cells.values()) == duplicates


@pytest.mark.parametrize(
    "source, defined, checked",
    [
        ("def f():\n    def g(): pass\n%check f  # note", ["f"], ["f"]),
        ("def f(): pass\n# %check f", ["f"], []),
        ("def f() pass\n%check f", [], ["f"]),
        ("%%hand_in\ndef step(w): pass\n%check step", [], []),
    ],
)
def test_defined_and_checked_functions(source, defined, checked):
    assert (Cell(source).find_defined_functions(), Cell(source).checked_names) == (defined, checked)


@pytest.mark.parametrize(
    "executions, is_up_to_date",
    [
        ([A1, B], True),
        ([A1, B, "scratch = 1", B], True),
        ([A1, B, A2, B], True),
        ([A1, B, "clear", A1, B], True),
        ([B, "clear", A1, B], True),
        ([A1, B, A2], False),
        ([A1, B, "clear"], False),
        ([A1, B, "clear", "clear", B], False),
        ([], False),
    ],
)
def test_the_program_is_up_to_date_after_a_run_from_top_to_bottom(executions, is_up_to_date):
    recording = Recording()
    for source in executions:
        recording.clear() if source == "clear" else recording.record(source)
    assert recording.is_up_to_date() == is_up_to_date


@pytest.mark.parametrize(
    "executions, expected",
    [
        ([A1, "%check data", B], [A1]),
        ([A1, B, "%check data"], [A1, B]),
        ([f"{A1}\n%check data", B], [A1]),
        ([A1, "%check settings", B, "%check data"], [A1, B]),
        ([A1, "%check data", B, A2, "%check data"], [A2]),
    ],
)
def test_the_data_check_keeps_the_position_of_its_first_execution(executions, expected):
    assert [cell.code for cell in Recording(executions).get_cells_before_data_check()] == expected


GIVEN = "# Try it\n%check data\nguess = [1, -1]\nprint(guess)"


@pytest.mark.parametrize(
    "source, is_named",
    [
        ("import math", True),
        (GIVEN + "\nprint(2)", True),
        (GIVEN.replace("-1", "-2"), True),
        ("# Write your code here\nx = 1", True),
        (GIVEN, False),
        (GIVEN.replace("\n", " \r\n") + "\n\n", False),
        (GIVEN.replace("%check data\n", ""), False),
        ("# Write your code here", False),
        ("%pip install pandas", False),
        ("# A note", False),
        ("%%hand_in\nimport math", False),
        (A1, False),
    ],
)
def test_a_cell_is_named_unless_its_code_is_as_given(source, is_named, tmp_path, monkeypatch):
    path = tmp_path / "checksums"
    path.write_text(program.format_checksums(map(Cell, [GIVEN, "# Write your code here"])))
    monkeypatch.setattr(program, "CHECKSUMS_PATH", path)
    assert bool(Recording([source]).find_omitted_cells()) == is_named
