"""Spellings, capitals, languages, lines and long cells: text as people have it."""

import random

import pandas as pd
import pytest

import srllib
from srlextras.language import are_foreign
from srlextras.reading.plain import plain_text
from srlextras.reading.prose import split_sentences
from srllib.corpus.passage import Passage

PIPELINE = "en_core_web_sm"
NEGATIONS = [
    *(f"didn{mark}t" for mark in ["´", "`", "ʼ", "‘", "′", "â€™", "Ã¢â‚¬â„¢", "\x92", "\ufffd"]),
    *(
        f"didn{mark}t"
        for mark in ["&#39;", "&rsquo;", "&amp;#39;", "''", "\\'", "\\u2019", " ", "?"]
    ),
    *("DIDN'T", "DIDN’T", "DIDNT", "did'nt", "DID NOT", "did NOT", "did n\xadot", "did&nbsp;not"),
    *("did **not**", "did _not_", "did *NOT*", "**did not**", "did <b>not</b>", "did [b]not[/b]"),
    *('did <span class="x">not</span>', "did &lt;i&gt;not&lt;/i&gt;", "did [not](https://a.org/b)"),
]
FOREIGN = [
    "Die Stadt will die alte Schule nicht verkaufen.",
    "DIE STADT VERKAUFT DIE ALTE SCHULE",
    "Die Mieten steigen",
    "Die Vorbereitung auf die Hauptverhandlung war super.",
    "De man die daar woont is ziek.",
    "De politie arresteert twee bestuurders",
    "Le conseil n'a pas vendu la vieille école.",
    "La police arrête deux conducteurs",
    "El ayuntamiento no vendió la vieja escuela a un constructor.",
    "Il sindaco vende la scuola",
    "O prefeito vendeu a escola.",
    "Polisen grep två förare",
    "Rada sprzedała szkołę.",
    "Polisi menangkap dua sopir",
    "Мельник продал ферму.",
    "磨坊主把农场卖给了他的邻居。",
]
ENGLISH = [
    *("Police arrest two drivers", "Two die in fire", "Man dies", "MERKEL VISITS PARIS"),
    *("Le Pen Loses Appeal", "Van der Sar retires", "El Salvador adopts bitcoin", "i luv u"),
    *("Hans Müller sued Jürgen Schmidt.", "Jean-Luc Mélenchon met François Hollande."),
    *("Nigeria devalues naira", "Kinases phosphorylate tau", "She ordered a crème brûlée."),
]


@pytest.fixture(scope="module")
def tagger():
    return srllib.load_tagger()


def test_every_spelling_of_a_negation_keeps_it_and_the_users_offsets(tagger):
    texts = [f"The caf&eacute; {negation} sell the school." for negation in NEGATIONS]
    tagged = srllib.tag(texts, tagger)
    events = tagged.events()
    assert events["verb_status"].tolist() == ["denied"] * len(texts)
    for text, event, sentence in zip(texts, events.itertuples(), tagged, strict=True):
        assert text[event.verb_start : event.verb_end] == "sell"
        assert text[event.actor_start : event.actor_end] == event.actor == "The caf&eacute;"
        (frame,) = (frame for frame in sentence.frames if frame.name == "Commerce_sell")
        assert "the school" in [sentence.text[e.start : e.end] for e in frame.elements]


@pytest.mark.parametrize(
    "text",
    ["AT&T met R&D; 2 * 3 < 7 > 5", "a_b_c @_me", "Acme <ACM> won the cup", "“Café” 5′ Don T."],
)
def test_what_only_looks_like_markup_stays(text):
    assert plain_text(text).text == text


def test_any_mixture_of_markup_keeps_true_offsets():
    pieces = ["**", "_", "<b>", "</p>", "&amp;", "â€™", "Ã©", "\xad", "didn`t", " ", "\n", " QZ "]
    for seed in range(200):
        text = "".join(random.Random(seed).choices(pieces, k=20))
        plain = plain_text(text)
        assert len(plain.starts) == len(plain.ends) == len(plain.text)
        places = [plain.starts[at] for at, letter in enumerate(plain.text) if letter == "Q"]
        assert places == [at for at, letter in enumerate(text) if letter == "Q"]


@pytest.mark.parametrize("in_case", [str.upper, str.title])
def test_capitals_have_the_frames_of_lower_case(in_case, tagger):
    texts = [
        "Two thieves escaped from the prison and hid in a barn.",
        "The senator resigned after reporters discovered the payments.",
        "Firefighters rescued a family and put out the fire.",
    ]
    wanted, found = (srllib.tag(each, tagger).to_pandas() for each in (texts, map(in_case, texts)))
    columns = ["frame", "role", "start", "end"]
    assert len(wanted) > 10 and found[columns].equals(wanted[columns])


def test_other_languages_give_nothing_and_are_counted(tagger, caplog):
    mixed = "The council sold the school. Die Stadt will die alte Schule nicht verkaufen."
    tagged = srllib.tag([*FOREIGN, mixed], tagger)
    assert tagged.events()["verb"].tolist() == ["sell"]
    assert [s.text for s in tagged if s.frames] == ["The council sold the school."]
    assert f"{len(FOREIGN) + 1} sentence(s) are not English" in caplog.text


def test_short_english_is_english():
    assert [text for text in ENGLISH if are_foreign([text], PIPELINE) == [True]] == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("in_case", [str, str.upper, str.lower, str.title])
def test_a_headline_on_each_line_is_a_sentence(line_end, in_case):
    lines = ["Police arrest two drivers", "Merkel visits the U.S.", "Who pays?", "20 die in fire"]
    lines = list(map(in_case, [*lines, "Strike goes on", "Union rejects offer"]))
    for count in (2, 6, 1200):
        wanted = (lines * 200)[-count:]
        found = split_sentences([Passage(line_end.join(wanted))], PIPELINE)
        assert [sentence.text for sentence in found] == wanted


@pytest.mark.parametrize(
    "text",
    [
        "The miller met\nDana Wirth on Monday.",
        "The council sold the school to\nAcme Homes",
        "The council sold the old\nschool and bought\na farm",
        "THE COUNCIL SOLD THE OLD\nSCHOOL AND BOUGHT\nA FARM.",
    ],
)
def test_a_wrapped_sentence_stays_whole(text):
    assert [sentence.text for sentence in split_sentences([Passage(text)], PIPELINE)] == [text]


def test_output_grows_in_step_with_a_long_cell(cli, write, tmp_path):
    sizes = []
    for count in (50, 200):
        body = "The miller sold the farm. " * count
        path = write(f"id,text,copy\n7,{body},{body}\n8,She came and left.,x\n", f"{count}.csv")
        events, out = tmp_path / f"events{count}.csv", tmp_path / f"{count}.jsonl"
        assert cli("tag", path, "--events", events, "--out", out)[0] == 0
        sizes.append([events.stat().st_size, out.stat().st_size])
    assert all(large < 4.5 * small for small, large in zip(*sizes, strict=True))
    for table in (pd.read_csv(events), srllib.tag(path, frames=False).events()):
        assert table["text"].dropna().tolist() == [body, *["She came and left."] * 2]
        assert table["id"].notna().all() and len(table) == 202
