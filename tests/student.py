"""A student's notebook, run by IPython in this process, which starts far sooner than a kernel."""

import atexit
import html
import re
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from assignment import magics


class Student:
    """It keeps IPython's files in the working directory, so use the temporary_cwd fixture."""

    def __init__(self):
        config = Config({"HistoryManager": {"enabled": False}})
        main_module = sys.modules["__main__"]
        self.shell = InteractiveShell(config=config, ipython_dir=str(Path(".ipython").absolute()))
        sys.modules["__main__"] = main_module
        atexit.unregister(self.shell.atexit_operations)  # Each runs a full garbage collection.
        self.shell.register_magic_function(lambda line: None, "line", "matplotlib")
        self.shell.showtraceback = lambda *args, **options: None  # It is slow, and not needed.
        self.shell.events.register("post_execute", lambda: plt.close("all"))  # As Jupyter does.
        self.namespace = self.shell.user_ns
        self.namespace["display"] = lambda *args, **options: None
        self.error = None

    def run_cell(self, code, cell_id=None):
        """Return what the cell prints, followed by all that Jupyter shows of a short error."""
        with (
            redirect_stdout(StringIO()) as output,
            patch.multiple(magics, get_ipython=lambda: self.shell, display=lambda *a, **k: None),
        ):
            result = self.shell.run_cell(code, store_history=True, cell_id=cell_id)
        self.error = result.error_before_exec or result.error_in_exec
        if hasattr(self.error, "_render_traceback_"):
            output.write("\n".join(self.error._render_traceback_()))
        elif self.error:
            output.write(f"{type(self.error).__name__}: {self.error}")
        return output.getvalue().strip()

    def run_cells(self, cells):
        """Run every cell, even after an error. Return the last one's output."""
        return [self.run_cell(code) for code in cells][-1]


def read_submitted_files():
    return {path.suffix: path.read_bytes() for path in Path().glob("my_homework.*")}


def read_page_text():
    page = Path("my_homework.html").read_text()
    return html.unescape(re.sub("<.*?>", "\n", page.partition("</style>")[2]))
