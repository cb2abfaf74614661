"""srllib's side of each benchmark. Each function sets up and warms up, and returns the work."""

import logging
import os
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pandas as pd

from srlextras.full.tagger import FullTagger
from srlextras.reading.texts import Texts
from srlextras.shared.model import SharedModel
from srlextras.texts.outputs import tag_into_files
from srlextras.texts.tag import tag
from srlextras.texts.taggers import parser_only
from srllib.corpus.corpus import Corpus
from srllib.corpus.frames import FrameSentence
from srllib.induction.ordering import OrderingModel
from srllib.io.corpora import read_corpus
from srllib.io.frames.framenet import FrameNet
from srllib.io.parsers.charniak import charniak_trees, tokenize, treebank_words
from srllib.maxent import trainers
from srllib.maxent.loglinear import FastProblem
from srllib.tagging.tagger import load_tagger

from .timing import Work, empty_the_cache

Events = tuple[np.ndarray, np.ndarray, np.ndarray, list[list[int]]]

VARIANCE = 0.5


def em(corpus: Corpus, k: int, jobs: int, iterations: int) -> Work:
    """A whole fit, from the corpus's tables."""
    OrderingModel(primary_roles=k, iterations=1).fit(corpus)
    model = OrderingModel(primary_roles=k, jobs=jobs, iterations=iterations)
    return Work(lambda: model.fit(corpus).history_["objective"].iloc[-1])


def gis(events: Events, iterations: int) -> Work:
    """So many iterations, with the building of the problem."""

    def train(count: int = iterations) -> float:
        with FastProblem(*events, VARIANCE, jobs=1) as problem:
            return trainers.gis(problem, count, tolerance=0)[1][-1]

    train(1)
    return Work(train)


def maxent(events: Events, goal: float | None, jobs: int) -> Work:
    """Training to convergence or, given a `goal`, only until the loss is that low."""

    def train(iterations: int = 300) -> list[float]:
        with FastProblem(*events, VARIANCE, jobs) as problem:
            return trainers.lbfgs(problem, iterations)[1]

    losses = train()
    needed = sum(loss > goal for loss in losses) + 1 if goal else len(losses)
    return Work(lambda: train(needed)[-1])


def framenet(folder: Path) -> Work:
    """The answer is the number of elements in annotated sets."""

    def read() -> int:
        empty_the_cache()
        table = FrameNet(folder, jobs=1).to_pandas()
        return int((table["annotated"] & (table["role"] != "")).sum())

    read()
    return Work(read)


def first_read(name: str) -> Work:
    """A named corpus that is downloaded, but not yet unpacked."""

    def read() -> int:
        empty_the_cache()
        return len(read_corpus(name, jobs=1))

    logging.getLogger("srllib").setLevel(logging.ERROR)
    read_corpus("wsj-sample")
    return Work(read)


def parsing(texts: list[str], jobs: int) -> Work:
    words = [treebank_words(text, tokenize(text)) for text in texts]

    def parse(count: int = len(words)) -> int:
        empty_the_cache()
        return zlib.crc32("".join(charniak_trees(words[:count], 4, jobs)).encode())

    parse(20 * jobs)
    return Work(parse)


def full_training(sentences: list[FrameSentence], pipeline: str, jobs: int) -> Work:
    """Training the full tagger on sentences that are parsed already."""

    def train(jobs: int = jobs) -> float:
        tagger = FullTagger(pipeline=pipeline, encoder="none", jobs=jobs).fit(sentences)
        return float(np.abs(tagger.elements_.labeller.weights.hashed).sum())

    train(1)
    return Work(train)


def tagging(texts: list[str], pipeline: str) -> Work:
    """From plain text to elements with the shipped model, sentence splitting included."""
    tagger = load_tagger().with_settings(pipeline=pipeline, jobs=1)
    tag(texts, tagger)
    return Work(lambda: len(tag(texts, tagger)))


def one_sentence(clauses: int, pipeline: str) -> Work:
    """Frames, elements and events, for so many clauses of five words joined by "and"."""
    tagger = load_tagger().with_settings(pipeline=pipeline, jobs=1)
    text = " and ".join(["Kim painted the door"] * clauses)
    work = Work(lambda: len(tag(text, tagger, split="none").events()))
    work.run()
    return work


def table_to_events(texts: list[str], pipeline: str, frames: bool) -> Work:
    """From a CSV to a CSV, as `srllib tag --events` goes once its models are loaded."""
    table, out = (Path(os.environ["SRLLIB_CACHE"], name) for name in ("texts.csv", "events.csv"))
    pd.DataFrame({"text": texts}).to_csv(table, index=False)
    tagger = (load_tagger() if frames else parser_only()).with_settings(pipeline=pipeline, jobs=1)
    work = Work(lambda: tag_into_files(tagger, Texts([table]), events=out, frames=frames))
    work.run()
    return work


def lexicon(file: Path, pipeline: str) -> Work:
    """From a text or a treebank that is read anew each time, to the verbs' alternations."""

    def induce() -> int:
        empty_the_cache(keep="vectors")
        corpus = read_corpus(file, pipeline=pipeline, jobs=1)
        return len(SharedModel(jobs=1).fit(corpus).lexicon(corpus).alternations())

    logging.getLogger("srllib").setLevel(logging.ERROR)
    induce()
    return Work(induce)


def events(table: Path, pipeline: str) -> Work:
    """The whole command, in one process whatever the table's size."""
    flags = ["--events", table.with_suffix(".parquet"), "--pipeline", pipeline, "--jobs", 1]
    return Work(lambda: python("-m", "srllib", "tag", table, *flags, "--force"))


def first_answer(code: str, compiles: bool = True) -> Work:
    """A new interpreter with empty caches, numba's too if it `compiles`. Downloads are untimed."""

    def answer() -> None:
        empty_the_cache()
        python("-c", code, **{"NUMBA_CACHE_DIR": os.environ["SRLLIB_CACHE"]} if compiles else {})

    answer()
    return Work(answer)


def python(*arguments: object, **variables: str) -> None:
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, env=os.environ | variables, check=True, capture_output=True)
