"""What both frame taggers have in common."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import pandas as pd

from srllib.core.errors import SrllibError
from srllib.core.model import Model, load, whole
from srllib.core.plugins import PARTS, TAGGERS
from srllib.core.streams import StrPath
from srllib.corpus.frames import Element, Frame, FrameSentence, check_complete
from srllib.corpus.passage import DEFAULT_PIPELINE
from srllib.corpus.sentence_list import SentenceList
from srllib.corpus.splits import Inventory, Split, check_names


@dataclass(eq=False, kw_only=True)
class Tagger(Model):
    """`pipeline` names spaCy's model or its folder.

    After `fit`, `inventory_` has the frames and roles that the tagger knows.
    """

    # Can it start from plain text, or must it be given each target and its frame?
    finds_targets: ClassVar[bool] = False
    # How many sentences of a stream `predict` is best given at once.
    batch_size: ClassVar[int] = 5000
    # Does `predict` use `jobs` and `scheduler` without the cache too? If not, its caller may.
    spreads_its_work: ClassVar[bool] = True

    pipeline: str = DEFAULT_PIPELINE
    jobs: int | None = None
    scheduler: str | None = None

    @abstractmethod
    def _fit(self, split: Split) -> None: ...

    @abstractmethod
    def _complete(self, sentences: list[FrameSentence], keep_parses: bool) -> None:
        """Fill in what the sentences lack."""

    @abstractmethod
    def explain(self, sentence: FrameSentence, frame: Frame, element: Element) -> pd.DataFrame:
        """Each feature of a labelled element, with the weight that it gives to the role."""

    @abstractmethod
    def reachable(self, sentences: Sequence[FrameSentence]) -> list[tuple[bool, bool]]:
        """For each element: does the parse offer its span, and does that reach the classifier?"""

    @whole
    def fit(self, data: Split | Sequence[FrameSentence]) -> Self:
        """Learn from a split of FrameNet, or from sentences with frames of your own."""
        if not isinstance(data, Split):
            own = list(data)
            data = Split("own", Inventory(), lambda part: own if part == "train" else [])
            for sentence in data.train:
                check_complete(sentence)
        if not any(frame.elements for sentence in data.train for frame in sentence.frames or []):
            advice = "Give sentences whose frames have elements with roles."
            raise SrllibError("there is no element to learn from", advice=advice)
        self.inventory_ = data.inventory.covering(data.train)
        self._fit(data)
        return self

    def predict(self, sentences: Iterable[FrameSentence], cache: bool = True) -> SentenceList:
        """Copies of the sentences that keep what they give, with what they lack predicted.

        With `cache`, their parses are kept for the next time.
        """
        self._check_fitted()
        copies = SentenceList(map(_copy, sentences))
        for sentence in copies:
            self.check(sentence)
        self._complete(copies, cache)
        return copies

    def check(self, sentence: FrameSentence) -> None:
        """Refuse a sentence that this tagger cannot complete."""
        # A model of format 1 may know a name only with its outer spaces.
        for frame in sentence.frames or []:
            frame.name = _as_known(frame.name, self.inventory_.roles)
            for element in frame.elements or []:
                roles = self.inventory_.roles.get(f"{frame.name}", {})
                element.role = _as_known(element.role, roles)
        check_names(sentence, self.inventory_)


def _as_known(name: str | None, known: Collection[str]) -> str | None:
    if name is None or name in known:
        return name
    return next((other for other in known if other.strip() == name), name)


def _copy(sentence: FrameSentence) -> FrameSentence:
    def copy(frame: Frame) -> Frame:
        return replace(frame, elements=frame.elements and [replace(e) for e in frame.elements])

    return replace(sentence, frames=sentence.frames and list(map(copy, sentence.frames)))


def load_tagger(path: StrPath | None = None) -> Tagger:
    """Read a tagger that `save` wrote or, with no path, the shipped one."""
    return load(PARTS["shipped-tagger"] if path is None else path, TAGGERS)
