"""Each result that the text of Part 2 states is quoted, and then asserted."""

from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression, SGDClassifier

import linclf
from assignment.program import Cell
from teacher.disclosure import PYTHON_CODE_BLOCK
from tests.solutions import replace_bodies
from tools import lesson
from tools.oracles import compute_log_loss, compute_minimum_loss, run_textbook_sgd
from tools.synthetic_data import make_noisy_data
from tools.translation import get_text_cells

STORED = lesson.read_notebook()
PROSE = "\n".join(cell.source for cell in get_text_cells(STORED))
X20, y20 = linclf.example_data()


@pytest.fixture(scope="module")
def part():
    """The variables of Part 2."""
    namespace = {"linclf": linclf}
    with plt.rc_context():
        exec(lesson.make_program(STORED).partition("def unscale_parameters")[0], namespace)
        exec(lesson.get_code_between(STORED, "part-2", "part-3"), namespace)
    plt.close("all")
    return SimpleNamespace(**namespace)


def assert_prose_contains(*phrases):
    for phrase in phrases:
        assert phrase in PROSE


def test_the_reference_run(part):
    assert_prose_contains(
        "$w = (0.175, 0.148)$ and $b = -15.0$, with $a = 0.9408$", "come together"
    )
    for model in (part.reference, part.perturbed):
        assert model.w == approx([0.175, 0.148], abs=0.003) and model.b == approx(-15, abs=0.3)
        assert model.probability([55, 55]) == approx(0.9408, abs=0.001)
    assert_prose_contains("grows into a visible one")
    assert abs(part.reference.history - part.perturbed.history)[:2_000].max() > 0.01
    assert_prose_contains("$y = 0$ and $z = 100.9$")
    assert part.reference.at(0).loss(X20[0], 0) == approx(100.9, abs=0.05)
    assert_prose_contains("more than 99% of the test points")
    assert part.test_accuracy > 0.99


def test_why_it_was_slow(part):
    assert_prose_contains(
        "stays high for about 2,000 epochs, and for most of them it slowly *rises*"
    )
    losses = np.array([part.early.at(epoch).loss(X20, y20) for epoch in range(3_001)])
    means = losses[:2_000].reshape(20, 100).mean(axis=1)
    assert means.min() > 5 > 100 * losses[-1] and np.mean(np.diff(means) > 0) > 0.6
    assert_prose_contains("about 0.02 in an epoch", "which is around 50")
    assert (40 - part.early.at(2_000).b) / 2_000 == approx(0.02, abs=0.005)
    assert X20.mean() == approx(50, abs=2)


def test_centring_is_the_main_fix(part):
    assert_prose_contains(
        "Here centring is the main fix", "a loss of 0.62, hardly better than the 0.69"
    )
    published, zero, scaled, centred, standardized = part.epoch_counts.values()
    assert published > 2_000 > zero > scaled > centred == standardized == 1
    model = linclf.train(X20, y20, rate=0.01, epochs=1, shuffle=False)
    assert [m.loss(X20, y20) for m in (model, model.at(0))] == approx([0.62, 0.69], abs=0.005)
    assert_prose_contains("only centred", "its loss is already 0.005")
    X = X20 - X20.mean(axis=0)
    parameters = run_textbook_sgd(X, y20, 0.01, 1, [0, 0, 0])
    assert compute_log_loss(X, y20, *parameters) == approx(0.005, abs=5e-4)


def test_scaling_is_the_main_fix_for_unlike_scales():
    assert_prose_contains("Scaling matters more if the features have unlike scales")
    X, y = make_noisy_data(400, 2)
    X = X * [10, 34_000] + [38, 70_000]  # Ages and salaries.
    centred_loss, scaled_loss = (
        linclf.train(features, y, rate=0.01, epochs=50, standardize=False).loss(features, y)
        for features in (X - X.mean(axis=0), X / X.std(axis=0))
    )
    assert scaled_loss < compute_minimum_loss(X, y) + 0.05 and centred_loss > 100


def test_only_the_standardized_feature_converges(part):
    assert_prose_contains("still far from the star after 100 epochs", "straight to the minimum")
    minimum = compute_minimum_loss(part.x_raw, part.y_map)
    assert part.raw_model.loss(part.x_raw, part.y_map) > minimum + 0.1
    assert part.standard_model.loss(part.x_standard, part.y_map) == approx(minimum, abs=0.002)


def test_the_path_bounces_only_if_each_epoch_shuffles_again(part):
    def count_reversals(model):
        steps = np.diff(model.history[:, 0])
        return np.sum(steps[1:] * steps[:-1] < 0)

    assert_prose_contains("shuffles again in each epoch", "it would not bounce", "only slowly")
    order = np.random.default_rng(0).permutation(100)
    x, y, start = part.x_raw[order], part.y_map[order], part.raw_model.history[0]
    options = {"rate": 0.0005, "epochs": 100, "standardize": False, "shuffle": False}
    shuffled_once = linclf.train(x, y, start=start, **options)
    assert count_reversals(part.raw_model) > 50 and count_reversals(shuffled_once) == 0
    assert shuffled_once.loss(x, y) > compute_minimum_loss(x, y) + 0.1


