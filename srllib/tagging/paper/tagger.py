"""Kwon, Fleischman and Hovy's tagger: segment, identify the elements, then classify their roles."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

import pandas as pd

from srllib.core import limits
from srllib.core.archive import Parts
from srllib.core.errors import SrllibError, as_list, check_choice, check_range, log
from srllib.core.parallel import progress
from srllib.corpus.framenet.frames import Element, Frame, FrameSentence
from srllib.corpus.framenet.inventory import Inventory
from srllib.corpus.framenet.release import Split
from srllib.maxent.loglinear import Problem
from srllib.maxent.trainers import TRAINERS
from srllib.tagging.paper import templates as tables
from srllib.tagging.paper.segments import Parse, Segment, describe, parses
from srllib.tagging.paper.sequence_classifier import Items, SequenceClassifier
from srllib.tagging.tagger import Tagger

CLASSES = ["FE", "None", "Target"]


@dataclass(eq=False, kw_only=True)
class PaperTagger(Tagger):
    """The paper's tagger, which must be given each target and its frame.

    `trainer` is "lbfgs" or "gis", and runs for at most `iterations`. A `threshold` of 0.5 is plain
    Viterbi search, and a lower one finds more elements; it can be changed after fitting.
    `without` names groups of features to leave out. `overparsing` trades the parser's speed for
    accuracy. After `fit`, `history_` has each stage's loss by iteration.
    """

    kind = "paper"
    trainer: str = "lbfgs"
    iterations: int = 300
    identification_variance: float = 0.5
    role_variance: float = 2.0
    threshold: float = 0.4
    without: Sequence[str] = ()
    overparsing: int = 4

    def __post_init__(self) -> None:
        check_choice("trainer", self.trainer, TRAINERS)
        check_range("the number of iterations", self.iterations, 1)
        check_range("the threshold", self.threshold, 0.001, 0.999)
        check_range("overparsing", self.overparsing, 1, 100)
        for variance in (self.identification_variance, self.role_variance):
            check_range("the variance", variance, 1e-6, 1e6)
        self.without = tuple(as_list(self.without))
        for group in self.without:
            check_choice("feature group", group, tables.FEATURE_GROUPS)

    def check(self, sentence: FrameSentence) -> None:
        if sentence.frames is None or not all(frame.name for frame in sentence.frames):
            advice = "Give each target and its frame, or use a model trained with --model full."
            problem = "the paper's tagger finds no targets or frames"
            raise SrllibError(problem, value=sentence.text, advice=advice)
        super().check(sentence)

    def stages(self, sentence: FrameSentence, frame: Frame) -> pd.DataFrame:
        """A row for each segment: its features, its class and, for an element, its role."""
        parse = self._parse_of(sentence)
        segments, items = _segments(parse, frame)
        ((path,),) = self.identifier_.search([items], bonus=self._bonus())
        roles = {(e.start, e.end): e.role for e in self.n_best(sentence, frame, 1)[0][1]}
        columns = {
            "class": [CLASSES[label] for label in path.labels],
            "role": [roles.get(segment[:2], "") for segment in segments],
        }
        texts = pd.DataFrame({"segment": [sentence.text[s.start : s.end] for s in segments]})
        return texts.join(pd.DataFrame(items.atoms).drop(columns=["order", "syn"])).assign(
            **columns
        )

    def n_best(
        self, sentence: FrameSentence, frame: Frame, n: int
    ) -> list[tuple[float, list[Element]]]:
        """The `n` likeliest readings of a frame, as (probability, elements), best first."""
        check_range("n", n, 1, 100)
        parse = self._parse_of(FrameSentence(sentence.text, [frame], sentence.tree))
        segments, items = _segments(parse, frame)
        readings = []
        for classes in self.identifier_.search([items], n, self._bonus())[0]:
            found = _elements(segments, classes.labels, classes.steps)
            for roles in self.classifier_.search([_roles(parse, frame, found)], n)[0]:
                names = [self.classifier_.choices[f"{frame.name}"][r] for r in roles.labels]
                own = [Element(e.start, e.end, name) for e, name in zip(found, names, strict=True)]
                chance = math.exp(sum(classes.steps) + roles.score)
                readings.append((classes.score + roles.score, chance, own))
        return [reading[1:] for reading in sorted(readings, key=lambda r: -r[0])[:n]]

    def explain(self, sentence: FrameSentence, frame: Frame, element: Element) -> pd.DataFrame:
        elements = _in_order(frame.elements or [])
        items = _roles(self._parse_of(sentence), frame, elements)
        return self.classifier_.contributions(items, elements.index(element))

    def reachable(self, sentences: Sequence[FrameSentence]) -> list[tuple[bool, bool]]:
        result = []
        for parse, frame in self._frames(sentences):
            nodes = parse.constituents if parse else {}
            segments = {segment[:2] for segment in parse.segments(frame.target)} if parse else set()
            spans = [(element.start, element.end) for element in frame.elements or []]
            result += [(span in nodes or span in segments, span in segments) for span in spans]
        return result

    def training_items(self, sentences: Sequence[FrameSentence]) -> tuple[list[Items], list[Items]]:
        """The sequences that identification and classification learn from."""
        classes, roles = [], []
        for parse, frame in self._frames(sentences):
            if parse and frame.target:
                segments, items = _segments(parse, frame)
                spans = {(element.start, element.end) for element in frame.elements or []}
                labels = [0 if s[:2] in spans else 1 + s.is_target for s in segments]
                classes.append(items._replace(labels=[CLASSES[label] for label in labels]))
                roles.append(_roles(parse, frame, _in_order(frame.elements or [])))
        return classes, roles

    def _fit(self, split: Split) -> None:
        self._make_stages()
        sequences = self.training_items(split.train)
        if not any(items.atoms for items in sequences[1]):
            advice = "Give English sentences of fewer than 399 tokens, or their trees."
            raise SrllibError("no sentence with an element could be parsed", advice=advice)
        stages = self.identifier_, self.classifier_
        variances = self.identification_variance, self.role_variance
        losses = []
        for stage, items, variance in zip(stages, sequences, variances, strict=True):
            with Problem(*stage.events(items), variance, self.jobs) as problem:
                weights, history = TRAINERS[self.trainer](problem, self.iterations)
            stage.keep(problem, weights)
            losses.append(history)
        self._keep_history(losses)

    def _complete(self, sentences: list[FrameSentence], keep_parses: bool) -> None:
        wanted = [s for s in sentences if any(not _is_complete(frame) for frame in s.frames or [])]
        for first in progress(range(0, len(wanted), 5000), "Tagging" * (len(wanted) > 5000)):
            pairs = [
                p for p in self._frames(wanted[first : first + 5000]) if not _is_complete(p[1])
            ]
            if failed := [frame for parse, frame in pairs if not parse]:
                log.warning(f"{len(failed):,} frame(s) got no roles: their sentences didn't parse.")
            for frame in failed:
                frame.elements = frame.elements or []
            parsed = [(parse, frame) for parse, frame in pairs if parse]
            self._identify([pair for pair in parsed if pair[1].elements is None])
            self._classify([pair for pair in parsed if pair[1].elements])

    def _identify(self, pairs: list[tuple[Parse, Frame]]) -> None:
        described = [_segments(*pair) for pair in pairs]
        paths = self.identifier_.search([items for _, items in described], bonus=self._bonus())
        for (_, frame), (segments, _), (path,) in zip(pairs, described, paths, strict=True):
            has_roles = self.inventory_.roles[f"{frame.name}"]
            frame.elements = _elements(segments, path.labels, path.steps) if has_roles else []

    def _classify(self, pairs: list[tuple[Parse, Frame]]) -> None:
        ordered = [_in_order(frame.elements or []) for _, frame in pairs]
        items = [_roles(*pair, own) for pair, own in zip(pairs, ordered, strict=True)]
        for own, each, (path,) in zip(ordered, items, self.classifier_.search(items), strict=True):
            for element, label, step in zip(own, path.labels, path.steps, strict=True):
                if element.role is None:
                    element.role = self.classifier_.choices[each.frame][label]
                    element.probability = math.exp(step) * (element.probability or 1)

    def _frames(self, sentences: Sequence[FrameSentence]) -> Iterator[tuple[Parse | None, Frame]]:
        parsed = parses(sentences, self.overparsing, self.jobs, self.scheduler)
        for sentence, parse in zip(sentences, parsed, strict=True):
            yield from ((parse, frame) for frame in sentence.frames or [])

    def _parse_of(self, sentence: FrameSentence) -> Parse:
        self._check_fitted()
        self.check(sentence)
        (parse,) = parses([sentence], self.overparsing, 1, None)
        if not parse:
            advice = "Give its tree, or another sentence."
            raise SrllibError("the sentence didn't parse", value=sentence.text, advice=advice)
        return parse

    def _bonus(self) -> dict[str, float]:
        return {"FE": math.log((1 - self.threshold) / self.threshold)}

    def _make_stages(self) -> None:
        roles = {frame: sorted(own) for frame, own in self.inventory_.roles.items()}
        # The search keeps a state for every three roles in a row.
        most = max(map(len, roles.values()))
        limits.check_limit("roles in a frame", most, limits.PAPER_FRAME_ROLES)
        first, second = (
            tables.without(table, self.without)
            for table in (tables.IDENTIFICATION, tables.CLASSIFICATION)
        )
        if not (first and set(second) - set(tables.CLASSIFICATION[-3:])):
            raise SrllibError("no feature is left", value=self.without, advice="Leave out fewer.")
        self.identifier_ = SequenceClassifier(first, "c", dict.fromkeys(roles, CLASSES))
        self.classifier_ = SequenceClassifier(second, "r", roles)

    def _keep_history(self, losses: list[list[float]]) -> None:
        stages = zip(("identification", "classification"), losses, strict=True)
        rows = [(stage, i, loss) for stage, own in stages for i, loss in enumerate(own, 1)]
        self._losses = losses
        self.history_ = pd.DataFrame(rows, columns=["stage", "iteration", "loss"])

    def _parts(self) -> Parts:
        inventory = asdict(replace(self.inventory_, relations=[]))
        stages = self.identifier_.parts("identifier") | self.classifier_.parts("classifier")
        return {"inventory": inventory, "losses": self._losses, **stages}

    def _restore(self, parts: Parts) -> None:
        self.inventory_ = Inventory(**parts["inventory"])
        self._make_stages()
        self.identifier_.restore(parts, "identifier")
        self.classifier_.restore(parts, "classifier")
        self._keep_history(parts["losses"])


def _segments(parse: Parse, frame: Frame) -> tuple[list[Segment], Items]:
    segments = parse.segments(frame.target)
    return segments, Items(
        f"{frame.name}", describe(parse, frame, segments), [None] * len(segments)
    )


def _elements(segments: list[Segment], classes: list[int], steps: list[float]) -> list[Element]:
    found = zip(segments, classes, steps, strict=True)
    return [Element(s.start, s.end, None, math.exp(step)) for s, c, step in found if c == 0]


def _roles(parse: Parse, frame: Frame, elements: list[Element]) -> Items:
    segments = [parse.segment_of(element.start, element.end) for element in elements]
    return Items(f"{frame.name}", describe(parse, frame, segments), [e.role for e in elements])


def _in_order(elements: list[Element]) -> list[Element]:
    return sorted(elements, key=lambda element: (element.start, element.end))


def _is_complete(frame: Frame) -> bool:
    return frame.elements is not None and all(element.role for element in frame.elements)
