"""Putting together the files of a format that keeps its labels apart from its syntax."""

import os
import re
from collections import defaultdict
from typing import NamedTuple

from srllib.core.errors import Skipped, SrllibError
from srllib.corpus.file_names import NameIndex, listed
from srllib.io.layouts import pointers, registry
from srllib.io.layouts.columns import Block, read_blocks
from srllib.io.layouts.conllu import comments
from srllib.io.layouts.registry import POINTERS, PROPS, STANDOFF, SYNTAX, TREES, WORDS
from srllib.io.treebanks.files import CorpusFile

# The versions in which releases of OntoNotes have one document: x.v4_gold_conll, x.parse…
_VERSION = re.compile(r"\.((v\d+_)?(gold|auto)\w*_(skel|conll)|parse|mrg|(xml\.)?tree)(\.gz)?$")


class Document(NamedTuple):
    """A file of sentences, with the pointer lines or the other files that go with it."""

    file: CorpusFile
    instances: list[pointers.PointerLine]
    companions: tuple[CorpusFile, ...] = ()

    @property
    def labels(self) -> CorpusFile:
        """The file that holds the labels, unless pointers do."""
        return self.companion(STANDOFF) or self.file

    def companion(self, layout: str) -> CorpusFile | None:
        return next((file for file in self.companions if file.layout == layout), None)


def joined(
    files: list[CorpusFile], encoding: str, skipped: Skipped, notes: list[str]
) -> list[Document]:
    """A document for each file of sentences that has all that it needs."""
    by_layout = defaultdict(list)
    for file in files:
        by_layout[file.layout].append(file)
    standoff = _standoff_by_treebank(by_layout, encoding)
    instances, absent = _instances_by_trees(by_layout, encoding, skipped)
    only_trees = len(by_layout[TREES]) == len(files)
    found = []
    for file in files:
        if file.layout == PROPS:
            found.append(Document(file, [], _words_and_syntax(file, by_layout, notes)))
        elif file.name in standoff:
            found += [Document(file, [], (labels,)) for labels in standoff[file.name]]
        elif file.layout == TREES and (only_trees or file.name in instances):
            found.append(Document(file, instances.get(file.name, [])))
        elif file.layout in (*registry.COLUMN_LAYOUTS, registry.PLUS):
            found.append(Document(file, []))
    if not found and absent:
        problem = "the trees that these pointers name are absent"
        path, advice = by_layout[POINTERS][0].path, "Give the tree files too."
        raise SrllibError(problem, file=path, value=absent[0], advice=advice)
    if not found:
        problem, advice = "this is only a part of a corpus", "Give its pointers or .props file too."
        raise SrllibError(problem, file=files[0].path, advice=advice)
    used = {file.name for document in found for file in (document.file, *document.companions)}
    unused = [f for f in files if f.name not in used and f.layout != POINTERS and not _is_sample(f)]
    if absent:
        notes.append(f"Left out the pointers into {listed(absent)}: no such trees were given.")
    if unused:
        notes.append(f"Left out {listed(f.name for f in unused)}: no labels go with them.")
    return _best_versions(found, encoding, notes)


def sentence_blocks(file: CorpusFile, encoding: str) -> dict[str, Block]:
    """The sentences of a CoNLL-U file, by their `sent_id` or else their ordinal."""
    blocks: dict[str, Block] = {}
    for block in read_blocks(file.path, encoding):
        if block[-1][1][0] != "#":
            name = comments(block).get("sent_id", str(len(blocks) + 1))
            blocks[name if name not in blocks else f"{name} ({len(blocks) + 1})"] = block
    return blocks


def _best_versions(documents: list[Document], encoding: str, notes: list[str]) -> list[Document]:
    """One version of each document in a folder: gold, then with words, then in columns."""

    def rank(file: CorpusFile) -> tuple[bool, ...]:
        version = file.name.removeprefix(_VERSION.sub("", file.name))
        return "auto" in version, "skel" in version, "_" not in version

    def lengths(file: CorpusFile) -> list[int]:
        rows = (sum(line[0] != "#" for _, line in b) for b in read_blocks(file.path, encoding))
        return list(filter(None, rows))

    best: dict[str, CorpusFile] = {}
    read_from: dict[str, str] = {}
    versions = (each.file for each in documents if _VERSION.search(each.file.name))
    for file in sorted(versions, key=rank):
        if (kept := best.setdefault(_VERSION.sub("", file.name), file)) != file:
            read_from[file.name] = kept.name
            # Putting the words back into a skeleton may have gone wrong.
            is_filled = kept.path.name == file.path.name.replace("_skel", "_conll")
            if is_filled and lengths(kept) != lengths(file):
                problem = "the words don't line up with their skeleton"
                advice = "Put the words back into the skeleton again, or give only one of the two."
                raise SrllibError(problem, file=kept.path, value=file.name, advice=advice)
    if read_from:
        left_out, read = listed(read_from), listed(dict.fromkeys(read_from.values()))
        notes.append(f"Left out {left_out}: the same sentences are read once, from {read}.")
    return [document for document in documents if document.file.name not in read_from]


