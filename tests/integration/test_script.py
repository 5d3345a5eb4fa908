"""A student's program in its own process: its results, its checks and its limits."""

import sys
from pathlib import Path

import pytest

from assignment import script
from assignment.errors import UserError
from assignment.messages import Message
from assignment.script import run_script

pytestmark = pytest.mark.usefixtures("temporary_cwd")
FIGURE = "import matplotlib.pyplot as plt\nplt.figure(figsize=(1, 1)).add_subplot()\n"


def test_output_values_and_figures_on_a_western_code_page(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    result = run_script(f"{FIGURE}plt.show()\n{FIGURE}seed, b = 7, 1\nprint('西瓜')", [])
    assert (result.output, result.values, result.has_failed) == ("西瓜", {"seed": "7"}, False)
    assert [figure[:4] for figure in result.figures] == [b"\x89PNG"] * 2


def test_a_failure_shows_its_last_lines_without_color(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")  # As a kernel sets it.
    result = run_script("name = input()", [])
    assert result.has_failed and result.traceback.startswith('  File "my_homework.py", line 1')
    assert "EOFError" in result.traceback and "\x1b" not in result.traceback


def test_a_process_that_exits_with_an_error_has_failed():
    assert run_script(f"{FIGURE}plt.show()\nraise SystemExit(3)", []).has_failed
    assert run_script("import os\nos._exit(3)", []).has_failed


def test_the_programs_own_function_is_checked_even_if_the_script_fails():
    Message.language = "zh"
    program = "def step(w, b, x, y, rate):\n    print('debug')\nw, b = step(0, 0, 0, 0, 0)"
    result = run_script(program, ["loss", "step"])
    assert result.error.startswith("还不对：step(") and result.output == "debug"


def test_a_missing_import_is_not_blamed_on_a_correct_function():
    program = "def probability(w, b, x):\n    return 1 / (1 + math.exp(-(x @ w + b)))\n"
    result = run_script(f"{program}probability(0, 0, 0)", ["probability"])
    assert result.has_failed and "NameError" in result.traceback and not result.error


@pytest.mark.parametrize("line, has_error", [(0, True), (2, False), (3, True)])
def test_the_data_is_checked_at_its_line_or_else_at_the_end(line, has_error):
    program = "y_train = [0, 1]\nX_train = [[1, 2], [3, 4]]\nX_train = [1, 2]\n"
    assert ("two features" in run_script(program, ["data"], line).error) == has_error


def test_savefig_after_show_adds_no_figure():
    assert len(run_script(f"{FIGURE}plt.show()\nplt.savefig('a.png')", []).figures) == 1


def test_the_students_modules_come_after_the_standard_library(monkeypatch):
    monkeypatch.setattr(sys, "path", [*filter(None, sys.path), ""])  # As in a kernel.
    for name in ("random", "numbers", "helper"):
        Path(f"{name}.py").write_text(f"print('own {name}')")
    result = run_script("import helper, numbers, random", [])
    assert (result.output, result.has_failed) == ("own helper", False)


def test_a_loss_that_is_not_finite():
    assert "nan or inf" in run_script("losses = [0.7, float('nan')]", []).error


def test_output_at_the_limit_is_accepted():
    assert len(run_script("for _ in range(2000): print(1)", []).output.splitlines()) == 2000


@pytest.mark.parametrize(
    "program",
    [
        "for _ in range(2001): print(1)",
        "print('x' * 1_000_001)",
        "while True: print(1)",
        "import sys\nwhile True: sys.stderr.write('x')",
    ],
)
def test_output_past_the_limit_stops_the_script(program):
    with pytest.raises(UserError, match="more than 2,000 lines or 1 MB. Remove any print"):
        run_script(program, [])


def test_a_script_that_never_ends_times_out(monkeypatch):
    assert script.TIMEOUT_SECONDS == 5 * 60
    monkeypatch.setattr(script, "TIMEOUT_SECONDS", 1.5)
    with pytest.raises(UserError, match="did not end within"):
        run_script("while True: pass", [])
