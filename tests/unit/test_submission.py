"""The rules of %check and %%hand_in, with a stub in place of the script's process."""

import re
from pathlib import Path
from unittest.mock import Mock

import matplotlib.pyplot as plt
import pytest

from assignment import submission
from assignment.script import COMPARED_NAMES, ScriptResult, serialize_values
from tests.student import Student, read_page_text, read_submitted_files

INITIALIZE = "import assignment\nassignment.initialize()"
SETTINGS = "# Your program: the settings\nseed, rate, query, losses = 7, 0.01, (5, 5), [0.7, 0.1]"
STEP = """# Your program: one update
import numpy as np
def step(w, b, x, y, rate):
    error = 1 / (1 + np.exp(-(x @ w + b))) - y
    return w - rate * error * x, b - rate * error
%check step"""
REPORT = """%%hand_in
Title
Name: Li
Student number: 7
## Results
[results]
[picture]
## Question 1
Answer: one
## Question 2
Answer: two
## Program
[program]"""
RESTART = "click the cell that starts with %%hand_in, and choose Kernel > Restart Kernel"


@pytest.fixture
def student(temporary_cwd, monkeypatch):
    def run_script(program, checked_names, data_check_line):
        exec(program, namespace := {})
        values = serialize_values(namespace, COMPARED_NAMES)
        output = f"checked {checked_names}"
        return ScriptResult(output, False, "", values=values, figures=[b"png"])

    monkeypatch.setattr(submission, "run_script", run_script)
    student = Student()
    assert student.run_cells([INITIALIZE, SETTINGS, STEP]) == "Correct! step passed its check."
    return student


def assert_rejected(student, cause, report=REPORT):
    files_before = read_submitted_files()
    message = student.run_cell(report)
    assert "No report was written." in message and student.error is None
    assert re.search(cause, message, re.DOTALL), message
    assert read_submitted_files() == files_before


@pytest.mark.parametrize("addition", ["", " (3)", "\n## Part A\nThe teacher's text"])
def test_a_complete_report_has_no_notes(addition, student):
    report = REPORT.replace("number: 7", f"number: 7{addition}")
    message = student.run_cell(report.replace("two", "two\n## 心得"))
    written, location, reminder, *rest = message.splitlines()
    assert written.startswith("Written") and re.search(f"delete a cell.*{RESTART}", reminder)
    assert "reopen it" in location and location.endswith(str(Path.cwd()))
    assert rest == [
        "",
        "checked ['step']",
        "",
        "The cells of your program: the settings | one update",
    ]
    files = read_submitted_files()
    assert files[".png"] == b"png" and files[".py"].startswith(b"# Name: Li\n\n# Your program")
    assert b"%check" not in files[".py"] and b'<meta name="seed" content="7">' in files[".html"]


def test_the_package_adds_no_name_to_the_namespace(student):
    names = {name for name in student.namespace if not name.startswith("_")}
    expected = {"assignment", "seed", "rate", "query", "losses", "np", "step"}
    assert names - Student().namespace.keys() == expected


@pytest.mark.parametrize(
    "scratch",
    [
        "re = 0.93; list = [1, 2]; str = 'a'; html = os = Path = assignment = print = 0",
        "b = -7.6; w = 1; loss = 0.05; labels = 3",
        "from numpy import *",
        "query = [5, 5]",
        "def answer(): pass",
    ],
)
def test_scratch_work_has_no_effect(scratch, student):
    assert student.run_cells([scratch, STEP]).startswith("Correct!")
    assert "\n\nWritten" in student.run_cell(REPORT)


@pytest.mark.parametrize("outcome, name", [("Written", "Li"), ("No report", "")])
def test_the_message_first_names_each_added_cell(outcome, name, student):
    student.run_cells(["import math\nx = 1", "%check step", "print(x)", "print(x)"])
    note, rest = student.run_cell(REPORT.replace("Li", name)).split("\n\n", maxsplit=1)
    _, *first_lines, hint, restart = note.splitlines()
    assert "put it above the %%hand_in cell" in hint and RESTART in restart
    assert first_lines == ["    import math", "    print(x)"] and "# Your program" in hint
    assert hint.startswith("Scratch work may stay out, and settings belong in 1.1.")
    assert "only the values that a cell prints" in hint and rest.startswith(outcome)


@pytest.mark.parametrize("code", ["def _complete(): pass\n_complete()", "1 / 0"])
def test_an_editors_own_request_is_not_recorded(code, student):
    student.shell.run_cell(code, store_history=False)
    assert student.run_cell(REPORT).startswith("Written")


