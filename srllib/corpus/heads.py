"""Head finding by the rules in Michael Collins's thesis (1999, appendix A)."""

from collections.abc import Sequence

from srllib.corpus.trees import Tree

LEFT, RIGHT = 1, -1

PUNCTUATION = frozenset([",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"])

# The side to search from, and the categories to look for, best first. AUX and AUXG are the tags
# that Charniak's parser gives to auxiliaries.
_PRIORITIES = {
    "ADJP": (LEFT, "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB"),
    "ADVP": (RIGHT, "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN"),
    "CONJP": (RIGHT, "CC RB IN"),
    "FRAG": (RIGHT, ""),
    "LST": (RIGHT, "LS :"),
    "NAC": (LEFT, "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"),
    "PP": (RIGHT, "IN TO VBG VBN RP FW"),
    "PRT": (RIGHT, "RP"),
    "QP": (LEFT, "$ IN NNS NN JJ RB DT CD NCD QP JJR JJS"),
    "RRC": (RIGHT, "VP NP ADVP ADJP PP"),
    "S": (LEFT, "TO IN VP S SBAR ADJP UCP NP"),
    "SBAR": (LEFT, "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
    "SBARQ": (LEFT, "SQ S SINV SBARQ FRAG"),
    "SINV": (LEFT, "VBZ VBD VBP VB AUX MD VP S SINV ADJP NP"),
    "SQ": (LEFT, "VBZ VBD VBP VB AUX MD VP SQ"),
    "UCP": (RIGHT, ""),
    "VP": (LEFT, "TO VBD VBN MD VBZ VB VBG VBP AUX AUXG VP ADJP NN NNS NP"),
    "WHADJP": (LEFT, "CC WRB JJ ADJP"),
    "WHADVP": (RIGHT, "CC WRB"),
    "WHNP": (LEFT, "WDT WP WP$ WHADJP WHPP WHNP"),
    "WHPP": (RIGHT, "IN TO FW"),
}

# A noun phrase takes the first child from that side that has any of the categories.
_NOUN_SEARCHES = [
    (RIGHT, {"NN", "NNP", "NNPS", "NNS", "NX", "NML", "POS", "JJR"}),
    (LEFT, {"NP"}),
    (RIGHT, {"$", "ADJP", "PRN"}),
    (RIGHT, {"CD"}),
    (RIGHT, {"JJ", "JJS", "RB", "QP"}),
]

_SEARCHES = {
    **{
        category: (side, [(side, {wanted}) for wanted in priorities.split()])
        for category, (side, priorities) in _PRIORITIES.items()
    },
    **dict.fromkeys(["NP", "NX", "NML"], (RIGHT, _NOUN_SEARCHES)),
}


def head_position(category: str, children: Sequence[str]) -> int:
    """Which of the child categories heads a phrase of this category."""
    default_side, searches = _SEARCHES.get(category, (LEFT, []))
    positions = range(len(children))
    found = (i for side, wanted in searches for i in positions[::side] if children[i] in wanted)
    words = [i for i in positions if children[i] not in PUNCTUATION] or positions
    head = next(found, words[::default_side][0])
    # The first conjunct heads a coordination.
    if head >= 2 and children[head - 1] == "CC" and children[head - 2] not in PUNCTUATION:
        return head - 2
    return head


def head_leaf(node: Tree) -> Tree:
    """The leaf that heads `node`."""
    while node.children:
        node = node.children[head_position(node.category, [c.category for c in node.children])]
    return node
