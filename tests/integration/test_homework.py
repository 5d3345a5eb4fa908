"""Part 1 stays true, whatever numbers the teacher gives."""

import re
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

import linclf
from teacher.disclosure import PYTHON_CODE_BLOCK
from tests.figures import get_points_by_label
from tests.solutions import CORRECT_FORMS, replace_bodies
from tools import lesson
from tools.oracles import compute_log_loss, compute_minimum_loss, run_textbook_sgd
from tools.synthetic_data import make_noisy_data

STORED = lesson.read_notebook()
TASKS = {  # The settings, and the class that the query clearly has.
    "classic": ({}, 1),
    "50 each": ({"n_per_class": 50, "query": (30, 40), "epochs": 30}, 0),
    "0 to 1": ({"range_0": (0, 0.48), "range_1": (0.52, 1), "query": (0.7, 0.8)}, 1),
    "2 each, swapped": ({"n_per_class": 2, "range_0": (200, 300), "range_1": (-50, 60)}, 1),
    "far query": ({"seed": 2023012345, "range_0": (0.003, 0.004), "range_1": (0.001, 0.002)}, 0),
    "overlap": ({"range_0": (1000, 1006), "range_1": (1004, 1010), "query": (1001, 1001)}, 0),
}


def is_step_as_on_paper(output):
    """Assert the printed equations. Return whether the student's step matches the other lines."""
    equations = re.findall(r"(?m)^(?:z|error) += (.*) = (.*)", output)
    updates = re.findall(r"(?m)^(?:w1|w2|b) += ([^=]*) Your step gave (.*)", output)
    assert (len(equations), len(updates)) == (2, 3)
    for expression, result in equations:
        assert eval(expression) == approx(float(result), abs=0.003)
    return all(eval(paper) == approx(float(actual), abs=0.003) for paper, actual in updates)


@pytest.mark.parametrize("task", TASKS)
def test_part_1(task, namespace, skip_rendering, capsys):
    overrides, query_class = TASKS[task]
    settings = lesson.DEFAULT_SETTINGS | overrides
    exec(
        lesson.get_source(STORED, "libraries") + "\n" + lesson.make_settings(**overrides), namespace
    )
    for start_id, stop_id in [("check-settings", "animation"), ("epochs", "report")]:
        exec(lesson.get_code_between(STORED, start_id, stop_id), namespace)
    output = capsys.readouterr().out
    X, y, X_test, y_test = (namespace[name] for name in ["X_train", "y_train", "X_test", "y_test"])
    assert len(y) == 2 * settings["n_per_class"]
    for points, labels in [(X, y), (X_test, y_test)]:
        for label in (0, 1):
            low, high = settings[f"range_{label}"]
            assert low <= points[labels == label].min() and points[labels == label].max() <= high
    assert np.loadtxt(output.splitlines()[3:7]) == approx(np.column_stack([X, y])[:4], rel=1e-4)
    assert is_step_as_on_paper(output)

    mean, std, seed, epochs = X.mean(axis=0), X.std(axis=0), settings["seed"], settings["epochs"]
    X_std, order = (X - mean) / std, np.random.default_rng(seed).permutation(len(y))

    def run_oracle(rate, epochs, row_count=None):
        rows = order[:row_count]
        return run_textbook_sgd(X_std[rows], y[rows], rate, epochs, [0, 0, 0])

    w, b = run_oracle(0.01, epochs)
    assert f"{epochs} epochs at learning rate 0.01, shuffled by seed {seed}" in output
    assert f"The final loss is {compute_log_loss(X_std, y, w, b):.4g}\n" in output
    for rate in (0.01, 0.001):
        loss = compute_log_loss(X_std, y, *run_oracle(rate, epochs))
        assert f"rate {rate}, after {epochs} epochs, the loss is {loss:.4g}\n" in output
    assert namespace["rate"] == 0.01
    z = eval(re.search("Decision boundary: (.*) = 0", output)[1], dict(zip(["x1", "x2"], X_test.T)))
    assert z == approx((X_test - mean) / std @ w + b, abs=0.02)
    test_accuracy = float(re.search(r"Test accuracy: ([\d.]+)%", output)[1])
    assert 85 < test_accuracy == approx(100 * np.mean((z >= 0) == y_test), abs=0.3)
    assert f"Training accuracy: {np.mean((X_std @ w + b >= 0) == y):.2%}" in output
    assert re.search(rf"For {re.escape(str(settings['query']))}, .* class {query_class}\n", output)

    plotted = {}
    for ax in namespace["figure"].axes[:3]:
        plotted |= get_points_by_label(ax)
        assert plotted["class 0"] == approx(X[y == 0]) and plotted["class 1"] == approx(X[y == 1])
    assert plotted["query"].tolist() == [list(settings["query"])]
    boundaries = {
        "first step": run_oracle(0.01, 1, row_count=1),
        "one epoch": run_oracle(0.01, 1),
        "the end": (w, b),
        "decision boundary": (w, b),
    }
    for label, (w, b) in boundaries.items():
        assert (plotted[label] - mean) / std @ w + b == approx([0, 0], abs=1e-6)


