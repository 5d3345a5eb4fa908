"""Each plot of the lesson shows what its labels say. The expected values are computed here."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from pytest import approx

import linclf
from tests.figures import (
    get_axis_labels,
    get_curves,
    get_markers,
    get_points_by_label,
    get_region_classes,
)
from tools import lesson
from tools.oracles import (
    compute_log_loss,
    compute_minimum_loss,
    run_textbook_sgd,
)

STORED = lesson.read_notebook()


@pytest.fixture
def run_cells(namespace):
    """Run some cells, after the program's functions. Return the last figure's axes."""
    exec(lesson.make_program(STORED).partition("def unscale_parameters")[0], namespace)

    def run_cells(*cells):
        for cell in cells:
            exec(lesson.get_source(STORED, cell), namespace)
        return plt.gcf().axes

    return run_cells


def assert_points(ax, X, y):
    assert get_markers(ax, "o") == approx(X[y == 0]) and get_markers(ax, "s") == approx(X[y == 1])


def assert_on_line(points, w, b):
    assert np.ptp(points) > 0 and points @ w + b == approx(0 * points[:, 0], abs=1e-6)


def test_the_sigmoid(run_cells):
    (ax,) = run_cells("show-sigmoid")
    z, a = get_curves(ax)[0].T
    assert a == approx(1 / (1 + np.exp(-z))) and get_markers(ax, "o").tolist() == [[0, 0.5]]
    assert get_axis_labels(ax) == ("logit z", "probability a")


def test_the_guess_and_one_step(run_cells, namespace):
    X, y = namespace["X_std"], namespace["y_train"]
    (ax,) = run_cells("guess")
    assert_points(ax, X, y)
    assert f"{np.sum((X[:, 0] >= X[:, 1]) == y)} of 20 correct" in ax.get_title()
    before, after = run_cells("worked-step")
    worst = np.argmax((X[:, 0] - X[:, 1]) * (1 - 2 * y))
    lines = ([1, -1], 0), run_textbook_sgd(X[[worst]], y[[worst]], 0.5, 1, [1, -1, 0])
    for ax, (w, b), title in zip([before, after], lines, ["Before", "After your step"]):
        assert_on_line(get_points_by_label(ax)["boundary"], w, b)
        assert ax.lines[-1].get_xydata() == approx(X[[worst]])
        assert ax.get_title().startswith(f"{title}: a = {linclf.sigmoid(X[worst] @ w + b):.2f}")


def test_the_animation_steps_on_the_ringed_point(run_cells, namespace, monkeypatch):
    frames = []

    def record_frame(figure, renderer):
        (ax,) = figure.axes
        rings = [line.get_xydata() for line in ax.lines if line.get_fillstyle() == "none"]
        frames.append((get_points_by_label(ax)["boundary"], rings, ax.get_title()))

    monkeypatch.setattr(plt.Figure, "draw", record_frame)
    run_cells("guess", "animation")
    X, y, (w, b) = namespace["X_std"], namespace["y_train"], ([1, -1], 0)
    assert [len(rings) for _, rings, _ in frames] == [1] * 12 + [0]
    for number, (line, rings, title) in enumerate(frames):
        assert_on_line(line, w, b)
        assert title == f"After step {number} of 12: {np.sum((X @ w + b >= 0) == y)} of 20 correct"
        for ring in rings:
            w, b = run_textbook_sgd(ring, y[(X == ring).all(axis=1)], 0.4, 1, [*w, b])


@pytest.mark.parametrize("ranges", [((0, 48), (52, 100)), ((60, 90), (-5, 20))])
def test_the_submitted_figure(ranges, namespace):
    exec(lesson.make_program(STORED, range_0=ranges[0], range_1=ranges[1], epochs=5), namespace)
    data_ax, history_ax, result_ax, loss_ax = namespace["figure"].axes
    assert [get_axis_labels(ax) for ax in (data_ax, history_ax, result_ax)] == [("x1", "x2")] * 3
    assert get_axis_labels(loss_ax) == ("epoch", "loss")
    assert get_curves(loss_ax)[0].tolist() == [
        list(pair) for pair in enumerate(namespace["losses"])
    ]
    assert data_ax.axis() == history_ax.axis() == result_ax.axis()


def test_the_four_plots_of_the_reference_run(run_cells, namespace):
    data, history, final, query, _color_bar = run_cells("reference")
    w, b = namespace["reference"].w, namespace["reference"].b
    for ax in [data, history, final, query]:
        assert_points(ax, *linclf.example_data())
    assert history.get_title() == "The 20 decision boundaries"
    assert 18 <= len(get_curves(history)) <= 20  # The two chaotic ones can lie outside the view.
    for ax in [history, final, query]:
        assert_on_line(get_curves(ax)[-1], w, b)
    assert get_markers(query, "^").tolist() == [[55, 55]] and query.get_title() == "The query"


def test_the_start_of_the_reference_run(run_cells, namespace):
    reference = namespace["reference"] = linclf.train(*linclf.example_data(), epochs=3_000)
    namespace["X20"], namespace["y20"] = linclf.example_data()
    _, w1_ax, b_ax = run_cells("early")
    for ax, name, column in [(w1_ax, "w1", 0), (b_ax, "b", 2)]:
        assert get_axis_labels(ax) == ("epoch", name) and ax.get_title().startswith(name)
        assert get_curves(ax)[0][:, 1] == approx(reference.history[:, column])


def test_the_contours_of_the_loss(run_cells, namespace):
    y = linclf.make_clusters(50, gap=-40, seed=3)[1]
    for ax, feature, model in zip(
        run_cells("draw-descent", "maps"), ["raw", "standard"], ["raw_model", "standard_model"]
    ):
        x = namespace[f"x_{feature}"][:, None]
        assert get_axis_labels(ax) == ("w", "b") and ax.get_title().lower().startswith(feature)
        assert get_markers(ax, ".") == approx(namespace[model].history)
        assert get_markers(ax, "s") == approx(namespace[model].history[:1])
        ((w, b),) = get_markers(ax, "*")
        assert compute_log_loss(x, y, [w], b) == approx(compute_minimum_loss(x, y))
        contour = np.concatenate([path.vertices for path in ax.collections[0].get_paths()[:1]])
        assert [compute_log_loss(x, y, [w], b) for w, b in contour] == approx(
            [0.55] * len(contour), abs=0.02
        )


def test_the_curves_of_three_learning_rates(run_cells, namespace):
    per_sample, batch = run_cells("batch", "three-rates")
    X, y = namespace["X_overlap"], namespace["y_overlap"]
    assert [per_sample.get_title(), batch.get_title()] == ["Per sample (SGD)", "Batch"]
    for rate in (0.0001, 0.03, 10):
        first_epochs = [
            (per_sample, run_textbook_sgd(X, y, rate, 1, [0, 0, 0], np.random.default_rng(0))),
            (batch, (rate * (y - 0.5) @ X / 100, rate * np.mean(y - 0.5))),
        ]
        for ax, line in first_epochs:
            assert get_axis_labels(ax) == ("epoch", "loss (log scale)") and ax.get_yscale() == "log"
            assert get_points_by_label(ax)[f"rate {rate}"][1] == approx(
                [1, compute_log_loss(X, y, *line)], 1e-4
            )


def test_the_200_boundaries(run_cells, namespace):
    namespace["X20"], namespace["y20"] = linclf.example_data()
    (ax,) = run_cells("redrawn")
    lines = get_curves(ax)[-200:]
    for line, model in zip(lines, namespace["models"], strict=True):
        assert_on_line(line, model.w, model.b)
    class_0_count = sum(np.interp(55, *line.T) > 55 for line in lines)
    assert ax.get_title().startswith(f"{class_0_count} of 200") and get_markers(
        ax, "^"
    ).tolist() == [[55, 55]]


def test_the_curved_boundary(run_cells, namespace):
    run_cells("batch", "powers", "draw-fit")
    ax = plt.subplots()[1]
    training, validation = namespace["draw_fit"](ax, degree=2)
    assert_points(ax, namespace["X_xor"], namespace["y_xor"])
    assert ax.get_title().endswith(f"training {training:.0%}, validation {validation:.0%}")
    assert get_region_classes(ax, [(0.7, 0.7), (-0.7, 0.7), (-0.7, -0.7), (0.7, -0.7)]) == [
        0,
        1,
        0,
        1,
    ]


@pytest.mark.parametrize(
    "gap, rate, epoch, standardize", [(-40, 0.03, 2, True), (-70, 0.0002, 7, False)]
)
def test_the_playground_follows_each_slider(gap, rate, epoch, standardize, run_cells, namespace):
    run_cells("playground")
    namespace["show_playground"](gap, rate, epoch, standardize)
    left, right = plt.gcf().axes
    X, y = linclf.make_clusters(50, gap=gap, seed=4)
    mean, std = (X.mean(axis=0), X.std(axis=0)) if standardize else (0, 1)
    w, b = run_textbook_sgd((X - mean) / std, y, rate, epoch, [0, 0, 0], np.random.default_rng(0))
    loss = compute_log_loss((X - mean) / std, y, w, b)
    assert_points(left, X, y)
    assert_on_line((get_points_by_label(left)["boundary"] - mean) / std, w, b)
    assert get_axis_labels(right) == ("epoch", "loss") and get_curves(right)[0][epoch, 1] == approx(
        loss
    )
    assert get_markers(right, "o")[0] == approx([epoch, loss])
    assert re.findall(r"\d\.\d+", right.get_title()) == [
        f"{loss:.2f}",
        f"{compute_minimum_loss(X, y):.2f}",
    ]


def test_the_students_own_table(run_cells, namespace):
    exec(lesson.get_code_between(STORED, "judge", "task-1"), namespace)
    (ax,) = plt.gcf().axes
    arguments = eval(lesson.get_source(STORED, "own-data"), {"show_my_data": dict})
    assert_points(ax, np.array(arguments["X"]), np.array(arguments["y"]) == "yes")
    assert get_markers(ax, "^").tolist() == [arguments["point"]]
