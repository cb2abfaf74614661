"""Scoring frames and their elements against gold ones, in characters."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from srllib.core.errors import SrllibError, check_choice
from srllib.corpus.frames import Element, Frame, FrameSentence, Span, check_complete
from srllib.corpus.splits import Inventory

# What a tagger is told in each test. A and B are Senseval's names.
TESTS = ("text", "targets", "A", "B")
# Each measure's counts of what is right, of answers and of gold items.
MEASURES = {
    "overlap": ("overlapping", "answers", "gold"),
    "exact span": ("same_span", "answers", "gold"),
    "exact span and role": ("exact", "answers", "gold"),
    "weighted exact": ("weighted_exact", "weighted_answers", "weighted_gold"),
    "targets": ("same_target", "targets", "gold_targets"),
    "frames": ("same_frame", "targets", "gold_targets"),
    "SemEval": ("whole_roles", "answered_roles", "gold_roles"),
}
# These need to know which roles are core.
WEIGHTED = ("weighted exact", "SemEval")
_COUNTS = [*dict.fromkeys(name for names in MEASURES.values() for name in names), "covered"]

Labelled = tuple[int, int, str | None]


def questions(sentences: Sequence[FrameSentence], test: str) -> list[FrameSentence]:
    """The sentences less what a tagger must find.

    It is given only the "text", or the "targets" too, or also their frames ("A"), or also the
    spans of the elements ("B").
    """
    check_choice("test", test, TESTS)

    def asked(frame: Frame) -> Frame:
        spans = [Element(e.start, e.end) for e in frame.elements or []] if test == "B" else None
        return replace(frame, name=None if test == "targets" else frame.name, elements=spans)

    return [
        replace(
            sentence, frames=None if test == "text" else list(map(asked, sentence.frames or []))
        )
        for sentence in sentences
    ]


def score_frames(
    gold: Sequence[FrameSentence],
    predicted: Sequence[FrameSentence],
    inventory: Inventory | None = None,
    by_frame: str = "",
) -> pd.DataFrame:
    """Precision, recall and F1 from 0 to 100, with a row for each measure.

    "overlap" is Senseval's measure. "weighted exact" and "SemEval" need the `inventory`, which says
    what is core; the second counts a role of several spans once, and as right only if all are.
    Elements earn credit only under the right target and frame. If `by_frame` names a measure,
    each frame has a row for it instead, with its number of gold `elements`.
    """
    if by_frame:
        check_choice("measure", by_frame, [m for m in MEASURES if inventory or m not in WEIGHTED])
        pairs = list(chain.from_iterable(paired_frames(gold, predicted)))
        names = pd.Index([next(filter(None, pair)).name for pair in pairs], name="frame")
        rows = [_frame_counts(*pair, inventory or Inventory()) for pair in pairs]
        sums = pd.DataFrame(rows, names, _COUNTS).groupby("frame").sum()
        return scores(sums, by_frame).assign(elements=sums["gold"])
    return measures(sentence_counts(gold, predicted, inventory).sum(), inventory is not None)


def measures(counts: pd.Series, weighted: bool = True) -> pd.DataFrame:
    names = [name for name in MEASURES if weighted or name not in WEIGHTED]
    return pd.concat([scores(counts.to_frame(name).T, name) for name in names])


def scores(sums: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Precision, recall and F1 for each row of summed counts."""
    right, answers, gold = (sums[name] for name in MEASURES[measure])
    shares = {
        "precision": right / answers,
        "recall": right / gold,
        "f1": 2 * right / (answers + gold),
    }
    return 100 * pd.DataFrame(shares).fillna(0.0)


def senseval_extras(counts: pd.Series) -> dict[str, float]:
    """The task's two other figures: the share of gold spans covered, and answers for each one."""
    covered, answers, gold = counts[["covered", "answers", "gold"]]
    return {"overlap": _share(covered, answers), "attempted": _share(answers, gold)}


def sentence_counts(
    gold: Sequence[FrameSentence],
    predicted: Sequence[FrameSentence],
    inventory: Inventory | None = None,
) -> pd.DataFrame:
    """A row for each sentence, with the counts that `MEASURES` names."""
    rows = []
    for pairs in paired_frames(gold, predicted):
        row = dict.fromkeys(_COUNTS, 0.0)
        for truth, answer in pairs:
            for name, value in _frame_counts(truth, answer, inventory or Inventory()).items():
                row[name] += value
        rows.append(row)
    return pd.DataFrame(rows, columns=_COUNTS)


def paired_frames(
    gold: Sequence[FrameSentence], predicted: Sequence[FrameSentence]
) -> Iterator[list[tuple[Frame | None, Frame | None]]]:
    """For each sentence, its (gold, predicted) frames by target; None where one is missing."""
    check_same_sentences(gold, predicted)
    for truth, answer in zip(gold, predicted, strict=True):
        waiting = defaultdict(list)
        for frame in answer.frames or []:
            waiting[_characters(truth.text, frame.target)].append(frame)
        pairs: list[tuple[Frame | None, Frame | None]] = []
        unmatched = []
        for frame in truth.frames or []:
            others = waiting[_characters(truth.text, frame.target)]
            if same := [other for other in others if other.name == frame.name]:
                others.remove(same[0])
                pairs.append((frame, same[0]))
            else:
                unmatched.append((frame, others))
        pairs += [(frame, others.pop(0) if others else None) for frame, others in unmatched]
        ignored = {_characters(truth.text, target) for target in truth.extra.get("unannotated", [])}
        yield pairs + [
            (None, f) for key, rest in waiting.items() if key not in ignored for f in rest
        ]


