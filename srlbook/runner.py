"""Running a study's notebooks with papermill, and publishing their reports together."""

import logging
import os
import shlex
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import DeadKernelError

from srlbook.checks import check_study, revisions
from srlbook.outputs import gathered
from srlbook.publishing.chapters import NOTE, embed_pictures
from srlbook.publishing.destination import claimed
from srlbook.publishing.folders import without_local_folders
from srlbook.publishing.site import build_site, site_names
from srlbook.results import commits, new_results
from srlbook.shipped import read_notebook, shipped
from srlbook.study import Notebook, Study, has_tag
from srllib.core.cache import checksum, content_checksum, source_checksum
from srllib.core.errors import SrllibError
from srllib.core.outputs import write_text
from srllib.display.parameters import in_parameters

# Finished notebooks wait here until all are done. An interrupted study finds them again.
UNFINISHED = ".unfinished"


class _OwnKernel(AsyncKernelManager):
    """With no folder of kernels to search, `python3` is this very Python."""

    kernel_spec_manager = KernelSpecManager(kernel_dirs=[])


def run_study(
    study: Study, out: Path, only: Sequence[str], command: list[str], force: bool = False
) -> None:
    """Write the site and `results.json`. A failure changes none of it.

    `command` has the words that run the whole study, for the pages to give.
    """
    notebooks = {name: study.notebooks[name] for name in study.chosen(only)}
    with claimed(out, study, force) as folder:
        entries = dict(folder.entries if only else {})
        folder.check(site_names(notebooks, folder.entries, entries))
        data = check_study(study, [*notebooks.values()])
        given = [command, *([str(each.path), each.parameters] for each in notebooks.values())]
        private = partial(without_local_folders, given=_texts(given))
        whole, executed = shlex.join(private(command)), {}
        for name, notebook in notebooks.items():
            versions = commits(notebook.path, study.file) | revisions(notebook.parameters)
            made = {"command": f"{whole} --only {shlex.quote(name)}", "commits": versions}
            executed[name] = private(_executed(notebook, out / UNFINISHED, data, study.jobs))
            embed_pictures(executed[name], notebook.path.parent)
            entries[name] = gathered(executed[name], private(notebook.parameters)) | made
        results = new_results(study.title) | made | {"command": whole}
        results["notebooks"] = dict(sorted(entries.items()))
        with TemporaryDirectory(dir=out / UNFINISHED) as scratch:
            folder.deliver(build_site(executed, results, Path(scratch), out), results)
        shutil.rmtree(out / UNFINISHED, ignore_errors=True)


def _executed(notebook: Notebook, folder: Path, data: list[str], jobs: int) -> Any:
    name, content = notebook.path.stem, _with_values(notebook)
    kept = folder / f"{name}-{_key(notebook, content, data)}.ipynb"
    with suppress(OSError, ValueError):
        # Its prose may have been corrected since, which changes no output.
        done = filter(_is_code, nbformat.read(kept, 4).cells)
        content.cells = [next(done) if _is_code(cell) else cell for cell in content.cells]
        print(f"{name}: kept from the unfinished run", file=sys.stderr)
        return content
    print(f"{name}…", file=sys.stderr, flush=True)
    started, failed = time.monotonic(), folder / f"{name}-failed.ipynb"
    with write_text(failed) as stream:
        nbformat.write(content, stream)
    logging.getLogger("papermill").setLevel(logging.ERROR)
    # papermill fills in a path's braces with parameters.
    path = str(failed).replace("{", "{{").replace("}", "}}")
    try:
        result = papermill.execute_notebook(
            path,
            path,
            kernel_name="python3",
            kernel_manager_class=_OwnKernel,
            progress_bar=False,
            request_save_on_cell_execute=False,
            stderr_file=sys.stderr,
            extra_arguments=["--IPKernelApp.log_level=CRITICAL", *_startup(notebook, jobs)],
        )
    except papermill.PapermillExecutionError as error:
        if error.ename == "KeyboardInterrupt":
            raise KeyboardInterrupt from None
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


def _with_values(notebook: Notebook) -> Any:
    """A notebook with the values that the study gives it. papermill would make a tuple a string."""
    content = nbformat.v4.upgrade(read_notebook(notebook.path))
    source = "\n".join(f"{name} = {value!r}" for name, value in notebook.given.items())
    cell = nbformat.v4.new_code_cell(source, metadata={"tags": ["injected-parameters"]})
    content.cells = [each for each in content.cells if not has_tag(each, "injected-parameters")]
    ends = [end for end, each in enumerate(content.cells, 1) if has_tag(each, "parameters")]
    content.cells.insert(max(ends, default=0), cell)
    return content


def _startup(notebook: Notebook, jobs: int) -> list[str]:
    """What a kernel runs before a notebook's first cell."""
    lines = [
        f"__import__('sys').path.insert(0, {str(notebook.path.resolve().parent)!r})",
        # Before srllib is imported, which would otherwise print each note too.
        "import logging as _logging; _notes = _logging.StreamHandler()",
        f"_notes.setFormatter(_logging.Formatter('{NOTE}%(message)s'))",
        "_logging.getLogger('srllib').addHandler(_notes)",
        "__import__('srllib.display.show')",  # so that no chart needs the web
    ]
    environment = {"SRLLIB_PROGRESS": os.environ.get("SRLLIB_PROGRESS", "stderr")}
    if jobs > 0 and "jobs" not in notebook.parameters:
        environment["LOKY_MAX_CPU_COUNT"] = str(jobs)  # joblib then counts no more cores
    lines.append(f"__import__('os').environ.update({environment!r})")
    return [f"--IPKernelApp.exec_lines={line}" for line in lines]


def _key(notebook: Notebook, content: Any, data: list[str]) -> str:
    """All that a notebook's outputs depend on."""
    beside = notebook.path.parent
    packages = [init.parent for f in (beside, Path()) for init in f.glob("*/__init__.py")]
    code = [*Path().glob("*.py"), *beside.glob("*.py"), *beside.glob("*/*.py")]
    code += [file for package in packages for file in package.rglob("*.py")]
    named = [Path(value) for value in _texts(notebook.parameters) if os.path.exists(value)]
    inputs = [file for path in named for file in [path, *path.rglob("*")] if file.is_file()]
    ours = [Path(__file__).parents[1] / name for name in ("srllib", "srlextras", "srlbook")]
    everything = [
        source_checksum(*ours, shipped("benchmarks")),
        [(cell.source, cell.metadata) for cell in filter(_is_code, content.cells)],
        checksum(sorted(filter(Path.is_file, code))),
        content_checksum(sorted(file for file in inputs if UNFINISHED not in file.parts)),
        notebook.parameters,
        data,
        new_results("")["versions"],
        os.environ.get("SRLLIB_DATA"),
    ]
    return sha256(repr(everything).encode()).hexdigest()[:16]


def _is_code(cell: Any) -> bool:
    return cell.cell_type == "code"


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return [text for item in items for text in _texts(item)]
    return [value] if isinstance(value, str) else []
