"""Random data sets for the tests, the benchmark and the survey."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray as Array


def make_noisy_data(
    row_count: int, feature_count: int, seed: int = 0, bias: float = 0.0, strength: float = 2
) -> tuple[Array, Array]:
    """Return normal features, and labels drawn from a linear model, so that the classes overlap."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(row_count, feature_count))
    w = rng.normal(size=feature_count)
    z = strength * X @ w / np.linalg.norm(w) + bias
    return X, (z + rng.logistic(size=row_count) > 0).astype(int)


def make_ill_conditioned_data(seed: int) -> tuple[Array, Array, Array]:
    """Return clean features, an ill-conditioned linear transform of them, and sorted labels."""
    rng = np.random.default_rng(seed)
    feature_count = rng.choice([1, 2, 3, 5, 10, 30, 80])
    row_count = (feature_count + 1) * rng.choice([20, 30, 100])
    row_count += rng.choice([0, 100, 3_000, 30_000])
    size = (row_count, feature_count)
    samplers: list[Callable[..., Array]] = [
        rng.normal,
        rng.exponential,
        rng.lognormal,
        lambda size: np.asarray(rng.random(size) < 0.1),
    ]
    X = samplers[rng.choice(len(samplers))](size=size).astype(float) ** rng.choice([1, 1, 3])
    z = X @ rng.normal(size=feature_count)
    z = (z - z.mean()) / (z.std() or 1) * rng.choice([1, 3, 8, 20]) + rng.choice([0, -3, -6])
    y = (z + rng.logistic(size=row_count) > 0).astype(int)
    y[:2] = 0, 1
    for _ in range(rng.choice([0, 1, 3])):  # Typing errors, and codes for "unknown".
        X[rng.integers(row_count), rng.integers(feature_count)] = rng.choice([-999, 99_999, 1e9])
    X, y = X[y.argsort()], np.sort(y)
    transformed = X + rng.choice([0, 1e3, 1e6])
    if abs(X).max() < 1e4:  # Otherwise rounding would remove the differences between columns.
        transformed += X[:, :1] * rng.choice([0, 1, 100])
    if rng.random() < 0.3:
        transformed = np.column_stack([transformed, transformed[:, -1]])
    return X, transformed * 10.0 ** rng.integers(-8, 8, transformed.shape[1]), y
