"""The teacher's two commands, run as a teacher runs them, on reports that students really made."""

import csv
import os
import re
import subprocess
import sys
import zipfile
from contextlib import chdir
from pathlib import Path

import nbformat
import numpy as np
import pytest
from pytest import approx

import linclf
from assignment.errors import UserError
from assignment.program import Cell
from teacher import handout, trial
from teacher.disclosure import PYTHON_CODE_BLOCK
from teacher.files import ROOT
from teacher.handout import build_notebook
from teacher.task import read_task
from tests.solutions import CORRECT_FORMS, replace_bodies
from tests.student import Student
from tools import lesson
from tools.oracles import compute_log_loss, run_textbook_sgd
from tools.synthetic_data import make_noisy_data

pytestmark = pytest.mark.usefixtures("namespace")
STORED = lesson.read_notebook()
FIXTURES = ROOT / "tests/fixtures"
LONG_ANSWER = "Its a is almost its y, so the error is almost 0, and step multiplies by that error."


def run_command(name, *args):
    command = [sys.executable, ROOT / "teacher" / f"{name}.py", *args]
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}  # As in a pipe on a Western Windows.
    return subprocess.run(command, env=env, capture_output=True, encoding="cp1252")


def make_handout(*args):
    run = run_command("handout", *args)
    assert (run.returncode, run.stderr) == (0, "")
    assert "def draw_points" not in run.stdout  # The lesson has that line.
    with zipfile.ZipFile("handout.zip") as archive:
        archive.extractall("student")
    return lesson.read_notebook("student/homework.ipynb")


def mark_class(notebook_path, *args):
    run = run_command("mark", notebook_path, "class", *args)
    assert (run.returncode, run.stderr) == (0, "")
    assert (
        Path("marks.csv")
        .read_bytes()
        .startswith(b"\xef\xbb\xbffile,name,student number,seed,check")
    )
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        rows = {row["file"]: row for row in csv.DictReader(file)}
    assert f": {[row['check'] for row in rows.values()].count('ok')} ok," in run.stdout
    return rows


def do_homework(path, seed, edit=lambda code: code, report=None):
    """Run a notebook's program with this seed, and hand it in. Return the page."""
    notebook, student = lesson.read_notebook(path), Student()
    for cell in lesson.get_cells_between(notebook, "title", "report"):
        if cell.metadata.get("tags") or cell.id in (
            "setup",
            "checker",
            "check-settings",
            "hand-in",
        ):
            student.run_cell(edit(cell.source.replace("seed = 1 ", f"seed = {seed} ")))
    Path("my_homework.html").unlink(missing_ok=True)
    student.run_cell(report or lesson.fill_report(notebook, "李明", f"ANSWER{seed}"))
    return Path("my_homework.html").read_text()


