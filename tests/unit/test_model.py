"""sigmoid, Model and the data sets."""

import inspect
import math

import numpy as np
import pytest
from pytest import approx

from linclf import Model, example_data, make_clusters, sigmoid, train
from tools.oracles import (
    REFERENCE_OPTIONS,
)

X, y = example_data()


@np.errstate(all="raise")
def test_sigmoid_is_exact_at_both_ends():
    assert sigmoid([-1000, 0, 1000]).tolist() == [0, 0.5, 1]
    assert sigmoid(-700) == approx(math.exp(-700), rel=1e-14, abs=0)
    assert sigmoid(math.log(3)) == approx(0.75)


@np.errstate(all="raise")
def test_loss_is_exact_at_both_ends():
    model = Model(1, 0)
    assert [model.loss(z, label) for z in (-1000, 1000) for label in (0, 1)] == [0, 1000, 1000, 0]
    assert model.loss(50, 1) == approx(math.exp(-50), rel=1e-14, abs=0)
    assert model.loss([0, math.log(3)], [1, 0]) == approx((math.log(2) + math.log(4)) / 2)


def test_one_point_gives_one_plain_value():
    model = Model([1, 1], -100)
    assert repr(model.predict([55, 55])) == "1"
    assert repr(model.probability([50, 50])) == "0.5"
    assert model.predict([50, 50]) == 1
    assert model.accuracy([[50, 50]], [1]) == 1
    assert model.predict([[55, 55]]).shape == (1,)
    assert repr(model.accuracy([[0, 0], [90, 90]], [1, 1])) == "0.5"


def test_with_one_feature_a_number_is_one_point_and_a_list_is_many():
    model = train([1, 2, 3, 4], ["no", "no", "yes", "yes"])
    assert repr(model.predict(4)) == "'yes'"
    assert model.predict([4]).tolist() == ["yes"]
    assert model.predict([1, 4]).tolist() == ["no", "yes"]


def test_at_gives_an_earlier_model():
    labels = np.where(y, "b", "a")
    earlier = train(X, labels, rate=0.1, epochs=9).at(4)
    stopped = train(X, labels, rate=0.1, epochs=4)
    assert earlier.history == approx(stopped.history)
    assert [*earlier.w, earlier.b] == approx([*stopped.w, stopped.b])
    assert earlier.classes == ("a", "b")
    assert "Epochs: 4" in repr(earlier) and "Training" not in repr(earlier)


def test_repr_shows_the_equation_and_how_training_went():
    assert "2*x1 - 0.5*x2 - 3 = 0" in repr(Model([2, -0.5], -3))
    trained = train(X, y)
    assert f"Training loss: {trained.loss(X, y):.4g}" in repr(trained)
    assert "100.0% (20 of 20)" in repr(trained) and "Epochs: 50 (SGD only)" in repr(trained)
    assert "Try train(X, y)" in repr(train(X, y, **{**REFERENCE_OPTIONS, "epochs": 10}))
    no_signal = train([1, 2, 1, 2], [0, 0, 1, 1])
    assert "worse" not in repr(trained) + repr(no_signal)


def test_the_summary_has_the_baseline_and_is_dropped_after_a_change():
    model = train([1, 2, 3, 4, 5, 6, 7, 8], ["b", "b", "b", "a", "b", "b", "b", "a"])
    assert "then Newton's method" in repr(model) and "probability of 'b'" in repr(model)
    assert "accuracy: 87.5% (7 of 8)" in repr(model) and "(always 'b'): 75.0%" in repr(model)
    assert "(always 0): 75.0%" in repr(train([1, 2, 3, 4], [0, 0, 0, 1]))
    model.b += 3
    assert "Training" not in repr(model) and "then modified" in repr(model)
    model = train(X, y)
    model.w[0] = 0
    assert "Training" not in repr(model)


@pytest.mark.parametrize("gap", [4, 0, -30])
def test_clusters_fill_their_squares(gap):
    points, labels = make_clusters(2_000, gap=gap, seed=0)
    assert labels.tolist() == [0] * 2_000 + [1] * 2_000
    for label, (low, high) in enumerate([(0, 50 - gap / 2), (50 + gap / 2, 100)]):
        cluster = points[labels == label]
        assert low <= cluster.min() < low + 0.2 and high - 0.2 < cluster.max() < high


def test_help_explains_every_option_and_only_the_public_names():
    for function in (train, make_clusters):
        assert all(name in function.__doc__ for name in inspect.signature(function).parameters)
    exec("from linclf import *", imported := {})
    assert len(imported.keys() - {"__builtins__"}) == 9 and "np" not in imported


def test_data_is_a_new_array_and_a_seed_repeats_it():
    example_data()[0][:] = 0
    assert example_data()[0][0, 0] == 23.56666375
    assert (make_clusters(seed=1)[0] == make_clusters(seed=1)[0]).all()
    assert (make_clusters()[0] != make_clusters()[0]).all()


@pytest.mark.parametrize("excess_loss, has_advice", [(0.09, False), (0.11, True)])
def test_a_loss_more_than_a_tenth_above_the_baselines_gets_advice(excess_loss, has_advice):
    y, baseline_loss = np.array([0, 0, 0, 1]), -0.75 * np.log(0.75) - 0.25 * np.log(0.25)
    logit = -np.log(np.expm1(baseline_loss + excess_loss))  # It gives each sample that loss.
    model = train(2 * y - 1, y, rate=1e-12, epochs=1, start=(logit, 0))
    assert model.loss(2 * y - 1, y) == approx(baseline_loss + excess_loss)
    assert ("worse than the baseline" in repr(model)) == has_advice
