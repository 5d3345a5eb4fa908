"""The files that a teacher's program can see, and the temporary directory in which it runs."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

type Files = Mapping[str, Path]  # Each file's relative path for the program, and its source.


def resolve_data_files(notebook_path: Path, data_paths: Iterable[Path]) -> dict[str, Path]:
    """Name each file by its path below the notebook's directory, or else by its name alone."""
    notebook_directory = notebook_path.resolve().parent
    files = {}
    for path in map(Path.resolve, data_paths):
        is_below = path.is_relative_to(notebook_directory)
        files[path.relative_to(notebook_directory).as_posix() if is_below else path.name] = path
    return files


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
