"""Every valid form of data gives the same result; invalid data gets an error with its cause."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

import linclf
from linclf import Model, make_clusters, train

X, y = linclf.example_data()
X = X.round()
CLEAN = train(X, y, epochs=5)

FORMS = {
    "lists": (X.tolist(), y.tolist()),
    "tuples": (tuple(map(tuple, X)), tuple(y)),
    "uint8": (X.astype("uint8"), y.astype("uint8")),
    "float32": (X.astype("float32"), y.astype("float32")),
    "column order": (np.asfortranarray(X), y),
    "numbers as text": (X.astype(str), y),
    "y as a column": (X, y[:, None]),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_data(form):
    model = train(*FORMS[form], epochs=5)
    assert_allclose(model.history, CLEAN.history, rtol=1e-12)
    assert model.loss(*FORMS[form]) == pytest.approx(CLEAN.loss(X, y))


@pytest.mark.parametrize(
    "pair", [(-1, 1), (1, 2), (False, True), ("no", "yes"), ("否", "是"), (0.5, 2.5), (0, "a")]
)
def test_any_two_labels(pair):
    labels = [pair[k] for k in y]
    model = train(X, labels, epochs=5)
    assert_allclose(model.history, CLEAN.history)
    assert repr(model.classes) == repr(pair)
    assert model.predict(X).tolist() == labels
    assert model.accuracy(X[10:], labels[10:]) == 1


def replace_value(array, index, value):
    modified = array.astype(object)
    modified[index] = value
    return modified.tolist()


DATASET_FUNCTIONS = [train, linclf.plot_data]
MODEL_FUNCTIONS = [CLEAN.accuracy, CLEAN.loss] + [
    lambda X, y, plot=plot: plot(CLEAN, X, y)
    for plot in (linclf.plot_boundary, linclf.plot_history, linclf.plot_loss)
]
PREDICTION_FUNCTIONS = [
    lambda X, _: CLEAN.predict(X),
    lambda X, _: CLEAN.probability(X),
    lambda points, _: linclf.plot_boundary(CLEAN, X, y, points=points),
]


def assert_all_reject(calls, X, y, message):
    for call in calls:
        with pytest.raises(ValueError, match=message) as error:
            call(X, y)
        assert len(str(error.value)) < 300


@pytest.mark.parametrize(
    "invalid, message",
    [
        (replace_value(X, (3, 1), np.nan), r"nan at row 3, column 1 \S* Fix or remove that row"),
        (replace_value(X, (7, 0), "3+"), "If it is a number.*If it marks a missing.*categories"),
        (replace_value(X, (3, 1), None), "None at row 3, column 1"),
        (replace_value(X, (0, 0), -np.inf), "-inf at row 0, column 0"),
        (replace_value(X, (7, 0), "?"), r"'\?' at row 7, column 0"),
        (replace_value(X, (7, 1), " "), "' ' at row 7, column 1"),
        (replace_value(X, (7, 1), [1, 2]), r"\[1, 2\] at row 7, column 1"),
        (np.ma.masked_equal(X, X[2, 1]), "row 2, column 1"),
        (X + 1j, "j.* at row 0, column 0"),
        (X.astype(int).astype("datetime64[D]"), "1970.* at row 0, column 0"),
        ([[1, 2], [3, 4], [5]], "have 2 value.* got 1 at row 2"),
        ([[1, 2, 3], [3, 4], [5, 6]], "have 2 value.* got 3 at row 0"),
        ([], r"shape \(0,\)"),
        (np.empty((0, 2)), r"shape \(0, 2\)"),
        (X[None], r"shape \(1, 20, 2\)"),
        (X.T, "one label for each of the 2 rows|one row for each sample"),
        (dict(enumerate(range(100_000))), "dict"),
        ((row for row in X), "generator"),
        (set(range(20)), "set"),
        ([{"a": "x" * 1_000, "b": 2}] * 2, "."),
    ],
)
def test_invalid_points(invalid, message):
    assert_all_reject(
        DATASET_FUNCTIONS + MODEL_FUNCTIONS + PREDICTION_FUNCTIONS, invalid, y, message
    )


@pytest.mark.parametrize(
    "invalid, message",
    [
        (replace_value(y, 5, None), "missing.*row 5"),
        (replace_value(y, 5, np.nan), "missing.*row 5"),
        (replace_value(y, 5, np.inf), "missing.*row 5"),
        (replace_value(np.where(y, "a", "b"), 5, np.nan), "missing.*row 5"),
        (replace_value(np.where(y, "a", "b"), 5, " "), "missing.*row 5"),
        ((label for label in y), r"got shape \(\)"),
        (np.ma.masked_where(np.arange(20) == 5, y), "missing.*row 5"),
        (y[1:], r"20 rows of X; got shape \(19,\)"),
        (np.eye(2)[y], r"shape \(20, 2\)"),
    ],
)
def test_invalid_labels(invalid, message):
    assert_all_reject(DATASET_FUNCTIONS + MODEL_FUNCTIONS, X, invalid, message)


def test_wrong_classes_and_features():
    assert_all_reject(DATASET_FUNCTIONS, X, ["a"] * 20, r"exactly 2 classes; got 1: \['a'\]")
    assert_all_reject(DATASET_FUNCTIONS, X, replace_value(y, 0, 2), "got 3: .0, 1, 2")
    assert_all_reject(DATASET_FUNCTIONS, X, range(20), r"got 20: .0, 1, .* \.\.\.")
    assert_all_reject(MODEL_FUNCTIONS, X, y + 1, r"model's classes \(0, 1\); got 2: \[1, 2\]")
    assert_all_reject(
        MODEL_FUNCTIONS + PREDICTION_FUNCTIONS, X[:, [0, 1, 1]], y, "2 feature.*got 3"
    )


INVALID_OPTIONS = {
    "rate": [0, -1, np.nan, np.inf, "fast", None, [0.1]],
    "epochs": [0, -1, 2.5, np.nan, np.inf, "10"],
    "start": [(1, 1), (1, 1, np.nan), "zero", [[1, 1], 40], 0],
}


@pytest.mark.parametrize("name", INVALID_OPTIONS)
def test_invalid_options(name):
    for value in INVALID_OPTIONS[name]:
        with pytest.raises(ValueError, match=f"^{name} must .*; got "):
            train(X, y, **{"rate": 0.1, name: value})


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: train(X, y, start=(0, 0, 0)), "rate must be a number"),
        (lambda: train(X, y, standardize=False), "rate must be a number"),
        (lambda: train(X, y, epochs=10**12), "33,333,333"),
        (lambda: train(X, y, rate=1e307, standardize=False), "overflowed"),
        (lambda: train(X * 1e200, y, rate=1, standardize=False), "overflowed"),
        (lambda: train([[-1e308, 0], [1e308, 2]] * 20, [0, 1] * 20), "overflowed"),
        (lambda: Model([10, -10], 0).predict([1e308, 1e308]), "overflowed"),
        (lambda: Model([0, 1], 0).predict([np.nan, 1]), "nan at row 0, column 0"),
        (lambda: Model([], 0), "^w must be non-empty"),
        (lambda: Model([1, None], 0), "^w must .* got None"),
        (lambda: Model([1, 1], [0, 0]), "size 1"),
        (lambda: CLEAN.at(6), "from 0 to 5"),
        (lambda: make_clusters(0), "n_per_class must .* got 0"),
        (lambda: make_clusters(10**12), "10,000,000"),
        (lambda: make_clusters(gap=100), "gap must .* got 100"),
        (lambda: make_clusters(gap=np.nan), "gap must .* got nan"),
    ],
)
def test_other_invalid_calls(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_truth_table_is_not_label_leakage():
    rows = np.array(list(itertools.product([0, 1], repeat=4)))
    assert train(rows, rows[:, 0]).accuracy(rows, rows[:, 0]) == 1
    almost = np.column_stack([X, np.append(y[:-1], 0)])
    assert train(almost, y).accuracy(almost[:-1], y[:-1]) == 1
