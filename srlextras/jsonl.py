"""Frames as our JSON Lines, a sentence a line."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from srllib.core import limits
from srllib.core.errors import SrllibError
from srllib.core.outputs import check_replaceable, write_text
from srllib.core.streams import StrPath
from srllib.corpus.frames import Element, Frame, FrameSentence, Span
from srllib.corpus.trees import align_leaves, parse_tree
from srllib.io.frames import Builders
from srllib.io.opener import check_decoded, opening_lines, read_lines, read_pieces

NAME = 'JSON Lines, with an object such as {"text": "She left.", "frames": []} on each line'

_TYPE_NAMES = {str: "a string", list: "a list", dict: "an object", float: "a number"}
_TOKEN = re.compile(r"\w+|\S")
_SURROGATE = re.compile("[\ud800-\udfff]")


def recognises(lines: list[str]) -> bool:
    return bool(re.match(r'\s*\{\s*"', lines[0]))


def read(path: StrPath, encoding: str) -> Builders:
    def sentence(build: Callable[[], dict[str, Any]]) -> FrameSentence:
        return sentence_of(build())

    return ((number, partial(sentence, build)) for number, build in json_objects(path, encoding))


def is_array(path: StrPath, encoding: str) -> bool:
    return any(line.lstrip().startswith("[") for _, line in opening_lines(path, encoding)[:1])


def json_objects(path: StrPath, encoding: str) -> Iterator[tuple[int, Callable[[], Any]]]:
    """For each line of JSON, or each item of one array, its number and a function that reads it."""
    lines: Iterable[tuple[int, str]] = read_lines(path, encoding, checked=False)
    if is_array(path, encoding):
        items = _parsed("".join(piece for _, piece in read_pieces(path, encoding)), is_file=True)
        lines = enumerate(map(json.dumps, items), 1)
    return ((n, partial(_object, line, encoding)) for n, line in lines if line.strip())


def write_frames(sentences: Iterable[FrameSentence], path: StrPath) -> None:
    """Write sentences as JSON Lines, in the place of no other kind of file."""

    def has_sentences(file: StrPath) -> bool:
        """A table's rows may have a text too, so a line with no frames needs our very keys."""
        with suppress(SrllibError, StopIteration):
            keys = next(json_objects(file, "utf-8"))[1]().keys()
            return {"text", "frames"} <= keys or keys == json.loads(first or "{}").keys()
        return False

    first = next(lines := map(json_line, sentences), "")
    check_replaceable(path, "no JSON Lines of frames", has_sentences)
    with write_text(path) as stream:
        stream.write(first)
        stream.writelines(lines)


def json_line(sentence: FrameSentence) -> str:
    objects = [frame_json(frame, sentence.text) for frame in sentence.frames or []]
    frames = None if sentence.frames is None else objects
    content = _given(sentence.extra, text=sentence.text, tree=sentence.tree, frames=frames)
    return as_json(content) + "\n"


