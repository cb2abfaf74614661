"""A document: a file of sentences with the files that go with it, and the way to read them.

A package adds a layout as the plugin `layout.NAME`, a module with two functions:

- `recognises(path, encoding, lines)` says whether a file with these first lines is in it.
- `documents(files, encoding, notes)` makes a `Document` of its own files among a corpus's.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from srllib.core.errors import Skipped, SrllibError
from srllib.corpus.sentences import Sentence
from srllib.io.layouts import pointers
from srllib.io.layouts.columns import ColumnLayout, read_blocks, split_fields
from srllib.io.treebanks.files import CorpusFile

# For each sentence of a file, its first line and a function that reads it.
Readers = Iterator[tuple[int, Callable[[], Sentence | None]]]

# So many bad sentences, when they are most of a file, are no accident.
FOREIGN_SENTENCES = 10


@dataclass
class Document(ABC):
    """`file` names the sentences in results, and `companions` hold the rest of their annotation."""

    file: CorpusFile
    companions: tuple[CorpusFile, ...] = field(default=(), kw_only=True)

    @abstractmethod
    def readers(self, encoding: str, skipped: Skipped) -> Readers:
        """A reader for each sentence. Labels that belong to none go to `skipped`."""

    @property
    def labels(self) -> CorpusFile:
        """The file that holds the labels, unless pointers do."""
        return self.file

    def fields(self, line: str) -> list[str]:
        """The cells of a line that holds labels."""
        return split_fields(line)


@dataclass
class ColumnDocument(Document):
    layout: ColumnLayout

    def readers(self, encoding: str, skipped: Skipped) -> Readers:
        for block in read_blocks(self.file.path, encoding):
            yield block[0][0], partial(self.layout.read, block)

    def fields(self, line: str) -> list[str]:
        return self.layout.fields(line)


@dataclass
class TreeDocument(Document):
    instances: list[pointers.PointerLine]

    def readers(self, encoding: str, skipped: Skipped) -> Readers:
        by_tree = pointers.instances_by_tree(self.instances)
        for index, (line, text) in enumerate(pointers.read_trees(self.file.path, encoding)):
            yield line, partial(pointers.annotate, text, by_tree.pop(index, []))
        for index, (instance, *_) in by_tree.items():
            skipped.add(instance.refuse(f"{self.file.name} has no such tree", index))


def read_sentences(
    document: Document, encoding: str, skip_bad: bool
) -> tuple[dict[int, Sentence], Skipped]:
    """The sound sentences by their ordinals in the file, and the bad ones that were left out."""
    file, bad, sound, number = document.file, Skipped(skip_bad), {}, 0
    for line, read in document.readers(encoding, bad):
        try:
            if sentence := read():
                number += 1
                sound[number] = sentence
        except SrllibError as error:
            number += 1
            bad.add(error.at(file.path, line))
    has_labels = any(sentence.predicates for sentence in sound.values())
    if bad.counts.total() <= max(len(sound), (FOREIGN_SENTENCES - 1) * has_labels):
        return sound, bad
    example = bad.examples[bad.counts.most_common(1)[0][0]]
    problem = f"most of its sentences are bad, so it is not in the layout {file.layout}"
    whole_file = Skipped(True if file.origin == "folder" else None)
    whole_file.add(SrllibError(problem, file=file.path, advice=f"For example: {example}"))
    return {}, whole_file
