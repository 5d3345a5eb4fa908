"""The recipe in 3.3 that reads a file, followed from its first error to the model."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression

from teacher.disclosure import PYTHON_CODE_BLOCK
from tools import lesson

AGES = [21, 25, 28, 30, 33, 37, 41, 44, 48, 52, 57, 63]
SALARIES = [900, 19_000, 61_000, 800, 52_000, 75_000, 2_500, 43_000, 700, 90_000, 31_000, 66_000]
LABELS = "no no yes no no yes yes no no yes yes no".split()
ROWS = list(zip(AGES, SALARIES, LABELS))
NAMES = "age,salary,bought"


def format_rows(template="{},{},{}", rows=ROWS):
    return "".join(f"\n{template.format(*row)}" for row in rows)


CSV = NAMES + format_rows()


class Recipe:
    """The student's cell. Each edit takes its code from the edition's text."""

    def __init__(self, notebook, namespace, capsys):
        self.text = lesson.get_source(notebook, "own-typing")
        (self.code,) = PYTHON_CODE_BLOCK.findall(self.text)
        self.namespace, self.capsys = namespace, capsys
        exec(lesson.get_code_between(notebook, "judge", "own-typing"), namespace)

    def find_snippet(self, fragment):
        return next(code for code in re.findall("`([^`\n]+)`", self.text) if fragment in code)

    def replace(self, old, new):
        assert old in self.code
        self.code = self.code.replace(old, new)

    def add_option(self, fragment):
        self.replace("index_col", f"{self.find_snippet(fragment)},\n        index_col")

    def add_line(self, fragment):
        self.replace("    show_my_data(", f"    {self.find_snippet(fragment)}\n    show_my_data(")

    def assert_error(self, symptom):
        """Assert that the cell stops with one short message, which the text explains."""
        with pytest.raises(Exception) as error:  # noqa: B017
            exec(self.code, self.namespace)
        (message,) = error.value._render_traceback_()
        assert symptom in message and f"`{symptom}" in self.text
        return message

    def assert_model(self, X=None, point=(30, 50_000)):
        """Assert that the printed probability is scikit-learn's, on the clean data."""
        X = np.c_[AGES, SALARIES] if X is None else X
        peer = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-10).fit(X, LABELS)
        self.capsys.readouterr()
        exec(self.code, self.namespace)
        actual = float(re.search(r" (\d\.\d{4})[,，]", self.capsys.readouterr().out)[1])
        assert actual == approx(peer.predict_proba([point])[0, 1], abs=1e-4)
        assert len(self.namespace["table"]) == len(LABELS)


@pytest.fixture
def recipe(edition, namespace, capsys):
    return Recipe(lesson.read_notebook(edition), namespace, capsys)


def write_file(content):
    Path("my_data.csv").write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize("template", ["{},{},{}", "{},{},{},", '"{}","{}","{}"\r'])
def test_a_file_that_needs_no_edit(template, recipe):
    write_file(NAMES + format_rows(template))
    recipe.assert_model()


@pytest.mark.filterwarnings("ignore")  # Only short_errors may turn pandas' warning into an error.
@pytest.mark.parametrize(
    "content, symptom",
    [
        (NAMES + format_rows("{},{:,},{}", ROWS[1:]), "Length of header"),
        (NAMES + format_rows("{},{:,},{}"), "ParserError"),
        (NAMES + format_rows("7,{},{},{}"), "Length of header"),
        (f"{NAMES}," + format_rows("{},{:,},{}"), "exactly 2 classes"),
        ("<!DOCTYPE html>\n<html>\n<p>a, b, c</p>\n", "ParserError"),
        (CSV.replace("salary", "pay"), "KeyError"),
    ],
    ids=["comma", "later comma", "unnamed column", "comma and spare name", "web page", "name"],
)
def test_a_file_that_must_be_corrected(content, symptom, recipe):
    write_file(content)
    recipe.assert_error(symptom)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "content, steps",
    [
        (f"My results\n{CSV}", {"Length of header": "skiprows"}),
        (CSV.replace(",", ";"), {"KeyError": 'sep=";"'}),
        (CSV.replace(",", "\t"), {"KeyError": r'sep="\t"'}),
        (CSV.replace(",", "  "), {"KeyError": r"\s+"}),
        (CSV.replace(",", ", "), {"KeyError": "skipinitialspace"}),
        (CSV.replace(",", "\t").encode("utf-16"), {"byte 0xff": "utf-16"}),
        (CSV.replace("bought", "bought,€").encode("cp1252"), {"UnicodeDecodeError": "cp1252"}),
        (f"成绩,,\n{CSV}".encode("gbk"), {"UnicodeDecodeError": "gbk", "KeyError": "skiprows"}),
        (NAMES + format_rows('{},"{:,}",{}'), {"got '19,000' at row": "thousands"}),
        (
            "age;salary;bought" + format_rows("{},0;{};{}"),
            {"Length of header": 'sep=";"', "got '": "decimal"},
        ),
    ],
    ids=lambda value: " ".join(value.values()) if isinstance(value, dict) else "",
)
def test_the_options_combine(content, steps, recipe):
    write_file(content)
    for symptom, option in steps.items():
        recipe.assert_error(symptom)
        recipe.add_option(option)
    recipe.assert_model()


