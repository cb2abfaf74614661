import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import unquote

import lxml.html
import nbformat
import pandas as pd
import pytest
from playwright.sync_api import expect

from srlbook.outputs import gathered
from srlbook.publishing.chapters import embed_pictures
from srlbook.publishing.site import build_site
from srlbook.results import new_results
from srllib.display.show import tabulated

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
MINUTES = 600_000
# How many pairs of a heat map's numbers overlap.
OVERLAPS = """chart => {
    const boxes = [...chart.querySelectorAll('.role-mark text')]
        .map(text => text.getBoundingClientRect());
    const overlap = (a, b) => a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 5;
    return boxes.flatMap((a, i) => boxes.slice(0, i).filter(b => overlap(a, b))).length;
}"""
# The tables that are cut off and cannot take the keyboard's focus, and the words that are broken.
TABLE_FAULTS = """() => [...document.querySelectorAll('article table')].flatMap(table => {
    const box = table.closest('[tabindex="0"]') ?? document.querySelector('article');
    const faults = box.tagName == 'ARTICLE' && table.scrollWidth > box.clientWidth ? ['cut'] : [];
    const texts = document.createTreeWalker(table, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/[a-z]{2,}/gi)) {
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) faults.push(word[0]);
    }
    return faults;
})"""
WIDE = {f"column {number}": [81.25, 70.5] for number in range(14)}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A site from the committed notebooks' outputs, with a warning and a wide table added."""
    executed = {path.stem: nbformat.read(path, 4) for path in NOTEBOOKS}
    noise = ["\rparses:  10%|#  | 1/10\r     \r", "x.py:1: UserWarning: stray\n"]
    outputs = [nbformat.v4.new_output("stream", name="stderr", text=text) for text in noise]
    wide = {"table": "wide", "caption": "Wide", "role": ""} | tabulated(pd.DataFrame(WIDE), 1, 1)
    outputs.append(nbformat.v4.new_output("display_data", {}, metadata={"srllib": wide}))
    executed["00_start_here"].cells.append(nbformat.v4.new_code_cell("wide", outputs=outputs))
    for notebook in executed.values():
        embed_pictures(notebook, ROOT / "notebooks")
    made = {"command": "srllib run params/quick.yaml", "commits": {"srllib": "0123456789ab"}}
    entries = {name: gathered(notebook, {}) | made for name, notebook in executed.items()}
    work = tmp_path_factory.mktemp("site")
    return build_site(executed, new_results("A study") | made | {"notebooks": entries}, work, work)


@pytest.mark.parametrize("name", ["index", "all-verdicts", *(path.stem for path in NOTEBOOKS)])
@pytest.mark.parametrize("width", [1280, 844, 390])
def test_a_page_works_offline(name, width, site, browser):
    path, problems = site / f"{name}.html", []
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("requestfailed", lambda request: problems.append(request.url))
    page.goto(path.as_uri())
    for chart in page.locator(".chart").all():
        expect(chart.locator("svg .role-mark :is(path, line, text)").first).to_be_attached()
        assert chart.get_attribute("aria-label") and not chart.evaluate(OVERLAPS)
    expect(page.locator(".math mjx-container")).to_have_count(page.locator(".math").count())
    assert not page.locator("[data-mjx-error], .stderr").count()
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    for link in lxml.html.parse(path).xpath("//article//a/@href[not(contains(., '://'))]"):
        file, _, anchor = map(unquote, link.partition("#"))
        target = site / (file or path.name)
        assert lxml.html.parse(target).xpath("//*[@id=$a]", a=anchor) if anchor else target.exists()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not problems and not page.evaluate(TABLE_FAULTS)
    for box in (verdict.bounding_box() for verdict in page.locator(".verdict").all()):
        assert box["x"] + box["width"] <= width
    page.close()


def test_a_wide_table_scrolls_by_keyboard(site, browser):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto((site / "00_start_here.html").as_uri())
    page.locator("#table-wide .scrolls").press("ArrowRight")
    page.wait_for_function("document.querySelector('#table-wide .scrolls').scrollLeft > 0")
    page.close()


def test_a_phone_reaches_the_contents_and_the_search(site, browser):
    page = browser.new_page(viewport={"width": 390, "height": 800}, offline=True)
    page.goto((site / "index.html").as_uri())
    page.locator(".primary-toggle:visible").click()
    expect(page.locator(".bd-docs-nav a[href='02_training.html']")).to_be_in_viewport()
    page.keyboard.press("Escape")
    page.locator(".search-button:visible").click()
    enter(page.locator("input[type=search]:visible"), "collocation")
    expect(page.locator("#search-results a[href^='02_training.html']").first).to_be_visible()
    page.close()


