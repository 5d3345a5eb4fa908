"""The recipes under "Is your task different?", with tables as teachers give them."""

import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from teacher.disclosure import PYTHON_CODE_BLOCK
from tools import lesson
from tools.oracles import compute_minimum_loss
from tools.synthetic_data import make_noisy_data

STORED = lesson.read_notebook()
RECIPES = PYTHON_CODE_BLOCK.findall(lesson.get_source(STORED, "recipes"))
READER, TYPED, FILE, WATERMELON, TEST_FILE, GAUSSIAN, X2_RANGES, QUERIES, STOPPING, RATES = RECIPES
X, y = make_noisy_data(60, 2)
X, y = X[y.argsort()].round(3), np.sort(y)
ROWS = [f"{x1},{x2},{['fail', 'pass'][label]}" for (x1, x2), label in zip(X, y)]


@pytest.fixture
def run_program(namespace, skip_rendering, capsys):
    def run(*cells, **settings):
        exec(
            lesson.make_program(STORED, *cells, **{"epochs": 30, "rate": 0.1} | settings), namespace
        )
        return capsys.readouterr().out

    return run


def add_reader(recipe):
    return recipe.replace("\n", f"\n{READER}\n", 1)


@pytest.fixture
def run_on_file(run_program):
    def run(rows, labels='"fail", "pass"', n_test=0, recipe=FILE, encoding="utf-8-sig", **settings):
        Path("ex2data1.txt").write_text("\n".join(rows), encoding=encoding)
        recipe = recipe.replace('"0", "1"', labels).replace("n_test=20", f"n_test={n_test}")
        return run_program(add_reader(recipe), **settings)

    return run


def assert_clean_table(namespace):
    assert (
        namespace["X_train"].tolist() == X.tolist() and namespace["y_train"].tolist() == y.tolist()
    )


def test_a_typed_table_uses_the_query_of_the_settings(run_program, namespace):
    output = run_program(add_reader(TYPED), query=(6, 6))
    assert namespace["y_train"].tolist() == [0] * 4 + [1] * 4 and namespace["y_test"].tolist() == [
        0,
        1,
    ]
    assert "5 rows of 'pass' (class 1)" in output
    assert re.search(r"Test accuracy: .*\nFor \(6, 6\).*class 1\n", output)
    assert not any("query" in recipe for recipe in (TYPED, FILE, WATERMELON))


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        ["Marks of 2027", "", "hours,sleep,result", *ROWS],
        [*ROWS[:9], ",,", "", " ", *ROWS[9:], ""],
        [row.replace("pass", " PASS ") for row in ROWS[:-1]] + ROWS[-1:],
        ['"' + row.replace(",", '", "') + '"' for row in ROWS],
    ],
    ids=["clean", "title and header", "blank rows", "case and spaces", "quotes"],
)
def test_an_ordinary_file_gives_the_clean_table_and_no_remark(rows, run_on_file, namespace):
    counts, seed_line, training_line, *_ = run_on_file(rows).splitlines()
    assert counts.startswith("From") and seed_line.startswith("Seed") and "Trained" in training_line
    assert_clean_table(namespace)
    assert namespace["losses"][-1] < compute_minimum_loss(X, y) + 0.02


@pytest.mark.parametrize("index", [0, 3, 60])
@pytest.mark.parametrize(
    "row, cause",
    [
        ("25,950,yse", "label must be one of.*got 'yse'.*ignored_labels"),
        ("30,900,", "got ''"),
        ("?,900,yse", "got 'yse'"),
        ("35,1,200,pass", "got '200'|comma inside a number"),
        *((f"{cell},2,pass", "must be numbers") for cell in ["#N/A", "", "nan", "inf", "1 200"]),
    ],
)
def test_any_other_row_stops_the_program_with_its_number(row, cause, index, run_on_file):
    with pytest.raises(AssertionError, match=f"Row {index + 2} of ex2data1.txt is .*({cause})"):
        run_on_file(["a,b,label", *ROWS[:index], row, *ROWS[index:]])


@pytest.mark.parametrize(
    "old, new", [('"0", "1"', '"no", "yes"'), ("0, 1, 2", "1, 2, 0"), ("0, 1, 2", "0, 3, 2")]
)
def test_a_stop_on_the_first_sample_points_to_columns_and_labels(old, new, run_on_file):
    with pytest.raises(AssertionError, match="Row 1 .*check columns and labels") as error:
        run_on_file(ROWS, recipe=FILE.replace(old, new))
    assert "remove" not in str(error.value)
    with pytest.raises(AssertionError, match="Row 61 .*Fix or remove the row"):
        run_on_file([*ROWS, "1,2,?"])


