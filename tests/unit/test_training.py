"""train against independent solvers, and the properties that any correct result has."""

import random

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

from linclf import example_data, train
from tools.oracles import (
    compute_log_loss,
    compute_minimum_loss,
    run_textbook_sgd,
)
from tools.synthetic_data import make_noisy_data

HOURS = [0.5, 0.75, 1, 1.25, 1.5, 1.75, 1.75, 2, 2.25, 2.5]
HOURS += [2.75, 3, 3.25, 3.5, 4, 4.25, 4.5, 4.75, 5, 5.5]
PASSED = [int(passed) for passed in "00000010101010111111"]
TRANSFORMS = {  # None of these changes the minimum loss.
    "plain": lambda X: X,
    "mixed units": lambda X: X * [1e-9, 1, 1e9],
    "extreme units": lambda X: X * [1e-250, 1e250, 1],
    "offsets": lambda X: X + [2020, -1e6, 1.7e12],
    "constant column": lambda X: np.column_stack([X, np.full(len(X), 0.1)]),
    "duplicate column": lambda X: np.column_stack([X, X[:, 0]]),
    "nearly equal columns": lambda X: X[:, :1] + X * [0, 1e-3, 1e-4],
}


@pytest.mark.parametrize("transform", TRANSFORMS)
def test_defaults_reach_the_minimum_on_rows_sorted_by_class(transform):
    X, y = make_noisy_data(90, 3)
    X, y = X[y.argsort()], np.sort(y)
    transformed = TRANSFORMS[transform](X)
    assert train(transformed, y).loss(transformed, y) == approx(
        compute_minimum_loss(X, y), abs=1e-4
    )


@pytest.mark.parametrize(
    "rows, features, bias", [(20, 1, 0), (3_000, 3, -7), (30_000, 2, 0), (600, 30, 0)]
)
def test_defaults_reach_the_minimum_at_any_size_and_with_rare_classes(rows, features, bias):
    X, y = make_noisy_data(rows, features, seed=2, bias=bias)
    assert train(X, y).loss(X, y) == approx(compute_minimum_loss(X, y), abs=1e-10)


def test_defaults_do_not_overshoot_on_200_features_with_a_strong_signal():
    X, y = make_noisy_data(10_000, 200, strength=8)
    assert train(X, y).loss(X, y) == approx(compute_minimum_loss(X, y), abs=1e-4)


def test_the_weights_that_wikipedia_prints():
    model = train(HOURS, PASSED)
    assert [*model.w, model.b] == approx([1.5046, -4.0777], abs=5e-5)
    assert_array_equal(model.history[-1], [*model.w, model.b])


def test_the_exact_weights_for_a_two_by_two_table():
    """With one yes-or-no feature, b is the log of the odds, and w that of the odds ratio."""
    model = train([0] * 40 + [1] * 10, [0] * 39 + [1] + [0] * 3 + [1] * 7)
    assert [*model.w, model.b] == approx([np.log(7 / 3 * 39), np.log(1 / 39)], abs=1e-5)


@pytest.mark.parametrize("extreme", [1e5, 1e9, 1e12])
def test_an_extreme_value_on_the_correct_side_changes_nothing(extreme):
    X, y = make_noisy_data(400, 2)
    clean = train(X[1:], y[1:])
    X[0], y[0] = [extreme * np.sign(clean.w[0]), 0], 1
    assert train(X, y).w == approx(clean.w, rel=1e-3)


def test_a_year_and_its_square():
    t = np.arange(-18.0, 18)
    y = abs(t) + np.random.default_rng(0).normal(0, 4, 36) < 9
    X = np.column_stack([t + 2005, (t + 2005) ** 2])
    assert train(X, y).loss(X, y) == approx(
        compute_minimum_loss(np.column_stack([t, t**2]), y), abs=1e-6
    )


def test_separable_data_is_classified_correctly_and_then_training_stops():
    x, labels = [1, 2, 3, 4, 5, 1000], [0, 0, 0, 1, 1, 1]
    assert train(x, labels).accuracy(x, labels) == 1 and train(x, labels).loss(x, labels) > 0.001
    X = np.random.default_rng(0).lognormal(0, 2, size=(2_000, 5))
    y = X @ [1, -2, 3, -1, 1] > 1
    assert train(X, y).accuracy(X, y) == 1


