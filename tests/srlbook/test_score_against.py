import json

import pytest
from samples import cooking

import srllib


def test_score_takes_a_second_system(wsj, cli, tmp_path):
    roles, dev = srllib.RelationBaseline().fit(wsj).predict(wsj), list(cooking(1, 25))
    roles.to_csv(tmp_path / "a.csv", index=False)
    roles.assign(role="one").to_csv(tmp_path / "b.csv", index=False)
    _, out, _ = cli(
        "score", "wsj-sample", tmp_path / "a.csv", "--against", tmp_path / "b.csv", "--json"
    )
    wanted = srllib.compare(wsj, {"a": roles, "b": roles.assign(role="one")}).gain("a", "b")
    assert json.loads(out)["gain"]["purity_and_collocation"] == pytest.approx(wanted._asdict())
    gold, asked = tmp_path / "gold.jsonl", tmp_path / "asked.jsonl"
    srllib.write_frames(dev, gold)
    srllib.write_frames(srllib.questions(dev, "B"), asked)
    assert "exact span and role     +100.00" in cli("score", gold, gold, "--against", asked)[1]
    status, _, error = cli("score", asked, asked)
    assert status == 2 and "'role'" in error
