"""%check passes any correct form of Part 1's functions, and explains an incorrect one."""

import math
import re

import numpy as np
import pytest
from pytest import approx

import linclf
from assignment.cases import CHECKS
from assignment.checks import check_function
from assignment.errors import UserError
from tests.solutions import CORRECT_FORMS, define_function
from tools.oracles import compute_log_loss, run_textbook_sgd

SIGNATURES = {
    "probability": "probability(w, b, x)",
    "loss": "loss(w, b, X, y)",
    "step": "step(w, b, x, y, rate)",
    "fit": "fit(X, y, rate, epochs)",
    "accuracy": "accuracy(w, b, X, y)",
}
FIT = """rng = np.random.default_rng(seed)
w, b, order = np.zeros(2), 0, rng.permutation(len(y))
history, losses = [(np.copy(w), b)], [loss(w, b, X, y)]
for _ in range(epochs):
    for i in order:
        w, b = step(w, b, X[i], y[i], rate)
    history.append((np.copy(w), b))
    losses.append(loss(w, b, X, y))
return history, losses
"""
A, E = "a = sigmoid(X @ w + b)\n", "e = probability(w, b, x) - y\n"
TEXTBOOK = "-y * np.log(a) - (1 - y) * np.log(1 - a)"
CORRECT = [
    *((name, body) for forms in CORRECT_FORMS.values() for name, body in forms.items()),
    ("probability", "return sigmoid(w @ x + b)"),
    ("probability", "return float(sigmoid(w.T.dot(x) + b))"),
    ("loss", A + f"return ({TEXTBOOK}).mean()"),
    ("loss", A + "return -np.log(np.where(y == 1, a, 1 - a) + 1e-9).mean()"),
    ("step", E + "w -= rate * e * x\nb -= rate * e\nreturn w, b"),
    ("accuracy", "return np.mean((X @ w + b >= 0) == y)"),
    ("accuracy", "return sum(round(probability(w, b, x)) == t for x, t in zip(X, y)) / len(y)"),
    ("fit", FIT),
    (
        "fit",
        FIT.replace("(np.copy(w), b)", "[list(w), b]").replace(
            "history, losses\n", "[history, np.array(losses)]\n"
        ),
    ),
]
INCORRECT = [
    ("probability", "return sigmoid(w @ x)"),
    ("probability", "return sigmoid(-(w @ x + b))"),
    ("probability", "return sigmoid(abs(w @ x + b))"),
    ("probability", "return w @ x + b"),
    ("probability", "return 0.731059"),
    ("probability", "return round(sigmoid(w @ x + b), 3)"),
    ("probability", "return np.array([sigmoid(w @ x + b)])"),
    ("loss", "z = X @ w\nreturn np.mean(np.logaddexp(0, z) - y * z)"),
    ("loss", A + f"return -np.mean({TEXTBOOK})"),
    ("loss", A + f"return np.sum({TEXTBOOK}) / 3"),
    ("loss", A + f"return {TEXTBOOK}"),
    ("loss", A + "return np.mean(-np.log(a))"),
    ("step", E + "return w - 0.1 * e * x, b - 0.1 * e"),
    ("step", E + "return w - 0.01 * e * x, b - 0.01 * e"),
    ("step", E + "return w + rate * abs(e) * x, b + rate * abs(e)"),
    ("step", "e = probability(w, b, x) - 1\nreturn w - rate * e * x, b - rate * e"),
    ("step", E + "return w + rate * e * x, b + rate * e"),
    ("step", E + "return w - rate * e * x, b"),
    ("step", E + "return w - rate * e * x"),
    ("step", E + "return w - rate * e * x, b - rate * e, e"),
    ("step", E + "return b - rate * e, w - rate * e * x"),
    ("step", E + "w -= rate * e * x\n" + E + "return w, b - rate * e"),
    ("step", "e = sigmoid(w * x + b) - y\nreturn w - rate * e * x, b - rate * e"),
    ("loss", A + "return np.mean(-y * np.log(a + 1e-6) - (1 - y) * np.log(1 - a))"),
    ("loss", A + "return np.mean(-y * np.log(a) - (1 - y) * np.log(1 - a + 1e-6))"),
    ("loss", A + "return -np.log(np.where(y == 1, a, 1 - a) + 1e-7).mean()"),
    ("accuracy", "return np.mean([int(probability(w, b, x)) for x in X] == y)"),
    ("accuracy", "return np.mean(y == 1)"),
    ("accuracy", "return 1.0"),
    ("accuracy", "return 1 / 3"),
    ("accuracy", "return 100 * np.mean((X @ w + b >= 0) == y)"),
    ("accuracy", "return np.sum((X @ w + b >= 0) == y)"),
    ("accuracy", "return np.mean((X @ w >= 0) == y)"),
    ("accuracy", "return np.mean((X @ w + b >= 0.5) == y)"),
    ("accuracy", "return np.mean((X @ w + b < 0) == y)"),
    (
        "fit",
        FIT.replace(
            "    for i in order", "    order = rng.permutation(len(y))\n    for i in order"
        ),
    ),
    (
        "fit",
        FIT.replace(
            "    for i in order", "    X, y = X[order], y[order]\n    for i in range(len(y))"
        ),
    ),
    ("fit", FIT.replace("in order", "in range(len(y))")),
    ("fit", FIT.replace("default_rng(seed)", "default_rng(1)")),
    ("fit", FIT.replace("np.zeros(2)", "np.ones(2)")),
    ("fit", FIT.replace("range(epochs)", "range(2)")),
    ("fit", FIT.replace("y[i], rate", "y[i], 0.1")),
    ("fit", FIT.replace("return history, losses", "return history[1:], losses[1:]")),
    ("fit", FIT.replace("return history, losses", "return losses, history")),
]


