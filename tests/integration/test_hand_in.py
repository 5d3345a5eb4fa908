"""Part 1 and its hand-in, with a real run of the script, and with a beginner's mistakes."""

import base64
import io
import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from pytest import approx

from assignment.cases import CHECKS
from teacher.disclosure import PYTHON_CODE_BLOCK
from tests.solutions import CORRECT_FORMS, replace_bodies
from tests.student import Student, read_page_text, read_submitted_files
from tools import lesson

pytestmark = pytest.mark.usefixtures("namespace")
STORED = lesson.read_notebook()
REPORT = lesson.fill_report(STORED)
A, E = "a = sigmoid(X @ w + b)\n", "e = probability(w, b, x) - y\n"


def start_student(cells, notebook=STORED):
    student = Student()
    student.run_cells([lesson.get_source(notebook, "setup"), *cells])
    return student


def make_cells(*extra_cells, bodies=None, **settings):
    cells = lesson.make_program_cells(STORED, *extra_cells, **{"epochs": 5} | settings)
    return [replace_bodies(cell, **bodies or {}) for cell in cells]


def test_the_report_is_a_real_run_with_the_students_values_cells_and_words(capsys):
    Path("matplotlibrc").write_text("axes.facecolor: black\nsavefig.facecolor: black")
    wrapped = "# Your program: sums\nprint('Sums:', (7\n% 4), (1\n!= 2))"
    own_plot = "# Your program: my plot\nplt.figure(figsize=(1, 1)).text(0, 0, 'x')"
    extra_cells = [wrapped, own_plot, "# 你的程序\nprint('西瓜')"]
    cells = make_cells(*extra_cells, seed=2027001, query="np.array([30, 40])")
    cells[0] = f"%matplotlib inline\n{cells[0]}"
    cells[1] = f"# a remark\n{cells[1]}"
    cells[3] = f"%%time\n{cells[3]}"
    student = start_student([*cells, wrapped.replace("7", "6")])
    answer = "My *summary*: $a$ <i>, {w}, \\1, 100%\n  # Your program: two  spaces\n% [results]！"
    answer += "\n>>> 1 + 1\n... so\nIn [3]: its name:\ndef step(w): pass"
    message = student.run_cell(lesson.fill_report(STORED, answer=answer))
    files, page = read_submitted_files(), read_page_text()
    assert "Still empty: Student number\n" in message and "| sums | my plot |" in message
    assert re.findall('Only the last "(.*?)"', message) == ["# Your program: sums"]
    assert page.count(answer) == 3 == files[".html"].count(b"<div class=answer>Answer:")
    order = ["李明 <b>", "Seed 2027001", "boundary:", "Sums: 2 True\n西瓜", "My *sum", "# a remark"]
    assert sorted(order, key=page.index) == order

    program = files[".py"].decode()
    assert re.match("# .*李明 <b>", program) and not re.search("inline|%time|check", program)
    assert re.sub("\n+", "\n", program) in re.sub("\n+", "\n", page)
    capsys.readouterr()
    exec(program, {})
    results = capsys.readouterr().out
    assert (
        re.search(r"For \(30, 40\).*class 0\n", results) and results in message and results in page
    )
    first_figure, own_figure = map(base64.b64decode, re.findall(rb'base64,(.*?)"', files[".html"]))
    assert first_figure == files[".png"] != own_figure
    assert 0.9 < plt.imread(io.BytesIO(first_figure)).mean() < 0.99


def test_the_chinese_report_is_chinese():
    notebook = lesson.read_notebook(lesson.CHINESE_PATH)
    student = start_student(lesson.make_program_cells(notebook, epochs=5), notebook)
    message = student.run_cell(lesson.fill_report(notebook))
    assert message.startswith("已按") and "没有“答：”" not in message
    results = re.search("(?s)class=results>(.*?)</pre>", read_submitted_files()[".html"].decode())[
        1
    ]
    assert "随机种子 1 " in results and not re.search("[a-z]{2}", results)
    assert read_page_text().count("z = 1.5") == 4


