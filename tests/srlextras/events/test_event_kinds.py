"""The shipped events model on text as people write it. The right answers are model-labelled."""

import csv

import pandas as pd
import pytest
from samples import FIXTURES

import srllib
from srlextras.texts import batches

CASES = FIXTURES / "cases/events"


@pytest.fixture(scope="module")
def tagger():
    return srllib.load_tagger()


def cases(name):
    return pd.read_csv(CASES / name, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)


def rows(text, tagger, columns, **options):
    return srllib.tag(text, tagger, **options).events()[columns].fillna("").to_numpy().tolist()


def beside_events(table, tagger):
    events = srllib.tag(table[["text"]], tagger).events(text=False)
    events = events.drop_duplicates(["document", "verb"]).fillna({"actor": "", "undergoer": ""})
    table = table.rename_axis("document").reset_index()
    return table.merge(events, "left", ["document", "verb"], suffixes=("", "_found"))


@pytest.mark.parametrize("name", ["status.tsv", "more-statuses.tsv"])
def test_statuses(name, tagger):
    both = beside_events(cases(name), tagger)
    assert both.query("verb_status != verb_status_found")["text"].tolist() == []


@pytest.mark.parametrize(("name", "most_wrong"), [("doubts.tsv", 5), ("control.tsv", 1)])
def test_doubts_future_times_and_prepositions(name, most_wrong, tagger):
    """The few that may be wrong are those that spaCy misreads. A bar in a status means either."""
    wrong = [
        row["text"]
        for row in beside_events(cases(name), tagger).to_dict("records")
        if row["verb_status_found"] not in row["verb_status"].split("|")
        or row.get("actor_found", row["actor"]) != row["actor"]
    ]
    assert len(wrong) <= most_wrong, wrong


def test_the_hard_kinds(tagger):
    def holds(word, phrase):
        return isinstance(phrase, str) and (word in phrase if word else not phrase)

    wrong = [
        row.text
        for row in beside_events(cases("hard.tsv"), tagger).itertuples()
        if not (holds(row.actor, row.actor_found) and holds(row.undergoer, row.undergoer_found))
        or row.negated != row.negated_found
    ]
    assert len(wrong) <= 2, wrong


@pytest.mark.parametrize(
    ("text", "column", "values"),
    [
        ("The senate refused to pass the bill.", "verb_governor", ["", "refuse"]),
        ("She said that it passed.", "verb_governor", ["", "say"]),
        ("The company, analysts say, hid its losses.", "verb_governor", ["", "say"]),
        ("They plan to buy and sell it.", "verb_governor", ["", "plan", "plan"]),
        ("The firm laid off ten workers.", "verb_particle", ["off"]),
        ("The Senate's new clerk met Dana Wirth.", "actor_head", ["clerk"]),
        ("The Senate's new clerk met Dana Wirth.", "undergoer_head", ["Dana Wirth"]),
        ("The Bank of England raised rates.", "actor_head", ["Bank of England"]),
        (
            "On Monday she drove to the clinic with a nurse.",
            "oblique",
            ["to the clinic; with a nurse"],
        ),
        ("Farmers and bankers blocked the road.", "actor_head", ["Farmers"]),
        ("Farmers and bankers blocked the road.", "actor_heads", ["Farmers; bankers"]),
        ("Farmers, millers and local bankers met.", "actor_heads", ["Farmers; millers; bankers"]),
        ("Both Dana Wirth and the mayor signed it.", "actor_heads", ["Dana Wirth; mayor"]),
        ("Farmers as well as bankers sued it.", "actor_heads", ["Farmers; bankers"]),
        ("Farmers from Kent and bankers sued it.", "actor_heads", ["Farmers; bankers"]),
        ("The owner of shops and farms sold it.", "actor_heads", ["owner"]),
        ("Health and safety officers closed it.", "actor_heads", ["officers"]),
        ("She sold the farm or the mill.", "undergoer_heads", ["farm; mill"]),
        ("The town is going to build a pool.", "verb", ["build"]),
        ("The town is not going to build a pool.", "negated", [True]),
        ("She said that he was going to leave.", "verb_governor", ["", "say"]),
        ("The farm was sold to his son by the miller.", "oblique", [""]),
        ("we lost the match lol #gutted 😭", "undergoer", ["the match"]),
        ("Does the old pump leak?", "verb", ["leak"]),
        ("Teachers Union Blocks Pay Deal", "verb", ["block"]),
        ("Quarterly Sales Report", "verb", []),
        ("The owner never married and left the house to a cousin.", "negated", [True, False]),
    ],
)
def test_a_column(text, column, values, tagger):
    assert rows(text, tagger, column) == values


def test_each_item_is_an_event_of_the_lead_ins_subject(tagger):
    found = rows(CASES / "bullets.txt", tagger, ["verb", "actor", "undergoer", "verb_status"])
    assert found[1:] == [
        ["repair", "The council", "the bridge", "intended"],
        ["close", "The council", "the quarry", "intended"],
        ["hire", "The council", "two wardens", "intended"],
    ]


@pytest.mark.parametrize("split", ["sentences", "lines"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"])
def test_a_list_holds_across_sentences_and_batches(split, line_end, tagger, monkeypatch):
    monkeypatch.setattr(batches, "SENTENCE_CHARACTERS", 0)
    lines = ["It rained.", "Drivers must not:", "1. Use a phone.", "2. Carry passengers."]
    text = line_end.join(lines)
    events = srllib.tag(text, tagger, split=split).events()[1:]
    assert events["verb"].tolist() == ["use", "carry"] and events["negated"].all()
    assert [text[e.actor_start : e.actor_end] for e in events.itertuples()] == ["Drivers"] * 2


def test_a_list_takes_no_subject_from_another_text_or_a_heading(tagger):
    items = "- repair the bridge\n- close the quarry"
    texts = ["The council must:", items, f"Tasks:\n{items}"]
    assert set(rows(texts, tagger, "actor")) == {""}


def test_texts_with_nothing_left_to_read(tagger):
    assert rows(["#gutted 😭", "lol", "-", "(a) (b)", "RT @anna:", ""], tagger, "verb") == []


def test_an_object_that_the_parser_hangs_on_a_particle(tagger):
    text = "If the union calls off the strike, the port will reopen on Friday."
    event = srllib.tag(text, tagger).events().iloc[0]
    assert (event["verb_particle"], event["undergoer"]) == ("off", "the strike")


@pytest.mark.parametrize(
    "text",
    [
        "The union accused the company of hiding its profits.",
        "Prosecutors accused him of stealing two cars.",
        "Police suspected the driver of taking the money.",
        "Critics accused the minister of lying to parliament.",
    ],
)
def test_an_accusation_is_no_deed(text):
    accusing, charge = srllib.tag(text).events().itertuples()
    assert (charge.verb_status, charge.verb_governor) == ("possible", accusing.verb)