def test_a_copied_cell_is_named_even_if_it_prevents_a_report(student):
    student.run_cell(SETTINGS.replace("0.01", "0.5"), cell_id="copy")
    student.run_cell("losses = [0.7]")
    assert_rejected(student, 'the settings" that you ran.*or give each its own title.*No report')


@pytest.mark.parametrize(
    "first_id, second_id, second_code, outcome",
    [
        ("a", "b", "x = 2", "No report"),
        ("a", "b", "x = 1", "Written"),
        ("a", "a", "x = 2", "Written"),
        (None, None, "x = 1", "Written"),
        (None, None, "x = 2", "Only the last"),
        ("a", None, "x = 2", "Only the last"),
    ],
)
def test_only_two_ids_with_one_title_prevent_a_report(
    first_id, second_id, second_code, outcome, student
):
    student.run_cell("# Your program: mine\nx = 1", first_id)
    student.run_cell(f"# Your program: mine\n{second_code}", second_id)
    message = student.run_cell(REPORT)
    assert message.startswith(outcome) and bool(read_submitted_files()) == (outcome != "No report")
    assert ('the title "# Your program: mine"' in message) == (outcome == "No report")


def test_a_cell_that_is_deleted_and_typed_again_needs_only_a_restart(student):
    retyped = STEP.replace("error", "e")
    student.run_cell(STEP, cell_id="deleted")
    student.run_cell(retyped, cell_id="new")
    assert_rejected(student, f"You ran two cells.*one is left, a restart is enough.*{RESTART}")
    assert student.run_cells([INITIALIZE, SETTINGS, retyped, REPORT]).startswith("Written")


OPEN = "fig, ax = plt.subplots()"


@pytest.mark.parametrize(
    "cells, expected",
    [
        ([OPEN, "ax.plot([1])"], [1]),
        ([OPEN, "x = 1", "ax.twinx()", "plt.plot([1])"], [2, 3]),
        ([OPEN, "ax.plot([1]); plt.tight_layout()", "x = 1"], [2]),
        (["fig = plt.figure()", "fig.add_subplot()"], [1]),
        ([OPEN, "ax.plot([1])\nplt.show()", "x = 1"], [1]),
        ([OPEN, "plt.plot([1])\nplt.show()", "x = 1"], [0, 1]),
        ([OPEN, "plt.plot([1]); plt.close()"], [0]),
        ([OPEN, "plt.plot([1]); plt.clf(); plt.close()"], [0]),
        ([OPEN, "plt.style.use('default'); plt.plot([1]); plt.close()"], [0]),
        ([OPEN, "plt.matplotlib.rc_file_defaults(); plt.plot([1]); plt.close()"], [0]),
        (["x = 1", "plt.close(plt.figure())"], []),
    ],
)
def test_an_open_figure_is_shown_before_the_next_cell_that_opens_one(
    cells, expected, student, monkeypatch
):
    """`expected` has the index of each cell that ends with plt.show() in the script."""
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    student.run_cell("# Your program: pyplot\nimport matplotlib.pyplot as plt")
    student.run_cells([f"# Your program: {index}\n{code}" for index, code in enumerate(cells)])
    student.run_cell(REPORT)
    script_cells = read_submitted_files()[".py"].decode().split("# Your program")[-len(cells) :]
    call_counts = [code.count("plt.show()") for code in script_cells]
    assert call_counts == [int(index in expected) for index in range(len(cells))]


def test_a_window_that_stays_open_belongs_only_to_the_cell_that_opened_it(student):
    student.shell.events.callbacks["post_execute"].pop()  # As with a desktop backend.
    student.run_cells([f"import matplotlib.pyplot as plt\n{OPEN}", "# Your program: a", REPORT])
    assert b"plt.show" not in read_submitted_files()[".py"]


@pytest.mark.parametrize("cells", [[SETTINGS, "losses = [0.6]"], [INITIALIZE], [INITIALIZE, STEP]])
def test_results_that_are_out_of_date(cells, student, monkeypatch):
    student.run_cells(cells)
    if INITIALIZE in cells:
        monkeypatch.setattr(submission, "run_script", lambda *_: ScriptResult("", True, ""))
    assert_rejected(student, "results are out of date.*Restart Kernel")