@pytest.fixture
def namespace():
    namespace = {"np": np, "sigmoid": linclf.sigmoid, "seed": 2027001}
    for name, body in CORRECT_FORMS["loops"].items():
        define_function(namespace, SIGNATURES[name], body)
    return namespace


def get_failure(namespace, name, body):
    define_function(namespace, SIGNATURES[name], body)
    try:
        check_function(name, namespace)
    except UserError as error:
        return str(error)


@pytest.mark.parametrize("name, body", CORRECT)
def test_a_correct_form_passes(name, body, namespace):
    assert get_failure(namespace, name, body) is None


@pytest.mark.parametrize("name, body", INCORRECT)
def test_a_failure_shows_the_call_and_the_actual_and_expected_results(name, body, namespace):
    call, actual, expected, hint = get_failure(namespace, name, body).splitlines()
    assert call.startswith(f"Not correct yet: {name}(")
    assert actual.startswith("It returned ") and expected.startswith("It should return ")
    assert actual.removeprefix("It returned ") != expected.removeprefix("It should return ")
    assert hint == 'For help, open "Stuck?" in 1.3.'


@pytest.mark.parametrize(
    "name, body, global_names",
    [
        ("step", "return w - rate * (a - y) * x, b - rate * (a - y)", "a"),
        ("loss", A + f"return np.sum({TEXTBOOK}) / len(y_train)", "y_train"),
        ("loss", "return sum(y_train[i] * a for i in range(3))", "a, y_train"),
        ("loss", A + "return np.sum(a).mean() + a.std()", ""),
    ],
)
def test_a_global_variable_is_named(name, body, global_names, namespace):
    namespace.update(a=0.9, y_train=np.ones(20), mean=np.ones(2), std=np.ones(2))
    failure = get_failure(namespace, name, body)
    assert "".join(re.findall(r"global variable (.*)\.", failure)) == global_names


def test_a_loss_that_modifies_the_training_set_fails(namespace):
    body = "X *= w\nz = X.sum(axis=1) + b\nreturn np.mean(np.logaddexp(0, z) - y * z)"
    assert "It changed X" in get_failure(namespace, "loss", body)


def test_an_exception_is_shown_with_the_expected_result(namespace):
    failure = get_failure(namespace, "probability", "return w[2]")
    assert re.search("It raised IndexError: .*\nIt should return 0.731059\n", failure)


@pytest.mark.parametrize(
    "name, message", [("porbability", "There is no check"), ("fit", "Not checked")]
)
def test_an_unknown_or_undefined_name(name, message, namespace):
    with pytest.raises(UserError, match=message):
        check_function(name, namespace)


@pytest.mark.parametrize("name", SIGNATURES)
def test_two_cases_differ_in_every_argument(name):
    first, second, *_ = (case.arguments for case in CHECKS[name].make_cases({}))
    assert not any(np.array_equal(first[key], second[key]) for key in first)


