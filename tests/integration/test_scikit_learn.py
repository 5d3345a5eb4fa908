"""train compared with scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import datasets
from sklearn.linear_model import SGDClassifier

from linclf import Model, train
from tools.oracles import compute_log_loss
from tools.peers import compute_sklearn_minimum_loss, fit_sklearn_default
from tools.synthetic_data import make_ill_conditioned_data, make_noisy_data


@pytest.mark.parametrize("seed", [1, 4, 9, 11, 14, 23])
def test_ill_conditioned_data_does_as_well_as_scikit_learn_does_on_its_clean_copy(seed):
    X_clean, X, y = make_ill_conditioned_data(seed)
    assert train(X, y, seed=seed).loss(X, y) < compute_sklearn_minimum_loss(X_clean, y) + 1e-4


@pytest.mark.parametrize("rows, features", [(99, 10), (100, 10), (285, 30)])
def test_few_rows_do_as_well_on_new_rows_as_scikit_learn(rows, features):
    X, y = datasets.load_breast_cancer(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(y))
    training_set, test_set = [(X[part, :features], y[part]) for part in np.split(order, [rows])]
    assert (
        train(*training_set).loss(*test_set)
        < compute_log_loss(*test_set, *fit_sklearn_default(*training_set)) + 0.05
    )


@pytest.mark.parametrize("row_count, feature_count", [(200, 1_000), (50, 100)])
def test_a_rare_class_with_many_features_is_as_accurate_as_scikit_learn(row_count, feature_count):
    X, y = make_noisy_data(2_000, feature_count, bias=-3.4)
    training_set, test_set = (X[:row_count], y[:row_count]), (X[row_count:], y[row_count:])
    peer = Model(*fit_sklearn_default(*training_set))
    assert train(*training_set).accuracy(*test_set) > peer.accuracy(*test_set) - 0.02


def test_a_constant_rate_matches_scikit_learn():
    X, y = make_noisy_data(200, 4)
    peer = SGDClassifier("log_loss", penalty=None, learning_rate="constant", eta0=0.02, tol=None)
    peer.set_params(max_iter=30, shuffle=False).fit(X, y)
    model = train(X, y, rate=0.02, epochs=30, standardize=False, shuffle=False)
    assert_allclose(model.history[-1], [*peer.coef_[0], *peer.intercept_], atol=1e-10)


@pytest.mark.parametrize("row_count", [15, 20])
def test_the_defaults_are_not_overconfident_on_a_small_noisy_table(row_count):
    X, progression = datasets.load_diabetes(return_X_y=True)
    y, ratios = progression > 140, []
    for seed in range(20):
        training, test = np.split(np.random.default_rng(seed).permutation(len(y)), [row_count])
        peer_parameters = fit_sklearn_default(X[training], y[training])
        peer_loss = compute_log_loss(X[test], y[test], *peer_parameters)
        ratios.append(train(X[training], y[training]).loss(X[test], y[test]) / peer_loss)
    assert np.median(ratios) < 1.15
