"""Small corpus files that are both read and written back."""

import gzip

from samples import FIXTURES

CASES = FIXTURES / "cases" / "corpora"


def tabbed(text):
    lines = text.splitlines(keepends=True)
    return "".join(x if x[0] == "#" else x.replace(" ", "\t").replace("~", " ") for x in lines)


TREEBANK = tabbed("""\
# sent_id = a
# text = New York won't.
1 New~York New~York PROPN _ _ 2 nsubj 2:nsubj _
2-3 won't _ _ _ _ _ _ _ SpaceAfter=No
2 wo _ VERB _ _ 0 root 0:root Gloss=will
3 n't not PART _ _ 2 advmod 2:advmod _
3.1 go go VERB _ _ _ _ 2:xcomp _
4 . . PUNCT _ _ 2 punct 2:punct _

# sent_id = b
1 Vino venir VERB _ _ 0 root _ _
2-3 del _ _ _ _ _ _ _ _
2 de de ADP _ _ 4 case _ _
3 el el DET _ _ 4 det _ _
4 mar mar NOUN _ _ 1 obl _ _

""")
STANDOFF = tabbed("""\
# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS
# sent_id = b
1 come.01 A3:4 A3:2-4
2-3 _ _ _
2 _ _ _
3 _ _ _
4 _ _ _
""")
TREES = """\
( (S (NP-SBJ-1 (DT The) (NN vase))
     (VP (VBD was) (VP (VBN broken) (NP (-NONE- *-1))
         (PP (IN by) (NP-LGS (NNP Kim))) (NP-TMP (NN today))))) )
( (NP (NP (DT the) (NN dog))
      (SBAR (WHNP-2 (WDT that)) (S (NP-SBJ (-NONE- *T*-2)) (VP (VBD barked))))) )
"""
POINTERS = """\
wsj/00/one.mrg 0 3 gold break.01 p---p 3:0-rel 0:1*4:0-ARG1 5:1-ARG0-by 7:1-ARGM-TMP
wsj/00/one.mrg 1 4 gold bark.01 vp--a 2:1*0:1*3:0-ARG0 4:0-rel
"""


def spans_of_two(notation):
    """Sentences whose arguments have a determiner, with labels in another notation."""
    rows = [
        ["The", "DT", 2, "det", "NMOD", "(TOP(S(NP*", "_"],
        ["dogs", "NN", 3, "nsubj", "SBJ", "*)", "A0"],
        ["eat", "VBP", 0, "root", "ROOT", "(VP*", "V"],
        ["it", "NN", 3, "obj", "OBJ", "(NP*))", "A1"],
        [".", ".", 3, "punct", "P", "*))", "_"],
    ]
    labels = iter(notation.split())

    def edit(cells, is_verb):
        place = -2 if cells[-1] == "-" else -1
        cells[place] = next(labels)
        return cells

    return [rows], edit


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
    "extra blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n \t\n\n"),
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
    "spaces": lambda text: text.replace("\t", "   "),
    "tab in a comment": lambda text: "# text =\ta\tb\n" + text,
    "gzip": lambda text: gzip.compress(text.encode()),
}
