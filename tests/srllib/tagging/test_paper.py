import copy
import math
import sys

import pytest
from samples import cooking

import srllib
from srllib import Frame, FrameSentence, PaperTagger, SrllibError
from srllib.corpus.example import PAPER_SENTENCE
from srllib.display import published
from srllib.io.parsers import charniak_worker
from srllib.io.parsers.charniak import charniak_trees
from srllib.io.parsers.constituency_trees import parses
from srllib.tagging.features import describe
from srllib.tagging.templates import FEATURE_GROUPS


@pytest.fixture(scope="module")
def trained_on_the_example():
    tagger = PaperTagger(parser="spacy").fit([PAPER_SENTENCE])
    return tagger, *(own[0] for own in tagger.training_items([PAPER_SENTENCE]))


def test_the_segments_of_figure_1():
    (parse,) = parses([PAPER_SENTENCE], "spacy", 4, "")
    segments = parse.segments(PAPER_SENTENCE.frames[0].target)
    assert [parse.text[start:end] for start, end, *_ in segments] == [
        "He",
        "fastened the panel from an old radio to the headboard with sticky tape",
        "and",
        "tied",
        "the driving wheel",
        "to Pete 's cardboard box",
        "with string",
    ]


def test_the_feature_values_of_table_2(trained_on_the_example):
    tagger, (frame,) = trained_on_the_example[0], PAPER_SENTENCE.frames
    with pytest.raises(SrllibError, match="segment"):
        tagger.explain(PAPER_SENTENCE, frame, srllib.Element(0, 11), stage="identification")
    table = tagger.explain(PAPER_SENTENCE, frame, frame.elements[1], stage="identification")
    assert dict(zip(table["feature"], table["value"], strict=True)) == {
        "lexunit": "tie.v",
        "pt + pos + voice": "NP, after, active",
        "pt + lf": "NP, obj",  # the paper prints ADVP, against its own figure
        "pt_-1 + lf_-1": "VBD, other",
        "pt_1 + lf_1": "PP, other",
        "head": "wheel",
        "head + frame": "wheel, Attaching",
        "path": "NP↑VP↓VBD",
        "path_-1": "VBD",
        "path_1": "PP↑VP↓VBD",
        "target": "tied",
        "ppath": "NP↑VP↓VBD",
        "ppath + pos": "NP↑VP↓VBD, after",
        "ppath_-1 + pos_-1": "VBD, after",
        "ltype + ppath": "v, NP↑VP↓VBD",
        "ltype + path": "v, NP↑VP↓VBD",
        "ltype + path_-1": "v, VBD",
        "frame": "Attaching",
        "frame + c_-1": "Attaching, Target",
        "frame + c_-2 + c_-1": "Attaching, None, Target",
    }


def test_the_feature_values_of_table_3(trained_on_the_example):
    tagger, _, roles = trained_on_the_example
    table = tagger.classifier_.contributions(roles, 2)  # "to Pete 's cardboard box"
    pattern = "NP-ext, target, NP-obj, PP-other, PP-other"
    assert len(table) == 15
    assert dict(zip(table["feature"], table["value"], strict=True)) == {
        "lexunit": "tie.v",
        "target": "tied",
        "pt + pos + voice": "PP, after, active",
        "head": "to",
        "head + lexunit": "to, tie.v",
        "head + frame": "to, Attaching",
        "pt + lf": "PP, other",
        "pt_-1 + lf_-1": "NP, obj",
        "pt_1 + lf_1": "PP, other",
        "order + syn": f"2, {pattern}",
        "lexunit + order + syn": f"tie.v, 2, {pattern}",
        "pt + pos + voice + lexunit": "PP, after, active, tie.v",
        "frame + r_-1": "Attaching, Item",
        "frame + r_-2 + r_-1": "Attaching, Agent, Item",
        "frame + r_-3 + r_-2 + r_-1": "Attaching, ∅, Agent, Item",
    }
    # Each template that tells the elements apart has learned to favour the right role.
    assert (table.set_index("feature")["weight"].drop(["lexunit", "target"]) > 0).all()


