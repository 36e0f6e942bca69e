"""The course in a real JupyterLab. Set LDL_LIT_SCREENSHOTS to a folder to keep pictures of it."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.course import NOTEBOOKS, ROOT, sources

pytestmark = pytest.mark.browser
LONG = ("14_yeast_tables", "faces_and_movies", "leaderboard")  # read here, and run by nbval
ACTIVE = ".jp-NotebookPanel:not(.lm-mod-hidden)"
KERNEL_READY = """() => {
    const session = window.jupyterapp?.shell.currentWidget?.sessionContext;
    return session?.isReady && session.session?.kernel?.status === "idle";
}"""
LAPTOP = {"width": 1366, "height": 768}
CLIPPED = """tables => tables
    .filter(table => Math.max(table.offsetWidth, table.scrollWidth) > table.parentNode.clientWidth)
    .map(table => table.innerText.slice(0, 40))"""
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # render every cell at once
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The address and token of a JupyterLab on loopback, set up as Binder's is."""
    home, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    shutil.copytree(ROOT / "notebooks", home / "course" / "notebooks")
    for name, values in SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    folders = ["JUPYTERLAB_SETTINGS", "JUPYTERLAB_WORKSPACES", "JUPYTER_RUNTIME", "JUPYTER_CONFIG"]
    env = os.environ | {f"{name}_DIR": str(home / name.split("_")[1].lower()) for name in folders}
    env |= {
        "JUPYTER_TOKEN": token,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}",
    }
    subprocess.run([ROOT / "binder" / "postBuild"], cwd=ROOT, env=env, check=True)
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], cwd=home / "course", env=env
    ) as server:
        try:
            for _ in range(300):
                if list(home.glob("runtime/jpserver-*-open.html")):
                    break
                time.sleep(0.2)
            yield json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())["url"], token
        finally:
            server.terminate()


@pytest.fixture
def page(lab):
    program = shutil.which(os.environ.get("LDL_LIT_BROWSER", "chromium"))
    assert program, "Install Chromium, or name a browser in LDL_LIT_BROWSER."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        page = browser.new_page(viewport={"width": 1150, "height": 2400})
        page.route(lambda url: not url.startswith(lab[0]), lambda route: route.abort())
        expect.set_options(timeout=60_000)
        yield page
        browser.close()


def command(page, name):
    page.evaluate("name => { window.jupyterapp.commands.execute(name) }", name)


def keep_screenshots(page, name):
    if folder := os.environ.get("LDL_LIT_SCREENSHOTS"):
        scroller = page.locator(f"{ACTIVE} .jp-WindowedPanel-outer")
        for k, top in enumerate(range(0, scroller.evaluate("e => e.scrollHeight"), 2200)):
            scroller.evaluate("(e, top) => e.scrollTo(0, top)", top)
            page.wait_for_timeout(400)
            scroller.screenshot(path=Path(folder) / f"{name}_{k}.png")


def test_a_plain_launch_opens_chapter_01(lab, page):
    page.goto(f"{lab[0]}lab?token={lab[1]}")
    expect(page.locator(f"{ACTIVE} h1")).to_contain_text("01. Label distributions")


@pytest.mark.parametrize("name", LONG)
def test_result_tables_fit_the_books_column(page, name):
    page.route(lambda url: url.startswith("file:"), lambda route: route.continue_())
    page.set_viewport_size(LAPTOP)
    page.goto(next((ROOT / "build" / "book" / "notebooks").rglob(f"{name}.html")).as_uri())
    tables = page.locator("article table")
    assert tables.count() and tables.evaluate_all(CLIPPED) == []


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_chapter(lab, page, path):
    page.goto(
        f"{lab[0]}lab/workspaces/{path.stem}/tree/{path.relative_to(ROOT).as_posix()}?token={lab[1]}"
    )
    notebook, code = page.locator(ACTIVE), sources(path, "code")
    page.wait_for_function(KERNEL_READY, timeout=120_000)
    if path.stem not in LONG:
        command(page, "notebook:clear-all-cell-outputs")
        command(page, "notebook:run-all-cells")
        expect(notebook.locator(".jp-CodeCell .jp-InputPrompt").last).to_have_text(
            f"[{len(code)}]:"
        )
        pictures = notebook.locator("img.widget-image")
        expect(pictures).to_have_count(sum("plots.explore(" in cell for cell in code))
        if pictures.count():
            handle = notebook.locator(".noUi-handle").first
            handle.scroll_into_view_if_needed()
            before = pictures.first.screenshot(), pictures.first.get_attribute("src")
            handle.press("ArrowRight")
            expect(pictures.first).not_to_have_attribute("src", before[1])
            assert pictures.first.screenshot() != before[0]

    formulas = sum(len(re.findall(r"\$\$?[^$]+\$\$?", text)) for text in sources(path, "markdown"))
    expect(notebook.locator(".jp-MarkdownOutput mjx-container")).to_have_count(formulas)
    assert not notebook.locator("mjx-merror, mjx-mtext[style*='red']").count()
    assert not re.search(
        r"[$\\]|\*\*", "".join(notebook.locator(".jp-MarkdownOutput").all_inner_texts())
    )
    assert not notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
    outputs = "".join(notebook.locator(".jp-OutputArea").all_inner_texts())
    assert not re.search("Traceback|Could not draw|Error displaying widget", outputs)
    keep_screenshots(page, path.stem)
    page.set_viewport_size(LAPTOP)
    page.evaluate("() => window.jupyterapp.shell.expandLeft()")
    page.wait_for_timeout(500)
    assert notebook.locator(".jp-OutputArea table").evaluate_all(CLIPPED) == []
    page.evaluate("() => window.jupyterapp.serviceManager.sessions.shutdownAll()")
