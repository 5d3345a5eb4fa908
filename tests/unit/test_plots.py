"""What the plots show."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from numpy.testing import assert_allclose, assert_array_equal

from linclf import Model, example_data, plot_boundary, plot_data, plot_history, plot_loss, train
from tests.figures import get_axis_labels, get_curves, get_markers, make_pixel_reader
from tools.oracles import REFERENCE_OPTIONS, compute_log_loss
from tools.synthetic_data import make_noisy_data

X, y = example_data()
MODEL = train(X, y, epochs=40)


def get_notes(ax):
    return " ".join(text.get_text() for text in ax.texts)


def test_markers_legend_and_limits():
    ax = plot_boundary(MODEL, X, y, points=[[55, 55], [300, -80]])
    assert_array_equal(get_markers(ax, "o"), X[:10])
    assert_array_equal(get_markers(ax, "s"), X[10:])
    assert_array_equal(get_markers(ax, "^"), [[55, 55], [300, -80]])
    labels = [text.get_text() for text in ax.get_legend().get_texts()]
    assert labels == ["class 0", "class 1", "new point", "boundary"]
    ax.plot(0, 0)  # What the user adds inside the view leaves it alone.
    assert ax.dataLim.bounds[:2] == (0, -80)
    assert 300 < ax.get_xlim()[1] < 330 and -120 < ax.get_ylim()[0] < -80


@pytest.mark.parametrize("w, b", [([1, 2], -150), ([1, 0], -50), ([0, -3], 90), ([1, 1e-14], -50)])
def test_the_line_is_where_the_probability_is_a_half(w, b):
    model = Model(w, b)
    ax = plot_boundary(model, X, y)
    (line,) = get_curves(ax)
    assert_allclose(model.probability(line), 0.5, atol=1e-11)
    ends = ax.transLimits.transform(line[[0, -1]])  # The view runs from 0 to 1.
    assert abs(ends - 0.5).max(axis=1) == pytest.approx([0.5, 0.5])
    assert np.linalg.norm(ends[0] - ends[1]) > 0.9


def test_shading_is_blue_then_orange_and_darker_when_more_confident():
    read_pixel = make_pixel_reader(plot_boundary(Model([0.1, 0], -5), X, y))
    far0, near0, near1, far1 = (read_pixel([x, 12]) for x in (10, 49, 51, 95))
    assert far0[2] > far0[0] and near0[2] > near0[0] and near1[0] > near1[2] and far1[0] > far1[2]
    assert far0.sum() < near0.sum() and far1.sum() < near1.sum()


def test_the_shade_changes_at_each_integer_logit_up_to_three():
    read_pixel = make_pixel_reader(plot_boundary(Model([0.1, 0], -5), X, y))
    logits = np.arange(-3.75, 4.5, 0.5)
    colors = [read_pixel([50 + 10 * z, -8]).tolist() for z in logits]
    changes = [z + 0.25 for z, here, after in zip(logits, colors, colors[1:]) if here != after]
    assert changes == [-3, -2, -1, 0, 1, 2, 3]
    brightness = np.sum(colors[:16:2], axis=1)
    assert (np.diff(brightness[:4]) > 0).all() and (np.diff(brightness[4:]) < 0).all()


def test_the_axes_have_the_correct_labels():
    assert get_axis_labels(plot_boundary(MODEL, X, y)) == ("x1", "x2")
    assert get_axis_labels(plot_loss(MODEL, X, y)) == ("epoch", "loss")


def test_class_0_is_blue_and_class_1_is_orange():
    read_pixel = make_pixel_reader(plot_data(X, y))
    circle, square = read_pixel(X[0]), read_pixel(X[10])
    assert circle[2] > circle[0] + 100 and square[0] > square[2] + 100


@pytest.mark.parametrize("before", [True, False])
@pytest.mark.parametrize("scales", [{"xscale": "log"}, {"xscale": "log", "yscale": "log"}])
def test_the_line_and_the_shading_are_true_on_a_log_scale(scales, before):
    model, ax = Model([0.01, 0.02], -9), plt.subplots()[1]
    points = np.geomspace([1, 1], [500_000, 5_000], 49)
    ax.set(**scales if before else {})
    plot_boundary(model, points, model.predict(points), ax=ax).set(**scales)
    assert 0.1 < ax.get_xlim()[0] < 1 and (ax.get_ylim()[0] > 0.1 or "yscale" not in scales)
    ax.get_legend().remove()
    for line in ax.lines:
        line.set_marker("")
    read_pixel = make_pixel_reader(ax)
    for x1 in points[[4, 13, 21, 23], 0]:
        x2 = (900 - x1) / 2
        below, above = read_pixel([x1, x2 - 90]), read_pixel([x1, x2 + 180])
        assert below[2] > below[0] and above[0] > above[2]
        assert min(read_pixel([x1, x2], offset).max() for offset in (-1, 0, 1)) < 100  # The line.


def test_many_points_are_small_but_their_legend_markers_are_not():
    ax = plot_data(*make_noisy_data(20_000, 2))
    assert ax.lines[0].get_markersize() < 2 < 5 < ax.get_legend().get_lines()[0].get_markersize()


def test_the_legend_keeps_what_the_user_drew():
    ax = plt.subplots()[1]
    ax.scatter([50], [50], label="mine")
    ax.plot([0, 1], [0, 1])
    legend = plot_data(X, y, ax=plot_data(X, y, ax=ax)).get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["mine", "class 0", "class 1"]


@pytest.mark.parametrize(
    "w, b, note", [([0, 0], 0, "w = 0"), ([0, 0], 2, "w = 0"), ([1, 1], 900, "outside the view")]
)
def test_a_missing_line_is_explained(w, b, note):
    for plot in (plot_boundary, plot_history):
        ax = plot(Model(w, b), X, y)
        assert not get_curves(ax) and note in get_notes(ax)


def test_history_draws_20_evenly_spaced_boundaries():
    ax = plot_history(MODEL, X, y)
    assert len(get_curves(ax)) == 20 and not get_notes(ax)
    for epoch, ends in zip(range(2, 41, 2), get_curves(ax)):
        assert_allclose(MODEL.at(epoch).probability(ends), 0.5)
    brightness = [np.dot(to_rgb(line.get_color()), [0.21, 0.72, 0.07]) for line in ax.lines[2:]]
    assert (np.diff(brightness) < 0).all()
    bar = ax.figure.axes[1]
    assert bar.get_ylabel() == "epoch" and bar.get_ylim() == (0, 40)
    read_pixel = make_pixel_reader(bar)
    for epoch, line in list(zip(range(2, 41, 2), ax.lines[2:]))[:-1]:
        assert read_pixel([0.5, epoch]) / 255 == pytest.approx(to_rgb(line.get_color()), abs=0.03)


def test_far_boundaries_do_not_stretch_the_view():
    ax, data = plot_history(train(X, y, **REFERENCE_OPTIONS), X, y), plot_data(X, y)
    assert ax.axis() == data.axis()
    assert f"{20 - len(get_curves(ax))} of 20" in get_notes(ax)


def test_one_feature_gives_the_s_curve():
    model = train(X[:, 0], y, epochs=3)
    ax = plot_boundary(model, X[:, 0], y, points=50)
    curve, line = get_curves(ax)
    assert_allclose(curve[:, 1], 1 / (1 + np.exp(-model.w * curve[:, 0] - model.b)))
    assert_allclose(line[:, 0], -model.b / model.w[0])
    assert_array_equal(get_markers(ax, "s"), np.column_stack([X[10:, 0], np.ones(10)]))
    assert_allclose(get_markers(ax, "^"), [[50, model.probability(50)]])
    assert len(get_curves(plot_history(model, X[:, 0], y))) == 3


def test_labels_show_alike_and_the_axis_names_the_second():
    ax = plot_data(X[:, 0], y + 1)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["class 1", "class 2"]
    assert "2" in ax.get_ylabel() and "1" not in ax.get_ylabel()


def test_the_loss_gets_a_log_scale_only_if_it_changes_a_hundredfold():
    for rate, scale in [(0.1, "linear"), (3, "log")]:
        ax = plot_loss(train(X, y, rate=rate, epochs=40), X, y)
        losses = ax.lines[0].get_ydata()
        assert ax.get_yscale() == scale and (max(losses) > 100 * min(losses)) == (scale == "log")


def test_three_features_have_a_loss_plot_only():
    X, y = make_noisy_data(60, 3)
    model = train(X, y, epochs=1_500)
    for plot in (plot_boundary, plot_history):
        with pytest.raises(ValueError, match="got 3.*plot_loss"):
            plot(model, X, y)
    (curve,) = get_curves(plot_loss(model, X, y))
    assert curve[0, 0] == 0 and curve[-1, 0] == 1_500
    rows = model.history[curve[:, 0].astype(int)]
    assert_allclose(curve[:, 1], [compute_log_loss(X, y, row[:-1], row[-1]) for row in rows])


def test_plots_use_the_given_axes_and_change_no_setting(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: pytest.fail("show was called"))
    settings, (_, axes) = dict(plt.rcParams), plt.subplots(1, 4)
    assert plot_data(X, y, ax=axes[0]) is axes[0]
    for plot, ax in zip((plot_boundary, plot_history, plot_loss), axes[1:]):
        assert plot(MODEL, X, y, ax=ax) is ax
    assert len(plt.get_fignums()) == 1 and dict(plt.rcParams) == settings