def write_class(pages):
    for name, page in pages.items():
        path = Path("class", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(page if isinstance(page, bytes) else page.encode())


def write_version(sources):
    notebook = lesson.read_notebook()
    for cell in notebook.cells:
        cell.source = ({"animation": "", "worked-step": ""} | sources).get(cell.id, cell.source)
    nbformat.write(notebook, "mine.ipynb")
    return "mine.ipynb"


def test_the_handout_has_the_homework_and_refers_to_nothing_else(edition):
    notebook, removed_summaries = build_notebook(read_task(edition))
    nbformat.validate(notebook)
    ids = [cell.id for cell in notebook.cells]
    assert ids[0] == "title" and ids[-2:] == ["report", "glossary"] and not removed_summaries
    assert not any(cell.get("outputs") for cell in notebook.cells)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert not re.search(r"Part [23]|[二三]部分|[23]\.\d\b|ipynb|docs/|exercise|练习|```", prose)
    assert "| sigmoid |" in prose and "| XOR |" not in prose and "`verify`" not in prose
    assert "`predict` |\n" in prose and "### 1.2" in prose and "matmul" in prose
    assert [c.id for c in notebook.cells if "jupyter" in c.metadata] == ["worked-step", "animation"]


def test_an_edition_adds_no_line_and_a_workbook_adds_openpyxl(edition, monkeypatch, capsys):
    monkeypatch.setattr(handout, "verify_handout", lambda *args: None)
    Path("marks.xlsx").touch()
    handout.make_handout(edition, [Path("marks.xlsx")], ["step"], Path("out.zip"))
    assert not re.search("also get these lines|Left out", capsys.readouterr().out)
    with zipfile.ZipFile("out.zip") as archive:
        assert archive.read("requirements.txt").splitlines()[-1] == b"openpyxl"


@pytest.mark.parametrize(
    "cell_id, old, new, cause",
    [
        ("report", "[program]", "", "Put back the line [program]"),
        ("question-2", "\nfor", "\nquery = (1, 2)\nfor", "query is [1, 2] in the notebook"),
        ("question-2", "X_std", "X_typo", '"# For question 2. This'),
        ("shuffling", "# Your program", "# Lost", "shuffle_indices is defined in the cell"),
        ("settings", "\nseed", "\nimport os; os._exit(1)\nseed", 'settings" ended the kernel'),
    ],
)
def test_a_version_that_gives_no_report_gives_no_handout(cell_id, old, new, cause):
    version = write_version({cell_id: lesson.get_source(STORED, cell_id).replace(old, new)})
    run = run_command("handout", version)
    assert run.returncode and run.stderr.startswith("No handout") and cause in run.stderr
    assert "Traceback" not in run.stderr and os.listdir() == ["mine.ipynb"]


def test_the_trial_run_times_out(monkeypatch):
    monkeypatch.setattr(trial, "CELL_TIMEOUT_SECONDS", 2)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("while True: pass")])
    with pytest.raises(UserError, match='"while True: pass" did not end within 2 seconds'):
        trial.verify_handout(notebook, {})


def test_a_handout_with_other_correct_code_runs_from_its_zip_alone_and_is_ok(edition):
    notebook = make_handout(edition, "--write", "probability", "loss", "step", "fit", "accuracy")
    is_chinese = edition == lesson.CHINESE_PATH
    assert ("如何开始" in Path("student/README.md").read_text()) == is_chinese
    assert ("函数体" in notebook.cells[1].source) == is_chinese
    assert lesson.join_sources(notebook).count("raise NotImplementedError") == 5
    assert not any("rate *" in Cell(cell.source).code for cell in lesson.get_code_cells(notebook))
    for cell in notebook.cells:
        if cell.id in ("fit", "accuracy"):
            assert f"%check {cell.id}" in cell.source
            cell.source = lesson.get_source(STORED, cell.id)
        cell.source = replace_bodies(cell.source, **CORRECT_FORMS["loops"])
        cell.source = cell.source.replace("seed = 1 ", "seed = 5 ")
        if cell.id == "report":
            cell.source = lesson.fill_report(notebook)
    trial.execute_trial(notebook, Path("student"))
    write_class({"a.html": Path("student/my_homework.html").read_bytes()})
    (row,) = mark_class(edition).values()
    assert [row["name"], row["seed"], row["check"], row["other text"]] == [
        "李明 <b>",
        "5",
        "ok",
        "",
    ]

    rng = np.random.default_rng(5)
    X = np.concatenate([rng.uniform(0, 48, (10, 2)), rng.uniform(52, 100, (10, 2))])
    order = np.random.default_rng(5).permutation(20)
    X_std, y = ((X - X.mean(axis=0)) / X.std(axis=0))[order], np.repeat([0, 1], 10)[order]
    w, b = run_textbook_sgd(X_std, y, 0.01, 200, [0, 0, 0])
    assert float(row["right z"]) == approx((55 - X.mean(axis=0)) / X.std(axis=0) @ w + b, 1e-3)
    slower_loss = compute_log_loss(X_std, y, *run_textbook_sgd(X_std, y, 0.001, 200, [0, 0, 0]))
    assert float(row["loss at a tenth of the rate"]) == approx(slower_loss, 1e-3)


