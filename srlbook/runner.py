"""Running a study's notebooks with papermill, and publishing their reports together."""

import json
import logging
import os
import shlex
import shutil
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError

from srlbook.outputs import gathered
from srlbook.publishing.exports import exported_files
from srlbook.publishing.folders import without_local_folders
from srlbook.publishing.pages import NOTE, SIGNATURE, index_page, report_page
from srlbook.results import RESULTS, commits, new_results, read_results
from srlbook.shipped import notebook_named
from srlbook.study import Notebook, Study
from srllib.core.cache import checksum, content_checksum, source_checksum
from srllib.core.errors import SrllibError
from srllib.core.outputs import outputs_together, write_text
from srllib.display.checks import check_study, in_parameters

# Finished notebooks wait here until all are done. An interrupted study finds them again.
UNFINISHED = ".unfinished"
_MOVE_IT = "Move it away, or give another folder with --out."


def run_study(study: Study, out: Path, only: Sequence[str] = (), command: str = "") -> None:
    """Write the reports, the index and `results.json`. A failure changes none of them.

    `command` is the one that runs the whole study, for the pages to give.
    """
    names = [notebook_named(name, study.notebooks) for name in only] or list(study.notebooks)
    earlier = _earlier_results(out)
    ours = {RESULTS, *(file for entry in earlier.values() for file in entry["files"])}
    _check_ours([f"{name}.html" for name in ["index", *names]], out, ours)
    data = check_study(study, [study.notebooks[name] for name in names])
    entries, executed = dict(earlier if only else {}), {}
    command = without_local_folders(command)
    for name in names:
        notebook = study.notebooks[name]
        again = f"{command} --only {shlex.quote(name)}"
        made = {"command": again, "commits": commits(notebook.path, study.file)}
        executed[name] = without_local_folders(
            _executed(notebook, out / UNFINISHED, data, study.jobs)
        )
        entries[name] = gathered(executed[name], without_local_folders(notebook.parameters)) | made

    results = new_results(study.title) | made | {"command": command}
    results["notebooks"] = dict(sorted(entries.items()))
    files = study_files(executed, results)
    _check_ours(files, out, ours)
    with outputs_together([out / name for name in files], [study.file]):
        for name, content in files.items():
            with write_text(out / name) as stream:
                stream.write(content)
    for stale in ours - {RESULTS, *(file for entry in entries.values() for file in entry["files"])}:
        if (out / stale).resolve().is_relative_to(out.resolve()) and _is_ours(stale, out, ours):
            (out / stale).unlink(missing_ok=True)
    shutil.rmtree(out / UNFINISHED, ignore_errors=True)


def study_files(executed: dict[str, Any], results: dict[str, Any]) -> dict[str, str]:
    """Each file of a study, by its name. Each entry of `results` gains its `files`."""
    files: dict[str, str] = {}
    for name, notebook in executed.items():
        report = exported_files(name, notebook)
        report[f"{name}.html"] = report_page(name, notebook, results)
        results["notebooks"][name]["files"] = list(report)
        files |= report
    files["index.html"] = index_page(results)
    return files | {RESULTS: json.dumps(results, indent=1, ensure_ascii=False) + "\n"}


def _check_ours(names: Iterable[str], out: Path, ours: set[str]) -> None:
    for name in names:
        if os.path.lexists(out / name) and not _is_ours(name, out, ours):
            problem = "the study would replace a file that it did not write"
            raise SrllibError(problem, file=out / name, advice=_MOVE_IT)


def _is_ours(name: str, out: Path, ours: set[str]) -> bool:
    """A page of ours shows it. Of our other files, the earlier results have a list."""
    if not (out / name).is_file():
        return False
    return (
        SIGNATURE.encode() in (out / name).read_bytes() if name.endswith(".html") else name in ours
    )


def _earlier_results(out: Path) -> dict[str, Any]:
    if (out / RESULTS).exists():
        try:
            return read_results(out)["notebooks"]
        except SrllibError as error:
            error.advice = _MOVE_IT
            raise
    return {}


def _executed(notebook: Notebook, folder: Path, data: dict[str, str], jobs: int) -> Any:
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
            _unbraced(notebook.path),
            _unbraced(failed),
            notebook.parameters,
            kernel_name="python3",
            progress_bar=False,
            request_save_on_cell_execute=False,
            stderr_file=sys.stderr,
            extra_arguments=["--IPKernelApp.log_level=CRITICAL", *_startup(notebook, jobs)],
        )
    except papermill.PapermillExecutionError as error:
        if error.ename == "KeyboardInterrupt":
            raise KeyboardInterrupt from None
        # The runner put in a cell of its own, for the parameters.
        cause = in_parameters(error.evalue) if error.ename == "SrllibError" else error.evalue
        problem = f"cell {error.cell_index} failed with {error.ename}: {cause.rstrip('.')}"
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


def _unbraced(path: Path) -> str:
    """papermill fills in a path's braces with parameters."""
    return str(path).replace("{", "{{").replace("}", "}}")


def _startup(notebook: Notebook, jobs: int) -> list[str]:
    """What a kernel runs before a notebook's first cell."""
    lines = [
        f"__import__('sys').path.insert(0, {str(notebook.path.resolve().parent)!r})",
        "import logging as _logging; _notes = _logging.StreamHandler()",
        f"_notes.setFormatter(_logging.Formatter('{NOTE}%(message)s'))",
        "_logging.getLogger('srllib').addHandler(_notes)",
    ]
    environment = {"SRLLIB_PROGRESS": os.environ.get("SRLLIB_PROGRESS", "stderr")}
    if jobs > 0 and "jobs" not in notebook.parameters:
        environment["LOKY_MAX_CPU_COUNT"] = str(jobs)  # joblib then counts no more cores
    lines.append(f"__import__('os').environ.update({environment!r})")
    return [f"--IPKernelApp.exec_lines={line}" for line in lines]


def _key(notebook: Notebook, data: dict[str, str]) -> str:
    """All that a notebook's outputs depend on."""
    code: list[Path] = []
    for folder in (notebook.path.parent, Path()):  # what a notebook can import
        code += folder.glob("*.py")
        code += [
            file for init in folder.glob("*/__init__.py") for file in init.parent.rglob("*.py")
        ]
    code += notebook.path.parent.glob("*/*.py")
    named = [Path(value) for value in _texts(notebook.parameters) if os.path.exists(value)]
    inputs = [file for path in named for file in [path, *path.rglob("*")] if file.is_file()]
    everything = [
        source_checksum(*(Path(__file__).parents[1] / name for name in ("srllib", "srlextras"))),
        checksum([notebook.path, *sorted(filter(Path.is_file, code))]),
        content_checksum(sorted(file for file in inputs if UNFINISHED not in file.parts)),
        notebook.parameters,
        data,
        new_results("")["versions"],
        os.environ.get("SRLLIB_DATA"),
    ]
    return sha256(json.dumps(everything).encode()).hexdigest()[:16]


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [text for item in items for text in _texts(item)]
    return [value] if isinstance(value, str) else []
