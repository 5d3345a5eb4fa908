"""Each answer goes under the teacher's own question, however untidy the report is."""

import pytest

from assignment.page import render_report
from teacher.answers import find_headings_without_answer
from teacher.reader import read_report
from teacher.review import make_template

TASK = """Lab 1
Student name: {name}
Student number: {number}
Class: {group}
## Results
[results]
[picture]
## Part A
Show your work.
## Question 1
(a) Compute z.
(b) Give the class.
Answer: {0}
## Question 2
Which feature counts more?
A. Exam 1
B. Exam 2
Answer: {1}
## Part B
## Question 1
Why shuffle?
答：{2}
## Academic honesty
This is my own work.
## Program
[program]"""
TEMPLATE = make_template(
    "%%hand_in\n" + TASK.format("z = 1", "\nB. Exam 2", "three", name="T", number="1", group="")
)
ANSWERS = ["one", "two", "three"]
REPORT = TASK.format(*ANSWERS, name="Li", number="7", group="")


HEADINGS_DIFFER = "its headings differ from yours, so check the columns"


def get_displayed_texts(student_text):
    return [answer.displayed_text for answer in student_text.answers]


def get_own_texts(student_text):
    return [answer.own_text for answer in student_text.answers]


@pytest.fixture
def extract(tmp_path):
    """Edit the report, write its page, and read that as marking does."""

    def extract(*edits):
        text = REPORT
        for old, new in edits:
            assert old in text
            text = text.replace(old, new, 1)
        (tmp_path / "a").write_text(render_report(text, "7", "results", [b"1", b"2"], "code"))
        return TEMPLATE.extract_student_text(read_report(tmp_path / "a", "a").text)

    return extract


@pytest.mark.parametrize(
    "old, new",
    [
        ("", ""),
        ("Answer: one", "**Answer:** one"),
        ("Answer: one", "**Answer**: one"),
        ("Answer: one", "\tanswer\u00a0:\n\none"),
        ("答：three", "\u3000\u3000答：three"),
        ("Why shuffle?", "  Why  shuffle? "),
        ("## Question 2", " ##\u3000Question 2 "),
        ("Student name: Li\nStudent number: 7", "Student name:\tLi, Student number:\u30007"),
    ],
)
def test_an_untidy_report_has_the_same_answers(old, new, extract):
    text = extract((old, new))
    assert get_displayed_texts(text) == get_own_texts(text) == ANSWERS
    assert not text.issues and not text.other_text


@pytest.mark.parametrize(
    "old, new",
    [
        ("## Question 2", "## Question 2, mine"),
        ("## Question 2\n", ""),
        ("## Academic honesty\n", ""),
    ],
)
def test_a_report_with_another_heading_has_the_same_answers_but_is_flagged(old, new, extract):
    text = extract((old, new))
    assert get_displayed_texts(text) == get_own_texts(text) == ANSWERS
    assert (text.issues, text.other_text) == ([HEADINGS_DIFFER], new)


@pytest.mark.parametrize(
    "old, new, displayed_text",
    [
        ("Answer: one", "one", "one"),
        ("(b) Give the class.\nAnswer: one", "one\n(b) Give the class.\nAnswer:", "one"),
        ("Answer: one", "Answer:\n## Steps\none", "## Steps\none"),
        ("Answer: one", "## Deleted\nAnswer: one", "## Deleted\none"),
    ],
)
def test_text_that_does_not_follow_the_label_is_only_shown(old, new, displayed_text, extract):
    answer, *_ = extract((old, new)).answers
    assert (answer.displayed_text.split(), answer.own_text) == (displayed_text.split(), "")


@pytest.mark.parametrize(
    "answer",
    ["A. Exam 1", "\nB. Exam 2", "a\n## 心得体会\nb", "a\n## Result\nAnswer: b", "\na\nAnswer: b"],
)
def test_an_answer_stays_whole(answer, extract):
    text = extract(("two", answer), ("three", ""))
    assert list(map(str.split, get_displayed_texts(text))) == [["one"], answer.split(), []]
    assert not text.issues and not text.other_text


QUESTION = "Which feature counts more?\nA. Exam 1\nB. Exam 2\nAnswer: two"


@pytest.mark.parametrize(
    "section, own_answer",
    [
        ("Which feature counts more?\nA. Exam 1\nAnswer: B. Exam 2", "B. Exam 2"),
        ("Which feature counts more?\nB. Exam 2\nAnswer:", ""),
        ("Which feature counts more?\nB. Exam 2", ""),
        ("Which feature counts more?\nA. Exam 1\nB. Exam 2 (yes)\nAnswer:", ""),
        ("Wich feature counts more?\nA. Exam 1\nB. Exam 2\nAnswer:", ""),
        ("Wich feature counts more?\nA. Exam 1\nB. Exam 2\nAnswer: B", "B"),
        ("Answer: B", "B"),
    ],
)
def test_an_edited_question_is_shown_whole_and_is_no_answer(section, own_answer, extract):
    text = extract((QUESTION, section))
    assert get_displayed_texts(text) == ["one", section, "three"] and not text.other_text
    assert get_own_texts(text) == ["one", own_answer, "three"]


@pytest.mark.parametrize("heading", ["## Question 2", "## Second question"])
@pytest.mark.parametrize("options", ["A. Exam 1\n", "A. Exam 1\nB. Exam 2\n"])
def test_an_option_below_the_label_is_the_answer(heading, options, extract):
    section = f"Which feature counts more?\n{options}Answer:\nB. Exam 2"
    text = extract((QUESTION, section), ("## Question 2", heading))
    assert get_own_texts(text) == ["one", "B. Exam 2", "three"]
    assert text.answers[1].displayed_text.endswith("B. Exam 2")


