"""Validation of a student's settings, training set and own table."""

import numpy as np
import pytest

import linclf
from assignment.errors import UserError, short_errors
from assignment.validation import (
    validate_features,
    validate_point,
    validate_settings,
    validate_training_set,
)

X, y = linclf.example_data()
INVALID_SETTINGS = {
    "seed": ["A2027001", -1, 1.5, None],
    "n_per_class": [10.0, 1],
    "range_0": [48, (5, 5), (0, 24, 48)],
    "range_1": [("52", "100")],
    "query": [55, (30,), [], [(1, 2), (3,)]],
    "rate": [0, (0, 1), "0.1"],
    "epochs": [10.0, (20, 0), 0],
}


@pytest.mark.parametrize("name", INVALID_SETTINGS)
def test_an_invalid_setting_is_named_with_its_value(name):
    for value in INVALID_SETTINGS[name]:
        with pytest.raises(UserError, match=f"^{name} must be") as error:
            validate_settings({name: value})
        (line,) = error.value._render_traceback_()
        assert line.endswith(f"; got {value!r}.")


def test_any_valid_form_of_a_setting_passes_silently(capsys):
    validate_settings({"query": np.array([55, 55]), "range_0": [48, 0], "rate": 50, "seed": 10**20})
    validate_settings({"query": [(1, 2), (3, 4)], "epochs": np.int64(1), "n_per_class": 2})
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "X_train, y_train, message",
    [
        (X[:, [0, 1, 1]], y, r"two features; got shape \(20, 3\)"),
        (X * [0, 1], y, "must vary"),
        (X * [np.nan, 1], y, "missing"),
        (X, y + 1, r"labels 0 and 1.*got \[1, 2\]"),
        (None, None, "two features"),
    ],
)
def test_an_unsuitable_training_set(X_train, y_train, message):
    with pytest.raises(UserError, match=message):
        validate_training_set({"X_train": X_train, "y_train": y_train})


def test_a_query_outside_the_training_set_is_noted(capsys):
    validate_training_set({"X_train": X, "y_train": y, "query": (55, 55)})
    assert capsys.readouterr().out == ""
    validate_training_set({"X_train": X / [100, 1], "y_train": y, "query": (55, 55)})
    (note,) = capsys.readouterr().out.splitlines()
    assert note.startswith("Note: query has x1 = 55, outside")


@pytest.mark.parametrize(
    "column, is_rejected",
    [
        (range(17), True),
        (range(1001, 1009), True),
        (range(20, 0, -1), True),
        (np.random.default_rng(0).permutation(30), True),
        ([n for n in range(40) if n % 7], True),
        ([*range(50), *range(100, 150)], True),
        (range(7), False),
        (range(0, 200, 10), False),
        (np.arange(20) + 0.5, False),
        ([*range(19), 18], False),
        ([1, 2, 3, 4, 5, 6, 7, 10, 20], True),
        ([1, 2, 3, 4, 5, 6, 10, 20], False),
    ],
)
def test_a_feature_that_only_counts_the_rows(column, is_rejected):
    table = np.column_stack([np.sin(column), column])
    assert validate_features(list(column)).shape == (len(table), 1)  # Alone, it is the question.
    if is_rejected:
        with pytest.raises(UserError, match="Column 1 of X only counts the rows"):
            validate_features(table)
    else:
        assert validate_features(table).tolist() == table.tolist()


def test_every_value_out_of_range_is_noted(capsys):
    assert validate_point([0, 5, 99], [[1, 2, 3], [7, 8, 9]]).tolist() == [[0, 5, 99]]
    assert capsys.readouterr().out.splitlines() == [
        "Note: point has x1 = 0, outside your data's range of 1 to 7.",
        "Note: point has x3 = 99, outside your data's range of 3 to 9.",
    ]


@pytest.mark.parametrize("point", [3, [1, 2, 3], "tall", [1, np.nan], [], [[1, 2], [3]]])
def test_an_invalid_point(point):
    with pytest.raises(UserError, match="^point must be 2 number.*one for each feature"):
        validate_point(point, X)


def test_short_errors_shows_one_line():
    with pytest.raises(KeyError) as error, short_errors():
        {}["slary"]
    assert error.value._render_traceback_() == ["KeyError: 'slary'"]
