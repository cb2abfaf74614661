"""Each command's flags, apart from its work so that `--help` is quick."""

from typing import Any


def run(add: Any) -> None:
    add("params", metavar="PARAMS", help="a parameter file, such as params/quick.yaml")
    add("--out", metavar="DIR", help="the folder to write (default: out/ and the file's name)")
    add("--only", metavar="NOTEBOOK", action="append", default=[], help="run this notebook alone")
    add(
        "-p",
        dest="set",
        metavar=("NAME", "VALUE"),
        nargs=2,
        action="append",
        default=[],
        help="set a parameter",
    )
    add("--encoding", default="utf-8", help="of the parameter file (default: utf-8)")
    _workers(add)


def init(add: Any) -> None:
    add("folder", metavar="DIR")


def compare(add: Any) -> None:
    add("old", metavar="OLD", help="a run's folder, its results.json, or an executed notebook")
    add("new", metavar="NEW")
    add("--only", metavar="NOTEBOOK", action="append", default=[], help="compare this one alone")
    add("--tolerance", metavar="T", type=float, default=0.01, help="default: 0.01")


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
        "--transfer",
        action="store_true",
        default=None,
        help="the shared model names roles as English PropBank's labels teach (downloads 470 MB)",
    )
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
    _finding(add)
    _reading(add, corpora=True)
    _workers(add)


def _finding(add: Any) -> None:
    """How to come by the arguments. Each is None unless it is given."""
    add(
        "--arguments",
        choices=["given", "find"],
        help="default: those that the input marks, and else find them",
    )
    add("--argument-rules", metavar="TABLE", help="for finding them: ud, penn, any or a file")
    add("--pipeline", metavar="NAME", help="the spaCy pipeline that parses text, or its folder")
    add(
        "--reparse",
        action="store_true",
        default=None,
        help="parse a treebank's text anew; with --arguments given, keep its arguments",
    )
    _text_input(add)


def train(add: Any) -> None:
    formats = "JSON Lines, FrameNet's XML, open-SESAME's columns or WebAnno TSV 3"
    add("annotated", metavar="ANNOTATED", nargs="?", help=f"a file or a folder of {formats}")
    add("--split", choices=["senseval", "fulltext"], help="train on this split of FrameNet")
    add("--frames", metavar="A,B,...", help="only these frames of the split")
    add("--framenet", metavar="DIR", help="a FrameNet folder, or 1.5 (default: 1.7)")
    add("--model", choices=["paper", "full"], default="paper", help="default: paper")
    add("--trainer", choices=["lbfgs", "gis"], help="the paper model's (default: lbfgs)")
    add("--parser", choices=["charniak", "spacy"], help="the paper model's source of constituents")
    _models(add)
    add("--save", metavar="FILE", required=True, help="where to write the model")
    _reading(add)
    _workers(add)


def tag(add: Any) -> None:
    add("input", metavar="INPUT", help="prose, a table, JSON Lines, CoNLL-U, a folder, or -")
    _text_input(add)
    add("--events", metavar="FILE", help="a row for each verb: .csv, .tsv, .parquet or .jsonl")
    add("--no-text", action="store_true", default=None, help="leave the texts out of the events")
    add(
        "--no-frames",
        action="store_true",
        default=None,
        help="events alone: faster, with no download, and a little less accurate",
    )
    add("--out", metavar="FILE", help="the frames: .jsonl, or a table (default: standard output)")
    add("--senseval", metavar="FILE", help="write Senseval's answer lines")
    add("--load", metavar="FILE", help="a saved tagger (default: the one that comes with srllib)")
    _models(add)
    _reading(add)
    _workers(add)


def _text_input(add: Any) -> None:
    """How to read text. Each is None unless it is given."""
    add("--text-column", metavar="NAME", help="a table's column of texts (default: text)")
    add(
        "--split",
        choices=["sentences", "lines", "none"],
        help="find the sentences (the default), or take each line, or each whole text, as one",
    )
    add("--tokenized", action="store_true", default=None, help="spaces part the tokens already")


def score(add: Any) -> None:
    add("gold", metavar="GOLD", nargs="+", help="a .jsonl file, or a corpus")
    add("predicted", metavar="PREDICTED", help="a .jsonl file, or a table of roles")
    add(
        "--against",
        metavar="FILE",
        help="a second system: adds the gain over it, with its interval",
    )
    add("--framenet", metavar="DIR", help="says which roles are core (default: 1.7, if installed)")
    add("--json", action="store_true", help="print the scores as JSON")
    _finding(add)
    _reading(add, corpora=True)


def _models(add: Any) -> None:
    add("--threshold", metavar="P", type=float, help="lower finds more elements, higher surer ones")
    add("--pipeline", metavar="NAME", help="the full model's spaCy pipeline, or its folder")
    add("--encoder", metavar="NAME", help="the full model's encoder, its folder, or none")


def _reading(add: Any, corpora: bool = False) -> None:
    if corpora:
        add("--format", help="the layout, where the content leaves a doubt")
        add("--verb-tags", metavar="A,B,...", default="", help="how the tags of verbs begin")
    add("--encoding", default="utf-8", help="default: utf-8")
    add("--skip-bad", action="store_true", help="leave out bad sentences, and count them")


def _workers(add: Any) -> None:
    add("--jobs", metavar="N", type=int, help="the number of cores to use (default: all)")
    add("--scheduler", metavar="ADDRESS", help="a Dask cluster's scheduler")
