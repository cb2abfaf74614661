"""The encoder's layers, and what saved taggers and the events read of them."""

import numpy as np
import onnx
import onnxruntime
import pytest
from samples import cooking
from tokenizers import Tokenizer

import srllib
from srlextras.full.encoder import STEPS, Encoder, encode_batch, encoder_files
from srlextras.full.tagger import DEFAULT_ENCODER
from srllib.core.archive import load_model, save_model

THIRD = "/encoder/layer.2/output/LayerNorm/Add_1_output_0"


@pytest.fixture(scope="module")
def deep():
    return srllib.FullTagger(layers=0).fit(list(cooking(0, 20)))


@pytest.mark.parametrize(
    ("layers", "state"),
    [(None, THIRD), (3, THIRD), (0, "last_hidden_state"), (6, "last_hidden_state")],
)
def test_a_cut_network_gives_the_whole_ones_state(layers, state):
    network, vocabulary = encoder_files(DEFAULT_ENCODER)
    whole = onnx.load(network)
    whole.graph.output.add().name = THIRD
    tokenizer = Tokenizer.from_file(str(vocabulary))
    tokenizer.no_padding()
    ids = np.array([tokenizer.encode("she sold it").ids])
    feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    wanted = onnxruntime.InferenceSession(whole.SerializeToString()).run([state], feed)[0][0, 1:-1]
    wanted = np.clip(STEPS * wanted / wanted.std(axis=1, keepdims=True), -127, 127)

    (found,) = encode_batch(['["she", "sold", "it"]'], Encoder(DEFAULT_ENCODER, layers))
    assert np.frombuffer(found, np.int8) == pytest.approx(wanted.ravel(), abs=0.51)


def test_more_layers_than_there_are():
    with pytest.raises(srllib.SrllibError, match="only 6 layer"):
        srllib.FullTagger(layers=7).fit(list(cooking(0, 3)))


def test_a_tagger_that_was_saved_with_no_layers_reads_the_last(deep, tmp_path):
    deep.save(tmp_path / "model")
    kind, parts = load_model(tmp_path / "model", ["full"])
    del parts["settings"]["layers"]
    save_model(tmp_path / "model", kind, parts)
    asked = srllib.questions(list(cooking(1, 10)), "text")
    assert srllib.load_tagger(tmp_path / "model").predict(asked) == deep.predict(asked)


def test_events_do_not_depend_on_the_taggers_layers(deep, framenet):
    texts = [sentence.text for sentence in framenet.split("fulltext").dev[:60]]
    tables = (srllib.tag(texts, model).events() for model in (deep, None))
    one, other = (table.drop(columns=["frame", "probability"]) for table in tables)
    assert one.equals(other)
