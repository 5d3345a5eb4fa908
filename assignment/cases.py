"""The calls that %check makes. Part 1's results are literals, so a handout has no formula here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

import linclf
from assignment import messages
from assignment.errors import UserError
from assignment.messages import Message
from assignment.validation import Namespace, validate_settings


@dataclass(frozen=True)
class Case:
    """A call and its result. If many results are correct, `expected` is a Message that describes
    them, and `validate` receives the result and the arguments, and raises an error if it is wrong.
    """

    arguments: dict[str, object]
    expected: object
    validate: Callable[..., None] | None = None
    arguments_code: str = ""  # An expression for arguments that are too long to print.


@dataclass(frozen=True)
class Check:
    make_cases: Callable[[Namespace], list[Case]]
    hint: Message
    may_modify_arguments: bool = False


MODEL_1 = {"w": [2.0, -1.0], "b": -1.0}
MODEL_2 = {"w": [-0.5, 0.25], "b": 0.75}
MODEL_3 = {"w": [3.0, 2.0], "b": -2.0}
DATA_1 = {"X": [[3.0, 4.0], [1.0, 3.0], [2.0, 2.0]], "y": [1, 1, 0]}
DATA_2 = {"X": [[2.5, -1.5], [0, 1], [-2, 0.5], [4, 2]], "y": [0, 1, 0, 0]}
# One logit is between 0 and 0.5, and b decides its sign.
DATA_3 = {"X": [[2.5, -1.5], [1.5, 1], [-2, 0.5], [4, 2], [0, 3]], "y": [0, 1, 0, 0, 1]}
# With MODEL_3, a sample of each class is confidently wrong, so an epsilon changes the loss.
DATA_4 = {"X": [[3, 1], [-1, -1.5], [0.5, 0], [0, 0.5]], "y": [0, 1, 0, 0]}

PROBABILITY_CASES = [
    Case({**MODEL_1, "x": [3.0, 4.0]}, 0.731059),
    Case({**MODEL_2, "x": [2.5, -1.5]}, 0.294215),
]
LOSS_CASES = [
    Case({**MODEL_1, **DATA_1}, 1.25115),
    Case({**MODEL_2, **DATA_2}, 0.766563),
    Case({**MODEL_3, **DATA_4}, 4.446949),
]
STEP_CASES = [
    Case({**MODEL_1, "x": [3.0, 4.0], "y": 1, "rate": 0.1}, ([2.080682, -0.892423], -0.973106)),
    Case({**MODEL_2, "x": [2.5, -1.5], "y": 0, "rate": 0.5}, ([-0.867769, 0.470661], 0.602893)),
]
ACCURACY_CASES = [
    Case({**MODEL_1, **DATA_1}, 0.333333),
    Case({**MODEL_2, **DATA_3}, 0.8),
    Case({**MODEL_3, **DATA_4}, 0.5),
]


def make_fit_cases(namespace: Namespace) -> list[Case]:
    """Return cases whose results come from linclf.train, on rows shuffled once by the seed."""
    seed = namespace.get("seed", 0)
    validate_settings({"seed": seed})
    cases = []
    for n_per_class, rate, epochs in [(3, 0.1, 2), (4, 0.5, 3)]:
        points, y = linclf.make_clusters(n_per_class, gap=-20, seed=epochs)
        X = ((points - 50) / 25).round(1)
        order = np.random.default_rng(np.array(seed).item()).permutation(len(y))
        model = linclf.train(
            X[order], y[order], rate=rate, epochs=epochs, standardize=False, shuffle=False
        )
        history = [([w1, w2], b) for w1, w2, b in model.history.tolist()]
        losses = [model.at(epoch).loss(X, y) for epoch in range(epochs + 1)]
        cases.append(Case({"X": X, "y": y, "rate": rate, "epochs": epochs}, (history, losses)))
    return cases


def validate_separating_line(result: Sequence[ArrayLike]) -> None:
    if [np.size(part) for part in result] == [1, 2]:
        raise UserError(messages.PARAMETERS_SWAPPED.format())
    w1, w2, b = np.hstack(result) * 1.0
    X, y = linclf.example_data()
    is_wrong = np.not_equal(np.asarray(linclf.Model([w1, w2], b).predict(X)), y)
    if is_wrong.all():
        raise UserError(messages.CLASSES_SWAPPED.format())
    if is_wrong.any():
        example = X[is_wrong][0].round()
        raise UserError(messages.MISCLASSIFIED.format(count=is_wrong.sum(), point=example))


def validate_boundary_point(x2: ArrayLike, w: list[float], b: float, x1: float) -> None:
    z = w[0] * x1 + w[1] * np.asarray(x2).item() + b
    if not abs(z) < 1e-6:
        raise UserError(messages.OFF_BOUNDARY.format(z=z))


def validate_circle_features(features: np.ndarray, X: np.ndarray) -> None:
    if len(features) != len(X):
        raise UserError(messages.WRONG_ROW_COUNT.format(actual=len(features), expected=len(X)))
    labels = np.where(np.linalg.norm(X, axis=1) < 0.8, "inside", "outside")
    accuracy = linclf.train(features, labels).accuracy(features, labels)
    if accuracy < 0.97:
        raise UserError(messages.LOW_ACCURACY.format(accuracy=accuracy))


LINE_CASES = [Case({}, messages.LINE_DESCRIPTION, validate_separating_line)]
BOUNDARY_CASES = [
    Case({"w": w, "b": b, "x1": x1}, messages.NUMBER_DESCRIPTION, validate_boundary_point)
    for w, b, x1 in [([2.0, 4.0], -20, 3), ([-3.0, 0.5], 7, 10)]
]


def make_circle_cases(_: Namespace) -> list[Case]:
    cases = []
    for seed in (0, 1):
        X = np.random.default_rng(seed).uniform(-1, 1, size=(400, 2))
        code = f"np.random.default_rng({seed}).uniform(-1, 1, size=(400, 2))"
        cases.append(Case({"X": X}, messages.FEATURES_DESCRIPTION, validate_circle_features, code))
    return cases


def make_safe_loss_cases(_: Namespace) -> list[Case]:
    identity = linclf.Model(w=1, b=0)
    logits = [2, -2, 0, 100.9, 1000, -1000]
    return [Case({"z": z, "y": y}, identity.loss(z, y)) for z in logits for y in [1, 0]]


CHECKS = {
    "probability": Check(lambda _: PROBABILITY_CASES, messages.SEE_TROUBLESHOOTING),
    "loss": Check(lambda _: LOSS_CASES, messages.SEE_TROUBLESHOOTING),
    "step": Check(lambda _: STEP_CASES, messages.SEE_TROUBLESHOOTING, may_modify_arguments=True),
    "fit": Check(make_fit_cases, messages.SEE_TROUBLESHOOTING),
    "accuracy": Check(lambda _: ACCURACY_CASES, messages.SEE_TROUBLESHOOTING),
    "my_line": Check(lambda _: LINE_CASES, messages.SEE_HINT),
    "boundary_x2": Check(lambda _: BOUNDARY_CASES, messages.SEE_HINT, may_modify_arguments=True),
    "circle_features": Check(make_circle_cases, messages.SEE_HINT, may_modify_arguments=True),
    "safe_loss": Check(make_safe_loss_cases, messages.SEE_HINT),
    "my_step": Check(lambda _: STEP_CASES, messages.SEE_HINT, may_modify_arguments=True),
}
