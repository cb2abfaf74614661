"""A small corpus, and checks of what is left of it after a way through a table."""

import io

import pandas as pd

# Each token is word/tag/head/relation/role. The verb's role is its roleset.
SENTENCES = [
    "The/DET/2/det/_ baker/NOUN/3/nsubj/ARG0 sell/VERB/0/root/sell.01 None/PRON/3/obj/ARG1",
    "sell/VERB/0/root/sell.01 !/PUNCT/1/punct/_",
    "Bread/NOUN/3/nsubj:pass/ARG1 is/AUX/3/aux:pass/_ sell/VERB/0/root/sell.01 "
    "to/ADP/5/case/_ us/PRON/3/obl/ARG2 on/ADP/7/case/_ Monday/PROPN/3/obl/ARGM-TMP",
    "a/DET/2/det/_ bird/NOUN/0/root/ARG0 that/PRON/4/nsubj/R-ARG0 sing/VERB/2/acl:relcl/sing.01",
    "rain/VERB/0/root/rain.01",
]


def write(path):
    lines = []
    for sentence in SENTENCES:
        for number, token in enumerate(sentence.split(), 1):
            word, tag, head, relation, role = token.split("/")
            labels = [role, "V"] if "." in role else ["_", role]
            cells = [str(number), word, word, tag, tag, "_", head, relation, "_", "_", *labels]
            lines.append("\t".join(cells))
        lines.append("")
    path.write_text("\n".join(lines) + "\n")
    return path


def through_csv(table):
    return pd.read_csv(io.StringIO(table.to_csv()))


def assert_same_fit(model, corpus, other):
    fits = [model.with_settings().fit(each) for each in (corpus, other)]
    roles = [
        fit.predict(each).drop(columns="word")
        for fit, each in zip(fits, (corpus, other), strict=True)
    ]
    pd.testing.assert_frame_equal(*roles, check_categorical=False)
    if hasattr(fits[0], "history_"):
        pd.testing.assert_frame_equal(fits[0].history_, fits[1].history_)
