"""The flags of `srllib score`."""

from typing import Any

from srllib.commands.flags import reading
from srllib.commands.flags.induce import finding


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
    finding(add)
    reading(add, corpora=True)
