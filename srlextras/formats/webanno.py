"""WebAnno TSV 3, which INCEpTION writes too.

A frame is a span that names it. Its elements fill its slots, or are the other ends of its arcs.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from srllib.core.errors import SrllibError, given_name, log
from srllib.corpus.file_names import listed
from srllib.corpus.frames import Element, Frame, FrameSentence, Span
from srllib.io.frames import Builders
from srllib.io.opener import blocks, read_lines

NAME = "WebAnno TSV 3 in which a slot or relation marks an element (export XMI to it)"
HEADER = "#FORMAT=WebAnno TSV 3"
has_links = re.compile(r"#T_..=(?![^|]*\.Dependency\|).*\|(ROLE|BT)_").match
_LAYER = re.compile(r"#T_(SP|CH|RL)=([^|]+)\|?(.*?)\s*")
# A token's ID, then a layer's number for an untyped slot, then one or two annotations' IDs.
_ADDRESS = re.compile(r"(\d+-\d+(?:\.\d+)?)(?:-(\d+))?(?:\[(\d+)(?:_(\d+))?\])?")
_VALUE = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)\])?")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_is_of_frames = re.compile(r"(?i)(frame|pred|role)\w*$").search
_ADVICE = "Export the document again as WebAnno TSV 3."

Block = list[tuple[int, str]]


class Layer(NamedTuple):
    """`features` and `links` give columns. A link has its roles', its address's, and its layer."""

    name: str
    kind: str
    columns: range
    features: dict[str, int]
    links: list[tuple[int, int, str]]

    def column(self, *names: str) -> int:
        """That of the first feature which fits one of these patterns, or -1."""
        fitting = (c for n in names for f, c in self.features.items() if re.search(n, f.lower()))
        return next(fitting, -1)


class Row(NamedTuple):
    """A token or a part of one. Each cell is a stack, with an entry for each annotation."""

    token: str
    span: Span
    cells: list[list[str]]


@dataclass(eq=False)
class Annotation:
    """A span, with its entry in each column of its layer."""

    span: Span
    entries: dict[int, str]
    identifier: int = 0

    def value(self, column: int) -> str | None:
        return _value(self.entries.get(column, "*"))[0]


class Link(NamedTuple):
    """A slot or an arc. An end that lies in another sentence is None."""

    source: Annotation | None
    target: Annotation | None
    role: str | None


def recognises(lines: list[str]) -> bool:
    return lines[0].lstrip().startswith(HEADER) and any(map(has_links, lines))


def current_versions(files: list[Path]) -> list[Path]:
    """Of an exported project, each document's curated version, or else its annotators'."""
    current = [file for file in files if not _is_superseded(file)]
    documents = Counter(f.parent.name for f in current if f.parent.parent.name == "annotation")
    if shared := [name for name, annotators in documents.items() if annotators > 1]:
        log.warning(f"Each annotator's version is read of {listed(shared)}: none is curated.")
    return current


def _is_superseded(file: Path) -> bool:
    """A project has source/DOCUMENT, annotation/DOCUMENT/USER and curation/DOCUMENT/…"""
    document, section = file.parent, file.parent.parent
    if section.name == "annotation":
        return file.stem == "INITIAL_CAS" or (section.parent / "curation" / document.name).is_dir()
    return document.name == "source" and (section / "annotation" / file.name).is_dir()


def read(path: Path, encoding: str) -> Builders:
    sections = list(blocks(read_lines(path, encoding)))
    bodies = [block for block in sections if not all(line[0] == "#" for _, line in block)]
    document = Document([line for _, line in sections[0]])
    for note in document.survey(bodies):
        log.warning(f"{given_name(path)}: {note}")
    return ((block[0][0], partial(document.sentence, block)) for block in bodies)


class Document:
    """The layers of a file, and what only its sentences together can show."""

    def __init__(self, header: list[str]) -> None:
        self.layers = list(_layers(header))
        lines = filter(_LAYER.fullmatch, header)
        linking = [layer for layer, line in zip(self.layers, lines, strict=True) if has_links(line)]
        if len(linking) != 1:
            problem = "expected one layer whose slots or relations link frames to their elements"
            names, advice = [each.name for each in linking], "Export the frames' layers alone."
            raise SrllibError(problem, value=names, advice=advice)
        self.linking = self.naming = linking[0]
        if self.linking.kind == "RL":
            # Bare tokens have no layer, so their frames may be named in one of their own.
            spans = [layer for layer in self.layers if layer.kind == "SP"]
            bases = [layer for layer in spans if layer.name == self.linking.links[0][2]]
            bases += [layer for layer in spans if _is_of_frames(layer.name)]
            self.naming = next(iter(bases), Layer("", "SP", range(0), {}, []))
        self.name = self.naming.column("frame", "")
        self.is_reversed = False
        # The line of the sentence in which each annotation with an ID begins.
        self.first_line: dict[int, int] = {}

    def survey(self, bodies: list[Block]) -> Iterator[str]:
        """Find which way the arcs run, and yield what the user should know."""
        links, crossing = [], 0
        for block in bodies:
            with suppress(SrllibError):  # `sentence` raises it again
                _, named, own = self._annotated(block)
                links += [link for link in own if link.source and link.target]
                crossing += sum(not (link.source and link.target) for link in own)
                ends = {*named, *(end for link in own for end in link[:2] if end)}
                crossing += sum(self._goes_on(end, block) for end in ends)
        if crossing:
            yield f"{crossing:,} link(s) or span(s) cross sentences, and that part is left out."
        if len(self.naming.features) > 1 and self.naming.column("frame") < 0:
            yield f"frames are named by the first of these: {', '.join(self.naming.features)}."
        if self.linking.kind == "RL" and links:
            # A frame has a name where its arcs have the roles, and is rarer than its elements.
            has_roles = all(link.role for link in links)
            sources, targets = (
                (has_roles and any(end and end.value(self.name) for end in side), -len(side))
                for side in ({link.source for link in links}, {link.target for link in links})
            )
            self.is_reversed = targets > sources
            if targets >= sources:
                way = "elements to their frame" if self.is_reversed else "a frame to its elements"
                yield f"the arcs' direction is taken to be from {way}. Check a frame."

    def sentence(self, block: Block) -> FrameSentence:
        text, named, links = self._annotated(block)
        if self.is_reversed:
            links = [Link(target, source, role) for source, target, role in links]
        fillers = {link.target for link in links}
        elements: dict[Annotation, list[Element]] = {
            each: []
            for each in named
            if each.value(self.name) and each not in fillers and not self._goes_on(each, block)
        }
        for frame, filler, role in links:
            own = elements.setdefault(frame, []) if frame else []
            if filler and filler.span[0] < filler.span[1]:  # no width marks an absent element
                # A link with no label leaves the role to the span that it leads to.
                labels = filter(None, [role, *map(filler.value, filler.entries)])
                own.append(Element(*filler.span, next(labels, None)))
        unit, frames = self.naming.column("^(lu|lexicalunit)$"), []
        for frame in sorted(elements, key=lambda frame: frame.span):
            target = (frame.span,) if frame.span[0] < frame.span[1] else ()
            own = sorted(elements[frame], key=lambda element: element.start)
            frames.append(Frame(target, frame.value(self.name), frame.value(unit), own))
        return FrameSentence(text, frames)

    def _goes_on(self, annotation: Annotation, block: Block) -> bool:
        """Did it begin in an earlier sentence?"""
        first = self.first_line.setdefault(annotation.identifier, block[0][0])
        return bool(annotation.identifier) and first != block[0][0]

    def _annotated(self, block: Block) -> tuple[str, list[Annotation], list[Link]]:
        """A sentence's text, its spans of the layer that names frames, and its links."""
        texts = [line.removeprefix("#Text=") for _, line in block if line.startswith("#Text=")]
        text = _unescaped("\n".join(texts))
        rows = _rows(block, text, self.layers[-1].columns.stop)
        spans = {each.name: _annotations(rows, each) for each in self.layers if each.kind == "SP"}
        tokens = {row.token: Annotation(row.span, {}) for row in rows}

        def at(layer: str, token: str, identifier: str) -> Annotation | None:
            if token.partition("-")[0] != rows[0].token.partition("-")[0]:
                return None
            key = token, int(identifier or 0)
            # A slot may take any type, and an ID is then that of one annotation in the whole file.
            others = spans.values() if identifier or layer.endswith(".Annotation") else []
            for annotations in [spans.get(layer, {}), *others]:
                if key in annotations:
                    return annotations[key]
            if token in tokens and (layer not in spans or base.endswith(".Token")):
                return tokens[token]
            raise SrllibError("a link leads to no annotation", value=token, advice=_ADVICE)

        named, links = list(dict.fromkeys(spans.get(self.naming.name, {}).values())), []
        for roles, addresses, base in self.linking.links:
            for row in rows if self.linking.kind == "RL" else []:
                labels = row.cells[roles] if roles >= 0 else ["*"] * len(row.cells[addresses])
                for role, (token, _, source, end) in _links(labels, row.cells[addresses]):
                    layer = self.naming.name
                    links.append(Link(at(layer, token, source), at(layer, row.token, end), role))
            for frame in named if self.linking.kind == "SP" else []:
                slots = (_split(frame.entries.get(c, "*"), ";") for c in (roles, addresses))
                for role, (token, number, identifier, _) in _links(*slots):
                    is_typed = 0 < int(number or 0) <= len(self.layers)
                    layer = self.layers[int(number) - 1].name if is_typed else base
                    links.append(Link(frame, at(layer, token, identifier), role))
        return text, named, links


