"""The issues that marking finds, and the rows of marks.csv."""

import pytest

from teacher.key import Key
from teacher.reader import Report
from teacher.review import make_template, review_reports
from teacher.spreadsheet import escape_cell, make_rows

LONG_ANSWER = "Its a is almost its y, so the error is almost 0, and step multiplies by that error."
HEADINGS_DIFFER = "its headings differ from yours, so check the columns"
READ_FIRST = "read answer 1: nothing follows its label, or a heading was added"
TEXT = """Title
Name: {name}
Student number: {number}
## Results
[results]
## Question 1
Why?
Answer: {first}
## Question 2
How?
Answer: {second}
## Program
[program]"""
BLANK = TEXT.format(name="", number="", first="", second="")
KEYS = {
    seed: Key([f"seed {1 if seed is None else seed}"], {"z": "-1.5", "note": "=A1"}, seed=1)
    for seed in [None, *range(9)]
}


def make_report(file_name, name=None, seed=5, number="", answers="ab", results=None, edit=("", "")):
    first, second = answers
    text = TEXT.format(name=name or file_name, number=number, first=first, second=second)
    return Report(
        file_name, text.replace(*edit), seed, results or f"seed {1 if seed is None else seed}"
    )


def get_rows(*reports, keys=KEYS, template=BLANK):
    review_reports(list(reports), keys, make_template(template))
    header, *rows = make_rows(list(reports), 2, ["z", "note"])
    return [dict(zip(header, row, strict=True)) for row in rows]


def get_statuses(*reports, **options):
    return [row["check"] for row in get_rows(*reports, **options)]


@pytest.mark.parametrize(
    "changes, status",
    [
        ({}, "ok"),
        ({"number": "A-005"}, "ok"),
        ({"number": "５"}, "ok"),
        ({"number": "50"}, "the seed is not the student number"),
        ({"seed": 1, "number": "5"}, "the seed was not changed"),
        ({"seed": 1, "number": "1"}, "ok"),
        ({"seed": None}, "the seed is missing, or is not an integer"),
        ({"answers": ["", ""]}, "0 of 2 answers"),
        ({"number": "5 (3)"}, "ok"),
        ({"answers": ["a\n## More\nAnswer: b", ""]}, "1 of 2 answers"),
        ({"answers": ["", "b\n## Question 3\nAnswer: c"]}, "1 of 2 answers"),
        ({"answers": ["a", "b\n## Question 3\nAnswer:"]}, "ok"),
        ({"edit": ("## Results", "## Aim\nTo classify.\n## Results")}, "ok"),
        ({"answers": ["a\n## Reason 1\nmore", "b"]}, "ok"),
        (
            {"edit": ("## Question 2\nHow?\nAnswer:", "## Q\n")},
            f"1 of 2 answers; {HEADINGS_DIFFER}",
        ),
        (
            {"results": "seed 6"},
            'a result differs: it should be "seed 5", but the report has "seed 6"',
        ),
    ],
)
def test_one_report(changes, status):
    assert get_statuses(make_report("Li", **changes)) == [status]


@pytest.mark.parametrize(
    "first, second, status",
    [
        ({}, {"seed": 6}, "ok"),
        ({}, {}, "seed shared with b"),
        ({"seed": 1}, {"seed": 1}, "the seed was not changed"),
        (
            {"answers": [LONG_ANSWER, "a"]},
            {"seed": 6, "answers": ["", LONG_ANSWER.upper()]},
            "answer 1 shared with b",
        ),
        (
            {"answers": ["字" * 17] * 2},
            {"seed": 6, "answers": ["字" * 17, ""]},
            "answer 1 shared with b; answer 2 shared with b",
        ),
        ({"answers": ["x" * 49] * 2}, {"seed": 6, "answers": ["x" * 49] * 2}, "ok"),
        (
            {"answers": [LONG_ANSWER] * 2},
            {"name": " A", "answers": [LONG_ANSWER] * 2},
            "handed in twice, see b",
        ),
        ({"number": "5"}, {"name": "a", "seed": 6, "number": "5"}, "handed in twice, see b"),
        ({}, {"name": "a", "seed": 6}, "ok"),
        (
            {"number": "5", "answers": [LONG_ANSWER, "a"]},
            {"name": "a", "seed": 6, "number": "6", "answers": [LONG_ANSWER, "a"]},
            "answer 1 shared with b",
        ),
    ],
)
def test_two_reports(first, second, status):
    statuses = get_statuses(make_report("a", **first), make_report("b", **second))
    assert statuses[0] == status and ("shared" in statuses[1]) == ("shared" in status)


@pytest.mark.parametrize("answer", ["\nA. {}", "{}", "I choose A. {}"])
def test_a_long_option_that_two_students_choose_is_not_shared(answer):
    option = ("Why?", f"Why?\nA. {LONG_ANSWER}")
    answers = [answer.format(LONG_ANSWER), "b"]
    reports = [make_report(f"{n}", seed=n, answers=answers, edit=option) for n in (5, 6)]
    assert get_statuses(*reports, template=BLANK.replace(*option)) == ["ok", "ok"]


@pytest.mark.parametrize(
    "answer, status",
    [("", READ_FIRST), ("A", "ok"), (LONG_ANSWER[::-1], "answer 1 shared with")],
)
def test_a_corrected_question_is_neither_an_answer_nor_shared(answer, status):
    old_wording = ("Why?", f"Why? {LONG_ANSWER} Explane.")
    reports = [make_report(f"{n}", seed=n, answers=[answer, "b"], edit=old_wording) for n in (5, 6)]
    statuses = get_statuses(*reports, template=BLANK.replace("?", f"? {LONG_ANSWER} Explain.", 1))
    assert [actual.rstrip(" 56") for actual in statuses] == [status] * 2


