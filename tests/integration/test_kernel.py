"""The notebook in a real kernel: as stored, in another order, and as a student edits it."""

import base64
import io
import re

import nbformat
import pytest
from PIL import Image

from tests.solutions import CORRECT_FORMS, replace_bodies
from tools import lesson

STORED = lesson.read_notebook()
SOURCES = {cell.id: cell.source for cell in lesson.get_code_cells(STORED) if cell.id != "sliding"}
PART_1_IDS = [cell.id for cell in lesson.get_cells_between(STORED, "opening", "part-2")]
LATER_IDS = [cell.id for cell in lesson.get_cells_between(STORED, "part-2", "glossary")]
LATER_IDS.remove("sliding")  # A widget's id changes in each run.
OWN_DATA = """
X = [[1, 9], [2, 7], [3, 8], [4, 1], [5, 2]]
y = ['a', 'a', 'a', 'b', 'c']
w = b = feature_mean = feature_std = rate = table = hours = model = 0
show_my_data(X, y, [3, 3])"""
EDITS = {
    "settings": lesson.make_settings(seed=2023012345, range_0=(5, 9), range_1=(-4, 1)),
    **{
        cell.id: replace_bodies(cell.source, **CORRECT_FORMS["in place"])
        for cell in lesson.get_tagged_cells(STORED, "classifier")
    },
    "libraries": SOURCES["libraries"] + "\n%matplotlib inline\nfrom numpy import *",
    "question-2": "loss, kept_loss = 0.05, loss\n" + SOURCES["question-2"],
    "report": lesson.fill_report(STORED),
    "restore": "loss = kept_loss",
    "own-data": OWN_DATA,
    "exercise-1": "def my_line():\n    return [1, 1], -100\n%check my_line",
    "exercise-2": "def boundary_x2(w, b, x1)\n    return 1\n%check boundary_x2",
    "exercise-3": "def circle_features(X):\n    return X\n%check circle_features",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """Run four stages in one kernel. Return each stage's outputs by cell id."""
    stages = [
        ("stored", SOURCES),
        ("repeated", {cell_id: SOURCES[cell_id] for cell_id in reversed(PART_1_IDS[1:])}),
        ("edited", EDITS),
        ("repeated", {cell_id: SOURCES[cell_id] for cell_id in reversed(LATER_IDS)}),
    ]
    steps = [(stage, *item) for stage, sources in stages for item in sources.items()]
    metadata = {cell.id: cell.metadata for cell in STORED.cells}
    notebook = lesson.read_notebook()
    notebook.cells = [
        nbformat.v4.new_code_cell(source, metadata=metadata.get(cell_id, {}))
        for _, cell_id, source in steps
    ]
    lesson.execute_notebook(notebook, tmp_path_factory.mktemp("kernel"))
    results = {stage: {} for stage, _ in stages}
    for (stage, cell_id, _), cell in zip(steps, notebook.cells):
        results[stage][cell_id] = cell.outputs
    return results


def assert_no_errors(outputs_by_cell):
    for output in (output for outputs in outputs_by_cell for output in outputs):
        assert output.output_type != "error" and output.get("name") != "stderr", output


def get_contents(outputs):
    return [output.get("text") or output.data for output in outputs]


def test_it_runs_with_no_error_or_warning(outputs):
    assert_no_errors(outputs["stored"].values())
    text, figure = get_contents(outputs["stored"]["opening"])
    assert "in class 1" in text and "image/png" in figure


def test_a_traceback_has_no_literal_color_codes(outputs):
    (error,) = outputs["edited"]["question-2"]
    traceback = "\n".join(error.traceback)
    assert "fit(X_std, y_train, trial_rate, epochs)" in traceback and "^[" not in traceback


def test_a_traceback_is_readable_before_any_cell_has_run(tmp_path):
    cell = nbformat.v4.new_code_cell(SOURCES["answering"], metadata={"tags": ["raises-exception"]})
    lesson.execute_notebook(nbformat.v4.new_notebook(cells=[cell]), tmp_path)
    (error,) = cell.outputs
    traceback = "\n".join(error.traceback)
    assert error.ename == "NameError" and "Training accuracy" in traceback and "^[" not in traceback


def test_a_figure_is_recorded_before_the_inline_backend_closes_it(tmp_path):
    sources = [
        "%matplotlib inline",  # This registers the backend's callback before ours.
        SOURCES["setup"],
        SOURCES["libraries"],
        "# Your program: a\nplt.plot([1, 2]);",
        "# Your program: b\nplt.scatter([1], [2]);",
        lesson.fill_report(STORED),
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    lesson.execute_notebook(notebook, tmp_path)
    assert [len(cell.outputs) for cell in notebook.cells[3:5]] == [1, 1]
    assert (tmp_path / "my_homework.html").read_text().count("<img") == 2


def test_a_student_hands_in_and_errors_outside_the_program_do_not_stop_the_run(outputs):
    edited = dict(outputs["edited"])
    assert [output.ename for output in edited.pop("question-2")] == ["TypeError"]
    assert [output.ename for output in edited.pop("exercise-2")] == ["SyntaxError"]
    assert [len(output.traceback) for output in edited.pop("own-data")] == [1]
    (failure,) = edited.pop("exercise-3")
    assert failure.traceback[0].startswith("Not correct yet") and len(failure.traceback) == 5
    assert_no_errors(edited.values())
    assert get_contents(edited["exercise-1"]) == ["Correct! my_line passed its check.\n"]
    (message,) = get_contents(edited["report"])
    assert re.findall("(?m)^    (.*)", message) == ["loss, kept_loss = 0.05, loss"]
    assert "Written" in message and "Seed 2023012345" in message
    assert get_contents(edited["answering"])[0] in message


def test_a_cell_repeats_its_output_whatever_a_student_typed_in_other_sections(outputs):
    assert "your settings change nothing in it" in lesson.get_source(STORED, "part-2")
    assert len(outputs["repeated"]) > 45
    for cell_id, repeated in outputs["repeated"].items():
        assert get_contents(repeated) == get_contents(outputs["stored"][cell_id]), cell_id


def test_the_stored_outputs_are_current_and_small(outputs):
    cells = lesson.get_code_cells(STORED)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in (cell for cell in cells if cell.id in SOURCES):
        pair = cell.outputs, outputs["stored"][cell.id]
        stored, current = ([output.get("text", "figure") for output in side] for side in pair)
        if cell in lesson.get_tagged_cells(STORED, "chaotic"):  # Other tests bound these numbers.
            stored, current = (re.sub(r"[-\d. ]+", "#", str(texts)) for texts in (stored, current))
        assert stored == current, f"Cell {cell.id} is stale. Run python tools/refresh.py"
    assert_no_errors(cell.outputs for cell in cells)
    text = lesson.ENGLISH_PATH.read_text()
    assert len(text) < 2_000_000
    assert not re.search(r"vnd\.jupyter\.widget|site-packages|ipykernel_\d|Warning", text)
    exec(SOURCES["settings"], {}, settings := {})
    assert settings == lesson.DEFAULT_SETTINGS


@pytest.mark.parametrize("form", CORRECT_FORMS)
def test_the_whole_lesson_is_the_same_with_other_correct_functions(form, outputs, tmp_path):
    notebook = lesson.read_notebook()
    for cell in lesson.get_tagged_cells(notebook, "classifier"):
        cell.source = replace_bodies(cell.source, **CORRECT_FORMS[form])
    assert "error = probability" not in lesson.make_program(notebook)
    for cell in lesson.get_code_cells(lesson.execute_notebook(notebook, tmp_path)):
        if cell.id in SOURCES:
            assert get_contents(cell.outputs) == get_contents(outputs["stored"][cell.id]), cell.id


@pytest.mark.parametrize("first_id", ["part-2", "part-3"])
def test_parts_2_and_3_need_only_the_first_cell(first_id, outputs, tmp_path):
    assert "Run Selected Cell and All Below" in lesson.get_source(STORED, first_id)
    notebook = lesson.read_notebook()
    notebook.cells = [notebook.cells[1], *lesson.get_cells_between(notebook, first_id, "glossary")]
    for cell in lesson.execute_notebook(notebook, tmp_path).cells:
        if cell.id == "slopes":
            assert [output.ename for output in cell.outputs] == ["NameError"]
        elif cell.id in SOURCES:  # Part 1 sets the fonts, so a figure's pixels can differ.
            pair = cell.outputs, outputs["stored"][cell.id]
            actual, expected = ([o.get("text", o.output_type) for o in side] for side in pair)
            assert actual == expected, cell.id


def test_the_animation_pauses_on_its_last_frame(outputs):
    gif = base64.b64decode(outputs["stored"]["animation"][0].data["image/gif"])
    animation = Image.open(io.BytesIO(gif))
    animation.seek(12)
    assert animation.n_frames == 13 and animation.info["duration"] == 3_000
