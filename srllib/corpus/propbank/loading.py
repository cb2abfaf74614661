"""`read_corpus`: from files to a cached `Corpus`."""

import hashlib
import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from srllib.core.cache import cached, content_checksum
from srllib.core.errors import Skipped, SrllibError, as_list, check_choice, log
from srllib.core.files import StrPath, identity
from srllib.core.parallel import run_tasks
from srllib.corpus.propbank.arguments import parsing, schemes
from srllib.corpus.propbank.arguments.rule_table import SHIPPED, read_rules
from srllib.corpus.propbank.assembly import Assembly, Frame, moved, retokenised
from srllib.corpus.propbank.corpus import Corpus
from srllib.corpus.propbank.finding import CorpusFile, find_files, is_corpus, listed, with_layouts
from srllib.corpus.propbank.layouts.detection import CONLLU, FORMATS
from srllib.corpus.propbank.reading import Document, documents, read_sentences
from srllib.corpus.propbank.sentences import NO_WORD, ROOT, Sentence
from srllib.corpus.text.passage import Passage
from srllib.corpus.text.spacy_parser import DEFAULT_PIPELINE, pipeline_title
from srllib.corpus.text.texts import Texts

Source = StrPath | pd.DataFrame

_BYTES_WORTH_A_PROCESS = 20_000_000
_TEXT = "text"
_EMPTY_RELATIONS = {"_", "-", "root", "dep", "p", "punct"}
# For each scheme of relations, its table of rules and what the user is told of it.
_RULES = {
    schemes.UD: ("ud", "the rules for UD"),
    schemes.CLEAR: ("ud", "the rules for UD, to which spaCy's English relations were converted"),
    schemes.TIGER: ("ud", "the rules for UD, to which TIGER's relations were converted"),
    schemes.PENN: ("penn", "the rules for Penn-style dependencies"),
    schemes.UNKNOWN: ("any", "taking every dependent"),
}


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
    `pipeline`. With `reparse`, so are the sentences of a treebank.
    """
    if format:
        check_choice("format", format, FORMATS)
    if arguments:
        check_choice("source of arguments", arguments, ["find"] if reparse else ["given", "find"])
    inputs = [each for source in sources for each in _as_list(source)]
    if not inputs:
        raise SrllibError("no corpus was given", advice="Give a path or a corpus's name.")
    prefixes = tuple(filter(None, (tag.rstrip("*") for tag in as_list(verb_tags))))
    job = _Job(format or None, encoding, prefixes, skip_bad, "find" if reparse else arguments)
    job.rules, job.reparse = argument_rules and os.fspath(argument_rules), reparse
    job.pipeline, job.jobs, job.scheduler = os.fspath(pipeline or DEFAULT_PIPELINE), jobs, scheduler

    notes: list[str] = []
    files, treebanks, texts = _sorted_inputs(inputs, job, notes)
    passages = []
    if texts:
        reader = Texts(texts, text_column or None, split or None, tokenized, encoding, skip_bad)
        passages = list(reader.passages(job.pipeline))
        names = {os.fspath(file.path): file.name for file in files}
        for passage in passages:
            passage.file = names.get(passage.file, passage.file) or "table"
    elif text_column or split or tokenized or (pipeline and not reparse):
        notes.append("The input has trees already, so the options for text are not used.")
    text = json.dumps([(p.file, p.text, p.is_sentence, p.tokens) for p in passages])
    text_digest = hashlib.sha256(text.encode()).hexdigest()
    digest = content_checksum([file.path for file in files]) if files else text_digest
    labels = ["table" if isinstance(each, pd.DataFrame) else os.fspath(each) for each in inputs]
    name = " + ".join(os.path.basename(os.path.abspath(label)) for label in labels)

    def build() -> dict[str, Any]:
        return job.run(treebanks, passages, name, ", ".join(labels))

    tables = [read_rules(choice).rules for choice in ([job.rules] if job.rules else SHIPPED)]
    parser = parsing.pipeline_key(job.pipeline) if texts or reparse else None
    key = [digest, [file[1:] for file in treebanks], format, encoding, prefixes, skip_bad]
    key += [job.arguments, job.rules, tables, reparse, parser, text_digest]
    parts = cached("corpora", key, build)
    for note in [*notes, *parts.pop("notes")]:
        log.warning(note)
    if not parts["predicates"]["passive"].any():
        log.warning(f"{name} shows no passive verb: its tag set may have no rule for voice.")
    origin = {"files": files, "format": job.format, "encoding": encoding, "reparsed": reparse}
    origin["found"] = parts.pop("found")
    return Corpus(name, gold=parts["links"].pop("gold"), **parts, checksum=digest, origin=origin)


def _as_list(source: Source | Iterable[StrPath]) -> list[Source]:
    is_one = isinstance(source, str | pd.DataFrame) or not isinstance(source, Iterable)
    return [source] if is_one else list(source)  # type: ignore[list-item, arg-type]


def _sorted_inputs(
    inputs: list[Source], job: "_Job", notes: list[str]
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
        is_declared = job.format or job.arguments == "given"
        if is_declared or any(is_corpus(file.path, job.encoding) for file in found):
            treebanks += new
        else:
            is_whole_folder = os.path.isdir(source) and new == found
            texts += [source] if is_whole_folder else [file.path for file in new]
    return list(files.values()), treebanks, texts


class _Part(NamedTuple):
    """The sentences of one file, by their ordinals in it."""

    name: str
    layout: str
    sentences: dict[int, Sentence]

    def marks_arguments(self) -> bool:
        return any(p.arguments for each in self.sentences.values() for p in each.predicates)

    def has_syntax(self) -> bool:
        longer = [each for each in self.sentences.values() if len(each.words) > 2]
        return not longer or any(
            head != ROOT and relation.lower() not in _EMPTY_RELATIONS
            for each in longer
            for head, relation in zip(each.heads, each.relations, strict=True)
        )


@dataclass
class _Job:
    """One call of `read_corpus` that the cache cannot answer."""

    format: str | None
    encoding: str
    verb_tags: tuple[str, ...]
    skip_bad: bool
    arguments: str | None
    rules: str | None = None
    reparse: bool = False
    pipeline: str = DEFAULT_PIPELINE
    jobs: int | None = None
    scheduler: str | None = None
    notes: list[str] = field(default_factory=list)

    def run(
        self, treebanks: list[CorpusFile], passages: list[Passage], name: str, source: str
    ) -> dict[str, Any]:
        parts = [*self._read(treebanks, name), *self._parse(passages)]
        assembly = Assembly(self.verb_tags)
        given = [list(map(assembly.given_frames, part.sentences.values())) for part in parts]
        if self.reparse:
            self._reparse(parts, given)
        if flat := [part.name for part in parts if not part.has_syntax()]:
            self.notes.append(
                f"There is no syntax in {listed(flat)}, and roles are induced from it."
            )
        text_scheme = schemes.scheme_of(
            s for part in parts if part.layout == _TEXT for s in part.sentences.values()
        )
        is_labelled = any(part.marks_arguments() for part in parts)
        found: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
        unused, converted = [], []
        for part, frames in zip(parts, given, strict=True):
            is_text, is_bare = part.layout == _TEXT, not part.marks_arguments()
            scheme = text_scheme if is_text else schemes.scheme_of(part.sentences.values())
            # A labelled corpus may well have a few files with no predicate in them.
            needs_finding = is_bare and (part.layout in (CONLLU, _TEXT) or not is_labelled)
            if self.arguments == "find" or (needs_finding and not self.arguments):
                found[scheme, is_text] += self._add_found(assembly, part, frames, scheme)
            else:
                self._add_given(assembly, part, frames, scheme)
                unused += [part.name] * is_bare
                converted += [part.name] * (scheme == schemes.CLEAR)
        if unused and is_labelled:
            self.notes.append(f"No argument is marked in {listed(unused)}; see --arguments find.")
        if converted:
            self.notes.append(f"Converted spaCy's English relations to UD in {listed(converted)}.")
        if self.rules and not found:
            self.notes.append("The input marks its arguments: the rules need --arguments find.")
        assembly.check(source, self.notes, bool(found))
        self.notes += [note for how in found.items() for note in self._found_notes(*how)]
        tables = {**assembly.tables(), "notes": self.notes, "found": bool(found)}
        if self.arguments == "find" and any(f.roles for part in given for s in part for f in s):
            tables["missed"] = pd.DataFrame(assembly.missed, columns=["lemma", "gold"], dtype="str")
        return tables

    def _read(self, files: list[CorpusFile], name: str) -> Iterator[_Part]:
        if not files:
            return
        skipped, remarks = Skipped(self.skip_bad), Counter[str]()
        known = with_layouts(files, self.format, self.encoding, self.notes)
        tasks = documents(known, self.encoding, skipped, self.notes)
        is_large = sum(file.path.stat().st_size for file in known) > _BYTES_WORTH_A_PROCESS
        shared, jobs = (self.encoding, self.skip_bad), self.jobs if is_large else 1
        results = run_tasks(_read_document, tasks, shared, jobs=jobs, label=f"Reading {name}")
        for task, (sentences, bad, more_remarks) in zip(tasks, results, strict=True):
            skipped.update(bad)
            remarks += more_remarks
            yield _Part(task.file.name, task.file.layout, sentences)
        self.notes += [*skipped.report(), *(f"{n:,} {remark}" for remark, n in remarks.items())]

    def _parse(self, passages: list[Passage]) -> list[_Part]:
        by_file = defaultdict(list)
        parsed = (
            parsing.parse(passages, self.pipeline, self.jobs, self.scheduler) if passages else []
        )
        for passage, sentences in zip(passages, parsed, strict=True):
            by_file[passage.file] += sentences
        return [_Part(name, _TEXT, dict(enumerate(each, 1))) for name, each in by_file.items()]

    def _reparse(self, parts: list[_Part], given: list[list[list[Frame]]]) -> None:
        """Put the pipeline's trees in place of the treebanks', and the gold frames on its words."""
        for index, (part, frames) in enumerate(zip(parts, given, strict=True)):
            old = list(part.sentences.values())
            if any(NO_WORD in sentence.words for sentence in old):
                raise SrllibError("there are no words to parse", file=part.name)
            if part.layout != _TEXT:
                passages = [Passage(_text_of(sentence), is_sentence=True) for sentence in old]
                parsed = parsing.parse(passages, self.pipeline, self.jobs, self.scheduler)
                new = [sentence for (sentence,) in parsed]
                frames[:] = map(retokenised, frames, old, new)
                parts[index] = _Part(part.name, _TEXT, dict(zip(part.sentences, new, strict=True)))

    def _add_given(
        self, assembly: Assembly, part: _Part, given: list[list[Frame]], scheme: str
    ) -> None:
        for (number, sentence), frames in zip(part.sentences.items(), given, strict=True):
            if scheme == schemes.CLEAR:
                marked = {token for frame in frames for token, _ in frame.roles}
                schemes.to_ud(sentence, scheme, staying=marked)
            assembly.add(part.name, number, sentence, frames)

    def _add_found(
        self, assembly: Assembly, part: _Part, given: list[list[Frame]], scheme: str
    ) -> Counter[str]:
        rules, counts = read_rules(self.rules or _RULES[scheme][0]), Counter[str]()
        for (number, sentence), gold in zip(part.sentences.items(), given, strict=True):
            if scheme in (schemes.CLEAR, schemes.TIGER):
                gold = moved(gold, schemes.to_ud(sentence, scheme))
            frames = assembly.found_frames(sentence, rules, gold)
            assembly.add(part.name, number, sentence, frames)
            for verb, _, roles in frames:
                is_form = sentence.lemmas[verb] == "_" or (part.layout == "trees" and not gold)
                counts.update(verbs=1, arguments=len(roles), forms=is_form)
        return counts

    def _found_notes(self, kind: tuple[str, bool], counts: Counter[str]) -> Iterator[str]:
        scheme, is_text = kind
        method = f"the rules of {os.path.basename(self.rules)}" if self.rules else _RULES[scheme][1]
        trees = f" in the parses of {pipeline_title(self.pipeline)}" * is_text
        sizes = f"{counts['arguments']:,} arguments of {counts['verbs']:,} verbs"
        yield f"Found {sizes}{trees}, by {method}."
        if scheme == schemes.UNKNOWN and not self.rules:
            yield (
                "The relations are of an unknown scheme (not UD, Penn-style, spaCy's English or "
                "TIGER), so no control or relative clause is followed. Give --argument-rules."
            )
        if counts["forms"] > counts["verbs"] / 2:
            yield "The verbs have no lemmas, so each form is a verb of its own."


def _text_of(sentence: Sentence) -> str:
    spaces = sentence.spaces or [True] * len(sentence.words)
    return "".join(w + " " * space for w, space in zip(sentence.words, spaces, strict=True)).strip()


def _read_document(
    document: Document, encoding: str, skip_bad: bool
) -> tuple[dict[int, Sentence], Skipped, Counter[str]]:
    skipped, remarks = Skipped(skip_bad), Counter[str]()
    return dict(read_sentences(document, encoding, skipped, remarks)), skipped, remarks