@pytest.mark.parametrize("options", [{"epochs": 200}, {"rate": 0.3 / 13}])
def test_a_rate_or_epochs_means_sgd_only(options):
    X, y = make_noisy_data(100, 3)
    mean, std, model = X.mean(axis=0), X.std(axis=0), train(X, y, **options)
    w, b = run_textbook_sgd(
        (X - mean) / std, y, 0.3 / 13, 200, np.zeros(4), np.random.default_rng(0)
    )
    assert_allclose(model.history[-1], [*w / std, b - (w / std) @ mean])
    assert_array_equal(train(X, y).history[:-1], model.history[:50])
    assert "SGD only" in repr(model)


@pytest.mark.parametrize("seed, is_refined", [(59, False), (55, True)])
def test_newtons_method_needs_a_summed_loss_above_three_for_each_feature_past_two(seed, is_refined):
    X, y = make_noisy_data(60, 10, seed)
    X_std, start = (X - X.mean(axis=0)) / X.std(axis=0), [0] * 10 + [np.log(y.sum() / sum(1 - y))]
    parameters = run_textbook_sgd(X_std, y, 0.3 / 20, 50, start, np.random.default_rng(0))
    sgd_loss = compute_log_loss(X_std, y, *parameters)
    assert sgd_loss * 60 == approx(24.5 if is_refined else 23.5, abs=0.5)
    expected = compute_minimum_loss(X, y) if is_refined else sgd_loss
    assert train(X, y).loss(X, y) == approx(expected, abs=1e-9)
    assert ("converged" in repr(train(X, y))) == is_refined


@pytest.mark.parametrize("seed, steps", [(20, 5), (99, 6)])
def test_newtons_method_may_take_five_steps_near_its_end_but_not_six(seed, steps):
    X, y = make_noisy_data(20, 2, seed, strength=4)
    model = train(X, y)
    assert (model.loss(X, y) == approx(compute_minimum_loss(X, y), abs=1e-9)) == (steps == 5)
    assert ("stopped early" in repr(model)) == (steps == 6)


@pytest.mark.parametrize("seed", [15, 32])
def test_an_early_stop_gives_the_median_row_odds_of_about_n_to_1(seed):
    X, y = make_noisy_data(2_024, 2, seed, strength=6)
    model = train(X[:24], y[:24])
    assert "stopped early" in repr(model) and model.accuracy(X[:24], y[:24]) == 1
    assert np.median(abs(X[:24] @ model.w + model.b)) == approx(np.log(25))
    assert model.loss(X[24:], y[24:]) < 0.4


def test_a_tie_does_not_make_the_model_overconfident():
    model = train([50, 55, 58, 60, 60, 65, 70, 80], [0, 0, 0, 0, 1, 1, 1, 1])
    assert model.probability(61) == approx(0.6, abs=0.03) and "stopped early" in repr(model)


def test_a_category_seen_once_does_not_make_the_model_overconfident():
    model = train(np.column_stack([HOURS, np.arange(20) == 0]), PASSED)
    assert 0.5 < model.probability([5.5, 1]) < 0.9  # At the infimum of the loss, it would be 0.


@pytest.mark.parametrize("unit", [1, 0.3])
def test_xor_has_no_line(unit):
    X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * unit, [0, 1, 1, 0]
    assert train(X, y).w.tolist() == [0, 0] and train(X, y).accuracy(X, y) == 0.5


def test_few_rows_per_feature_still_generalize():
    y = np.arange(1_100) % 2
    X = np.random.default_rng(0).normal(size=(1_100, 100)) + 0.5 * y[:, None]
    assert train(X[:100], y[:100]).accuracy(X[100:], y[100:]) > 0.95


@pytest.mark.parametrize("column", [[0.1] * 20, [0] * 20, [0.3, 0.1 + 0.2] * 10])
def test_a_constant_column_gets_weight_zero(column):
    X, y = example_data()
    assert train(np.column_stack([X, column]), y).w[2] == 0


