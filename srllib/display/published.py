"""The figures that the papers and their rivals published, and their claims beside our results."""

import pandas as pd

from srllib.core.bootstrap import Estimate
from srllib.display.claims import INDUCTION, TAGGING, Claim
from srllib.induction.experiments import Comparison
from srllib.tagging.experiments import Trial

# Purity, collocation and F1 on CoNLL-2008.
TABLE_1 = {
    "baseline": (81.6, 78.1, 79.8),
    "deprel": (82.3, 78.6, 80.4),
    "deprel, head": (82.7, 77.2, 79.9),
    "deprel, pos": (83.5, 78.5, 80.9),
    "deprel, pos, head": (83.2, 77.1, 80.0),
    "split-merge": (88.7, 73.0, 80.1),
}
TABLE_2 = {
    "baseline": TABLE_1["baseline"],
    "K = 0": (81.67, 78.07, 79.83),
    "K = 1": (82.91, 78.99, 80.90),
    "K = 2": (83.54, 78.47, 80.93),
    "K = 3": (83.68, 78.23, 80.87),
    "K = 4": (83.72, 78.08, 80.80),
}
# Precision and recall at Senseval-3.
SENSEVAL = {
    "the paper": {
        "test A, overlap": (80.2, 65.4),
        "test A, exact span": (80.3, 66.1),
        "test A, exact span and role": (71.1, 58.5),
        "test B": (86.7, 85.8),
    },
    "the task's winner": {"test A, overlap": (89.9, 77.2), "test B": (94.6, 90.7)},
}
# On the test documents of FrameNet 1.7: (system, measure, F1).
FULL_TEXT = [
    ("SEMAFOR with exemplars (pyfn's replication)", "test A, weighted exact", 63.3),
    ("open-SESAME", "test A, weighted exact", 61.4),
    ("frame-semantic-transformer, by its own scorer", "test A, weighted exact", 75.0),
    ("open-SESAME", "frames, given the targets", 86.6),
    ("frame-semantic-transformer, by its own scorer", "frames, given the targets", 89.0),
]


def beside(results: Comparison, published: dict[str, tuple[float, float, float]]) -> pd.DataFrame:
    """Our table, with the published scores on its right."""
    columns = ["paper's purity", "paper's collocation", "paper's F1"]
    return results.table().join(pd.DataFrame(published, columns).T, on="model")


def table_claims(
    results: Comparison, name: str, published: dict[str, tuple[float, float, float]], same: bool
) -> list[Claim]:
    """A claim for each row. Only the `same` corpus as the paper's can test it."""
    return [
        Claim(
            INDUCTION,
            f"{name}, {row}: F1",
            f"{f1}",
            results.f1(row),
            results.corpus.name,
            near=(f1, 0.5) if same else None,
        )
        for row, (_, _, f1) in published.items()
        if row in results.results
    ]


def lead_claim(results: Comparison, text: str, published: str, name: str, over: str) -> Claim:
    """The claim that one model's F1 is above another's."""
    return Claim(INDUCTION, text, published, results.gain(name, over), results.corpus.name, above=0)


def tagging_table(trials: dict[str, Trial], rows: dict[str, tuple[str, str]]) -> pd.DataFrame:
    """Our taggers' results on one split, with published systems' under each measure."""
    tables = [trial.table(rows).assign(system=f"ours: {name}") for name, trial in trials.items()]
    if next(iter(trials.values())).split.name == "senseval":
        others = [
            {"system": system, "measure": row, "precision": p, "recall": r, "F1": _f1(p, r)}
            for system, own in SENSEVAL.items()
            for row, (p, r) in own.items()
        ]
    else:
        others = [dict(zip(["system", "measure", "F1"], row, strict=True)) for row in FULL_TEXT]
    table = pd.concat([*tables, pd.DataFrame(others)])
    table = pd.concat(table[table["measure"] == row] for row in rows)
    return table[["measure", "system", "precision", "recall", "F1", "low", "high"]]


def tagging_claims(trial: Trial) -> list[Claim]:
    """Whether our build of the paper's tagger reaches the paper's figures."""
    return [
        tagging_claim(trial, f"F1 in {row}", f"{f1}", trial.f1(row), reaches=f1)
        for row, pair in SENSEVAL["the paper"].items()
        for f1 in [round(_f1(*pair), 1)]
    ]


def tagging_claim(trial: Trial, text: str, published: str, ours: Estimate, **test: float) -> Claim:
    corpus = f"{trial.split.name} {trial.part}"
    return Claim(TAGGING, text, published, ours, corpus, **test)  # type: ignore[arg-type]


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall)
