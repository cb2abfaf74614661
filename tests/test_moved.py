"""The first release's modules still give its public names."""

import importlib

import pytest

import srllib
from srllib import _moved

HOMES = {
    "corpus.corpus": "Corpus",
    "corpus.framenet": "FrameNet",
    "corpus.frames": "FrameSentence",
    "corpus.jsonl": "read_frames",
    "corpus.loading": "read_corpus",
    "errors": "SrllibError",
    "induction.shared": "SharedModel",
    "tagging.default": "tag",
    "tagging.full": "FullTagger",
    "tagging.paper": "PaperTagger",
}


@pytest.mark.parametrize(("module", "name"), HOMES.items())
def test_a_public_name_in_its_old_home(module, name):
    assert getattr(importlib.import_module(f"srllib.{module}"), name) is getattr(srllib, name)


def test_every_old_module_is_its_new_one():
    for old, new in _moved.MODULES.items():
        assert importlib.import_module(f"srllib.{old}").__name__ == f"srllib.{new}"
