"""A corpus's own files again, with the induced roles in them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import pandas as pd

from srlextras.formats.marks import ROLES_MARK
from srlextras.output_checks import check_outputs
from srllib.core.cache import checksum
from srllib.core.errors import Skipped, SrllibError
from srllib.core.outputs import write_text
from srllib.core.streams import StrPath
from srllib.corpus.corpus import Corpus
from srllib.corpus.sentences import ROOT, Cell
from srllib.io.layouts import registry
from srllib.io.layouts.columns import split_fields
from srllib.io.layouts.conllu import MISC, VERB_MARK
from srllib.io.layouts.detection import is_annotated
from srllib.io.layouts.pointers import instances_by_tree
from srllib.io.opener import read_lines
from srllib.io.treebanks.documents import Document, TreeDocument, read_sentences
from srllib.io.treebanks.files import with_layouts
from srllib.io.treebanks.joining import joined

Edits = dict[int, list[tuple[Cell, str]]]

# A role's name must not hold what parts the cells, the roles or the brackets of a layout.
_SEPARATORS = re.compile(r"[\s|,=()*]")


def write_back(corpus: Corpus, roles: Iterable[str], path: StrPath) -> None:
    """Write the corpus's files, one after another, with each argument's label replaced.

    Everything else stays as it was, including the labels that the protocol leaves out. Arguments
    that were found have no label to replace: they are written as CoNLL-U, in their verb's MISC.
    """
    origin = corpus.origin
    check_outputs([path], [file.path for file in origin.get("files", [])])
    names = [_SEPARATORS.sub("_", str(role)) for role in pd.Series(roles).tolist()]
    if origin.get("found"):
        has_own_tokens = origin["files"] and not origin.get("reparsed")
        read = _read_again(corpus) if has_own_tokens else []
        texts, encoding = _marked_files(corpus, read, names), "utf-8"
    else:
        texts, encoding = _relabelled_files(corpus, _read_again(corpus), names), origin["encoding"]
    with write_text(path, encoding) as output:
        line = "\n"
        for lines in texts:
            if line.strip():  # the previous file's last sentence needs closing
                output.write("\n" if line.endswith("\n") else "\n\n")
            for line in lines:
                output.write(line)


def _read_again(corpus: Corpus) -> list[Document]:
    """The corpus's documents. Plain text has none."""
    files = corpus.origin.get("files", [])
    sources = [file.path for file in files]
    are_there = sources and all(map(Path.is_file, sources))
    if not are_there or checksum(sources) != corpus.origin["checksum"]:
        advice = "Read the corpus from its files again."
        raise SrllibError("the corpus's files are gone or have changed", advice=advice)
    layout, encoding = corpus.origin["format"], corpus.origin["encoding"]
    if not (files := [file for file in files if layout or is_annotated(file.path, encoding)]):
        return []
    files = with_layouts(files, layout, encoding, [])
    return joined(files, encoding, Skipped(skip_bad=True), [])


def _relabelled_files(
    corpus: Corpus, read: list[Document], roles: list[str]
) -> Iterator[Iterator[str]]:
    """The lines of each file that holds labels."""
    encoding, edits = corpus.origin["encoding"], _edits(corpus, read, roles)
    own = {each.labels.path: (each.labels.layout, each.fields) for each in read}
    # The other files with edits are those of pointers.
    labelled = dict.fromkeys(edits, (registry.POINTERS, split_fields)) | own
    layouts = {labelled[path][0] for path in edits}
    if len(layouts) > 1:
        problem, advice = "one file cannot hold several layouts", "Write back one layout at a time."
        raise SrllibError(problem, value=", ".join(sorted(layouts)), advice=advice)
    for path in (file.path for file in corpus.origin["files"] if file.path in labelled):
        layout, split = labelled[path]
        if layout in layouts:
            lines, by_line = read_lines(path, encoding, keep_ends=True), edits[path]
            yield (_edited(line, split, by_line.get(number, [])) for number, line in lines)


def _edits(corpus: Corpus, read: list[Document], roles: list[str]) -> dict[StrPath, Edits]:
    """The new labels, by file and line."""
    waiting = defaultdict(list)
    keys = corpus.arguments[["file", "sentence", "predicate", "argument"]]
    for key, role in zip(keys.itertuples(index=False, name=None), roles, strict=True):
        waiting[key].append(role)
    edits: dict[StrPath, Edits] = defaultdict(lambda: defaultdict(list))
    encoding = corpus.origin["encoding"]
    for document in read:
        instances = (
            instances_by_tree(document.instances) if isinstance(document, TreeDocument) else {}
        )
        for number, sentence in read_sentences(document, encoding, skip_bad=True)[0].items():
            for i, (verb, _, arguments) in enumerate(sentence.predicates):
                path = instances[number - 1][i].file if instances else document.labels.path
                for token, _, cell, repeats in arguments:
                    if new := waiting.get((document.file.name, number, verb + 1, token + 1)):
                        role = new.pop(0)
                        for place in (cell, *repeats):
                            edits[path][place.line].append((place, role))
    return edits


