"""The published solution's numbers. Its first 2,200 or so epochs are chaotic, so none is tested."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

import linclf
from tools.oracles import REFERENCE_OPTIONS

X, y = linclf.example_data()
ROUNDS = np.loadtxt(
    Path(__file__).parent.parent / "fixtures/published_rounds.csv", delimiter=",", skiprows=1
)


@pytest.fixture(scope="module")
def model():
    return linclf.train(X, y, **REFERENCE_OPTIONS)


def test_replay_from_epoch_3000_gives_the_17_later_rows():
    replay = linclf.train(X, y, **{**REFERENCE_OPTIONS, "start": ROUNDS[2, 1:], "epochs": 17_000})
    assert_allclose(replay.history[1000::1000], ROUNDS[3:, 1:], atol=1e-7, rtol=0)
    assert replay.probability([55, 55]) == approx(0.9408349606570592, abs=1e-7)


def test_final_weights_and_query(model):
    assert model.w == approx([0.175, 0.148], abs=0.003)
    assert model.b == approx(-15.0, abs=0.3)
    assert model.probability([55, 55]) == approx(0.9408, abs=0.001)


def test_all_samples_become_correct_between_epochs_2100_and_2400(model):
    is_correct = (model.history[:, :2] @ X.T + model.history[:, 2:] >= 0) == y
    assert 2100 <= np.flatnonzero(~is_correct.all(axis=1)).max() + 1 <= 2400


def test_first_loss_is_exact_although_a_rounds_to_one(model):
    assert model.at(0).probability(X[0]) == 1
    assert model.at(0).loss(X[0], 0) == approx(100.921, abs=1e-3)