@pytest.mark.parametrize(
    "bodies",
    [
        {"step": "e = int(w @ x + b >= 0) - y; return w - rate * e * x, b - rate * e"},
        {"probability": "return (1 + np.tanh(w @ x + b)) / 2"},
    ],
)
def test_the_worked_step_stays_true_with_another_rule(bodies, namespace, skip_rendering, capsys):
    exec(lesson.make_program(STORED, epochs=1).partition("def shuffle_indices")[0], namespace)
    exec(replace_bodies(lesson.get_code_between(STORED, "model", "loop"), **bodies), namespace)
    assert not is_step_as_on_paper(capsys.readouterr().out)


@pytest.mark.parametrize("guess", ["w=[0, 0], b=0", "w=[-2, -1], b=-30", "w=[2, 1], b=30"])
def test_the_worked_step_is_true_for_any_guess(guess, namespace, skip_rendering, capsys):
    exec(lesson.make_program(STORED, epochs=1).partition("def shuffle_indices")[0], namespace)
    exec(
        lesson.get_code_between(STORED, "model", "loop").replace("w=[1, -1], b=0", guess), namespace
    )
    assert is_step_as_on_paper(capsys.readouterr().out)


def test_the_loss_stays_true_at_a_huge_learning_rate(namespace, skip_rendering):
    exec(lesson.make_program(STORED, rate=50, range_0=(0, 70), range_1=(30, 100)), namespace)
    data = namespace["X_std"], namespace["y_train"]
    expected = [compute_log_loss(*data, *parameters) for parameters in namespace["history"]]
    assert namespace["loss_ax"].lines[0].get_ydata() == approx(expected) and max(expected) > 3


def test_the_epoch_tick_labels_do_not_overlap(namespace, skip_rendering):
    exec(lesson.make_program(STORED, n_per_class=2, epochs=1), namespace)
    namespace["losses"] = np.geomspace(0.7, 0.0001, 20_001)
    exec(lesson.get_source(STORED, "plots"), namespace)
    namespace["figure"].get_layout_engine().execute(namespace["figure"])
    labels = namespace["loss_ax"].get_xticklabels()
    boxes = [label.get_window_extent() for label in labels]
    assert "10000" in [label.get_text() for label in labels]
    assert all(left.x1 < right.x0 for left, right in zip(boxes, boxes[1:]))


