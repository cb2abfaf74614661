"""The full tagger: from plain sentences to targets, frames and elements."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from srllib.core.archive import Parts
from srllib.core.errors import SrllibError, as_list, check_choice, check_range
from srllib.core.parallel import progress
from srllib.corpus.framenet.frames import Element, Frame, FrameSentence, Span
from srllib.corpus.framenet.inventory import Inventory
from srllib.corpus.framenet.release import Split
from srllib.corpus.text.spacy_parser import pipeline_title
from srllib.maxent.calibration import IDENTITY, calibrated, fit_calibration
from srllib.tagging.frame_scoring import questions
from srllib.tagging.full.atoms import Text
from srllib.tagging.full.element_model import ElementModel, Instance
from srllib.tagging.full.encoder import encoder_checksum
from srllib.tagging.full.frame_model import FrameModel, Mention
from srllib.tagging.full.syntax import analyse
from srllib.tagging.tagger import Tagger

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
PARTS = ("exemplars", "sharing", "relations", "repeat-penalty")
TARGET_THRESHOLD = 0.35
SENTENCES_AT_ONCE = 500

# A frame in hand: its sentence's number, and the frame itself.
Located = tuple[int, Frame]


@dataclass(eq=False, kw_only=True)
class FullTagger(Tagger):
    """Log-linear models of targets, frames and elements, over spaCy's dependency trees.

    `encoder` names a frozen transformer, its folder
    or "none". An element needs a probability above `threshold`, which can be changed after
    fitting. `without` names ideas to leave out. A split's dev part calibrates the probabilities.
    """

    kind = "full"
    finds_targets = True
    batch_size = 250
    spreads_its_work = False

    encoder: str = DEFAULT_ENCODER
    threshold: float = 0.38
    without: Sequence[str] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        check_range("the threshold", self.threshold, 0.001, 0.999)
        check_range("the seed", self.seed, 0)
        self.pipeline, self.encoder = os.fspath(self.pipeline), os.fspath(self.encoder or "none")
        self.without = tuple(as_list(self.without))
        for part in self.without:
            check_choice("part", part, PARTS)

    def check(self, sentence: FrameSentence) -> None:
        super().check(sentence)
        for frame in sentence.frames or []:
            if frame.name is None and self._fitting(frame) == set():
                roles = sorted({element.role for element in frame.elements or [] if element.role})
                advice = "Name the frame, or correct the roles."
                raise SrllibError("no frame has all these roles", value=roles, advice=advice)

    def depends_on(self) -> list[Any]:
        encoder = "none" if self.encoder == "none" else encoder_checksum(self.encoder)
        return [pipeline_title(self.pipeline), encoder]

    def parse(self, sentences: Sequence[FrameSentence], cache: bool = False) -> Text:
        """The sentences' tokens, trees and vectors, as `complete` reads them."""
        self.depends_on()  # a missing encoder should stop the run before the parse, not after it
        encoder = None if self.encoder == "none" else self.encoder
        workers = {"jobs": self.jobs, "scheduler": self.scheduler} if cache else None
        return Text(analyse(sentences, self.pipeline, encoder, workers))

    def complete(self, sentences: Sequence[FrameSentence], text: Text) -> None:
        """`predict` in place, for a caller that has the sentences' parse."""
        if text.vectors.shape[1] != self.width_ and len(text.vectors):
            advice = "Give the encoder that the model was trained with."
            raise SrllibError("the wrong encoder", value=self.encoder, advice=advice)
        self._find_targets(text, sentences)
        located = [(s, f) for s, f in _frames(sentences) if text.tokens_of(s, f.target)]
        self._choose_frames(text, [(s, f) for s, f in located if f.name is None])
        self._label(text, [(s, f) for s, f in located if not all(e.role for e in f.elements or [])])
        self._find_elements(text, [(s, f) for s, f in located if f.elements is None])
        for _, frame in _frames(sentences):
            frame.elements = frame.elements or []

    def explain(self, sentence: FrameSentence, frame: Frame, element: Element) -> pd.DataFrame:
        self._check_fitted()
        text = self.parse([sentence], cache=False)
        instance = _instance(text, 0, replace(frame, elements=[element]))
        return self.elements_.explain(text, instance)

    def reachable(self, sentences: Sequence[FrameSentence]) -> list[tuple[bool, bool]]:
        self._check_fitted()
        text = self.parse(sentences, cache=True)
        instances = [_instance(text, s, frame) for s, frame in _frames(sentences) if frame.target]
        stages, result = self.elements_.reachable(text, instances), []
        for _, frame in _frames(sentences):
            offered, kept = next(stages) if frame.target else (set(), set())
            spans = [(element.start, element.end) for element in frame.elements or []]
            result += [(span in offered, span in kept) for span in spans]
        return result

    def _fit(self, split: Split) -> None:
        exemplars = [] if "exemplars" in self.without else split.exemplars
        sentences = [*split.train, *exemplars]
        text = self.parse(sentences, cache=True)
        mentions, instances = [], []
        for s, frame in _frames(sentences):
            if tokens := text.tokens_of(s, frame.target):
                is_exemplar = s >= len(split.train)
                lemmas = " ".join(text.string("lemma", token) for token in tokens)
                lu = frame.lu or f"{lemmas}.{text.word_class(tokens)}"
                units = self.inventory_.units.setdefault(f"{frame.name}", [])
                units += [lu] * (lu not in units)
                mentions.append(Mention(tokens, frame.name, lu, is_exemplar))
                roles = self.inventory_.roles[f"{frame.name}"]
                known = replace(
                    frame, elements=[e for e in frame.elements or [] if e.role in roles]
                )
                instances.append(_instance(text, s, known)._replace(is_exemplar=is_exemplar))
        if not instances:
            raise SrllibError("no frame has a target", advice="Give each frame its target.")

        self.frames_ = FrameModel.blank(self.inventory_, text, mentions)
        self.frames_.fit_chooser(text, mentions, self.seed, self.jobs)
        targets = {s: _targets(text, s, sentence) for s, sentence in enumerate(split.train)}
        self.frames_.fit_finder(text, targets, mentions, self.seed, self.jobs)
        relations = [] if "relations" in self.without else self.inventory_.relations
        self.elements_ = ElementModel.blank(
            replace(self.inventory_, relations=relations),
            len(instances),
            text.vectors.shape[1],
            "sharing" not in self.without,
        )
        self.elements_.fit(text, instances, self.seed, self.jobs)
        self.width_, self.calibration_ = text.vectors.shape[1], IDENTITY
        self._calibrate(split.dev)

    def _calibrate(self, dev: Sequence[FrameSentence]) -> None:
        chosen, self.threshold = self.threshold, 0.1
        try:
            answers = self.predict(questions(dev, "A"))
        finally:
            self.threshold = chosen
        outcomes = []
        for (_, truth), (_, answer) in zip(_frames(dev), _frames(answers), strict=True):
            gold = {(e.start, e.end, e.role) for e in truth.elements or []}
            found = answer.elements or []
            outcomes += [(e.probability, (e.start, e.end, e.role) in gold) for e in found]
        self.calibration_ = fit_calibration(*np.array(outcomes, float).reshape(-1, 2).T)

    def _complete(self, sentences: list[FrameSentence], keep_parses: bool) -> None:
        step = SENTENCES_AT_ONCE * (20 if keep_parses else 1)
        for first in progress(range(0, len(sentences), step), "Tagging" * (len(sentences) > step)):
            batch = sentences[first : first + step]
            self.complete(batch, self.parse(batch, keep_parses))

    def _find_targets(self, text: Text, sentences: Sequence[FrameSentence]) -> None:
        bare = [s for s, sentence in enumerate(sentences) if sentence.frames is None]
        for s, found in zip(bare, self.frames_.find(text, bare, TARGET_THRESHOLD), strict=True):
            sentences[s].frames = [Frame(_pieces(text, tokens)) for tokens in found]

    def _choose_frames(self, text: Text, located: list[Located]) -> None:
        mentions = [Mention(text.tokens_of(s, f.target), lu=f.lu) for s, f in located]
        choices = self.frames_.choose(text, mentions, [self._fitting(f) for _, f in located])
        for (_, frame), choice in zip(located, choices, strict=True):
            frame.name, frame.lu = choice.name, frame.lu or choice.lu
            frame.probability = choice.probability

    def _fitting(self, frame: Frame) -> set[str] | None:
        """The frames that could have the elements given; None if there are none."""
        if not frame.elements:
            return None
        given = {element.role for element in frame.elements if element.role}
        return {
            name for name, roles in self.inventory_.roles.items() if roles and given <= {*roles}
        }

    def _label(self, text: Text, located: list[Located]) -> None:
        instances = [_instance(text, *pair) for pair in located]
        unlabelled = [e for _, frame in located for e in frame.elements or [] if e.role is None]
        for element, label in zip(unlabelled, self.elements_.label(text, instances), strict=True):
            element.role, element.probability = label

    def _find_elements(self, text: Text, located: list[Located]) -> None:
        instances = [_instance(text, *pair) for pair in located]
        least = calibrated(self.threshold, self.calibration_, inverse=True)
        results = self.elements_.find(text, instances, least, "repeat-penalty" not in self.without)
        for (_, frame), found in zip(located, results, strict=True):
            frame.elements = [
                Element(*text.characters(start, end), role, calibrated(chance, self.calibration_))
                for start, end, role, chance in found
            ]

    def _parts(self) -> Parts:
        own = {"inventory": asdict(replace(self.inventory_, relations=[])), "width": self.width_}
        own["calibration"] = self.calibration_
        return own | self.frames_.parts() | self.elements_.parts()

    def _restore(self, parts: Parts) -> None:
        self.inventory_, self.width_ = Inventory(**parts["inventory"]), parts["width"]
        self.calibration_ = parts["calibration"]
        self.frames_ = FrameModel.restore(self.inventory_, parts)
        self.elements_ = ElementModel.restore(self.inventory_, parts)


def _frames(sentences: Sequence[FrameSentence]) -> Iterator[Located]:
    return ((s, frame) for s, sentence in enumerate(sentences) for frame in sentence.frames or [])


def _instance(text: Text, sentence: int, frame: Frame) -> Instance:
    target, spans = text.target(text.tokens_of(sentence, frame.target)), []
    for element in frame.elements or []:
        # FrameNet has a few spans of whitespace alone.
        tokens = text.tokens_of(sentence, [(element.start, element.end)]) or [target.head]
        spans.append((tokens[0], tokens[-1] + 1, element.role))
    return Instance(target, f"{frame.name}", spans)


def _targets(text: Text, s: int, sentence: FrameSentence) -> dict[tuple[int, ...], bool]:
    unjudged = {text.tokens_of(s, own): False for own in sentence.extra.get("unannotated", [])}
    return unjudged | {text.tokens_of(s, frame.target): True for frame in sentence.frames or []}


def _pieces(text: Text, tokens: Sequence[int]) -> tuple[Span, ...]:
    starts = [token for token in tokens if token - 1 not in tokens]
    ends = [token + 1 for token in tokens if token + 1 not in tokens]
    return tuple(map(text.characters, starts, ends))