@pytest.mark.parametrize(
    "code, cause",
    [
        ("print(loses)", "training. failed with NameError: name 'loses' is not defined"),
        ("int('a')", "training. failed with ValueError: invalid literal"),
        ("losses = [", "training. failed with .*(SyntaxError|IncompleteInput)"),
        ("  a\n b", "training. failed with IndentationError"),
        ("raise KeyboardInterrupt", "out of date: its cells did not all run"),
    ],
)
def test_a_cell_that_did_not_finish_stops_the_hand_in_until_it_does(
    code, cause, student, monkeypatch
):
    student.run_cells([f"# Your program: training\n{code}", "# Your program: later\n1 / 0"])
    with monkeypatch.context() as patch:
        patch.setattr(submission, "run_script", None)  # An interrupted run may take minutes.
        assert_rejected(student, f"{cause}.*Restart Kernel")
    student.run_cells(["# Your program: training\npass", "# Your program: later\npass", "1 / 0"])
    assert "\nWritten" in student.run_cell(REPORT)


def test_a_failed_check_is_named_even_if_a_later_cell_fails(student, monkeypatch):
    student.run_cells([STEP.replace("- y\n", "+ y\n"), "# Your program: training\n1 / 0"])
    result = ScriptResult("", True, "", error="Fix step.")
    monkeypatch.setattr(submission, "run_script", lambda *_: result)
    assert_rejected(student, "Fix step")


def test_an_interrupt_gives_one_line_and_stops_the_run(student, monkeypatch):
    monkeypatch.setattr(submission, "run_script", Mock(side_effect=KeyboardInterrupt))
    assert student.run_cell(REPORT) == "Interrupted. No report was written. Run this cell again."
    assert student.error and not read_submitted_files()


@pytest.mark.parametrize(
    "first, second, is_same",
    [
        ([0.7, 0.02915], [0.7, 0.02915 + 4e-17], True),
        ([[55, 55]], [[55.0, 55.0]], True),
        ([0.7, 0.02915], [0.7, 0.02916], False),
        ([0.7], [0.7, 0.7], False),
        (202701020003, 202701020004, False),
        (["a", 0.5], ["b", 0.5], False),
        (0.5, [0.5], False),
    ],
)
def test_values_are_compared_up_to_rounding(first, second, is_same):
    assert submission.is_same_value(first, second) == is_same


def test_the_word_paste_does_not_hide_a_cell(student):
    assert student.run_cell(STEP.replace("- y\n", "- y  # no paste\n")).startswith("Correct!")
    student.run_cell(REPORT.replace("one", "I did not paste"))
    assert "# no paste" in read_page_text() and "I did not paste" in read_page_text()


@pytest.mark.parametrize("is_above", [True, False])
def test_a_function_that_is_defined_outside_the_program(is_above, student):
    own_cell = STEP.replace("# Your program: one update", "# My own try")
    cells = [own_cell, STEP] if is_above else [STEP, own_cell]
    student.run_cells([INITIALIZE, SETTINGS, *cells])
    assert_rejected(student, 'step is defined in the cell that starts with "# My own try".*Restart')


def test_a_cell_that_lost_its_title_is_named_until_it_is_fixed(student):
    student.run_cells([INITIALIZE, SETTINGS])
    student.run_cell(STEP.partition("\n")[2], cell_id="step")
    student.run_cell("# Your program: training\nif 0: step()")
    assert_rejected(student, 'step is defined in the cell that starts with "import numpy')
    student.run_cell(STEP, cell_id="step")
    assert student.run_cell(REPORT).startswith("Written")


def test_the_first_cell_starts_a_new_recording(student):
    last_cell = "# Your program: last\nprint(early)"
    student.run_cells(
        [last_cell, INITIALIZE, SETTINGS, "# Your program: early\nearly = 1", last_cell]
    )
    assert student.run_cell(REPORT).endswith("program: the settings | early | last")


def test_only_checks_whose_lines_remain_are_repeated(student):
    student.run_cell(STEP.replace("%check", "# %check"))
    assert "checked []" in student.run_cell(REPORT)
    student.run_cell("%check data", cell_id="data")
    assert "checked ['data']" in student.run_cell(REPORT)
    student.run_cell("# %check data", cell_id="data")
    assert "checked []" in student.run_cell(REPORT)


def test_a_check_is_about_the_function_in_its_cell(student):
    assert student.run_cell("%check step  # a note").startswith("Correct!")
    assert student.run_cell(STEP.replace("def step", "def stpe")).startswith("Not checked")
    assert student.run_cell("def my_line(): return ...\n%check my_line") == "Not answered yet."
    assert student.error is None


@pytest.mark.parametrize(
    "scratch, cause",
    [
        ("rate = 0.001", "rate is 0.001 in the notebook, but 0.01 in your program"),
        ("seed = 8", "seed is 8 "),
        ("query = (5, 6)", "query is .5, 6. "),
        ("losses = [0.7] * 99 + [0.2]", r"losses is \.\.\..*0.2\] in"),
        ("del rate", "rate is None "),
    ],
)
def test_the_settings_and_the_losses_must_match_the_notebook(scratch, cause, student):
    student.run_cell(scratch)
    assert_rejected(student, cause)


