"""What a handout contains. tests/integration/test_teacher.py has its trial run."""

import ast
import re
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from assignment.errors import UserError
from assignment.program import Cell
from teacher import handout
from teacher.redaction import blank_report, remove_hidden_text
from tools import lesson

pytestmark = pytest.mark.usefixtures("temporary_cwd")
VERSION_PATH = lesson.ROOT / "tests/fixtures/release_0_5/my_version.ipynb"
DEFAULT_STUBS = ["probability", "loss", "step"]
REPORT = "%%hand_in\nT\nName: \n[results]\n## A\nWhy?\nAnswer: \n\n## B\nHow?\n{}\n## P\n[program]"


@pytest.fixture
def notebook():
    return lesson.read_notebook(VERSION_PATH)


@pytest.fixture
def make_handout(monkeypatch):
    """Make a handout with no trial run, and return its notebook."""
    monkeypatch.setattr(handout, "verify_handout", lambda *args: None)

    def make(notebook, stub_names=DEFAULT_STUBS, data_paths=()):
        nbformat.write(notebook, "mine.ipynb")
        Path("out.zip").unlink(missing_ok=True)
        handout.make_handout(Path("mine.ipynb"), data_paths, stub_names, Path("out.zip"))
        with zipfile.ZipFile("out.zip") as archive:
            archive.extractall("out")
        return lesson.read_notebook("out/homework.ipynb")

    return make


def insert_cell(notebook, before_id, cell):
    notebook.cells.insert([cell.id for cell in notebook.cells].index(before_id), cell)


@pytest.mark.parametrize(
    "line",
    [
        "Answer (2 points): SECRET",
        "Answer 6: SECRET",
        "**Answer:** SECRET",
        "**Answer**: SECRET",
        "Model answer: SECRET",
        "Compare them and explain. Answer: SECRET",
        "Answer key to question 2: SECRET",
        "Solution: SECRET",
        "Answer - SECRET",
        "### Answer",
        "答（2 分）：SECRET",
        "答6：SECRET",
        "**答：** SECRET",
        "参考答案：SECRET",
        "请比较并解释。答：SECRET",
        "解：SECRET",
        "【答案】SECRET",
    ],
)
@pytest.mark.parametrize("suffix", ["", "\nSECRET", "\nAnswer:"])
def test_another_form_of_answer_is_rejected_with_its_line(line, suffix):
    with pytest.raises(UserError, match=re.escape(f'"{line}"')):
        blank_report(REPORT.format(line + suffix))


@pytest.mark.parametrize(
    "question",
    [
        "Answer this: why?",
        "Explain your answer:",
        "请回答：为什么？",
        "解释：为什么？",
        "## Answer 2: x",
    ],
)
def test_a_question_is_kept(question):
    blanked = blank_report(REPORT.format(f"{question}\nAnswer: SECRET\nFinal answer: SECRET"))
    assert blanked == REPORT.format(f"{question}\nAnswer: \n")


def test_a_section_below_an_answer_is_kept_only_if_it_cannot_be_part_of_it():
    text = REPORT.format("Answer: \n\n## Notes\nHand in by Friday.")
    assert blank_report(text) == text
    with pytest.raises(UserError, match='"## Reason 1" has no "Answer:" line'):
        blank_report(REPORT.format("Answer: SECRET\n## Reason 1\nSECRET"))


def test_two_answers_under_one_heading_are_rejected():
    with pytest.raises(UserError, match='"Answer: b" is a second answer'):
        blank_report(REPORT.format("Answer:\nAnd why?\nAnswer: b"))


@pytest.mark.parametrize(
    "hidden",
    [
        "<details><summary>Show the answer</summary>\n\nSECRET\n\n</details>",
        "<DETAILS open>SECRET</DETAILS>",
        "<details><summary>A</summary><details><summary>Stuck?</summary>SECRET</details>SECRET</details>",
        "<!-- SECRET\n-->",
    ],
)
def test_only_the_troubleshooting_fold_is_kept(hidden):
    kept = "<details><summary><em>Stuck?</em> Click.</summary>table</details>"
    assert remove_hidden_text(f"a{hidden}b{kept}c")[0] == f"ab{kept}c"


def test_an_unclosed_fold_is_removed_and_named():
    assert remove_hidden_text("a<details><summary><b>Key</b></summary>SECRET") == ("a", ["Key"])


