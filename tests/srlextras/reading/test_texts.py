"""Text as people hold it."""

import bz2
import csv
import gzip
import io
import json
import lzma
import random

import pandas as pd
import pytest
from samples import FIXTURES

import srllib
from srlextras.reading import prose
from srlextras.reading.texts import Texts
from srllib import SrllibError
from srllib.corpus.passage import Passage
from srllib.io.parsers import spacy_pipeline
from srllib.io.parsers.dependency_trees import parse

CASES = FIXTURES / "cases/text"
PIPELINE = "en_core_web_sm"
ROWS = [
    {"id": "007", "text": 'He said "no", and left.\r\nShe stayed; nobody came.'},
    {"id": "NA", "text": ""},
    {"id": "009", "text": '"Go home," they said.'},
]
SENTENCES = [
    (0, "007", 0, 'He said "no", and left.'),
    (0, "007", 25, "She stayed; nobody came."),
    (2, "009", 0, '"Go home," they said.'),
]


def sentences(source, **options):
    return prose.split_sentences(list(Texts([source], **options).passages()), PIPELINE)


def texts(source, **options):
    return [sentence.text for sentence in sentences(source, **options)]


def placed(source, **options):
    return [(s.document, s.columns["id"], s.start, s.text) for s in sentences(source, **options)]


