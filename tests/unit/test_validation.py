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
        (X * [1, 0] + [0, 0.1], y, "x2 .* must vary.*got 0.1 to 0.1"),  # Its std is not 0.
        (X * [np.nan, 1], y, "missing"),
        (X, y + 1, r"labels 0 and 1.*got \[1, 2\]"),
        (None, None, "two features"),
    ],
)
def test_an_unsuitable_training_set(X_train, y_train, message):
    with pytest.raises(UserError, match=message):
        validate_training_set({"X_train": X_train, "y_train": y_train})


@pytest.mark.parametrize("scale, offset", [(1e-12, 0), (1e-3, 1e9), (1e12, 0)])
def test_a_feature_in_any_units_varies(scale, offset):
    validate_training_set({"X_train": X * scale + offset, "y_train": y})


def test_a_query_outside_the_training_set_is_noted(capsys):
    validate_training_set({"X_train": X, "y_train": y, "query": (55, 55)})
    assert capsys.readouterr().out == ""
    validate_training_set({"X_train": X / [100, 1], "y_train": y, "query": (55, 55)})
    (note,) = capsys.readouterr().out.splitlines()
    assert note.startswith("Note: query has x1 = 55, outside")


ROW_NUMBERS = [
    range(15),
    range(1, 18),
    range(1, 500),
    np.arange(30.0),
    [n for n in range(1, 200) if n % 20],
    [*range(50), *range(100, 150)],
    [*range(10), 15, *range(16, 25), 30],  # 18 of its 20 steps are 1.
]
REAL_FEATURES = [
    range(1, 11),
    range(14),
    range(2, 30),
    range(2015, 2025),
    range(1990, 2025),
    [21, 18, 25, 19, 23, 20, 22, 24],
    range(20, 0, -1),
    np.random.default_rng(0).permutation(30),
    range(0, 200, 10),
    [*range(19), 18],
    [*range(19), 19.5],
    [*range(12), *range(12)],
    [*range(10), 15, *range(16, 24), 30, 40],  # 17 of its 20 steps are 1.
]


@pytest.mark.parametrize("column", ROW_NUMBERS)
def test_row_numbers_are_rejected_beside_another_feature(column):
    table = np.column_stack([np.sin(column), column])
    with pytest.raises(UserError, match="Column 1 of X .* row number.*check_columns=False"):
        validate_features(table)
    assert validate_features(table, check_columns=False).tolist() == table.tolist()
    assert validate_features(list(column)).shape == (len(table), 1)  # Alone, it is the question.
    with pytest.raises(UserError, match="Feature x2 only counts the rows.*delete the line"):
        validate_training_set({"X_train": table, "y_train": np.arange(len(table)) % 2})


@pytest.mark.parametrize("column", REAL_FEATURES)
def test_a_real_feature_with_distinct_integers_is_accepted(column):
    table = np.column_stack([np.sin(column), column])
    assert validate_features(table).tolist() == table.tolist()
    validate_training_set({"X_train": table, "y_train": np.arange(len(table)) % 2})


def test_row_numbers_are_found_after_a_test_set_was_taken_from_them():
    table = np.column_stack([np.arange(1, 41), np.sin(np.arange(40))])
    training_set, test_set = np.delete(table, np.s_[::3], axis=0), table[::-3]
    with pytest.raises(UserError, match="Feature x1 only counts the rows"):
        validate_training_set(
            {"X_train": training_set, "y_train": np.arange(26) % 2, "X_test": test_set}
        )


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
