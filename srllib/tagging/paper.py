"""Kwon, Fleischman and Hovy's tagger: segment, identify the elements, then classify their roles."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd

from srllib.core import limits
from srllib.core.archive import Parts
from srllib.core.errors import SrllibError, as_list, check_choice, check_range, log
from srllib.core.parallel import progress
from srllib.core.plugins import PARTS
from srllib.corpus.frames import Element, Frame, FrameSentence
from srllib.corpus.splits import Inventory, Split
from srllib.maxent.search import Path
from srllib.maxent.trainers import TRAINERS
from srllib.tagging import atoms, templates
from srllib.tagging.features import VOICE_RULES
from srllib.tagging.segments import Parse, Segment
from srllib.tagging.sequence_classifier import Items, SequenceClassifier
from srllib.tagging.tagger import Tagger
from srllib.tagging.templates import Template

CLASSES = ["FE", "None", "Target"]
_AT_ONCE = 5000
STAGES = ("identification", "classification")
PARSERS = ("charniak", "spacy")


@dataclass(eq=False, kw_only=True)
class PaperTagger(Tagger):
    """The paper's tagger, which must be given each target and its frame.

    `trainer` is "lbfgs" or "gis", and runs for at most `iterations`. A `threshold` of 0.5 is plain
    Viterbi search, and a lower one finds more elements; it can be changed after fitting.
    The templates are the paper's Tables 2 and 3, and `without` names groups of atoms to leave out.
    `parser` is "spacy", or the paper's "charniak", whose `overparsing` trades speed for accuracy.
    `voice_rule` reads the "tree" or just the "words". `history_` has the losses of a fit.
    """

    kind = "paper"
    _self_contained = True
    _adjustable = ("threshold", "parser", "overparsing", "pipeline")
    trainer: str = "lbfgs"
    iterations: int = 300
    identification_variance: float = 0.5
    role_variance: float = 2.0
    threshold: float = 0.4
    identification_templates: Sequence[Template] = tuple(templates.IDENTIFICATION)
    role_templates: Sequence[Template] = tuple(templates.CLASSIFICATION)
    without: Sequence[str] = ()
    parser: str = "spacy"
    overparsing: int = 4
    voice_rule: str = "tree"

    def __post_init__(self) -> None:
        check_choice("trainer", self.trainer, TRAINERS)
        check_range("the number of iterations", self.iterations, 1)
        check_range("the threshold", self.threshold, 0.001, 0.999)
        check_range("overparsing", self.overparsing, 1, 100)
        for variance in (self.identification_variance, self.role_variance):
            check_range("the variance", variance, 1e-6, 1e6)
        self.without = tuple(as_list(self.without))
        for group in self.without:
            check_choice("feature group", group, templates.FEATURE_GROUPS)
        self.parser = self.parser or "spacy"
        check_choice("voice rule", self.voice_rule, VOICE_RULES)
        check_choice("parser", self.parser, PARSERS)
        for setting, label_atom in (("identification_templates", "c"), ("role_templates", "r")):
            checked = atoms.checked_templates(setting, getattr(self, setting), label_atom)
            setattr(self, setting, checked)
        # The tagger holds its functions, so that it can be sent to a worker.
        held = vars(self).get("_atoms", {})
        self._atoms = atoms.user_atoms([*self.identification_templates, *self.role_templates], held)

    # The paper's steps

    def _fit(self, split: Split) -> None:
        self.__post_init__()  # a list of templates may have been changed in place
        self._make_stages()
        classes, roles = self.training_items(split.train)
        if not any(items.atoms for items in roles):
            advice = "Give English sentences of fewer than 399 tokens, or their trees."
            raise SrllibError("no sentence with an element could be parsed", advice=advice)
        training = self.trainer, self.iterations
        self.losses_ = [
            self.identifier_.fit(classes, *training, self.identification_variance, self.jobs),
            self.classifier_.fit(roles, *training, self.role_variance, self.jobs),
        ]
        self._sample_atoms()

    def training_items(self, sentences: Sequence[FrameSentence]) -> tuple[list[Items], list[Items]]:
        """The sequences that identification and classification learn from."""
        classes, roles = [], []
        for parse, frame in self._frames(sentences):
            if parse and frame.target:
                classes.append(self._class_items(parse, frame))
                roles.append(self._role_items(parse, frame, _in_order(frame)))
        return classes, roles

    def _complete(self, sentences: list[FrameSentence], keep_parses: bool) -> None:
        wanted = [s for s in sentences if not all(map(_is_complete, s.frames or []))]
        starts = range(0, len(wanted), _AT_ONCE)
        for start in progress(starts, "Tagging" if len(starts) > 1 else ""):
            frames = self._frames(wanted[start : start + _AT_ONCE])
            pairs = [(parse, frame) for parse, frame in frames if not _is_complete(frame)]
            if failed := [frame for parse, frame in pairs if not parse]:
                log.warning(f"{len(failed):,} frame(s) got no roles: their sentences didn't parse.")
            for frame in failed:
                frame.elements = frame.elements or []
            parsed = [(parse, frame) for parse, frame in pairs if parse]
            self._identify([(parse, frame) for parse, frame in parsed if frame.elements is None])
            self._classify([(parse, frame) for parse, frame in parsed if frame.elements])

    def _identify(self, pairs: list[tuple[Parse, Frame]]) -> None:
        """Section 2.2: the segments of class FE become a frame's elements."""
        segmented = [(parse, frame, parse.segments(frame.target)) for parse, frame in pairs]
        paths = self.identifier_.search([self._items(*each) for each in segmented], 1, self._bonus)
        for (_, frame, segments), (path,) in zip(segmented, paths, strict=True):
            has_roles = self.inventory_.roles[f"{frame.name}"]
            frame.elements = _elements(segments, path) if has_roles else []

    def _classify(self, pairs: list[tuple[Parse, Frame]]) -> None:
        """Section 2.3: each element that has no role is given one."""
        sequences = [self._role_items(parse, frame, _in_order(frame)) for parse, frame in pairs]
        for (_, frame), (path,) in zip(pairs, self.classifier_.search(sequences), strict=True):
            for element, label, step in zip(_in_order(frame), path.labels, path.steps, strict=True):
                if element.role is None:
                    element.role = self.classifier_.choices[f"{frame.name}"][label]
                    element.probability = math.exp(step) * (element.probability or 1)

    def _items(self, parse: Parse, frame: Frame, segments: list[Segment]) -> Items:
        described = atoms.atoms_of(parse, frame, segments, self._atoms, self.voice_rule)
        return Items(f"{frame.name}", described, [None] * len(segments))

    def _class_items(self, parse: Parse, frame: Frame) -> Items:
        segments, spans = parse.segments(frame.target), {(e.start, e.end) for e in _in_order(frame)}
        labels = ("FE" if s[:2] in spans else "Target" if s.is_target else "None" for s in segments)
        return self._items(parse, frame, segments)._replace(labels=list(labels))

    def _role_items(self, parse: Parse, frame: Frame, elements: list[Element]) -> Items:
        segments = [parse.segment_of(element.start, element.end) for element in elements]
        return self._items(parse, frame, segments)._replace(labels=[e.role for e in elements])

    def _frames(self, sentences: Sequence[FrameSentence]) -> Iterator[tuple[Parse | None, Frame]]:
        parsing = self.parser, self.overparsing, self.pipeline
        trees = PARTS["trees"].parses(sentences, *parsing, **self.runtime_settings())
        for sentence, parse in zip(sentences, trees, strict=True):
            yield from ((parse, frame) for frame in sentence.frames or [])

    @property
    def _bonus(self) -> dict[str, float]:
        return {"FE": math.log((1 - self.threshold) / self.threshold)}

    # Looking inside

    @property
    def history_(self) -> pd.DataFrame:
        stages = zip(STAGES, self.losses_, strict=True)
        rows = [(stage, i, loss) for stage, losses in stages for i, loss in enumerate(losses, 1)]
        return pd.DataFrame(rows, columns=["stage", "iteration", "loss"])

    def stages(self, sentence: FrameSentence, frame: Frame) -> pd.DataFrame:
        """A row for each segment: its features, its class and, for an element, its role."""
        parse = self._parse_of(sentence, frame)
        segments = parse.segments(frame.target)
        items = self._items(parse, frame, segments)
        ((path,),) = self.identifier_.search([items], 1, self._bonus)
        _, elements = self.n_best(sentence, frame, 1)[0]
        roles = {(element.start, element.end): element.role for element in elements}
        table = pd.DataFrame(items.atoms).drop(columns=["order", "syn"], errors="ignore")
        table.insert(0, "segment", [sentence.text[s.start : s.end] for s in segments])
        table["class"] = [CLASSES[label] for label in path.labels]
        table["role"] = [roles.get((s.start, s.end), "") for s in segments]
        return table

    def n_best(
        self, sentence: FrameSentence, frame: Frame, n: int
    ) -> list[tuple[float, list[Element]]]:
        """The `n` likeliest readings of a frame, as (probability, elements), best first."""
        check_range("n", n, 1, 100)
        parse = self._parse_of(sentence, frame)
        segments, names = parse.segments(frame.target), self.classifier_.choices[f"{frame.name}"]
        items, readings = self._items(parse, frame, segments), []
        for classes in self.identifier_.search([items], n, self._bonus)[0]:
            found = _elements(segments, classes)
            for roles in self.classifier_.search([self._role_items(parse, frame, found)], n)[0]:
                labelled = zip(found, roles.labels, strict=True)
                elements = [Element(e.start, e.end, names[label]) for e, label in labelled]
                chance = math.exp(sum(classes.steps) + roles.score)
                readings.append((classes.score + roles.score, chance, elements))
        readings.sort(key=lambda reading: -reading[0])
        return [(chance, elements) for _, chance, elements in readings[:n]]

    def explain(
        self, sentence: FrameSentence, frame: Frame, element: Element, stage: str = STAGES[1]
    ) -> pd.DataFrame:
        """With `stage="identification"`, the weights are those for its segment's being an FE."""
        check_choice("stage", stage, STAGES)
        parse = self._parse_of(sentence, frame)
        if stage == "classification":
            items = self._role_items(parse, frame, _in_order(frame))
            return self.classifier_.contributions(items, _in_order(frame).index(element))
        spans = [f"{start}-{end}" for start, end, *_ in parse.segments(frame.target)]
        check_choice("segment", span := f"{element.start}-{element.end}", spans)
        return self.identifier_.contributions(self._class_items(parse, frame), spans.index(span))

    def reachable(self, sentences: Sequence[FrameSentence]) -> list[tuple[bool, bool]]:
        result = []
        for parse, frame in self._frames(sentences):
            nodes = parse.constituents if parse else {}
            segments = {segment[:2] for segment in parse.segments(frame.target)} if parse else set()
            spans = [(element.start, element.end) for element in frame.elements or []]
            result += [(span in nodes or span in segments, span in segments) for span in spans]
        return result

    def _parse_of(self, sentence: FrameSentence, frame: Frame) -> Parse:
        self._check_fitted()
        sentence = replace(sentence, frames=[frame])
        self.check(sentence)
        ((parse, _),) = self._frames([sentence])
        if not parse:
            advice = "Give its tree, or another sentence."
            raise SrllibError("the sentence didn't parse", value=sentence.text, advice=advice)
        return parse

    # Checks and storage

    def check(self, sentence: FrameSentence) -> None:
        if sentence.frames is None or not all(frame.name for frame in sentence.frames):
            advice = "Give each target and its frame, or use a model trained with --model full."
            problem = "the paper's tagger finds no targets or frames"
            raise SrllibError(problem, value=sentence.text, advice=advice)
        super().check(sentence)

    @classmethod
    def upgrade(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return {"parser": "charniak", "voice_rule": "words"} | settings

    def _make_stages(self) -> None:
        roles = {frame: sorted(names) for frame, names in self.inventory_.roles.items()}
        # The search keeps a state for every three roles in a row.
        most = max(map(len, roles.values()))
        limits.check_limit("roles in a frame", most, limits.PAPER_FRAME_ROLES)
        table_2 = templates.without(self.identification_templates, self.without)
        table_3 = templates.without(self.role_templates, self.without)
        self.identifier_ = SequenceClassifier(table_2, "c", dict.fromkeys(roles, CLASSES))
        self.classifier_ = SequenceClassifier(table_3, "r", roles)

    def _sample_atoms(self) -> None:
        frames = list(self.inventory_.roles)
        self.atom_samples_ = atoms.samples_of(self._atoms, frames, self.voice_rule)

    def _parts(self) -> Parts:
        return {
            "inventory": asdict(replace(self.inventory_, relations=[])),
            "losses": self.losses_,
            "atom_samples": self.atom_samples_,
            **self.identifier_.parts("identifier"),
            **self.classifier_.parts("classifier"),
        }

    def _restore(self, parts: Parts) -> None:
        self.inventory_, self.losses_ = Inventory(**parts["inventory"]), parts["losses"]
        atoms.check_samples(parts.get("atom_samples", []), self._atoms, self.voice_rule)
        self._sample_atoms()  # an earlier release's samples are training sentences
        self._make_stages()
        self.identifier_.restore(parts, "identifier")
        self.classifier_.restore(parts, "classifier")


def _elements(segments: list[Segment], classes: Path) -> list[Element]:
    return [
        Element(segment.start, segment.end, None, math.exp(step))
        for segment, label, step in zip(segments, classes.labels, classes.steps, strict=True)
        if CLASSES[label] == "FE"
    ]


def _in_order(frame: Frame) -> list[Element]:
    return sorted(frame.elements or [], key=lambda element: (element.start, element.end))


def _is_complete(frame: Frame) -> bool:
    return frame.elements is not None and all(element.role for element in frame.elements)
