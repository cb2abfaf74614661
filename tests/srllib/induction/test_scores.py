import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from srllib import compare, score_roles, sweep
from srllib.induction.split_merge import merge


def test_scores_equal_a_direct_count(small_corpus):
    rng = random.Random(0)
    roles = [rng.choice([gold, gold, "x", "y"]) for gold in small_corpus.gold]
    triples = Counter(zip(small_corpus.arguments["lemma"], roles, small_corpus.gold, strict=True))

    def measure(side):
        best = Counter()
        for key, count in triples.items():
            best[key[0], key[side]] = max(best[key[0], key[side]], count)
        return 100 * best.total() / len(roles)

    table = pd.DataFrame({"role": roles})
    purity, collocation = measure(1), measure(2)
    f1 = 2 / (1 / purity + 1 / collocation)
    assert list(score_roles(small_corpus, table)) == pytest.approx([purity, collocation, f1])
    verbs = score_roles(small_corpus, table, by_verb=True)
    assert np.average(verbs["purity"], weights=verbs["arguments"]) == pytest.approx(purity)
    result = compare(small_corpus, {"mine": table, "same": table})
    assert result.f1("mine").value == pytest.approx(f1)
    assert result.gain("mine", "same").value == 0


def test_split_merge_joins_like_words_unless_they_share_clauses():
    words = np.array([[4, 0], [3, 0], [0, 2], [2, 0]])
    tags, sizes = words.sum(axis=1, keepdims=True), words.sum(axis=1)
    clauses = np.array([[1, 1, 1, 1, 0, 0, 0], [0, 0, 0, 0, 1, 1, 1], [0] * 5 + [1, 1], [0] * 7])
    products = np.array([counts @ counts.T for counts in (words, tags, clauses)], float)
    products[2, 3, :2] = products[2, :2, 3] = 3  # the last always stands beside the first two
    assert list(merge(sizes, products)) == [0, 0, 1, 2]


def test_a_sweep_has_a_row_for_each_point(small_corpus):
    path = str(small_corpus.origin["files"][0].path)
    grid = {"corpus": [path], "primary_roles": [0, 1], "iterations": [2]}
    larger = sweep(grid | {"primary_roles": np.arange(3)}, jobs=1)
    pd.testing.assert_frame_equal(larger[:2], sweep(grid, jobs=1))
    assert list(larger["primary_roles"]) == [0, 1, 2]
