"""Marking's claims stay true under random edits by the teacher and by the students."""

import random
import re
from copy import deepcopy
from dataclasses import dataclass

from assignment.page import render_report
from teacher.key import Key
from teacher.reader import read_report
from teacher.review import make_template, review_reports
from teacher.spreadsheet import make_rows

SEED_COUNT = 150
CLASS_SIZE = 6
KEYS = {seed: Key([f"seed {seed}"], seed=-1) for seed in [None, *range(CLASS_SIZE)]}


@dataclass
class Section:
    heading: str
    lines: list[str]  # The first identifies a question in every version.
    label: str = "Answer:"
    answer: str = ""
    own_section: str = ""
    typed_elsewhere: str = ""


def make_sentence(rng):
    """Return a unique sentence that is long enough to be flagged as shared."""
    return " ".join(rng.randbytes(5).hex() for _ in range(6))


def make_question(rng, heading):
    return Section(
        heading, [f"{start} {make_sentence(rng)}" for start in ["Why", "Hint", "A.", "B."]]
    )


def get_questions(sections):
    return [section for section in sections if section.lines[0].startswith("Why")]


def make_task(rng):
    sections = [make_question(rng, f"Question {number}") for number in range(1, 5)]
    sections.insert(rng.randint(1, 4), Section("Notes", [make_sentence(rng)], label=""))
    return sections


def edit_as_teacher(rng, sections):
    first, second = rng.sample(get_questions(sections), 2)
    line_index = rng.randrange(1, len(first.lines))
    match rng.choice(["line"] * 3 + ["delete"] * 2 + ["add", "rename", "swap", "renumber"]):
        case "line":
            first.lines[line_index : line_index + rng.randint(0, 1)] = rng.choice(
                [[], [make_sentence(rng)]]
            )
        case "delete":
            sections.remove(rng.choice(sections))
        case "add":
            sections.insert(rng.randint(0, len(sections)), make_question(rng, make_sentence(rng)))
        case "rename":
            for section in rng.choice([[first], sections]):
                section.heading = make_sentence(rng)
        case "swap":
            first.lines, second.lines = second.lines, first.lines
        case "renumber":
            for number, question in enumerate(get_questions(sections), start=1):
                question.heading = f"Question {number}"


def edit_as_student(rng, question, copied_answer):
    """Answer a question or leave it blank, and sometimes change the text around its label."""
    last_line, sentence = question.lines[-1], make_sentence(rng)
    other_answers = ["", "A", copied_answer, f"\n{last_line}", f"I choose {last_line}"]
    question.answer = rng.choice([sentence, rng.choice(other_answers)])
    match rng.choice(["none"] * 12 + ["above", "short", "mark", "delete", "heading", "label"]):
        case "above":
            question.typed_elsewhere = rng.choice([make_sentence(rng), copied_answer])
            question.lines.append(question.typed_elsewhere)
        case "short":
            question.lines.append("(a)")
        case "mark":
            question.typed_elsewhere = f"{last_line} (yes)"
            question.lines.append(question.typed_elsewhere)
        case "delete":
            del question.lines[1:-1]
        case "heading":
            question.typed_elsewhere = make_sentence(rng)
            question.own_section = f"## My steps\n{question.typed_elsewhere}"
        case "label":
            question.label, question.answer = "", ""


def format_text(sections, name, has_fixed_headings):
    parts = [f"Lab\nName: {name}", "## Results" * has_fixed_headings, "[results]\n[picture]"]
    for section in sections:
        parts += [f"## {section.heading}", *section.lines]
        parts += [f"{section.label} {section.answer}", section.own_section]
    return "\n".join([*parts, "## Program" * has_fixed_headings, "[program]"])


def mark_random_class(seed, path):
    """Return the questions of the latest version, and each student's questions and row."""
    rng = random.Random(seed)
    old_version, has_fixed_headings = make_task(rng), rng.random() < 0.7
    new_version, copied_answer = deepcopy(old_version), make_sentence(rng)
    for _ in range(rng.randint(1, 3)):
        edit_as_teacher(rng, new_version)
    reports, submissions = [], []
    for index in range(CLASS_SIZE):
        sections = deepcopy(rng.choice([old_version, old_version, new_version]))
        for question in get_questions(sections):
            edit_as_student(rng, question, copied_answer)
        text = format_text(sections, f"S{index}", has_fixed_headings)
        path.write_text(render_report(text, f"{index}", f"seed {index}", [b""], "code"))
        reports.append(read_report(path, f"{index}"))
        submissions.append(get_questions(sections))
    template = make_template(format_text(new_version, "", has_fixed_headings))
    review_reports(reports, KEYS, template)
    header, *rows = make_rows(reports, len(template.questions), [])
    rows = [dict(zip(header, row)) for row in rows]
    return get_questions(new_version), copied_answer, submissions, rows


def assert_each_column_has_its_answer(latest_questions, questions, row):
    answers = {question.lines[0]: question.answer.strip() for question in questions}
    for number, latest in enumerate(latest_questions, start=1):
        cell = row[f"answer {number}"]
        if latest.lines[0] in answers:
            assert answers[latest.lines[0]] and answers[latest.lines[0]] in cell
        else:  # The teacher replaced it, so the cell must show the question that was answered.
            assert any(answer and line in cell for line, answer in answers.items())


def test_no_blank_is_ok_nobody_is_falsely_accused_and_no_text_is_lost(tmp_path):
    checks = []
    for seed in range(SEED_COUNT):
        latest_questions, copied_answer, submissions, rows = mark_random_class(seed, tmp_path / "a")
        has_copy = [any(q.answer == copied_answer for q in questions) for questions in submissions]
        for questions, row in zip(submissions, rows):
            checks.append(row["check"])
            if row["check"] == "ok":
                assert_each_column_has_its_answer(latest_questions, questions, row)
            for number, names in re.findall(r"answer (\d) shared with ([\d, ]+)", row["check"]):
                assert copied_answer in row[f"answer {number}"], seed
                assert all(has_copy[int(name)] for name in [row["seed"][-1], *names.split(",")]), (
                    seed
                )
            shown = "\n".join(row.values())
            for question in questions:
                assert question.answer.strip() in shown and question.typed_elsewhere in shown, seed
    for status in ["ok", "shared with", "read answer", "answers", "headings differ"]:
        assert sum(status in check for check in checks) > SEED_COUNT / 4, status
