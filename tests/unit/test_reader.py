"""Reading reports of every released format."""

import io
import json
import re
import zipfile

import pytest

from teacher.files import ROOT
from teacher.reader import read_report
from teacher.review import make_template
from tools import lesson

FIXTURES = ROOT / "tests/fixtures"
PAGE = (FIXTURES / "release_0_4/my_homework.html").read_text()
ANSWERS = [f"z < {k}\n  & so on" for k in (1, 2, 3, 4)]


def get_answers(report, release="release_0_4"):
    version = lesson.read_notebook(FIXTURES / release / "my_version.ipynb")
    template = make_template(lesson.get_source(version, "report"))
    student_text = template.extract_student_text(report.text)
    assert not student_text.issues
    return [answer.displayed_text for answer in student_text.answers]


@pytest.fixture
def read_page(tmp_path):
    def read(page):
        (tmp_path / "a").write_bytes(page if isinstance(page, bytes) else page.encode())
        return read_report(tmp_path / "a", "a")

    return read


def make_zip(page):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("my_homework.html", page)
    return buffer.getvalue()


EQUIVALENT_PAGES = {
    "as written": PAGE,
    "Notepad": "\ufeff" + PAGE.replace("\n", "\r\n"),
    "other headings": re.sub("<h2>.*?</h2>", "<h2>Q</h2>", PAGE),
}
OTHER_FILES = {
    "truncated in the results": PAGE[: PAGE.index("The line")],
    "truncated in half": PAGE[: len(PAGE) // 2],
    "truncated in the program": PAGE[:-50],
    "no results": PAGE.replace("class=results", ""),
    "notebook": json.dumps({"source": PAGE}),
    "zip": make_zip(PAGE),
    "GBK": PAGE.replace("Student B", "李明").encode("gbk"),
    "PDF": b"%PDF-1.4\n\xff\xfe\x00<![x",
    "unclosed": "<!doctype html>" + "<a " * 300_000,
    "huge": PAGE + " " * 10_000_000,
}


@pytest.mark.parametrize(
    "file_name, name, seed, answer_count",
    [
        ("release_0_3/my_homework.zh.html", "学生甲", 2027001, 3),
        ("release_0_4/my_homework.html", "Student B", 2027001, 3),
        ("release_0_5/my_homework.html", "Student C", 2027001, 3),
        ("release_0_5/my_homework.zh.html", "学生丙", 2027002, 4),
        ("release_0_6/my_homework.html", "Student D", 2027001, 3),
        ("release_0_6/my_homework.zh.html", "学生丁", 2027002, 4),
    ],
)
def test_a_report_from_each_release_is_read_whole(file_name, name, seed, answer_count):
    report = read_report(FIXTURES / file_name, "a")
    assert (report.name, report.student_number, report.seed) == (name, str(seed), seed)
    release = max(file_name.partition("/")[0], "release_0_4")
    assert get_answers(report, release) == ANSWERS[:answer_count]
    assert "(55, 55)" in report.results
    assert not report.issues


@pytest.mark.parametrize("form", EQUIVALENT_PAGES)
def test_line_endings_and_headings_do_not_matter(form, read_page):
    report = read_page(EQUIVALENT_PAGES[form])
    assert (report.name, report.student_number, report.seed) == ("Student B", "2027001", 2027001)
    assert get_answers(report) == ANSWERS[:3]
    assert report.results.startswith("Seed") and not report.issues


@pytest.mark.parametrize("form", OTHER_FILES)
def test_anything_else_is_not_a_report(form, read_page):
    report = read_page(OTHER_FILES[form])
    assert report.issues[0].startswith("not a report") and not (report.name or report.results)


def test_an_answer_may_look_like_a_question_or_a_field(read_page):
    answer = "见下\n问题 1 的答案\nStudent number: 7"
    report = read_page(PAGE.replace("Student number: 2027001", "", 1).replace("z &lt; 1", answer))
    assert get_answers(report)[0].startswith(answer) and report.student_number == ""


def test_a_heading_inside_an_answer_from_release_0_5(read_page):
    page = PAGE.replace("so on</div>\n", "so on</div>\n<h2>Reason 1</h2>more\n", 1)
    assert re.fullmatch("z < 1\n  & so on\n+## Reason 1\nmore", get_answers(read_page(page))[0])


def test_only_an_integer_is_read_as_the_seed(read_page):
    assert read_page(PAGE.replace('content="2027001"', "content=\"open('a')\"")).seed is None
