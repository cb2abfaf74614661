"""Checking a study's values, data and packages before its first notebook starts."""

import difflib
import itertools
import logging
import math
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from srlextras.full.encoder import encoder_files
from srllib.core.errors import SrllibError, check_choice, check_range, log, require
from srllib.core.parallel import cores, run_tasks
from srllib.core.plugins import INDUCERS
from srllib.experiments.sweeps import grid_points, inducer_at
from srllib.induction.ordering import OrderingModel
from srllib.io.corpora import read_corpus
from srllib.io.downloads import CORPUS_NAMES
from srllib.io.frames.framenet import RELEASES, SPLITS, FrameNet
from srllib.io.layouts.registry import FORMATS
from srllib.io.opener import read_lines
from srllib.io.parsers.constituency_trees import check_parser
from srllib.io.parsers.spacy_pipeline import pipeline_version
from srllib.io.word2vec import vector_file
from srllib.tagging.paper import PARSERS

if TYPE_CHECKING:
    from srlbook.study import Notebook, Study

READING = ("format", "encoding", "verb_tags", "skip_bad", "text_column", "split")
# The word after a flag is its value only if it is a list, or ends the clause.
_FLAG = re.compile(
    r"(?<!\S)--(?P<name>[a-z][a-z-]*)(?: (?P<value>[\w-]+(?:,[\w-]+)+|[\w-]+(?=[.,;:]| or |$)))?"
)

_COUNTS = ("iterations", "gis_iterations", "restarts", "repeats", "top_actors")
_SETTINGS = ("roles", "primary_roles", "prior", "seed")
_NUMBERS = {*_COUNTS, *_SETTINGS, "em_iterations", "em_prior", "gis_variance", "scale", "jobs"}
_CORPORA = ("more_corpora", "unmarked", "unparsed", "gold_events")
# Words that any study might use. In our notebooks they never stand without these others.
_ONLY_BESIDE = {
    "scale": {"repeats", "framenet"},
    "model": {"splits", "framenet"},
    "splits": {"framenet"},
    "parser": {"framenet"},
    "encoder": {"framenet"},
    **{name: {"text_column"} for name in ("pins", "rename", "texts", "rules")},
}
Values = dict[str, Any]


def check_value(name: str, values: Values) -> None:
    """Refuse a bad value of a parameter. A notebook's own passes."""
    if name in _VALUE_CHECKS and _is_ours(name, values):
        with _naming(name):
            _VALUE_CHECKS[name](values[name], values)


def check_data(name: str, values: Values) -> dict[str, str]:
    """Read the data that a parameter names, and return its checksums."""
    if name not in _DATA_CHECKS or not _is_ours(name, values):
        return {}
    with _naming(name):
        return _DATA_CHECKS[name](values[name], values)


def _is_ours(name: str, values: Values) -> bool:
    """Whether a parameter means what its name does in the shipped notebooks."""
    value = values[name]
    is_of_our_type = isinstance(value, int | float) == (name in _NUMBERS)
    return is_of_our_type and _ONLY_BESIDE.get(name, set()) <= values.keys()


def check_study(study: "Study", notebooks: list["Notebook"]) -> dict[str, str]:
    """Refuse a bad value. Return the checksums of the data that was read to find out."""
    cores(study.jobs)
    checksums: dict[str, str] = {}
    done, notes = set(), set[str]()
    for check, notebook in itertools.product((check_value, check_data), notebooks):
        values = notebook.parameters
        for name in values:
            context = [values.get(other) for other in (name, *READING, "frames", "splits", "model")]
            if (key := repr([check, name, context])) in done:
                continue
            done.add(key)
            try:
                with _without_repeats(notes):
                    checksums |= check(name, values) or {}
            except SrllibError as error:
                line = notebook.lines.get(name)
                raise error.at(study.file, line) if line and not error.file else error from None
    return checksums


def in_parameters(text: str) -> str:
    """Advice that names flags, such as `--verb-tags`, in the terms of a notebook."""

    def parameter(flag: re.Match[str]) -> str:
        name = flag["name"].replace("-", "_")
        return f'`{name} = "{flag["value"]}"`' if flag["value"] else f"`{name}`"

    return _FLAG.sub(parameter, text)


@contextmanager
def _without_repeats(notes: set[str]) -> Iterator[None]:
    """Several notebooks read one corpus, and its notes are worth saying once."""

    def is_new(record: logging.LogRecord) -> bool:
        was_said = record.getMessage() in notes
        notes.add(record.getMessage())
        return not was_said

    log.addFilter(is_new)
    try:
        yield
    finally:
        log.removeFilter(is_new)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except SrllibError as error:
        error.problem, error.advice = f"{name}: {error.problem}", in_parameters(error.advice)
        raise


