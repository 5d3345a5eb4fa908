"""Connect the package to IPython: record executed cells, and define %check and %%hand_in."""

import functools

import matplotlib as mpl
import matplotlib.pyplot as plt
from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell
from IPython.display import display
from matplotlib.figure import Figure

from assignment import messages, submission
from assignment.checks import NotAnsweredError, check_function
from assignment.errors import UserError
from assignment.messages import Language
from assignment.program import Recording
from assignment.validation import validate_settings, validate_training_set

VALIDATORS = {"settings": validate_settings, "data": validate_training_set}
# The report is typed into a code cell, where a long answer would otherwise need scrolling.
LINE_WRAP_STYLE = """<style>.jp-CodeCell .cm-content
{white-space: break-spaces; overflow-wrap: anywhere; flex-shrink: 1}</style>"""


class Extension:
    def __init__(self, shell: InteractiveShell) -> None:
        self.shell = shell
        self.recording = Recording()
        self.earlier_figures: set[int] = set()

    def record_cell(self, info: ExecutionInfo) -> None:
        """Record a cell before it runs. IPython's history omits one with a magic and "paste"."""
        if info.store_history:  # False for an editor's own requests, such as completions.
            self.recording.record(info.raw_cell or "", info.cell_id)
            self.earlier_figures = set(plt.get_fignums())

    def record_figures(self) -> None:
        """Jupyter shows the figures that a cell leaves open, but a script needs a call for that."""
        if set(plt.get_fignums()) - self.earlier_figures:
            self.recording.current_cell.leaves_figure_open = True

    def record_error(self, result: ExecutionResult | None) -> None:
        if result and result.info and result.info.store_history:
            self.recording.current_cell.error = result.error_before_exec or result.error_in_exec

    def check(self, line: str) -> None:
        """%check NAME: test the function NAME, or validate the `settings` or the `data`."""
        name = line.partition("#")[0].strip()
        if name in VALIDATORS:
            VALIDATORS[name](self.shell.user_ns)
            return
        defined_names = self.recording.current_cell.find_defined_functions()
        if defined_names and name not in defined_names:  # It would check an earlier version.
            raise UserError(messages.NOT_CHECKED.format(name=name))
        try:
            check_function(name, self.shell.user_ns)
        except NotAnsweredError as error:
            print(error)
        else:
            print(messages.CORRECT.format(name=name))

    def hand_in(self, line: str, cell: str) -> None:
        """%%hand_in: write my_homework.html, .py and .png. The cell's text is the report."""
        # IPython removes prompts such as >>> from `cell`, so the recorded source is used.
        _magic_line, _, text = self.recording.current_cell.source.lstrip().partition("\n")
        try:
            submission.hand_in(text.strip(), self.recording, self.shell.user_ns)
        except UserError as error:
            print(f"{messages.NO_REPORT.format()}\n{error}")
        except KeyboardInterrupt:  # An error also stops the cells that are queued below.
            raise UserError(messages.INTERRUPTED.format()) from None


def record_new_figure(figure: Figure) -> None:
    """Mark the running cell once its figure has axes. plt.savefig alone opens one with none."""
    if shell := get_ipython():
        cell = install_extension(shell).recording.current_cell
        figure.add_axobserver(lambda _: setattr(cell, "opens_figure", True))


@functools.cache
def install_extension(shell: InteractiveShell) -> Extension:
    extension = Extension(shell)
    shell.events.register("pre_run_cell", extension.record_cell)
    # It must be first, because the inline backend's callback closes the figures.
    shell.events.callbacks["post_execute"].insert(0, extension.record_figures)
    shell.events.register("post_run_cell", extension.record_error)
    for settings in (mpl.rcParams, mpl.rcParamsDefault, mpl.rcParamsOrig):  # A reset keeps it.
        settings["figure.hooks"] = [f"{__name__}:record_new_figure"]
    shell.register_magic_function(extension.check, "line", "check")
    shell.register_magic_function(extension.hand_in, "cell", "hand_in")
    return extension


def initialize(language: Language = "en") -> None:
    """Define %check and %%hand_in, with messages in this language, and start a new recording."""
    shell = get_ipython()
    if shell is None:
        raise RuntimeError("assignment.initialize must run in Jupyter or IPython.")
    messages.Message.language = language
    install_extension(shell).recording.clear()
    display({"text/html": LINE_WRAP_STYLE, "text/plain": ""}, raw=True)