def _layers(header: list[str]) -> Iterator[Layer]:
    first = 0
    for found in filter(None, map(_LAYER.fullmatch, header)):
        # A layer with no feature still has a column.
        names = found[3].split("|")
        layer = Layer(found[2], found[1], range(first, first + len(names)), {}, [])
        columns = zip(layer.columns, names, strict=True)
        for column, name in columns:
            if name.startswith("ROLE_"):
                layer.links.append((column, *next(columns, (column, ""))))
            elif name.startswith("BT_"):
                layer.links.append((layer.column("role", "^(label|value)$", ""), column, name[3:]))
            elif name:
                layer.features[name] = column
        first += len(names)
        yield layer


def _rows(block: Block, text: str, columns: int) -> list[Row]:
    # Offsets count UTF-16's units from the start of the document.
    units = [i for i, character in enumerate(text) for _ in range(1 + (character > "\uffff"))]
    character_at = dict(enumerate([*units, len(text)]))
    rows: list[Row] = []
    for number, line in (pair for pair in block if not pair[1].startswith("#")):
        try:
            token, offsets, word, *cells = line.rstrip(" ").split("\t")
            begin, stop = map(int, offsets.split("-"))
            if not rows:
                origin = begin
            start, end = character_at[begin - origin], character_at[stop - origin]
        except (ValueError, KeyError):
            cells = []
        is_whole = len(cells) >= columns and not "".join(cells[columns:]).strip()
        if not is_whole or text[start:end] not in (word, _unescaped(word)):
            problem = f"expected a token of the sentence's text, its offsets and {columns} cells"
            raise SrllibError(problem, line=number, value=line, advice=_ADVICE)
        rows.append(Row(token, (start, end), [_split(cell or "*", "|") for cell in cells]))
    return rows


