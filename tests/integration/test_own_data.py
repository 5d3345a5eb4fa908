"""Part 3 on many kinds of table."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics

import linclf
from teacher.disclosure import PYTHON_CODE_BLOCK
from tools import lesson
from tools.synthetic_data import make_noisy_data

STORED = lesson.read_notebook()
(FILE_EXAMPLE,) = PYTHON_CODE_BLOCK.findall(lesson.get_source(STORED, "own-typing"))
X, y = make_noisy_data(60, 4)
TABLES = {
    "one feature": ([1, 2, 3, 4, 5, 6], ["fail", "fail", "ok", "fail", "ok", "ok"], 1),
    "a list of one": ([[1], [2], [3], [4]], [True, True, False, False], [1]),
    "two features": (X[:, :2].tolist(), [["no", 7][label] for label in y], (0.5, 1)),
    "labels 1 and 2": (X[:, :2], y + 1, [0, 0]),
    "four features": (X, 2 * y[:, None] - 1, X[0]),
    "a rare class": (X[:20, :2], ["a"] * 18 + ["b"] * 2, [0, 0]),
    "almost the label": (np.c_[X[:, 0], [0] * 29 + [1] * 31], [0] * 30 + [1] * 30, [0, 1]),
}


@pytest.fixture(scope="module")
def definitions():
    definitions = {"np": np, "linclf": linclf}
    exec(lesson.get_code_between(STORED, "judge", "own-typing"), definitions)
    return definitions


@pytest.fixture
def show_data(definitions, namespace, capsys):
    namespace.update(definitions)

    def show(*args, **options):
        namespace["show_my_data"](*args, **options)
        return capsys.readouterr().out

    return show


def parse_confusion_matrix(output, classes):
    no, yes = (re.escape(repr(label)) for label in classes)
    rows = [re.search(rf"{no}: *(\d+) .*{yes}: *(\d+) .*actual {k}", output) for k in (no, yes)]
    return np.array([row.groups() for row in rows], dtype=int)


@pytest.mark.parametrize("table", TABLES)
def test_any_table(table, show_data):
    output, (rows, labels, point) = show_data(*TABLES[table]), TABLES[table]
    model = linclf.train(rows, labels)
    names, values = zip(*re.findall(r"(x\d) = ([^,]*)[,.]", re.search("Your point.*", output)[0]))
    assert list(map(float, values)) == approx(np.ravel(point)) and names[-1] == f"x{len(values)}"
    positive, a, label = re.search("of class (.*) is (.*), so it is class (.*)", output).groups()
    assert eval(label) == np.ravel(model.predict(point)).tolist()[0]
    assert eval(positive) == model.classes[1]
    assert float(a) == approx(np.ravel(model.probability(point))[0], abs=5e-5)
    counts = parse_confusion_matrix(output, model.classes)
    assert counts.sum() == len(labels)
    assert f"Held-out accuracy: {counts.trace() / len(labels):.1%}" in output
    assert f"(majority class): {counts.sum(axis=1).max() / len(labels):.1%}" in output
    assert str(model) in output and "nan" not in output
    columns = np.reshape(rows, (len(labels), -1)).T
    is_inside = all(min(c) <= value <= max(c) for c, value in zip(columns, np.ravel(point)))
    assert ("outside" not in output) == is_inside


def test_a_far_point_has_each_value_named_also_as_a_pandas_row(show_data):
    table = pd.DataFrame({"age": [20, 40, 60, 80], "salary": [95, 20, 70, 30]})
    row = pd.DataFrame({"salary": [999], "label": ["a"], "age": [6]})
    for point in ([6, 999], pd.Series({"salary": 999, "age": 6}), row, row.iloc[0]):
        output = show_data(table, list("abab"), point)
        assert re.search(
            r"age = 6,.* 20 to 80.\n.*salary = 999,.*\nYour point has age = 6, salary = 999", output
        )


@pytest.mark.parametrize(
    "args, message",
    [
        (([[1, 2]] * 19 + [[3]], [0, 1] * 10, [1, 2]), "X must have 2 value.* got 1 at row 19"),
        (([1, 2, 3], ["n", "y", "X"], 1), r"exactly 2 classes; got 3: \['X', 'n', 'y'\]"),
        ((X, y, [6, 6]), r"point must be 4 number.*\(x1, x2, x3, x4\); got \[6, 6\]"),
        ((X[:, 0], y, "tall"), "point must be 1 number"),
    ],
)
def test_invalid_input_gives_one_line_and_no_result(args, message, show_data, capsys):
    with pytest.raises(ValueError, match=message) as error:
        show_data(*args)
    assert len(error.value._render_traceback_()) == 1 and capsys.readouterr().out == ""


@pytest.mark.parametrize("name, options", [("Unnamed: 0", {}), ("编号", {"index_label": "编号"})])
def test_row_numbers_are_rejected_by_name(name, options, show_data, capsys):
    pd.DataFrame({"noise": X[:, 0], "label": np.sort(y)}).to_csv("a.csv", **options)
    table = pd.read_csv("a.csv")
    with pytest.raises(ValueError, match=f"Column '{name}' of X looks like an ID or a row number"):
        show_data(table.drop(columns="label"), table["label"], [1, 1])
    assert capsys.readouterr().out == ""


IDENTIFIER_NAMES = "ID|id|Id|User ID|user_id|PassengerId|userID|用户ID|index|Index|序号|学生学号"
FEATURE_NAMES = "paid|Paid|PAID|valid|acid|uric acid|ID cards|width|idle|mass index|Unnamed: 3|年龄"


@pytest.mark.parametrize("name", f"{IDENTIFIER_NAMES}|{FEATURE_NAMES}".split("|"))
def test_distinct_integers_are_rejected_only_under_an_identifiers_name(name, show_data):
    table = pd.DataFrame({"x": [1, 3, 2, 5, 4, 9], name: [104, 230, 101, 777, 350, 512]})
    args = list("aabbab"), [2, 300]
    if name in IDENTIFIER_NAMES.split("|"):
        with pytest.raises(ValueError, match=f"Column '{name}' .*check_columns=False"):
            show_data(table, *args)
        assert "Your point" in show_data(table, *args, check_columns=False)
        table[name] //= 100  # With repeats, it identifies no row.
    assert "Your point" in show_data(table, *args)


@pytest.mark.parametrize(
    "label_name, labels, is_rejected",
    [
        ("passed", [0, 1], False),
        ("2024", [0, 1], False),
        ("result", ["no", "yes"], False),
        ("2", [0.0, 1.0], False),
        (None, [0, 1], True),
        ("1", [0.0, 1.0], True),
        ("-1.000", [-1, 1], True),
        (" yes", ["no", "yes"], True),
    ],
)
def test_years_as_column_names(label_name, labels, is_rejected, show_data):
    table = pd.DataFrame({"2022": [1, 3, 2, 5], "2023": [4, 2, 6, 7]})
    args = table, pd.Series(labels * 2, name=label_name), [2, 3]
    if is_rejected:
        with pytest.raises(ValueError, match="'2022', '2023'.*header=None.*check_columns=False"):
            show_data(*args)
    assert "Your point" in show_data(*args, check_columns=not is_rejected)


def test_a_point_that_lacks_a_column_is_not_matched_by_position(show_data):
    table = pd.DataFrame({"age": [20, 40, 60, 80], "salary": [95, 20, 70, 30]})
    with pytest.raises(ValueError, match=r"point must have the model's columns.*\['salary'\]"):
        show_data(table, list("abab"), pd.DataFrame({"age": [30], "income": [50]}))


@pytest.mark.parametrize(
    "column",
    [
        ["Paris", "Rome", "Paris", None],
        ["男", "女", "女", "男"],
        ["85%", "90%", "70%", "60%"],
        ["1,200", "900", "2,500", "700"],
        ["0", "1", "2", "3+"],
        ["1", "?", "3", "4"],
    ],
)
def test_any_text_gets_one_hint_with_three_conditions(column, show_data):
    hint = r"If it is a number, .*1200\.5.* If it marks a missing value, .* If .* categories, "
    with pytest.raises(ValueError, match=rf"column 'city' \(0-based\)\. {hint}.*get_dummies.$"):
        show_data(pd.DataFrame({"age": [20, 40, 60, 80], "city": column}), list("abab"), [1, 1])


@pytest.mark.parametrize("first_row", ["34.6,-7.8e1,0", "0.5,0.5,0", "6, 148,1", "1,1,1"])
def test_a_forgotten_header_option_is_rejected(first_row, show_data):
    Path("a.csv").write_text(f"{first_row}\n1,5,0\n2,3,0\n7,8,1\n9,6,1")
    table = pd.read_csv("a.csv")
    for features in (table.iloc[:, :2], table.iloc[:, 0]):
        with pytest.raises(ValueError, match="header=None"):
            show_data(features, table.iloc[:, 2], [1, 1])
    table = pd.read_csv("a.csv", header=None)
    assert " of 5)" in show_data(table[[0, 1]], table[2], [1, 1])
    assert " of 5)" in show_data(table[[0, 1]].set_axis(["2020", "age"], axis=1), table[2], [1, 1])


def test_a_class_of_one_row_has_no_cross_validation(show_data):
    output = show_data([1, 2, 3], [0, 0, 1], 3)
    assert "at least two rows" in output and "Held-out" not in output


def test_overfitted_noise_has_a_low_held_out_accuracy(show_data):
    noise = np.random.default_rng(0).normal(size=(60, 50))
    output = show_data(noise, np.arange(60) % 2, noise[0])
    assert float(re.search(r"Training accuracy: ([\d.]+)", output)[1]) > 85
    assert float(re.search(r"Held-out accuracy: ([\d.]+)", output)[1]) < 65


def test_scikit_learn_agrees_with_the_metrics(show_data, namespace):
    output, a = show_data(X, y, X[1]), namespace["predict_out_of_fold"](X, y == 1)
    assert (parse_confusion_matrix(output, (0, 1)) == metrics.confusion_matrix(y, a >= 0.5)).all()
    tables = dict(re.findall(r"(?s)Positive class: (\d)(.*?)(?:\n\n|$)", output))
    for label, probabilities in enumerate([1 - a, a]):
        for threshold in (0.1, 0.5, 0.9):
            pair = y == label, probabilities >= threshold
            scores = f"{metrics.precision_score(*pair):.1%} +{metrics.recall_score(*pair):.1%}"
            assert re.search(rf"{threshold} +{sum(pair[1])} +{scores}", tables[str(label)])


def test_each_fold_is_held_out_once_and_is_stratified(show_data, namespace, monkeypatch):
    training_sets, train = [], linclf.train
    monkeypatch.setattr(linclf, "train", lambda X, y: training_sets.append(X) or train(X, y))
    rows = np.arange(50)
    namespace["predict_out_of_fold"](rows[:, None], rows % 5 == 0)
    folds = [np.setdiff1d(rows, training_set) for training_set in training_sets]
    assert sorted(np.concatenate(folds)) == rows.tolist()
    assert [np.sum(fold % 5 == 0) for fold in folds] == [2] * 5


@pytest.mark.filterwarnings("ignore::scipy.linalg.LinAlgWarning")  # Where there is no minimum.
@pytest.mark.parametrize(
    "x, labels, point, status",
    [
        (X[:, 0], y, 0.3, "converged"),
        ([50, 55, 58, 60, 60, 65, 70, 80], [0] * 4 + [1] * 4, 61, "stopped early"),
        ([1, 2, 4, 5], [0, 0, 1, 1], 3.5, "SGD only"),
    ],
)
def test_scikit_learn_matches_only_when_the_lesson_says(x, labels, point, status, namespace):
    text, model = lesson.get_source(STORED, "scikit-learn"), linclf.train(x, labels)
    namespace.update(X_hours=x, y_hours=labels)
    exec(PYTHON_CODE_BLOCK.findall(text)[1], namespace)
    peer_probability = namespace["peer"].predict_proba([[point]])[0, 1]
    assert status in repr(model) and f'"{status}"' in text
    assert (peer_probability == approx(model.probability(point), abs=1e-5)) == (
        status == "converged"
    )


def test_the_lines_for_scikit_learn_converge_on_features_of_unlike_scales(namespace):
    rows, labels = make_noisy_data(700, 8)
    rows = (rows + 4) * [3, 30, 20, 15, 115, 8, 0.3, 12]
    code = PYTHON_CODE_BLOCK.findall(lesson.get_source(STORED, "scikit-learn"))[1]
    namespace.update(X_hours=rows, y_hours=labels)
    exec(code.replace("(-1, 1)", "(-1, 8)"), namespace)
    assert namespace["peer"].coef_[0] == approx(linclf.train(rows, labels).w, abs=1e-6)


def test_scikit_learn_prints_the_weights_of_the_hours_table(show_data, namespace, capsys):
    exec(PYTHON_CODE_BLOCK.findall(lesson.get_source(STORED, "scikit-learn"))[1], namespace)
    parameters = [float(number) for number in re.findall(r"[-\d.]+", capsys.readouterr().out)]
    assert parameters == approx(namespace["hours_model"].history[-1], abs=5e-6)
    assert parameters == approx([1.5046, -4.0777], abs=1e-4)  # As Wikipedia prints them.


@pytest.mark.parametrize("old, new", [("X=", "x="), ("y=", "Y="), ("point=", "# ")])
def test_a_mistake_in_the_call_gives_an_error_and_no_stale_result(
    old, new, show_data, namespace, capsys
):
    show_data(*TABLES["one feature"])
    with pytest.raises(TypeError) as error:
        exec(lesson.get_source(STORED, "own-data").replace(old, new), namespace)
    assert len(error.value._render_traceback_()) == 1 and capsys.readouterr().out == ""


def test_the_point_is_printed_in_the_order_of_the_dummies(show_data):
    table = pd.DataFrame({"sex": list("FMFM"), "age": [20, 40, 60, 80], "pay": [5, 2, 7, 3]})
    output = show_data(pd.get_dummies(table, drop_first=True), list("aabb"), [30, 4, 1])
    assert output.startswith("Your point has age = 30, pay = 4, sex_M = 1.\n")


def test_the_example_that_reads_a_file(show_data, namespace, capsys):
    table = {"id": range(60), "age": 40 + 9 * X[:, 0], "salary": 5e4 + 1e4 * X[:, 1]}
    pd.DataFrame({**table, "bought": np.where(y, "yes", "no")}).to_csv("my_data.csv")
    exec(FILE_EXAMPLE, namespace)
    assert re.search(r"(?s)\*age .*\*salary.*Positive class: 'yes'", capsys.readouterr().out)
    with pytest.raises(KeyError, match="slary") as error:
        exec(FILE_EXAMPLE.replace("salary", "slary"), namespace)
    assert capsys.readouterr().out.endswith("'id', 'age', 'salary', 'bought']\n")
    assert len(error.value._render_traceback_()) == 1


def test_a_named_feature_may_equal_the_label(show_data):
    zoo = pd.DataFrame({"feathers": y, "legs": X[:, 0], "bird": y})
    assert "Held-out accuracy: 100.0%" in show_data(zoo[["feathers", "legs"]], zoo.bird, [1, 0])


def test_the_playground_shows_a_bad_learning_rate_as_bad(namespace):
    assert "brings the loss down to the dashed line" in lesson.get_source(STORED, "part-3")
    exec(lesson.get_source(STORED, "playground"), namespace)
    for gap in (-80, -40, -30):
        for rate in (0.0001, 0.03, 10):
            namespace["show_playground"](gap=gap, rate=rate)
            losses, _, minimum = (line.get_ydata() for line in namespace["plt"].gcf().axes[1].lines)
            excess = np.mean(losses[-10:]) - minimum[0]
            assert excess > 0 and (excess < 0.03) == (rate == 0.03)
    namespace["show_playground"](standardize=False)
    ax = namespace["plt"].gcf().axes[1]
    assert ax.get_ylim()[0] == 0 and 5 < max(ax.lines[0].get_ydata()) < ax.get_ylim()[1]
