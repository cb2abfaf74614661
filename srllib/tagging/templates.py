"""Tables 2 and 3 of the paper. "pt_-1" is the previous segment's `pt`, and "pt_1" the next one's.

A template joins atoms. `c` is a segment's class, and `r` an element's role.
"""

import re
from collections.abc import Collection, Sequence

Template = tuple[str, ...]

IDENTIFICATION: list[Template] = [
    ("lexunit",),
    ("pt", "pos", "voice"),
    ("pt", "lf"),
    ("pt_-1", "lf_-1"),
    ("pt_1", "lf_1"),
    ("head",),
    ("head", "frame"),
    ("path",),
    ("path_-1",),
    ("path_1",),
    ("target",),
    ("ppath",),
    ("ppath", "pos"),
    ("ppath_-1", "pos_-1"),
    ("ltype", "ppath"),
    ("ltype", "path"),
    ("ltype", "path_-1"),
    ("frame",),
    ("frame", "c_-1"),
    ("frame", "c_-2", "c_-1"),
]

CLASSIFICATION: list[Template] = [
    ("lexunit",),
    ("target",),
    ("pt", "pos", "voice"),
    ("head",),
    ("head", "lexunit"),
    ("head", "frame"),
    ("pt", "lf"),
    ("pt_-1", "lf_-1"),
    ("pt_1", "lf_1"),
    ("order", "syn"),
    ("lexunit", "order", "syn"),
    ("pt", "pos", "voice", "lexunit"),
    ("frame", "r_-1"),
    ("frame", "r_-2", "r_-1"),
    ("frame", "r_-3", "r_-2", "r_-1"),
]

# The atoms that an ablation takes away together.
FEATURE_GROUPS = {
    "target": ("target", "lexunit", "ltype"),
    "path": ("path", "ppath"),
    "head": ("head",),
    "phrase": ("pt", "lf"),
    "position": ("pos", "voice"),
    "pattern": ("order", "syn"),
    "history": ("c", "r"),
}


def split_atom(atom: str) -> tuple[str, int]:
    """("pt", -1) for "pt_-1"."""
    shifted = re.fullmatch(r"(.+)_([+-]?[0-9]+)", atom)
    return (shifted[1], int(shifted[2])) if shifted else (atom, 0)


def names_in(templates: Sequence[Template]) -> list[str]:
    """The atoms that some templates read, without their offsets."""
    return sorted({split_atom(atom)[0] for template in templates for atom in template})


def without(templates: Sequence[Template], groups: Collection[str]) -> list[Template]:
    """The templates that use no atom of these groups. If need be, the frame alone is one."""
    gone = {name for group in groups for name in FEATURE_GROUPS[group]}
    kept = [template for template in templates if gone.isdisjoint(names_in([template]))]
    needs_history = all({"c", "r"}.intersection(names_in([template])) for template in kept)
    return [*kept, ("frame",)] if needs_history else kept