def test_only_the_automatic_defaults_start_at_the_log_odds():
    X, y = make_noisy_data(40, 2)[0], [0, 0, 0, 1] * 10
    assert train(X, y).history[0] == approx([0, 0, np.log(1 / 3)])
    for model in (train(X, y, epochs=5), train(X, y, rate=0.1), train(X, [0, 1] * 20)):
        assert model.history[0].tolist() == [0, 0, 0]


def test_only_constant_columns_give_the_positive_rate():
    assert train([7] * 40, [0, 0, 0, 1] * 10).probability(7) == approx(0.25, abs=0.001)


@pytest.mark.parametrize(
    "row_count, rate, epochs",
    [
        (10, "auto", 50),
        (1_000, "auto", 20),
        (25_000, "auto", 1),
        (10, 0.1, 1_000),
        (25_000, 0.1, 2),
    ],
)
def test_automatic_epochs(row_count, rate, epochs):
    assert train(*make_noisy_data(row_count, 1), rate=rate).history.shape == (epochs + 1, 2)


@pytest.mark.parametrize("shuffle", [True, False])
@pytest.mark.parametrize("rows, features", [(30, 1), (30, 2), (30, 3), (900, 40)])
def test_a_numeric_rate_is_the_textbook_loop(rows, features, shuffle):
    X, y = make_noisy_data(rows, features)
    start = np.linspace(-1, 1, features + 1)
    model = train(
        X, y, rate=0.05, epochs=4, start=start, standardize=False, shuffle=shuffle, seed=7
    )
    w, b = run_textbook_sgd(X, y, 0.05, 4, start, shuffle and np.random.default_rng(7))
    assert_allclose(model.history[-1], [*w, b], atol=1e-10)


def test_the_loop_handles_a_huge_logit():
    model = train([1, 2], [0, 1], rate=1, epochs=1, start=(0, -5_000), standardize=False)
    assert model.history[-1].tolist() == [2, -4_999]


def test_no_seed_gives_new_orders():
    X, y = make_noisy_data(50, 2)
    assert train(X, y, epochs=1, seed=None).b != train(X, y, epochs=1, seed=None).b


def test_the_history_begins_with_the_start_exactly():
    X, y = example_data()
    assert train(X + 1e6, y, rate=0.1, epochs=1, start=[0.1, 0.7, 0.3]).history[0, 2] == 0.3


def test_start_and_history_are_in_the_units_of_X():
    X, y = example_data()
    start, mean, std = np.array([0.02, -0.01, 1]), X.mean(axis=0), X.std(axis=0)
    model = train(X, y, rate=0.1, epochs=50, start=start, shuffle=False)
    assert_array_equal(model.history[0], start)
    for epoch in (1, 50):
        inner_start = [*start[:2] * std, start[2] + start[:2] @ mean]
        w, b = run_textbook_sgd((X - mean) / std, y, 0.1, epoch, inner_start)
        assert_allclose(model.history[epoch], [*w / std, b - (w / std) @ mean])


@pytest.mark.parametrize("seed", range(3))
def test_swapping_labels_flips_the_sign_and_units_do_not_matter(seed):
    X, y = make_noisy_data(80, 3, seed)
    model = train(X, y, epochs=30)
    assert_allclose(train(X, 1 - y, epochs=30).history, -model.history, atol=1e-9)
    other = X * [1000, -0.01, 1.8] + [5, 0, 32]
    assert_allclose(train(other, y, epochs=30).probability(other), model.probability(X), atol=1e-9)


@pytest.mark.parametrize("options", [{}, {"rate": 0.01, "standardize": False, "start": np.ones(3)}])
def test_training_is_deterministic_and_mutates_nothing(options):
    X, y = make_noisy_data(50, 2)
    for array in (X, y, *[v for v in options.values() if isinstance(v, np.ndarray)]):
        array.flags.writeable = False
    before = random.getstate(), np.random.get_state()
    first, second, other = (train(X, y, epochs=5, seed=s, **options) for s in (0, 0, 1))
    np.testing.assert_equal((random.getstate(), np.random.get_state()), before)
    assert_array_equal(first.history, second.history)
    assert first.b != other.b
