"""A sentence's tree: its own, that of Charniak's parser, or one derived from spaCy's parse."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec

from srllib.core.cache import cached_each
from srllib.core.errors import SrllibError, check_choice, log, require
from srllib.corpus.framenet.frames import FrameSentence
from srllib.corpus.framenet.tokens import align_leaves, tokenize, treebank_words
from srllib.corpus.text.spacy_parser import parse_batch, pipeline_version
from srllib.corpus.trees import parse_tree
from srllib.tagging.paper.charniak import charniak_trees
from srllib.tagging.paper.phrases import bracketed
from srllib.tagging.paper.segments import Parse

PARSERS = ("charniak", "spacy")


def default_parser() -> str:
    if find_spec("bllipparser"):
        return "charniak"
    log.warning("Charniak's parser is not installed, so the paper's tagger takes parser='spacy'.")
    return "spacy"


def check_parser(parser: str) -> None:
    """Refuse a parser that is unknown, or not installed."""
    check_choice("parser", parser, PARSERS)
    if parser == "spacy":
        require("spacy", "text")
    elif not find_spec("bllipparser"):
        advice = 'Choose the parser "spacy" or, with a C++ compiler, run: pip install ".[charniak]"'
        raise SrllibError("Charniak's parser is missing", value="bllipparser", advice=advice)


def parser_version(parser: str, pipeline: str) -> str:
    """The release of the parser, or "" for one that is missing: given trees need none."""
    with suppress(SrllibError, metadata.PackageNotFoundError):
        return pipeline_version(pipeline) if parser == "spacy" else metadata.version("bllipparser")
    return ""


def parses(
    sentences: Sequence[FrameSentence],
    parser: str,
    overparsing: int,
    pipeline: str,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Parse | None]:
    """Each sentence's own tree, or else the parser's; None where that fails."""
    texts = list(dict.fromkeys(s.text for s in sentences if not s.tree and s.frames))
    spans, trees = [], []
    if texts and parser == "charniak":
        check_parser(parser)
        spans = list(map(tokenize, texts))
        trees = charniak_trees(
            list(map(treebank_words, texts, spans)), overparsing, jobs, scheduler
        )
    elif texts:
        key = [pipeline, pipeline_version(pipeline)]
        results = cached_each(
            "spacy", key, texts, parse_batch, (pipeline,), jobs=jobs, scheduler=scheduler
        )
        for text, result in zip(texts, results, strict=True):
            starts, ends, heads, _, tags, relations = json.loads(result)
            spans.append(list(zip(starts, ends, strict=True)))
            trees.append(bracketed(treebank_words(text, spans[-1]), tags, heads, relations))
    parsed = dict(zip(texts, zip(trees, spans, strict=True), strict=True))
    for sentence in sentences:
        if sentence.tree:
            tree = parse_tree(sentence.tree)
            yield Parse(sentence.text, tree, align_leaves(tree, sentence.text))
            continue
        brackets, tokens = parsed.get(sentence.text, ("", []))
        try:
            tree = parse_tree(brackets)
        except SrllibError:
            yield None
        else:
            yield Parse(sentence.text, tree, tokens) if tree.end == len(tokens) else None
