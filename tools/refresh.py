"""Build the Chinese code from the English, run both editions, and store them with their outputs.

It lists what still needs a translation. After translating a changed text cell, give its id:
python tools/refresh.py [ID ...]
"""

import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from assignment.program import CHECKSUMS_PATH, compute_checksum
from tools import lesson
from tools.translation import build_chinese_edition, find_untranslated


def refresh_outputs(notebook: NotebookNode, path: Path) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        lesson.execute_notebook(notebook, Path(directory))
    for cell in lesson.get_tagged_cells(notebook, "sliders"):
        cell.outputs = []  # With no kernel, a widget shows an error.
    for cell in notebook.cells:
        cell.metadata.checksum = compute_checksum(cell.source)
    notebook.metadata.pop("widgets", None)  # Stored widget state breaks GitHub's preview.
    nbformat.write(notebook, path)


if __name__ == "__main__":
    english = lesson.read_notebook()
    chinese = lesson.read_notebook(lesson.CHINESE_PATH)
    chinese = build_chinese_edition(english, chinese, translated_ids=sys.argv[1:])
    CHECKSUMS_PATH.write_text(lesson.list_checksums(english, chinese))
    refresh_outputs(english, lesson.ENGLISH_PATH)
    refresh_outputs(chinese, lesson.CHINESE_PATH)
    sys.exit("\n".join(find_untranslated(english, chinese)) or None)
