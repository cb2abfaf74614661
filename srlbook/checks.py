"""Checking a study's values, data and packages before its first notebook starts."""

import os
from typing import Any

import srllib
from srlbook.study import Notebook, Study, at_line
from srlextras.full.encoder import pinned
from srlextras.word2vec import vector_file
from srllib.core.errors import SrllibError, check_choice, check_range, held_notes, require
from srllib.core.parallel import cores, run_tasks
from srllib.core.plugins import INDUCERS
from srllib.display.corpora import with_others
from srllib.display.parameters import in_parameters
from srllib.experiments.sweeps import grid_points, inducer_at
from srllib.io.downloads import nltk_package
from srllib.io.frames.framenet import SPLITS
from srllib.io.layouts.registry import FORMATS
from srllib.io.parsers.constituency_trees import check_parser
from srllib.io.parsers.spacy_pipeline import pipeline_version

READING = ["format", "encoding", "verb_tags", "skip_bad", "text_column", "split"]
READING += ["columns", "language"]


def check_study(study: Study, notebooks: list[Notebook]) -> list[str]:
    """Refuse a bad value. Return the checksums of the data that was read to find out."""
    cores(study.jobs)
    checksums: dict[str, list[str]] = {}
    settings = [(name, each.parameters) for each in notebooks for name in each.parameters]
    try:
        for name, values in settings:
            with at_line(study.file, name):
                _check_value(name, values)
        for name, values in settings:
            key = repr([name, *map(values.get, [name, *READING, "corpus", "frames", "splits"])])
            if key not in checksums:
                with at_line(study.file, name), held_notes():  # each notebook gives its own notes
                    checksums[key] = _read_data(name, values)
    except SrllibError as error:
        error.problem, error.advice = f"{name}: {error.problem}", in_parameters(error.advice)
        raise
    return sorted({checksum for found in checksums.values() for checksum in found})


def revisions(values: dict[str, Any]) -> dict[str, str]:
    """The encoder that a notebook trains with, as NAME@COMMIT. This fetches it, if need be."""
    encoder = values.get("encoder") if "framenet" in values else None
    if encoder in (None, "", "none") or values.get("model") == "paper":
        return {}
    return {"encoder": pinned(str(encoder))}


def _check_value(name: str, values: dict[str, Any]) -> None:
    """A common word has our meaning only beside the parameters that it has in our notebooks."""
    model = values.get("model")
    match name, values[name]:
        case "roles" | "primary_roles" | "prior" | "seed", int() | float() as value:
            # The paper's Table 2 goes up to K = 4.
            srllib.OrderingModel(**{"primary_roles": 4, name: value})
        case "corpus", "" if "encoding" in values and "text_column" not in values:
            raise SrllibError("no corpus is named", advice="Give one with: -p corpus PATH")
        case "pins" | "rename" | "texts" | "rules", str(path) if "text_column" in values:
            if path not in ("", "auto", "ud", "penn") and not os.path.exists(path):
                raise SrllibError("no such file or folder", value=path, advice="Check the path.")
        case "format", str(layout) if layout and "corpus" in values:
            check_choice("format", layout, FORMATS)
        case "vectors", str(path) if path:
            vector_file(path)
        case "inducer", str(kind):
            check_choice("model", kind, INDUCERS)
        case "sweep", dict(grid):
            for point in grid_points(grid):
                inducer_at(point)
        case "model", str() if "splits" in values and "framenet" in values:
            check_choice("model", model, ("both", "paper", "full"))
        case "splits", list(splits) if "framenet" in values:
            for split in splits or [""]:
                check_choice("split", split, SPLITS)
        case "parser", str(parser) if "pipeline" in values and model != "full":
            check_parser(parser)
            if parser == "charniak":
                nltk_package("models/bllip_wsj_no_aux")
        case "pipeline", str(pipeline) if model != "paper" or values.get("parser") == "spacy":
            require("spacy", "text")
            pipeline_version(pipeline)
        case "encoder", _:
            revisions(values)
        case "scale", float(scale) if "repeats" in values and "pipeline" in values:
            check_range("the value", scale, 0.001, 1)
            for module in ("hmmlearn", "nltk", "sklearn"):
                require(module, "peers")
        case "scheduler", str(address) if address:
            list(run_tasks(abs, [], scheduler=address))


def _read_data(name: str, values: dict[str, Any]) -> list[str]:
    """The checksums of the data that a parameter names."""
    reading = {option: values[option] for option in READING if values.get(option)}
    if "text_column" in values and "pipeline" in values:  # the notebook parses raw text
        reading["pipeline"] = values["pipeline"]
    match name, values[name]:
        case "corpus" | "gold_events", str(source) if source:
            return [srllib.read_corpus(source, **reading if name == "corpus" else {}).checksum]
        case "more_corpora", list(sources) if values.get("corpus"):
            first = srllib.read_corpus(values["corpus"], **reading)
            return [corpus.checksum for corpus in with_others(first, sources, **reading)]
        case "more_corpora" | "unmarked" | "unparsed", list(sources):
            return [srllib.read_corpus(source).checksum for source in sources]
        case "sweep", {"corpus": list(sources)}:
            return [srllib.read_corpus(source, **reading).checksum for source in sources]
        case "framenet", str(source) if source or "frames" in values:
            framenet = srllib.FrameNet(source)
            for split in values.get("splits", ["senseval"] if "frames" in values else []):
                framenet.split(split, values.get("frames", []))
            return [framenet.checksum]
    return []
