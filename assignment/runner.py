"""The child process of script.py. It runs the program, and checks its data and functions.

python -P -m assignment.runner DIRECTORY LANGUAGE DATA_CHECK_LINE [CHECKED_NAME ...]
"""

import ast
import io
import json
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from assignment import messages
from assignment.checks import check_function
from assignment.errors import UserError
from assignment.script import COMPARED_NAMES, RESULT_NAME, SCRIPT_NAME, serialize_values
from assignment.validation import Namespace, validate_training_set


def check_program(namespace: Namespace, checked_names: Iterable[str]) -> str:
    """Return the message for a failed check or a loss that is not finite, or ""."""
    for name in checked_names:
        try:
            if name == "data" and "X_train" in namespace:
                validate_training_set(namespace)
            elif callable(namespace.get(name)):
                with redirect_stdout(io.StringIO()):
                    check_function(name, namespace)
        except UserError as error:
            hint = messages.FIX_DATA if name == "data" else messages.FIX_FUNCTION
            return f"{error}\n{hint.format(name=name)}"
    if not np.isfinite(np.asarray(namespace.get("losses", 0), dtype=float)).all():
        return messages.LOSS_NOT_FINITE.format()
    return ""


def run_program(directory: Path, data_check_line: int, checked_names: list[str]) -> None:
    """Write each figure and a JSON result into the directory, even if the program fails."""
    figure_paths: list[Path] = []

    def save_figures(*args: object, **options: object) -> None:
        for figure in map(plt.figure, plt.get_fignums()):
            if figure.get_children() != [figure.patch]:  # savefig after show opens an empty one.
                figure_paths.append(directory / f"{len(figure_paths)}.png")
                figure.savefig(figure_paths[-1], format="png", dpi=120)
        plt.close("all")

    plt.show = save_figures
    plt.rcdefaults()
    script = directory / SCRIPT_NAME
    namespace: dict[str, object] = {"__name__": "__main__", "__file__": str(script)}
    data_error, notes = "", io.StringIO()
    try:
        statements = ast.parse(script.read_bytes(), script).body
        split_index = sum(statement.lineno <= data_check_line for statement in statements)
        for part in (statements[:split_index], statements[split_index:]):
            exec(compile(ast.Module(part), script, "exec"), namespace)
            if "data" in checked_names and "X_train" in namespace:
                checked_names.remove("data")
                with redirect_stdout(notes):
                    data_error = check_program(namespace, ["data"])
        save_figures()
    except NameError:
        checked_names = []  # A correct function would fail its check too, for lack of an import.
        raise
    finally:
        result = {
            "figure_paths": list(map(str, figure_paths)),
            "values": serialize_values(namespace, COMPARED_NAMES),
            "error": data_error or check_program(namespace, checked_names),
            "notes": notes.getvalue().splitlines(),
        }
        (directory / RESULT_NAME).write_text(json.dumps(result))


if __name__ == "__main__":
    messages.Message.language = "zh" if sys.argv[2] == "zh" else "en"
    run_program(Path(sys.argv[1]), int(sys.argv[3]), sys.argv[4:])
