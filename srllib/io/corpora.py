"""`read_corpus`: from files to a cached `Corpus`."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from srlextras.reading.texts import Texts
from srllib.core.cache import cached, content_checksum, source_checksum
from srllib.core.errors import SrllibError, as_list, check_choice, log
from srllib.core.outputs import identity
from srllib.core.streams import StrPath
from srllib.corpus.corpus import Corpus
from srllib.corpus.passage import DEFAULT_PIPELINE
from srllib.io.detector import is_annotated
from srllib.io.layouts.registry import FORMATS
from srllib.io.parsers.spacy_pipeline import pipeline_checksum
from srllib.io.treebanks.builder import Builder
from srllib.io.treebanks.files import CorpusFile, find_files

Source: TypeAlias = StrPath | pd.DataFrame
_SOURCES = [
    Path(__file__).parents[2] / name
    for name in ("srllib/corpus", "srllib/io", "srlextras/arguments")
]


def read_corpus(
    *sources: Source | Iterable[StrPath],
    format: str | None = None,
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
    """Read files, folders, named corpora and raw text as one corpus of verbs and their arguments.

    `format` names the layout where the content leaves a doubt. `verb_tags` are the beginnings of
    the tags that count as verbs. With `skip_bad`, bad sentences are counted and left out.

    `arguments` is "given" or "find"; by default they are found where the input marks none, by the
    shipped rules or by `argument_rules`. Text is read as `tag` reads it, and parsed by the spaCy
    `pipeline`. With `reparse`, so are the sentences of a treebank, whose arguments are then found
    unless `arguments` is "given".
    """
    if format:
        check_choice("format", format, FORMATS)
    if arguments:
        check_choice("source of arguments", arguments, ["given", "find"])
    inputs = [each for source in sources for each in _as_list(source)]
    if not inputs:
        raise SrllibError("no corpus was given", advice="Give a path or a corpus's name.")
    prefixes = tuple(filter(None, (tag.rstrip("*") for tag in as_list(verb_tags))))
    builder = Builder(
        format=format or None,
        encoding=encoding,
        verb_tags=prefixes,
        skip_bad=skip_bad,
        arguments=arguments or ("find" if reparse else None),
        rules=os.fspath(argument_rules) if argument_rules else None,
        reparse=reparse,
        pipeline=os.fspath(pipeline or DEFAULT_PIPELINE),
        jobs=jobs,
        scheduler=scheduler,
    )
    notes: list[str] = []
    files, treebanks, texts = _sorted_inputs(inputs, builder, notes)
    passages = []
    if texts:
        reader = Texts(texts, text_column or None, split or None, tokenized, encoding, skip_bad)
        passages = list(reader.passages(builder.pipeline))
        names = {os.fspath(file.path): file.name for file in files}
        for passage in passages:
            passage.file = names.get(passage.file, passage.file) or "table"
    elif (
        text_column or split or tokenized or (builder.pipeline != DEFAULT_PIPELINE and not reparse)
    ):
        notes.append("The input has trees already, so the options for text are not used.")
    text = json.dumps([(p.file, p.text, p.is_sentence, p.tokens) for p in passages])
    text_digest = hashlib.sha256(text.encode()).hexdigest()
    digest = content_checksum([file.path for file in files]) if files else text_digest
    labels = ["table" if isinstance(each, pd.DataFrame) else os.fspath(each) for each in inputs]
    name = " + ".join(os.path.basename(os.path.abspath(label)) for label in labels)

    def build() -> dict[str, Any]:
        return builder.run(treebanks, passages, name, ", ".join(labels))

    key = {
        "content": [digest, text_digest, [file[1:] for file in treebanks]],
        "settings": [format, encoding, prefixes, skip_bad, builder.arguments, reparse],
        "rules": builder.rules and [builder.rules, builder.rule_table(builder.rules).rules],
        "parser": pipeline_checksum(builder.pipeline) if texts or reparse else None,
        "code": source_checksum(*_SOURCES),
    }
    parts = cached("corpora", key, build)
    short_name = name if len(labels) < 4 else f"{name.partition(' + ')[0]} + …"
    for note in [*notes, *parts.pop("notes")]:
        log.warning(f"{short_name}: {note}")
    if not parts["predicates"]["passive"].any():
        log.warning(f"{name} shows no passive verb: its tag set may have no rule for voice.")
    origin = {"files": files, "format": builder.format, "encoding": encoding, "reparsed": reparse}
    origin |= {"found": parts.pop("found"), "checksum": digest}
    return Corpus(name, gold=parts["links"].pop("gold"), **parts, checksum=digest, origin=origin)


def _as_list(source: Source | Iterable[StrPath]) -> list[Source]:
    is_one = isinstance(source, str | pd.DataFrame) or not isinstance(source, Iterable)
    return [source] if is_one else list(source)  # type: ignore[list-item, arg-type]


def _sorted_inputs(
    inputs: list[Source], builder: Builder, notes: list[str]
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
        found = find_files([source], notes)
        new = []
        for file in found:
            if files.setdefault(identity(file.path), file) is file:
                new.append(file)
            else:
                notes.append(f"{file.name} was given twice, and is read once.")
        is_declared = builder.format or builder.arguments == "given"
        if is_declared or any(is_annotated(file.path, builder.encoding) for file in found):
            treebanks += new
        else:
            is_whole_folder = os.path.isdir(source) and new == found
            texts += [source] if is_whole_folder else [file.path for file in new]
    return list(files.values()), treebanks, texts
