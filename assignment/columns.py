"""Recognize a column that is no feature, and a header that is really a sample."""

import re
from collections.abc import Hashable
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from linclf import _get_feature_names

# pandas renames the second of two columns "0.5" to "0.5.1".
NUMERIC_NAME = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?(\.\d+)?\s*")
# "id" must be a word of its own, as in "User ID", "user_id" and "PassengerId", but not in "paid".
IDENTIFIER_NAME = re.compile(r"(?i:unnamed: 0|index|(.*[^a-z])?id)|.*([a-z]I[dD]|编号|序号|学号)")
MIN_ROWS_FOR_ROW_NUMBERS = 15  # In a shorter table, a real feature is often 1, 2, 3, ...


def has_distinct_integers(column: np.ndarray) -> bool:
    return not np.any(column % 1) and len(np.unique(column)) == len(column)


def is_identifier_column(name: Hashable, column: np.ndarray) -> bool:
    return bool(IDENTIFIER_NAME.fullmatch(str(name).strip())) and has_distinct_integers(column)


def is_row_number_column(column: np.ndarray) -> bool:
    """Return whether the column counts up from 0 or 1. A few rows may have been dropped."""
    if len(column) < MIN_ROWS_FOR_ROW_NUMBERS or column[0] not in (0, 1):
        return False
    increments = np.diff(column)
    is_increasing = increments.min() > 0 and has_distinct_integers(column)
    return bool(is_increasing and np.mean(increments == 1) >= 0.9)


def is_header_a_sample(X: ArrayLike, y: ArrayLike | None) -> bool:
    """Return whether the names of X and y look like a row of the table."""
    names, y_names = _get_feature_names(X), _get_feature_names(y)
    has_integer_names = any(isinstance(name, Integral) for name in names)  # From header=None.
    has_numeric_names = all(NUMERIC_NAME.fullmatch(str(name)) for name in names)
    if not names or has_integer_names or not has_numeric_names:
        return False
    if not y_names:
        return True
    name = str(y_names[0]).strip()
    spellings = [name, re.sub(r"\.\d+$", "", name)]
    labels = set(map(parse_label, np.array(y, dtype=object).flat))
    return not labels.isdisjoint(map(parse_label, spellings))


def parse_label(label: object) -> float | str:
    """Return the same value for each spelling of a label, such as 1 and "+1.0"."""
    text = str(label).strip()
    try:
        return float(text)
    except ValueError:
        return text.lower()