def judged_answers(
    gold: Sequence[FrameSentence], predicted: Sequence[FrameSentence], of: str
) -> pd.DataFrame:
    """The probability that each of the "frames" or "elements" `claimed`, and if it was `right`.

    A frame on a word that is no target is wrong, and so are the elements of a wrong frame.
    """
    check_choice("kind of answer", of, ("elements", "frames"))
    rows = []
    for truth, found in chain.from_iterable(paired_frames(gold, predicted)):
        if found is None:
            continue
        credited = truth if truth and truth.name == found.name else None
        if of == "frames":
            rows.append((found.probability, credited is not None))
        else:
            right = {(e.start, e.end, e.role) for e in (credited and credited.elements) or []}
            for e in found.elements or []:
                rows.append((e.probability, (e.start, e.end, e.role) in right))
    return pd.DataFrame(rows, columns=["claimed", "right"], dtype=float).dropna()


def check_same_sentences(gold: Sequence[FrameSentence], predicted: Sequence[FrameSentence]) -> None:
    if len(gold) != len(predicted):
        problem = f"expected {len(gold):,} predicted sentences, as many as the gold ones"
        raise SrllibError(problem, value=len(predicted), advice="Tag the gold file's sentences.")
    for number, (truth, answer) in enumerate(zip(gold, predicted, strict=True), 1):
        if truth.text != answer.text:
            problem, advice = f"sentence {number} is not the gold one", "Keep the gold order."
            raise SrllibError(problem, value=answer.text, advice=advice)
        try:  # an answer would match whatever the gold sentence leaves open
            check_complete(truth)
        except SrllibError as error:
            error.problem = f"gold sentence {number}: {error.problem}"
            raise


def _characters(text: str, pieces: Sequence[Span]) -> frozenset[int]:
    """A target's characters, so that "give up" is the same in one piece as in two."""
    return frozenset(i for piece in pieces for i in range(*piece) if text[i : i + 1].strip())


def _frame_counts(
    truth: Frame | None, answer: Frame | None, inventory: Inventory
) -> dict[str, float]:
    def weight(frame: Frame | None, roles: Iterable[str | None]) -> float:
        return sum(1 if frame and inventory.is_core(frame.name, role) else 0.5 for role in roles)

    gold, answers = (
        [(e.start, e.end, e.role) for e in (frame and frame.elements) or []]
        for frame in (truth, answer)
    )
    same_frame = bool(truth and answer and truth.name == answer.name)
    credited = answers if same_frame else []
    exact = Counter(gold) & Counter(credited)
    shares = _overlaps(gold, credited)
    gold_spans, credited_spans = _spans_by_role(gold), _spans_by_role(credited)
    whole_roles = [role for role, spans in gold_spans.items() if credited_spans.get(role) == spans]
    return {
        "gold_targets": truth is not None,
        "targets": answer is not None,
        "same_target": bool(truth and answer),
        "same_frame": same_frame,
        "gold": len(gold),
        "answers": len(answers),
        "exact": exact.total(),
        "same_span": (Counter(g[:2] for g in gold) & Counter(a[:2] for a in credited)).total(),
        "overlapping": len(shares),
        "covered": sum(shares),
        "weighted_gold": weight(truth, (role for _, _, role in gold)),
        "weighted_answers": weight(answer, (role for _, _, role in answers)),
        "weighted_exact": weight(truth, (role for _, _, role in exact.elements())),
        "gold_roles": weight(truth, gold_spans),
        "answered_roles": weight(answer, _spans_by_role(answers)),
        "whole_roles": weight(truth, whole_roles),
    }


def _spans_by_role(elements: list[Labelled]) -> dict[str | None, set[Span]]:
    spans = defaultdict(set)
    for start, end, role in elements:
        spans[role].add((start, end))
    return spans


def _overlaps(gold: list[Labelled], answers: list[Labelled]) -> list[float]:
    """The share of each credited gold span that its answer covers. The best pairs go first."""
    pairs = [
        (-shared / (end - start), g, a)
        for g, (start, end, role) in enumerate(gold)
        for a, answer in enumerate(answers)
        if role == answer[2] and (shared := min(end, answer[1]) - max(start, answer[0])) > 0
    ]
    shares: dict[int, float] = {}
    used = set()
    for share, g, a in sorted(pairs):
        if g not in shares and a not in used:
            shares[g] = -share
            used.add(a)
    return list(shares.values())


def _share(part: float, whole: float) -> float:
    return float(np.divide(100 * part, whole)) if whole else 0.0
