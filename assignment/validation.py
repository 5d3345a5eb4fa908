"""Validate a student's settings and data."""

import reprlib
import textwrap
from collections.abc import Callable, Mapping
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from assignment import messages
from assignment.columns import is_header_a_sample, is_identifier_column, is_row_number_column
from assignment.errors import UserError
from linclf import _format_feature_names, _get_feature_names, _select_features

type Namespace = Mapping[str, object]


def is_pair(value: object) -> bool:
    items = np.array(value, dtype=object)
    return items.shape == (2,) and all(isinstance(item, Real) for item in items)


def is_range(value: object) -> bool:
    return is_pair(value) and len(set(np.array(value, dtype=object))) == 2


def is_query(value: object) -> bool:
    return all(map(is_pair, np.array(value, dtype=object, ndmin=2)))


def is_positive(value: object) -> bool:
    return isinstance(value, Real) and float(value) > 0


def validate_settings(namespace: Namespace) -> None:
    """Raise a UserError for the first invalid setting. A task need not have every setting."""

    def validate(name: str, is_valid: Callable[[object], bool], requirement: str) -> None:
        if name in namespace and not is_valid(namespace[name]):
            raise make_value_error(name, requirement, namespace[name])

    def validate_integer(name: str, minimum: int) -> None:
        requirement = messages.INTEGER_REQUIREMENT.format(minimum=minimum)
        validate(name, lambda n: isinstance(n, Integral) and int(n) >= minimum, requirement)

    validate_integer("seed", 0)
    validate_integer("n_per_class", 2)
    validate("range_0", is_range, messages.RANGE_REQUIREMENT.format())
    validate("range_1", is_range, messages.RANGE_REQUIREMENT.format())
    validate("query", is_query, messages.QUERY_REQUIREMENT.format())
    validate("rate", is_positive, messages.RATE_REQUIREMENT.format())
    validate_integer("epochs", 1)


def make_value_error(name: str, requirement: str, value: object) -> UserError:
    values = {"name": name, "requirement": requirement, "value": reprlib.repr(value)}
    return UserError(messages.INVALID_VALUE.format(**values))


def validate_training_set(namespace: Namespace) -> None:
    """Raise a UserError if Part 1 cannot use X_train and y_train. Note a query outside them."""
    X, y = np.asarray(namespace.get("X_train")), np.asarray(namespace.get("y_train"))
    if X.shape[1:] != (2,):
        raise UserError(messages.WRONG_FEATURE_COUNT.format(shape=X.shape))
    names = list_column_names(X, column_count=2)
    for name, low, high in zip(names, X.min(axis=0), X.max(axis=0)):
        if not low < high:  # A constant's standard deviation can be above 0, by rounding.
            raise UserError(messages.CONSTANT_FEATURE.format(name=name, low=low, high=high))
    labels = np.unique(y).tolist()
    if labels != [0, 1]:
        raise UserError(messages.WRONG_LABELS.format(labels=reprlib.repr(labels)))
    X_test = np.asarray(namespace.get("X_test"))
    table = np.concatenate([X, X_test]) if X_test.shape[1:] == (2,) else X
    for name, training_column, column in zip(names, X.T, table.T):
        # The test rows leave gaps in the training set, so the rule applies to both together.
        if np.all(np.diff(training_column) > 0) and is_row_number_column(np.unique(column)):
            raise UserError(messages.ROW_NUMBERS_IN_TRAINING_SET.format(column=name))
    if is_query(namespace.get("query")):
        print_out_of_range("query", np.array(namespace["query"], ndmin=2), X, names)


def print_out_of_range(name: str, points: np.ndarray, X: np.ndarray, names: list[str]) -> None:
    """Print a note for each value of the points that is outside its feature's range in X."""
    lows, highs = X.min(axis=0), X.max(axis=0)
    for point in points:
        for feature, value, low, high in zip(names, point, lows, highs):
            if not low <= value <= high:
                values = {"feature": feature, "value": value, "low": low, "high": high}
                print(messages.OUT_OF_RANGE.format(name=name, **values))


def convert_to_samples(X: ArrayLike) -> np.ndarray:
    return np.column_stack([np.array(X, dtype=float)])


def list_column_names(X: ArrayLike, column_count: int) -> list[str]:
    """Return the names that a printed model gives to the columns of X."""
    return _format_feature_names(_get_feature_names(X), column_count)


def validate_features(
    X: ArrayLike, y: ArrayLike | None = None, check_columns: bool = True
) -> np.ndarray:
    """Return X as a 2-D array. Raise a UserError for a lost header, an ID, or row numbers."""
    samples, names = convert_to_samples(X), list(_get_feature_names(X))
    if check_columns and is_header_a_sample(X, y):
        raise UserError(messages.NUMERIC_COLUMN_NAMES.format(names=reprlib.repr(names)))
    if check_columns and samples.shape[1] > 1:
        for name, column in zip(names or range(samples.shape[1]), samples.T):
            if is_identifier_column(name, column) or is_row_number_column(column):
                raise UserError(messages.IDENTIFIER_FEATURE.format(column=repr(name)))
    return samples


def validate_point(point: ArrayLike, X: ArrayLike) -> np.ndarray:
    """Return one or more points as a 2-D array. Note each value that is outside the range of X."""
    samples = convert_to_samples(X)
    names = list_column_names(X, samples.shape[1])
    listed_names = textwrap.shorten(", ".join(names), 300, placeholder=" ...")
    requirement = messages.POINT_REQUIREMENT.format(count=len(names), names=listed_names)
    error = make_value_error("point", requirement, point)
    values = _select_features(point, _get_feature_names(X), "point")
    try:
        points = np.asarray_chkfinite(np.array(values, dtype=float, ndmin=2))
    except TypeError, ValueError:
        raise error from None
    if len(names) == 1:
        points = points.reshape(-1, 1)
    if points.shape[1:] != (len(names),) or points.size == 0:
        raise error
    print_out_of_range("point", points, samples, names)
    return points