def test_scratch_variables_and_a_star_import_give_a_report():
    cells = make_cells()
    cells.insert(4, "from numpy import *\nre = 0.93; list = [1, 2]; str = 'a'")
    assert "def probability" in cells[5]
    student = start_student([*cells, "b = -7.6\nloss = 0.05"])
    assert "\n\nWritten" in student.run_cell(REPORT)


def test_a_paper_example_that_joins_the_program_changes_no_result():
    cells = make_cells()
    start_student(cells).run_cell(REPORT)
    expected = re.findall(".*accuracy: .*%|For .55.*", read_page_text())
    index = cells.index(lesson.get_source(STORED, "answering"))
    cells.insert(index, "# Your program: on paper\nw, b = np.array([2, -1]), -1")
    start_student(cells).run_cell(REPORT)
    assert "on paper" in read_page_text() and len(expected) >= 3
    assert re.findall(".*accuracy: .*%|For .55.*", read_page_text()) == expected


@pytest.mark.parametrize("cell_count", [2, 11])
def test_only_the_first_cells_were_run(cell_count):
    message = start_student(make_cells()[:cell_count]).run_cell(REPORT)
    assert re.match("(?s)No report.*did not all run.*Restart Kernel", message)


def test_only_the_second_half_of_a_split_cell_is_named(edition):
    notebook = lesson.read_notebook(edition)
    cells = [cell.source for cell in lesson.get_cells_between(notebook, "opening", "report")]
    index = cells.index(lesson.get_source(notebook, "answering"))
    cells[index : index + 1] = re.split("(?m)^(?=for x1)", cells[index])
    message = start_student(cells, notebook).run_cell(lesson.fill_report(notebook))
    assert re.findall("(?m)^    (.*)", message) == ["for x1, x2 in queries:"]
    assert read_submitted_files()


def test_a_rewritten_loss_needs_no_restart_but_a_new_seed_does():
    student = start_student(make_cells())
    rewritten = replace_bodies(lesson.get_source(STORED, "mean-loss"), **CORRECT_FORMS["loops"])
    assert student.run_cells([rewritten, REPORT]).count("Written") == 1
    assert "out of date: its" in student.run_cells([lesson.make_settings(seed=5, epochs=5), REPORT])


@pytest.mark.parametrize(
    "first_figure", [["plt.plot(losses)"], ["fig, ax = plt.subplots()", "ax.plot(losses)"]]
)
def test_cells_with_no_call_of_show_give_two_finished_figures(first_figure, monkeypatch):
    codes = [*first_figure, "plt.scatter([1], [2])"]
    own_cells = [f"# Your program: {index}\n{code}" for index, code in enumerate(codes)]
    shown = []

    def show():
        shown.append((len(plt.gca().lines), len(plt.gca().collections)))
        plt.close("all")

    monkeypatch.setattr(plt, "show", show)
    start_student(make_cells(*own_cells)).run_cell(REPORT)
    files = read_submitted_files()
    assert files[".html"].count(b"<img") == 3
    shown.clear()
    exec(files[".py"], {})
    assert shown == [(1, 0), (1, 0), (0, 1)]


def test_a_split_plots_cell_gives_the_same_figure():
    cells = make_cells()
    start_student(cells).run_cell(REPORT)
    expected = read_submitted_files()[".png"]
    first_half, second_half = re.split("(?m)^(?=first_row)", cells.pop())
    start_student([*cells, first_half, f"# Your program: more\n{second_half}"]).run_cell(REPORT)
    files = read_submitted_files()
    assert files[".png"] == expected and files[".html"].count(b"<img") == 1
    assert b"# Your program: more" in files[".py"]


