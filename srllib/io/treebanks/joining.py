"""From a corpus's files to its documents: trees with their pointers, and one version of each."""

import re
from collections import defaultdict

from srllib.core.errors import Skipped, SrllibError
from srllib.core.plugins import LAYOUTS
from srllib.corpus.file_names import NameIndex, listed
from srllib.io.layouts import pointers
from srllib.io.layouts.registry import COLUMN_LAYOUTS, FOREIGN, POINTERS, TREES
from srllib.io.treebanks.documents import ColumnDocument, Document, TreeDocument
from srllib.io.treebanks.files import CorpusFile

# The versions in which releases of OntoNotes have one document: x.v4_gold_conll, x.parse…
_VERSION = re.compile(r"\.((v\d+_)?(gold|auto)\w*_(skel|conll)|parse|mrg|(xml\.)?tree)(\.gz)?$")


def joined(
    files: list[CorpusFile], encoding: str, skipped: Skipped, notes: list[str]
) -> list[Document]:
    """A document for each file of sentences that has all that it needs, in the files' order."""
    plugged_in = defaultdict(list)
    for name in sorted({file.layout for file in files if file.layout in LAYOUTS}):
        for document in LAYOUTS[name].documents(files, encoding, notes):
            plugged_in[document.file.name].append(document)
    files = [file for file in files if file.layout != FOREIGN]
    instances, absent = _instances_by_trees(files, encoding, skipped)
    only_trees = all(file.layout == TREES for file in files)
    found: list[Document] = []
    for file in files:
        if file.name in plugged_in:
            found += plugged_in[file.name]
        elif file.layout in COLUMN_LAYOUTS:
            found.append(ColumnDocument(file, COLUMN_LAYOUTS[file.layout]))
        elif file.layout == TREES and (only_trees or file.name in instances):
            found.append(TreeDocument(file, instances.get(file.name, [])))
    if not found:
        advice = "Give the labels with the trees that they name, and check any --columns."
        problem, example = "this is only a part of a corpus", next(iter(absent), None)
        raise SrllibError(problem, file=files[0].path, value=example, advice=advice)
    if absent:
        notes.append(f"Left out the pointers into {listed(absent)}: no such trees were given.")
    used = {file.name for document in found for file in (document.file, *document.companions)}
    unused = [f for f in files if f.name not in used and f.layout != POINTERS and not _is_sample(f)]
    if unused:
        notes.append(f"Left out {listed(f.name for f in unused)}: no labels go with them.")
    return _best_versions(found, notes)


def _best_versions(documents: list[Document], notes: list[str]) -> list[Document]:
    """One version of each document in a folder: gold, then with words, then in columns."""

    def rank(file: CorpusFile) -> tuple[bool, ...]:
        version = file.name.removeprefix(_VERSION.sub("", file.name))
        return "auto" in version, "skel" in version, "_" not in version

    best: dict[str, CorpusFile] = {}
    read_from: dict[str, str] = {}
    versions = (each.file for each in documents if _VERSION.search(each.file.name))
    for file in sorted(versions, key=rank):
        if (kept := best.setdefault(_VERSION.sub("", file.name), file)) != file:
            read_from[file.name] = kept.name
    if read_from:
        left_out, read = listed(read_from), listed(dict.fromkeys(read_from.values()))
        notes.append(f"Left out {left_out}: the same sentences are read once, from {read}.")
    return [document for document in documents if document.file.name not in read_from]


def _is_sample(file: CorpusFile) -> bool:
    # The sample has all of PropBank, but the trees of only its first files.
    return file.origin == "wsj-sample"


def _instances_by_trees(
    files: list[CorpusFile], encoding: str, skipped: Skipped
) -> tuple[dict[str, list[pointers.PointerLine]], list[str]]:
    """The pointer lines for each file of trees, and the tree files that are named but absent."""
    index = NameIndex(file.name for file in files if file.layout == TREES)
    instances = defaultdict(list)
    absent: dict[str, None] = {}
    first_file: dict[tuple[str, ...], CorpusFile] = {}
    for file in (file for file in files if file.layout == POINTERS):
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
