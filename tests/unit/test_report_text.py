"""The syntax of a report's text, and the page that is rendered from it."""

import base64
import html
import re

import pytest

from assignment import report
from assignment.messages import Message
from assignment.page import STYLE, render_report
from teacher.files import ROOT

ANSWER_CASES = [
    ("## A\nWhy?\nAnswer: 1\n  2\n\n## B\n答：3", ["1\n  2", "3"]),
    ("## A\n  answer ：\nz = 1\nAnswer: class 1\n[program]\nmore", ["z = 1\nAnswer: class 1"]),
    ("## A\nAnswer this: why?\nThe answer: no\n## B\nAnswer:\n## C\n[program]", [""]),
    ("## A\nAnswer: a ## b\n### c\nsee [results]", ["a ## b\n### c\nsee [results]"]),
    ("## A\nAnswer: a\n## Reason 1\nb\n## B\n**Answer:** c", ["a", "c"]),
    ("## A\n[results]\n## B\nno label\n## C\n\u3000\u3000答\t：c", ["c"]),
]


@pytest.mark.parametrize("text, answers", ANSWER_CASES)
def test_an_answer_runs_to_the_next_heading_or_placeholder(text, answers):
    assert report.get_answers(text) == answers


@pytest.mark.parametrize("text, answers", ANSWER_CASES)
def test_the_page_highlights_the_same_answers(text, answers):
    page = render_report(f"Title\n{text}", "1", "", [], "")
    highlighted = re.findall("(?s)<div class=answer>.*?[:：][*]*(.*?)</div>", page)
    assert [html.unescape(answer).strip() for answer in highlighted] == answers


def test_empty_fields_are_named():
    text = "Title\nName: Li\n学号：\n## A\nAnswer: \n\n## B\nAnswer: b\n## C\n答：\n[program]"
    assert report.find_empty_fields(text) == ["学号"]
    assert report.find_headings_with_bare_label(text) == ["## A", "## C"]


@pytest.mark.parametrize(
    "header, name",
    [
        ("Name: Li Ming", "Li Ming"),
        ("name ：Li  Student number: 7", "Li"),
        ("姓　名：李明  学　号：7", "李明"),
        ("班级：3  学生姓名：李 学  学号：7", "李 学"),
        ("Course name: AI\nStudent name: Li", "Li"),
        ("Name: Li\nTeacher's name: Wang", "Li"),
        ("教师姓名：王\n姓名：李明", "李明"),
        ("First name: Ming\nLast name: Li", "Ming Li"),
        ("Name: Li\n## Why?\nAnswer: it has this name:", "Li"),
        ("Name\t:\u00a0Li\tStudent\u3000number: 7", "Li"),
        ("Name: Li Ming  Partner name: Wang", "Li Ming"),
        ("Partner name:\nName: Li", "Li"),
        ("班级：三班\u3000姓名：李明\n教师姓名：王", "李明"),
        ("Partner name: Wang\nName:", ""),
        ("First name:\nLast name:", ""),
        ("Name: \u3000", ""),
        ("Name:   Student number: 7", ""),
        ("姓　名：  学　号：7", ""),
        ("Course name: AI\nName:", ""),
        ("Who: Li\nFilename: a", ""),
        ("## Why?\nName: Li", ""),
    ],
)
def test_the_students_name(header, name):
    assert report.get_student_name(f"Title\n{header}") == name


@pytest.mark.parametrize(
    "field, number",
    [
        ("学号：2027107 计科3班", "2027107"),
        ("学号：计科3班 2027107", "2027107"),
        ("学号：2027107 3班", "2027107"),
        ("Student number: 2027108 (class 3)", "2027108"),
        ("Student ID:\tA-005, Class: 123456", "A-005"),
        ("Student number: 2027 108", "2027 108"),
        ("Student number: 2027/CS/108", "2027/CS/108"),
        ("Student number: none", ""),
    ],
)
def test_the_student_number(field, number):
    assert report.get_student_number(f"Title\n{field}") == number


@pytest.mark.parametrize("number, seed", [("A-005", "5"), ("５0", "50"), ("00", "0"), ("none", "")])
def test_a_student_number_as_a_seed(number, seed):
    assert report.convert_to_seed(number) == seed


@pytest.mark.parametrize("name, language", [("my_homework", "en"), ("my_homework.zh", "zh")])
def test_the_page_equals_one_from_release_0_5_apart_from_its_style(name, language):
    page = (ROOT / f"tests/fixtures/release_0_5/{name}.html").read_text()
    results, program = map(html.unescape, re.findall("(?s)<pre class=.*?>(.*?)</pre>", page))
    figure = base64.b64decode(re.search('base64,(.*?)"', page)[1])
    text = page.partition("<h1>")[2]
    text = re.sub("(?s)<pre class=(.*?)>.*?</pre>", r"[\1]\n", text)
    text = re.sub("<img .*?>", "[picture]\n", text)
    text = re.sub("</h.>", "\n", text).replace("<h2>", "## ").replace("<div class=answer>", "")
    text = html.unescape(text.replace("</div>", "\n"))
    Message.language = language
    seed = re.search(r'"seed" content="(\d+)', page)[1]
    style = re.search("(?s)<style>(.*)</style>", page)[1]
    assert render_report(text, seed, results, [figure], program).replace(STYLE, style) == page


def test_text_results_and_code_are_escaped():
    page = render_report(
        "<t>\n<a>\n## <h>\nAnswer: <b>\n[results]\n[program]", '"', "<r>", [], "<p>"
    )
    assert all(f"&lt;{tag}&gt;" in page and f"<{tag}>" not in page for tag in "tahbrp")
    assert 'content="&quot;"' in page