@pytest.mark.parametrize("value", ["np.c_[X_train, np.ones(20)]", "standardize(X_train)"])
def test_a_later_cell_may_change_the_training_set(value):
    cells = make_cells(f"# Your program: mine\nX_train = {value}")
    cells.insert(3, "%check data")
    student = start_student(cells)
    message = student.run_cell(REPORT)
    assert message.startswith("Written") and "Note" not in message
    student.run_cell(lesson.make_settings(epochs=5, query=(55, 555)))
    assert re.findall("Note: (.*?),", student.run_cell(REPORT)) == ["query has x2 = 555"]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "line, expected",
    [
        ("", r"(?!.*Note)Written"),
        ("X_train[:, 1] = 0.1", "No report.*Feature x2 of X_train must vary.*Fix the data in 1.2"),
        ("X_train[:, 0] = 4", "No report.*Feature x1 of X_train must vary"),
        ("X_train[:, 0] /= 10", "Written.*\nNote: query has x1 = 55, outside your data's range"),
    ],
)
def test_the_check_of_the_data_is_repeated_on_the_program(line, expected):
    cells = make_cells(f"{lesson.get_source(STORED, 'make-points')}\n{line}")
    cells.insert(3, "%check data")
    student = start_student([*cells, "X_train = None"])  # Scratch work changes nothing.
    message = student.run_cell(REPORT).partition("\n\n")[2]
    assert re.match(expected, message, re.DOTALL), message
    assert b"Note:" not in read_submitted_files().get(".html", b"")


def test_a_learning_rate_that_is_changed_in_another_cell():
    student = start_student([*make_cells(), "rate = 0.001"])
    first, second = student.run_cell(lesson.get_source(STORED, "question-2")).splitlines()
    assert "rate 0.001," in first and f"{student.namespace['losses'][-1]:.4g}" not in first
    assert "rate 0.0001," in second
    assert "rate is 0.001 in the notebook, but 0.01 in your program" in student.run_cell(REPORT)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "bodies, settings, cause",
    [
        ({"step": E + "print(e)\nreturn w - rate * e * x, b - rate * e"}, {"epochs": 200}, "print"),
        ({"step": E + "return w - rate * e * x, b"}, {}, r"step\(.*-0.973106.*Fix step"),
        ({"accuracy": "return 1.0"}, {}, r"accuracy\(.*Fix accuracy"),
        ({"loss": CORRECT_FORMS["in place"]["loss"]}, {"rate": 50}, "loss is nan.*1.4"),
    ],
)
def test_a_faulty_program_gives_no_report(bodies, settings, cause):
    message = start_student(make_cells(bodies=bodies, **settings)).run_cell(REPORT)
    assert re.match(f"(?s)No report was written.*{cause}", message) and not read_submitted_files()


@pytest.mark.parametrize(
    "results",
    [
        {"probability": "0.5", "loss": "0.5", "step": "w, b"},
        {"fit": "[([0, 0], 0)] * 2, [0.5] * 2", "accuracy": "0.5"},
    ],
)
def test_unfinished_work_can_be_handed_in_as_the_table_says(results):
    assert all(f"`{result}`" in lesson.get_source(STORED, "model") for result in results.values())
    bodies = {name: f"return {result}" for name, result in results.items()}
    cells = lesson.get_cells_between(STORED, "opening", "report")
    student = start_student([])
    for cell in cells:
        code = re.sub("%check (?!settings|data).*", "", replace_bodies(cell.source, **bodies))
        output = student.run_cell(code)
        assert student.error is None, output
    assert student.run_cell(REPORT).startswith("Written")


@pytest.mark.parametrize(
    "name, body, symptom",
    [
        ("probability", "print(sigmoid(w @ x + b))", "It returned None"),
        ("probability", "return 1 / (1 + math.exp(-w @ x - b))", "name 'math' is not defined"),
        ("probability", "return 1 / (1 + e ** -(w @ x + b))", "name 'e' is not defined"),
        ("probability", "return 1 / (1 + np.e ^ -(w @ x + b))", "bitwise_xor"),
        ("probability", "return 1 / (1 + 2.718 ^ -float(w @ x + b))", "for ^"),
        ("probability", "return sigmoid(w[1] * x[0] + w[2] * x[1])", "index 2 is out of bounds"),
        ("probability", "return\u3000sigmoid(w @ x + b)", "invalid non-printable character U+3000"),
        ("step", "return w，b", "invalid character '，'"),
        ("probability", "z = 1\n  return z", "IndentationError"),
        ("loss", "return np.mean(np.logaddexp(0, z) - y * z)", "is not defined"),
        ("loss", "return np.mean(y_train)", "It reads the global variable"),
        ("loss", "z = w * X + b\nreturn np.mean(y * z)", "could not be broadcast"),
        ("loss", "z = w @ X + b", "matmul"),
        ("loss", A + "return -np.ln(a)", "no attribute 'ln'"),
        ("loss", A + "import math\nreturn -math.log(a)", "converted to Python scalars"),
        ("loss", A + "if y == 1:\n    return -np.log(a)", "truth value of an array"),
        ("step", E + "return w - rate * (e @ x), b - rate * e", "matmul"),
        ("step", E + "return w - rate(e) * x, b - rate(e)", "is not callable"),
    ],
)
def test_what_a_common_mistake_shows_is_in_the_table(name, body, symptom):
    cells = make_cells()[:7]
    (cell,) = [cell for cell in cells if f"def {name}(" in cell]
    assert symptom in start_student(cells).run_cell(replace_bodies(cell, **{name: body}))
    assert f"`{symptom}`" in lesson.get_source(STORED, "model")


