"""A saved model names the user's files, but not where they lie."""

import zipfile

import pytest
import spacy
from samples import FIXTURES, cooking

import srllib
from srlextras.full import encoder
from srlextras.full.tagger import DEFAULT_ENCODER


def saved(model, folder):
    model.save(file := folder / "saved.model")
    with zipfile.ZipFile(file) as archive:
        assert not any(str(folder).encode() in archive.read(name) for name in archive.namelist())
    return file


def test_a_taggers_folders(write, tmp_path, monkeypatch):
    spacy.load("en_core_web_sm", exclude=["ner"]).to_disk(parser := tmp_path / "en_core_web_sm")
    for name, file in zip(encoder.FILES, encoder.encoder_files(DEFAULT_ENCODER), strict=True):
        write(file.read_bytes(), f"mini/{name}")
    tagger = srllib.FullTagger(pipeline=parser, encoder=tmp_path / "mini").fit(list(cooking(0, 9)))
    asked = srllib.questions(list(cooking(1, 3)), "A")
    file, answers = saved(tagger, tmp_path), tagger.predict(asked)
    assert srllib.load_tagger(file).predict(asked) == answers

    monkeypatch.setenv("SRLLIB_CACHE", str(tmp_path / "another machine"))
    loaded = srllib.load_tagger(file)
    for setting in ("encoder", "pipeline"):
        others = {"encoder": tagger.encoder, "pipeline": parser}
        del others[setting]
        with pytest.raises(srllib.SrllibError, match=f"--{setting}"):
            loaded.with_settings(**others).predict(asked)
    assert loaded.with_settings(pipeline=parser, encoder=tagger.encoder).predict(asked) == answers


def test_an_inducers_rules_vectors_and_pins(write, tmp_path, monkeypatch):
    cases = FIXTURES / "cases"
    names = ["corrections/plain.conllu", "treebanks/till.conllu"]
    corpus = srllib.read_corpus([write((cases / name).read_text(), name) for name in names])
    pins = corpus.to_pandas().head(1).assign(role="mine")
    pins["file"] = str(tmp_path / names[0])
    rules, vectors = write("include auto", "rules.txt"), write("2 2\na 1 0\nb 0 1\n", "w.txt")
    model = srllib.SharedModel(rules=rules, vectors=vectors, pins=pins, iterations=1).fit(corpus)
    file, roles = saved(model, tmp_path), model.predict(corpus)
    assert srllib.load_inducer(file).settings() == model.settings()

    monkeypatch.setenv("SRLLIB_CACHE", str(tmp_path / "another machine"))
    loaded = srllib.load_inducer(file)
    assert loaded.predict(corpus).equals(roles) and roles["role"][0] == "mine"
    assert loaded.with_settings(vectors=vectors).fit(corpus).predict(corpus).equals(roles)


def test_the_default_encoder_is_the_shipped_taggers_and_needs_no_network(monkeypatch):
    trained = srllib.load_tagger().trained_with_["encoder"]
    encoder.encoder_files(trained)
    encoder.encoder_files.cache_clear()
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    assert encoder.pinned(DEFAULT_ENCODER) == trained