@pytest.mark.parametrize("row", ["a,b,label", "Total", "x,y,z"])
def test_text_below_the_first_sample_is_no_header(row, run_on_file):
    with pytest.raises(AssertionError, match="Row 61 of"):
        run_on_file([*ROWS, row])


def test_a_third_class_is_left_out_on_purpose(run_on_file, namespace):
    recipe = FILE.replace("ignored_labels = []", 'ignored_labels = ["absent"]')
    output = run_on_file(["1,2,absent", *ROWS, "#N/A,2,Absent"], recipe=recipe)
    assert "Ignored 2 row(s) with the labels ['absent']" in output
    assert_clean_table(namespace)


def test_the_student_chooses_class_1(run_on_file, namespace):
    run_on_file([row.replace("fail", "-1").replace("pass", "+1") for row in ROWS], '-1, "+1"')
    assert_clean_table(namespace)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "cp1252", "utf-16"])
def test_each_listed_encoding(encoding, edition, run_on_file, namespace):
    assert f'`"{encoding}"`' in lesson.get_source(lesson.read_notebook(edition), "recipes")
    run_on_file(
        ["é,b,c", *ROWS], recipe=FILE.replace("utf-8-sig", encoding), encoding=encoding, epochs=1
    )
    assert_clean_table(namespace)


def test_the_traceback_of_a_wrong_encoding_does_not_point_at_the_quote(run_on_file):
    with pytest.raises(UnicodeDecodeError) as error:
        run_on_file([*ROWS * 20, "é"], encoding="cp1252")
    (frame,) = [frame for frame in error.traceback if frame.name == "read_rows"]
    program_lines = lesson.make_program(STORED, add_reader(FILE)).splitlines()
    assert "file.readlines()" in program_lines[frame.lineno]


def test_a_wrong_delimiter_or_a_missing_class_shows_the_first_row(run_on_file):
    with pytest.raises(AssertionError, match="first row is .*;fail.*delimiter"):
        run_on_file([row.replace(",", ";") for row in ROWS])
    with pytest.raises(AssertionError, match="each of the labels"):
        run_on_file(ROWS[:5])


@pytest.mark.parametrize("columns", ["0, 2, 2", "1, 1, 2", "0, -1, 2"])
def test_the_columns_must_be_three_different_ones(columns, run_on_file):
    with pytest.raises(AssertionError, match="three different columns"):
        run_on_file(ROWS, recipe=FILE.replace("0, 1, 2", columns))


def test_a_comma_inside_a_number_is_not_read_as_two_numbers(run_on_file):
    rows = ["0,25,9000", "0,27,9500", "1,33,21,500", "1,40,30000"]
    with pytest.raises(AssertionError, match="Row 3 .* first sample has 3 values"):
        run_on_file(rows, "0, 1", recipe=FILE.replace("0, 1, 2", "1, 2, 0"))


@pytest.mark.parametrize("rest", [ROWS[40:], [], ['"5,6,pass'], ROWS * 200])
def test_an_unclosed_quote_is_named_with_its_row(rest, run_on_file):
    with pytest.raises(ValueError, match="Row 41 of ex2data1.txt has an unclosed quote"):
        run_on_file([*ROWS[:40], '1,2,"pass', *rest])


def test_the_lines_for_other_formats(edition, run_on_file, namespace):
    text = lesson.get_source(lesson.read_notebook(edition), "recipes")
    commas_line, spaces_line, second_file_line = re.findall("`(rows = .*?)`", text)
    np.savetxt("logistic_y.txt", 2 * y - 1, "%16.7e")
    (numeric_labels,) = re.findall("`labels = (.*?)`", text)
    spaced_rows = ["My title", "", *(row.replace(",", " \t ") for row in ROWS)]
    comma_rows = ["a;b;c", *(row.replace(",", ";").replace(".", ",") for row in ROWS)]
    cases = [
        (f'rows = read_rows(name, delimiter=";")\n{commas_line}', comma_rows, '"fail", "pass"'),
        (spaces_line, spaced_rows, '"fail", "pass"'),
        (second_file_line, [f"{x1:16.7e}{x2:16.7e}" for x1, x2 in X], numeric_labels),
    ]
    for line, rows, labels in cases:
        run_on_file(
            rows, labels, recipe=re.sub("rows = .*", line, FILE), encoding="ascii", epochs=1
        )
        assert_clean_table(namespace)


