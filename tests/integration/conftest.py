import matplotlib.pyplot as plt
import numpy as np
import pytest

import linclf
from tools import lesson


@pytest.fixture
def skip_rendering(monkeypatch):
    """Build figures but skip rasterizing, which is most of their time."""
    monkeypatch.setattr(plt.Figure, "draw", lambda *args: None)
    monkeypatch.setattr(plt.Figure, "savefig", lambda *args, **options: None)


@pytest.fixture
def namespace(temporary_cwd, monkeypatch):
    """The globals of a notebook that runs in this process, in a temporary directory."""
    monkeypatch.setattr(plt, "show", lambda: None)
    return {"__name__": "__main__", "np": np, "plt": plt, "linclf": linclf}


@pytest.fixture(params=[lesson.ENGLISH_PATH, lesson.CHINESE_PATH], ids=["en", "zh"])
def edition(request):
    return request.param
