import shutil

import pytest
from samples import FIXTURES

from srlbook.cli import main
from srlextras.formats.senseval import senseval_lines
from srllib import SrllibError, read_frames, write_frames

CASES = FIXTURES / "cases/frames"
WANTED = [
    ("Selling", "sold", [("Seller", "She"), ("Goods", "the 🐑 farm")]),
    ("Locale", "farm", []),
]
XML = """<?xml version="1.0" encoding="UTF-8"?>
<fullTextAnnotation xmlns="http://framenet.icsi.berkeley.edu"><sentence ID="7">
<text>She sold the 🐑 farm</text><annotationSet status="UNANN"/>
<annotationSet frameName="Selling " luName="sell.v" status="MANUAL">
<layer rank="1" name="Target"><label name="Target" start="4" end="7"/></layer>
<layer rank="1" name="FE"><label name="Seller" start="0" end="2"/>
<label name="Goods" start="9" end="18"/><label name="Buyer" itype="INI"/></layer></annotationSet>
<annotationSet frameName="Locale" luName="farm.n" status="MANUAL"><layer name="Target">
<label name="Target" start="15" end="18"/><label name="Target" start="40" end="44"/></layer>
</annotationSet></sentence></fullTextAnnotation>
"""
SLOTS = """#FORMAT=WebAnno TSV 3.3
#T_SP=custom.Frame|ROLE_custom.Frame:roles_custom.FrameRolesLink|custom.Filler|name
#T_SP=custom.Filler|


#Text=She sold the 🐑 farm
2-1 30-33 She _ _ _ *
2-2 34-38 sold Seller;Goods 2-1;2-3[4] Selling _
2-3 39-42 the _ _ _ *[4]
2-4 43-45 🐑 _ _ _ *[4]
2-5 46-50 farm * * Locale *[4]
"""
ARCS = """#FORMAT=WebAnno TSV 3.2
#T_SP=custom.Span|label
#T_RL=custom.Arc|role|BT_custom.Span


#Text=She sold the 🐑 farm
1-1 0-3 She * Seller 1-2
1-2 4-8 sold Selling _ _
1-3 9-12 the Goods[1] * 1-2[0_1]
1-4 13-15 🐑 Goods[1] _ _
1-5 16-20 farm Goods[1]|Locale[2] _ _
"""


def tabbed(text):
    lines = text.splitlines(keepends=True)
    return "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in lines)


def block(target, unit, frame, roles):
    words = ["She", "sold", "the", "🐑", "farm"]
    return "".join(
        f"{i} {word} _ _ _ _ 0 _ _ _ _ _ {f'{unit} {frame}' if i == target else '_ _'} {role}\n"
        for i, (word, role) in enumerate(zip(words, roles.split(), strict=True), 1)
    )