def test_few_epochs_are_enough_for_thousands_of_rows(edition, run_on_file, namespace):
    text = lesson.get_source(lesson.read_notebook(edition), "recipes")
    epochs = int(re.search(r"`epochs = (\d+)`", text)[1])
    table = make_noisy_data(2_000, 2)
    rows = [f"{x1},{x2},{label}" for (x1, x2), label in zip(*table)]
    run_on_file(rows, "0, 1", epochs=epochs, rate=0.01)
    assert namespace["losses"][-1] < compute_minimum_loss(*table) + 0.005


def test_the_test_rows_are_random_and_from_both_classes(run_on_file, namespace):
    test_sets = []
    for seed in (1, 2, 1):
        run_on_file(ROWS, n_test=12, seed=seed, epochs=1)
        training, test = (
            np.c_[namespace[f"X_{s}"], namespace[f"y_{s}"]] for s in ("train", "test")
        )
        assert sorted(np.r_[training, test].tolist()) == sorted(np.c_[X, y].tolist())
        assert len(test) == 12 and namespace["y_test"].sum() == approx(12 * y.mean(), abs=1)
        test_sets.append(test.tolist())
    assert test_sets[0] == test_sets[2] != test_sets[1]
    with pytest.raises(AssertionError, match="n_test needs 0, or 2 to 58"):
        run_on_file(ROWS, n_test=60)


def test_a_separate_test_set(run_on_file, namespace):
    Path("test.csv").write_text("1,2,pass\n3,4,pass")
    output = run_on_file(ROWS, recipe=FILE.rpartition("(X_train")[0] + TEST_FILE)
    assert namespace["X_test"].tolist() == [[1, 2], [3, 4]] and len(namespace["y_train"]) == 60
    assert "From the test table: 0 rows of 'fail'" in output


def test_a_file_like_the_watermelons(run_program, namespace):
    rows = [f"{i},{x1},{x2},{'否是'[label]}" for i, ((x1, x2), label) in enumerate(zip(X, y))]
    Path("watermelon_3a.csv").write_text("\n".join(["编号,密度,含糖率,好瓜", *rows]), "gbk")
    run_program(add_reader(WATERMELON))
    assert_clean_table(namespace)


def test_gaussian_clusters(run_program, namespace):
    assert "around (30, 30) and (70, 70)" in run_program(GAUSSIAN)
    cluster = namespace["X_test"][500:]
    assert [*cluster.mean(axis=0), *cluster.std(axis=0)] == approx([70, 70, 10, 10], abs=1.5)


def test_other_ranges_for_x2(run_program, namespace):
    run_program(X2_RANGES)
    cluster = namespace["X_test"][500:]
    assert [*cluster.min(axis=0), *cluster.max(axis=0)] == approx([52, 40, 100, 70], abs=1)


@pytest.mark.parametrize("recipe", [GAUSSIAN, X2_RANGES])
def test_a_recipe_with_its_own_ranges_needs_none_in_the_settings(recipe, run_program):
    settings = re.sub("range_. = .*", "", lesson.make_settings(epochs=1))
    assert "For (55, 55)" in run_program(settings, recipe)


def test_several_queries(run_program, namespace):
    output = run_program(query=QUERIES.partition("=")[2])
    predictions = re.findall(r"For (\(.*\)).*class (\d)\n", output)
    assert predictions == [("(55, 55)", "1"), ("(30, 40)", "0"), ("(80, 20)", "1")]
    assert namespace["result_ax"].lines[2].get_xydata().tolist() == [[55, 55], [30, 40], [80, 20]]


def test_stopping_when_the_loss_is_small(run_program, namespace, capsys):
    run_program()
    all_losses = namespace["losses"]
    output = run_program(STOPPING)
    *earlier, last = namespace["losses"]
    assert last < 0.05 <= min(earlier) and f"for {len(earlier)} epochs" in output
    assert earlier == all_losses[: len(earlier)]
    run_program(STOPPING, epochs=200)
    exec(lesson.get_source(STORED, "question-2"), namespace)
    first, slower = map(int, re.findall(r"after (\d+) epochs", capsys.readouterr().out))
    assert first == len(earlier) < slower == len(namespace["trial_losses"]) - 1 < 200


def test_comparing_learning_rates(run_program, namespace):
    losses = [float(loss) for loss in re.findall(", the final loss is (.*)", run_program(RATES))]
    assert losses == sorted(set(losses))[::-1] and losses[2] == approx(
        namespace["losses"][-1], 1e-3
    )
