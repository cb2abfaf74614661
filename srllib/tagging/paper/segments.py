"""The paper's view of a sentence: segments around a target, and the atoms that describe them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from srllib.core.errors import SrllibError
from srllib.corpus.framenet.frames import Frame, FrameSentence, Span
from srllib.corpus.framenet.tokens import align_leaves, tokenize, treebank_words
from srllib.corpus.heads import PUNCTUATION, head_leaf
from srllib.corpus.trees import Tree, parse_tree
from srllib.tagging.paper.charniak import charniak_trees

_PASSIVE = re.compile(
    r"(?:\b(?:be|am|is|are|was|were|been|being|get|gets|got|gotten|getting)|'s|'re|'m)"
    r"(?:\s+(?:\w+ly|n't|not|never|also|often|then|now|all|still|already|always|just))*\s+$",
    re.IGNORECASE,
)
_CLAUSES = ("S", "SQ", "SINV")


class Segment(NamedTuple):
    """Characters of the sentence, and the constituent that describes them."""

    start: int
    end: int
    node: Tree
    is_target: bool = False


@dataclass
class Parse:
    """A sentence's tree. `spans` has the characters of each leaf."""

    text: str
    tree: Tree
    spans: list[Span]

    @cached_property
    def leaves(self) -> list[Tree]:
        return self.tree.leaves()

    @cached_property
    def constituents(self) -> dict[Span, Tree]:
        """The highest node over each span, with punctuation trimmed and without."""
        nodes = list(self.tree.nodes())[::-1]
        nodes = [node for node in nodes if node.parent or len(node.children) != 1]
        whole = {(self.spans[n.start][0], self.spans[n.end - 1][1]): n for n in nodes}
        return whole | {span: node for node in nodes if (span := self.trimmed(node))}

    def trimmed(self, node: Tree) -> Span | None:
        """A node's characters less the punctuation at its ends; None if it has no word."""
        first, last = node.start, node.end - 1
        while first <= last and self._is_no_word(first):
            first += 1
        while first <= last and self._is_no_word(last):
            last -= 1
        return (self.spans[first][0], self.spans[last][1]) if first <= last else None

    def covering(self, pieces: Iterable[Span]) -> list[Tree]:
        """The leaves that overlap some characters."""
        return [
            leaf
            for start, end in pieces
            for leaf, span in zip(self.leaves, self.spans, strict=True)
            if span[0] < end and start < span[1] and span[0] < span[1]
        ]

    def segments(self, target: Sequence[Span]) -> list[Segment]:
        """The target's words, and the highest constituents that hold none of them."""
        words = self.covering(target)
        above = {node for leaf in words for node in leaf.ancestors()}
        found = [Segment(*self.spans[leaf.start], leaf, True) for leaf in dict.fromkeys(words)]
        for node in above:
            others = (child for child in node.children if child not in above and child not in words)
            found += [Segment(*span, child) for child in others if (span := self.trimmed(child))]
        return sorted(found, key=lambda segment: segment.start)

    def segment_of(self, start: int, end: int) -> Segment:
        """A given span. If it is no constituent, its first and largest one describes it."""
        if (start, end) in self.constituents:
            return Segment(start, end, self.constituents[start, end])
        inside = [span for span in self.constituents if start <= span[0] and span[1] <= end]
        if inside:
            first = min(inside, key=lambda span: (span[0], -span[1]))
            return Segment(start, end, self.constituents[first])
        return Segment(start, end, (self.covering([(start, end)]) or self.leaves)[0])

    def _is_no_word(self, leaf: int) -> bool:
        return self.leaves[leaf].label in PUNCTUATION or self.leaves[leaf].label == "-NONE-"


def parses(
    sentences: Sequence[FrameSentence], overparsing: int, jobs: int | None, scheduler: str | None
) -> Iterator[Parse | None]:
    """Each sentence's own tree, or else the parser's; None where that fails."""
    spans = {s.text: tokenize(s.text) for s in sentences if not s.tree and s.frames}
    words = [treebank_words(text, own) for text, own in spans.items()]
    trees = dict(zip(spans, charniak_trees(words, overparsing, jobs, scheduler), strict=True))
    for sentence in sentences:
        if sentence.tree:
            tree = parse_tree(sentence.tree)
            yield Parse(sentence.text, tree, align_leaves(tree, sentence.text))
            continue
        try:
            tree = parse_tree(trees.get(sentence.text, ""))
        except SrllibError:
            yield None
        else:
            own = spans[sentence.text]
            yield Parse(sentence.text, tree, own) if tree.end == len(own) else None


def describe(parse: Parse, frame: Frame, segments: Sequence[Segment]) -> list[dict[str, str]]:
    """The features of section 2.2 for each segment, and the two of 2.3 as if all were elements."""
    verb = (parse.covering(frame.target) or parse.leaves)[0]
    start = parse.spans[verb.start][0]
    target = " ".join(parse.text[slice(*piece)] for piece in frame.target).lower()
    lexunit = frame.lu or f"{target}.{verb.label[0].lower().replace('j', 'a')}"
    ltype = lexunit.rpartition(".")[2]
    passive = ltype == "v" and not target.endswith("ing")
    passive = passive and bool(_PASSIVE.search(parse.text, max(0, start - 60), start))
    common = {"target": target, "lexunit": lexunit, "ltype": ltype, "frame": f"{frame.name}"}
    common["voice"] = "passive" if passive else "active"
    above = [verb, *verb.ancestors()]
    rows = []
    for order, segment in enumerate(segments):
        node, head = segment.node, head_leaf(segment.node)
        up = [node]
        while up[-1] not in above and up[-1].parent:
            up.append(up[-1].parent)
        down = above[: above.index(up[-1])]
        path = "↓".join(["↑".join(n.category for n in up), *(n.category for n in reversed(down))])
        same_clause = _nearest(node, _CLAUSES) is _nearest(verb, _CLAUSES)
        row = {
            "path": path,
            "ppath": path if same_clause else "nopath",
            "head": "proper-noun" if head.label.startswith("NNP") else f"{head.word}".lower(),
            "pt": node.category,
            "lf": _logical_function(node),
            "pos": "before" if segment.start < start else "after",
            "order": str(order),
        }
        rows.append(row | common)
    pattern = [f"{row['pt']}-{row['lf']}" for row in rows]
    pattern.insert(sum(row["pos"] == "before" for row in rows), "target")
    return [row | {"syn": ", ".join(pattern)} for row in rows]


def _nearest(node: Tree, categories: Sequence[str]) -> Tree | None:
    return next((above for above in node.ancestors() if above.category in categories), None)


def _logical_function(node: Tree) -> str:
    governor = _nearest(node, ("VP", *_CLAUSES)) if node.category == "NP" else None
    return "other" if governor is None else "obj" if governor.category == "VP" else "ext"