SOLUTIONS = {
    "probability": lambda w, b, x: linclf.sigmoid(x @ w + b),
    "loss": lambda w, b, X, y: compute_log_loss(X, y, w, b),
    "step": lambda w, b, x, y, rate: run_textbook_sgd(x[None], [y], rate, 1, [*w, b]),
    "accuracy": lambda w, b, X, y: np.mean((X @ w + b >= 0) == y),
    "boundary_x2": lambda w, b, x1: -(w[0] * x1 + b) / w[1],
    "circle_features": lambda X: np.sum(X**2, axis=1),
    "safe_loss": lambda z, y: np.logaddexp(0, z) - y * z,
}
CHECKS_WITH_ARGUMENTS = [name for name in CHECKS if name != "my_line"]


def get_solution(name, namespace):
    define_function(namespace, SIGNATURES["fit"], FIT)
    return (SOLUTIONS | {"fit": namespace["fit"], "my_step": SOLUTIONS["step"]})[name]


def get_arguments(case):
    return [np.array(v) if isinstance(v, list) else v for v in case.arguments.values()]


def is_accepted(name, function, namespace):
    try:
        check_function(name, namespace | {name: function})
    except UserError:
        return False
    return True


@pytest.mark.parametrize("name", CHECKS_WITH_ARGUMENTS)
def test_a_constant_result_fails(name, namespace):
    solution = get_solution(name, namespace)
    assert is_accepted(name, solution, namespace)
    for case in CHECKS[name].make_cases(namespace):
        result = solution(*get_arguments(case))
        assert not is_accepted(name, lambda *_, result=result: result, namespace)


@pytest.mark.parametrize("name", CHECKS_WITH_ARGUMENTS)
def test_a_function_that_ignores_an_argument_fails(name, namespace):
    def replace_argument(index, make_value):
        return lambda *args: solution(*args[:index], make_value(args[index]), *args[index + 1 :])

    solution = get_solution(name, namespace)
    for case in CHECKS[name].make_cases(namespace):
        for index, value in enumerate(get_arguments(case)):
            for make_value in (np.zeros_like, np.ones_like, lambda _, value=value: value):
                assert not is_accepted(name, replace_argument(index, make_value), namespace), index


@pytest.mark.parametrize("suffix", ["", "_renamed"])
@pytest.mark.parametrize("name", CHECKS_WITH_ARGUMENTS)
def test_the_printed_call_runs_with_the_same_arguments(name, suffix, namespace):
    case = CHECKS[name].make_cases(namespace)[0]
    parameters = ", ".join(key + suffix for key in case.arguments)
    define_function(namespace, f"{name}({parameters})", f"calls.append([{parameters}])")
    calls = namespace["calls"] = []
    with pytest.raises(UserError) as error:
        check_function(name, namespace)
    eval(str(error.value).splitlines()[0].removeprefix("Not correct yet: "), namespace)
    checked, pasted = calls
    assert list(map(type, checked)) == list(map(type, pasted))
    np.testing.assert_equal(checked, pasted)


def get_cases(name):
    for case in CHECKS[name].make_cases({"seed": 5}):
        yield *map(np.array, case.arguments.values()), case.expected


def test_the_expected_results_match_independent_formulas():
    for w, b, x, expected in get_cases("probability"):
        assert expected == approx(1 / (1 + math.e ** -(w @ x + b)), abs=1e-6)
    for w, b, X, y, expected in get_cases("loss"):
        assert expected == approx(compute_log_loss(X, y, w, b), abs=1e-6)
    for w, b, X, y, expected in get_cases("accuracy"):
        assert expected == approx(np.mean((X @ w + b >= 0) == y), abs=1e-6)
    for w, b, x, y, rate, expected in get_cases("step"):
        parameters = run_textbook_sgd(x[None], [y], rate, 1, [*w, b])
        assert np.append(*expected) == approx(np.append(*parameters), abs=1e-6)
    for X, y, rate, epochs, (history, losses) in get_cases("fit"):
        order = np.random.default_rng(5).permutation(len(y))
        w, b = run_textbook_sgd(X[order], y[order], rate, epochs, [0, 0, 0])
        assert np.append(*history[-1]) == approx([*w, b])
        assert losses[-1] == approx(compute_log_loss(X, y, w, b))
