"""The two things that systems are compared on: a corpus's roles, and a split's frames.

A task's `data` has the right answers. A model learns from what it is `shown`, and the task `ask`s
it for answers. Those are `matched` to the data's order, or refused. Their `counts` have a row for
each `unit`, which a bootstrap resamples, and `scores` makes F1 and its two sides from their sums.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import pandas as pd

from srllib.core.errors import SrllibError, check_choice, log
from srllib.corpus.argument_table import UNLABELLED
from srllib.corpus.corpus import Corpus
from srllib.corpus.frames import FrameSentence
from srllib.corpus.sentence_list import SentenceList
from srllib.corpus.splits import Inventory, Split
from srllib.induction import scores as role_scores
from srllib.induction.em import EmInducer
from srllib.induction.inducer import Inducer
from srllib.induction.matching import match_roles
from srllib.tagging import frame_scoring
from srllib.tagging.tagger import Tagger

PARTS = ("dev", "test")


@dataclass(eq=False)
class RoleTask:
    """Models learn from `train` or, as in the paper, from the corpus that they are scored on."""

    data: Corpus
    train: Corpus | None = None
    model_class = Inducer
    unit = "verb"
    measures = tuple(role_scores.MEASURES)

    def __post_init__(self) -> None:
        self.has_gold, self.copies = self.data.has_gold, dict[str, None]()
        for corpus in filter(None, (self.data, self.train)):
            roles, added = corpus.gold.astype(str), corpus.added
            self.copies |= {name: None for name in added if added[name].astype(str).equals(roles)}
        for name in self.copies:
            log.warning(
                f"{self.data.name}: The column {name} is the gold roles. Only a model that has it "
                "among its features is shown it, and that model's score is no unsupervised one."
            )

    def shown(self, model: Any) -> Corpus:
        return self._blinded(self.data if self.train is None else self.train, model)

    def _blinded(self, corpus: Corpus, model: Any) -> Corpus:
        """A copy of the corpus with no gold role, and nothing that leads back to one."""
        hidden = self.copies.keys() - (model.features if isinstance(model, EmInducer) else ())
        tables: dict[str, Any] = {
            name: getattr(corpus, name).copy(deep=False)
            for name in ("sentences", "tokens", "predicates", "links")
        }
        tables["added"] = corpus.added.drop(columns=list(hidden), errors="ignore")
        for table in tables.values():
            table.attrs = {}  # where a table of `to_pandas` remembers its corpus
        blank = pd.Series(UNLABELLED, corpus.links.index, "category", name="gold")
        origin: dict[str, Any] = corpus.origin | {"files": []}
        return replace(corpus, **tables, gold=blank, missed=None, origin=origin)

    def ask(self, model: Any) -> pd.DataFrame:
        answers = self.matched(model.predict(self._blinded(self.data, model)))
        if (answers["role"] == UNLABELLED).all():
            log.warning(
                f"{type(model).__name__} answers with the column gold, which is blank here."
            )
        return answers

    def matched(self, answers: Any) -> pd.DataFrame:
        return match_roles(self.data, answers)

    def counts(self, answers: pd.DataFrame, measure: str) -> pd.DataFrame:
        return role_scores.overlaps(self.data, answers[["role"]], measure)

    def scores(self, sums: pd.DataFrame, measure: str) -> pd.DataFrame:
        return role_scores.measures(sums, measure)


@dataclass(eq=False)
class FrameTask:
    """`data` is a split or, if no system needs fitting, the gold sentences alone."""

    data: Split | Sequence[FrameSentence]
    part: str = "dev"
    test: str = "A"
    inventory: Inventory | None = None
    model_class = Tagger
    unit = "sentence"
    has_gold = True

    def __post_init__(self) -> None:
        check_choice("part", self.part, PARTS)
        check_choice("test", self.test, frame_scoring.TESTS)
        if isinstance(self.data, Split):
            self.gold, self.inventory = getattr(self.data, self.part), self.data.inventory
        else:
            self.gold = SentenceList(self.data)
        if not any(sentence.frames for sentence in self.gold):
            advice = "Give annotated sentences or, of a split, more frames or its other part."
            raise SrllibError("there is no gold frame to score against", advice=advice)
        unknown = () if self.inventory else frame_scoring.WEIGHTED
        self.measures = ["exact span and role"]
        self.measures += [m for m in frame_scoring.MEASURES if m not in (*self.measures, *unknown)]

    def shown(self, model: Any) -> Split:
        """The split, with only the text of its test sentences."""
        if not isinstance(self.data, Split):
            advice = "Fit the tagger on other sentences first, or compare on a split."
            raise SrllibError("these sentences are to test on, not to learn from", advice=advice)
        split = copy.copy(self.data)
        split.test = SentenceList(frame_scoring.questions(split.test, "text"))
        return split

    def ask(self, model: Any) -> SentenceList:
        return self.matched(model.predict(frame_scoring.questions(self.gold, self.test)))

    def matched(self, answers: Any) -> SentenceList:
        if not isinstance(answers, Sequence) or not all(
            isinstance(sentence, FrameSentence) for sentence in answers
        ):
            advice = "Give a tagger, or the result of predict or read_frames."
            raise SrllibError("expected sentences", value=type(answers).__name__, advice=advice)
        frame_scoring.check_same_sentences(self.gold, answers)
        return SentenceList(answers)

    def counts(self, answers: SentenceList, measure: str) -> pd.DataFrame:
        return frame_scoring.sentence_counts(self.gold, answers, self.inventory)

    def scores(self, sums: pd.DataFrame, measure: str) -> pd.DataFrame:
        return frame_scoring.scores(sums, measure)


Task: TypeAlias = RoleTask | FrameTask
