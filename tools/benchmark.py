"""Time linclf beside its peers: python tools/benchmark.py [groups, such as plots].

It needs the `dev` extra. The candidates of a row alternate, and each reports its median.
"""

import csv
import gc
import io
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from mlxtend.plotting import plot_decision_regions
from numpy import ndarray as Array
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression, SGDClassifier

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import linclf
from teacher.files import ROOT
from tools import lesson
from tools.oracles import (
    REFERENCE_OPTIONS,
    compute_log_loss,
    run_textbook_sgd,
)
from tools.peers import fit_sklearn_default
from tools.synthetic_data import make_noisy_data

SGD_OPTIONS = {"loss": "log_loss", "penalty": None, "learning_rate": "constant", "tol": None}


def run_benchmark[Result](
    *candidates: Callable[[], Result], repeats: int = 7, calls: int = 1
) -> tuple[list[float], list[Result]]:
    """Return each one's median seconds per call, and its result. One call is a warm-up."""
    results = [candidate() for candidate in candidates]
    gc.collect()
    gc.freeze()  # Otherwise one candidate may pay for collecting every imported library.
    times: list[list[float]] = [[] for _ in candidates]
    for _ in range(repeats):
        for candidate, durations in zip(candidates, times):
            start_time = time.perf_counter()
            for _ in range(calls):
                candidate()
            durations.append((time.perf_counter() - start_time) / calls)
    return [statistics.median(durations) for durations in times], results


def print_row(work: str, times: list[float], goal: float | None = None, check: str = "") -> None:
    ours, peer = times[0], min(times[1:])
    verdict = "" if goal is None else f"{goal:.2g}x {'met' if peer / ours >= goal else 'MISSED'}"
    cells = [work, f"{ours * 1e3:.4g}", f"{peer * 1e3:.4g}", f"{peer / ours:.2f}x", verdict, check]
    print("| " + " | ".join(cells) + " |", flush=True)


def verify_same_loss(ours: float, peer: float, tolerance: float) -> str:
    if abs(ours - peer) > tolerance:
        sys.exit(f"The two candidates did different work: loss {ours} against {peer}")
    return f"loss {ours:.5f}, {peer:.5f}"


def run_process(code: str) -> Array:
    """Run the code in a new Python, and return the numbers that it prints."""
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    output = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
    return np.array(output.split(), dtype=float)


def benchmark_processes(
    work: str, data: tuple[Array, Array], ours: str, peer: str, goal: float | None, tolerance: float
) -> None:
    """Time each candidate's code as a script. It finds X and y loaded, and must set w and b."""
    X, y = data
    with tempfile.TemporaryDirectory() as directory:
        path = str(Path(directory, "data.npy"))
        np.save(path, np.column_stack([X, y]))
        load = f"import numpy as np; data = np.load({path!r}); X, y = data[:, :-1], data[:, -1]"
        candidates = [
            partial(run_process, f"{load}\n{code}\nprint(*w, b)") for code in (ours, peer)
        ]
        times, results = run_benchmark(*candidates, repeats=5)
    losses = [compute_log_loss(X, y, row[:-1], row[-1]) for row in results]
    print_row(work, times, goal, verify_same_loss(losses[0], losses[1], tolerance))


def get_parameters(model: linclf.Model) -> tuple[Array, float]:
    return model.w, model.b


def benchmark_reference_run() -> None:
    X, y = linclf.example_data()
    loop = partial(
        run_textbook_sgd,
        X,
        y,
        REFERENCE_OPTIONS["rate"],
        REFERENCE_OPTIONS["epochs"],
        REFERENCE_OPTIONS["start"],
    )
    times, parameters = run_benchmark(
        lambda: get_parameters(linclf.train(X, y, **REFERENCE_OPTIONS)), loop, repeats=3
    )
    check = verify_same_loss(
        compute_log_loss(X, y, *parameters[0]), compute_log_loss(X, y, *parameters[1]), 1e-4
    )
    print_row("reference run / NumPy loop", times, 5, check)
    ours = f"""
import linclf
model = linclf.train(X, y, **{REFERENCE_OPTIONS}); w, b = model.w, model.b"""
    peer = f"""
from sklearn.linear_model import SGDClassifier
model = SGDClassifier(**{SGD_OPTIONS}, eta0=0.01, max_iter=20_000, shuffle=False)
model.fit(X, y, coef_init=[[1.0, 1.0]], intercept_init=[40.0])
w, b = model.coef_[0], model.intercept_[0]"""
    work = "reference run, whole script / SGDClassifier"
    benchmark_processes(work, (X, y), ours, peer, goal=4, tolerance=1e-4)


