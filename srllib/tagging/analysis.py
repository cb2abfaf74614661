"""Where a tagger loses its elements, and how far its probabilities can be trusted."""

import numpy as np
import pandas as pd

from srllib.core import markup
from srllib.corpus.framenet.sentence_list import drawn_frame
from srllib.tagging.experiments import Trial

OUTCOMES = ["parser", "segmentation", "identification", "role choice", "correct"]


def outcomes(trial: Trial) -> pd.DataFrame:
    """A row for each gold element in test A, with the first stage that lost it.

    The "parser" offers no such span; "segmentation" (or pruning) keeps it from the classifier;
    "identification" passes over it; or the "role choice" is wrong. `place` is its frame's.
    """
    reached, rows = iter(trial.tagger.reachable(trial.gold)), []
    for number, (truth, answer) in enumerate(zip(trial.gold, trial.answers(), strict=True)):
        for place, (frame, found) in enumerate(
            zip(truth.frames or [], answer.frames or [], strict=True)
        ):
            roles = {(e.start, e.end): e.role for e in found.elements or []}
            for element in frame.elements or []:
                said = roles.get((element.start, element.end))
                passed = [*next(reached), said is not None, said == element.role, False]
                rows.append(
                    (number, place, frame.name, element.role, said, OUTCOMES[passed.index(False)])
                )
    return pd.DataFrame(rows, columns=["sentence", "place", "frame", "role", "answer", "outcome"])


def losses(table: pd.DataFrame, by: str, most: int = 12) -> pd.DataFrame:
    """For the commonest values of a column of `outcomes`, the percentage lost at each stage."""
    sizes = table[by].value_counts().sort_index().nlargest(most)
    counts = table.groupby([by, "outcome"]).size().unstack().reindex(sizes.index, columns=OUTCOMES)
    shares = 100 * counts.fillna(0).div(sizes, axis=0)
    return shares.assign(elements=sizes).rename_axis(index=by, columns=None).reset_index()


def span_coverage(trial: Trial) -> pd.DataFrame:
    """The percentage of gold elements that the full tagger's candidates and pruning leave."""
    shares = 100 * np.mean(trial.tagger.reachable(trial.gold), axis=0)
    return pd.DataFrame({"spans": ["candidates", "after pruning"], "covered": shares})


def headlines(trials: dict[str, dict[str, Trial]]) -> pd.DataFrame:
    """For each split, the F1 by its usual measures."""
    usual = {
        "senseval": ["test A, overlap", "test A, exact span and role", "test B"],
        "fulltext": ["test A, weighted exact"],
    }
    return pd.DataFrame(
        {"split": split, "measure": row}
        | {f"{name} tagger": f"{trial.f1(row):.1f}" for name, trial in own.items()}
        for split, own in trials.items()
        for row in usual[split]
    )


def loss_curves(trials: dict[str, Trial]) -> pd.DataFrame:
    """Paper taggers' identification loss by iteration, as a multiple of the least of them all."""
    curves = [
        trial.tagger.history_.query("stage == 'identification'").set_index("iteration")["loss"]
        for trial in trials.values()
    ]
    # A trainer that has stopped keeps its last loss.
    table = pd.concat(curves, axis=1, keys=list(trials)).sort_index().ffill()
    table = (table / table.min(axis=None)).reset_index()
    return table.melt("iteration", var_name="trainer", value_name="loss")


def examples(trial: Trial, rows: pd.DataFrame, count: int) -> markup.Html:
    """The gold and predicted frames of the shortest sentences among some rows of `outcomes`."""
    answers, parts = trial.answers(), []
    lengths = [len(trial.gold[number].text) for number in rows["sentence"]]
    chosen = rows.iloc[np.argsort(lengths, kind="stable")].drop_duplicates("sentence").head(count)
    for row in chosen.itertuples():
        parts.append(f"<p><i>{markup.escape(f'{row.role}: {row.outcome}')}</i></p>")
        for name, sentences in (("Gold:", trial.gold), ("Predicted:", answers)):
            sentence = sentences[row.sentence]
            parts.append(drawn_frame(sentence.text, sentence.frames[row.place], name))
    return markup.Html("".join(parts) or "<p>No such element.</p>", f"<{len(chosen)} example(s)>")


def reliability(trial: Trial) -> pd.DataFrame:
    """For each tenth of probability, the mean that was claimed and the share that was right."""
    rows = []
    for truth, answer in zip(trial.gold, trial.answers(), strict=True):
        for frame, found in zip(truth.frames or [], answer.frames or [], strict=True):
            gold = {(e.start, e.end, e.role) for e in frame.elements or []}
            rows += [
                (e.probability, (e.start, e.end, e.role) in gold) for e in found.elements or []
            ]
    table = pd.DataFrame(rows, columns=["claimed", "right"], dtype=float)
    tenths = table.groupby(np.minimum(table["claimed"] * 10, 9).astype(int))
    return (100 * tenths.mean()).assign(answers=tenths.size()).reset_index(drop=True)


def calibration_error(table: pd.DataFrame) -> float:
    """The mean gap between claimed and right in a table of `reliability`, in points."""
    return float(np.average((table["claimed"] - table["right"]).abs(), weights=table["answers"]))