def test_the_other_rows_of_the_table():
    cell = lesson.get_source(STORED, "mean-loss")
    assert "`%check` not found" in Student().run_cell(f"import numpy as np\n{cell}")
    student = start_student(make_cells()[:5])
    assert "SyntaxError" in student.run_cell(f"# A note\n{REPORT}")
    assert "'return' outside function" in student.run_cell(cell.replace("    return", "return"))
    assert student.run_cell(cell.replace("%check", "    %check")) == ""
    student.run_cells(make_cells()[:7])
    body = E + "w = w - rate * e * x\nreturn w, b - rate * (probability(w, b, x) - y)"
    failure = student.run_cell(replace_bodies(lesson.get_source(STORED, "step"), step=body))
    (w, b), (expected_w, expected_b) = map(eval, re.findall(r"(?m)^It .*? (\(.*)", failure))
    assert w == expected_w and 0 < abs(b - expected_b) < 0.05
    assert "the correct `w`, but a slightly wrong `b`" in lesson.get_source(STORED, "model")
    for result, ratio in [("np.log(p).sum()", 3), ("np.log(p + 1e-4).mean()", 0.9997)]:
        body = A + f"p = np.where(y == 1, a, 1 - a)\nreturn -{result}"
        failure = student.run_cell(replace_bodies(cell, loss=body))
        actual, expected = map(float, re.findall(r"(?m)^It .* ([\d.]+)$", failure))
        assert actual / expected == approx(ratio, abs=1e-4)


def test_the_text_works_out_each_first_case(edition):
    def get_numbers(cell_id):
        text = lesson.get_source(lesson.read_notebook(edition), cell_id).replace("−", "-")
        (line,) = re.findall("(?m)^(?:Try it on paper|手算一下).*", text)
        return [float(n) for n in re.findall(r"-?\d+(?:\.\d+)?", line) if n not in ("1.3", "1.4")]

    names = ["probability", "loss", "step", "accuracy"]
    probability, loss, step, accuracy = (CHECKS[name].make_cases({})[0] for name in names)
    assert get_numbers("model") == approx([2, -1, -1, 3, 4, 1, probability.expected], abs=5e-4)
    w, b, X, y = map(np.array, loss.arguments.values())
    z = X @ w + b
    losses = np.log(1 + np.exp(np.where(y, -z, z)))
    assert get_numbers("loss") == approx([*X.flat, *z, *y, *losses, loss.expected], abs=5e-4)
    expected = [1, 0.1, probability.expected - 1, *np.append(*step.expected)]
    assert get_numbers("gradient") == approx(expected, abs=5e-4)
    assert get_numbers("answer") == approx([*(z >= 0).astype(int), accuracy.expected], abs=5e-4)
    assert accuracy.arguments == loss.arguments


@pytest.mark.parametrize("number", range(1, 6))
def test_each_exercise_is_unanswered_and_its_shown_answer_passes(number):
    student = start_student(["import numpy as np"])
    assert student.run_cell(lesson.get_source(STORED, f"exercise-{number}")) == "Not answered yet."
    (answer,) = PYTHON_CODE_BLOCK.findall(lesson.get_source(STORED, f"task-{number}"))
    assert student.run_cell(answer).startswith("Correct!")