COLUMNS = block(2, "sell.v", "Selling", "S-Seller O B-Goods I-Goods I-Goods") + "\n"
COLUMNS += block(5, "farm.n", "Locale", "O O O O O")
FILES = {"xml": XML, "slots": tabbed(SLOTS), "arcs": tabbed(ARCS), "columns": tabbed(COLUMNS)}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_every_format_gives_the_same_frames(name, mark, line_end, write, tmp_path):
    (sentence,) = read_frames(write((mark + FILES[name].replace("\n", line_end)).encode()))
    text = sentence.text
    assert [
        (f.name, text[slice(*f.target[0])], [(e.role, text[e.start : e.end]) for e in f.elements])
        for f in sentence.frames
    ] == WANTED
    write_frames([sentence], tmp_path / "again.jsonl")
    assert read_frames(tmp_path / "again.jsonl") == [sentence]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (XML[:-30], "not FrameNet XML"),
        (XML.replace('end="2"', 'end="200"'), "outside the text"),
        (FILES["slots"].replace("43-45", "43-44"), "expected a token"),
        (FILES["slots"].replace("2-1;", "2-2;"), "leads to no annotation"),
        (FILES["arcs"].replace("#T_RL", "#X"), "in which a slot or relation marks"),
        (FILES["columns"].replace("\n\n", "\n"), "expected token 6"),
        ('{"text": null}', '"text" is missing or null'),
        ((CASES / "no-frame-name.xml").read_bytes(), "line 4 has no frameName"),
        ((CASES / "sale.xmi").read_bytes(), "WebAnno TSV 3 .*export XMI"),
        ((CASES / "five-columns.tsv").read_bytes(), "no known format.* open-SESAME's 15 columns"),
        ("id,text\n1,She left.\n", "no known format.* Give JSON Lines"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_refused_with_its_cause(content, cause, write):
    with pytest.raises(SrllibError, match=cause):
        read_frames(write(content))


def frames_in(path):
    return [
        (
            frame.name,
            " ".join(s.text[start:end] for start, end in frame.target),
            {s.text[e.start : e.end]: e.role for e in frame.elements},
        )
        for s in read_frames(path)
        for frame in s.frames
    ]


SALE = ("Commerce_sell", "sold", {"Emil": "Seller", "bread": "Goods"})


@pytest.mark.parametrize(
    ("name", "frame", "note"),
    [
        ("sesame-bytes.conll", ("Departing", "left", {"Ann": "Theme"}), ""),
        ("webanno-any-slot.tsv", ("Departing", "left", {"Ann": "Theme"}), ""),
        ("reversed-arcs.tsv", ("Selling", "sold", {"She": "Seller", "it": "Goods"}), "direction"),
        ("cross-sentence.tsv", SALE, "1 link(s)"),
        ("project.zip", SALE, "project.zip/source/sale.txt"),
    ],
)
def test_files_as_other_tools_write_them(name, frame, note, caplog, empty_cache):
    assert frames_in(CASES / name) == [frame]
    assert note in caplog.text and bool(note) == bool(caplog.text)


def test_open_sesames_bytes_are_decoded(write):
    columns = FILES["columns"].replace("🐑", str("🐑".encode())).replace("She", 'b"I\'d"')
    assert read_frames(write(columns))[0].text == "I'd sold the 🐑 farm"


SPANS_AND_ARCS = "#T_SP=x.Span|label\n#T_RL=x.Arc|value|BT_x.Span"
TOKEN_ARCS = "#T_RL=x.Arc|sure|value|BT_x.type.Token"
ANY_SLOT = "#T_SP=x.Pred|ROLE_x.Pred:args_x.Link|uima.tcas.Annotation"


@pytest.mark.parametrize(
    ("layers", "cells", "frames"),
    [
        (TOKEN_ARCS, ["true A 1-2", "_ _ _", "true B 1-2"], [(None, "b", {"a": "A", "c": "B"})]),
        (
            f"#T_SP=x.Frame|name\n{TOKEN_ARCS}",
            ["_ true A 1-2", "F _ _ _", "_ _ _ _"],
            [("F", "b", {"a": "A"})],
        ),
        (
            f"#T_SP=x.Name|\n#T_SP=x.Thing|\n{ANY_SLOT}|name",
            ["*[2] _ _ _ _", "_ _ A;B\\_1 1-1[2];1-3[1] F", "_ *[1] _ _ _"],
            [("F", "b", {"a": "A", "c": "B_1"})],
        ),
        (ANY_SLOT, ["_[1]|A[2] *|1-1[1]", "_ _", "_ _"], [(None, "a", {"a": "A"})]),
        # An arc from the next sentence does not make its end a frame.
        (SPANS_AND_ARCS, ["A * 1-2", "F _ _", "B * 2-1"], [("F", "b", {"a": "A"})]),
        (SPANS_AND_ARCS, ["* _ _", "F A 1-1", "* _ _"], [("F", "b", {"a": "A"})]),
    ],
    ids=["tokens", "named tokens", "any type", "own type", "across", "one reversed"],
)
def test_the_links_of_webanno(layers, cells, frames, write):
    rows = [f"1-{n + 1} {2 * n}-{2 * n + 1} {'abc'[n]} {row} \n" for n, row in enumerate(cells)]
    content = f"#FORMAT=WebAnno TSV 3.3\n{layers}\n\n\n#Text=a b c\n{''.join(rows)}"
    assert frames_in(write(tabbed(content))) == frames


def test_a_span_that_runs_into_the_next_sentence_is_no_frame_there(write, caplog):
    more = "\n#Text=too\n2-1 21-24 too Goods[1] _ _\n"
    assert [name for name, *_ in frames_in(write(tabbed(ARCS + more)))] == ["Selling", "Locale"]
    assert "1 link(s) or span(s) cross" in caplog.text


def test_a_folder_is_read_whole_and_the_rest_is_named(write, tmp_path, caplog):
    shutil.copytree(CASES / "train-folder", tmp_path / "in")
    write('<?xml version="1.0"?>\n<lexUnit name="run.v" frame="Motion"/>', "in/lu/lu1.xml")
    assert len(read_frames(tmp_path / "in")) == 4 and not caplog.text
    write("Our notes.", "in/README")
    assert len(read_frames(tmp_path / "in")) == 4 and "README" in caplog.text


def test_a_projects_curated_version_goes_before_its_annotators(write, tmp_path, caplog):
    for name in [
        "annotation/a/kim",
        "annotation/b/kim",
        "annotation/b/lee",
        "annotation/b/INITIAL_CAS",
    ]:
        write(FILES["slots"], f"in/{name}.tsv")
    write(FILES["slots"].replace("Selling", "Curated"), "in/curation/a/CURATION_USER.tsv")
    write("#FORMAT=WebAnno TSV 3.3\n\n\n#Text=Hi\n1-1\t0-2\tHi\t\n", "in/annotation/c/kim.tsv")
    names = [sentence.frames[0].name for sentence in read_frames(tmp_path / "in")]
    assert names == ["Selling", "Selling", "Curated"]
    assert "Left out 3" in caplog.text and "(b): none is curated" in caplog.text


def test_a_model_does_not_replace_a_file_that_it_learns_from(cli, write, tmp_path):
    file = write(FILES["slots"], "in/more/a.txt")
    assert "overwrite an input" in cli("train", tmp_path / "in", "--save", file)[2]


def test_training_on_a_folder_of_every_format(tmp_path, capsys):
    for name, content in FILES.items():
        (tmp_path / f"{name}.tsv").write_text(content, "utf-8")
    options = ["--model", "full", "--encoder", "none", "--jobs", "1"]
    main(["train", str(tmp_path), *options, "--save", str(tmp_path / "model")])
    assert "2 frame(s)" in capsys.readouterr().out


def test_sensevals_lines_have_inclusive_ends(write):
    (sentence,) = read_frames(write(XML))
    assert next(senseval_lines(sentence, 1)) == "Selling.7 Seller (0,2) Goods (9,18)\n"
