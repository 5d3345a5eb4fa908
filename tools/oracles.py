"""Independent implementations that the tests, the benchmark and the survey compare linclf with."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from numpy import ndarray as Array

type Parameters = tuple[Array, float]


class TrainOptions(TypedDict):
    rate: float
    epochs: int
    start: tuple[float, ...]
    standardize: bool
    shuffle: bool


REFERENCE_OPTIONS = TrainOptions(
    rate=0.01, epochs=20_000, start=(1, 1, 40), standardize=False, shuffle=False
)


def compute_log_loss(X: Array, y: Array, w: Array, b: float) -> float:
    z = X @ w + b
    return float(np.logaddexp(0, np.where(y == 1, -z, z)).mean())


def compute_minimum_loss(X: Array, y: Array) -> float:
    """Return the minimum of the loss, by Newton's method with step halving."""
    design = np.column_stack([np.ones(len(X)), X])
    design /= np.linalg.norm(design, axis=0)
    basis, singular_values, _ = np.linalg.svd(design, full_matrices=False)
    basis = basis[:, singular_values > 1e-12]
    w = np.zeros(basis.shape[1])
    for _ in range(100):
        a = np.exp(-np.logaddexp(0, -basis @ w))
        gradient = basis.T @ (a - y)
        if np.linalg.norm(gradient) < 1e-7:
            return compute_log_loss(basis, y, w, 0)
        step = np.linalg.solve(basis.T * (a * (1 - a)) @ basis, gradient)
        while compute_log_loss(basis, y, w - step, 0) > compute_log_loss(basis, y, w, 0):
            step /= 2
        w -= step
    raise AssertionError("Newton's method did not converge")


def run_textbook_sgd(
    X: Array,
    y: Array,
    rate: float,
    epochs: int,
    start: Sequence[float],
    rng: np.random.Generator | None = None,
) -> Parameters:
    """Return w and b from the NumPy loop that most solutions use."""
    w, b = np.array(start[:-1], dtype=float), float(start[-1])
    y = np.asarray(y, dtype=float)
    for _ in range(epochs):
        order = rng.permutation(len(X)) if rng else slice(None)
        for x, label in zip(X[order], y[order]):
            step_size = rate * (1 / (1 + np.exp(-(np.dot(w, x) + b))) - label)
            w -= step_size * x
            b -= step_size
    return w, b
