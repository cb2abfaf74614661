"""`read_corpus`: from files to a cached `Corpus`."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from srllib.core.cache import cached, content_checksum, source_checksum
from srllib.core.errors import SrllibError, as_list, check_choice, log
from srllib.core.garbage import collecting_seldom
from srllib.core.outputs import identity
from srllib.core.plugins import PARTS
from srllib.core.streams import StrPath, plain_name
from srllib.corpus.corpus import Corpus
from srllib.corpus.frames import FrameSentence
from srllib.corpus.passage import DEFAULT_PIPELINE
from srllib.io.layouts.detection import is_annotated
from srllib.io.layouts.registry import FORMATS, NAMED, PLUGGED_IN
from srllib.io.treebanks.builder import Builder
from srllib.io.treebanks.files import CorpusFile, find_files

Source: TypeAlias = StrPath | pd.DataFrame | FrameSentence
_CODE = [Path(__file__).parents[1] / folder for folder in ("corpus", "io")]
_FRAMES = (".jsonl", ".ndjson")
# What spaCy's English relations have and UD lacks. Trees with these are converted to UD.
SPACY_RELATIONS = """
    acomp agent attr dative infmod intj meta nn npadvmod num oprd partmod pcomp pobj poss possessive
    preconj predet prep prt quantmod rcmod relcl tmod vmod
"""


@collecting_seldom()
def read_corpus(
    *sources: Source | Iterable[Source],
    format: str | None = None,
    columns: Sequence[str] = (),
    language: str | None = None,
    encoding: str = "utf-8",
    verb_tags: Sequence[str] = (),
    skip_bad: bool = False,
    jobs: int | None = None,
    arguments: str | None = None,
    argument_rules: StrPath | None = None,
    pipeline: str | None = None,
    reparse: bool = False,
    text_column: str | None = None,
    split: str | None = None,
    tokenized: bool = False,
    scheduler: str | None = None,
) -> Corpus:
    """Read files, folders, named corpora, frames and text as a corpus of verbs and their arguments.

    `format` names the layout where the content leaves a doubt, and `columns` those of a layout that
    we don't know. `language` replaces the guess from the words. `verb_tags` are the beginnings of
    the tags that count as verbs. With `skip_bad`, bad sentences are counted and left out.

    `arguments` is "given" or "find"; by default they are found where the input marks none, by the
    shipped rules or by `argument_rules`. Text is read as `tag` reads it, and parsed by the spaCy
    `pipeline`. With `reparse`, so are the sentences of a treebank, whose arguments are then found
    unless `arguments` is "given".
    """
    if format and columns:
        raise SrllibError("--format and --columns both name a layout", advice="Give only one.")
    if format:
        check_choice("format", format, FORMATS)
    if arguments:
        check_choice("source of arguments", arguments, ["given", "find"])
    inputs: list[Any] = [each for source in sources for each in _as_list(source)]
    if not inputs:
        raise SrllibError("no corpus was given", advice="Give a path or a corpus's name.")
    sentences = [each for each in inputs if isinstance(each, FrameSentence)]
    inputs = [each for each in inputs if not isinstance(each, FrameSentence)]
    labels = ["table" if isinstance(each, pd.DataFrame) else os.fspath(each) for each in inputs]
    labels += ["sentences"] if sentences else []
    name = " + ".join(os.path.basename(os.path.abspath(label)) for label in labels)
    names = tuple(as_list(columns or ()))
    format, pipeline = NAMED if names else format or None, os.fspath(pipeline or DEFAULT_PIPELINE)
    arguments = arguments or ("find" if reparse else None)
    notes: list[str] = []
    is_declared = bool(format) or arguments == "given"
    files, treebanks, texts = _sorted_inputs(inputs, is_declared, names, encoding, notes)
    if not (texts or sentences) and (
        text_column or split or tokenized or (pipeline != DEFAULT_PIPELINE and not reparse)
    ):
        notes.append("The input has trees already, so the options for text are not used.")

    prefixes = tuple(filter(None, (tag.rstrip("*") for tag in as_list(verb_tags))))
    settings = format, encoding, prefixes, skip_bad, arguments
    builder = Builder(", ".join(labels), treebanks, *settings, jobs)
    digest = content_checksum([file.path for file in files]) if files else ""
    content = [digest, [file[1:] for file in treebanks]]
    key = {"content": content, "settings": settings, "code": [source_checksum(*_CODE), PLUGGED_IN]}
    parts = {}
    if not (texts or sentences or reparse or language or argument_rules or arguments == "find"):
        parts = cached("corpora", key, lambda: _as_given(builder))
    if not parts:
        rules = os.fspath(argument_rules) if argument_rules else None
        finder = PARTS["finder"].CorpusFinder(
            builder, rules, reparse, language, pipeline, scheduler
        )
        finder.add_sentences(sentences)
        if texts:
            finder.add_texts(texts, files, text_column or None, split or None, tokenized)
        parts = finder.tables(key)
        text_digest = parts.pop("text_checksum")
        digest = digest or text_digest

    short_name = name if len(labels) < 4 else f"{name.partition(' + ')[0]} + …"
    notes += parts.pop("warnings")
    if not parts["predicates"]["passive"].any():
        notes.append("It shows no passive verb: its tag set may have no rule for voice.")
    parts["notes"] = [*parts.pop("routine"), *notes]
    for note in parts["notes"]:
        (log.warning if note in notes else log.info)(f"{short_name}: {note}")
    origin = {"files": files, "format": format, "encoding": encoding, "reparsed": reparse}
    origin |= {"found": parts.pop("found"), "checksum": digest}
    return Corpus(name, gold=parts["links"].pop("gold"), **parts, checksum=digest, origin=origin)


def _as_given(builder: Builder) -> dict[str, Any]:
    """The tables of the files as they stand, or nothing if they need the finder."""
    parts = builder.parts
    if builder.has_plugins:  # the finder's key covers their code
        return {}
    relations = set().union(*(s.relations for part in parts for s in part.sentences.values()))
    if relations & set(SPACY_RELATIONS.split()) or any(map(builder.needs_finding, parts)):
        return {}
    return builder.tables(parts)


def _as_list(source: Any) -> list[Any]:
    is_one = isinstance(source, str | pd.DataFrame) or not isinstance(source, Iterable)
    return [source] if is_one else list(source)


def _sorted_inputs(
    inputs: list[Any], is_declared: bool, columns: tuple[str, ...], encoding: str, notes: list[str]
) -> tuple[list[CorpusFile], list[CorpusFile], list[Any]]:
    """All the files, those of them that hold annotation, and the sources of raw text."""
    files: dict[object, CorpusFile] = {}
    treebanks: list[CorpusFile] = []
    texts: list[Any] = []
    for source in inputs:
        if isinstance(source, pd.DataFrame):
            if {"lemma", "deprel"} <= set(source):
                raise SrllibError("this is a table of arguments", advice="Use Corpus.from_pandas.")
            texts.append(source)
            continue
        found = [file._replace(columns=columns) for file in find_files(os.fspath(source))]
        new = []
        for file in found:
            if files.setdefault(identity(file.path), file) is file:
                new.append(file)
            else:
                notes.append(f"{file.name} was given twice, and is read once.")
        # Frames mark arguments too, but they are read with the texts, since they need a parse.
        in_columns = [file for file in found if not plain_name(file.path).endswith(_FRAMES)]
        if any(is_declared or is_annotated(file.path, encoding) for file in in_columns):
            treebanks += new
        else:
            is_whole_folder = os.path.isdir(source) and new == found
            texts += [source] if is_whole_folder else [file.path for file in new]
    return list(files.values()), treebanks, texts