def test_the_program_runs_alone_also_with_chinese_titles(tmp_path):
    program = lesson.make_program(STORED, query=(30, 40))
    assert "linclf" not in program and not re.search("assert|__file__|sys|savefig", program)
    program = program.replace("The points", "数据点").replace('xlabel="x1"', 'xlabel="密度 $x_1$"')
    show_stub = (
        "import matplotlib.pyplot as p\np.show = lambda: p.gcf().canvas.draw() or print('Shown')"
    )
    (tmp_path / "mine.py").write_text(f"{show_stub}\n{program}")
    command = [sys.executable, "-W", "error", "mine.py"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.stderr == ""
    *_, prediction, last_line = run.stdout.splitlines()
    assert "(30, 40)" in prediction and prediction.endswith("class 0") and last_line == "Shown"


@pytest.mark.parametrize(
    "name, weights", [("Hiragino Sans GB", [300, 600]), ("WenQuanYi Zen Hei", [500])]
)
def test_the_programs_plot_logs_no_font_warning(name, weights, install_fonts, namespace, caplog):
    install_fonts(name, weights)
    exec(lesson.make_program(STORED, epochs=1), namespace)
    namespace["figure"].canvas.draw()
    assert caplog.messages == []


def test_the_program_has_about_100_lines_in_cells_with_unique_titles(edition):
    notebook = lesson.read_notebook(edition)
    assert len(re.findall(r"(?m)^ *[^#\s]", lesson.make_program(notebook))) <= 101
    cells = lesson.get_tagged_cells(notebook, "classifier")
    titles = [cell.source.splitlines()[0] for cell in cells]
    assert len(set(titles)) == len(titles)
    assert all(title.startswith(("# Your program", "# 你的程序")) for title in titles)


def test_at_most_70_lines_are_collapsed_and_they_define_only_their_functions(namespace):
    collapsed = [cell.source for cell in STORED.cells if cell.metadata.get("jupyter")]
    assert sum(len(source.splitlines()) for source in collapsed) <= 70
    top_level = [line for source in collapsed for line in re.findall(r"(?m)^\w.*", source)]
    assert all(re.match(r"(def )?\w+\(", line) for line in top_level) and len(top_level) == 4


def test_the_first_cell_rejects_an_old_python_before_any_import(monkeypatch):
    monkeypatch.setitem(sys.modules, "assignment", None)
    with monkeypatch.context() as patch, pytest.raises(RuntimeError, match="3.15.*README.md"):
        patch.setattr(sys, "version_info", (3, 13, 9))
        exec(lesson.get_code_between(STORED, "setup", "opening"), {})


@pytest.mark.parametrize(
    "module, hint",
    [("linclf", "beside the"), ("assignment", "beside the"), ("matplotlib.pyplot", "%pip")],
)
def test_the_first_cell_names_a_missing_module(module, hint, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ModuleNotFoundError, match=f"{module} is missing.*{hint}"):
        exec(lesson.get_code_between(STORED, "setup", "opening"), {})


@pytest.mark.parametrize(
    "code, message", [("seed = 0123", "leading zeros"), ("q = （5，5）", "invalid character")]
)
def test_the_syntax_errors_that_the_text_quotes(code, message):
    assert message in lesson.get_source(STORED, "part-1")
    with pytest.raises(SyntaxError, match=message):
        exec(code)


@pytest.mark.parametrize(
    "n, range_0, range_1, query",
    [(500, (0, 90), (10, 100), (30, 30)), (100, (0, 70), (30, 100), (45, 45))],
)
def test_overlapping_classes_come_near_the_minimum(n, range_0, range_1, query, namespace):
    settings = {"n_per_class": n, "range_0": range_0, "range_1": range_1, "query": query}
    exec(lesson.make_program(STORED, **settings, epochs=20).partition("def draw_")[0], namespace)
    minimum = compute_minimum_loss(namespace["X_train"], namespace["y_train"])
    assert namespace["losses"][-1] < minimum + 0.015 and namespace["prediction"] == 0


def test_the_default_learning_rate_beats_no_training_on_a_weak_table(namespace):
    data_cell = "# Your program: the data\nX_train, y_train, y_test = *table, []"
    for seed in range(8):
        namespace["table"] = make_noisy_data(300, 2, seed, strength=0.5)
        program = lesson.make_program(STORED, data_cell, seed=seed, epochs=5)
        exec(program.partition("def accuracy")[0], namespace)
        minimum = compute_minimum_loss(*namespace["table"])
        assert namespace["losses"][-1] < min(np.log(2), minimum + 0.005)


def test_other_correct_code_prints_and_plots_the_same(namespace, skip_rendering, capsys):
    runs = []
    for bodies in ({}, *CORRECT_FORMS.values()):
        exec(replace_bodies(lesson.make_program(STORED, epochs=5), **bodies), namespace)
        assert namespace["history"][0][0].tolist() == [0, 0]
        runs.append((capsys.readouterr().out, get_points_by_label(namespace["history_ax"])))
    (expected_output, expected_points), *other_runs = runs
    for output, points in other_runs:
        assert output == expected_output
        assert all(points[label] == approx(value) for label, value in expected_points.items())


def test_scikit_learn_gives_the_same_probability(namespace, skip_rendering, capsys):
    exec(lesson.make_program(STORED, seed=4), namespace)
    exec(PYTHON_CODE_BLOCK.findall(lesson.get_source(STORED, "scikit-learn"))[0], namespace)
    peer_probability = capsys.readouterr().out.splitlines()[-1].strip("[]")
    assert float(peer_probability) == approx(namespace["a"], abs=1e-7)


@pytest.mark.parametrize("rate, is_favoured", [(0.01, False), (1, True)])
def test_sorted_rows_favour_the_last_class_only_at_a_large_learning_rate(rate, is_favoured):
    assert "favour that class, at a large learning rate" in lesson.get_source(STORED, "epochs")
    X, y = linclf.make_clusters(50, gap=-40, seed=0)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    w, b = run_textbook_sgd(X, y, rate, 200, [0, 0, 0])
    assert y.tolist() == sorted(y) and (np.mean(X @ w + b >= 0) > 0.6) == is_favoured
