import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
MINUTES = 600_000


def test_the_published_reports_are_all_there_and_small():
    assert len(list(ROOT.glob("reports/*.html"))) == len(list(ROOT.glob("notebooks/*.ipynb"))) + 1
    assert sum(file.stat().st_size for file in ROOT.glob("reports/**/*")) < 15_000_000


@pytest.mark.parametrize("width", [1200, 390])
@pytest.mark.parametrize("path", sorted(ROOT.glob("reports/*.html")), ids=lambda path: path.stem)
def test_a_report_works_offline(path, width, browser):
    page, problems = browser.new_page(viewport={"width": width, "height": 800}, offline=True), []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))
    page.goto(path.as_uri())
    for chart in page.locator(".chart").all():
        expect(chart.locator("svg .role-mark path").first).to_be_attached()
        assert chart.get_attribute("aria-label")
    for link in page.eval_on_selector_all("a", "links => links.map(a => a.getAttribute('href'))"):
        if link.startswith("#"):
            assert page.evaluate("id => !!document.getElementById(id)", link[1:])
        else:
            assert (path.parent / unquote(link)).is_file()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not problems
    page.close()


@pytest.fixture
def lab(tmp_path):
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=test"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += ["--allow-root"] * (os.geteuid() == 0)
    folders = {"JUPYTER_CONFIG_DIR": str(tmp_path / "config"), "JUPYTER_PREFER_ENV_PATH": "1"}
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | folders) as server:
        for _ in range(200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.3)
        yield f"http://127.0.0.1:{port}/lab/tree/notebooks/{{}}.ipynb?token=test"
        server.terminate()


def run_all(browser, url):
    # Tall, since JupyterLab draws only the cells in view.
    page = browser.new_page(viewport={"width": 1200, "height": 7000})
    page.goto(url)
    expect(page.get_by_text("| Idle")).to_be_visible(timeout=MINUTES)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text("Run All Cells", exact=True).click()
    expect(page.get_by_text("[*]:").first).to_be_visible()
    expect(page.get_by_text("[*]:")).to_have_count(0, timeout=MINUTES)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.error']")).to_have_count(0)
    expect(page.locator(".vega-embed canvas, .vega-embed svg").first).to_be_visible()
    return page


def test_the_first_notebook_in_jupyterlab(browser, lab, tmp_path):
    page = run_all(browser, lab.format("00_start_here"))
    expect(page.get_by_text("Commerce_sell")).to_be_visible()
    page.screenshot(path=tmp_path / "lab.png")


def test_the_widgets_in_jupyterlab(browser, lab, tmp_path):
    page = run_all(browser, lab.format("06_explore"))
    panels = page.locator(".widget-vbox")
    panels.nth(0).get_by_label("Verb").select_option("buy")
    expect(panels.nth(0).locator("h4")).to_have_text("buy", timeout=60_000)
    panels.nth(0).locator(".noUi-handle").press("ArrowRight")
    expect(panels.nth(0)).to_contain_text("K = 3", timeout=60_000)
    panels.nth(1).get_by_label("Sentence").fill("A child bought <b>two</b> books.")
    panels.nth(1).get_by_label("Sentence").press("Enter")
    expect(panels.nth(1).locator(".widget-html")).to_contain_text("<b>two</b>", timeout=60_000)
    expect(panels.nth(1).get_by_label("Element")).to_contain_text("Buyer = A child")
    panels.nth(2).get_by_label("Stage").select_option("segmentation")
    expect(panels.nth(2).locator(".widget-html")).to_contain_text(": segmentation", timeout=60_000)
    page.screenshot(path=tmp_path / "lab.png")
