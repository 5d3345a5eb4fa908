"""The lesson in JupyterLab, in a real browser. It needs chromium and poppler-utils."""

import json
import re
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright import sync_api as playwright

from tools import lesson

expect = playwright.expect
expect.set_options(timeout=60_000)
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # Put every cell in the page.
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@pytest.fixture
def notebook_url(edition, tmp_path):
    """Serve a copy of the lesson with no outputs, so that all we see comes from this run."""
    notebook = lesson.read_notebook(edition)
    for cell in lesson.get_code_cells(notebook):
        cell.outputs, cell.execution_count = [], None
    nbformat.write(notebook, tmp_path / edition.name)
    lesson.copy_modules(tmp_path)
    config_directory, token = tmp_path / ".jupyter", secrets.token_hex()
    for name, values in SETTINGS.items():
        file = config_directory / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    variables = "JUPYTER_CONFIG JUPYTER_RUNTIME JUPYTERLAB_SETTINGS JUPYTERLAB_WORKSPACES".split()
    env = lesson.KERNEL_ENV | {f"{name}_DIR": str(config_directory) for name in variables}
    env["JUPYTER_TOKEN"] = token
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1", "--port=0"]
    command += ["--allow-root", "--LabApp.extension_manager=readonly", "--log-level=ERROR"]
    with subprocess.Popen(command, cwd=tmp_path, env=env) as server:
        try:
            for _ in range(600):
                if info := "".join(
                    file.read_text() for file in config_directory.glob("jpserver-*.json")
                ):
                    break
                time.sleep(0.1)
            yield f"{json.loads(info)['url']}lab/tree/{edition.name}?token={token}"
        finally:
            server.terminate()


@pytest.fixture
def page(notebook_url):
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=flags)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.goto(notebook_url)
        yield page
        browser.close()


def choose_menu_item(page, menu, command):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(f'.lm-Menu [data-command="{command}"]').click()


def find_errors(page):
    return page.locator('[data-mime-type="application/vnd.jupyter.stderr"], mjx-merror')


def locate_cell(page, notebook, cell_id):
    return page.locator(".jp-Cell").nth([cell.id for cell in notebook.cells].index(cell_id))


def replace_source(cell, code):
    editor = cell.locator(".cm-content")
    editor.click()
    editor.press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(code)


def assert_markup_is_rendered(prose):
    text = prose.locator("p, li, td, h2, h3, h4")  # Not the examples of code.
    raw = text.filter(has_text=re.compile(r"\$|\*\*|<p>"))
    quoted_markup = re.compile(r"\$\.\.\.\$|\*\*[,，]")  # In 1.8, and in the troubleshooting table.
    expect(raw.filter(has_not_text=quoted_markup)).to_have_count(0)


def test_do_the_homework_hand_it_in_and_move_a_slider(page, edition, tmp_path):
    notebook = lesson.read_notebook(edition)
    expect(page.get_by_text("| Idle")).to_be_visible()
    expect(page.locator(".jp-Cell")).to_have_count(len(notebook.cells))
    settings = lesson.make_settings(
        seed=2023012345, range_0=(60, 90), range_1=(-5, 20), query=(3, 4)
    )
    replace_source(locate_cell(page, notebook, "settings"), settings)
    report = locate_cell(page, notebook, "report")
    replace_source(report, lesson.fill_report(notebook, answer=" A long answer." * 25))
    choose_menu_item(page, "Kernel", "notebook:restart-and-run-to-selected")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    message = report.locator(".jp-OutputArea-output")
    expect(message.or_(find_errors(page)).first).to_be_attached()
    assert find_errors(page).all_inner_texts() == [] and "my_homework.html" in message.inner_text()
    expect(report).to_be_in_viewport()
    assert report.locator(".cm-scroller").evaluate("box => box.scrollWidth <= box.clientWidth")
    verify_submitted_files(page.context.browser, tmp_path)

    choose_menu_item(page, "Run", "runmenu:run-all")
    last_output = page.locator(".jp-CodeCell").last.locator(".jp-OutputArea-output")
    expect(last_output.or_(find_errors(page)).first).to_be_attached()
    assert find_errors(page).all_inner_texts() == []
    prose = page.locator(".jp-RenderedMarkdown")
    assert_markup_is_rendered(prose)
    assert prose.locator("mjx-container").count() > 50
    assert page.locator('img[src^="data:image/gif"]').evaluate("image => image.naturalWidth") > 0

    image = page.locator(".widget-interact img")
    before = image.get_attribute("src")
    page.locator(".widget-interact .noUi-handle").first.press("ArrowRight")
    expect(image).not_to_have_attribute("src", before)
    expect(image).to_be_visible()


def verify_submitted_files(browser, directory):
    output = subprocess.check_output([sys.executable, "my_homework.py"], cwd=directory, text=True)
    answer = output.splitlines()[-1]
    assert "(3, 4)" in answer and answer.endswith(("class 1", "第 1 类"))

    page = browser.new_page(offline=True)
    page.goto((directory / "my_homework.html").as_uri())
    assert page.locator("img").evaluate("image => image.naturalWidth") > 0
    get_color = "element => getComputedStyle(element).color"
    assert page.locator(".answer").first.evaluate(get_color) != page.locator("body").evaluate(
        get_color
    )
    page.pdf(path=directory / "my_homework.pdf", format="A4")
    text = subprocess.check_output(["pdftotext", "my_homework.pdf", "-"], cwd=directory).decode()
    pages = text.split("\f")[:-1]
    assert len(pages) <= 3 and "plt.show()" in pages[-1]
    assert all(word in pages[0] for word in ["李明", "2023012345", *answer.split()])
    images = subprocess.check_output(["pdfimages", "-list", "my_homework.pdf"], cwd=directory)
    assert images.splitlines()[2].split()[0] == b"1"  # The figure's page.
