"""The flags of `srllib tag`."""

from typing import Any

from srllib.commands.flags import models, reading, workers


def tag(add: Any) -> None:
    add("input", metavar="INPUT", help="prose, a table, JSON Lines, CoNLL-U, a folder, or -")
    text_input(add)
    add("--events", metavar="FILE", help="a row for each verb: .csv, .tsv, .parquet or .jsonl")
    add("--no-text", action="store_true", default=None, help="leave the texts out of the events")
    add("--out", metavar="FILE", help="the frames: .jsonl, or a table (default: standard output)")
    add("--senseval", metavar="FILE", help="write Senseval's answer lines")
    add("--load", metavar="FILE", help="a saved tagger (default: the one that comes with srllib)")
    models(add)
    reading(add)
    workers(add)


def text_input(add: Any) -> None:
    """How to read text. Each is None unless it is given."""
    add("--text-column", metavar="NAME", help="a table's column of texts (default: text)")
    add(
        "--split",
        choices=["sentences", "lines", "none"],
        help="find the sentences (the default), or take each line, or each whole text, as one",
    )
    add("--tokenized", action="store_true", default=None, help="spaces part the tokens already")
