"""Fitting the lines that make the full tagger's probabilities mean what they say."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from srllib.corpus.framenet.frames import Frame, FrameSentence
from srllib.maxent.calibration import fit_calibration
from srllib.tagging.frame_scoring import paired_frames, questions


def fitted_line(
    dev: Sequence[FrameSentence], test: str, answer: Callable[[list[FrameSentence]], None]
) -> list[float]:
    """The line for elements in test "A", and for frames in the others. `answer` works in place."""
    answers = questions(dev, test)
    answer(answers)
    pairs = [pair for sentence in paired_frames(dev, answers) for pair in sentence]
    outcomes = [o for gold, found in pairs if found for o in _outcomes(gold, found, test)]
    return fit_calibration(*np.array(outcomes, float).reshape(-1, 2).T)


def _outcomes(gold: Frame | None, found: Frame, test: str) -> Iterator[tuple[float | None, bool]]:
    if test == "A":
        right = {(e.start, e.end, e.role) for e in (gold and gold.elements) or []}
        for e in found.elements or []:
            yield e.probability, (e.start, e.end, e.role) in right
    # A word with one frame leaves nothing to calibrate.
    elif 0 < (found.probability or 0) < 0.999_999:
        yield found.probability, gold is not None and gold.name == found.name
