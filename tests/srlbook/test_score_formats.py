from samples import FIXTURES


def test_gold_frames_may_be_in_any_format(cli):
    gold, system = (FIXTURES / f"cases/frames/sesame-{side}.conll" for side in ("gold", "system"))
    words = cli("score", gold, system)[1].split()
    assert "exact span and role 100.00 75.00 85.71" in " ".join(words)
    assert "JSON Lines, with" in cli("score", FIXTURES / "cases/frames/salsa.xml", system)[2]