def benchmark_scripts() -> None:
    """Time whole scripts with the call that students make: train(X, y)."""
    ours = "import linclf; model = linclf.train(X, y); w, b = model.w, model.b"
    peer = "from tools.peers import fit_sklearn_default; w, b = fit_sklearn_default(X, y)"
    small = [(100, 2), (1_000, 8), (3_300, 13), (3_000, 100)]
    large = [(100_000, 5), (100_000, 20), (5_000, 800), (200, 12_000), (40_000, 60), (900, 2_500)]
    for shapes, goal in [(small, 5), (large, 2), ([(1_000_000, 10)], None)]:
        for row_count, feature_count in shapes:
            work = (
                f"train(X, y) {row_count:,} x {feature_count:,}, whole script / LogisticRegression"
            )
            # On wide data we run SGD only, and the peer is regularized.
            tolerance = 0.005 if row_count > 10 * feature_count else np.inf
            benchmark_processes(
                work, make_noisy_data(row_count, feature_count), ours, peer, goal, tolerance
            )


def fit_linclf_default(X: Array, y: Array) -> tuple[Array, float]:
    return get_parameters(linclf.train(X, y))


def benchmark_warm_calls() -> None:
    X, y = linclf.example_data()  # They are separable, so only the predictions are comparable.
    candidates = partial(fit_linclf_default, X, y), partial(fit_sklearn_default, X, y)
    times, parameters = run_benchmark(*candidates, calls=20)
    for w, b in parameters:
        np.testing.assert_array_equal(X @ w + b >= 0, y)
    work = "train(X, y) on the 20 points, the call alone / LogisticRegression"
    print_row(work, times, check="same labels")
    for row_count, feature_count in [(100, 2), (1_000, 8), (100_000, 20)]:
        X, y = make_noisy_data(row_count, feature_count)
        times, parameters = run_benchmark(
            partial(fit_linclf_default, X, y), partial(fit_sklearn_default, X, y)
        )
        losses = compute_log_loss(X, y, *parameters[0]), compute_log_loss(X, y, *parameters[1])
        work = f"train(X, y) {row_count:,} x {feature_count}, the call alone / LogisticRegression"
        print_row(work, times, check=verify_same_loss(*losses, 0.005))


def benchmark_long_runs() -> None:
    for row_count, feature_count, epochs in [(1_000, 2, 1_000), (100_000, 20, 10)]:
        X, y = make_noisy_data(row_count, feature_count)
        ours = partial(linclf.train, rate=0.001, epochs=epochs, shuffle=False, standardize=False)
        peer = SGDClassifier(**SGD_OPTIONS, eta0=0.001, max_iter=epochs, shuffle=False)
        candidates = partial(ours, X, y), partial(peer.fit, X, y)
        times, (model, _) = run_benchmark(*candidates, repeats=3)
        losses = model.loss(X, y), compute_log_loss(X, y, peer.coef_[0], peer.intercept_[0])
        work = (
            f"{epochs:,} epochs of {row_count:,} x {feature_count}, the call alone / SGDClassifier"
        )
        print_row(work, times, check=verify_same_loss(*losses, 1e-9))


def benchmark_scaling() -> None:
    """Time ten times the work. The ratio is the small job's time over the large job's."""
    small, large = make_noisy_data(5_000, 20), make_noisy_data(50_000, 20)
    for what, data, epochs in [("rows", large, 5), ("epochs", small, 50)]:
        candidates = (
            partial(linclf.train, *data, epochs=epochs),
            partial(linclf.train, *small, epochs=5),
        )
        times, _ = run_benchmark(*candidates, repeats=3)
        work = f"10 times the {what} / our train on 5,000 x 20, 5 epochs"
        print_row(work, times, goal=1 / 12, check=f"{times[0] / times[1]:.1f} times as long")


def benchmark_prediction() -> None:
    X, y = linclf.make_clusters(500_000, gap=-20, seed=0)
    peer = LogisticRegression().fit(X[::100], y[::100])
    model = linclf.Model(peer.coef_[0], peer.intercept_[0])
    for points, calls, goal in [(X[:1], 1_000, 5), (X, 3, 1)]:
        candidates = partial(model.predict, points), partial(peer.predict, points)
        times, (ours, peer_labels) = run_benchmark(*candidates, calls=calls)
        np.testing.assert_array_equal(ours, peer_labels)
        print_row(f"predict {len(points):,} / LogisticRegression", times, goal, "same labels")


def make_png_writer(draw: Callable[..., object], *args: object) -> Callable[[], None]:
    def write_png() -> None:
        figure, ax = plt.subplots()
        draw(*args, ax=ax)
        figure.savefig(io.BytesIO(), format="png")
        plt.close(figure)

    return write_png


def plot_with_one_scatter(X: Array, y: Array, peer: LogisticRegression, ax: Axes) -> None:
    DecisionBoundaryDisplay.from_estimator(peer, X, response_method="predict_proba", ax=ax)
    ax.scatter(X[:, 0], X[:, 1], c=y)


