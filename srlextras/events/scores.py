"""How well the events agree with PropBank's annotation."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import pandas as pd

from srlextras.events.gold import GoldSentence, read_gold
from srlextras.texts.tag import tag
from srllib.core.errors import SrllibError
from srllib.core.streams import StrPath
from srllib.io.downloads import named_corpus
from srllib.tagging.tagger import Tagger

SCORED = {"actor": "ARG0", "undergoer": "ARG1"}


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


def agreement(sentences: Sequence[GoldSentence], events: pd.DataFrame) -> pd.Series:
    """Over the gold verbs but *be* and *have*. A verb that has no event loses its arguments."""
    by_place: dict[Any, Any] = {
        (e["document"], e["verb_start"]): e for e in events.to_dict("records")
    }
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
        advice = "Give a file in the layout of the English Universal Propositions 1.0."
        raise SrllibError("no verb has an ARG0 or an ARG1", advice=advice)
    return pd.Series(
        {
            "verbs": counts["verbs"],
            "coverage": 100 * counts["covered"] / counts["verbs"],
            "precision": 100 * counts["right"] / max(counts["answers"], 1),
            "recall": 100 * counts["right"] / counts["gold"],
            "f1": 200 * counts["right"] / (counts["answers"] + counts["gold"]),
        }
    )
