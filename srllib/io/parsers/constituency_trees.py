"""A sentence's tree: its own, that of Charniak's parser, or one derived from spaCy's parse."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec

from srllib.core.errors import SrllibError, check_choice, require
from srllib.corpus.frames import FrameSentence
from srllib.corpus.passage import Passage
from srllib.corpus.trees import align_leaves, parse_tree
from srllib.io.parsers.charniak import charniak_trees, tokenize, treebank_words
from srllib.io.parsers.dependency_trees import cached_parse
from srllib.io.parsers.phrase_structure import bracketed
from srllib.tagging.paper import PARSERS
from srllib.tagging.segments import Parse


def check_parser(parser: str) -> None:
    """Refuse a parser that is unknown, or not installed."""
    check_choice("parser", parser, PARSERS)
    if parser == "spacy":
        require("spacy", "text")
    elif not find_spec("bllipparser"):
        advice = 'Choose the parser "spacy" or, with a C++ compiler, run: pip install ".[charniak]"'
        raise SrllibError("Charniak's parser is missing", value="bllipparser", advice=advice)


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
        passages = [Passage(text, is_sentence=True) for text in texts]
        results = cached_parse(passages, pipeline, jobs, scheduler)
        for text, (found,) in zip(texts, results, strict=True):
            spans.append(list(zip(found.starts, found.ends, strict=True)))
            words = treebank_words(text, spans[-1])
            trees.append(bracketed(words, found.tags, found.heads, found.relations))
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
