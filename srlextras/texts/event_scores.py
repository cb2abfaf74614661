"""How well the events agree with PropBank's annotation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from srlextras.formats.conllu import as_written
from srlextras.texts.tag import tag
from srllib.core.errors import SrllibError
from srllib.core.streams import StrPath
from srllib.corpus.frames import Span
from srllib.corpus.sentences import Sentence
from srllib.io.downloads import named_corpus
from srllib.io.layouts.columns import read_blocks
from srllib.io.layouts.conllu import ConllU
from srllib.tagging.tagger import Tagger

SCORED = {"actor": "ARG0", "undergoer": "ARG1"}
_ADVICE = "Give a file in the layout of the English Universal Propositions 1.0."


class GoldSentence(NamedTuple):
    """`spans` has the characters in `text` of each word of the `tree`."""

    text: str
    tree: Sentence
    spans: list[Span]

    def verbs(self) -> Iterator[tuple[int, dict[int, str]]]:
        """Each verb that has a roleset, with the role of each head word."""
        for verb, _, arguments in self.tree.predicates:
            if self.tree.universal_tags[verb] == "VERB":
                yield verb, {a.token: a.role for a in arguments if a.role.startswith("ARG")}

    def holds(self, span: Span, word: int) -> bool:
        return span[0] <= self.spans[word][0] < span[1]

    def is_right(self, span: Span, word: int, verb: int, roles: dict[int, str]) -> bool:
        """Does the span hold this role's head word, and neither the verb nor another role's?"""
        others = [verb, *(other for other, role in roles.items() if role != roles[word])]
        return self.holds(span, word) and not any(self.holds(span, other) for other in others)


def score_events(
    gold: StrPath = "up-en", model: Tagger | StrPath | None = None, frames: bool = True
) -> pd.Series:
    """Coverage of the verbs, and precision, recall and F1 of actor and undergoer, in percent.

    `gold` is a file in the layout of the English Universal Propositions; "up-en" is their test
    file. Each sentence's text is tagged as a document of its own, with or without `frames`.
    """
    if gold == "up-en":
        (gold,) = [path for path in named_corpus("up-en") if "test" in path.name]
    sentences = read_gold(gold)
    texts = [sentence.text for sentence in sentences]
    return agreement(sentences, tag(texts, model, frames=frames).events())


def read_gold(path: StrPath) -> list[GoldSentence]:
    sentences = []
    for block in read_blocks(path, "utf-8"):
        try:
            if not (tree := ConllU().read(block)):
                continue
            text, spans = as_written(block)
            if len(spans) != len(tree.words):
                raise SrllibError("this sentence's words don't spell its text")
        except SrllibError as error:
            error.advice = _ADVICE
            raise error.at(path, block[0][0]) from None
        sentences.append(GoldSentence(text, tree, spans))
    return sentences


def agreement(sentences: Sequence[GoldSentence], events: pd.DataFrame) -> pd.Series:
    """Over the gold verbs but *be* and *have*. A verb that has no event loses its arguments."""
    by_place = {(e["document"], e["verb_start"]): e for e in events.to_dict("records")}
    counts = Counter[str]()
    for number, sentence in enumerate(sentences):
        for verb, roles in sentence.verbs():
            if sentence.tree.lemma(verb) in ("be", "have"):
                continue
            event = by_place.get((number, sentence.spans[verb][0]))
            counts.update(verbs=1, covered=event is not None)
            for name, label in SCORED.items():
                heads = [word for word, role in roles.items() if role == label]
                counts["gold"] += bool(heads)
                if event and pd.notna(event[name]):
                    span = event[f"{name}_start"], event[f"{name}_end"]
                    is_right = any(sentence.is_right(span, head, verb, roles) for head in heads)
                    counts.update(answers=1, right=is_right)
    if not counts["gold"]:
        raise SrllibError("no verb has an ARG0 or an ARG1", advice=_ADVICE)
    return pd.Series(
        {
            "verbs": counts["verbs"],
            "coverage": 100 * counts["covered"] / counts["verbs"],
            "precision": 100 * counts["right"] / max(counts["answers"], 1),
            "recall": 100 * counts["right"] / counts["gold"],
            "f1": 200 * counts["right"] / (counts["answers"] + counts["gold"]),
        }
    )
