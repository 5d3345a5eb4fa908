"""What a handout contains. tests/integration/test_teacher.py has its trial run."""

import ast
import copy
import os
import re
import shutil
import zipfile
from pathlib import Path
from unittest.mock import Mock

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from assignment.errors import UserError
from assignment.program import TITLE, Cell, compute_checksum
from teacher import files, handout
from teacher.disclosure import PYTHON_CODE_BLOCK
from teacher.files import ROOT
from teacher.redaction import (
    blank_report,
    find_report_issues,
    remove_hidden_text,
    replace_with_stubs,
)
from tools import lesson

pytestmark = pytest.mark.usefixtures("temporary_cwd")
VERSION_PATH = ROOT / "tests/fixtures/release_0_6/my_version.ipynb"
DEFAULT_STUBS = ["probability", "loss", "step"]
REPORT = "%%hand_in\nT\nName: \n[results]\n## A\nWhy?\nAnswer: \n\n## B\nHow?\n{}\n## P\n[program]"


@pytest.fixture(autouse=True)
def hide_editions(monkeypatch):
    """Keep the tests independent of the editions, which a student may have edited."""
    monkeypatch.setattr(handout, "EDITIONS", [])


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
        with zipfile.ZipFile("out.zip") as zip_file:
            zip_file.extractall("out")
        return lesson.read_notebook("out/homework.ipynb")

    return make


def insert_cell(notebook, before_id, cell):
    notebook.cells.insert([cell.id for cell in notebook.cells].index(before_id), cell)


@pytest.mark.parametrize(
    "line",
    [
        "Answer (2 points): SECRET",
        "Answer 6: SECRET",
        "**Solution:** SECRET",
        "Model answer:",
        "Your answer: SECRET",
        "Model answer: SECRET",
        "Compare them and explain. Answer: SECRET",
        "Answer key to question 2: SECRET",
        "Solution: SECRET",
        "Answer - SECRET",
        "### Answer",
        "答（2 分）：SECRET",
        "答6：SECRET",
        "**解：** SECRET",
        "参考答案：SECRET",
        "请比较并解释。答：SECRET",
        "解：SECRET",
        "【答案】SECRET",
    ],
)
@pytest.mark.parametrize("suffix", ["", "\nSECRET", "\nAnswer:"])
def test_another_form_of_answer_is_rejected_with_its_line(line, suffix):
    (issue,) = find_report_issues(REPORT.format(line + suffix))
    assert issue.startswith(f'"{line}" looks like an answer')


@pytest.mark.parametrize(
    "question",
    [
        "Answer this: why?",
        "Explain your answer:",
        "Explain your answer:\nHint: use step.",
        "Rules for your answers: be brief.",
        "Choose one answer:\nA. Yes\nB. No",
        "请写出你的答案：不超过三句。",
        "请回答：为什么？",
        "解释：为什么？",
        "## Answer 2: x",
    ],
)
def test_a_question_is_kept(question):
    text = REPORT.format(f"{question}\nAnswer: SECRET\nFinal answer: SECRET")
    assert blank_report(text) == REPORT.format(f"{question}\nAnswer: \n")
    assert not list(find_report_issues(text))


@pytest.mark.parametrize("label", ["**Answer:**", "**答**：", "\u3000\u3000答："])
def test_the_answer_after_any_label_is_removed(label):
    assert blank_report(REPORT.format(f"{label} SECRET")) == REPORT.format(f"{label} \n")


@pytest.mark.parametrize(
    "text, issue",
    [
        ("Answer: \n\n## Notes\nHand in by Friday.", ""),
        ("Answer: SECRET\n## Part B", ""),
        ("Answer: SECRET\n[picture]", ""),
        ("[picture]\nDescribe it.\nAnswer: SECRET", ""),
        ("Answer: SECRET\n## Code\nHere is my program.\n[program]", ""),
        ("Answer: SECRET\n## Figure\n[picture]\nThe line is red.", ""),
        ("Answer: SECRET\n[picture]\nAnswer: SECRET", ""),
        ("Answer: As plotted\n[picture]\n\nSECRET\nmore", 'Students would see "SECRET"'),
        ("答：\n[results]\n[picture]\n见图", 'Students would see "见图"'),
        ("Answer: a\n[picture]\nSECRET\nAnswer: b", 'Students would see "SECRET"'),
        ("Answer: As plotted\n[picture]\n## Reason\nSECRET", '"## Reason" has no "Answer:" line'),
        ("Answer: SECRET\n## Reason 1\nSECRET", '"## Reason 1" has no "Answer:" line'),
        ("Answer:\nAnd why?\nAnswer: b", '"Answer: b" is a second answer'),
    ],
)
def test_only_an_answer_with_an_ambiguous_end_is_rejected(text, issue):
    actual = "".join(find_report_issues(REPORT.format(text)))
    assert actual.startswith(issue) and bool(actual) == bool(issue)