@pytest.mark.parametrize("label, answer", [("Answer:", ""), ("Answer: a", "a"), ("a", "a")])
def test_the_teachers_text_below_a_placeholder_is_no_answer(label, answer):
    task = "T\n## A\nWhy?\n{}\n[picture]\nFigure 1"
    text = make_template(task.format("Answer:")).extract_student_text(task.format(label))
    assert get_displayed_texts(text) == [answer]
    assert get_own_texts(text) == [answer if ":" in label else ""]


def test_the_teachers_text_is_no_answer_if_its_placeholder_has_moved():
    template = make_template("T\n## A\nWhy?\nAnswer:\n[picture]\nFigure 1")
    text = template.extract_student_text("T\n[picture]\n## A\nWhy?\nAnswer:\nFigure 1")
    assert get_displayed_texts(text) == get_own_texts(text) == [""]


@pytest.mark.parametrize(
    "sections, is_flagged",
    [
        ("## 1\nWhy?\nBe brief.\nAnswer: a\n## 2\nHow?\nBe brief.\nAnswer: b", False),
        ("## 1\nWhy?\nBe brief.\nAnswer: a\n## 2\nHow?\nAnswer: b", False),
        ("## 1\nWy?\nAnswer: a\n## 2\nHow?\nAnswer: b", False),
        ("## 1\nWhy?\nAnswer: a\n## 2\nHow?\nAnswer: b\nWhy?", False),
        ("## A\nWhy?\nAnswer: a\n## B\nHow?\nAnswer: b", False),
        ("## 1\nHow?\nAnswer: b\n## 2\nWhy?\nAnswer: a", True),
        ("## 1\nWhy?\nAnswer: a\n## 2\nWho?\nAnswer: c\n## 3\nHow?\nAnswer:", True),
        ("## A\nHow?\nAnswer: b\n## B\nWhy?\nAnswer: a", True),
        ("## 1\nWho?\nAnswer: c\n## 2\nWhy?\nAnswer: a\n## 3\nHow?\nAnswer:", True),
    ],
)
def test_a_question_in_another_column_is_flagged(sections, is_flagged):
    template = make_template("T\n## 1\nWhy?\nBe brief.\nAnswer:\n## 2\nHow?\nBe brief.\nAnswer:")
    assert template.extract_student_text(f"T\n{sections}").issues == [HEADINGS_DIFFER] * is_flagged


def test_questions_in_another_order(extract):
    second = REPORT[REPORT.index("## Question 2") : REPORT.index("## Part B")]
    text = extract((second, ""), ("## Part A", f"{second}## Part A"))
    assert get_displayed_texts(text) == ANSWERS and not text.issues


@pytest.mark.parametrize(
    "old, new, other_text",
    [
        ("Class: ", "Class: 3", "Class: 3"),
        ("Class: ", "Partner name: Wang", "Partner name: Wang"),
        ("name: Li", "name: Li  Group: B", "Student  Group: B"),
        ("number: 7", "number: 2027107 计科3班", "计科3班"),
        ("own work.", "own work.\nLi, 8 January", "Li, 8 January"),
        ("[picture]", "[picture]\nSee the plot.", "See the plot."),
    ],
)
def test_text_outside_the_questions_is_other_text(old, new, other_text, extract):
    text = extract((old, new))
    assert (get_displayed_texts(text), text.other_text, text.issues) == (ANSWERS, other_text, [])


@pytest.mark.parametrize(
    "new", ["one", "Answer: one\n## A\nmore", "Answer: one\n## A\nAnswer: more"]
)
def test_with_an_edited_heading_and_other_labels_no_text_is_lost(new, extract):
    text = extract(("## Question 2", "## Second"), ("Answer: one", new))
    shown = " ".join([*get_displayed_texts(text), text.other_text])
    assert text.issues == [HEADINGS_DIFFER]
    assert all(word in shown for word in [*ANSWERS, new.split()[-1]])


def test_a_missing_label_in_the_other_edition_is_flagged():
    text = TEMPLATE.extract_student_text("题\n[results]\n## 一\n## 二\n## 三\n答：\n## 四\n## 五")
    assert text.issues == ['no answer line below "一 | 二 | 四 | 五"']


def test_the_other_edition_goes_by_its_labels():
    chinese = "题\n姓名：李\n## 目的\n学\n## 果\n[results]\n## 一\n问\n答：甲\n答：又\n"
    text = TEMPLATE.extract_student_text(f"{chinese}## 二\n答：乙\n## 三\n答：\n## 四\n答：丁")
    assert (get_displayed_texts(text), text.issues) == (["甲\n答：又", "乙", "", "丁"], [])


def test_a_hidden_question_is_no_question():
    template = make_template("T\n## A\nWhy? <!-- hard -->\nAnswer:\n<!--\n## B\nAnswer:\n-->")
    assert get_displayed_texts(template.extract_student_text("T\n## A\nWhy?\nAnswer: a")) == ["a"]


def test_two_chinese_questions_under_one_heading_in_format_1():
    template = make_template("题\n[settings]\n## 析\n问题 1：甲\n答：\n\n问题 2：乙\n答：")
    assert len(template.questions) == 2


@pytest.mark.parametrize(
    "text, headings",
    [
        ("## Aim\ntext\n## R\n[results]\n## A\nAnswer:\n## P\n[program]", []),
        ("## R\n[results]\n## A\nWhy?\nbecause\n## B\nAnswer:", ["A"]),
        ("## A\nAnswer: a\n## Reason 1\nb\n## B \nc", ["Reason 1", "B"]),
    ],
)
def test_headings_without_an_answer_line(text, headings):
    assert find_headings_without_answer(text) == headings
