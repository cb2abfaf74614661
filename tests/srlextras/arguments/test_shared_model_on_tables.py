"""A table keeps what the shared model reads of its corpus's trees."""

import pickle

from corpus_tables import assert_same_fit, through_csv, write

from srllib import Corpus, SharedModel, read_corpus


def test_a_table_gives_the_fit_of_its_corpus(tmp_path, caplog):
    corpus = read_corpus(write(tmp_path / "a.conllu"))
    model = SharedModel(features=["marker", "lemma"])
    table = corpus.to_pandas().sample(frac=1, random_state=0, ignore_index=True)
    assert_same_fit(model, corpus, Corpus.from_pandas(pickle.loads(pickle.dumps(table))))
    assert_same_fit(model, corpus, Corpus.from_pandas(through_csv(table), source=corpus))
    assert "trees" not in caplog.text