def test_every_rejected_line_is_listed_in_one_run(notebook, make_handout):
    insert_cell(notebook, "summary", new_markdown_cell("Solution: one\nSolution: two"))
    insert_cell(notebook, "loop", new_code_cell("# Answer: three"))
    notebook.cells[-3].source += "\nModel answer: four"
    with pytest.raises(UserError, match="(?s)three.*one.*two.*four.*no function stpe"):
        make_handout(notebook, ["stpe"])


@pytest.mark.parametrize(
    "hidden",
    [
        "<details><summary>Show the answer</summary>\n\nSECRET\n\n</details>",
        "<DETAILS open>SECRET</DETAILS>",
        "<details><summary>A</summary><details><summary>Stuck?</summary>SECRET</details>SECRET</details>",
        "<!-- SECRET\n-->",
    ],
)
def test_only_the_troubleshooting_section_is_kept(hidden):
    kept = "<details><summary><em>Stuck?</em> Click.</summary>table</details>"
    assert remove_hidden_text(f"a{hidden}b{kept}c")[0] == f"ab{kept}c"


def test_an_unclosed_section_is_removed_and_named():
    assert remove_hidden_text("a<details><summary><b>Key</b></summary>SECRET") == ("a", ["Key"])


@pytest.mark.parametrize(
    "cell",
    [new_markdown_cell("Why?\n**Answer:** SECRET"), new_code_cell("x = 1  # Answer: SECRET")],
)
def test_an_answer_in_a_cell_above_the_report_is_rejected(cell, notebook, make_handout):
    insert_cell(notebook, "summary", cell)
    with pytest.raises(UserError, match="^No handout was made.\n.*SECRET"):
        make_handout(notebook)
    assert not Path("out.zip").exists()


def test_nothing_of_the_teachers_own_leaks(notebook, make_handout, capsys):
    blank = lesson.get_source(notebook, "report")
    notebook.metadata.kernelspec.name = notebook.metadata["colab"] = "SECRET"
    for cell in notebook.cells:
        cell.metadata["executionInfo"] = {"user": {"displayName": "SECRET"}}
        if cell.id == "step":
            cell.source = cell.source.replace("\n\n\n", "\n\n    # or: SECRET\n# SECRET\n\n")
            cell.source = cell.source.replace("def ", "# Solution: SECRET\n# def step(w):\ndef ")
        if cell.id == "report":
            cell.source = lesson.fill_report(notebook, "SECRET", "SECRET\n\nSECRET")
            cell.source = cell.source.replace("number:", "number: SECRET\nCourse name: AI")
            hidden = "<!-- SECRET\nAnswer: SECRET --><details>SECRET</details>"
            cell.source = cell.source.replace("your steps.", f"your steps.{hidden}")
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
    assert report in output and 'Left out the collapsed section "Key"' in output


@pytest.mark.parametrize(
    "duplicate",
    [
        new_code_cell("# Your program: second\ndef step(w, b, x, y, rate):\n    return 1"),
        new_code_cell("# def step(w, b, x, y, rate):\n#     return 1"),
        new_markdown_cell("    def step(w):\n        return 1"),
    ],
)
def test_a_duplicate_of_a_function_is_rejected(duplicate, notebook, make_handout):
    insert_cell(notebook, "summary", duplicate)
    with pytest.raises(UserError, match="step is defined twice"):
        make_handout(notebook)
    assert not Path("out.zip").exists() and make_handout(notebook, ["loss"])


@pytest.mark.parametrize("name", ["sigmoid", "step", "fit", "accuracy"])
def test_a_stub_keeps_the_docstring_the_check_and_the_rest_of_the_cell(name, notebook):
    notebook.cells = lesson.get_code_cells(notebook)
    (cell,) = [cell for cell in notebook.cells if f"def {name}(" in cell.source]
    original = Cell(cell.source)
    stubbed = Cell(replace_with_stubs(cell.source, [name], "en"))
    assert stubbed.title == original.title
    assert stubbed.checked_names == original.checked_names
    for old, new in zip(original.parse().body, stubbed.parse().body, strict=True):
        if getattr(old, "name", "") == name:
            assert ast.get_docstring(old) == ast.get_docstring(new)
            assert [type(node) for node in new.body if type(node) is not ast.Expr] == [ast.Raise]
        else:
            assert ast.dump(old) == ast.dump(new)


