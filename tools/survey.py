"""Measure train(X, y) on hard and on small data: python tools/survey.py [first seed]

It needs the `dev` extra.
"""

import itertools
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from sklearn import datasets

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import linclf
from tools.oracles import compute_log_loss
from tools.peers import compute_sklearn_minimum_loss, fit_sklearn_default
from tools.synthetic_data import make_ill_conditioned_data, make_noisy_data

type Dataset = tuple[np.ndarray, np.ndarray]

STATUSES = ("SGD only", "stopped early", "converged")


def get_status(model: linclf.Model) -> str:
    (status,) = [status for status in STATUSES if status in repr(model)]
    return status


def survey_convergence(seeds: range) -> None:
    """Where Newton's method converges, compare its loss with scikit-learn's minimum."""
    statuses, excess_losses = [], []
    for seed in seeds:
        X_clean, X, y = make_ill_conditioned_data(seed)
        model = linclf.train(X, y, seed=seed)
        statuses.append(get_status(model))
        if statuses[-1] == "converged":
            excess_losses.append(model.loss(X, y) - compute_sklearn_minimum_loss(X_clean, y))
    counts = ", ".join(f"{statuses.count(status)} {status}" for status in STATUSES)
    print(f"{len(seeds)} ill-conditioned data sets: {counts}")
    print(f"A converged model is at most {max(excess_losses):.2g} above the minimum mean loss")


def load_real_datasets() -> Iterator[Dataset]:
    cancer, wine = datasets.load_breast_cancer(), datasets.load_wine()
    digits, diabetes = datasets.load_digits(), datasets.load_diabetes()
    for feature_count in (3, 10, 30):
        yield cancer.data[:, :feature_count], cancer.target
    yield wine.data, wine.target == 1
    yield digits.data, digits.target % 2
    yield diabetes.data, diabetes.target > 140


def load_feature_pairs() -> Iterator[Dataset]:
    """Yield almost linearly separable tables, so that a small sample often has no minimum."""
    cancer, wine, iris = datasets.load_breast_cancer(), datasets.load_wine(), datasets.load_iris()
    for pair in [(0, 1), (0, 4), (20, 27), (22, 24)]:
        yield cancer.data[:, pair], cancer.target
    yield wine.data[:, (0, 9)], wine.target == 1
    yield iris.data[50:, 2:], iris.target[50:] == 2


def split_rows(row_count: int, training_count: int, seed: int) -> list[np.ndarray]:
    return np.split(np.random.default_rng(seed).permutation(row_count), [training_count])


def survey_small_samples(
    title: str, tables: Iterable[Dataset], row_counts: Iterable[int], seeds: range
) -> None:
    """Compare the held-out loss with that of scikit-learn's default."""
    ratios: dict[str, list[float]] = {status: [] for status in STATUSES}
    for (X, y), row_count, seed in itertools.product(tables, row_counts, seeds):
        training, test = split_rows(len(y), row_count, seed)
        if len(set(y[training])) == 2:
            model = linclf.train(X[training], y[training])
            peer_parameters = fit_sklearn_default(X[training], y[training])
            peer_loss = compute_log_loss(X[test], y[test], *peer_parameters)
            ratios[get_status(model)].append(model.loss(X[test], y[test]) / peer_loss)
    print(f"{title}. Our held-out loss over that of scikit-learn's default:")
    for status, values in ratios.items():
        if values:
            print(f"{len(values)} {status}: median {np.median(values):.2f}, max {max(values):.2f}")


def load_rare_class_datasets() -> Iterator[Dataset]:
    """Yield tables in which about a tenth of the rows are positive."""
    digits, diabetes = datasets.load_digits(), datasets.load_diabetes()
    for digit in (3, 8):
        yield digits.data, digits.target == digit
    yield diabetes.data, diabetes.target > 250
    for feature_count in (100, 1_000):
        yield make_noisy_data(2_000, feature_count, bias=-3.4)


def survey_rare_classes(seeds: range) -> None:
    """Compare the held-out accuracy with scikit-learn's default, and with the majority class."""
    accuracies = []
    for (X, y), row_count, seed in itertools.product(
        load_rare_class_datasets(), (20, 50, 100, 200), seeds
    ):
        training, test = split_rows(len(y), row_count, seed)
        if len(set(y[training])) == 2:
            ours = linclf.train(X[training], y[training])
            peer = linclf.Model(*fit_sklearn_default(X[training], y[training]))
            scores = [model.accuracy(X[test], y[test]) for model in (ours, peer)]
            accuracies.append([*scores, 1 - y[test].mean()])
    our_scores, peer_scores, baselines = np.transpose(accuracies)
    print(f"A rare class, {len(accuracies)} samples. Held-out accuracy: {our_scores.mean():.1%}")
    print(f"scikit-learn's default: {peer_scores.mean():.1%}; baseline: {baselines.mean():.1%}")
    print(f"{np.sum(our_scores < peer_scores - 0.05)} are over 5 points behind scikit-learn")


if __name__ == "__main__":
    first_seed = int(sys.argv[1]) if sys.argv[1:] else 0
    seeds = range(first_seed, first_seed + 300)
    survey_convergence(seeds)
    survey_small_samples("15 or 20 rows", load_real_datasets(), (15, 20), seeds[:25])
    survey_small_samples("30 to 100 rows", load_real_datasets(), (30, 60, 100), seeds[:10])
    survey_small_samples("Two features", load_feature_pairs(), (15, 24, 40), seeds[:25])
    survey_rare_classes(seeds[:10])
