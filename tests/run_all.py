"""Run the notebook as it is saved, with any homework that a student has done in it."""

import shutil

from teacher.files import ROOT
from tools import lesson


def select_ignored(directory, names):
    """Return the hidden files, or all of a virtual environment. Data files are copied."""
    return names if "pyvenv.cfg" in names else [name for name in names if name.startswith(".")]


def run_saved_notebook(directory):
    """Run a copy, so that it changes none of the student's files."""
    shutil.copytree(
        ROOT, directory, ignore=select_ignored, copy_function=shutil.copy, dirs_exist_ok=True
    )
    return lesson.execute_notebook(lesson.read_notebook(), directory)
