"""The full tagger: from plain sentences to targets, frames and elements."""

import copy
import functools
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import pandas as pd

from srlextras.full.atoms import Text
from srlextras.full.calibration import IDENTITY, calibrated, fit_calibration
from srlextras.full.element_model import ElementModel, Instance
from srlextras.full.encoder import Encoder, encoder_checksum, pinned
from srlextras.full.frame_model import FrameModel, Mention
from srlextras.full.plain_text import is_plain_verb
from srlextras.full.syntax import analyse
from srllib.core.archive import Parts
from srllib.core.errors import SrllibError, as_list, check_choice, check_range, log
from srllib.core.garbage import collecting_seldom
from srllib.core.parallel import batched_by_cost, progress
from srllib.corpus.frames import Element, Frame, FrameSentence, Span
from srllib.corpus.splits import Inventory, Split
from srllib.io.parsers.spacy_pipeline import pipeline_title
from srllib.tagging.frame_scoring import judged_answers, questions
from srllib.tagging.tagger import Tagger

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
LEARNED_PARTS = ("exemplars", "sharing", "relations")
PARTS = (*LEARNED_PARTS, "repeat-penalty", "plain-text-rules")
CHARACTERS_AT_ONCE = 100_000
# From plain text, an element's probability times its frame's must reach this much of the threshold.
JOINT_SHARE = 0.7
# The grids of a compact model's hashed and dense weights, on which each stage loses about as much.
GRIDS = {
    "finder": (0.04, 1e-4),
    "chooser": (0.03, 3e-4),
    "pruner": (0.03, 1.0),
    "labeller": (0.015, 1e-4),
}

# A frame in hand: its sentence's number, and the frame itself.
Located = tuple[int, Frame]


