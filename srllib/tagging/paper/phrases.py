"""Penn Treebank phrases from spaCy's English dependencies: the stand-in for Charniak's parser.

Each word grows into a phrase by taking in its dependents, a layer at a time, from the inside out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

_PHRASES = {"V": "VP", "M": "VP", "J": "ADJP", "R": "ADVP", "I": "PP", "T": "PP", "U": "INTJ"}
_WH_PHRASES = {"WDT": "WHNP", "WP": "WHNP", "WRB": "WHADVP"}
_AUXILIARIES = {"aux", "auxpass"}
_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"}
_CONJUNCTS = {"cc", "conj"}
_CLAUSAL = {"xcomp", "advcl", "ccomp", "pcomp", "csubj", "csubjpass", "relcl", "ROOT"}
# Alone, such a word is no phrase.
_BARE = {
    *("det", "predet", "amod", "compound", "nummod", "nmod", "quantmod", "poss", "case"),
    *("aux", "auxpass", "neg", "mark", "cc", "preconj", "punct"),
}


@dataclass(eq=False)
class _Word:
    position: int
    tag: str
    relation: str
    brackets: str
    left: list["_Word"] = field(default_factory=list)  # both from the nearest outwards
    right: list["_Word"] = field(default_factory=list)

    def grow(self, label: str, left: int = 0, right: int = 0) -> None:
        """Make a phrase of this one and its nearest dependents on each side."""
        members = [*reversed(self.left[:left]), self, *self.right[:right]]
        self.brackets = f"({label} {' '.join(member.brackets for member in members)})"
        del self.left[:left], self.right[:right]


def bracketed(
    words: Sequence[str], tags: Sequence[str], heads: Sequence[int], relations: Sequence[str]
) -> str:
    """The tree of one sentence. `heads` has each word's governor; a root's is itself."""
    rows = enumerate(zip(words, tags, relations, strict=True))
    nodes = [_Word(i, tag, relation, f"({tag} {_leaf(word)})") for i, (word, tag, relation) in rows]
    heads = _projective(list(heads))
    roots = [node for node in nodes if heads[node.position] == node.position]
    for node, head in zip(nodes, heads, strict=True):
        if node.position < head:
            nodes[head].left.insert(0, node)
        elif node.position > head:
            nodes[head].right.append(node)
    top_down = list(roots)
    for node in top_down:
        top_down += [*node.left, *node.right]
    for node in reversed(top_down):
        _project(node)
    return f"(S1 {' '.join(root.brackets for root in roots)})"


def _leaf(word: str) -> str:
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


def _projective(heads: list[int]) -> list[int]:
    """Move the words whose arcs cross up to their grandparents, so that no phrase has a gap."""
    while True:
        above = [set[int]() for _ in heads]
        for word in range(len(heads)):
            step = word
            while heads[step] != step:
                step = heads[step]
                above[word].add(step)
        crossing = [
            word
            for word, head in enumerate(heads)
            if any(head not in above[i] for i in range(min(word, head) + 1, max(word, head)))
        ]
        if not crossing:
            return heads
        for word in crossing:
            grandparent = heads[heads[word]]
            heads[word] = word if grandparent == heads[word] else grandparent


def _run(words: list[_Word], belongs: Callable[[_Word], bool]) -> int:
    """How many of the nearest words belong, less any punctuation after the last of them."""
    count = 0
    for i, word in enumerate(words, 1):
        if word.relation != "punct":
            if not belongs(word):
                break
            count = i
    return count


def _project(word: _Word) -> None:
    if word.relation in _BARE and not (word.left or word.right):
        return
    label = _WH_PHRASES.get(word.tag) or _PHRASES.get(word.tag[:1], "NP")
    if label == "VP":
        _project_verb(word)
        return
    if word.relation == "prt":
        label = "PRT"
    unconjoined = _run(word.right, lambda dependent: dependent.relation not in _CONJUNCTS)
    if label == "NP":
        word.grow(label, len(word.left), _run(word.right, lambda d: d.relation == "case"))
        unconjoined = _run(word.right, lambda dependent: dependent.relation not in _CONJUNCTS)
        if unconjoined:
            word.grow(label, right=unconjoined)
    else:
        word.grow(label, len(word.left), unconjoined)
    if word.right:
        word.grow(label, right=len(word.right))


def _project_verb(verb: _Word) -> None:
    verb.grow("VP", right=_run(verb.right, lambda dependent: dependent.relation not in _CONJUNCTS))
    if conjoined := _run(verb.right, lambda d: not d.brackets.startswith("(S")):
        verb.grow("VP", right=conjoined)
    inner = _run(verb.left, lambda d: d.relation in {*_AUXILIARIES, "neg", "advmod"})
    places = [i for i in range(inner) if verb.left[i].relation in _AUXILIARIES]
    for before, place in zip([-1, *places], places, strict=False):
        verb.grow("VP", left=place - before)
    has_subject = any(dependent.relation in _SUBJECTS for dependent in verb.left)
    if not (has_subject or verb.relation in _CLAUSAL or places):
        if verb.left or verb.right:
            verb.grow("VP", len(verb.left), len(verb.right))
        return
    verb.grow("S", _run(verb.left, lambda d: d.relation != "mark" and d.brackets[:3] != "(WH"))
    if verb.left and any(d.relation != "punct" for d in verb.left):
        verb.grow("SBAR", left=len(verb.left))
    if verb.left or verb.right:
        verb.grow("S", len(verb.left), len(verb.right))
