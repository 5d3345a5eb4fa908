"""The choice of a Chinese font."""

import pytest
from matplotlib import font_manager

import linclf


@pytest.mark.parametrize(
    "name, weights",
    [
        ("Microsoft YaHei", [400, 700]),
        ("Hiragino Sans GB", [300, 600]),
        ("WenQuanYi Zen Hei", [500]),
    ],
)
def test_a_chinese_font_is_the_fallback_and_logs_nothing(name, weights, install_fonts, caplog):
    install_fonts(name, weights)
    ax = linclf.plot_data(*linclf.example_data())
    ax.set_title("A title")
    ax.figure.canvas.draw()
    assert ax.title.get_fontfamily() == ax.xaxis.label.get_fontfamily() == ["sans-serif", name]
    assert caplog.messages == []


def test_system_fonts_are_not_rescanned(install_fonts, monkeypatch):
    install_fonts("Another Font", [400])
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: pytest.fail("rescanned"))
    assert linclf.plot_data(*linclf.example_data()).title.get_fontfamily() == ["sans-serif"]
