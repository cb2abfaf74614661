"""FrameNet's XML (releases 1.5 and 1.7): a release as flat tables, or one file as sentences."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from lxml import etree

from srllib.core.cache import cached, content_checksum, source_checksum
from srllib.core.errors import SrllibError
from srllib.core.parallel import run_tasks
from srllib.corpus.frames import Element, Frame, FrameSentence
from srllib.io.frames import Builders
from srllib.io.opener import read_lines

NS = "{http://framenet.icsi.berkeley.edu}"

COLUMNS = {
    "roles": ["frame", "role", "coreness", "semantic_type"],
    "units": ["frame", "lu"],
    "relations": ["relation", "parent_frame", "parent_role", "frame", "role"],
    # `document` is empty for an exemplar. `sets` and `spans` count the rows that a row owns in
    # the next table.
    "sentences": ["document", "id", "text", "sets"],
    "sets": ["frame", "lu", "annotated", "spans"],
    "spans": ["role", "start", "end"],
}

Rows = dict[str, list[tuple[Any, ...]]]
# An annotation set of FrameNet: frame, lexical unit, whether it is annotated, and labelled spans.
AnnotationSet = tuple[str, str, bool, list[tuple[str, int, int]]]
# The label of a piece of a target.
TARGET = ""


def read_tables(folder: Path, jobs: int | None) -> tuple[dict[str, pd.DataFrame], str]:
    """The tables of `COLUMNS`, and the checksum of the files behind them."""
    parts = [sorted(folder.glob(f"{part}/*.xml"), key=str) for part in ("frame", "fulltext", "lu")]
    if not parts[0]:
        advice = "Give the folder that holds frame/, lu/ and fulltext/."
        raise SrllibError("no FrameNet frames here", file=folder, advice=advice)
    files = [*folder.glob("frRelation.xml"), *parts[0], *parts[1], *parts[2]]
    digest = content_checksum(files)

    def build() -> dict[str, pd.DataFrame]:
        batches = [files[start : start + 200] for start in range(0, len(files), 200)]
        results = list(run_tasks(_read_files, batches, jobs=jobs, label="Reading FrameNet"))
        return {
            name: pd.DataFrame([row for rows in results for row in rows[name]], columns=columns)
            for name, columns in COLUMNS.items()
        }

    key = [digest, [file.name for file in files], source_checksum(__file__)]
    return cached("framenet", key, build), digest


def _parse(content: bytes, encoding: str | None = None) -> Any:
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities=False, remove_blank_text=True, collect_ids=False
    )
    root = etree.fromstring(content, parser)
    if root.getroottree().docinfo.doctype:
        raise ValueError("it has a DOCTYPE, and entities are never expanded")
    return root


def _annotation_sets(sentence: Any, root: Any) -> Iterator[AnnotationSet]:
    for annotation in sentence.iterchildren("{*}annotationSet"):
        spans = _read_spans(annotation)
        is_annotated = annotation.get("status") != "UNANN"
        # Each sentence also has an UNANN set for its part-of-speech tags, with no target.
        if is_annotated or spans:
            frame = annotation.get("frameName") or root.get("frame")
            if not frame and is_annotated and spans:
                raise ValueError(f"the set on line {annotation.sourceline} has no frameName")
            yield frame, annotation.get("luName") or root.get("name"), is_annotated, spans


def _read_files(files: list[Path]) -> Rows:
    rows: Rows = {name: [] for name in COLUMNS}
    for file in files:
        with _faults_named(file):
            root = _parse(file.read_bytes())
            if root.tag == NS + "frame":
                _read_frame(root, rows)
            elif root.tag == NS + "frameRelations":
                _read_relations(root, rows)
            elif root.tag in (NS + "lexUnit", NS + "fullTextAnnotation"):
                _read_sentences(root, file.name if root.tag != NS + "lexUnit" else "", rows)
            else:
                raise ValueError(f"its root element is {root.tag}")
    return rows


def _read_frame(root: Any, rows: Rows) -> None:
    frame = root.get("name")
    for role in root.iterchildren(NS + "FE"):
        kind = next((node.get("name") for node in role.iterchildren(NS + "semType")), "")
        rows["roles"].append((frame, role.get("name"), role.get("coreType"), kind))
    rows["units"] += [(frame, unit.get("name")) for unit in root.iterchildren(NS + "lexUnit")]


def _read_relations(root: Any, rows: Rows) -> None:
    for link in root.iter(NS + "FERelation"):
        frames = link.getparent()
        parent = frames.get("superFrameName"), link.get("superFEName")
        child = frames.get("subFrameName"), link.get("subFEName")
        rows["relations"].append((frames.getparent().get("name"), *parent, *child))


def _read_sentences(root: Any, document: str, rows: Rows) -> None:
    for sentence in root.iter(NS + "sentence"):
        text = sentence.findtext(NS + "text") or ""
        sets = list(_annotation_sets(sentence, root))
        for *names, spans in sets:
            rows["sets"].append((*names, len(spans)))
            rows["spans"] += spans
        rows["sentences"].append((document, sentence.get("ID"), text, len(sets)))


def _read_spans(annotation: Any) -> list[tuple[str, int, int]]:
    spans = []
    for layer in annotation.iterchildren("{*}layer"):
        name = layer.get("name")
        if name == "Target" or (name == "FE" and layer.get("rank", "1") == "1"):
            for label in layer.iterchildren("{*}label"):
                start, end = label.get("start"), label.get("end")
                # A null instantiation has no offsets. The XML's ends are inclusive.
                if start is not None and end is not None:
                    role = label.get("name") if name == "FE" else TARGET
                    spans.append((role, int(start), int(end) + 1))
    return spans


def sentence_from_sets(
    text: str, identifier: str | None, sets: Iterable[AnnotationSet]
) -> FrameSentence:
    frames, unannotated = [], []
    for name, lu, is_annotated, labels in sets:
        spans = sorted((start, end, role) for role, start, end in labels)
        # FrameNet has a few pieces of targets beyond the end of their text.
        target = tuple(span[:2] for span in spans if span[2] == TARGET and span[0] < len(text))
        if is_annotated:
            elements = [Element(*span) for span in spans if span[2] != TARGET]
            frames.append(Frame(target, name, lu, elements))
        else:
            unannotated.append(list(map(list, target)))
    extra = {"id": identifier, "unannotated": unannotated}
    return FrameSentence(text, frames, extra={key: value for key, value in extra.items() if value})


def read_file(path: Path, encoding: str) -> Builders:
    """One file of fulltext/ or lu/, which needs no namespace."""

    def sentence(node: Any) -> FrameSentence:
        with _faults_named(path):
            sets = [found for found in _annotation_sets(node, root) if found[0]]
        return sentence_from_sets(node.findtext("{*}text") or "", node.get("ID"), sets)

    content = "\n".join(line for _, line in read_lines(path, encoding))
    with _faults_named(path):
        root = _parse(content.encode(), "utf-8")
    return ((node.sourceline, partial(sentence, node)) for node in root.iter("{*}sentence"))


@contextmanager
def _faults_named(file: Path) -> Iterator[None]:
    try:
        yield
    except (etree.XMLSyntaxError, ValueError, OSError) as error:
        problem, line = f"this is not FrameNet XML ({error})", getattr(error, "lineno", None)
        advice = "Give a whole file, like those of a FrameNet release."
        raise SrllibError(problem, file=file, line=line, advice=advice) from None
