"""The whole name of a verb, of which a treebank's lemma may be only a part."""

import pandas as pd

from srlextras.arguments.languages import language_of, words_of


def whole_names(predicates: pd.DataFrame, tokens: pd.DataFrame) -> list[str]:
    """Each verb's lemma with its particle or a light verb's noun, and without Korean's endings."""
    style = words_of(language_of(tokens), "particle")
    tags = tokens["tag"].take(predicates["token"]).tolist()
    names = dict(zip(predicates["token"], map(_stem, predicates["lemma"], tags), strict=True))
    parts = tokens[tokens["head"].isin(names) & tokens["relation"].str.startswith("compound")]
    for part in parts.to_dict("records"):
        verb, relation, word = part["head"], part["relation"], part["word"].lower()
        is_nominal = relation == "compound" and part["universal_tag"] in ("NOUN", "ADJ")
        if relation == "compound:lvc" or (is_nominal and style != ["apart"]):
            names[verb] = f"{word}_{names[verb]}"
        elif relation not in ("compound:prt", "compound:preverb") or style == ["apart"]:
            continue
        elif style != ["prefix"] and relation == "compound:prt":
            names[verb] = f"{names[verb]}_{word}"
        elif not names[verb].startswith(word):  # some treebanks have it in the lemma already
            names[verb] = word + names[verb]
    return [names[token] for token in predicates["token"]]


def _stem(lemma: str, tag: str) -> str:
    """Korean treebanks list a word's morphemes, and the tags of its endings begin with E."""
    morphemes, tags = lemma.split("+"), tag.upper().split("+")
    if len(morphemes) != len(tags):
        return lemma
    endings = (place for place in range(1, len(tags)) if tags[place].startswith("E"))
    return "".join(morphemes[: next(endings, None)])
