"""From a corpus's files to their sentences, and from sentences to the tables of a `Corpus`."""

import os
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from srllib.core.errors import Skipped, SrllibError
from srllib.core.parallel import run_tasks
from srllib.corpus.argument_table import with_categories
from srllib.corpus.file_names import listed
from srllib.corpus.sentences import ROOT, Sentence
from srllib.corpus.voice import is_passive
from srllib.io.layouts.registry import CONLLU, PLUGGED_IN
from srllib.io.treebanks.documents import read_sentences
from srllib.io.treebanks.files import CorpusFile, with_layouts
from srllib.io.treebanks.joining import joined
from srllib.io.treebanks.repeats import check_repeats

_BYTES_WORTH_A_PROCESS = 20_000_000
_EMPTY_RELATIONS = {"_", "-", "root", "dep", "p", "punct"}
_TOKEN_COLUMNS = {
    "word": "words",
    "lemma": "lemmas",
    "tag": "tags",
    "universal_tag": "universal_tags",
    "features": "features",
    "relation": "relations",
    "written": "written",
}


class Part(NamedTuple):
    """The sentences of one file, by their ordinals in it, and whether it marks any argument."""

    name: str
    layout: str
    sentences: dict[int, Sentence]
    is_marked: bool = False

    def has_syntax(self) -> bool:
        longer = [each for each in self.sentences.values() if len(each.words) > 2]
        return not longer or any(
            head != ROOT and relation.lower() not in _EMPTY_RELATIONS
            for each in longer
            for head, relation in zip(each.heads, each.relations, strict=True)
        )


@dataclass
class Builder:
    """The annotated files of a call of `read_corpus`, and the settings to read them with.

    The user is warned of `notes`. What the protocol does to any corpus is only `routine`.
    """

    source: str
    files: list[CorpusFile]
    format: str | None
    encoding: str
    verb_tags: tuple[str, ...]
    skip_bad: bool
    arguments: str | None
    jobs: int | None
    notes: list[str] = field(default_factory=list)
    routine: list[str] = field(default_factory=list)
    other_tags: Counter[str] = field(default_factory=Counter)
    has_plugins: bool = False

    @cached_property
    def parts(self) -> list[Part]:
        """The files' sentences. Predicates that are no verbs are left out, and counted by tag."""
        parts = self._read() if self.files else []
        for sentence in (each for part in parts for each in part.sentences.values()):
            others = [p for p in sentence.predicates if not self.is_verb(sentence, p.token)]
            for predicate in others:
                self.other_tags[_tag(sentence, predicate.token)] += 1
                sentence.predicates.remove(predicate)
        return parts

    @cached_property
    def is_labelled(self) -> bool:
        return any(part.is_marked for part in self.parts)

    def is_verb(self, sentence: Sentence, token: int) -> bool:
        universal, tag = sentence.universal_tags[token], sentence.tags[token]
        if self.verb_tags:
            return universal.startswith(self.verb_tags) or tag.startswith(self.verb_tags)
        return tag.startswith(("V", "v")) if universal == "_" else universal == "VERB"

    def needs_finding(self, part: Part) -> bool:
        """Whether a file's arguments are to be found from its trees."""
        if self.arguments:
            return self.arguments == "find"
        # A labelled corpus may well have a few files with no predicate in them.
        return not part.is_marked and (part.layout == CONLLU or not self.is_labelled)

    def tables(self, parts: list[Part], found: bool = False) -> dict[str, Any]:
        """The tables of these sentences. `found` says that rules have found arguments in them."""
        if flat := [part.name for part in parts if not part.has_syntax()]:
            self.notes.append(
                f"There is no syntax in {listed(flat)}, so the roles there mean little."
            )
        unmarked = [p.name for p in self.parts if not (p.is_marked or self.needs_finding(p))]
        if unmarked and self.is_labelled:
            note = f"No argument is marked in {listed(unmarked)}; see --arguments find."
            is_named = all(file.origin not in ("file", "folder") for file in self.files)
            (self.routine if is_named else self.notes).append(note)
        self._check_verbs([each for part in parts for each in part.sentences.values()], found)
        return _tables(parts) | {"warnings": self.notes, "routine": self.routine, "found": found}

    def _read(self) -> list[Part]:
        skipped, parts = Skipped(self.skip_bad), []
        files = with_layouts(self.files, self.format, self.encoding, self.notes)
        self.has_plugins = any(file.layout in PLUGGED_IN for file in files)
        documents = joined(files, self.encoding, skipped, self.notes)
        is_large = sum(file.path.stat().st_size for file in files) > _BYTES_WORTH_A_PROCESS
        shared, jobs = (self.encoding, self.skip_bad), self.jobs if is_large else 1
        label = f"Reading {os.path.basename(self.source)}"
        results = run_tasks(read_sentences, documents, shared, jobs=jobs, label=label)
        own_files, own_sentences, remarks = [], [], Counter[str]()
        for document, (sentences, bad) in zip(documents, results, strict=True):
            skipped.update(bad)
            self.has_plugins |= any(each.needs_plugin for each in sentences.values())
            remarks.update(remark for each in sentences.values() for remark in each.remarks)
            is_marked = any(p.arguments for each in sentences.values() for p in each.predicates)
            parts.append(Part(document.file.name, document.file.layout, sentences, is_marked))
            if document.file.origin in ("file", "folder"):
                own_files.append(document.labels)
                own_sentences.append(list(sentences.values()))
        check_repeats(own_files, own_sentences, self.notes)
        self.notes += [*skipped.report(), *(f"{n:,} {remark}" for remark, n in remarks.items())]
        return parts

    def _check_verbs(self, sentences: list[Sentence], found: bool) -> None:
        """Refuse a corpus with nothing to learn from, and note the predicates that are left out."""
        others = self.other_tags
        if (found or others) and not any(each.predicates for each in sentences):
            tags = others or Counter(_tag(s, i) for s in sentences for i in range(len(s.tags)))
            problem = f"no {'predicate' if others else 'word'} is a verb; their tags are"
            advice = "Name the tags of verbs with --verb-tags."
            seen = " ".join(tag for tag, _ in tags.most_common())
            raise SrllibError(problem, file=self.source, value=seen, advice=advice)
        if not any(predicate.arguments for each in sentences for predicate in each.predicates):
            advice = "Check its trees and the rules." if found else "Try --arguments find."
            advice = " ".join([*self.notes, advice])
            raise SrllibError("no verb has an argument", file=self.source, advice=advice)
        if others:
            kinds = ", ".join(f"{count:,} {tag}" for tag, count in others.most_common(5))
            self.routine.append(
                f"Left out {others.total():,} predicate(s) that are not tagged as verbs ({kinds}). "
                "--verb-tags names the tags that count."
            )


