"""Role names from English PropBank. The slow tests download and run the encoder."""

import sys

import numpy as np
import pytest
from treebank import conllu

import srllib
from srlextras.shared import encoder
from srllib import SharedModel, SrllibError

# Polish has no word list: "Anna works in Warsaw", "… in January", "the window broke".
POLISH = [
    "Anna/2/nsubj/PROPN pracuje/0/root w/4/case Warszawie/2/obl/PROPN/Case=Loc",
    "Anna/2/nsubj/PROPN wyjechała/0/root w/4/case styczniu/2/obl/NOUN/Case=Loc",
    "okno/2/nsubj pękło/0/root wczoraj/2/advmod",
    "Piotr/3/nsubj/PROPN nie/3/advmod/PART/Polarity=Neg kupił/0/root chleba/3/obj",
]


@pytest.fixture
def polish(write):
    return write(conllu(POLISH), "polish.conllu")


def test_without_the_extra_the_error_says_how_to_get_it(polish, cli, monkeypatch, empty_cache):
    monkeypatch.setitem(sys.modules, "safetensors.numpy", None)
    encoder.load_encoder.cache_clear()
    status, _, errors = cli("induce", polish, "--model", "shared", "--transfer")
    assert status == 2
    assert 'pip install ".[transfer]"' in errors


def test_transfer_needs_rules(polish):
    with pytest.raises(SrllibError, match="table of rules"):
        SharedModel(transfer=True, rules="none").fit(srllib.read_corpus(polish))


@pytest.mark.slow
def test_the_layers_equal_onnx_runtimes(monkeypatch):
    """The English MiniLM has the same architecture, and is published in both forms."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    weights = load_file(
        hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "model.safetensors")
    )
    peer = onnxruntime.InferenceSession(
        hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    )
    monkeypatch.setattr(encoder, "LAYERS", 6)
    windows = [[101, 1996, 3332, 3631, 102], [101, 2016, 8823, 1996, 11350, 1012, 102]]
    for window, ours in zip(windows, encoder._states(windows, weights), strict=True):
        ids = np.array([window])
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        np.testing.assert_allclose(ours, peer.run(None, feed)[0][0], atol=0.01)


@pytest.mark.slow
def test_names_carry_over_with_corrections_and_saving(polish, tmp_path, caplog):
    corpus = srllib.read_corpus(polish)
    roles = SharedModel(transfer=True).fit(corpus).predict(corpus).set_index("word")["role"]
    expected = {"Warszawie": "place", "styczniu": "time", "okno": "patient", "wczoraj": "time"}
    assert roles[[*expected, "nie"]].tolist() == [*expected.values(), "negation"]
    assert "English PropBank's labels supervise" in caplog.text

    pins = corpus.arguments.query("word == 'Warszawie'").assign(role="workplace")
    rules = ["word=wczoraj -> day", "include auto"]
    model = SharedModel(transfer=True, pins=pins, rules=rules, rename={"time": "when"}).fit(corpus)
    model.save(tmp_path / "model")
    corrected = srllib.load_inducer(tmp_path / "model").predict(corpus)
    assert corrected.equals(model.predict(corpus))
    roles = corrected.set_index("word")["role"][list(expected)]
    assert roles.tolist() == ["workplace", "when", "patient", "day"]


@pytest.mark.slow
def test_long_sentences_and_words_with_no_piece_are_encoded(write):
    words = " ".join(f"słowo{n}/2/obl:odd" if n < 3 else f"słowo{n}/3/flat" for n in range(400))
    corpus = srllib.read_corpus(write(conllu([f"\u200b/2/nsubj śpi/0/root {words}"]), "a.conllu"))
    vectors = encoder.word_vectors(corpus)
    assert vectors.shape == (402, encoder.WIDTH)
    assert np.isfinite(vectors).all()
    assert vectors[1:].any(axis=1).all()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "one_name", "f1"), [("up-de", 72, 87.9), ("latvian", 78, 93.4)])
def test_the_figures_of_transfer(name, one_name, f1, shared_data):
    corpus = srllib.read_corpus(shared_data / name if name == "latvian" else name)
    roles = SharedModel(transfer=True).fit(corpus).predict(corpus)
    assert srllib.score_role_names(corpus, roles)["one_name"] >= one_name
    assert srllib.score_roles(corpus, roles)["f1"] >= f1