def test_a_page_reads_without_javascript(site, browser):
    page = browser.new_page(java_script_enabled=False)
    page.goto((site / "index.html").as_uri())
    expect(page.locator(".chart img")).to_have_count(2)
    assert all(image.bounding_box()["width"] > 200 for image in page.locator(".chart img").all())
    page.get_by_text("The chart's numbers").first.click()
    expect(page.locator("details.numbers td").first).to_be_visible()
    page.close()


def test_the_site_is_small(site):
    assert sum(file.stat().st_size for file in site.rglob("*")) < 25e6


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
    folders["JUPYTER_DATA_DIR"] = str(tmp_path / "data")
    environment = {name: value for name, value in os.environ.items() if name != "SRLLIB_PROGRESS"}
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=environment | folders) as server:
        for _ in range(200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.3)
        yield f"http://127.0.0.1:{port}/lab/tree/notebooks/{{}}.ipynb?token=test"
        server.terminate()


def run_all(browser, url):
    # Tall, since JupyterLab draws only the cells in view.
    page = browser.new_page(viewport={"width": 1200, "height": 9000})
    page.goto(url)
    expect(page.get_by_text("| Idle")).to_be_visible(timeout=MINUTES)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text("Run All Cells", exact=True).click()
    expect(page.get_by_text("[*]:").first).to_be_visible()
    expect(page.get_by_text("[*]:")).to_have_count(0, timeout=MINUTES)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.error']")).to_have_count(0)
    return page


def test_the_first_notebook_in_jupyterlab(browser, lab):
    page = run_all(browser, lab.format("00_start_here"))
    expect(page.locator(".vega-embed canvas, .vega-embed svg").first).to_be_visible()
    expect(page.get_by_text("Commerce_sell").first).to_be_visible()


def enter(box, text):
    box.fill(text)
    box.press("Enter")


def test_the_widgets_in_jupyterlab(browser, lab, tmp_path):
    file = tmp_path / "notebooks" / "06_explore.ipynb"
    notebook = nbformat.read(file, 4)
    slow = "import time\nfrom srllib.core.parallel import progress\n"
    slow += "for _ in progress(range(6), 'slow'):\n    time.sleep(0.5)"
    notebook.cells.append(nbformat.v4.new_code_cell(slow))
    nbformat.write(notebook, file)
    page = run_all(browser, lab.format("06_explore"))
    expect.set_options(timeout=90_000)
    verbs, sentences, errors = (page.locator(".widget-vbox").nth(n) for n in range(3))

    enter(verbs.get_by_label("Verb"), "buy")
    expect(verbs.locator("h4")).to_have_text("buy")
    verbs.locator(".noUi-handle").press("ArrowRight")
    verbs.get_by_label("Model").select_option("ordering")
    expect(verbs).to_contain_text("ordering model with K = 3")
    enter(verbs.get_by_label("Verb"), "purch")
    expect(verbs).to_contain_text("no verb “purch”. Did you mean purchase")
    enter(verbs.get_by_label("Verb"), "sell")

    enter(sentences.get_by_label("Sentence"), "She bought a car, and she bought <b>two</b> books.")
    expect(sentences.locator(".widget-html")).to_contain_text("<b>two</b>")
    sentences.get_by_label("Element").select_option(index=1)
    expect(sentences).to_contain_text("Key.")

    errors.get_by_label("Tagger").select_option("paper")
    errors.get_by_label("At a time").select_option("25")
    expect(errors.locator(".example")).to_have_count(25)
    enter(errors.get_by_label("Page"), "2")
    expect(errors).to_contain_text("Here are 26 to")
    errors.get_by_label("Confusion").select_option(index=1)
    expect(errors.locator("tbody tr")).to_have_count(1)
    expect(errors.locator(".example").first).to_contain_text(": role choice")

    assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
    expect(page.locator(".srllib-copy:visible")).to_have_count(0)
    page.screenshot(path=tmp_path / "lab.png")
    page.get_by_role("menuitem", name="File", exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text("Save Notebook", exact=True).click()
    # The status bar says "Saving completed" too briefly to wait for.
    for _ in range(60):
        if "<h4>sell</h4>" not in file.read_text("utf-8"):
            page.wait_for_timeout(500)
    assert "<h4>sell</h4>" in file.read_text("utf-8")
    shutil.copy(file, file.with_name("saved.ipynb"))
    stale = page.get_by_text("Saving now would keep").locator("visible=true")
    expect(stale).to_have_count(0)
    page.goto(lab.format("06_explore"))
    enter(verbs.get_by_label("Verb"), "buy")
    expect(stale).to_have_count(1)
    page.goto(lab.format("saved") + "&reset")
    expect(page.locator(".srllib-copy:visible")).to_have_count(3)
    expect(page.get_by_text("model not found")).to_have_count(3)
    expect(page.get_by_text("model not found").locator("visible=true")).to_have_count(0)
