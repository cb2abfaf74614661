"""Running a study's notebooks with papermill, and publishing their reports together."""

import json
import logging
import os
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError

from srllib.core.cache import content_checksum
from srllib.core.errors import SrllibError, check_choice
from srllib.core.files import atomic, check_outputs, checksum, write_text
from srllib.workbook.checks import check_study
from srllib.workbook.exports import exported_files
from srllib.workbook.index_page import index_page
from srllib.workbook.pages import report_page
from srllib.workbook.results import RESULTS, gathered, new_results, read_results
from srllib.workbook.study import Notebook, Study

# Finished notebooks wait here until all are done. An interrupted study finds them again.
UNFINISHED = ".unfinished"


def run_study(study: Study, out: Path, only: Sequence[str] = ()) -> None:
    """Write the reports, the index and `results.json`. A failure changes none of them."""
    names = [_named(name, study) for name in only] or list(study.notebooks)
    check_outputs([out / RESULTS, out / "index.html"], [study.file])
    earlier = _earlier_results(out)
    data = check_study(study, [study.notebooks[name] for name in names])
    executed = {name: _executed(study.notebooks[name], out / UNFINISHED, data) for name in names}

    results = new_results(study.title)
    entries = (earlier if only else {}) | {
        name: gathered(notebook, study.notebooks[name].parameters)
        for name, notebook in executed.items()
    }
    results["notebooks"] = dict(sorted(entries.items()))

    files: dict[str, str] = {}
    for name, notebook in executed.items():
        own = exported_files(name, notebook)
        files |= own | {f"{name}.html": report_page(name, notebook, results)}
        results["notebooks"][name]["files"] = [*own, f"{name}.html"]
    files["index.html"] = index_page(results)
    files[RESULTS] = json.dumps(results, indent=1, ensure_ascii=False) + "\n"
    _publish(files, out)
    kept = {file for entry in entries.values() for file in entry["files"]}
    for file in {file for entry in earlier.values() for file in entry["files"]} - kept:
        if (out / file).resolve().is_relative_to(out.resolve()):
            (out / file).unlink(missing_ok=True)
    shutil.rmtree(out / UNFINISHED, ignore_errors=True)


def _named(wanted: str, study: Study) -> str:
    """A notebook from its name, its file or its number."""
    stem = Path(wanted).stem
    name = next((name for name in study.notebooks if stem in name.split("_", 1)), stem)
    check_choice("notebook of this study", name, study.notebooks)
    return name


def _earlier_results(out: Path) -> dict[str, Any]:
    if (out / RESULTS).exists():
        try:
            return read_results(out)["notebooks"]
        except SrllibError as error:
            error.advice = "Move it away, or give another folder with --out."
            raise
    return {}


def _executed(notebook: Notebook, folder: Path, data: dict[str, str]) -> Any:
    name = notebook.path.stem
    kept = folder / f"{name}-{_key(notebook, data)}.ipynb"
    with suppress(OSError, ValueError):
        result = nbformat.read(kept, 4)
        print(f"{name}: kept from the unfinished run", file=sys.stderr)
        return result
    print(f"{name}…", file=sys.stderr, flush=True)
    started, failed = time.monotonic(), folder / f"{name}-failed.ipynb"
    with write_text(failed):  # to learn now whether the folder can be written
        pass
    # The kernel must be this environment's, whatever else is called python3.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    logging.getLogger("papermill").setLevel(logging.ERROR)
    try:
        result = papermill.execute_notebook(
            str(notebook.path),
            str(failed),
            notebook.parameters,
            kernel_name="python3",
            progress_bar=False,
            request_save_on_cell_execute=False,
            stderr_file=sys.stderr,
            extra_arguments=["--IPKernelApp.log_level=CRITICAL"],
        )
    except papermill.PapermillExecutionError as error:
        if error.ename == "KeyboardInterrupt":
            raise KeyboardInterrupt from None
        # The runner put in a cell of its own, for the parameters.
        problem = f"cell {error.cell_index} failed with {error.ename}: {error.evalue.rstrip('.')}"
        advice = f"Earlier reports are unchanged. The traceback is in {failed}"
        raise SrllibError(problem, file=notebook.path, advice=advice) from None
    except DeadKernelError:
        advice = "It may have run out of memory. Earlier reports are unchanged."
        raise SrllibError("the kernel died", file=notebook.path, advice=advice) from None
    if any(cell.metadata.papermill.status != "completed" for cell in result.cells):
        raise SrllibError("a cell ended the notebook early", file=notebook.path)
    failed.replace(kept)
    print(f"{name}: done in {time.monotonic() - started:.0f} s", file=sys.stderr)
    return result


def _key(notebook: Notebook, data: dict[str, str]) -> str:
    """All that a notebook's outputs depend on."""
    code = [f for f in sorted(Path(__file__).parents[1].rglob("*")) if f.suffix in (".py", ".txt")]
    named = [v for v in notebook.parameters.values() if isinstance(v, str) and os.path.isfile(v)]
    parts = [checksum([notebook.path, *code]), content_checksum(list(map(Path, named)))]
    everything = [parts, notebook.parameters, data, new_results("")["versions"]]
    return sha256(json.dumps([*everything, os.environ.get("SRLLIB_DATA")]).encode()).hexdigest()[
        :16
    ]


def _publish(files: dict[str, str], out: Path) -> None:
    """Write every file under a scratch name first, so that a full disk leaves the old set whole."""
    with ExitStack() as stack:
        for name, content in reversed(files.items()):
            stack.enter_context(atomic(out / name)).write_text(content, "utf-8", newline="")