@pytest.mark.parametrize(
    "cell",
    [new_markdown_cell("Why?\n**Answer:** SECRET"), new_code_cell("x = 1  # Answer: SECRET")],
)
def test_an_answer_in_a_cell_above_the_report_is_rejected(cell, notebook, make_handout):
    insert_cell(notebook, "summary", cell)
    with pytest.raises(UserError, match="^No handout was made.*SECRET"):
        make_handout(notebook)
    assert not Path("out.zip").exists()


def test_nothing_of_the_teachers_own_leaks(notebook, make_handout, capsys):
    blank = lesson.get_source(notebook, "report")
    notebook.metadata.kernelspec.name = notebook.metadata["colab"] = "SECRET"
    for cell in notebook.cells:
        cell.metadata["executionInfo"] = {"user": {"displayName": "SECRET"}}
        if cell.id == "step":
            cell.source = cell.source.replace("\n\n\n", "\n\n    # or: SECRET\n\n\n")
        if cell.id == "report":
            cell.source = lesson.fill_report(notebook, "SECRET", "SECRET\n\nSECRET")
            cell.source = cell.source.replace("number:", "number: SECRET\nCourse name: AI")
    notebook.cells[-1].source += "\n\nSECRET\n\n| SECRET |"
    notebook.cells.append(new_markdown_cell("SECRET"))
    insert_cell(
        notebook, "part-2", new_code_cell(lesson.get_source(notebook, "step") + " # SECRET")
    )
    insert_cell(notebook, "summary", new_markdown_cell("<details><summary>Key</summary>SECRET"))
    report = lesson.get_source(make_handout(notebook), "report")
    assert "SECRET" not in Path("out/homework.ipynb").read_text()
    assert "Course name: AI" in report
    assert report.replace("Course name: AI", "").split() == blank.split()
    output = capsys.readouterr().out
    assert report in output and 'Left out the fold "Key"' in output


@pytest.mark.parametrize(
    "spare",
    [
        new_code_cell("# Your program: spare\ndef step(w, b, x, y, rate):\n    return 1"),
        new_code_cell("# def step(w, b, x, y, rate):\n#     return 1"),
        new_markdown_cell("    def step(w):\n        return 1"),
    ],
)
def test_a_spare_copy_of_a_function_is_rejected(spare, notebook, make_handout):
    insert_cell(notebook, "summary", spare)
    with pytest.raises(UserError, match="step is defined twice"):
        make_handout(notebook)
    assert not Path("out.zip").exists() and make_handout(notebook, ["loss"])


@pytest.mark.parametrize("name", ["sigmoid", "step", "fit", "accuracy"])
def test_a_stub_keeps_the_docstring_the_check_and_the_rest_of_the_cell(name, notebook):
    notebook.cells = lesson.get_code_cells(notebook)
    (cell,) = [cell for cell in notebook.cells if f"def {name}(" in cell.source]
    original = Cell(cell.source)
    handout.replace_with_stub(notebook, name, "en")
    stubbed = Cell(cell.source)
    assert stubbed.checked_names == original.checked_names
    for old, new in zip(original.parse().body, stubbed.parse().body, strict=True):
        if getattr(old, "name", "") == name:
            assert ast.get_docstring(old) == ast.get_docstring(new)
            assert [type(node) for node in new.body if type(node) is not ast.Expr] == [ast.Raise]
        else:
            assert ast.dump(old) == ast.dump(new)


def test_an_unknown_function_is_rejected(notebook, make_handout):
    with pytest.raises(UserError, match="no function stpe"):
        make_handout(notebook, ["stpe"])


def test_the_zip_has_the_package_and_a_data_file_keeps_its_directory(notebook, make_handout):
    Path("data").mkdir()
    Path("data/a.csv").write_text("1")
    make_handout(notebook, [], [Path("data/a.csv")])
    expected = {
        "homework.ipynb",
        "README.md",
        "linclf.py",
        "requirements.txt",
        "assignment",
        "data",
    }
    assert {path.name for path in Path("out").iterdir()} == expected
    assert Path("out/data/a.csv").read_text() == "1" and Path("out/assignment/magics.py").is_file()


def test_an_existing_file_is_not_overwritten():
    Path("mine.zip").write_text("my work")
    with pytest.raises(UserError, match="mine.zip exists"):
        handout.make_handout(VERSION_PATH, [], DEFAULT_STUBS, Path("mine.zip"))
    assert Path("mine.zip").read_text() == "my work"
