"""Lets spaCy find the component `srllib`. spaCy imports this whenever it makes a pipeline."""

from typing import Any

from spacy.language import Language

from srllib.core.plugins import PARTS


@Language.factory("srllib", default_config={"model": None}, assigns=["doc._.frames"])
def make_component(nlp: Language, name: str, model: str | None) -> Any:
    return PARTS["component"](model)