def _edited(line: str, split: Callable[[str], list[str]], edits: list[tuple[Cell, str]]) -> str:
    if not edits:
        return line
    starts, position = [], 0
    for field in split(line.strip(" \t\r\n")):
        starts.append(line.index(field, position))
        position = starts[-1] + len(field)
    for cell, role in sorted(edits, reverse=True):
        start = starts[cell.field]
        line = line[: start + cell.start] + role + line[start + cell.end :]
    return line


def _marked_files(
    corpus: Corpus, read: list[Document], roles: list[str]
) -> Iterator[Iterator[str]]:
    """The lines of each file as CoNLL-U: its own, if that is its layout."""
    listed = defaultdict(list)
    links = zip(corpus.links["predicate"], corpus.arguments["argument"], roles, strict=True)
    for predicate, argument, role in links:
        listed[predicate].append(f"{argument}:{role}")
    marks = defaultdict(list)
    for row, (token, lemma) in enumerate(corpus.predicates[["token", "lemma"]].to_numpy()):
        marks[token].append(VERB_MARK + re.sub(r"[\t\r\n|]", "_", lemma))
        marks[token] += [ROLES_MARK + ",".join(listed[row])] if row in listed else []
    treebanks = {d.file.name: d for d in read if d.file.layout == registry.CONLLU}
    ends = corpus.sentences["start"].shift(-1, fill_value=len(corpus.tokens))
    for name, sentences in corpus.sentences.assign(end=ends).groupby("file", sort=False):
        if name in treebanks:
            yield _marked_lines(treebanks[str(name)], corpus.origin["encoding"], sentences, marks)
        else:
            yield _new_lines(corpus.tokens, sentences, marks)


def _marked_lines(
    document: Document, encoding: str, sentences: pd.DataFrame, marks: dict[int, list[str]]
) -> Iterator[str]:
    starts = dict(zip(sentences["number"], sentences["start"], strict=True))
    token_at = {
        line: token
        for number, sentence in read_sentences(document, encoding, skip_bad=True)[0].items()
        if number in starts
        for token, line in enumerate(sentence.lines, starts[number])
    }
    layout = registry.COLUMN_LAYOUTS[registry.CONLLU]
    line = ""
    for number, line in read_lines(document.file.path, encoding):
        if (line := line.strip(" \t")) and line[0] != "#":
            row = [cell or "_" for cell in layout.fields(line)] + ["_"] * (MISC + 1)
            kept = [m for m in row[MISC].split("|") if not m.startswith((VERB_MARK, ROLES_MARK))]
            misc = [m for m in kept if m != "_"] + marks.get(token_at.get(number, -1), [])
            line = "\t".join([*row[:MISC], "|".join(misc) or "_"])
        yield line + "\n"
    if line:
        yield "\n"


def _new_lines(
    tokens: pd.DataFrame, sentences: pd.DataFrame, marks: dict[int, list[str]]
) -> Iterator[str]:
    offset = sentences["start"].iloc[0]
    tokens = tokens.iloc[offset : sentences["end"].iloc[-1]]
    columns = ["word", "lemma", "universal_tag", "tag", "features", "relation"]
    rows = [[" ".join(cell.split()) or "_" for cell in row] for row in tokens[columns].to_numpy()]
    heads, spaces = tokens["head"].tolist(), tokens["space_after"].tolist()
    for file, number, start, end in sentences[["file", "number", "start", "end"]].to_numpy():
        places = range(start - offset, end - offset)
        text = "".join(rows[i][0] + " " * spaces[i] for i in places).strip()
        yield f"# sent_id = {'_'.join(file.split())}-{number}\n# text = {text}\n"
        for identifier, i in enumerate(places, 1):
            head = 0 if heads[i] == ROOT else heads[i] - start + 1
            misc = ["SpaceAfter=No"] * (not spaces[i]) + marks.get(i + offset, [])
            cells = [identifier, *rows[i][:-1], head, rows[i][-1], "_", "|".join(misc) or "_"]
            yield "\t".join(map(str, cells)) + "\n"
        yield "\n"