@pytest.fixture
def edition_path(notebook, monkeypatch):
    """A lesson that equals the teacher's version before any edit."""
    edition = copy.deepcopy(notebook)
    for cell in edition.cells:
        cell.metadata.checksum = compute_checksum(cell.source)
    nbformat.write(edition, "lesson.ipynb")
    monkeypatch.setattr(handout, "EDITIONS", [Path("lesson.ipynb")])
    return Path("lesson.ipynb")


def get_listed_lines(capsys):
    return re.findall("(?m)^    (.*)", capsys.readouterr().out)


def test_each_added_line_is_printed(notebook, edition_path, make_handout, capsys):
    make_handout(notebook)
    assert get_listed_lines(capsys) == []
    solution = "    return w - rate * error * x, b - rate * error"  # The lesson has it too.
    code = ['print("Answer: 1.3")', "def update(w):", '    """It is 0.19."""', solution]
    insert_cell(notebook, "summary", new_code_cell("\n".join(["# The animation", *code])))
    notebook.cells[0].source += "\n\nFor assistants: z is near 1."
    make_handout(notebook)
    assert get_listed_lines(capsys) == ["For assistants: z is near 1.", *code]


def test_a_line_that_was_added_to_the_lesson_itself_is_printed(edition_path, make_handout, capsys):
    edition = lesson.read_notebook(edition_path)
    edition.cells[0].source += "\nFor assistants: z is near 1."
    nbformat.write(edition, edition_path)
    make_handout(edition)
    assert "For assistants: z is near 1." in get_listed_lines(capsys)


def get_recipes(notebook):
    return PYTHON_CODE_BLOCK.findall(lesson.get_source(notebook, "recipes"))


def test_a_recipe_has_no_added_line(notebook, edition_path, make_handout, capsys):
    for recipe in get_recipes(notebook):
        if "def fit" not in recipe:
            insert_cell(notebook, "summary", new_code_cell(TITLE.sub("", recipe)))
    make_handout(notebook)
    assert "def read_table" in Path("out/homework.ipynb").read_text()
    assert get_listed_lines(capsys) == []


def test_a_recipe_does_not_hide_the_body_of_a_stub(notebook, edition_path, make_handout, capsys):
    (recipe,) = [recipe for recipe in get_recipes(notebook) if "def fit" in recipe]
    insert_cell(notebook, "summary", new_code_cell(recipe.replace("def fit", "def my_fit")[2:]))
    make_handout(notebook, ["fit"])
    assert "    return history, losses" in get_listed_lines(capsys)


def test_only_an_edited_whole_lesson_cell_is_named(edition_path, make_handout, capsys):
    version = lesson.read_notebook(edition_path)
    make_handout(version)
    assert "Left out" not in capsys.readouterr().out
    lesson.get_tagged_cells(version, "whole-lesson")[0].source += "\nHand in by Friday."
    make_handout(version)
    named = re.findall('Left out the cell "(.*)"', capsys.readouterr().out)
    assert named == ["The lesson has three parts."]


def test_an_unreadable_edition_leaves_no_zip(notebook, edition_path, make_handout):
    edition_path.write_text("{")
    with pytest.raises(UserError, match="lesson.ipynb cannot be read"):
        make_handout(notebook)
    assert not Path("out.zip").exists()


def test_a_failed_write_leaves_no_zip(notebook, make_handout, monkeypatch):
    monkeypatch.setattr(zipfile.ZipFile, "writestr", Mock(side_effect=OSError("disk full")))
    with pytest.raises(OSError, match="disk full"):
        make_handout(notebook)
    assert not Path("out.zip").exists()


def test_a_file_from_1970_is_included_and_all_can_read_each_entry(notebook, make_handout):
    Path("old.csv").write_text("1")
    os.utime("old.csv", (0, 0))
    make_handout(notebook, data_paths=[Path("old.csv")])
    with zipfile.ZipFile("out.zip") as zip_file:
        assert {entry.external_attr >> 16 for entry in zip_file.infolist()} == {0o100644}
        assert zip_file.read("old.csv") == b"1"


@pytest.mark.parametrize("name", ["mine.ipynb", "data/../mine.ipynb"])
def test_the_teachers_notebook_is_no_data_file(name, notebook, make_handout):
    Path("data").mkdir()
    with pytest.raises(UserError, match="mine.ipynb has your answers"):
        make_handout(notebook, data_paths=[Path(name)])
    assert not Path("out.zip").exists()


def write_files(*names, content="1"):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    return list(map(Path, names))