def delimited(**dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows([["id", "text"], *(row.values() for row in ROWS)])
    return stream.getvalue()


TABLES = {
    "plain.csv": delimited(),
    "capitals.CSV": delimited(quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "excel.csv": "\ufeffsep=;\r\n" + delimited(delimiter=";") + ";\r\n;\r\n",
    "titled.csv": "Our news,\n,\n" + delimited(),
    "trailing.csv": delimited(lineterminator=",\n", quoting=csv.QUOTE_ALL),
    "spreadsheet.tsv": delimited(delimiter="\t"),
    "misnamed.txt": delimited(),
    "packed.csv.gz": gzip.compress(delimited().encode()),
    "quick.csv.bz2": bz2.compress(delimited().encode(), 1),
    "packed.tsv.xz": lzma.compress(delimited(delimiter="\t").encode()),
    "wide title.csv": "Source,The Courier\n\n" + delimited(),
    "dated.csv": "Exported,2024-01-01\n" + delimited(),
    "titled.txt": "Our news\n" + delimited(delimiter="|"),
    "table.parquet": pd.DataFrame(ROWS).to_parquet(),
    "indexed.data": pd.DataFrame(ROWS).set_index("id").to_parquet(),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_however_it_is_saved(name, write):
    assert placed(write(TABLES[name], name)) == SENTENCES


def test_json_lines_and_frames_as_tables(write):
    lines = "".join(json.dumps({"id": r["id"], "body": r["text"] or None}) + "\n" for r in ROWS)
    assert placed(write(lines, "a.txt"), text_column="body") == SENTENCES
    assert placed(pd.DataFrame(ROWS).replace("", None).set_index("id")) == SENTENCES


def test_one_column_may_hold_bare_commas(write):
    assert texts(write("text\nWell, he left.\n", "a.csv")) == ["Well, he left."]


def test_a_quotation_in_a_bare_tsv_swallows_no_row(write):
    rows = ['"We will find him.', 'He is near."']
    assert texts(write(f"id\ttext\n1\t{rows[0]}\n2\t{rows[1]}\n", "a.tsv")) == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,body\n1,She left.\n", "--text-column. The header has: id, body"),
        ("kind,body\ntext,She left.\n", "no such column"),
        ("kind,body\r\r\ntext,Gone\r\r\n", "no such column"),
        ('kind,body\nimage,"A\nB"\ntext,Gone\nimage,Here\n', "no such column"),
        ("kind,body\nimage,Here\n\ntext,She left.\nimage,Here\n", "no such column"),
        ("Our news\nid,body\n1,She left.\n", "The header has: id, body"),
        (",kind,body\n0,text,Gone\n", "header has: column_1, kind, body"),
        ("id,text\n1,She left.\n2,Well, he stayed.\n", "line 3: this row has 3 cell"),
        ('id,text\n1,"She left.\n2,He stayed.\n', "line 2: broken CSV"),
        ("id,id,text\n1,2,She left.\n", "two columns have one name: 'id'"),
        ("id,text\n", "no text"),
    ],
)
def test_a_doubtful_table_is_refused(content, message, write):
    with pytest.raises(SrllibError, match=message):
        sentences(write(content, "a.csv"))


@pytest.mark.parametrize(
    "row", [b"1,Well, no.", b'1,"Stop" she said.', b'1,"Stop.', b"1,Caf\xe9.", b"1,N\0.", b"1"]
)
def test_a_skipped_row_keeps_its_place(row, write, caplog):
    path = write(b'id,text\n%s\n2,She left.\n3,"He, too."\n' % row, "a.csv")
    assert placed(path, skip_bad=True) == [(1, "2", 0, "She left."), (2, "3", 0, "He, too.")]
    assert caplog.text.count("Left out 1") == 1


@pytest.mark.parametrize(
    ("good", "bad", "name"),
    [(b"id,text", b'2,"No', "a.csv"), (b'{"text": "Go"}', b"{", "a.jsonl"), (b"Go", b"\xe9", "a")],
)
def test_a_bad_last_row_is_met_before_the_first_is_given(good, bad, name, write):
    path = write((good + b"\n") * 5000 + bad, name)
    with pytest.raises(SrllibError, match=r"line 5001: .*--skip-bad"):
        next(Texts([path]).passages())


@pytest.mark.parametrize(
    ("name", "options", "rows", "note"),
    [
        ("header-line-break.csv", {}, 2, ""),
        ("semicolons.csv", {}, 1, ""),
        ("wide-title.csv", {}, 2, "the header is line 3"),
        ("level1.csv.bz2", {}, 1, ""),
        ("export.txt", {"text_column": "full text"}, 2, ""),
        ("missing-key.jsonl", {"text_column": "body"}, 1, "1 row(s) have no text in 'body'"),
        ("late-cp1252.csv", {"skip_bad": True}, 61, "1 like"),
        ("stray-quote.csv", {"skip_bad": True}, 2, "line 3: broken CSV"),
    ],
)
def test_tables_as_other_tools_write_them(name, options, rows, note, caplog):
    assert len(texts(CASES.with_name("tables") / name, **options)) == rows
    assert note in caplog.text and bool(note) == bool(caplog.text)


@pytest.mark.parametrize(
    ("name", "columns"),
    [("export.txt", "Tweet ID, Created"), ("cell-named-text.csv", "column_1, kind, body")],
)
def test_a_table_with_no_column_of_texts_lists_its_own(name, columns):
    with pytest.raises(SrllibError, match=f"--text-column. The header has: {columns}"):
        texts(CASES.with_name("tables") / name)


@pytest.mark.parametrize(
    "suffix", ["html", "xml", "rtf", "docx", "XLS", "pdf", "tex", "srt", "zip"]
)
def test_other_formats_are_refused_by_name(suffix, write):
    with pytest.raises(SrllibError, match=f"no text from .{suffix.lower()} files"):
        sentences(write("She left.", f"notes.{suffix}"))


@pytest.mark.parametrize(
    "content",
    [
        "<!DOCTYPE html>\n<html><p>She left.</p></html>",
        '<?xml version="1.0"?><TEI/>',
        r"{\rtf1\ansi She left.}",
        "%PDF-1.7\n",
        b"PK\x03\x04\x14\0\0\0word/document.xml",
        b"\xd0\xcf\x11\xe0\xa1\xb1",
        '{\n"text": "She left."}',
        "( (S (NP (PRP She)) (VP (VBD left))))",
        "She PRP (S(NP*) - (A0*)\nleft VBD (VP*)) leave (V*)\n",
        "id,text\n1,Well, she left.\n",
        "1\tShe left.\n2\tHe came.\n",
    ],
)
def test_other_formats_are_not_taken_for_prose(content, write):
    with pytest.raises(SrllibError, match=r"neither prose|not utf-8|3 cells|no such col|no Excel"):
        sentences(write(content, "notes.txt"))


@pytest.mark.parametrize(
    "text",
    [
        "Yes, she left\nWell, he stayed\nNo, they came",
        "\tShe left\n\tHe stayed\n\tThey came",
        "“Go,” she said\n“No,” he said\n“Do,” they said",
        "Some 1,000 left\nSome 2,000 stayed\nSome 3,000 came",
        "[1] She left",
        "(AP) She left",
        "<3 She left",
    ],
)
def test_prose_that_looks_like_something_else(text, write):
    assert texts(write(text, "a.txt"), split="lines") == list(map(str.strip, text.splitlines()))


def test_json_lines_under_another_name(write):
    (sentence,) = sentences(write('{"text": "She left. He came.", "id": 3}\n', "a.txt"))
    assert (sentence.text, sentence.columns["id"]) == ("She left. He came.", 3)


def test_a_skipped_line_of_json_keeps_its_place(write):
    path = write(b'{"text": "\xe9"}\n{"text": "a"}\n{\n{"text": 1234}\n{"text": "c"}\n', "a.jsonl")
    assert [sentence.document for sentence in sentences(path, skip_bad=True)] == [1, 4]


@pytest.mark.parametrize("name", ["a.conll", "a.txt", "a.conllu", "a.jsonl"])
def test_an_empty_file_has_no_text(name, write):
    with pytest.raises(SrllibError, match="the file has no text"):
        sentences(write("\n", name))


def test_conllu_gives_its_text_and_tokens(write):
    rows = ["1-2\tdon't", "1\tdo", "2\tn't", "2.1\tyou", "3\tgo", "4\t!"]
    block = "".join(row + "\t_" * 8 + "\n" for row in rows)
    path = write(f"# sent_id = 07\n# text = don't  go!\n{block}\n{block}", "a.txt")
    stated, joined = sentences(path)
    assert (stated.columns["sent_id"], stated.tokens) == ("07", [(0, 2), (2, 5), (7, 9), (9, 10)])
    assert (joined.document, joined.text) == (1, "don't go !")


def test_a_folder(write, tmp_path):
    write("She left.", "in/b/one.txt")
    write("file,text\nmine,He came.\n", "in/a.csv")
    write(b"\0", "in/.DS_Store")
    table, text = sentences(tmp_path / "in")
    assert table.columns == {"input_file": "a.csv", "file": "mine", "text": "He came."}
    assert (text.document, text.columns) == (1, {"input_file": "b/one.txt"})


def test_a_picture_in_a_folder_is_skipped_whole(write, tmp_path):
    write("She left.", "in/a.txt")
    write(b"\x89PNG\r\n\x1a\n\0\0IHDR\xff\nword\n\0IEND", "in/b.png")
    assert texts(tmp_path / "in", skip_bad=True) == ["She left."]


def test_tokenised_text(write):
    first, second = sentences(
        write("He ca n't see the U.S.-made car\nShe left .\n"), tokenized=True
    )
    assert [first.text[a:b] for a, b in first.tokens] == first.text.split()
    assert (second.start, second.tokens) == (32, [(0, 3), (4, 8), (9, 10)])


@pytest.mark.parametrize(
    "expected",
    [
        ["The driver left the town.", '"We will find him," police said.', "“He ran,” Kim added."],
        ['She said: "It is over."', '"Why?" he asked.', "Nobody knew."],
        ["They were sold by Acme Corp. last week to Prof. Weber.", "Sgt. Lee saw it."],
        ["It cost $3.50 (at most).", "'Too much,' he said."],
    ],
)
def test_sentences_end_in_the_same_places_however_the_lines_wrap(expected):
    random.seed(0)
    for share in (0, 0.3, 1):
        text = "".join(
            "\n" if c == " " and random.random() < share else c for c in " ".join(expected)
        )
        assert [" ".join(sentence.split()) for sentence in texts([text])] == expected


def test_paragraphs_lose_nothing(monkeypatch):
    monkeypatch.setattr(prose, "WINDOW", 40)
    choices = ["She walked. ", "Wé ", "\n", "\r\n", "\n \n", "x" * 50, " " * 90, "\r"]
    for seed in range(200):
        text = "".join(random.Random(seed).choices(choices, k=40))
        found = list(prose.paragraphs(text.splitlines(keepends=True)))
        assert all(f"{text}\n".startswith(part, at) and len(part) <= 40 for at, part in found)
        assert "".join("".join(part for _, part in found).split()) == "".join(text.split())
    passages = Texts([["She baked the cake.\nHe came.\n\n \n" * 50]]).passages()
    expected = [(32 * n, "She baked the cake.\nHe came.") for n in range(50)]
    assert [(passage.start, passage.text) for passage in passages] == expected


@pytest.mark.parametrize(("name", "count"), [("quotes", 3), ("wrapped", 1), ("clauses", 7)])
def test_the_sentences_of_the_cases(name, count):
    assert len(sentences(CASES / f"{name}.txt")) == count


def test_a_null_text_is_counted_and_is_no_error(write, caplog):
    assert texts(CASES / "null-text.jsonl") == ["She sold the farm.", ""]
    assert texts(write('[{"text": null}, {"text": "Go."}, {"id": 1}]', "a.json")) == ["Go."]
    assert "1 row(s) have no text" in caplog.text and "2 row(s) have no text" in caplog.text
    assert [s.text for s in sentences([None, "Go.", float("nan")])] == ["Go."]


def test_a_line_too_long_for_a_sentence_is_refused(write):
    with pytest.raises(SrllibError, match="line 2: past the limit"):
        sentences(write("Fine\n" + "word " * 3000), split="lines")


def test_a_pipeline_is_kept_until_it_has_met_many_new_words(monkeypatch):
    monkeypatch.setattr(spacy_pipeline, "MOST_NEW_WORDS", 50)
    spacy_pipeline._loaded.cache_clear()

    def after(text):
        parse([Passage(text)], "en_core_web_sm")
        return spacy_pipeline.pipeline("en_core_web_sm")

    assert after("Blorps gleep.") is after("Snarks boojum.")
    assert "zib7" not in after(" ".join(f"zib{n}" for n in range(60))).vocab


def test_markup_is_no_part_of_a_corpus(write):
    corpus = srllib.read_corpus(write("<p></p>\n\n<p>Ann <b>sold</b> the farm.</p>"))
    assert corpus.arguments[["lemma", "word"]].to_numpy().tolist() == [
        ["sell", "Ann"],
        ["sell", "farm"],
    ]
