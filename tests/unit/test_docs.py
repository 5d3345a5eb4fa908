"""The doctests and links in the docs."""

import doctest
import re

import matplotlib.pyplot as plt
import pytest

import linclf
from teacher.files import ROOT

DOCS = [f"docs/{page.name}" for page in sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/reference.md"])
def test_doctests_in_pages(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / page).read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    with plt.rc_context():
        failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


def test_the_docstrings():
    failed, attempted = doctest.testmod(linclf)
    assert attempted and not failed


@pytest.mark.parametrize("page", ["README.md", "CHANGELOG.md", "teacher/README.md", *DOCS])
def test_links_resolve(page):
    text = (ROOT / page).read_text()
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.is_file()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w ]", "", text).replace(" ", "-") for text in headings]