def test_the_three_learning_rates(part):
    assert_prose_contains(
        "0.0001 is too small", "0.03 comes close to the minimum, and 10 keeps jump"
    )
    minimum = compute_minimum_loss(part.X_overlap, part.y_overlap)
    (small, good, large), batch_curves = zip(*part.curves.values())
    assert small[-1] > minimum + 0.2 and good[-1] == approx(minimum, abs=0.005)
    assert np.mean(large) > 2 * minimum and np.std(large) > 0.1
    assert_prose_contains("Batch steps are smooth", "need a much larger learning rate")
    assert np.diff(batch_curves).max() < 1e-9
    assert batch_curves[1][-1] > minimum + 0.1 and batch_curves[2][-1] == approx(minimum, abs=0.005)


def test_the_gradient_check(part):
    assert part.numerical == approx(part.analytic, abs=1e-8) and abs(part.analytic).min() > 0.1


def test_the_gradient_check_detects_another_rule(part, capsys):
    perceptron = "e = (w @ x + b >= 0) - y; return w - rate * e * x, b - rate * e"
    step = replace_bodies(lesson.get_source(STORED, "step"), step=perceptron)
    exec(f"{Cell(step).code}\n{lesson.get_source(STORED, 'slopes')}", dict(vars(part)))
    assert capsys.readouterr().out.endswith("They differ.\n")


def test_it_never_converges(part):
    assert_prose_contains("the weights keep growing", "first falls and then rises")
    models = part.checkpoints.values()
    assert (np.diff([np.linalg.norm(model.w) for model in models]) > 0).all()
    first, second, third = (model.probability([55, 55]) for model in models)
    assert first > second + 0.005 < third


def test_some_samples_give_the_other_prediction(part):
    assert_prose_contains("Most of the models predict class 1 for (55, 55), but some do not")
    assert 0 < part.class_0_count < 50


def test_underfitting_overfitting_and_regularization(part):
    assert_prose_contains(
        "no better than a coin", "every training point correctly, but it does *worse*"
    )
    assert max(part.underfit) < 0.55 and part.overfit[0] == 1
    assert part.overfit[1] < part.good_fit[1] - 0.05
    assert_prose_contains("does worse on the training set, and better on the validation set")
    assert part.regularized[0] < 1 and part.regularized[1] > part.overfit[1] + 0.04
    assert_prose_contains("65 features", "only 40 points", "on 2,000 others")
    X = part.make_polynomial_features(part.X_xor, 10)
    assert np.unique(X, axis=1).shape == (40, 65) and len(part.y_validation) == 2_000
    assert_prose_contains("grows large weights", "Too large a penalty underfits")
    free, regularized, underfit = (part.fit_batch(X, part.y_xor, p) for p in (0, 0.001, 10))
    assert np.linalg.norm(free.w) > 5 * np.linalg.norm(regularized.w)
    assert underfit.accuracy(X, part.y_xor) < 0.7


def test_the_update_is_the_gradient_step_of_the_formula(part):
    X, y, penalty = part.X_xor, part.y_xor, 0.3

    def compute_objective(parameters):
        w, b = parameters[:-1], parameters[-1]
        return compute_log_loss(X, y, w, b) + penalty / 2 * w @ w

    before, after = (part.fit_batch(X, y, penalty, epochs).history[-1] for epochs in (1, 2))
    offsets = 1e-6 * np.eye(3)
    gradient = [
        (compute_objective(before + h) - compute_objective(before - h)) / 2e-6 for h in offsets
    ]
    assert before - after == approx(np.array(gradient) / (0.2 + penalty), abs=1e-8)


def test_the_penalty_is_lambda_over_m_and_alpha_over_m(part, temporary_cwd, capsys):
    assert_prose_contains(r"\frac{\lambda}{m} = \frac{\mathrm{alpha}}{m}")
    X, y = part.make_noisy_xor(118, seed=5)
    np.savetxt(Path("ex2data2.txt"), np.column_stack([X, y]), delimiter=",")
    exec(
        PYTHON_CODE_BLOCK.findall(lesson.get_source(STORED, "lambda"))[0],
        namespace := dict(vars(part)),
    )
    peer = LogisticRegression(alpha=1, tol=1e-9).fit(namespace["X_chips"], y)
    parameters = namespace["chip_model"].history[-1]
    assert parameters == approx([*peer.coef_[0], *peer.intercept_], abs=1e-4)
    assert capsys.readouterr().out == f"{peer.score(namespace['X_chips'], y):.1%}\n"


def test_the_alpha_of_sgd_classifier_is_the_penalty(part):
    assert_prose_contains("The `alpha` of `SGDClassifier` is the penalty itself")
    X, y = make_noisy_data(100, 2)
    peer = SGDClassifier("log_loss", alpha=0.3, max_iter=2_000, tol=None, random_state=0).fit(X, y)
    assert peer.coef_[0] == approx(part.fit_batch(X, y, penalty=0.3).w, abs=0.005)