def test_a_class_as_a_course_website_delivers_it():
    english, other = do_homework(lesson.ENGLISH_PATH, 1), do_homework(lesson.ENGLISH_PATH, 7)
    chinese = do_homework(lesson.CHINESE_PATH, 202701020003)
    chinese_notebook = lesson.read_notebook(lesson.CHINESE_PATH)
    without_label = lesson.fill_report(chinese_notebook, "王", "KEPT").replace("答：", "", 1)
    loss = re.search("final loss is (.*)", other)[1]
    pages = {
        "张三_7/作业 (1).htm": chinese.replace("ANSWER202701020003", "=1+1"),
        "unchanged.html": english.replace("ANSWER1", f"- {LONG_ANSWER}", 1),
        "b/copy": other.replace("ANSWER7", LONG_ANSWER.upper(), 1).replace("李明", "B"),
        "edited.html": other.replace(loss, f"{float(loss) * 1.01:.4g}").replace("李明", "C"),
        "claimed.html": other.replace('content="7"', 'content="8"').replace("ANSWER", "Other"),
        "code.html": other.replace('"7"', "\"open('ran', 'w')\"").replace("ANSWER", "Third"),
        "empty.html": do_homework(lesson.ENGLISH_PATH, 9).replace("ANSWER9", "", 1),
        "label.html": do_homework(lesson.CHINESE_PATH, 11, report=without_label),
        "a.ipynb": lesson.ENGLISH_PATH.read_bytes(),
        "__MACOSX/._a.html": b"\x00",
    }
    write_class(pages)
    rows = mark_class(lesson.ENGLISH_PATH)
    checks = {file_name: row["check"] for file_name, row in rows.items()}
    row = rows["张三_7/作业 (1).htm"]
    assert [row["name"], row["seed"], row["check"]] == ["李明", "'202701020003", "ok"]
    assert row["answer 4"] == "'=1+1" and not Path("ran").exists()
    assert checks["unchanged.html"] == "the seed was not changed; answer 1 shared with b/copy"
    assert rows["unchanged.html"]["answer 1"] == f"'- {LONG_ANSWER}"
    assert checks["b/copy"] == "seed shared with edited.html; answer 1 shared with unchanged.html"
    assert checks["edited.html"].startswith(
        f'a result differs: it should be "The final loss is {loss}"'
    )
    assert "Seed 8 made" in checks["claimed.html"] and "not an integer" in checks["code.html"]
    assert checks["empty.html"] == "2 of 3 answers" and rows["empty.html"]["answer 1"] == ""
    assert checks["label.html"].startswith('no answer line below "五、')
    assert str(rows["label.html"]).count("KEPT") == 4
    assert list(rows)[8:] == ["a.ipynb"] and checks["a.ipynb"].startswith("not a report")

    Path("marks.csv").write_text("my marks")
    second_run = run_command("mark", lesson.ENGLISH_PATH, "class")
    assert second_run.returncode and "exists" in second_run.stderr
    assert Path("marks.csv").read_text() == "my marks"


def test_a_changed_task_with_other_questions_and_keys():
    report = "%%hand_in\nLab 3\nCourse name: AI\nStudent name:\n[results]\n[picture]\n[program]\n"
    report += "## A\nWhy shuffle?\nAnswer:\n## B\nWhy test?\nAnswer:"
    settings = lesson.get_source(STORED, "settings").replace("48", "70").replace("200", "20")
    renamed = {
        cell.id: cell.source.replace("queries", "new_points")
        for cell in lesson.get_tagged_cells(STORED, "classifier")
    }
    version = write_version(renamed | {"settings": f"%%time\n{settings}", "report": report})
    answered = report.replace("name:\n", "name: Li\n").replace(":\n## B", ": Sorted.\n## Shorter")
    page = do_homework(
        version, 9, lambda code: code + "\nprint(3, 4)" * ("results" in code), answered + " 2"
    )
    write_class({"new.html": page, "classic.html": do_homework(lesson.ENGLISH_PATH, 10)})
    rows = mark_class(version, "--key", "twice = 2 * seed", "--key", "same=seed == 9")
    check = "its headings differ from yours, so check the columns"
    assert list(rows["new.html"].values())[1:7] == ["Li", "", "9", check, "Sorted.", "2"]
    assert (rows["new.html"]["twice"], rows["new.html"]["same"]) == ("18", "'True")
    assert "right z" not in rows["new.html"] and "(0, 70)" in rows["classic.html"]["check"]
    default_run = run_command("mark", version, "class", "--output", "default.csv")
    assert re.search('"right z" is .* fails with NameError.*queries.*\n.*--key', default_run.stdout)