def plot_with_two_scatters(X: Array, y: Array, peer: LogisticRegression, ax: Axes) -> None:
    """Draw a scatter for each class. With one color, matplotlib renders it much faster."""
    DecisionBoundaryDisplay.from_estimator(peer, X, response_method="predict_proba", ax=ax)
    for label, marker in enumerate("os"):
        ax.scatter(*X[y == label].T, marker=marker)


def benchmark_plots() -> None:
    plt.switch_backend("agg")
    for row_count in (10_000, 100_000):
        X, y = linclf.make_clusters(row_count // 2, gap=-20, seed=0)
        model, peer = linclf.train(X, y), LogisticRegression().fit(X, y)
        peers = plot_decision_regions, plot_with_one_scatter, plot_with_two_scatters
        candidates = [
            make_png_writer(linclf.plot_boundary, model, X, y),
            *(make_png_writer(p, X, y, peer) for p in peers),
        ]
        (ours, *others), _ = run_benchmark(*candidates, repeats=5)
        print_row(
            f"plot_boundary {row_count:,} / mlxtend, or display and scatter", [ours, *others[:2]], 2
        )
        print_row(
            f"plot_boundary {row_count:,} / display and a scatter per class", [ours, others[2]], 2
        )

    small = linclf.example_data()
    cases = {
        "20,000 epochs": (linclf.train(*small, **REFERENCE_OPTIONS), *small),
        "100,000 rows": (linclf.train(X, y, epochs=100), X, y),
    }
    for name, case in cases.items():
        for plot in (linclf.plot_history, linclf.plot_loss):
            times, _ = run_benchmark(
                make_png_writer(plot, *case), make_png_writer(linclf.plot_boundary, *case)
            )
            print_row(f"{plot.__name__}, {name} / our plot_boundary", times, goal=1 / 3)


def run_homework(directory: Path, seed: int) -> None:
    """Run one student's Part 1, as a teacher with no script would."""
    notebook = lesson.read_notebook()
    notebook.cells = lesson.get_cells_between(notebook, "title", "part-2")
    typed = {
        "settings": lesson.make_settings(seed=seed),
        "report": lesson.fill_report(notebook, "A", "B"),
    }
    for cell in notebook.cells:
        cell.source = typed.get(cell.id, cell.source)
    lesson.execute_notebook(notebook, directory)


def write_class_reports(directory: Path, seeds: range) -> None:
    """Copy one real report, with each seed's own results in it."""
    run_homework(directory, seeds[0])
    page, notebook = (directory / "my_homework.html").read_text(), lesson.read_notebook()
    (directory / "class").mkdir()
    for seed in seeds:
        with redirect_stdout(io.StringIO()) as output:
            exec(lesson.make_program(notebook, seed=seed).partition("def draw_points")[0], {})
        own = re.sub("(?s)(?<=<pre class=results>).*?(?=</pre>)", output.getvalue(), page)
        own = own.replace(str(seeds[0]), str(seed))
        (directory / "class" / f"{seed}.html").write_text(own)


def benchmark_marking() -> None:
    """Time mark.py. The peer runs one notebook, and its time is multiplied by the class's size."""
    for student_count, goal in [(20, None), (200, 30)]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            directory = Path(name)
            write_class_reports(directory, range(2027001, 2027001 + student_count))
            candidates = partial(mark_class, directory), partial(run_homework, directory, 7)
            (ours, one), (checks, _) = run_benchmark(*candidates, repeats=3)
        if checks != ["ok"] * student_count:
            sys.exit(f"Correct reports were not marked ok: {checks}")
        work = f"mark {student_count} reports / running each student's Part 1"
        print_row(work, [ours, one * student_count], goal, "all ok")


def mark_class(directory: Path) -> list[str]:
    (directory / "marks.csv").unlink(missing_ok=True)
    command = [
        sys.executable,
        str(ROOT / "teacher/mark.py"),
        str(lesson.ENGLISH_PATH),
        "class",
    ]
    subprocess.check_output(command, cwd=directory)
    with open(directory / "marks.csv", encoding="utf-8-sig", newline="") as file:
        return [row["check"] for row in csv.DictReader(file)]


if __name__ == "__main__":
    print("| Work / peer | Ours, ms | Peer, ms | Ratio | Goal | Check |\n" + "|---" * 6 + "|")
    groups = [
        benchmark_reference_run,
        benchmark_scripts,
        benchmark_warm_calls,
        benchmark_long_runs,
        benchmark_prediction,
        benchmark_plots,
        benchmark_scaling,
        benchmark_marking,
    ]
    for group in groups:
        if group.__name__.removeprefix("benchmark_") in sys.argv[1:] or not sys.argv[1:]:
            group()
