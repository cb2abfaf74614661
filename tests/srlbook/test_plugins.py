"""A researcher's own package adds a model through an entry point."""

import json
import os
import subprocess
import sys

from samples import clauses, written

MODEL = """
from dataclasses import dataclass

import numpy as np
import pandas as pd

from srllib.induction.inducer import Inducer


@dataclass(eq=False)
class BySide(Inducer):
    kind = "by-side"
    roles: int = 2

    def fit(self, corpus):
        self.names_ = ["left", "right"][: self.roles]
        return self

    def _label(self, corpus):
        sides = (corpus.arguments["argument"] > corpus.arguments["predicate"]) % self.roles
        return pd.Categorical.from_codes(sides, self.names_), np.ones(len(corpus))

    def _parts(self):
        return {"names": self.names_}

    def _restore(self, parts):
        self.names_ = parts["names"]
"""
PROGRAM = """
import json
import srllib
from srlbook.cli import main

assert main(["induce", "corpus.txt", "--model", "by-side", "--save", "model", "--json"]) == 0
model = srllib.load_inducer("model")
roles = model.predict(srllib.read_corpus("corpus.txt"))["role"]
table = srllib.sweep({"corpus": "corpus.txt", "model": "by-side", "roles": [1, 2]}, jobs=1)
print(json.dumps([type(model).__module__, sorted(set(roles)), list(table["F1"])]))
"""


def test_an_outside_model_saves_loads_and_runs_by_its_name(write, tmp_path):
    write(MODEL, "site/outside.py")
    write("Metadata-Version: 2.1\nName: outside\nVersion: 1\n", "site/outside-1.dist-info/METADATA")
    points = "[srllib.plugins]\ninducer.by-side = outside:BySide\n"
    write(points, "site/outside-1.dist-info/entry_points.txt")
    write(written(list(clauses(0, 40)), "conll2009"))
    path = os.pathsep.join([str(tmp_path / "site"), *sys.path])
    printed = subprocess.check_output(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}
    )
    scores, (module, roles, (one_role, two_roles)) = map(json.loads, printed.splitlines())
    assert (module, roles) == ("outside", ["left", "right"])
    assert one_role < two_roles and abs(two_roles - scores["f1"]) < 1e-9