def _is_sample(file: CorpusFile) -> bool:
    # The sample has all of PropBank, but the trees of only its first files.
    return file.origin == "wsj-sample"


def _instances_by_trees(
    by_layout: dict[str, list[CorpusFile]], encoding: str, skipped: Skipped
) -> tuple[dict[str, list[pointers.PointerLine]], list[str]]:
    """The pointer lines for each file of trees, and the tree files that are named but absent."""
    index = NameIndex(file.name for file in by_layout[TREES])
    instances = defaultdict(list)
    absent: dict[str, None] = {}
    first_file: dict[tuple[str, ...], CorpusFile] = {}
    for file in by_layout[POINTERS]:
        for name, lines in pointers.read_instances(file.path, encoding).items():
            matches = index.matches(name)
            if len(matches) > 1:
                raise lines[0].refuse(f"{listed(matches)} could be meant; give only one", name)
            for line in lines:
                if not pointers.is_instance(line.text):
                    skipped.add(line.refuse("expected a PropBank instance", line.text))
                elif not matches:
                    absent |= {} if _is_sample(file) else {name: None}
                else:
                    first = first_file.setdefault((*matches, *line.text.split()[1:3]), file)
                    if first is not file:
                        problem = f"the same proposition is in {first.name}"
                        advice = "Give only one version, or its arguments would count twice."
                        raise SrllibError(problem, file=file.path, line=line.line, advice=advice)
                    instances[matches[0]].append(line)
    return instances, list(absent)


def _words_and_syntax(
    props: CorpusFile, by_layout: dict[str, list[CorpusFile]], notes: list[str]
) -> tuple[CorpusFile, ...]:
    """The files of CoNLL-2005 that go with a .props file. Gold trees go before a parser's."""

    def section(file: CorpusFile) -> str:
        return registry.CONLL_2005_PART.sub("", file.path.name.removesuffix(".gz"))

    def nearest(layout: str) -> list[CorpusFile]:
        def preference(file: CorpusFile) -> tuple[int, bool, str]:
            shared = os.path.commonprefix([file.path.parent.parts, props.path.parent.parts])
            return -len(shared), bool(re.search(r"synt\.c", file.path.name)), file.name

        files = (file for file in by_layout[layout] if section(file) == section(props))
        return sorted(files, key=preference)[:1]

    syntax, words = nearest(SYNTAX), nearest(WORDS)
    if not syntax:
        problem = "this is CoNLL-2005's file of labels, and the parse is missing"
        advice = "Give the .synt.cha and .words files of the same name too, or their folder."
        raise SrllibError(problem, file=props.path, advice=advice)
    note = "Some .props files have no .words file, and are read without their words."
    if not words and note not in notes:
        notes.append(note)
    return (*words, *syntax)


def _standoff_by_treebank(
    by_layout: dict[str, list[CorpusFile]], encoding: str
) -> dict[str, list[CorpusFile]]:
    """Match each file of Universal Propositions 2 to its treebank: by name, or by sentence IDs."""
    found = defaultdict(list)
    for file in by_layout[STANDOFF]:
        name = re.sub(r"-up-(.*)\.conllup.*", r"-ud-\1.conllu", file.path.name)
        treebanks = by_layout[registry.CONLLU]
        treebanks = [each for each in treebanks if each.path.name.startswith(name)] or treebanks
        if len(treebanks) > 1:
            wanted = sentence_blocks(file, encoding).keys()
            treebanks = [t for t in treebanks if wanted <= sentence_blocks(t, encoding).keys()]
        if len(treebanks) != 1:
            problem = "this is Universal Propositions 2.0, which has no words or syntax of its own"
            advice = "Give with it the one .conllu file of the treebank that it annotates."
            raise SrllibError(problem, file=file.path, advice=advice)
        found[treebanks[0].name].append(file)
    return found