def _annotations(rows: list[Row], layer: Layer) -> dict[tuple[str, int], Annotation]:
    """A span layer's annotations, by each token that they cover and their ID, or 0 for none."""
    found: dict[tuple[str, int], Annotation] = {}
    by_identifier: dict[int, Annotation] = {}
    # The brackets of an address hold the ID of what it leads to.
    identifying = next(iter(layer.features.values()), layer.columns[0])
    for row in rows:
        # A host with no slot and no feature shows only in the column of addresses.
        for level, entry in enumerate(row.cells[identifying] or row.cells[layer.columns[-1]]):
            stacks = {c: row.cells[c] for c in layer.columns if level < len(row.cells[c])}
            entries, identifier = {c: stack[level] for c, stack in stacks.items()}, _value(entry)[1]
            annotation = Annotation(row.span, entries, identifier)
            if identifier:
                annotation = by_identifier.setdefault(identifier, annotation)
                annotation.span = min(*annotation.span, *row.span), max(*annotation.span, *row.span)
            found[row.token, identifier] = annotation
    return found


def _links(roles: list[str], addresses: list[str]) -> Iterator[tuple[str | None, tuple[str, ...]]]:
    for i, address in enumerate(addresses):
        if address.startswith("*"):  # a slot that nothing fills
            continue
        if len(roles) != len(addresses) or not (found := _ADDRESS.fullmatch(address)):
            raise SrllibError("a broken link", value=[roles, addresses], advice=_ADVICE)
        yield _value(roles[i])[0], found.groups("")


def _split(cell: str, separator: str) -> list[str]:
    return [] if cell == "_" else re.findall(rf"(?:\\.|[^\\{separator}])+", cell)


def _value(entry: str) -> tuple[str | None, int]:
    """An entry's value, or None if it has none, and its annotation's ID, or 0."""
    value, identifier = found.groups() if (found := _VALUE.fullmatch(entry)) else (entry, 0)
    return None if value in ("*", "_", "") else _unescaped(value), int(identifier or 0)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)
