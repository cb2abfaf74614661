"""The peers' side of each benchmark."""

import time
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from srllib.core.errors import require
from srllib.corpus.corpus import Corpus
from srllib.maxent.loglinear import FastProblem

from .our_sides import VARIANCE, Events
from .timing import Work

HMM_ITERATIONS = 2
SOLVERS = ("saga", "newton-cg", "lbfgs", "sag")
MOST_ITERATIONS = 2000


def hmmlearn(corpus: Corpus, iterations: int) -> Work:
    """Every iteration costs the same, so a few are timed and stand for all."""
    symbols = corpus.arguments["deprel"].cat.codes.to_numpy(int)[:, None]
    lengths = np.unique(corpus.links["predicate"], return_counts=True)[1]
    hmm = require("hmmlearn.hmm", "peers").CategoricalHMM

    def fit(sequences: int = len(lengths)) -> None:
        model = hmm(
            21, n_iter=HMM_ITERATIONS, tol=-np.inf, implementation="scaling", random_state=0
        )
        model.fit(symbols[: lengths[:sequences].sum()], lengths[:sequences])

    fit(2000)
    return Work(fit, iterations / HMM_ITERATIONS)


def nltk_gis(events: Events, iterations: int) -> Work:
    """One pass for the expected counts stands for all. NLTK's set-up and steps are left out."""
    maxent = require("nltk.classify.maxent", "peers")
    features, _, gold, _ = events
    labelled = [(dict(enumerate(row)), y) for row, y in zip(features.tolist(), gold, strict=True)]
    encoding = maxent.GISEncoding.train(labelled)
    model = maxent.MaxentClassifier(encoding, np.zeros(encoding.length()))
    work = partial(maxent.calculate_estimated_fcount, model, labelled, encoding)
    return Work(lambda: work().sum(), iterations)


def scikit_learn(events: Events, solver: str, iterations: int) -> Work:
    """The answer is the loss that it reaches."""
    features, _, gold, _ = events
    rows = np.arange(0, features.size + 1, features.shape[1])
    matrix = sparse.csr_matrix((np.ones(features.size), features.ravel(), rows))
    regression = require("sklearn.linear_model", "peers").LogisticRegression
    problem = FastProblem(*events, VARIANCE, jobs=1)
    problem.loss(np.zeros(len(problem.observed)))
    warnings.filterwarnings("ignore", module="sklearn")
    settings = {"solver": solver, "max_iter": iterations, "tol": 0, "random_state": 0}
    model = regression(C=VARIANCE, fit_intercept=False, **settings)
    return Work(lambda: problem.loss(model.fit(matrix, gold).coef_.T.ravel())[0])


def fastest_solver(events: Events, goal: float) -> tuple[str, int]:
    """scikit-learn's solver that reaches the goal soonest, and the iterations that it needs."""
    best = (np.inf, SOLVERS[0], MOST_ITERATIONS)
    for solver in SOLVERS:
        iterations, seconds = 6, 0.0
        while seconds < best[0] and iterations < MOST_ITERATIONS:
            work, started = scikit_learn(events, solver, iterations), time.perf_counter()
            with threadpool_limits(1):
                loss = work.run()
            seconds = time.perf_counter() - started
            if loss <= goal:
                best = min(best, (seconds, solver, iterations))
                break
            iterations = int(iterations * 1.1) + 1
    return best[1:]


def nltk_framenet(folder: Path) -> Work:
    """The answer is the number of elements in annotated sets."""
    require("nltk", "peers").data.path.append(str(folder.parent))
    reader = require("nltk.corpus.reader", "peers").FramenetCorpusReader
    units = {int(file.stem[2:]) for file in folder.glob("lu/*.xml")}

    def read() -> int:
        corpus = reader(str(folder), [])
        corpus.warnings(False)
        listed = units & corpus.lu_ids_and_names().keys()
        sentences: list[Any] = [s for unit in listed for s in corpus.lu(unit).exemplars]
        for document in corpus.docs_metadata():
            if (folder / "fulltext" / document.filename).exists():
                sentences += corpus.doc(document.ID).sentence
        sets = (own for sentence in sentences for own in sentence.annotationSet)
        return sum(len(own.FE[0]) for own in sets if own.status != "UNANN" and "FE" in own)

    return Work(read)


def spacy(texts: list[str], pipeline: str) -> Work:
    """The pipeline less its entity recogniser, which the tagger doesn't use either."""
    nlp = require("spacy", "text").load(pipeline, exclude=["ner"])
    work = Work(lambda: sum(1 for _ in nlp.pipe(texts)))
    work.run()
    return work
