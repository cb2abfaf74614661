import pandas as pd
import pytest
import spacy

import srllib


def test_a_pipeline_that_is_retrained_in_its_folder(tmp_path, empty_cache):
    def verbs():
        texts = pd.DataFrame({"text": ["Ann sold the farm."]})
        return set(srllib.read_corpus(texts, pipeline=tmp_path / "mine").arguments["lemma"])

    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.to_disk(tmp_path / "mine")
    assert verbs() == {"sell"}
    nlp.get_pipe("attribute_ruler").add([[{"ORTH": "sold"}]], {"LEMMA": "vend"})
    nlp.to_disk(tmp_path / "mine")
    assert verbs() == {"vend"}


@pytest.mark.parametrize("meta", ["", '{"lang": "en", "name": "x", "version": "1"}'])
def test_a_folder_that_is_no_pipeline(meta, cli, write):
    folder = write(meta, "folder/meta.json").parent
    status, _, error = cli(
        "tag", write("Go."), "--no-frames", "--events", "-", "--pipeline", folder
    )
    assert status == 2 and "no spaCy pipeline" in error
