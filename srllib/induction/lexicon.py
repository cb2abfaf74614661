"""What induced roles say of each verb."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from srllib.core import markup
from srllib.core.errors import check_choice
from srllib.corpus.propbank.corpus import VOICES, Corpus
from srllib.induction.shared.context import NONE, argument_context

VERBS_DRAWN = 5


@dataclass(frozen=True, repr=False)
class Lexicon:
    """Each verb's roles, orderings and examples. `lexicon["give"]` is one verb's entry."""

    corpus: Corpus
    arguments: pd.DataFrame

    @classmethod
    def of(cls, corpus: Corpus, roles: pd.Series) -> "Lexicon":
        context = argument_context(corpus)[["voice", "side", "relation", "marker", "word"]]
        more = {"verb": corpus.arguments["lemma"].astype(str), "role": roles.astype(str).array}
        return cls(corpus, context.assign(**more, **corpus.links))

    @property
    def verbs(self) -> list[str]:
        """The verbs, commonest first."""
        return _ranked(self.arguments["verb"])

    def __getitem__(self, verb: str) -> "Lexicon":
        check_choice("verb", verb, self.verbs)
        return replace(self, arguments=self.arguments[self.arguments["verb"] == verb])

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self.verbs):,} verb(s)>"

    def to_pandas(self) -> pd.DataFrame:
        """A row for each role of each verb, with its commonest relations, markers and words."""
        keys = ["verb", "role"]
        table = self.arguments.groupby(keys).size().to_frame("arguments")
        typical = {"relation": "relations", "marker": "prepositions", "word": "words"}
        for column, name in typical.items():
            counts = self.arguments[self.arguments[column] != NONE].groupby([*keys, column]).size()
            top = counts.sort_values(ascending=False, kind="stable").groupby(keys).head(3)
            table[name] = top.reset_index().groupby(keys)[column].agg(", ".join)
        table = table.fillna("").reset_index()
        return table.sort_values(["verb", "arguments"], ascending=[True, False], ignore_index=True)

    def orderings(self) -> pd.DataFrame:
        """How often each verb has each sequence of roles, by voice."""
        counts = self._frames().groupby(["verb", "voice", "ordering"]).size().rename("frames")
        by = ["verb", "voice", "frames"]
        return counts.reset_index().sort_values(
            by, ascending=[True, True, False], ignore_index=True
        )

    def view(self, examples: int = 2, words: bool = True) -> "markup.Html":
        """The entries of the commonest verbs. Without `words`, no text of the corpus is shown."""
        entries = [self[verb]._entry(examples * words, words) for verb in self.verbs[:VERBS_DRAWN]]
        return markup.Html("".join(entries), repr(self))

    def _repr_html_(self) -> str:
        return self.view()._repr_html_()

    def _frames(self) -> pd.DataFrame:
        table = self.arguments
        left, right = (
            (table["role"] + " ").where(table["side"] == side, "").groupby(table["predicate"]).sum()
            for side in ("left", "right")
        )
        frames = table.groupby("predicate")[["verb", "voice"]].first()
        return frames.assign(ordering=(left + "PRED " + right).str.strip())

    def _entry(self, examples: int, words: bool) -> str:
        roles = self.to_pandas().drop(columns=["verb"] if words else ["verb", "words"])
        orderings = self.orderings().groupby("voice").head(3).drop(columns="verb")
        parts = [f"<h4>{markup.escape(self.verbs[0])}</h4>"]
        parts += [
            markup.table(list(table), table.to_numpy().tolist()) for table in (roles, orderings)
        ]
        frames = self._frames()
        for voice in VOICES:
            own = frames[frames["voice"] == voice]
            for ordering in _ranked(own["ordering"])[:examples]:
                parts.append(self._example(own.index[own["ordering"] == ordering][0]))
        return "".join(parts)

    def _example(self, predicate: int) -> str:
        sentence, verb = self.corpus.predicates.loc[predicate, ["sentence", "token"]]
        words, first = self.corpus.words(sentence), self.corpus.sentences.at[sentence, "start"]
        ends = np.cumsum([len(word) + 1 for word in words]) - 1
        spans = {first + i: (ends[i] - len(word), ends[i]) for i, word in enumerate(words)}
        own = self.arguments[self.arguments["predicate"] == predicate]
        labels = [(*spans[token], role) for token, role in own[["token", "role"]].to_numpy()]
        return markup.labelled_text(" ".join(words), labels, [spans[verb]])


def _ranked(values: pd.Series) -> list[str]:
    return (
        values.value_counts()
        .sort_index()
        .sort_values(ascending=False, kind="stable")
        .index.tolist()
    )
