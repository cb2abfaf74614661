"""`read_corpus`: from files to a cached `Corpus`."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from srllib.core.cache import cached, content_checksum
from srllib.core.errors import Skipped, SrllibError, as_list, check_choice, log
from srllib.core.files import StrPath
from srllib.core.parallel import run_tasks
from srllib.corpus.propbank.corpus import Corpus
from srllib.corpus.propbank.finding import find_files, with_layouts
from srllib.corpus.propbank.layouts.detection import FORMATS
from srllib.corpus.propbank.reading import Document, documents, read_sentences
from srllib.corpus.propbank.sentences import ROOT, Sentence
from srllib.corpus.propbank.voice import is_passive

_TOKEN_COLUMNS = {
    "word": "words",
    "lemma": "lemmas",
    "tag": "tags",
    "universal_tag": "universal_tags",
    "features": "features",
    "relation": "relations",
}
_BYTES_WORTH_A_PROCESS = 20_000_000


def read_corpus(
    *sources: StrPath | Iterable[StrPath],
    format: str | None = None,
    encoding: str = "utf-8",
    verb_tags: Sequence[str] = (),
    skip_bad: bool = False,
    jobs: int | None = None,
) -> Corpus:
    """Read files, folders and named corpora as one corpus of verbs and their arguments.

    `format` names the layout where the content leaves a doubt. `verb_tags` are the beginnings of
    the tags that count as verbs. With `skip_bad`, bad sentences are counted and left out.
    """
    if format:
        check_choice("format", format, FORMATS)
    paths = [path for source in sources for path in _as_paths(source)]
    if not paths:
        raise SrllibError("no corpus was given", advice="Give a path or a corpus's name.")
    prefixes = tuple(filter(None, (tag.rstrip("*") for tag in as_list(verb_tags))))
    repeats: list[str] = []
    files = find_files(paths, repeats)
    digest = content_checksum([file.path for file in files])
    name = " + ".join(os.path.basename(os.path.abspath(path)) for path in paths)

    def build() -> dict[str, Any]:
        notes: list[str] = []
        skipped = Skipped(skip_bad)
        known = with_layouts(files, format or None, encoding, notes)
        tasks = documents(known, encoding, skipped, notes)
        large = sum(file.path.stat().st_size for file in known) > _BYTES_WORTH_A_PROCESS
        tables = _Tables(prefixes)
        results = run_tasks(
            _read_document,
            tasks,
            (encoding, skip_bad),
            jobs=jobs if large else 1,
            label=f"Reading {name}",
        )
        for task, (sentences, bad) in zip(tasks, results, strict=True):
            skipped.update(bad)
            for number, sentence in sentences:
                tables.add(task.file.name, number, sentence)
        notes += skipped.report()
        tables.check(", ".join(map(str, paths)), notes)
        return {**tables.frames(), "notes": notes}

    key = [digest, [file[1:] for file in files], format, encoding, prefixes, skip_bad]
    parts = cached("corpora", key, build)
    for note in [*repeats, *parts.pop("notes")]:
        log.warning(note)
    if not parts["predicates"]["passive"].any():
        log.warning(f"{name} shows no passive verb: its tag set may have no rule for voice.")
    origin = {"files": files, "format": format or None, "encoding": encoding, "key": key}
    return Corpus(name, gold=parts["links"].pop("gold"), **parts, checksum=digest, origin=origin)


def _as_paths(source: StrPath | Iterable[StrPath]) -> list[StrPath]:
    paths = [source] if isinstance(source, str) or not isinstance(source, Iterable) else source
    if isinstance(paths, pd.DataFrame):
        raise SrllibError("expected paths, not a table", advice="Use Corpus.from_pandas.")
    return list(paths)


def _read_document(
    document: Document, encoding: str, skip_bad: bool
) -> tuple[list[tuple[int, Sentence]], Skipped]:
    skipped = Skipped(skip_bad)
    return list(read_sentences(document, encoding, skipped)), skipped


class _Tables:
    """Gathers sentences into the columns of a `Corpus`."""

    def __init__(self, verb_tags: tuple[str, ...]) -> None:
        self.verb_tags = verb_tags
        self.tokens: dict[str, list[str]] = {name: [] for name in _TOKEN_COLUMNS}
        self.heads: list[int] = []
        self.sentences: list[tuple[str, int, int]] = []
        self.predicates: list[tuple[int, int, str, bool]] = []
        self.links: list[tuple[int, int, str]] = []
        self.other_tags: Counter[str] = Counter()

    def add(self, file: str, number: int, sentence: Sentence) -> None:
        start = len(self.heads)
        for token, lemma, arguments in sentence.predicates:
            if self._is_verb(sentence.universal_tags[token], sentence.tags[token]):
                row = len(self.predicates)
                self.links += [(row, start + a.token, a.role) for a in arguments]
                passive = is_passive(sentence, token)
                self.predicates.append((len(self.sentences), start + token, lemma, passive))
        self.sentences.append((file, number, start))
        self.heads += [ROOT if head == ROOT else start + head for head in sentence.heads]
        for name, attribute in _TOKEN_COLUMNS.items():
            self.tokens[name] += getattr(sentence, attribute)

    def _is_verb(self, universal: str, tag: str) -> bool:
        if self.verb_tags:
            found = universal.startswith(self.verb_tags) or tag.startswith(self.verb_tags)
        else:
            found = tag.startswith(("V", "v")) if universal == "_" else universal == "VERB"
        if not found:
            self.other_tags[tag if universal == "_" else universal] += 1
        return found

    def check(self, source: str, notes: list[str]) -> None:
        if self.other_tags and not self.predicates:
            seen = " ".join(tag for tag, _ in self.other_tags.most_common())
            advice = "Name the tags of verbs with --verb-tags."
            problem = "no predicate is a verb; their tags are"
            raise SrllibError(problem, file=source, value=seen, advice=advice)
        if not self.links:
            advice = " ".join(
                [*notes, "Give a corpus in which predicates and arguments are marked."]
            )
            raise SrllibError("no verb has an argument", file=source, advice=advice)

    def frames(self) -> dict[str, pd.DataFrame]:
        frames = {
            "sentences": pd.DataFrame(self.sentences, columns=["file", "number", "start"]),
            "tokens": pd.DataFrame({**self.tokens, "head": np.array(self.heads)}),
            "predicates": pd.DataFrame(
                self.predicates, columns=["sentence", "token", "lemma", "passive"]
            ),
            "links": pd.DataFrame(self.links, columns=["predicate", "token", "gold"]),
        }
        return {
            name: frame.astype(dict.fromkeys(frame.select_dtypes("str"), "category"))
            for name, frame in frames.items()
        }
