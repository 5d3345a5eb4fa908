"""linclf in a new process: as a script, its imports, and Ctrl-C."""

import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
from pytest import approx

import linclf
from teacher.files import ROOT

ROUNDS = np.loadtxt(ROOT / "tests/fixtures/published_rounds.csv", delimiter=",", skiprows=1)


def test_script_does_the_homework(tmp_path):
    command = [sys.executable, "-W", "error", linclf.__file__]
    *table, prediction, location = subprocess.check_output(
        command, cwd=tmp_path, text=True
    ).splitlines()
    rows = np.loadtxt(table, skiprows=1)
    assert rows[:, 0].tolist() == ROUNDS[:, 0].tolist()
    assert rows[-1] == approx(ROUNDS[-1], rel=0.02)
    assert prediction.startswith("(55, 55): a = 0.94") and prediction.endswith("class 1")
    assert location.endswith("homework.png")
    assert plt.imread(tmp_path / "homework.png").std() > 0.05


def run_python(code):
    command = [sys.executable, "-c", f"import sys, linclf\n{code}"]
    return subprocess.check_output(command, cwd=ROOT, text=True, timeout=60).strip()


def test_training_loads_no_heavy_library():
    code = """
X, y = linclf.example_data()
linclf.train(X, y).predict(X)
print({"matplotlib", "pandas"} & set(sys.modules))"""
    assert run_python(code) == "set()"


def test_ctrl_c_stops_a_run_that_would_take_hours():
    code = """
import _thread, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
X, y = linclf.make_clusters(50_000)
try:
    threading.Timer(0.2, _thread.interrupt_main).start()
    linclf.train(X, y, epochs=1_000_000)
except KeyboardInterrupt:
    print("stopped")"""
    assert run_python(code) == "stopped"