@pytest.mark.parametrize("answer", ["A", f"A. Teh {LONG_ANSWER}", f"I say A. Teh {LONG_ANSWER}"])
@pytest.mark.parametrize("new_option", ["", f"\nA. The {LONG_ANSWER}"])
def test_a_corrected_or_withdrawn_option_accuses_nobody_who_chose_it(answer, new_option):
    option = ("Why?", f"Why?\nA. Teh {LONG_ANSWER}")
    reports = [make_report(f"{n}", seed=n, answers=[answer, "b"], edit=option) for n in (5, 6)]
    template = BLANK.replace("Why?", f"Why?{new_option}")
    assert get_statuses(*reports, template=template) == ["ok", "ok"]


@pytest.mark.parametrize(
    "edit",
    [
        ("Why?", f"Why?\n{LONG_ANSWER}"),
        ("## Question 2", f"## Closing\n{LONG_ANSWER}\n## Question 2"),
        ("## Question 2", f"## Deleted\nWho?\nAnswer: {LONG_ANSWER}\n## Question 2"),
    ],
    ids=["above the label", "a deleted section", "a deleted question"],
)
def test_text_outside_the_answers_range_is_shown_but_neither_ok_nor_shared(edit):
    rows = get_rows(*(make_report(f"{n}", seed=n, answers=["", "b"], edit=edit) for n in (5, 6)))
    assert [row["check"] for row in rows] == [READ_FIRST] * 2
    assert LONG_ANSWER in rows[0]["answer 1"]


@pytest.mark.parametrize("line", ["(a)", "error", "解"])
@pytest.mark.parametrize("is_teachers", [False, True])
def test_a_short_line_above_the_label_hides_no_copy(line, is_teachers):
    edit, answers = ("Why?", f"Why?\n{line}"), [f"{LONG_ANSWER} 解", "b"]
    reports = (
        make_report("a", answers=answers, edit=edit),
        make_report("b", seed=6, answers=answers),
    )
    statuses = get_statuses(*reports, template=BLANK.replace(*edit) if is_teachers else BLANK)
    assert statuses == ["answer 1 shared with b", "answer 1 shared with a"]


def test_a_short_line_does_not_shorten_an_answer():
    edit = ("Why?", "Why?\n(a)")
    reports = [make_report(f"{n}", seed=n, answers=["ab" * 25, "b"], edit=edit) for n in (5, 6)]
    assert get_statuses(*reports) == ["answer 1 shared with 6", "answer 1 shared with 5"]


def test_an_extra_answer_does_not_stand_in_for_an_empty_one():
    other_edition = "题目\n姓名：李\n## 一\n答：甲\n## 二\n答：\n## 总结\n答：丙"
    report = Report("a", other_edition, 5, "seed 5")
    assert get_statuses(report) == ["1 of 2 answers"]


def test_other_text_has_only_what_the_student_typed_outside_the_answers():
    plain = make_report("a")
    extra = make_report("b", seed=6, edit=("[results]", "[results]\nA note\nName: of the rule"))
    assert [row["other text"] for row in get_rows(plain, extra)] == [
        "",
        "A note\nName: of the rule",
    ]


def test_the_teachers_own_section_is_neither_an_answer_nor_shared():
    notes = ("## Program", f"## Notes\n{LONG_ANSWER}\n## Program")
    template = BLANK.replace(*notes).replace("Answer: \n", "Answer: a\n")
    reports = [make_report("a", edit=notes), make_report("b", seed=6, edit=notes)]
    reports.append(make_report("c", seed=7, answers=["a", ""], edit=notes))
    assert get_statuses(*reports, template=template) == ["ok", "ok", "1 of 2 answers"]


def test_key_values_are_given_only_beside_correct_results():
    correct, incorrect = get_rows(make_report("a"), make_report("b", seed=6, results="seed 7"))
    assert list(correct)[5:] == ["answer 1", "answer 2", "z", "note", "other text"]
    assert list(correct.values())[5:] == ["a", "b", "-1.5", "'=A1", ""]
    assert list(incorrect.values())[5:] == ["a", "b", "", "", ""]


def test_a_key_that_fails_is_not_ok():
    keys = KEYS | {5: Key([], error="ZeroDivisionError")}
    expected = "your program fails with this seed: ZeroDivisionError"
    assert get_statuses(make_report("a"), keys=keys) == [expected]


def test_a_task_that_uses_no_seed():
    reports = [make_report(name, seed=None, number="5", results="7") for name in "ab"]
    assert get_statuses(*reports, keys=dict.fromkeys([None, 0, 1], Key(["7"]))) == ["ok", "ok"]


def test_text_that_excel_would_change_gets_an_apostrophe():
    changed = "=A1|+x|- so|@a|＝a|3/4|1-2|1e5|0.50|007|202701020003|5%|1:30 pm|May 5|TRUE|1月2日"
    for text in changed.split("|"):
        assert escape_cell(f" {text}\x00") == f"'{text}"
    for text in ["", "李明", "2027001", "z = 1/2", "3 steps", "01.html", "a\n  b"]:
        assert escape_cell(text) == text


def test_text_past_excels_limit_says_that_it_is_truncated():
    cell = escape_cell("x" * 40_000)
    assert len(cell) < 32_767 and cell.endswith("[truncated: see the report]")