@dataclass(eq=False, kw_only=True)
class FullTagger(Tagger):
    """Log-linear models of targets, frames and elements, over spaCy's dependency trees.

    `encoder` names a frozen transformer, its folder or "none". Its first `layers` are run: by
    default half of them, and all with 0. An element needs a probability above `threshold`, which
    can be changed after fitting. `without` names ideas to leave out. A split's dev part calibrates
    the probabilities.
    """

    kind = "full"
    _self_contained = True
    finds_targets = True
    batch_size = 250
    spreads_its_work = False
    _adjustable = ("threshold", "pipeline", "encoder")

    encoder: str = DEFAULT_ENCODER
    threshold: float = 0.38
    without: Sequence[str] = ()
    seed: int = 0
    layers: int | None = None

    def __post_init__(self) -> None:
        check_range("the threshold", self.threshold, 0.001, 0.999)
        check_range("the seed", self.seed, 0)
        check_range("the number of layers", self.layers or 0, 0)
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

    def _tools(self) -> tuple[str, str | None]:
        """The title of its spaCy model, and its encoder's checksum."""
        encoder = self.own_encoder()
        return pipeline_title(self.pipeline), encoder_checksum(encoder.name) if encoder else None

    def _fit_settings(self) -> dict[str, Any]:
        learned = [part for part in LEARNED_PARTS if part in self.without]
        return super()._fit_settings() | {"without": learned}

    def compacted(self) -> Self:
        """A copy with rounded weights, whose file is an eighth of the size."""
        self._check_fitted()
        small = copy.deepcopy(self)
        for stage, steps in GRIDS.items():
            (vars(small.frames_) | vars(small.elements_))[stage].round(steps)
        return small

    def parse(self, sentences: Sequence[FrameSentence], cache: bool = False) -> Text:
        """The sentences' tokens, trees and vectors, as `complete` reads them."""
        # First, so that a missing encoder stops the run before the parse and not after it.
        pipeline, checksum = self._tools()
        if trained := getattr(self, "trained_with_", None):
            if pipeline != trained["pipeline"]:
                _warn_of("spaCy model", trained["pipeline"], pipeline)
            if checksum != trained["checksum"]:
                _warn_of("encoder", trained["encoder"], f"another ({self.encoder})")
        workers = {"jobs": self.jobs, "scheduler": self.scheduler} if cache else None
        return Text(analyse(sentences, self.pipeline, self.own_encoder(), workers))

    def complete(
        self, sentences: Sequence[FrameSentence], text: Text, elements: bool = True
    ) -> None:
        """`predict` in place, for a caller that has the parse, and may want no `elements`."""
        if text.vectors.shape[1] != self.width_ and len(text.vectors):
            advice = "Give the encoder that the model was trained with."
            raise SrllibError("the wrong encoder", value=self.encoder, advice=advice)
        given = [(s, f) for s, f in _frames(sentences) if text.tokens_of(s, f.target)]
        self._choose_frames(text, [(s, f) for s, f in given if f.name is None])
        found = self._find_frames(text, sentences)
        if not elements:
            return
        self._label(text, [(s, f) for s, f in given if not all(e.role for e in f.elements or [])])
        self._find_elements(text, [(s, f) for s, f in given if f.elements is None] + found)
        if "plain-text-rules" not in self.without:
            self._drop_doubtful(text, found)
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

    @collecting_seldom()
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
                instance = _instance(text, s, frame)
                known = [span for span in instance.spans if span[2] in roles]
                instances.append(instance._replace(spans=known, is_exemplar=is_exemplar))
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
        self.width_ = text.vectors.shape[1]
        self._calibrate(split.dev)

    def _calibrate(self, dev: Sequence[FrameSentence]) -> None:
        """Note what the tagger was trained with, and fit a line for each test's probabilities."""
        encoder, (pipeline, checksum) = self.own_encoder(), self._tools()
        self.trained_with_ = {
            "pipeline": pipeline,
            "encoder": pinned(encoder.name) if encoder else "none",
            "checksum": checksum,
        }
        self.lines_ = dict.fromkeys(["A", "targets", "text"], IDENTITY)
        if dev:
            eager, text = self.with_settings(threshold=0.1), self.parse(dev, cache=True)
            self.lines_ = {test: eager._fitted_line(dev, text, test) for test in self.lines_}

    def _fitted_line(self, dev: Sequence[FrameSentence], text: Text, test: str) -> list[float]:
        """The line for elements in test "A", and for frames in the others."""
        answers = questions(dev, test)
        self.complete(answers, text)
        judged = judged_answers(dev, answers, "elements" if test == "A" else "frames")
        if test != "A":  # a word with one frame leaves nothing to calibrate
            judged = judged[judged["claimed"].between(0, 0.999_999, inclusive="neither")]
        return fit_calibration(judged["claimed"].to_numpy(), judged["right"].to_numpy())

    def own_encoder(self) -> Encoder | None:
        """The encoder, at the revision that this tagger was trained with."""
        trained = getattr(self, "trained_with_", {}).get("encoder", "")
        if trained.startswith(f"{self.encoder}@"):
            return Encoder(trained, self.layers)
        return None if self.encoder == "none" else Encoder(self.encoder, self.layers)

    def _complete(self, sentences: list[FrameSentence], keep_parses: bool) -> None:
        # Parses that are kept are spread over workers, which want more at once.
        most = CHARACTERS_AT_ONCE * (10 if keep_parses else 1)
        batches = list(batched_by_cost(sentences, lambda sentence: len(sentence.text), most))
        for batch in progress(batches, "Tagging" * (len(batches) > 1)):
            self.complete(batch, self.parse(batch, keep_parses))

    def _find_frames(self, text: Text, sentences: Sequence[FrameSentence]) -> list[Located]:
        """Give targets and frames to the sentences that have none."""
        bare = [s for s, sentence in enumerate(sentences) if sentence.frames is None]
        found = list(self.frames_.find(text, bare, "plain-text-rules" not in self.without))
        mentions = [Mention(tokens) for targets in found for tokens in targets]
        choices, located = self.frames_.choose(text, mentions, [None] * len(mentions)), []
        for s, targets in zip(bare, found, strict=True):
            frames = sentences[s].frames = []
            for (tokens, chance), frame in zip(targets.items(), choices, strict=False):
                frame.target = _pieces(text, tokens)
                if line := self.lines_.get("text"):
                    frame.probability = calibrated(chance * (frame.probability or 0), line)
                frames.append(frame)
                located.append((s, frame))
        return located

    def _choose_frames(self, text: Text, located: list[Located]) -> None:
        mentions = [Mention(text.tokens_of(s, f.target), lu=f.lu) for s, f in located]
        choices = self.frames_.choose(text, mentions, [self._fitting(f) for _, f in located])
        for (_, frame), choice in zip(located, choices, strict=True):
            frame.name, frame.lu = choice.name, frame.lu or choice.lu
            line, chance = self.lines_.get("targets"), choice.probability or 0
            frame.probability = calibrated(chance, line) if line else chance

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
        line = self.lines_["A"]
        least = calibrated(self.threshold, line, inverse=True)
        penalty, tidy = (
            part not in self.without for part in ("repeat-penalty", "plain-text-rules")
        )
        results = self.elements_.find(text, instances, least, penalty, tidy)
        for (_, frame), found in zip(located, results, strict=True):
            frame.elements = [
                Element(*text.characters(start, end), role, calibrated(chance, line))
                for start, end, role, chance in found
            ]

    def _drop_doubtful(self, text: Text, found: list[Located]) -> None:
        """Leave a doubtful frame only its surest elements. A verb's matter too much for that."""
        for s, frame in found:
            if not is_plain_verb(text, text.target(text.tokens_of(s, frame.target)).head):
                least = JOINT_SHARE * self.threshold / (frame.probability or 1)
                frame.elements = [e for e in frame.elements or [] if (e.probability or 0) > least]

    @classmethod
    def upgrade(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """A model of format 1 knows no rules, and one before format 3 reads the last layer."""
        settings = {"layers": 0} | settings
        if settings.pop("knows_rules", False):
            return settings
        return settings | {"without": [*settings["without"], "plain-text-rules"]}

    def _parts(self) -> Parts:
        learned = {
            "settings": self.settings() | {"knows_rules": True},
            "inventory": asdict(replace(self.inventory_, relations=[])),
            "width": self.width_,
            "lines": self.lines_,
            "trained_with": self.trained_with_,
        }
        return learned | self.frames_.parts() | self.elements_.parts()

    def _restore(self, parts: Parts) -> None:
        self.inventory_, self.width_ = Inventory(**parts["inventory"]), parts["width"]
        # Format 1 has a line for elements alone, and no record of the training.
        self.lines_ = parts.get("lines") or {"A": parts["calibration"]}
        self.trained_with_ = parts.get("trained_with", {})
        self.frames_ = FrameModel.restore(self.inventory_, parts)
        self.elements_ = ElementModel.restore(self.inventory_, parts)


@functools.cache
def _warn_of(what: str, trained: str, present: str) -> None:
    log.warning(
        f"The tagger was trained with the {what} {trained}, and is run with {present}. "
        "Its answers may be worse: use the same one, or train it again."
    )


def _frames(sentences: Sequence[FrameSentence]) -> Iterator[Located]:
    return ((s, frame) for s, sentence in enumerate(sentences) for frame in sentence.frames or [])


def _instance(text: Text, sentence: int, frame: Frame) -> Instance:
    target_tokens = text.tokens_of(sentence, frame.target)
    target, spans = text.target(target_tokens), []
    parted = [token for token in target_tokens if not target.start <= token < target.end]
    for element in frame.elements or []:
        # FrameNet has a few spans of whitespace alone.
        tokens = text.tokens_of(sentence, [(element.start, element.end)]) or [target.head]
        spans.append((tokens[0], tokens[-1] + 1, element.role))
    return Instance(target, f"{frame.name}", spans, parted=parted)


def _targets(text: Text, s: int, sentence: FrameSentence) -> dict[tuple[int, ...], bool]:
    unjudged = {text.tokens_of(s, own): False for own in sentence.extra.get("unannotated", [])}
    return unjudged | {text.tokens_of(s, frame.target): True for frame in sentence.frames or []}


def _pieces(text: Text, tokens: Sequence[int]) -> tuple[Span, ...]:
    starts = [token for token in tokens if token - 1 not in tokens]
    ends = [token + 1 for token in tokens if token + 1 not in tokens]
    return tuple(map(text.characters, starts, ends))
