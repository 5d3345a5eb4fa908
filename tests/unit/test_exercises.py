"""Each exercise's check accepts every correct form, and explains each incorrect one."""

import math

import numpy as np
import pytest

import linclf
from assignment.checks import check_function
from assignment.errors import UserError
from tests.solutions import define_function

SIGNATURES = {
    1: "my_line()",
    2: "boundary_x2(w, b, x1)",
    3: "circle_features(X)",
    4: "safe_loss(z, y)",
    5: "my_step(w, b, x, y, rate)",
}
ERROR = "e = sigmoid(w @ x + b) - y; "
CORRECT = [
    (1, "return np.array([0.5, 0.5]), -50"),
    (1, "return [[1, 1], [-100]]"),
    (1, "return 1, 1, -100"),
    (2, "w1, w2 = w; return (-b - w1 * x1) / w2"),
    (2, "return -(w / w[1])[:1] * x1 - b / w[1]"),
    (2, "return round(float(-(w[0] * x1 + b) / w[1]), 2)"),
    (3, "return (X**2).sum(axis=1)"),
    (3, "return [[a, b, math.hypot(a, b)] for a, b in X]"),
    (3, "X **= 2; return X"),
    (3, "return np.c_[X, np.hypot(*X.T) < 0.8]"),
    (4, "return np.logaddexp(0, z) - y * z"),
    (4, "return np.where(y, np.logaddexp(0, -z), np.logaddexp(0, z))"),
    (4, "return max(z, 0) - y * z + math.log1p(math.exp(-abs(z)))"),
    (5, ERROR + "w -= rate * e * x; b -= rate * e; return w, b"),
    (5, ERROR + "return [w[j] - rate * e * x[j] for j in (0, 1)], b - rate * e"),
]
INCORRECT = [
    (1, "return [-1, -1], 100", "sides are swapped"),
    (1, "return [1, 0], -20", "misclassifies 5 points"),
    (1, "return [1, 1], 100", "misclassifies 10 points"),
    (1, "return [0, 0], 0", "misclassifies 10 points"),
    (1, "return -100, [1, 1]", "w and b are swapped"),
    (1, "return [1, 1]", "should return [w1, w2], b"),
    (1, "return [1, 1] - 100", "raised TypeError"),
    (1, "return {'w': [1, 1], 'b': -100}", "should return"),
    (2, "return (w[0] * x1 + b) / w[1]", "boundary has z = 0"),
    (2, "return -w[0] * x1 - b / w[1]", "boundary has z = 0"),
    (2, "return -(w[1] * x1 + b) / w[0]", "boundary has z = 0"),
    (2, "return 3.5", "boundary_x2(w=np.array([-3.0, 0.5]), b=7, x1=10)"),
    (2, "return -(w * x1 + b) / w", "should return one number"),
    (2, "return -(w[1] * x1 + b) / w[2]", "raised IndexError"),
    (2, "return -(w1 * x1 + b) / w2", "raised NameError"),
    (3, "return X", "is only"),
    (3, "return np.column_stack([X, X[:, 0] * X[:, 1]])", "is only"),
    (3, "return np.column_stack([X, X[:, 0] ** 2])", "is only"),
    (3, "return np.array([X[:, 0], X[:, 1]])", "has 2 rows"),
    (3, "return X[0] ** 2 + X[1] ** 2", "has 2 rows"),
    (3, "return np.sqrt(X)", "all finite"),
    (3, "return np.hstack([X, X[:, 0] ** 2])", "raised ValueError"),
    (3, "return X[:, 0] ^ 2", "raised TypeError"),
    (4, "return -np.log(sigmoid(z if y else -z) + 1e-15)", "safe_loss(z=100.9, y=0)"),
    (4, "return np.logaddexp(0, z)", "safe_loss(z=2, y=1)"),
    (4, "return np.logaddexp(0, -z if y == 1 else abs(z))", "safe_loss(z=-2, y=0)"),
    (4, "return np.log(1 + np.exp(-z if y else z))", "returned inf\nIt should return 1000"),
    (4, "return math.log(1 + math.exp(-z if y else z))", "raised OverflowError"),
    (4, "return np.logaddexp(-z)", "raised TypeError"),
    (4, "if y == 1: return np.logaddexp(0, -z)", "returned None"),
    (5, ERROR + "return w + rate * e * x, b + rate * e", "should return ([2.080682, -0.892423], "),
    (5, ERROR + "return w - rate * e * x, b", "my_step(w=np.array([2.0, -1.0]), b=-1.0, x"),
]


def get_failure(number, body):
    namespace = {"np": np, "math": math, "sigmoid": linclf.sigmoid}
    define_function(namespace, SIGNATURES[number], body)
    try:
        check_function(SIGNATURES[number].partition("(")[0], namespace)
    except UserError as error:
        assert len(str(error)) < 500
        return str(error)


@pytest.mark.parametrize("number", SIGNATURES)
def test_no_answer_and_results_of_the_wrong_type(number):
    assert get_failure(number, "return ...") == "Not answered yet."
    assert "returned None" in get_failure(number, "pass")
    for result in ["'3'", "[]", "np.nan", "len", "[None, None]", "[1, [2, [3]]]", "1 / 0", "1j"]:
        assert get_failure(number, f"return {result}").startswith("Not correct")


@pytest.mark.parametrize("number, body", CORRECT)
def test_a_correct_answer_passes(number, body):
    assert get_failure(number, body) is None


@pytest.mark.parametrize("number, body, explanation", INCORRECT)
def test_an_incorrect_answer_is_explained_and_refers_to_its_own_hint(number, body, explanation):
    failure = get_failure(number, body)
    assert failure.startswith("Not correct") and explanation in failure
    assert (
        failure.endswith('"Show a hint" in this exercise.')
        and "1.3" not in failure.splitlines()[-1]
    )
