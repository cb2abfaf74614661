"""The rows of the benchmark table: their data, their two sides and their targets."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from srllib.corpus.corpus import Corpus
from srllib.corpus.splits import Split
from srllib.induction.ordering import OrderingModel
from srllib.io.corpora import read_corpus
from srllib.io.downloads import SKELETONS, nltk_package, present
from srllib.io.frames.framenet import FrameNet
from srllib.maxent.loglinear import FastProblem
from srllib.maxent.quasi_newton import lbfgs
from srllib.tagging.paper import PaperTagger

from . import inputs
from . import our_sides as ours
from . import peer_sides as peers
from .timing import Timing, Work, measure

SKELETON_PREDICATES = 97_000
ITERATIONS = 50
# MaxEnt solvers are timed until their loss is within this share of the least possible.
NEARNESS = 0.001
TWO_CORES = 1.6
SHORT_TEXTS = 10_000
CLAUSES = 40
PARSE = "spaCy without its entity recogniser"

Row = dict[str, Any]


@dataclass
class Suite:
    """`scale` shrinks the data, for a quick check that the benchmarks run."""

    scale: float
    repeats: int
    pipeline: str
    encoder: str = "none"
    parser: str = "spacy"
    sides: dict[str, Timing] = field(default_factory=dict, init=False)

    @cached_property
    def corpus(self) -> Corpus:
        """The OntoNotes skeletons if the data folder has them, or a sample of their size."""
        if self.scale == 1 and present([SKELETONS]):
            return read_corpus("ontonotes-wsj")
        model = OrderingModel(iterations=5).fit(read_corpus("wsj-sample"))
        return model.sample(int(SKELETON_PREDICATES * self.scale), copies=1 + int(2 * self.scale))

    @cached_property
    def framenet(self) -> FrameNet:
        return FrameNet()

    def em(self) -> Iterator[Row]:
        corpus = self.corpus
        self._time("EM, K = 2", ours.em, corpus, 2, 1, ITERATIONS)
        self._time("hmmlearn", peers.hmmlearn, corpus, ITERATIONS)
        yield self._row("50 EM iterations", "hmmlearn", "EM, K = 2", least=70)
        if corpus.checksum:
            self._time("first read", ours.first_read, corpus.name)
            yield self._row(f"the first read of {corpus.name}", "first read", "EM, K = 2", most=33)
        self._time("EM, K = 4", ours.em, corpus, 4, 1, ITERATIONS)
        yield self._row("the same with K = 4", "EM, K = 4", "EM, K = 2", most=6)
        self._time("EM, two cores", ours.em, corpus, 2, 2, ITERATIONS)
        yield self._row("two cores: EM", "EM, K = 2", "EM, two cores", least=TWO_CORES, same=0)
        model = OrderingModel().fit(corpus)
        for name, copies in (("EM, sample", 1), ("EM, ten times the sample", 10)):
            sample = model.sample(copies * len(corpus.predicates), copies=copies)
            self._time(name, ours.em, sample, 2, 2, ITERATIONS)
        yield self._row("ten times the data", "EM, ten times the sample", "EM, sample", most=12)

    def maxent(self) -> Iterator[Row]:
        train = self._part(self._senseval.train)
        tagger = PaperTagger(iterations=1, parser=self.parser, pipeline=self.pipeline).fit(train)
        events = tagger.identifier_.events(tagger.training_items(train)[0])
        with FastProblem(*events, ours.VARIANCE) as problem:
            goal = lbfgs(problem, 1000, 1e-8)[1][-1] * (1 + NEARNESS)
        self._time("MaxEnt", ours.maxent, events, goal, 1)
        timing = self._time("scikit-learn", peers.scikit_learn, events, goal)
        name = f"scikit-learn ({timing.answer[1]})"
        self.sides[name] = self.sides.pop("scikit-learn")._replace(answer=timing.answer[0])
        yield self._row("MaxEnt identification", name, "MaxEnt", least=2, same=NEARNESS)
        yield self._two_cores("L-BFGS training", ours.maxent, events, None)
        text = self._part(self.framenet.split("fulltext").train)
        yield self._two_cores("full tagger's training", ours.full_training, text, self.pipeline)

    def reading(self) -> Iterator[Row]:
        source = nltk_package("corpora/framenet_v17")
        with tempfile.TemporaryDirectory() as scratch:
            # A copy, since NLTK refuses the hard links that conda installs.
            folder = Path(scratch, "framenet")
            parts = [sorted(source.glob(f"{part}/*.xml")) for part in ("lu", "fulltext")]
            annotated = [file for files in parts for file in self._part(files)]
            for file in [*source.glob("*.xml"), *source.glob("frame/*.xml"), *annotated]:
                (folder / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, folder / file.relative_to(source))
            self._time("NLTK's reader", peers.nltk_framenet, folder)
            self._time("FrameNet", ours.framenet, folder)
        sides = "NLTK's reader", "FrameNet"
        yield self._row("reading FrameNet, first time", *sides, least=3, same=0.001)

    def text(self) -> Iterator[Row]:
        if self.parser == "charniak":
            exemplars = [sentence.text for sentence in self._senseval.test]
            few = exemplars[: max(40, int(400 * self.scale))]
            yield self._two_cores("parsing", ours.parsing, few)
        texts = self._part([sentence.text for sentence in self.framenet.split("fulltext").test])
        self._time(PARSE, peers.spacy, texts, self.pipeline)
        self._time("tagging", ours.tagging, texts, self.pipeline)
        yield self._row("tagging with the shipped model", "tagging", PARSE, most=4)
        for side, most in (("events", 4), ("events, no frames", 1.5)):
            self._time(side, ours.table_to_events, texts, self.pipeline, side == "events")
            yield self._row(f"a table of texts to {side}", side, PARSE, most=most)
        sides = "a sentence, ten times", "a sentence"
        for name, copies in zip(sides, (10, 1), strict=True):
            clauses = max(2, int(CLAUSES * self.scale)) * copies
            self._time(name, ours.one_sentence, clauses, self.pipeline)
        yield self._row("a sentence of ten times the words", *sides, most=15)

    def first_answer(self) -> Iterator[Row]:
        sentence = "She painted the old door green."
        loaded = f"load_tagger().with_settings(pipeline={self.pipeline!r})"
        programs = {
            "first answer": f"import srllib; srllib.tag({sentence!r}, srllib.{loaded})",
            "spaCy's whole pipeline": f"import spacy; spacy.load({self.pipeline!r})({sentence!r})",
        }
        for name, code in programs.items():
            self._time(name, ours.first_answer, code)
        ours_first, theirs = programs
        yield self._row("the first answer, from empty caches", ours_first, theirs, most=3)

    def own_data(self) -> Iterator[Row]:
        """From text to a lexicon and to events, at the usual size and at ten times it."""
        split = self.framenet.split("fulltext")
        texts = self._part([sentence.text for sentence in [*split.train, *split.test]])
        with tempfile.TemporaryDirectory() as folder:
            prose = Path(folder, "prose.txt")
            prose.write_text("\n\n".join(texts), "utf-8")
            sides = "text to a lexicon", f"{PARSE}, running text"
            self._time(sides[1], peers.spacy, texts, self.pipeline)
            self._time(sides[0], ours.lexicon, prose, self.pipeline)
            yield self._row("raw text to a lexicon", *sides, most=1.3)

            sides = "treebank, ten times", "treebank"
            for name, copies in zip(sides, (10, 1), strict=True):
                file = inputs.treebank(Path(folder, "trees.conllu"), self.scale, copies)
                self._time(name, ours.lexicon, file, self.pipeline)
            yield self._row("a lexicon from ten times the treebank", *sides, most=12)

            sides = "table, ten times", "table"
            for name, copies in zip(sides, (10, 1), strict=True):
                rows = int(SHORT_TEXTS * self.scale) * copies
                file = inputs.short_texts(Path(folder, "texts.csv"), rows, split.exemplars)
                self._time(name, ours.events, file, self.pipeline)
            yield self._row("events from ten times the table", *sides, most=12)
            yield self._row("the memory for that", *sides, most=1.2, of_memory=True)

    def side_table(self) -> pd.DataFrame:
        rows = [
            (name, np.median(times), times.min(), times.max(), len(times), round(megabytes))
            for name, (times, megabytes, _) in self.sides.items()
        ]
        return pd.DataFrame(
            rows, columns=["side", "seconds", "least", "most", "repeats", "peak MB"]
        )

    @cached_property
    def _senseval(self) -> Split:
        return self.framenet.split("senseval", [] if self.scale > 0.1 else ["Attaching", "Theft"])

    def _part(self, items: list[Any]) -> list[Any]:
        return items[:: min(round(1 / self.scale), len(items) // 50 + 1)]

    def _time(self, name: str, side: Callable[..., Work], *arguments: Any) -> Timing:
        self.sides[name] = measure(side, arguments, self.repeats)
        return self.sides[name]

    def _two_cores(self, work: str, side: Callable[..., Work], *arguments: Any) -> Row:
        names = f"{work}, one core", f"{work}, two cores"
        for jobs, name in enumerate(names, 1):
            self._time(name, side, *arguments, jobs)
        return self._row(f"two cores: {work}", *names, least=TWO_CORES, same=0)

    def _row(
        self,
        work: str,
        over: str,
        under: str,
        least: float = 0,
        most: float = np.inf,
        same: float | None = None,
        of_memory: bool = False,
    ) -> Row:
        """The ratio of two sides' times or memory. Answers may differ by the share `same`."""
        (a, _, first), (b, _, second) = self.sides[over], self.sides[under]
        if of_memory:
            a, b = (np.array([self.sides[side].megabytes]) for side in (over, under))
        ratio = np.median(a) / np.median(b)
        agree = None if same is None else abs(first - second) <= same * abs(second)
        return {
            "work": work,
            "side": over,
            "divided by": under,
            "ratio": ratio,
            "low": a.min() / b.max(),
            "high": a.max() / b.min(),
            "target": f"at least {least:g}" if least else f"at most {most:g}",
            "met": "yes" if least <= ratio <= most else "no",
            "same answer": "other problems" if agree is None else "yes" if agree else "no",
        }
