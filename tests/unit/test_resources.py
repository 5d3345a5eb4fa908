"""Memory use and progress output. tools/benchmark.py measures speed."""

import itertools
import sys
import tracemalloc
from types import SimpleNamespace

import pytest

import linclf
from tools.synthetic_data import make_noisy_data


def measure_peak_memory(*args, **options):
    """Return the most that train holds at once, apart from its input and its history."""
    tracemalloc.start()
    try:
        model = linclf.train(*args, **options)
        return tracemalloc.get_traced_memory()[1] - model.history.nbytes
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("rows, features", [(11_000, 20), (100, 3_000)])
def test_memory_is_under_two_more_copies_of_X(rows, features):
    X, y = make_noisy_data(rows, features)
    assert measure_peak_memory(X, y) < 2 * X.nbytes


def test_memory_beyond_the_history_hardly_grows_with_epochs():
    X, y = make_noisy_data(4, 20)
    more = measure_peak_memory(X, y, epochs=2_000) - measure_peak_memory(X, y, epochs=1_000)
    assert more < 1_000 * 8 * 4  # A few numbers for each epoch, where the history has 21.


@pytest.mark.parametrize("is_slow", [True, False])
@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_slow_run_on_a_terminal_shows_progress(is_slow, is_terminal, monkeypatch, capsys):
    clock = itertools.count(step=1 if is_slow else 0.001)
    monkeypatch.setattr(linclf, "time", SimpleNamespace(monotonic=clock.__next__))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    linclf.train(*make_noisy_data(30, 2), epochs=10)
    stdout, stderr = capsys.readouterr()
    assert stdout == "" and bool(stderr) == (is_slow and is_terminal)
    if stderr:
        *_, last_status, blank, end = stderr.split("\r")
        assert (last_status, blank, end) == ("Epoch 9 of 10", " " * 13, "") and "\n" not in stderr