def test_reports_from_before_and_after_a_corrected_question():
    question = "Which of these two changes makes the final loss of your own program smaler?"
    report = f"%%hand_in\nLab\nName:\n[results]\n[picture]\n[program]\n## Choose\n{question}\n"
    report += "A. More epochs\nB. Fewer epochs\nAnswer:"
    corrected = report.replace("smaler", "smaller")
    version = write_version({"report": corrected})
    texts = {
        "blank 1": report,
        "blank 2": report,
        "typed": f"{report} A",
        "moved": corrected.replace("A. More epochs\n", "") + "\nA. More epochs",
        "deleted": corrected.replace("B. Fewer epochs\n", ""),
    }
    for seed, (name, text) in enumerate(texts.items(), start=2):
        write_class({name: do_homework(version, seed, report=text.replace(":", f": {name}", 1))})
    rows = mark_class(version)
    assert [rows[name]["check"] == "ok" for name in texts] == [False, False, True, True, False]
    assert {row["check"] for row in rows.values()} == {
        "ok",
        "read answer 1: nothing follows its label, or a heading was added",
    }
    assert rows["moved"]["answer 1"].endswith("Answer: A. More epochs")
    assert rows["deleted"]["answer 1"].endswith("?\nA. More epochs\nAnswer:")


def test_a_table_from_a_file():
    reader, _, file_recipe, *_ = PYTHON_CODE_BLOCK.findall(lesson.get_source(STORED, "recipes"))
    np.savetxt("ex2data1.txt", np.column_stack(make_noisy_data(50, 2)), "%g", ",")
    absolute = file_recipe.replace('"ex2data1.txt"', repr(str(Path("ex2data1.txt").resolve())))
    run = run_command("handout", write_version({"make-points": reader + absolute}), "ex2data1.txt")
    assert re.search("No handout.*\n.*ex2data1.txt by an absolute path", run.stderr)
    version = write_version({"make-points": reader + file_recipe})
    assert re.search("(?s)ex2data1.txt.*ipynb data.csv", run_command("handout", version).stderr)
    assert not Path("handout.zip").exists()
    make_handout(version, "ex2data1.txt", "--write", "none")
    with chdir("student"):
        page = do_homework("homework.ipynb", 4)
    write_class({"a.html": page})
    assert re.search(
        "(?s)ex2data1.txt.*REPORTS data.csv", run_command("mark", version, "class").stderr
    )
    assert (
        mark_class(version, "ex2data1.txt")["a.html"]["check"] == "ok" and "chose 20 rows" in page
    )


def test_a_program_that_saves_its_points_and_reads_them_back():
    Path("points.csv").write_text("the teacher's own")
    data = lesson.get_source(STORED, "make-points")
    data += "\nnp.savetxt('points.csv', X_train)\nX_train = np.loadtxt('points.csv')"
    version = Path(write_version({"make-points": data})).resolve()
    Path("student").mkdir()
    with chdir("student"):
        pages = {f"{seed}.html": do_homework(version, seed) for seed in (2, 3, 4)}
    write_class(pages)
    assert [row["check"] for row in mark_class(version).values()] == ["ok"] * 3
    assert Path("points.csv").read_text() == "the teacher's own"


