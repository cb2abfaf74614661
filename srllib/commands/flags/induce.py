"""The flags of `srllib induce`."""

from typing import Any

from srllib.commands.flags import reading, workers


def induce(add: Any) -> None:
    add(
        "corpus",
        metavar="CORPUS",
        nargs="+",
        help="files, folders, wsj-sample, up-en, up-de or up-es",
    )
    add(
        "--model",
        choices=["baseline", "ordering", "split-merge", "shared"],
        help="default: ordering",
    )
    add(
        "--features", help="of deprel, pos, head and vector, joined by commas (default: deprel,pos)"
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
    add("--rules", metavar="TABLE", help="the shared model's: auto, ud, penn, none or a file")
    add("--save", metavar="FILE", help="write the fitted model")
    add("--load", metavar="FILE", help="use a saved model, and fit nothing")
    add("--json", action="store_true", help="print the scores as JSON")
    add("--out", metavar="ROLES.tsv", help="write a row for each argument")
    add("--write-back", metavar="FILE", help="write the input's columns, with the induced roles")
    reading(add, corpora=True)
    workers(add)
