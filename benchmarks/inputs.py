"""Files of any size for the benchmarks, made from the environment's data."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from srllib.corpus.frames import FrameSentence
from srllib.io.corpora import read_corpus

SHORT_CHARACTERS = 70


def short_texts(path: Path, rows: int, sentences: Sequence[FrameSentence]) -> Path:
    """A CSV of the short sentences, taken in a seeded order and again as often as needed."""
    texts = [sentence.text for sentence in sentences if len(sentence.text) <= SHORT_CHARACTERS]
    shuffled = itertools.cycle(np.random.default_rng(0).permutation(texts))
    table = pd.DataFrame({"text": list(itertools.islice(shuffled, rows))})
    table.to_csv(path, index_label="id")
    return path


def treebank(path: Path, scale: float, copies: int) -> Path:
    """The trees of `wsj-sample`, about 100,000 tokens, with no roles.

    Each copy has lemmas of its own, since EM counts a verb's identical frames once.
    """
    corpus = read_corpus("wsj-sample")
    starts = [*corpus.sentences["start"], len(corpus.tokens)]
    bounds = list(itertools.pairwise(starts))[: max(50, int(len(starts) * scale))]
    rows = corpus.tokens[["word", "lemma", "tag", "head", "relation"]].to_numpy().tolist()
    with path.open("w", encoding="utf-8") as stream:
        for copy, (start, end) in itertools.product(range(copies), bounds):
            for number, (word, lemma, tag, head, relation) in enumerate(rows[start:end], 1):
                lemma += "x" * copy * (tag.startswith("VB") and lemma not in ("be", "have"))
                cells = [number, word, lemma, tag, tag, "_", max(head - start + 1, 0), relation]
                print(*cells, "_", "_", sep="\t", file=stream)
            print(file=stream)
    return path