def as_json(content: Any) -> str:
    def plain(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else str(value)

    line = json.dumps(content, ensure_ascii=False, default=plain)
    # Some readers of JSON Lines take these characters for the end of a line.
    return re.sub("[\x85\u2028\u2029\ud800-\udfff]", lambda m: f"\\u{ord(m[0]):04x}", line)


def frame_json(frame: Frame, text: str, shift: int = 0) -> dict[str, Any]:
    """A frame as a JSON object, for a sentence that starts at `shift` in `text`."""

    def element(e: Element) -> dict[str, Any]:
        start, end = e.start + shift, e.end + shift
        place = {"start": start, "end": end, "text": text[start:end]}
        return _given(e.extra, role=e.role, **place, probability=e.probability)

    return _given(
        frame.extra,
        frame=frame.name,
        lu=frame.lu,
        target=[[start + shift, end + shift] for start, end in frame.target],
        probability=frame.probability,
        elements=frame.elements and list(map(element, frame.elements)),
    )


def check_length(sentence: str) -> None:
    if len(sentence) > limits.SENTENCE_TOKENS:
        limits.check_limit("characters in a sentence", len(sentence), limits.SENTENCE_CHARACTERS)
        tokens = len(_TOKEN.findall(sentence))
        limits.check_limit("tokens in a sentence", tokens, limits.SENTENCE_TOKENS)


def check_whole(text: str) -> None:
    if broken := _SURROGATE.search(text):
        advice = "The text was cut within a character: remove that half."
        raise SrllibError("half of a surrogate pair", value=broken[0], advice=advice)


def _given(extra: dict[str, Any], **known: Any) -> dict[str, Any]:
    known = {key: value for key, value in known.items() if value is not None}
    return known | {key: value for key, value in extra.items() if key not in known}


def _parsed(text: str, is_file: bool = False) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        advice = "Give one whole JSON object on each line, or one array of objects."
        problem = f"broken JSON ({getattr(error, 'msg', 'too large')})"
        line = getattr(error, "lineno", None) if is_file else None
        raise SrllibError(problem, line=line, value=text, advice=advice) from None


def _object(line: str, encoding: str) -> dict[str, Any]:
    check_decoded(line, encoding)
    content = _parsed(line)
    if "\\ud" in line.lower():
        check_whole(json.dumps(content, ensure_ascii=False))
    return _typed("each row", content, dict)


def sentence_of(content: dict[str, Any]) -> FrameSentence:
    rest = dict(content)
    text, tree = _take(rest, "text", str, needed=True), _take(rest, "tree", str)
    check_length(text)
    if tree is not None:
        align_leaves(parse_tree(tree), text)
    frames = _take(rest, "frames", list)
    frames = frames and [_frame(frame, text) for frame in frames]
    size = sum(1 + len(frame.elements or []) for frame in frames or [])
    limits.check_limit("frames and elements in a sentence", size, limits.SENTENCE_ARGUMENTS)
    for target in _typed('"unannotated"', rest.get("unannotated", []), list):
        _target(_typed('each of "unannotated"', target, list), text)
    return FrameSentence(text, frames, tree, rest)


def _frame(content: Any, text: str) -> Frame:
    rest = dict(_typed("each frame", content, dict))
    target = _target(_take(rest, "target", list, needed=True), text)
    name, lu, elements = _name(rest, "frame"), _take(rest, "lu", str), _take(rest, "elements", list)
    limits.check_limit("elements of a frame", len(elements or []), limits.PREDICATE_ARGUMENTS)
    elements = elements and [_element(element, text) for element in elements]
    return Frame(target, name, lu, elements, _take(rest, "probability", float), rest)


def _target(pieces: list[Any], text: str) -> tuple[Span, ...]:
    if not all(isinstance(piece, list) and len(piece) == 2 for piece in pieces):
        advice = "Give a list of [start, end] pieces, such as [[4, 8]]."
        raise SrllibError("this is not a target", value=pieces, advice=advice)
    return tuple(_span(start, end, text) for start, end in pieces)


def _element(content: Any, text: str) -> Element:
    rest = dict(_typed("each element", content, dict))
    start, end = (_take(rest, key, float, needed=True) for key in ("start", "end"))
    start, end = _span(start, end, text)
    if (said := _take(rest, "text", str)) not in (None, text[start:end]):
        advice = f"They hold {text[start:end][:60]!r}. Count characters, with the end exclusive."
        raise SrllibError("an element's offsets don't hold its text", value=said, advice=advice)
    return Element(start, end, _name(rest, "role"), _take(rest, "probability", float), rest)


def _span(start: Any, end: Any, text: str) -> Span:
    numbers = all(type(offset) in (int, float) for offset in (start, end))
    if not (numbers and 0 <= start < end <= len(text) and start % 1 == end % 1 == 0):
        advice = f"Give whole numbers with 0 ≤ start < end ≤ {len(text)}, the length of the text."
        raise SrllibError("offsets outside the text", value=[start, end], advice=advice)
    if text[int(start) : int(end)].isspace():
        advice = "Count characters from 0, with the end exclusive."
        raise SrllibError("these offsets hold no word", value=[start, end], advice=advice)
    return int(start), int(end)


def _name(content: dict[str, Any], key: str) -> str | None:
    name = _take(content, key, str)
    if name is not None and not (name.strip() and name.strip().isprintable()):
        raise SrllibError(f'"{key}" is no name', value=name, advice="Name it, or leave it out.")
    return name


def _take(content: dict[str, Any], key: str, kind: type, needed: bool = False) -> Any:
    """Remove a key and return its value. null is the same as no key."""
    if content.get(key) is not None:
        return _typed(f'"{key}"', content.pop(key), kind)
    if needed:
        advice = f"The keys here are: {', '.join(content)[:200] or 'none'}."
        raise SrllibError(f'"{key}" is missing or null', advice=advice)
    return None


def _typed(what: str, value: Any, kind: type) -> Any:
    if type(value) is not kind and (kind, type(value)) != (float, int):
        advice = "See the format of frames in docs/formats.md."
        raise SrllibError(f"{what} must be {_TYPE_NAMES[kind]}", value=value, advice=advice)
    return value
