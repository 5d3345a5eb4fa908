"""The English and the Chinese edition: the same code, numbers and formulas, and a full glossary."""

import ast
import re

import nbformat
import pytest

from assignment.program import CHECKSUMS_PATH, Cell
from teacher.disclosure import PYTHON_CODE_BLOCK, is_unedited
from tools import lesson
from tools.translation import (
    build_chinese_edition,
    collect_code,
    find_untranslated,
    get_text_cells,
    read_phrases,
)

ENGLISH, CHINESE = lesson.read_notebook(), lesson.read_notebook(lesson.CHINESE_PATH)


def test_everything_is_translated_and_the_stored_edition_is_the_generated_one():
    assert not (issues := find_untranslated(ENGLISH, CHINESE)), "\n".join(issues)
    assert lesson.join_sources(CHINESE) == lesson.join_sources(
        build_chinese_edition(ENGLISH, CHINESE)
    )


def test_the_list_of_the_lessons_own_cells_is_current():
    assert CHECKSUMS_PATH.read_text() == lesson.list_checksums(ENGLISH, CHINESE)


def test_each_cell_has_its_checksum(edition):
    assert all(map(is_unedited, lesson.read_notebook(edition).cells))


def test_no_space_follows_full_width_punctuation_in_an_output():
    outputs = "".join(map(get_output, lesson.get_code_cells(CHINESE)))
    assert "，" in outputs and not re.search("[，。] ", outputs + "".join(collect_code(CHINESE)))


def test_a_new_phrase_or_text_is_named_until_it_is_translated():
    english = lesson.read_notebook()
    english.cells[0].source += " More."
    english.cells[1].source += '\nprint(f"Nice {sys}", "x")  # a remark'
    english.cells.append(nbformat.v4.new_markdown_cell("New.", id="new"))
    refreshed = build_chinese_edition(english, CHINESE)
    last_words = [message.rpartition(" ")[2] for message in find_untranslated(english, refreshed)]
    assert last_words == ["{sys}", "remark", "title", "new"]
    assert (
        len(find_untranslated(english, build_chinese_edition(english, refreshed, ["title", "new"])))
        == 2
    )


def dump_without_prose(code):
    """Return the code's tree, with the text of its sentences blanked but their values kept."""
    tree = ast.parse(Cell(code).code)
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            values = [part for part in node.values if isinstance(part, ast.FormattedValue)]
            node.values = values or node.values
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            is_prose = re.search("[ !一-鿿]|^(en|zh)$", node.value)
            node.value = "words" if is_prose else node.value
    return ast.dump(tree)


def test_the_code_is_the_same_apart_from_words():
    for english, chinese in zip(collect_code(ENGLISH), collect_code(CHINESE), strict=True):
        assert dump_without_prose(english) == dump_without_prose(chinese), english


def find_numbers(text):
    return re.findall(r"(?:- ?)?\d+(?:\.\d+)?", text)


def get_output(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def test_both_editions_print_the_same_numbers_in_their_own_words():
    for english, chinese in zip(*map(lesson.get_code_cells, [ENGLISH, CHINESE]), strict=True):
        assert find_numbers(get_output(english)) == find_numbers(get_output(chinese)), english.id
        if get_output(english) and english.id not in ("show-points", "hours"):  # x1, x2, y; linclf.
            assert re.search("[一-鿿]", get_output(chinese)), english.id


def test_each_translation_keeps_its_numbers_in_order():
    for english, chinese in read_phrases().items():
        assert re.findall(r"\d+", english) == re.findall(r"\d+", chinese), english


def test_the_chinese_outputs_are_current_and_its_plots_need_no_chinese_font(tmp_path):
    notebook = lesson.read_notebook(lesson.CHINESE_PATH)
    for cell in lesson.get_code_cells(notebook):
        cell.source = re.sub("(?m)^chinese_fonts = .*", "chinese_fonts = []", cell.source)
    notebook.cells[1].source += "\nlinclf._find_chinese_font = list"
    current = lesson.get_code_cells(lesson.execute_notebook(notebook, tmp_path))
    for old, new in zip(lesson.get_code_cells(CHINESE), current):
        assert "Glyph" not in get_output(new)
        assert get_output(old) == get_output(new) or old in lesson.get_tagged_cells(
            CHINESE, "chaotic"
        ), old.id


def test_the_text_names_only_cells_that_exist(edition):
    text = lesson.join_sources(lesson.read_notebook(edition))
    named = re.findall("`(# (?:Your program|你的程序).*?)`", text)
    assert named and all(f"\0{title}" in text for title in named)


def test_the_chinese_report_numbers_its_headings_in_order():
    assert (
        "".join(re.findall("## (.)、", lesson.get_source(CHINESE, "report"))) == "一二三四五六七八"
    )


def test_both_editions_have_the_same_formulas():
    translations = {cell.id: cell.source for cell in get_text_cells(CHINESE)}
    for cell in get_text_cells(ENGLISH):
        assert re.search("[\u4e00-\u9fff]", translations[cell.id]), cell.id
        for piece in re.findall(r"\$\$.+?\$\$|\$.+?\$", PYTHON_CODE_BLOCK.sub("", cell.source)):
            assert piece in translations[cell.id], cell.id
    assert (
        lesson.CHINESE_PATH.name in ENGLISH.cells[0].source
        and lesson.ENGLISH_PATH.name in translations["title"]
    )


@pytest.mark.parametrize("edition, column", [(ENGLISH, 1), (CHINESE, 2)], ids=["en", "zh"])
def test_every_bold_term_is_in_the_glossary(edition, column):
    rows = [line.split("|") for line in lesson.get_source(edition, "glossary").splitlines()]
    headwords = {re.split("[,（]", row[column])[0].strip().lower() for row in rows if len(row) > 2}
    text = "\n".join(cell.source for cell in get_text_cells(edition))
    bold = {term.lower() for term in re.findall(r"\*\*(\S.*?)\*\*", text)}
    assert len(bold) > 60 and bold <= headwords
    assert all(row[3].strip() for row in rows if len(row) > 2)  # The meaning.


def test_the_english_lesson_uses_the_standard_terms():
    text = lesson.join_sources(ENGLISH).lower()
    for term in ["learning rate", "decision boundary", "logit", "likelihood", "validation set"]:
        assert f"**{term}**" in text
    assert not re.findall(
        r"\b(?:mix\w*|hidden|piles|commoner|sure|picture(?!\])s?|film|slip|mend)\b", text
    )


def test_the_chinese_text_gives_a_mirror_with_each_pip_command():
    for cell in get_text_cells(CHINESE):
        assert cell.source.count("%pip") == cell.source.count(" -i https://"), cell.id