@pytest.mark.parametrize("header", ["Name:", "Name: \u3000 Class: 2", "Who: Li", "## A\nName: Li"])
def test_the_name_is_required(header, student):
    assert_rejected(student, "Type your name", REPORT.replace("Name: Li", header))


@pytest.mark.parametrize("placeholder", ["[results]", "[picture]", "[program]"])
def test_each_placeholder_is_required(placeholder, student):
    report = REPORT.replace(placeholder, f"see {placeholder}")
    assert_rejected(student, re.escape(f"Put back the line {placeholder}"), report)


@pytest.mark.parametrize(
    "result, cause",
    [
        (ScriptResult("", False, ""), r"did not all run.*plots.*the settings \| one update\n"),
        (ScriptResult("", True, "KeyError", figures=[b"png"]), "fails.*KeyError"),
        (ScriptResult("", True, "TypeError", error="Fix step."), f"Fix step.\n.*{RESTART}"),
        (ScriptResult("", False, "", figures=[bytes(7_600_000)]), "larger than 10 MB"),
    ],
)
def test_a_bad_run_gives_no_report(result, cause, student, monkeypatch):
    monkeypatch.setattr(submission, "run_script", lambda *args: result)
    assert_rejected(student, cause)


@pytest.mark.parametrize(
    "old, new, note",
    [
        (": one", ": ", 'follows "Answer:" under: ## Question 1\nStart each answer'),
        (
            ": one",
            ":\n## My steps\none",
            'follows "Answer:" under: ## Question 1\nStart each answer',
        ),
        (
            "Answer: two",
            "two\nAnswer:",
            'follows "Answer:" under: ## Question 2\nStart each answer',
        ),
        ("number: 7", "number:", "Still empty: Student number\n"),
        ("Name: Li", "Name: Li\nPartner name:", "Still empty: Partner name\n"),
        ("number: 7", "number: 2027001", "seed is 7, which is not your student number 2027001"),
        ("number: 7", "number: 8", f"{RESTART} and Run up to Selected Cell. Your numbers will"),
        (": one", ":\n## Mine\none", "Keep the ## headings that you were given, but add none"),
    ],
)
def test_notes_on_the_text(old, new, note, student):
    message = student.run_cell(REPORT.replace(old, new))
    assert message.startswith("Written") and note in message
    assert ("Still empty" in message) == ("Still empty" in note)


def test_the_text_is_taken_as_typed(student):
    student.run_cell("\n%%hand_in\n>>> Name: Li\n... a\n[results]\n[picture]\n[program]")
    assert ">>> Name: Li\n... a\n" in read_page_text()


def test_earlier_files_with_other_content_are_kept(student):
    student.run_cells([REPORT, REPORT])
    assert not Path("previous_reports").exists()
    Path("my_homework.py").write_text("my edit")
    earlier_page = Path("my_homework.html").read_bytes()
    message = student.run_cell(REPORT.replace("two", "three"))
    (directory,) = Path("previous_reports").iterdir()
    assert f"my_homework.py, my_homework.html moved to {directory}" in message
    backups = {path.suffix: path.read_bytes() for path in directory.iterdir()}
    assert backups == {".py": b"my edit", ".html": earlier_page} and "three" in read_page_text()


def test_a_failed_backup_leaves_no_page_without_its_program(student, monkeypatch):
    def move_unless_locked(path, directory):
        if path.suffix == ".png":
            raise PermissionError(path.name)
        path.rename(directory / path.name)

    for suffix in ("py", "png", "html"):
        Path(f"my_homework.{suffix}").write_text("earlier")
    monkeypatch.setattr(Path, "move_into", move_unless_locked)
    assert "cannot be written: my_homework.png" in student.run_cell(REPORT)
    assert read_submitted_files().keys() == {".py", ".png"}
    assert [path.name for path in Path().glob("previous_reports/*/*")] == ["my_homework.html"]


def test_a_failed_write_leaves_no_page(student):
    Path("my_homework.png").mkdir()
    assert re.search("No report.*\n.*cannot be written.*my_homework.png", student.run_cell(REPORT))
    assert not Path("my_homework.html").exists()


def test_messages_are_chinese_in_the_chinese_edition(student):
    student.run_cell(INITIALIZE.replace("()", "(language='zh')"))
    assert student.run_cells([SETTINGS, STEP]) == "答对了！step 通过了检查。"
    assert student.run_cell(REPORT).startswith("已按")
