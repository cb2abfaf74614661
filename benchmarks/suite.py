"""The rows of the benchmark table: their data, their two sides and their targets."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from srllib.corpus.corpus import Corpus
from srllib.corpus.splits import Split
from srllib.display.corpora import title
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
from .timing import Side, Timing, Work, measure

SKELETON_PREDICATES = 97_000
ITERATIONS = 50
GIS_ITERATIONS = 100
# Each side of a row runs for at least this long.
SECONDS = 5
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
    parser: str = "spacy"
    sides: dict[tuple[str, str], Timing] = field(default_factory=dict, init=False)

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
        fit = {"EM": partial(ours.em, corpus, 2, 1, ITERATIONS)}
        peer = {"hmmlearn": partial(peers.hmmlearn, corpus, ITERATIONS)}
        yield self._row("50 EM iterations", {**peer, **fit}, least=180)
        larger = {"EM, K = 4": partial(ours.em, corpus, 4, 1, ITERATIONS)}
        yield self._row("EM with four primary roles", {**larger, **fit}, most=6)
        if corpus.checksum:
            read = {"first read": partial(ours.first_read, corpus.name)}
            yield self._row(f"the first read of {title(corpus.name)}", {**read, **fit}, most=33)
        yield self._two_cores("EM", partial(ours.em, corpus, 2, iterations=ITERATIONS))
        model = OrderingModel().fit(corpus)

        def on_sample(copies: int) -> Side:
            sample = model.sample(copies * len(corpus.predicates), copies=copies)
            return partial(ours.em, sample, 2, 2, ITERATIONS)

        yield self._row("EM on ten times the data", _tenfold("EM, sample", on_sample), most=12)

    def maxent(self) -> Iterator[Row]:
        train = self._part(self._senseval.train)
        tagger = PaperTagger(iterations=1, parser=self.parser, pipeline=self.pipeline).fit(train)
        events = tagger.identifier_.events(tagger.training_items(train)[0])
        sides = {"NLTK's GIS": peers.nltk_gis, "GIS": ours.gis}
        steps = {name: partial(side, events, GIS_ITERATIONS) for name, side in sides.items()}
        yield self._row(f"{GIS_ITERATIONS} GIS iterations", steps, least=1)
        with FastProblem(*events, ours.VARIANCE) as problem:
            goal = lbfgs(problem, 1000, 1e-8)[1][-1] * (1 + NEARNESS)
        solver, iterations = peers.fastest_solver(events, goal)
        peer = {f"scikit-learn ({solver})": partial(peers.scikit_learn, events, solver, iterations)}
        own = {"MaxEnt": partial(ours.maxent, events, goal, 1)}
        yield self._row("MaxEnt identification", {**peer, **own}, least=2, same=NEARNESS)
        yield self._two_cores("L-BFGS training", partial(ours.maxent, events, None))
        text = self._part(self.framenet.split("fulltext").train)
        training = partial(ours.full_training, text, self.pipeline)
        yield self._two_cores("full tagger's training", training)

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
            readers = {"NLTK's reader": peers.nltk_framenet, "FrameNet": ours.framenet}
            sides = {name: partial(reader, folder) for name, reader in readers.items()}
            yield self._row("reading FrameNet, first time", sides, least=3, same=0.001)

    def text(self) -> Iterator[Row]:
        if self.parser == "charniak":
            exemplars = [sentence.text for sentence in self._senseval.test]
            few = exemplars[: max(40, int(400 * self.scale))]
            yield self._two_cores("parsing", partial(ours.parsing, few))
        texts = self._part([sentence.text for sentence in self.framenet.split("fulltext").test])
        parse = {PARSE: partial(peers.spacy, texts, self.pipeline)}
        tagging = {"tagging": partial(ours.tagging, texts, self.pipeline)}
        yield self._row("tagging with the shipped model", {**tagging, **parse}, most=4)
        for name, most in (("events", 4), ("events, no frames", 1.5)):
            events = {name: partial(ours.table_to_events, texts, self.pipeline, name == "events")}
            yield self._row(f"a table of texts to {name}", {**events, **parse}, most=most)
        clauses = max(2, int(CLAUSES * self.scale))
        sides = _tenfold(
            "a sentence", lambda copies: partial(ours.one_sentence, clauses * copies, self.pipeline)
        )
        yield self._row("a sentence of ten times the words", sides, most=15)

    def first_answer(self) -> Iterator[Row]:
        """What a new interpreter takes, before anything is compiled or cached."""
        fit = "import srllib; srllib.OrderingModel().fit(srllib.read_corpus('wsj-sample'))"
        sides = {
            "first fit": partial(ours.first_answer, fit),
            "a later fit": partial(ours.first_answer, fit, compiles=False),
        }
        yield self._row("the first EM fit, which compiles", sides)
        sentence = "She painted the old door green."
        loaded = f"load_tagger().with_settings(pipeline={self.pipeline!r})"
        programs = {
            "first answer": f"import srllib; srllib.tag({sentence!r}, srllib.{loaded})",
            "spaCy's whole pipeline": f"import spacy; spacy.load({self.pipeline!r})({sentence!r})",
        }
        sides = {name: partial(ours.first_answer, code) for name, code in programs.items()}
        yield self._row("the first answer, from empty caches", sides, most=3)

    def own_data(self) -> Iterator[Row]:
        """From text to a lexicon and to events, at the usual size and at ten times it."""
        split = self.framenet.split("fulltext")
        texts = self._part([sentence.text for sentence in [*split.train, *split.test]])

        def from_treebank(copies: int) -> Side:
            file = inputs.treebank(Path(folder, f"{copies}.conllu"), self.scale, copies)
            return partial(ours.lexicon, file, self.pipeline)

        def from_table(copies: int) -> Side:
            rows = int(SHORT_TEXTS * self.scale) * copies
            file = inputs.short_texts(Path(folder, f"{copies}.csv"), rows, split.exemplars)
            return partial(ours.events, file, self.pipeline)

        with tempfile.TemporaryDirectory() as folder:
            prose = Path(folder, "prose.txt")
            prose.write_text("\n\n".join(texts), "utf-8")
            own = {"text to a lexicon": partial(ours.lexicon, prose, self.pipeline)}
            parse = {PARSE: partial(peers.spacy, texts, self.pipeline)}
            yield self._row("raw text to a lexicon", {**own, **parse}, most=1.3)
            treebanks, tables = _tenfold("treebank", from_treebank), _tenfold("table", from_table)
            yield self._row("a lexicon from ten times the treebank", treebanks, most=12)
            yield self._row("events from ten times the table", tables, most=12)
        larger, smaller = (timing.megabytes for timing in list(self.sides.values())[-2:])
        growth = np.array([larger / smaller])
        yield _judged("memory for ten times the table", list(tables), growth, most=1.2)

    def side_table(self) -> pd.DataFrame:
        rows = [
            (*names, np.median(side.seconds), len(side.seconds), round(side.megabytes))
            for names, side in self.sides.items()
        ]
        return pd.DataFrame(rows, columns=["work", "side", "seconds", "turns", "peak MB"])

    @cached_property
    def _senseval(self) -> Split:
        return self.framenet.split("senseval", [] if self.scale > 0.1 else ["Attaching", "Theft"])

    def _part(self, items: list[Any]) -> list[Any]:
        return items[:: min(round(1 / self.scale), len(items) // 50 + 1)]

    def _two_cores(self, work: str, side: Callable[..., Work]) -> Row:
        sides = {"one core": partial(side, jobs=1), "two cores": partial(side, jobs=2)}
        return self._row(f"two cores: {work}", sides, least=TWO_CORES, same=0)

    def _row(
        self, work: str, sides: Mapping[str, Side], same: float | None = None, **target: float
    ) -> Row:
        """The first side's time over the second's. Answers may differ by the share `same`."""
        a, b = timings = measure(list(sides.values()), self.repeats, SECONDS * self.scale)
        self.sides |= {(work, name): timing for name, timing in zip(sides, timings, strict=True)}
        row = _judged(work, list(sides), np.divide(a.seconds, b.seconds), **target)
        if same is not None:
            row["same answer"] = "yes" if abs(a.answer - b.answer) <= same * abs(b.answer) else "no"
        return row


def _tenfold(name: str, side: Callable[[int], Side]) -> dict[str, Side]:
    return {f"{name}, ten times": side(10), name: side(1)}


def _judged(
    work: str, sides: list[str], ratios: np.ndarray, least: float = 0, most: float = np.inf
) -> Row:
    ratio, has_target = np.median(ratios), least > 0 or most < np.inf
    target = f"at least {least:g}" if least else f"at most {most:g}"
    return {
        "work": work,
        "side": sides[0],
        "divided by": sides[1],
        "ratio": ratio,
        "low": ratios.min(),
        "high": ratios.max(),
        "target": target if has_target else "none",
        "met": ("yes" if least <= ratio <= most else "no") if has_target else "no target",
        "same answer": "other problems",
    }
