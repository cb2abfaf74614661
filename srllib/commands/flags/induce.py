"""The flags of `srllib induce`."""

from typing import Any

from srllib.commands.flags import reading, workers
from srllib.commands.flags.tag import text_input


def induce(add: Any) -> None:
    add(
        "corpus",
        metavar="CORPUS",
        nargs="+",
        help="treebanks, texts, tables of texts, folders, -, wsj-sample, up-en, up-de or up-es",
    )
    add(
        "--model",
        choices=["baseline", "ordering", "split-merge", "shared"],
        help="shared names its roles, and is best for a lexicon (default: ordering, the paper's)",
    )
    add("--lexicon", metavar="FILE", help="write each verb's entry: a page (.html), or a table")
    add("--out", metavar="FILE", help="write a row for each argument: .tsv, .csv, .parquet, .jsonl")
    add("--write-back", metavar="FILE", help="write the input's columns, with the induced roles")
    add("--json", action="store_true", help="print the scores as JSON")
    add("--save", metavar="FILE", help="write the fitted model")
    add("--load", metavar="FILE", help="use a saved model, and fit nothing")
    add("--rename", metavar="FILE", help="a table of new names: role, name and, if you like, verb")
    add("--pins", metavar="FILE", help="rows of --out whose roles you have corrected")
    add("--rules", metavar="TABLE", help="the shared model's: auto, ud, penn, none or a file")
    add(
        "--features",
        metavar="A,B,...",
        help="deprel, pos, head, vector, or another column such as voice (default: deprel,pos; "
        "shared: marker,lemma,class)",
    )
    add("--primary-roles", metavar="K", type=int, help="default: 2")
    add(
        "--roles",
        metavar="N",
        type=int,
        help="primary and secondary together (default: 21; shared: 25)",
    )
    add("--prior", metavar="A", type=float, help="added to each expected count (default: 0.1)")
    add("--iterations", metavar="N", type=int, help="default: 50; shared: 20")
    add("--start", choices=["baseline", "random"], help="default: baseline")
    add("--seed", metavar="S", type=int, help="of a random start (default: 0)")
    add("--vectors", metavar="FILE", help="word2vec text or binary (default: an English sample)")
    finding(add)
    reading(add, corpora=True)
    workers(add)


def finding(add: Any) -> None:
    """How to come by the arguments. Each is None unless it is given."""
    add(
        "--arguments",
        choices=["given", "find"],
        help="default: those that the input marks, and else find them",
    )
    add("--argument-rules", metavar="TABLE", help="for finding them: ud, penn, any or a file")
    add("--pipeline", metavar="NAME", help="the spaCy pipeline that parses text, or its folder")
    add("--reparse", action="store_true", default=None, help="parse a treebank's text anew")
    text_input(add)
