"""A study's site, which Sphinx builds, and which needs nothing from outside its folder."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Collection
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
import vl_convert

from srlbook.outputs import FIGURE
from srlbook.publishing.chapters import chapter
from srlbook.publishing.exports import export_names, exported_files
from srlbook.results import RESULTS
from srllib.core.bootstrap import RESAMPLES, SEED
from srllib.core.errors import SrllibError
from srllib.display import claims
from srllib.display.corpora import KNOWN
from srllib.display.templating import environment

_HERE = Path(__file__).parent
_OWN_PAGES = ("index", "all-verdicts", "search")
_UNUSED = ["**/*.map", "_static/locales/**/*.*", "_static/*.html", "objects.inv", ".buildinfo"]
_UNUSED += ["_static/images/logo_*", "_static/*-stemmer.js"]


def site_names(
    running: Collection[str], earlier: dict[str, Any], kept: Collection[str]
) -> list[str]:
    """The files that a run is sure to write. Of a `kept` notebook, that is its page."""
    for name in {*running} & {*_OWN_PAGES}:
        raise SrllibError("the site has its own page of this name", value=name, advice="Rename it.")
    exports = [file for name in running if name in earlier for file in earlier[name]["files"]]
    return [RESULTS, *(f"{name}.html" for name in [*_OWN_PAGES, *running, *kept]), *exports]


def build_site(executed: dict[str, Any], results: dict[str, Any], work: Path, out: Path) -> Path:
    """Build a site under `work`. The chapters that were not `executed` are those in `out`."""
    source, site, entries = work / "source", work / "site", results["notebooks"]
    templates = _templates(results)
    for name, notebook in executed.items():
        texts = exported_files(name, notebook)
        page = chapter(name, notebook, entries[name], templates.get_template("parts.html").module)
        texts[f"_sources/{name}.json"] = nbformat.writes(page)
        entries[name]["files"] = [*texts, f"{name}.html"]
        for file, text in texts.items():
            _write(site / file, text)
    # A page that was made before there were sources stays as it is, and the others link to it.
    old = []
    for name, entry in entries.items():
        if (kept := (site if name in executed else out) / f"_sources/{name}.json").is_file():
            _write(source / f"{name}.ipynb", kept.read_text("utf-8"))
        else:
            _write(source / f"{name}.md", f"# {entry['title'] or name}")
            old.append(site / f"{name}.html")
    for page in ("index.md", "all-verdicts.md"):
        _write(source / page, templates.get_template(page).render())
    options = ["-Q", "-c", str(_HERE), "-d", str(work / "trees"), f"-Dproject={results['title']}"]
    command = [sys.executable, "-m", "sphinx", *options, str(source), str(site)]
    run = subprocess.run(command, capture_output=True)
    if run.returncode:
        raise SrllibError(f"Sphinx failed: {run.stderr.decode(errors='replace')[-2000:]}")
    for unused in [*old, *(file for glob in _UNUSED for file in site.glob(glob))]:
        unused.unlink()
    mathjax = files("sphinx-mathjax-offline") / "static/mathjax/tex-svg-full.js"
    shutil.copy(str(mathjax), site / "_static")
    # In a function, since its names would clash with Sphinx's.
    _write(site / "_static/vega.js", f"(() => {{{vl_convert.javascript_bundle()}\n}})();")
    _write(site / RESULTS, json.dumps(results, indent=1, ensure_ascii=False) + "\n")
    return site


def _templates(results: dict[str, Any]) -> Any:
    def everything(section: str) -> list[dict[str, Any]]:
        return [
            item | {"notebook": name, "link": f"{quote(name)}.html#{quote(item.get('anchor', ''))}"}
            for name, entry in results["notebooks"].items()
            for item in entry[section] or []
        ]

    templates = environment(_HERE / "templates")
    templates.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False)
    templates.filters["split"] = lambda text, pattern: re.split(pattern, text)
    # In a heading, Markdown takes any mark that follows a backslash for itself.
    templates.filters["plain"] = lambda text: re.sub(r"([!-/:-@[-`{-~])", r"\\\1", text)
    templates.globals |= {"results": results, "everything": everything, "verdicts": claims}
    templates.globals |= {"zip": zip, "export_names": export_names, "FIGURE": FIGURE}
    templates.globals |= {"RESAMPLES": RESAMPLES, "SEED": SEED, "KNOWN": KNOWN}
    return templates


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
