"""Train the classifier of `transfer.py`: `python -m scripts.train_transfer`."""

import sys
import zipfile

import numpy as np

from srlextras.context import argument_context
from srlextras.shared.transfer import WEIGHTS, Transfer, argument_traits, argument_vectors
from srllib.core.archive import write_parts
from srllib.core.errors import require
from srllib.io.corpora import read_corpus

# PropBank's labels under our names. The rules alone find modals and negation.
NAMES = {
    "ARG0": "agent",
    "ARG1": "patient",
    **dict.fromkeys(["ARG2", "ARG3", "ARG4", "ARGM-GOL", "ARGM-COM"], "oblique"),
    **dict.fromkeys(["ARGM-ADV", "ARGM-PRD"], "adverbial"),
    "ARGM-TMP": "time",
    "ARGM-LOC": "place",
    "ARGM-MNR": "manner",
    "ARGM-DIS": "discourse",
    "ARGM-CAU": "cause",
    "ARGM-PRP": "purpose",
    "ARGM-DIR": "direction",
    "ARGM-EXT": "extent",
}
VARIANCE = 1.0


def main(treebank: str = "ewt-train", out: str = str(WEIGHTS)) -> None:
    corpus = read_corpus(treebank)
    vectors, traits = argument_vectors(corpus, None), argument_traits(argument_context(corpus))
    centre, roles = vectors.mean(axis=0), corpus.gold.astype(str).map(NAMES)
    inputs = np.hstack([vectors - centre, traits])[roles.notna()]
    regression = require("sklearn.linear_model", "peers").LogisticRegression
    fitted = regression(C=VARIANCE, fit_intercept=False, max_iter=300).fit(inputs, roles.dropna())
    weights = fitted.coef_.T.astype(np.float16)
    transfer = Transfer(fitted.classes_.tolist(), list(traits), weights, centre)
    write_parts(out, transfer._asdict(), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main(*sys.argv[1:])
