"""A user's own columns and subclasses."""

from dataclasses import dataclass

import pytest
from pandas.testing import assert_frame_equal

from srllib import OrderingModel, SrllibError


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ("depreI", "Did you mean 'deprel'"),
        ("deprel,gold", "cannot be a feature: 'gold'"),
        ("head", "would hide the corpus's column: 'head'"),
        ([], "no feature"),
        ([f"f{n}" for n in range(33)], "past the limit"),
    ],
)
def test_bad_features(features, message, small_corpus):
    with pytest.raises(SrllibError, match=message):
        OrderingModel(features=features).fit(small_corpus.assign(head=1))


def test_a_sample_has_the_added_column(small_corpus):
    corpus = small_corpus.assign(again=lambda table: table["deprel"])
    model = OrderingModel(features="deprel,side,again", prior=1e-6, iterations=1).fit(corpus)
    drawn = model.sample(200).arguments
    assert (drawn["again"].astype(str) == drawn["deprel"].astype(str)).mean() > 0.99


def test_a_subclass_can_add_a_feature(small_corpus):
    @dataclass(eq=False, kw_only=True)
    class WithLength(OrderingModel):
        def _describe(self, corpus):
            features, start = super()._describe(corpus)
            return features.assign(length=corpus.arguments["word"].str.len()), start

    corpus = small_corpus.assign(length=small_corpus.arguments["word"].str.len())
    wanted = OrderingModel(features="deprel,pos,length", iterations=2).fit(corpus).predict(corpus)
    assert_frame_equal(WithLength(iterations=2).fit(small_corpus).predict(small_corpus), wanted)
