"""Run a student's program as a script in a new process, with limits on its output and its time."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from assignment import messages
from assignment.errors import UserError
from assignment.validation import Namespace

MAX_OUTPUT_LINES = 2_000
MAX_OUTPUT_BYTES = 1_000_000
TIMEOUT_SECONDS = 300
SCRIPT_NAME = "my_homework.py"
RESULT_NAME = "result.json"
RUNNER_FRAMES = re.compile(rf'(?s)\A.*?(?=  File "{SCRIPT_NAME}")')
SETTINGS = ["seed", "n_per_class", "range_0", "range_1", "query", "rate", "epochs"]
COMPARED_NAMES = [*SETTINGS, "columns", "labels", "ignored_labels", "losses"]


@dataclass
class ScriptResult:
    output: str
    has_failed: bool
    traceback: str
    error: str = ""  # The message for a failed check, or for a loss that is not finite.
    notes: list[str] = field(default_factory=list)  # What %check data printed.
    values: dict[str, str] = field(default_factory=dict)
    figures: list[bytes] = field(default_factory=list)


def serialize_values(namespace: Namespace, names: Iterable[str]) -> dict[str, str]:
    """Return each variable as text that is the same for a list, a tuple and an array."""
    arrays = {name: np.array(namespace[name], dtype=object) for name in names if name in namespace}
    return {
        name: json.dumps(array.tolist(), default=str, ensure_ascii=False)
        for name, array in arrays.items()
    }


def enforce_output_limit(paths: list[Path]) -> None:
    is_too_large = sum(path.stat().st_size for path in paths) > MAX_OUTPUT_BYTES
    if is_too_large or sum(path.read_bytes().count(b"\n") for path in paths) > MAX_OUTPUT_LINES:
        limits = {"lines": MAX_OUTPUT_LINES, "megabytes": MAX_OUTPUT_BYTES / 1e6}
        raise UserError(messages.TOO_MUCH_OUTPUT.format(**limits))


def wait_within_limits(process: subprocess.Popen[bytes], output_paths: list[Path]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while process.returncode is None:
        if time.monotonic() > deadline:
            raise UserError(messages.TIMED_OUT.format(minutes=TIMEOUT_SECONDS / 60))
        with suppress(subprocess.TimeoutExpired):
            process.wait(timeout=0.05)
        enforce_output_limit(output_paths)


def execute_runner(directory: Path, arguments: list[str]) -> tuple[int, str, str]:
    """Return the exit code, the standard output and the standard error."""
    command = [sys.executable, "-P", "-m", "assignment.runner", str(directory), *arguments]
    # In the kernel's order, a student's random.py does not replace the standard library's.
    import_paths = [*(path or os.curdir for path in sys.path), Path(__file__).parent.parent]
    env = os.environ | {
        "MPLBACKEND": "agg",
        "PYTHONIOENCODING": "utf-8",
        "PYTHONPATH": os.pathsep.join(map(str, import_paths)),
        "PYTHON_COLORS": "0",
    }
    paths = [directory / "stdout", directory / "stderr"]
    with (
        paths[0].open("wb") as stdout,
        paths[1].open("wb") as stderr,
        subprocess.Popen(
            command, env=env, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
        ) as process,
    ):
        try:
            wait_within_limits(process, paths)
        finally:
            process.kill()
    output, errors = (path.read_text("utf-8", errors="replace") for path in paths)
    return process.returncode, output, errors


def run_script(program: str, checked_names: list[str], data_check_line: int = 0) -> ScriptResult:
    """Run the program in the notebook's directory, so that it finds its data files."""
    arguments = [messages.Message.language, str(data_check_line), *checked_names]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        directory = Path(name)
        script, result_path = directory / SCRIPT_NAME, directory / RESULT_NAME
        script.write_bytes(program.encode())
        exit_code, output, errors = execute_runner(directory, arguments)
        errors = RUNNER_FRAMES.sub("", errors.replace(str(script), SCRIPT_NAME))
        traceback = errors.splitlines()[-6:] if exit_code else []
        result = ScriptResult(output.rstrip(), bool(exit_code), "\n".join(traceback))
        if result_path.exists():
            saved = json.loads(result_path.read_text())
            result.error, result.notes = saved["error"], saved["notes"]
            result.values = saved["values"]
            result.figures = [Path(path).read_bytes() for path in saved["figure_paths"]]
    return result