def test_reports_of_format_1():
    directory = FIXTURES / "release_0_3"
    page = (directory / "my_homework.html").read_text()
    write_class(
        {"a.html": page, "b.html": page.replace("2027001", "2027002").replace("so on", "b")}
    )
    write_class({"c.html": (directory / "my_homework.zh.html").read_bytes()})
    first, second, chinese = mark_class(directory / "program_and_report.ipynb").values()
    assert chinese["check"] == "seed shared with a.html" and chinese["answer 3"].startswith("z < 3")
    assert list(first.values())[1:5] == ["Student A", "", "2027001", "seed shared with c.html"]
    assert first["answer 2"] == "z = 1.5 < 2 & so on" and float(first["right z"])
    assert "The line" in second["check"]
    assert (
        "my_homework.png" in (directory / "program_and_report.ipynb").read_text()
    )  # It saves one.
    assert sorted(os.listdir()) == ["class", "marks.csv"]


@pytest.mark.parametrize("release", ["release_0_4", "release_0_5", "release_0_6"])
def test_a_teachers_notebook_and_a_report_from_an_earlier_release(release):
    version = FIXTURES / release / "my_version.ipynb"
    notebook = make_handout(version)
    text = lesson.join_sources(notebook)
    assert text.count("raise NotImplementedError") == 3 and "### 1.2" in text
    assert not re.search("read_table|## Part 2|error = prob", text)
    assert lesson.get_source(notebook, "report") == read_task(version).report_cell.source
    forms = CORRECT_FORMS["in place"]
    page = do_homework("student/homework.ipynb", 5, lambda code: replace_bodies(code, **forms))
    write_class(
        {"new.html": page, "old.html": (FIXTURES / release / "my_homework.html").read_bytes()}
    )
    new, old = mark_class(version).values()
    assert new["check"] == old["check"] == "ok" and old["student number"] == "2027001"
    assert old["answer 3"] == "z < 3\n  & so on" and float(old["right z"]) and not old["other text"]


@pytest.mark.parametrize("release", ["release_0_5", "release_0_6"])
def test_reports_from_an_earlier_release_match_todays_lesson(release):
    write_class({path.name: path.read_bytes() for path in FIXTURES.glob(f"{release}/*.html")})
    assert [row["check"] for row in mark_class(lesson.ENGLISH_PATH).values()] == ["ok", "ok"]


def test_what_the_teachers_page_says_of_other_seeds(namespace):
    """The points come from the student's program, and linclf takes the same steps faster."""
    definitions = lesson.make_program(STORED).partition("def unscale_parameters")[0]
    code = compile(definitions.replace("seed = 1\n", ""), "program", "exec")
    class_0_count = 0
    for seed in range(2027001, 2028001):
        namespace["seed"] = seed
        exec(code, namespace)
        order, y = namespace["shuffle_indices"](20), namespace["y_train"]
        data = namespace["X_train"][order], y[order]
        model = linclf.train(*data, rate=0.01, epochs=200, shuffle=False)
        class_0_count += model.predict([55, 55]) == 0
        assert model.accuracy(*data) == 1
        if seed % 100 == 0:
            own, slower = (
                namespace["fit"](namespace["X_std"], y, r, 200)[1] for r in (0.01, 0.001)
            )
            assert slower[-1] > own[-1] == approx(model.loss(*data))
    page = (ROOT / "teacher/README.md").read_text()
    assert f"{class_0_count} of the 1,000 seeds from 2027001" in page


def test_what_it_says_of_question_2_where_classes_overlap(namespace):
    settings = {"n_per_class": 200, "range_0": (0, 70), "range_1": (30, 100)}
    exec(lesson.make_program(STORED, **settings).partition("def accuracy")[0], namespace)
    exec(lesson.get_source(STORED, "question-2"), namespace)
    assert namespace["trial_losses"][-1] == approx(namespace["losses"][-1], abs=0.001)
