import dataclasses
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

os.environ["MPLBACKEND"] = "agg"  # Neither a test nor a script that it starts may open a window.
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its threads would compete with the notebook's kernel.
import matplotlib.pyplot as plt
import pytest
from matplotlib import font_manager

import linclf
from assignment.messages import Message
from tests.run_all import run_saved_notebook


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: "run_all_future" in item.fixturenames)  # These wait for the kernel.


@pytest.fixture(scope="session", autouse=True)
def run_all_job(request, tmp_path_factory):
    """Start the notebook's top-to-bottom run at once, so that it overlaps the other tests."""
    if not any("run_all_future" in item.fixturenames for item in request.session.items):
        yield None
        return
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        yield pool.submit(run_saved_notebook, tmp_path_factory.mktemp("run_all"))


@pytest.fixture(scope="session")
def run_all_future(run_all_job):
    """Return the run. A test requests this name, because every test has the autouse fixture."""
    return run_all_job


@pytest.fixture(autouse=True)
def reset_matplotlib():
    with plt.rc_context():
        yield
    plt.close("all")


@pytest.fixture
def temporary_cwd(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def install_fonts(monkeypatch):
    """Replace the system's fonts by one family, which is DejaVu Serif under another name."""
    manager = font_manager.fontManager
    bundled = [font for font in manager.ttflist if "mpl-data" in font.fname]
    serif = next(font for font in bundled if font.fname.endswith("DejaVuSerif.ttf"))

    def install(name, weights):
        mocks = [dataclasses.replace(serif, name=name, weight=weight) for weight in weights]
        monkeypatch.setattr(manager, "ttflist", bundled + mocks)
        linclf._find_chinese_font.cache_clear()

    yield install
    linclf._find_chinese_font.cache_clear()
    manager._findfont_cached.cache_clear()


@pytest.fixture(autouse=True)
def reset_language():
    yield
    Message.language = "en"
