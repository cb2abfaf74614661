"""A researcher's own templates and atoms: checked, bound to a tagger, and recognised on loading."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import cycle, product
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pandas.api.types import is_scalar

from srllib.core.errors import SrllibError, check_choice
from srllib.corpus.frames import Frame
from srllib.corpus.trees import align_leaves, parse_tree
from srllib.tagging.features import PAPER_ATOMS, describe
from srllib.tagging.segments import Parse, Segment
from srllib.tagging.templates import Template, names_in, split_atom

Atom = Callable[[Any], Any]

# The search keeps a state for each choice of this many labels.
LONGEST_HISTORY = 3
# Sentences of our own. What an atom answers on them is saved, to recognise it by.
_PROBES = Path(__file__).with_name("probes.txt")

_BUILT_IN = (*PAPER_ATOMS, "c", "r")
_defined: dict[str, Atom] = {}


def atom(function: Atom) -> Atom:
    """Let templates name this function of a segment, in the taggers that are made afterwards.

    The segment has the paper's atoms (`pt`, `path`, `head`...), and `text`, `words`, `tags`,
    `start`, `end`, `node`, `sentence` and `target_spans`.
    """
    name = getattr(function, "__name__", "")
    if not name.isidentifier() or re.search(r"_\d+$", name) or name in _BUILT_IN:
        advice = "Use `def`, with a name that is not the paper's and doesn't end like `_1`."
        raise SrllibError("an atom cannot have this name", value=name or function, advice=advice)
    _defined[name] = function
    return function


def checked_templates(setting: str, given: Any, label_atom: str) -> list[Template]:
    """A list of templates as tuples. A lone name is a template of one atom."""
    advice = 'Give a list of tuples of atoms, such as [("path", "voice"), ("head",)].'
    if isinstance(given, str) or not isinstance(given, Sequence):
        raise SrllibError(f"{setting} is not a list", value=given, advice=advice)
    templates = []
    for template in given:
        atoms = tuple(template) if isinstance(template, list | tuple) else (template,)
        if not atoms or not all(isinstance(name, str) for name in atoms):
            raise SrllibError(f"this is no template, in {setting}", value=template, advice=advice)
        earlier_labels = [f"{label_atom}_-{back}" for back in range(1, LONGEST_HISTORY + 1)]
        for name in atoms:
            if split_atom(name)[0] in ("c", "r"):
                check_choice(f"label in {setting}", name, earlier_labels)
        templates.append(atoms)
    if all(label_atom in names_in([template]) for template in templates):
        advice = "Each list needs a template that reads no earlier label."
        raise SrllibError(f"no feature is left in {setting}", advice=advice)
    return templates


def user_atoms(templates: Sequence[Template], bound: Mapping[str, Atom]) -> dict[str, Atom]:
    """The functions that the templates name: those already `bound`, or else the latest defined."""
    functions = _defined | dict(bound)
    names = [name for name in names_in(templates) if name not in _BUILT_IN]
    for name in names:
        if name not in functions:
            advice = (
                "If it is your own, first define it with @srllib.atom, or import its module. "
                f"The atoms are: {', '.join([*PAPER_ATOMS, *functions])}."
            )
            raise SrllibError("a template names an unknown atom", value=name, advice=advice)
    return {name: functions[name] for name in names}


def atoms_of(
    parse: Parse,
    frame: Frame,
    segments: Sequence[Segment],
    functions: Mapping[str, Atom],
    voice_rule: str,
) -> list[dict[str, str]]:
    """Each segment's atoms: the paper's, and those of the user's functions."""
    rows = describe(parse, frame, segments, voice_rule)
    for row, segment in zip(rows, segments, strict=True) if functions else []:
        view = _view(parse, frame, segment, row)
        row |= {name: _value(name, function, view) for name, function in functions.items()}
    return rows


def _view(parse: Parse, frame: Frame, segment: Segment, atoms: dict[str, str]) -> SimpleNamespace:
    """What a user's atom may read. The frame's elements are the answer, so they are not in it."""
    leaves = parse.covering([(segment.start, segment.end)]) or segment.node.leaves()
    return SimpleNamespace(
        **atoms,
        text=parse.text[segment.start : segment.end],
        words=[parse.text[slice(*parse.spans[leaf.start])] for leaf in leaves],
        tags=[leaf.label for leaf in leaves],
        start=segment.start,
        end=segment.end,
        node=segment.node,
        sentence=parse.text,
        target_spans=frame.target,
    )


def _value(name: str, function: Atom, segment: SimpleNamespace) -> str:
    try:
        value = function(segment)
    except Exception as error:
        problem = f"the atom {name!r} failed ({error!r}) on the segment"
        advice = f"A segment has: {', '.join(vars(segment))}."
        raise SrllibError(problem, value=segment.text, advice=advice) from error
    pieces = value if isinstance(value, tuple | list) else [value]
    # The text of a set or of an object differs from run to run.
    if not all(map(is_scalar, pieces)):
        advice = "Return a string, a number, True, False or None, or a tuple of those."
        raise SrllibError(f"the atom {name!r} gave no plain value", value=value, advice=advice)
    return " ".join(map(str, pieces))


def samples_of(functions: Mapping[str, Atom], frames: Sequence[str], voice_rule: str) -> list[Any]:
    """The values that the user's atoms give on the probes, with each word as the target.

    Behaviour tells a changed atom better than code does: it shows a new helper or word list, and
    hides a new comment or version of Python.
    """
    samples, names = [], cycle(frames)
    for brackets in _PROBES.read_text("utf-8").splitlines() if functions else []:
        tree = parse_tree(brackets)
        text = " ".join(f"{leaf.word}" for leaf in tree.leaves())
        spans = align_leaves(tree, text)
        for span, name in product(spans, functions):
            sample = {"parse": [text, brackets, spans], "frame": [[span], next(names)]}
            with suppress(SrllibError):  # an atom may be made for its user's sentences alone
                values = _values(sample, name, functions[name], voice_rule)
                samples.append(sample | {"values": {name: values}})
    return samples


def check_samples(samples: Sequence[Any], functions: Mapping[str, Atom], voice_rule: str) -> None:
    """Refuse an atom that answers otherwise than it did in training."""
    for sample in samples:
        for name, then in sample["values"].items():
            if (now := _values(sample, name, functions[name], voice_rule)) != then:
                advice = (
                    f"On the segments of {sample['parse'][0]!r} it gave {then}, and it gives "
                    f"{now}. Restore its function, or fit the model again."
                )
                problem = "an atom differs from the one that the model was fitted with"
                raise SrllibError(problem, value=name, advice=advice)


def _values(sample: Any, name: str, function: Atom, voice_rule: str) -> list[str]:
    (text, brackets, spans), (target, *names) = sample["parse"], sample["frame"]
    parse = Parse(text, parse_tree(brackets), list(map(tuple, spans)))
    frame = Frame(tuple(map(tuple, target)), *names)
    rows = atoms_of(parse, frame, parse.segments(frame.target), {name: function}, voice_rule)
    return [row[name] for row in rows]