def test_a_file_with_no_names(recipe):
    write_file(format_rows())
    recipe.assert_error("KeyError")
    recipe.add_option("header=None")
    recipe.replace('X=table[["age", "salary"]], y=table["bought"]', recipe.find_snippet("[[0, 1]]"))
    recipe.assert_model()


def test_an_excel_file_with_a_title_an_empty_row_and_a_missing_value(recipe):
    rows = [["My results", None, None], [None] * 3, NAMES.split(","), *ROWS, ["NA", 5, "no"]]
    pd.DataFrame(rows).to_excel("my_data.xlsx", header=False, index=False)
    recipe.replace("read_csv", "read_excel")
    recipe.replace(".csv", ".xlsx")
    recipe.add_option("engine=")
    recipe.add_option("skiprows")
    recipe.assert_error("KeyError")
    recipe.replace("skiprows=1", "skiprows=2")
    recipe.assert_error("got nan at row")
    recipe.add_line('dropna(subset=["age", "salary"')
    recipe.assert_model()


@pytest.mark.parametrize(
    "row, symptom",
    [
        *((f"1,{marker},no", "got nan at row") for marker in ["", " ", "?", " ?", "NA", "#N/A"]),
        ("1,2,", "no missing labels"),
        ("1,unknown,no", "got 'unknown' at row"),
    ],
)
def test_a_missing_value_removes_only_its_row(row, symptom, recipe):
    write_file(f"{CSV}\n{row}")
    recipe.assert_error(symptom)
    if "unknown" in row:
        recipe.replace('"NULL"', '"NULL", "unknown"')
    recipe.add_line('dropna(subset=["age", "salary"')
    recipe.assert_model()


@pytest.mark.parametrize("last_city", ["Rome", "None"])
@pytest.mark.parametrize("point", [[30, 1, 0], [30, 0, 0]])
def test_categories_and_the_worked_points(last_city, point, recipe):
    cities = ["Paris", "London", "London", last_city, last_city, last_city] * 2
    rows = [*zip(AGES, cities, LABELS), (40, "", "no"), (40, "NA", "no")]
    write_file("age,city,bought" + format_rows(rows=rows))
    recipe.replace("salary", "city")
    recipe.assert_error("got 'Paris' at row")
    recipe.add_line('dropna(subset=["age", "city"')
    recipe.replace('X=table[["age", "city"]]', recipe.find_snippet("get_dummies"))
    recipe.replace("point=[30, 50000]", recipe.find_snippet(f"point={point}"))
    dummies = [np.equal(cities, city) for city in sorted(["Paris", last_city])]
    recipe.assert_model(np.column_stack([AGES, *dummies]), point)


def test_a_stray_text_does_not_turn_a_number_column_into_categories(recipe):
    write_file("age,city,bought\n20,Paris,no\nunknown,Rome,yes\n40,Rome,no\n50,Paris,yes")
    recipe.replace('X=table[["age", "salary"]]', recipe.find_snippet("get_dummies"))
    recipe.assert_error("got 'unknown' at row")


@pytest.mark.parametrize("third_label", ["Absent", "Not marked, because the sheet was lost"])
@pytest.mark.parametrize("has_variants", [False, True])
def test_two_labels_are_copied_from_the_latest_error(third_label, has_variants, recipe):
    content = CSV.replace("no", "Fail").replace("yes", "Pass") + f'\n1,2,"{third_label}"'
    write_file(content.replace("Pass", "PASS ", 1) if has_variants else content)
    message = recipe.assert_error("exactly 2 classes")
    assert repr(third_label) in message
    if has_variants:
        recipe.add_line(".lower()")
        message = recipe.assert_error("exactly 2 classes")
    recipe.add_line("isin")
    recipe.replace('"yes", "no"', ", ".join(re.findall("(?i)'(?:pass|fail)'", message)))
    recipe.assert_model()
