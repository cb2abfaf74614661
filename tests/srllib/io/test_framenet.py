import pytest

from srllib import FrameNet, SrllibError

XMLNS = 'xmlns="http://framenet.icsi.berkeley.edu"'
FRAME = f'<frame {XMLNS} name="Baking"><FE name="Cook" coreType="Core"/></frame>'
UNIT = f"""<lexUnit {XMLNS} name="bake.v" frame="Baking"><sentence ID="7"><text>Zoë bakes</text>
<annotationSet status="UNANN"/>
<annotationSet status="MANUAL">
  <layer name="Target"><label name="Target" start="4" end="8"/></layer>
  <layer name="FE" rank="1"><label name="Cook" start="0" end="2"/><label name="Dish" itype="INI"/>
  </layer>
  <layer name="FE" rank="2"><label name="Other" start="0" end="2"/></layer>
</annotationSet></sentence></lexUnit>"""


def sets(sentences):
    return sum(len(sentence.frames) for sentence in sentences)


def test_offsets_ranks_and_null_instantiations(write, tmp_path, empty_cache):
    write(FRAME, "fn/frame/Baking.xml")
    write(UNIT, "fn/lu/lu1.xml")
    table = FrameNet(tmp_path / "fn").to_pandas()
    assert table[["role", "start", "end"]].to_numpy().tolist() == [["", 4, 9], ["Cook", 0, 3]]


@pytest.mark.parametrize(
    "content", [UNIT[:200], '<!DOCTYPE x [<!ENTITY e SYSTEM "other">]>' + UNIT]
)
def test_cut_files_and_entities_are_refused(content, write, tmp_path, empty_cache):
    write(FRAME, "fn/frame/Baking.xml")
    write(content, "fn/lu/lu1.xml")
    with pytest.raises(SrllibError, match=r"lu1.xml.*not FrameNet XML"):
        FrameNet(tmp_path / "fn")


@pytest.mark.parametrize(
    ("name", "dev", "test"), [("senseval", 4114, 8159), ("fulltext", 2272, 6462)]
)
def test_splits_have_the_known_sizes_and_no_leak(name, dev, test, framenet):
    split = framenet.split(name)
    assert (sets(split.dev), sets(split.test)) == (dev, test)
    trained = {sentence.text for sentence in split.train + split.exemplars}
    assert len(trained) > 20_000
    assert not trained & {sentence.text for sentence in split.dev + split.test}


def test_an_unknown_frame_gets_a_suggestion(framenet):
    with pytest.raises(SrllibError, match="'Attaching'"):
        framenet.split("senseval", ["Ataching"])