def _tag(sentence: Sentence, token: int) -> str:
    universal = sentence.universal_tags[token]
    return sentence.tags[token] if universal == "_" else universal


def _tables(parts: list[Part]) -> dict[str, pd.DataFrame]:
    sentences: list[tuple[str, int, int, str]] = []
    predicates: list[tuple[int, int, str, bool]] = []
    links: list[tuple[int, int, str]] = []
    tokens: dict[str, list[str]] = {name: [] for name in _TOKEN_COLUMNS}
    heads: list[int] = []
    spaces: list[bool] = []
    for part in parts:
        for number, sentence in part.sentences.items():
            start = len(heads)
            for verb, lemma, arguments in sentence.predicates:
                links += [(len(predicates), start + each.token, each.role) for each in arguments]
                predicates.append((len(sentences), start + verb, lemma, is_passive(sentence, verb)))
            sentences.append((part.name, number, start, sentence.sent_id))
            heads += [ROOT if head == ROOT else start + head for head in sentence.heads]
            spaces += sentence.spaces or [True] * len(sentence.heads)
            for name, attribute in _TOKEN_COLUMNS.items():
                tokens[name] += getattr(sentence, attribute) or sentence.words
    tables = {
        "sentences": pd.DataFrame(sentences, columns=["file", "number", "start", "sent_id"]),
        "tokens": pd.DataFrame(tokens).assign(head=np.array(heads), space_after=np.array(spaces)),
        "predicates": pd.DataFrame(predicates, columns=["sentence", "token", "lemma", "passive"]),
        "links": pd.DataFrame(links, columns=["predicate", "token", "gold"]),
    }
    return {name: with_categories(table) for name, table in tables.items()}
