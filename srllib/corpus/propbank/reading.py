"""Reading the sentences of corpus files, whatever their layout."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from srllib.core.errors import Skipped, SrllibError
from srllib.corpus.propbank.finding import CorpusFile, NameIndex, listed
from srllib.corpus.propbank.layouts import pointers
from srllib.corpus.propbank.layouts.columns import read_blocks
from srllib.corpus.propbank.layouts.detection import COLUMN_LAYOUTS, POINTERS, TREES
from srllib.corpus.propbank.sentences import Sentence


class Document(NamedTuple):
    """A file of sentences and, for a file of trees, the pointer lines that go with it."""

    file: CorpusFile
    instances: list[pointers.Instance]


def documents(
    files: list[CorpusFile], encoding: str, skipped: Skipped, notes: list[str]
) -> list[Document]:
    """Join the pointer files with their trees."""
    trees = {file.name: file for file in files if file.layout == TREES}
    index, instances = NameIndex(trees), defaultdict(list)
    for file in (file for file in files if file.layout == POINTERS):
        absent: dict[str, None] = {}
        for name, lines in pointers.read_instances(file.path, encoding).items():
            matches = index.matches(name)
            if len(matches) > 1:
                raise lines[0].refuse(f"{listed(matches)} could be meant; give only one", name)
            for line in lines:
                if not pointers.is_instance(line.text):
                    skipped.add(line.refuse("expected a PropBank instance", line.text))
                elif matches:
                    instances[matches[0]].append(line)
                else:
                    absent[name] = None
        if not instances:
            problem, name = "the trees that these pointers name are absent", next(iter(absent), "")
            advice = "Give the tree files too."
            raise SrllibError(problem, file=file.path, value=name, advice=advice)
        # The sample has all of PropBank, but the trees of only its first files.
        if absent and file.origin != "wsj-sample":
            notes.append(f"Left out the pointers into {listed(absent)}: no such trees were given.")
    bare = [name for name in trees if name not in instances]
    if len(bare) == len(files):
        advice = "Give the PropBank pointer file too."
        raise SrllibError("these trees have no roles", file=trees[bare[0]].path, advice=advice)
    if bare and trees[bare[0]].origin != "wsj-sample":
        notes.append(f"Left out {listed(bare)}: trees that no pointer names.")
    return [
        Document(file, instances.get(file.name, []))
        for file in files
        if file.layout in COLUMN_LAYOUTS or file.name in instances
    ]


def read_sentences(
    document: Document, encoding: str, skipped: Skipped
) -> Iterator[tuple[int, Sentence]]:
    """Each sound sentence, with its ordinal in the file."""
    if document.file.layout == TREES:
        yield from _read_trees(document, encoding, skipped)
        return
    layout, number = COLUMN_LAYOUTS[document.file.layout], 0
    for block in read_blocks(document.file.path, encoding):
        try:
            sentence = layout.read(block)
        except SrllibError as error:
            number += 1
            skipped.add(error.at(document.file.path))
        else:
            if sentence:
                number += 1
                yield number, sentence


def _read_trees(
    document: Document, encoding: str, skipped: Skipped
) -> Iterator[tuple[int, Sentence]]:
    by_tree = defaultdict(list)
    for instance in document.instances:
        by_tree[int(instance.text.split()[1])].append(instance)
    for index, (line, text) in enumerate(pointers.read_trees(document.file.path, encoding)):
        try:
            sentence = pointers.annotate(text, by_tree.pop(index, []))
        except SrllibError as error:
            skipped.add(error.at(document.file.path, line))
        else:
            yield index + 1, sentence
    for index, (instance, *_) in by_tree.items():
        skipped.add(instance.refuse(f"{document.file.name} has no such tree", index))
