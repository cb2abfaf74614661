import os
import subprocess
import sys
from pathlib import Path

import pytest

from srllib.corpus.sources import nltk_package

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]


def run(*command, cwd, check=True, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(command, cwd=cwd, env=environment, text=True, capture_output=True)
    assert not check or done.returncode == 0, done.stderr
    return done


def test_a_plain_install_from_git_is_light_and_names_its_extras(tmp_path):
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    run("env/bin/pip", "install", f"srllib @ git+{ROOT.as_uri()}", cwd=tmp_path)
    assert "spacy" not in run("env/bin/pip", "list", cwd=tmp_path).stdout
    run("env/bin/srllib", "init", "study", cwd=tmp_path)
    run("env/bin/srllib", "induce", ROOT / "srllib/corpus/example.txt", cwd=tmp_path)
    refused = run("env/bin/srllib", "run", "study/params/quick.yaml", cwd=tmp_path, check=False)
    assert 'pip install ".[workbook]"' in refused.stderr


def test_the_wheel_runs_the_quick_study_twice_alike(tmp_path):
    import en_core_web_sm

    run("git", "clone", ROOT, "source", cwd=tmp_path)
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    run("env/bin/pip", "wheel", "--no-deps", "./source", cwd=tmp_path)
    run("env/bin/pip", "install", f"{next(tmp_path.glob('*.whl'))}[workbook]", cwd=tmp_path)
    run("env/bin/srllib", "init", "study", cwd=tmp_path)
    study = "env/bin/srllib", "run", "study/params/quick.yaml"
    data = {"cwd": tmp_path, "NLTK_DATA": nltk_package("corpora/treebank").parents[1]}
    assert "python -m spacy download" in run(*study, check=False, **data).stderr
    pipeline = next(Path(en_core_web_sm.__file__).parent.glob("en_core_web_sm-*"))
    for out in ("one", "two"):
        cache = tmp_path / f"cache-{out}"
        run(*study, "--out", out, "-p", "pipeline", pipeline, SRLLIB_CACHE=cache, **data)
    assert len(list(tmp_path.glob("one/*.html"))) == 8
    run("env/bin/srllib", "compare", "one", "two", "--tolerance", "0", cwd=tmp_path)
