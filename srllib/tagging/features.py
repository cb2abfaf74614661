"""Sections 2.2 and 2.3: the features of a segment, which are the atoms of templates."""

from collections.abc import Sequence

from srllib.corpus.frames import Frame
from srllib.corpus.heads import head_leaf
from srllib.corpus.trees import Tree
from srllib.tagging.segments import Parse, Segment
from srllib.tagging.voice import follows_an_auxiliary, is_passive

PAPER_ATOMS = (
    *("target", "lexunit", "ltype", "frame", "voice"),
    *("path", "ppath", "head", "pt", "lf", "pos", "order", "syn"),
)

VOICE_RULES = ("tree", "words")
_CLAUSES = ("S", "SQ", "SINV")


def describe(
    parse: Parse, frame: Frame, segments: Sequence[Segment], voice_rule: str = "tree"
) -> list[dict[str, str]]:
    """Each segment's atoms. `order` and `syn` take all of the segments for elements."""
    predicate = (parse.covering(frame.target) or parse.leaves)[0]
    start = parse.spans[predicate.start][0]
    target = " ".join(parse.text[slice(*piece)] for piece in frame.target).lower()
    lexunit = frame.lu or f"{target}.{predicate.label[0].lower().replace('j', 'a')}"
    ltype = lexunit.rpartition(".")[2]
    passive = ltype == "v" and (
        is_passive(predicate)
        if voice_rule == "tree"
        else follows_an_auxiliary(parse.text, start, target)
    )
    rows = []
    for order, segment in enumerate(segments):
        path, head = _path(segment.node, predicate), head_leaf(segment.node)
        same_clause = _nearest(segment.node, _CLAUSES) is _nearest(predicate, _CLAUSES)
        row = {
            "path": path,
            "ppath": path if same_clause else "nopath",
            "head": "proper-noun" if head.label.startswith("NNP") else f"{head.word}".lower(),
            "pt": segment.node.category,
            "lf": _logical_function(segment.node),
            "pos": "before" if segment.start < start else "after",
            "order": str(order),
            "target": target,
            "lexunit": lexunit,
            "ltype": ltype,
            "frame": f"{frame.name}",
            "voice": "passive" if passive else "active",
        }
        rows.append(row)
    pattern = [f"{row['pt']}-{row['lf']}" for row in rows]
    pattern.insert(sum(row["pos"] == "before" for row in rows), "target")
    return [row | {"syn": ", ".join(pattern)} for row in rows]


def _path(node: Tree, predicate: Tree) -> str:
    above = [predicate, *predicate.ancestors()]
    up = [node]
    while up[-1] not in above and up[-1].parent:
        up.append(up[-1].parent)
    down = reversed(above[: above.index(up[-1])])
    return "↓".join(["↑".join(step.category for step in up), *(step.category for step in down)])


def _nearest(node: Tree, categories: Sequence[str]) -> Tree | None:
    return next((above for above in node.ancestors() if above.category in categories), None)


def _logical_function(node: Tree) -> str:
    governor = _nearest(node, ("VP", *_CLAUSES)) if node.category == "NP" else None
    return "other" if governor is None else "obj" if governor.category == "VP" else "ext"
