"""What every role inducer has in common."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from srllib.core.model import Model
from srllib.corpus.propbank.corpus import Corpus
from srllib.induction.lexicon import Lexicon

ARGUMENT_COLUMNS = ["file", "sentence", "predicate", "argument", "lemma", "word"]


@dataclass(eq=False)
class Inducer(Model):
    @abstractmethod
    def fit(self, corpus: Corpus) -> Self:
        """Learn from the corpus's syntax. Its gold roles are never read."""

    @abstractmethod
    def _label(self, corpus: Corpus) -> tuple[pd.Categorical, np.ndarray]:
        """Each argument's role, and the probability of that role."""

    def predict(self, corpus: Corpus) -> pd.DataFrame:
        """A row for each argument, with its induced `role` and that role's `probability`."""
        self._check_fitted()
        roles, probabilities = self._label(corpus)
        return corpus.arguments[ARGUMENT_COLUMNS].assign(role=roles, probability=probabilities)

    def lexicon(self, corpus: Corpus) -> Lexicon:
        """Each verb's roles, their typical relations and words, its orderings and examples."""
        return Lexicon.of(corpus, self.predict(corpus)["role"])