def _corpora(names: list[str], values: Values) -> dict[str, str]:
    reading = {name: values[name] for name in READING if values.get(name)}
    if "text_column" in values and "pipeline" in values:  # the notebook parses raw text
        reading["pipeline"] = values["pipeline"]
    return {name: read_corpus(name, **reading).checksum for name in names}


def _corpus(name: str, values: Values) -> None:
    if "encoding" in values:  # as in our notebooks
        # One that reads raw text has a small one of its own.
        if not name and "text_column" not in values:
            raise SrllibError("no corpus is named", advice="Give one with: -p corpus PATH")
        _existing(*CORPUS_NAMES)(name, values)


def _existing(*names: str) -> Callable[[Any, Values], None]:
    """A check of paths, in whose place one of `names` may stand."""

    def check(paths: Any, values: Values) -> None:
        for path in paths if isinstance(paths, list) else [paths]:
            if path and path not in names and not os.path.exists(str(path)):
                near = " or ".join(map(repr, difflib.get_close_matches(str(path), names)))
                advice = f"Did you mean {near}?" if near else "Check the path."
                raise SrllibError("no such file or folder", value=path, advice=advice)

    return check


def _framenet(source: str, values: Values) -> dict[str, str]:
    if not source and not values.keys() & {"splits", "frames"}:
        return {}  # the notebook uses the shipped tagger
    framenet = FrameNet(source)
    for split in values.get("splits", ["senseval"] if "frames" in values else []):
        framenet.split(split, values.get("frames", []))
    return {"framenet": framenet.checksum}


def _sweep(grid: Values, values: Values) -> None:
    _existing(*CORPUS_NAMES)(grid.get("corpus"), values)
    for point in grid_points(grid):
        inducer_at(point)


def _splits(names: list[str], values: Values) -> None:
    for name in names or [""]:
        check_choice("split", name, SPLITS)


def _parser(name: str, values: Values) -> None:
    check_choice("parser", name, PARSERS)
    if values.get("model") != "full":
        check_parser(name)


def _pipeline(name: str, values: Values) -> None:
    if values.get("model") != "paper" or values.get("parser") == "spacy":
        require("spacy", "text")
        pipeline_version(name)


def _scale(scale: float, values: Values) -> None:
    check_range("the value", scale, 0.001, 1)
    for module in ("hmmlearn", "nltk", "sklearn"):
        require(module, "peers")


def _setting(name: str) -> Callable[[Any, Values], object]:
    # The paper's Table 2 goes up to K = 4.
    others: Values = {"primary_roles": 4} if name == "roles" else {}
    return lambda value, values: OrderingModel(**others, **{name: value})


def _within(low: float, high: float = math.inf) -> Callable[[Any, Values], object]:
    return lambda value, values: check_range("the value", value, low, high)


_VALUE_CHECKS: dict[str, Callable[[Any, Values], Any]] = {
    **{name: _setting(name) for name in _SETTINGS},
    **dict.fromkeys(_COUNTS, _within(1)),
    **dict.fromkeys(_CORPORA, _existing(*CORPUS_NAMES)),
    **dict.fromkeys(["pins", "rename", "texts"], _existing()),
    "corpus": _corpus,
    "encoding": lambda name, _: list(read_lines(os.devnull, name)),
    "rules": _existing("auto", "ud", "penn"),
    "framenet": _existing(*RELEASES),
    "em_iterations": _within(2),
    "em_prior": _within(0),
    "gis_variance": _within(1e-6, 1e6),
    "scale": _scale,
    "format": lambda name, _: check_choice("format", name or FORMATS[0], FORMATS),
    "inducer": lambda name, _: check_choice("model", name, INDUCERS),
    "jobs": lambda jobs, _: cores(jobs),
    "vectors": lambda path, _: path and vector_file(path),
    "sweep": _sweep,
    "splits": _splits,
    "model": lambda name, _: check_choice("model", name, ("both", "paper", "full")),
    "parser": _parser,
    "pipeline": _pipeline,
    "encoder": lambda name, values: (
        name == "none" or values.get("model") == "paper" or encoder_files(name)
    ),
    "scheduler": lambda address, _: address and list(run_tasks(abs, [], scheduler=address)),
}
_DATA_CHECKS: dict[str, Callable[[Any, Values], Any]] = {
    "corpus": lambda name, values: _corpora([name] if name else [], values),
    **dict.fromkeys(["more_corpora", "unmarked", "unparsed"], lambda names, _: _corpora(names, {})),
    "sweep": lambda grid, values: _corpora(grid.get("corpus", []), values),
    "framenet": _framenet,
}
NEVER_NONE = {*_VALUE_CHECKS, *READING, "frames", "em_features"} - {"jobs", "seed"}
