"""The project's files, a teacher's data files, and the directory in which a program runs."""

import filecmp
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from assignment.errors import UserError
from assignment.program import CHECKSUMS_PATH

type Files = Mapping[str, Path]  # Each file's relative path for the program, and its source.

ROOT = Path(__file__).resolve().parent.parent
EDITIONS = [ROOT / "linear_classifier.ipynb", ROOT / "linear_classifier.zh.ipynb"]
CHECKSUMS_NAME = f"assignment/{CHECKSUMS_PATH.name}"


def list_support_files() -> dict[str, Path]:
    """Return the files that must be beside a student's notebook."""
    modules = [f"assignment/{path.name}" for path in sorted(ROOT.glob("assignment/*.py"))]
    names = ["linclf.py", "requirements.txt", CHECKSUMS_NAME, *modules]
    return {name: ROOT / name for name in names}


def resolve_data_files(notebook_path: Path, data_paths: Iterable[Path]) -> dict[str, Path]:
    """Name each file by its path below the notebook's directory, or else by its name alone."""
    notebook_directory = notebook_path.resolve().parent
    named_paths = []
    for path in map(Path.resolve, data_paths):
        is_below = path.is_relative_to(notebook_directory)
        name = path.relative_to(notebook_directory).as_posix() if is_below else path.name
        named_paths.append((name, path))
    return merge_files(named_paths)


def merge_files(named_paths: list[tuple[str, Path]]) -> dict[str, Path]:
    """Return the files by name, or raise a UserError if one would replace a different file."""
    first_paths: dict[str, Path] = {}
    for name, path in named_paths:
        first_path = first_paths.setdefault(name.lower(), path)  # Windows and macOS ignore case.
        if path != first_path and not filecmp.cmp(path, first_path, shallow=False):
            raise UserError(f"{path} would replace {first_path} as {name}. Rename or leave it out.")
    return dict(named_paths)


def get_module_names(files: Files) -> set[str]:
    """Return the top-level modules and packages that a program can import from these files."""
    return {name.partition("/")[0].removesuffix(".py") for name in files if name.endswith(".py")}


@contextmanager
def make_working_directory(files: Files) -> Iterator[Path]:
    """Yield a new temporary directory that has a copy of each file, and nothing else."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        for name, source in files.items():
            Path(directory, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, Path(directory, name))
        yield Path(directory).resolve()
