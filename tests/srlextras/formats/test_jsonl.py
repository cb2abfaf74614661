import json
import random
from types import SimpleNamespace

import pytest
from samples import cooking

from srlextras.formats import frame_files as files
from srlextras.jsonl import json_line
from srllib import FrameSentence, SrllibError, read_frames, write_frames

LINE = {
    "text": "Zoë tied\u2028it",
    "id": 12,
    "frames": [
        {
            "frame": "Attaching",
            "target": [[4, 8]],
            "note": None,
            "elements": [{"role": "Agent", "start": 0, "end": 3, "text": "Zoë", "by": ["me"]}],
        }
    ],
}
GOOD = json.dumps(LINE)


def test_what_is_written_is_read_back(tmp_path):
    sentences = list(cooking(3, 30))
    write_frames(sentences, tmp_path / "out.jsonl.gz")
    assert read_frames(tmp_path / "out.jsonl.gz") == sentences


def test_unknown_keys_are_kept_however_the_file_is_saved(write):
    (sentence,) = read_frames(write(f"\ufeff\r\n{json.dumps(LINE, ensure_ascii=False)}\t\r\n  "))
    (line,) = json_line(sentence).splitlines()
    assert json.loads(line) == LINE


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (GOOD[:-3], "broken JSON"),
        ("[" * 100_000, "broken JSON"),
        ("[1]", "must be an object"),
        ('{"sentence": "a"}', '"text" is missing'),
        (GOOD.replace("[4, 8]", "[4, 80]"), "outside the text"),
        (GOOD.replace("[[4, 8]]", "[4, 8]"), "not a target"),
        (GOOD.replace('"end": 3', '"end": 2'), "don't hold its text"),
        (GOOD.replace('"start": 0', '"start": true'), "must be a number"),
        ('{"text": "a b", "tree": "(S (X a) (X c))"}', "not in the text: 'c'"),
        ('{"text": "a b", "tree": "(S (X a) (X b)"}', "unclosed"),
        ('{"text": "\\ud83d"}', "surrogate"),
        (json.dumps({"text": "a " * 2001}), "past the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_placed_or_counted(bad, cause, write, caplog):
    path = write(f"{GOOD}\n{bad}\n{GOOD}\n")
    with pytest.raises(SrllibError, match=cause) as caught:
        read_frames(path)
    assert caught.value.line == 2
    assert len(read_frames(path, skip_bad=True)) == 2
    assert "Left out 1 bad" in caplog.text


def test_mutations_give_sentences_or_our_error(write):
    rng, refused = random.Random(0), 0
    for _ in range(300):
        pieces = GOOD.replace(",", " ,").replace("]", " ]").replace("}", " }").split(" ")
        pieces[rng.randrange(len(pieces))] = rng.choice(
            ["null", "[]", "{}", "-1", "1e999", '""', "NaN"]
        )
        try:
            json_line(*read_frames(write(" ".join(pieces), "a.jsonl")))
        except SrllibError:
            refused += 1
    assert 0 < refused < 300


def test_our_own_formats_load_no_plugin(write, monkeypatch):
    monkeypatch.setattr(
        files, "FRAME_FORMATS", SimpleNamespace(values=lambda: map(pytest.fail, "!"))
    )
    xml = (
        '<?xml version="1.0"?>\n<!-- <a> --><lexUnit><sentence><text>Go</text></sentence></lexUnit>'
    )
    for content, name in [(GOOD, "a.jsonl"), (GOOD, "no suffix"), (xml, "a.xml")]:
        assert len(read_frames(write(content, name))) == 1


def test_a_package_can_add_a_format(write, tmp_path, monkeypatch):
    quoted = SimpleNamespace(
        NAME="quotations",
        recognises=lambda lines: lines[0].startswith("> "),
        read=lambda path, encoding: [(1, lambda: FrameSentence(path.read_text(encoding)[2:]))],
    )
    monkeypatch.setattr(files, "FRAME_FORMATS", {"quoted": quoted})
    write("> Go", "in/a.quote")
    write(b"\x89PNG\0", "in/picture.png")
    assert [sentence.text for sentence in read_frames(tmp_path / "in")] == ["Go"]
    with pytest.raises(SrllibError, match=r"Give JSON Lines.* or quotations"):
        read_frames(write('<frame name="Motion"><lexUnit/></frame>'))
    write("> Go".encode("utf-16"), "in/b.tsv")
    with pytest.raises(SrllibError, match=r"b.tsv, line 1: this is not utf-8"):
        read_frames(tmp_path / "in")
