"""Reading the sentences of corpus files, whatever their layout."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest

from srllib.core.errors import Skipped, SrllibError
from srllib.corpus.sentences import NO_WORD, Sentence
from srllib.io.layouts import pointers, registry
from srllib.io.layouts.columns import Block, ColumnLayout, read_blocks, split_fields
from srllib.io.layouts.conllu import ConllUPlus
from srllib.io.layouts.dependencies import token_rows
from srllib.io.treebanks.documents import Document, sentence_blocks
from srllib.io.treebanks.files import CorpusFile

# For each sentence of a file, its first line and a function that reads it.
Readers = Iterator[tuple[int, Callable[[], Sentence | None]]]

# So many bad sentences, when they are most of a file, are no accident.
FOREIGN_SENTENCES = 10


def read_sentences(
    document: Document, encoding: str, skip_bad: bool
) -> tuple[dict[int, Sentence], Skipped]:
    """The sound sentences by their ordinals in the file, and the bad ones that were left out."""
    bad = Skipped(skip_bad)
    sound = dict(_numbered(document, encoding, bad))
    has_labels = any(sentence.predicates for sentence in sound.values())
    if bad.counts.total() <= max(len(sound), (FOREIGN_SENTENCES - 1) * has_labels):
        return sound, bad
    example = bad.examples[bad.counts.most_common(1)[0][0]]
    problem = f"most of its sentences are bad, so it is not in the layout {document.file.layout}"
    whole_file = Skipped(True if document.file.origin == "folder" else None)
    whole_file.add(SrllibError(problem, file=document.file.path, advice=f"For example: {example}"))
    return {}, whole_file


def _numbered(
    document: Document, encoding: str, skipped: Skipped
) -> Iterator[tuple[int, Sentence]]:
    file, number = document.file, 0
    if file.layout == registry.TREES:
        readers = _tree_readers(document, encoding, skipped)
    elif file.layout == registry.PROPS:
        readers = _props_readers(document, encoding)
    elif standoff := document.companion(registry.STANDOFF):
        readers = _standoff_readers(file, standoff, encoding, skipped)
    else:
        read = registry.column_layout(file.layout, file.path, encoding).read
        readers = ((b[0][0], partial(read, b)) for b in read_blocks(file.path, encoding))
    for line, read_one in readers:
        try:
            sentence = read_one()
        except SrllibError as error:
            number += 1
            skipped.add(error.at(file.path, line))
        else:
            if sentence:
                number += 1
                yield number, sentence


def _tree_readers(document: Document, encoding: str, skipped: Skipped) -> Readers:
    by_tree = pointers.instances_by_tree(document.instances)
    for index, (line, text) in enumerate(pointers.read_trees(document.file.path, encoding)):
        yield line, partial(pointers.annotate, text, by_tree.pop(index, []))
    for index, (instance, *_) in by_tree.items():
        skipped.add(instance.refuse(f"{document.file.name} has no such tree", index))


def _props_readers(document: Document, encoding: str) -> Readers:
    """CoNLL-2005's files, side by side. Past a row too many or too few, nothing can be trusted."""
    files = [document.file, *document.companions]
    layout = registry.column_layout(registry.PROPS, document.file.path, encoding)
    no_word = [] if document.companion(registry.WORDS) else [NO_WORD]
    for blocks in zip_longest(*(read_blocks(file.path, encoding) for file in files), fillvalue=[]):
        lines = [number for number, _ in blocks[0]]
        for file, block in zip(files, blocks, strict=True):
            if len(block) != len(lines):
                problem = f"its rows don't line up with those of {file.name}"
                advice = "Give files with the same sentences and tokens."
                line = next(iter(lines), None)
                raise SrllibError(problem, file=document.file.path, line=line, advice=advice)
        rows = [
            split_fields(" ".join([labels, *no_word, *(text for _, text in others)]))
            for (_, labels), *others in zip(*blocks, strict=True)
        ]
        yield lines[0], partial(layout.sentence, lines, rows)


def _standoff_readers(
    treebank: CorpusFile, standoff: CorpusFile, encoding: str, skipped: Skipped
) -> Readers:
    syntax = registry.column_layout(treebank.layout, treebank.path, encoding)
    layout = registry.column_layout(standoff.layout, standoff.path, encoding)
    labels = sentence_blocks(standoff, encoding)
    for name, block in sentence_blocks(treebank, encoding).items():
        yield (
            block[0][0],
            partial(_annotated, syntax, block, layout, labels.pop(name, []), standoff),
        )
    for name, block in labels.items():
        problem, advice = f"{treebank.name} has no such sentence", "Give the matching treebank."
        skipped.add(SrllibError(problem, value=name, advice=advice).at(standoff.path, block[0][0]))


def _annotated(
    syntax: ColumnLayout, block: Block, layout: ColumnLayout, labels: Block, standoff: CorpusFile
) -> Sentence | None:
    sentence = syntax.read(block)
    if not (sentence and labels and isinstance(layout, ConllUPlus)):
        return sentence
    try:
        lines, rows = token_rows(*layout.rows(labels))
        if len(rows) != len(sentence.words):
            problem = (
                f"this sentence has {len(rows)} tokens, and {len(sentence.words)} in the treebank"
            )
            raise SrllibError(problem, advice="Give the release that it was made for (UD 2.9).")
        layout.check_widths(lines, rows)
        sentence.predicates.clear()
        layout.annotate(sentence, lines, rows)
    except SrllibError as error:
        raise error.at(standoff.path, labels[0][0]) from None
    return sentence
