"""Events at full size, with the shipped models."""

import functools

import pandas as pd
import pytest
from distributed import LocalCluster

import srllib
from srlextras.events.roles import ROLES
from srlextras.texts.event_scores import agreement, read_gold

pytestmark = pytest.mark.slow


@functools.cache
def up_en(folder):
    """The test file's sentences, and their events."""
    sentences = read_gold(folder / "UP-1.0/UP_English-EWT/en_ewt-up-test.conllu")
    return sentences, srllib.tag([sentence.text for sentence in sentences]).events()


def test_coverage_and_roles_on_the_test_file_of_up_en(shared_data):
    print(scores := agreement(*up_en(shared_data)))
    assert scores["coverage"] >= 98 and scores["f1"] >= 87.5


def test_roles_without_frames(shared_data):
    assert srllib.score_events("up-en", frames=False)["f1"] >= 86.4


def treebank_columns(sentence, verb, roles, event):
    """For each column, the words that the treebank would put in it."""
    tree = sentence.tree
    below = {child: tree.relations[child] for child in tree.children(verb)}
    spans = [(event[f"{role}_start"], event[f"{role}_end"]) for role in ROLES if event[role]]
    phrases = [
        word
        for word, relation in below.items()
        if relation in ("obl", "advcl")
        and any(tree.tags[c] == "IN" for c in tree.children(word))
        and (relation == "obl" or tree.tags[word] == "VBG")
        and not any(sentence.holds(span, word) for span in spans)
    ]
    first = tree.heads[verb] if tree.relations[verb] == "conj" else verb
    is_complement = tree.relations[first] in ("xcomp", "ccomp")
    is_governed = is_complement and tree.universal_tags[tree.heads[first]] == "VERB"
    return {
        "verb_governor": [tree.lemma(tree.heads[first])] if is_governed else [],
        "verb_particle": [tree.words[w].lower() for w in below if below[w] == "compound:prt"],
        "actor_head": [tree.words[word] for word in roles if roles[word] == "ARG0"][:1],
        "undergoer_head": [tree.words[word] for word in roles if roles[word] == "ARG1"][:1],
        "oblique": [tree.words[word] for word in phrases],
    }


def test_the_other_columns_against_the_treebank(shared_data):
    sentences, events = up_en(shared_data)
    records = events.astype(object).fillna("").to_dict("records")
    by_place = {(event["document"], event["verb_start"]): event for event in records}
    counts = []
    for number, sentence in enumerate(sentences):
        for verb, roles in sentence.verbs():
            if event := by_place.get((number, sentence.spans[verb][0])):
                for column, words in treebank_columns(sentence, verb, roles, event).items():
                    answers = [answer.split() for answer in event[column].split("; ") if answer]
                    right = sum(any(word in answer for word in words) for answer in answers)
                    counts.append((column, right, len(answers), len(words)))
    sums = pd.DataFrame(counts, columns=["column", "right", "precision", "recall"])
    sums = sums.groupby("column").sum()
    print(scores := sums[["precision", "recall"]].rdiv(100 * sums["right"], axis=0))
    assert (scores > 60).all(axis=None)


def test_statuses_against_peoples_judgements(shared_data):
    judged = pd.read_csv(shared_data / "factuality/dev.csv", keep_default_na=False)
    texts = judged["text"].unique()
    events = srllib.tag(texts).events(text=False)
    both = judged.merge(events.assign(text=texts[events["document"]]), on=["text", "verb_start"])
    said, is_so = both["verb_status"] != "asserted", ~both["happened"]
    right = (said & is_so).sum()
    precision, recall = right / said.sum(), right / is_so.sum()
    print(len(both), precision, recall, f := 2 * right / (said.sum() + is_so.sum()))
    assert recall >= 0.87 and f >= 0.79


@pytest.mark.parametrize("flags", [[], ["--no-frames"]])
def test_a_cluster_gives_the_same_events(flags, cli, write, tmp_path):
    rows = "".join(
        f"{n:05},The miller sold {n} sacks. His son did not buy them.\n" for n in range(900)
    )
    path = write("id,text\n" + rows, "news.csv")
    here, there = tmp_path / "here.parquet", tmp_path / "there.parquet"
    asked = "tag", path, *flags, "--events"
    assert cli(*asked, here, "--jobs", 1)[0] == 0
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        assert cli(*asked, there, "--scheduler", cluster.scheduler_address)[0] == 0
    assert len(pd.read_parquet(here)) == 1800
    pd.testing.assert_frame_equal(pd.read_parquet(there), pd.read_parquet(here))