def test_passive_proper_noun_and_partial_path():
    tree = "(S (NP (NNP Kim)) (VP (VBD said) (S (NP (PRP it)) (VP (VBD was) (VP (VBN tied))))))"
    frame = Frame(((16, 20),), "Attaching")
    (parse,) = parses([FrameSentence("Kim said it was tied", [frame], tree)], "spacy", 4, "")
    kim, _, it, *_ = describe(parse, frame, parse.segments(frame.target))
    assert (kim["head"], kim["ppath"], kim["voice"]) == ("proper-noun", "nopath", "passive")
    assert (it["lf"], it["ppath"]) == ("ext", "NP↑S↓VP↓VP↓VBN")


@pytest.mark.parametrize(
    "templates",
    [
        PaperTagger.role_templates,
        [("head",), ("r_-1",), ("r_-1", "pt", "r_-3"), ("r_-2", "lf_1", "head_-1")],
        [("pt",), ("r_-3", "head")],
    ],
)
def test_search_scores_a_sequence_as_training_does(templates):
    """The history tables must hold the very weights that the history features were given."""
    tagger = PaperTagger(parser="spacy", role_templates=templates).fit([PAPER_SENTENCE])
    _, (roles,) = tagger.training_items([PAPER_SENTENCE])
    ((path,),) = tagger.classifier_.search([roles])
    choices = tagger.classifier_.choices["Attaching"]
    for position, step in enumerate(path.steps):
        scores = {}
        for role in choices:
            labels = [*roles.labels[:position], role, *roles.labels[position + 1 :]]
            table = tagger.classifier_.contributions(roles._replace(labels=labels), position)
            scores[role] = math.exp(table["weight"].sum())
        wanted = scores[roles.labels[position]] / sum(scores.values())
        assert math.exp(step) == pytest.approx(wanted, rel=1e-4)


def test_n_best_and_the_threshold(paper_tagger):
    (sentence,) = srllib.questions(list(cooking(1, 1)), "A")
    readings = paper_tagger.n_best(sentence, sentence.frames[0], 5)
    best = paper_tagger.predict([sentence])[0].frames[0].elements
    assert [e.role for e in readings[0][1]] == [e.role for e in best]
    assert len({str(elements) for _, elements in readings}) == 5
    assert 0.9 < sum(chance for chance, _ in readings) <= 1
    strict = copy.copy(paper_tagger)
    strict.threshold = 0.9999
    assert len(strict.predict([sentence])[0].frames[0].elements) < len(best)


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({}, "reproduced"),
        ({"parser": "spacy"}, "reproduced (spaCy's parse)"),
        ({"trainer": "lbfgs", "threshold": 0.4}, "variant: L-BFGS, threshold 0.4"),
        ({"without": ["head"], "role_variance": 8}, "variant: role variance 8, no head"),
        ({"role_templates": ["pt"]}, "variant: other role templates"),
    ],
)
def test_only_the_papers_settings_are_called_reproduced(settings, name):
    paper = {"trainer": "gis", "threshold": 0.5, "parser": "charniak"}
    assert published.label(PaperTagger(**paper | settings)) == name


def test_with_every_group_left_out_the_frame_alone_decides():
    tagger = PaperTagger(without=list(FEATURE_GROUPS)).fit([PAPER_SENTENCE])
    assert tagger.identifier_.templates == tagger.classifier_.templates == [("frame",)]


def test_it_needs_the_frame(paper_tagger):
    with pytest.raises(SrllibError, match="--model full"):
        paper_tagger.predict([FrameSentence("She baked the cake .")])


def test_the_parser_survives_bad_sentences():
    pytest.importorskip("bllipparser", reason="Charniak's parser needs a compiler")
    trees = charniak_trees([["Dogs", "bark", "."], [], ["a"] * 500, ["Cats", "purr"]], 2, jobs=1)
    assert [bool(tree) for tree in trees] == [True, False, False, True]
    assert "(NP (NNS Dogs))" in trees[0]


def test_a_crash_costs_one_sentence():
    script = "print(flush=True)\nwhile (s := input()) != 'crash': print(s.upper(), flush=True)"
    answers = charniak_worker.ask((sys.executable, "-c", script), ["a", "crash", "b"])
    assert answers == [b"A", b"", b"B"]