@pytest.mark.parametrize(
    "name",
    [
        "my_homework.py",
        "class/my_homework.html",
        "Marks.csv",
        "previous_reports/1/a.py",
        "homework.ipynb",
    ],
)
def test_the_projects_own_output_is_no_data_file(name, notebook, make_handout):
    with pytest.raises(UserError, match=f"^{name}: .*answers or students' names"):
        make_handout(notebook, data_paths=write_files("a.csv", name))
    assert not Path("out.zip").exists()


def test_similar_names_and_repeated_files_are_accepted(notebook, make_handout):
    names = ["exam_marks.csv", "marks.csv.txt", "my_homework_data.csv", "a/data.csv", "b/data.csv"]
    paths = [*write_files(*names), Path(names[0]), ROOT / "linclf.py"]
    paths.append(Path(shutil.copyfile(ROOT / "requirements.txt", "requirements.txt")))
    make_handout(notebook, data_paths=paths)
    assert all(Path("out", name).read_text() == "1" for name in names)


@pytest.mark.parametrize("name", ["requirements.txt", "readme.md", "assignment/checks.py"])
def test_a_data_file_replaces_no_file_of_the_handout(name, notebook, make_handout):
    with pytest.raises(UserError, match=f"would replace .* as {name}. Rename"):
        make_handout(notebook, data_paths=write_files(name))
    assert not Path("out.zip").exists()


def test_a_data_file_replaces_no_other_data_file():
    paths = write_files("task/data.csv") + write_files("other/data.csv", content="2")
    with pytest.raises(UserError, match="other.data.csv would replace .*task.data.csv as data.csv"):
        files.resolve_data_files(Path("task/mine.ipynb"), paths)


def test_each_data_file_is_listed_by_its_path_in_the_zip(notebook, make_handout, capsys):
    paths = write_files("data/a.csv", "data/key.txt", "assignment/notes.txt")
    make_handout(notebook, data_paths=paths)
    assert re.search("holds: (.*)", capsys.readouterr().out)[1] == (
        "homework.ipynb, README.md, linclf.py, requirements.txt, assignment, "
        "data/a.csv, data/key.txt, assignment/notes.txt"
    )


def test_each_image_that_is_left_out_is_named(notebook, make_handout, capsys):
    Path("my plot.png").write_bytes(b"png")
    text = "![a](attachment:pasted.png) <img width=9 src='lost.png'> ![b](./my%20plot.png 'A')"
    insert_cell(notebook, "summary", new_markdown_cell(f"{text} ![c](https://example.org/c.png)"))
    make_handout(notebook, data_paths=[Path("my plot.png")])
    assert re.findall('the image "(.*?)"', capsys.readouterr().out) == ["pasted.png", "lost.png"]


@pytest.mark.parametrize(
    "code, packages",
    [
        ("import csv, numpy.linalg, assignment\nfrom linclf import train", []),
        ("import zmq.asyncio\ndef f():\n    from yaml import load", ["PyYAML", "pyzmq"]),
        ("import helper", ["nbformat"]),
    ],
)
def test_each_imported_package_is_required(code, packages, notebook, make_handout):
    Path("helper.py").write_text("import nbformat")
    insert_cell(notebook, "summary", new_code_cell(code))
    make_handout(notebook, data_paths=[Path("helper.py")] if "helper" in code else [])
    expected = [*(ROOT / "requirements.txt").read_text().splitlines(), *packages]
    assert Path("out/requirements.txt").read_text().splitlines() == expected


def test_the_teachers_cells_are_the_handouts_own(notebook, make_handout):
    insert_cell(notebook, "summary", new_code_cell("print('A demonstration')"))
    make_handout(notebook)
    checksums = Path("out/assignment/cell_checksums.txt").read_text()
    assert Cell("print('A demonstration')").checksum in checksums


def test_two_cells_with_one_title_are_rejected(notebook, make_handout):
    insert_cell(notebook, "summary", new_code_cell("# Your program: the data\nX_train = 1"))
    with pytest.raises(UserError, match='Two cells have the title "# Your program: the data"'):
        make_handout(notebook)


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


def test_a_teachers_note_in_the_assignment_directory_is_no_support_file(tmp_path, monkeypatch):
    lesson.copy_modules(tmp_path)
    Path("assignment/answers.txt").write_text("SECRET")
    monkeypatch.setattr(files, "ROOT", tmp_path)
    names = files.list_support_files()
    assert "assignment/cell_checksums.txt" in names and "assignment/answers.txt" not in names


def test_an_existing_file_is_not_overwritten():
    Path("mine.zip").write_text("my work")
    with pytest.raises(UserError, match="mine.zip exists"):
        handout.make_handout(VERSION_PATH, [], DEFAULT_STUBS, Path("mine.zip"))
    assert Path("mine.zip").read_text() == "my work"
