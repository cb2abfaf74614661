"""Trees from the first stage of Charniak's parser, cached a sentence at a time."""

import sys
from collections.abc import Sequence

from srllib.core.cache import cached_each
from srllib.core.errors import SrllibError, require
from srllib.corpus.sources import nltk_package
from srllib.tagging.paper import charniak_worker

LONGEST_SENTENCE = 398  # the parser's own limit, in tokens


def charniak_trees(
    sentences: Sequence[Sequence[str]],
    overparsing: int,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[str]:
    """A bracketed tree for each list of ASCII tokens, or "" where parsing fails."""
    lines = [" ".join(tokens) for tokens in sentences if 0 < len(tokens) <= LONGEST_SENTENCE]
    trees = cached_each(
        "charniak",
        overparsing,
        lines,
        _parse_batch,
        (overparsing,),
        batch=20,
        jobs=jobs,
        scheduler=scheduler,
        threads=True,
    )
    found = dict(zip(lines, trees, strict=True))
    return [found.get(" ".join(tokens), b"").decode() for tokens in sentences]


def _parse_batch(lines: list[str], overparsing: int) -> list[bytes]:
    require("bllipparser", "charniak")
    model = nltk_package("models/bllip_wsj_no_aux") / "parser"
    # -P keeps the script's neighbours from shadowing other modules.
    command = (sys.executable, "-P", charniak_worker.__file__, str(model), str(overparsing))
    try:
        return charniak_worker.ask(command, lines)
    except ChildProcessError as error:
        advice = "Check the parser's model and the free memory, then run again to resume."
        raise SrllibError(str(error), file=model, advice=advice) from None
