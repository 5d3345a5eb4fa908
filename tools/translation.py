"""Build the Chinese edition: text from its cells with the same ids, and code from phrases.txt."""

import copy
import io
import re
import tokenize
from collections.abc import Container, Iterator
from pathlib import Path

from nbformat import NotebookNode

from assignment.program import compute_checksum
from teacher.disclosure import PYTHON_CODE_BLOCK

PHRASES_PATH = Path(__file__).with_name("phrases.txt")
TRIMMED_LINE = re.compile(r"\S(.*\S)?")


def read_phrases() -> dict[str, str]:
    """Return the translation of each English line. A line that has none stays in English."""
    paragraphs = PHRASES_PATH.read_text().strip().split("\n\n")[1:]
    return {lines[0]: lines[-1] for lines in map(str.splitlines, paragraphs)}


def find_phrase_spans(code: str) -> Iterator[tuple[int, int]]:
    """Yield the start and stop offsets of each line of text in a comment or a string."""
    line_offsets = [0, 0, *(newline.end() for newline in re.finditer("\n", code))]
    fstring_starts = []
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        position = token.start
        if token.type == tokenize.FSTRING_START:
            fstring_starts.append(position)
        elif token.type == tokenize.FSTRING_END:
            position = fstring_starts.pop()
        is_literal = token.type in (tokenize.COMMENT, tokenize.STRING, tokenize.FSTRING_END)
        if is_literal and not fstring_starts:
            start, stop = (line_offsets[row] + column for row, column in (position, token.end))
            prefix = re.match(r"""# *|[a-z]*("{3}|"|')""", code[start:stop])
            assert prefix
            start, stop = start + prefix.end(), stop - len(prefix[1] or "")
            for line in TRIMMED_LINE.finditer(code, start, stop):
                yield line.span()


def find_phrases(code: str) -> list[str]:
    return [code[start:stop] for start, stop in find_phrase_spans(code)]


def is_prose(phrase: str) -> bool:
    """Return whether words have a space or a capital. A word such as "stable" is a name."""
    words = re.sub(r"\{[^{}]*\}|\\.", "", phrase)
    return bool(re.search(r"[A-Z][a-z]|[a-z]{2}\S* | \S*[a-z]{2}", words))


def translate_code(code: str, phrases: dict[str, str]) -> str:
    for start, stop in reversed(list(find_phrase_spans(code))):
        code = code[:start] + phrases.get(code[start:stop], code[start:stop]) + code[stop:]
    return re.sub('(?<=[，。]) "', '"', code)  # Full-width punctuation includes its own space.


def is_text_cell(cell: NotebookNode) -> bool:
    """Return whether the cell is translated whole, as Markdown cells and the report are."""
    return bool(cell.cell_type == "markdown" or cell.id == "report")


def get_text_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return list(filter(is_text_cell, notebook.cells))


def collect_code(notebook: NotebookNode) -> list[str]:
    """Return each code cell, and each example in the text."""
    snippets = []
    for cell in notebook.cells:
        snippets += PYTHON_CODE_BLOCK.findall(cell.source) if is_text_cell(cell) else [cell.source]
    return snippets


def hash_prose(cell: NotebookNode) -> str:
    return compute_checksum(PYTHON_CODE_BLOCK.sub("", cell.source))


def build_chinese_edition(
    english: NotebookNode, chinese: NotebookNode, translated_ids: Container[str] = ()
) -> NotebookNode:
    """Return the English notebook in Chinese words, with no new outputs."""
    edition, phrases = copy.deepcopy(english), read_phrases()
    translations = {cell.id: cell for cell in get_text_cells(chinese)}
    for cell in edition.cells:
        if not is_text_cell(cell):
            cell.source = translate_code(cell.source, phrases)
            continue
        translation = translations.get(cell.id, cell)  # A new cell stays in English.
        stored_hash = translation.metadata.get("translates", "")
        cell.metadata.translates = hash_prose(cell) if cell.id in translated_ids else stored_hash
        examples = [
            translate_code(code, phrases) for code in PYTHON_CODE_BLOCK.findall(cell.source)
        ]
        cell.source = replace_examples(translation.source, examples)
    return edition


def replace_examples(text: str, examples: list[str]) -> str:
    """Put the examples into the text's code blocks, in order."""
    remaining = iter(examples)
    return PYTHON_CODE_BLOCK.sub(lambda old: next(remaining, old[0]), text)


def find_untranslated(english: NotebookNode, chinese: NotebookNode) -> list[str]:
    """Return a message for each missing or unused phrase, and each outdated text cell."""
    phrases = read_phrases()
    used = dict.fromkeys(phrase for code in collect_code(english) for phrase in find_phrases(code))
    hashes = {cell.id: cell.metadata.get("translates") for cell in get_text_cells(chinese)}
    return [
        *(f"Add to tools/phrases.txt: {p}" for p in used if is_prose(p) and p not in phrases),
        *(f"Remove from tools/phrases.txt: {p}" for p in phrases if p not in used),
        *(
            f"Translate the text cell that starts {cell.source[:40]!r} in the Chinese notebook, "
            f"then run python tools/refresh.py {cell.id}"
            for cell in get_text_cells(english)
            if hashes.get(cell.id) != hash_prose(cell)
        ),
    ]
