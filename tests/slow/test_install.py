"""Installs of the last commit, outside the checkout and without a compiler."""

import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from srllib.io.downloads import nltk_package

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
GIT_URL = f"git+{ROOT.as_uri()}"
STUDY = "env/bin/srllib", "run", "study/params/quick.yaml"


@pytest.fixture
def run(tmp_path):
    """Run a command in a folder that has an empty environment, `env`."""
    base = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    base |= {"CC": "false", "CXX": "false", "SRLLIB_CACHE": tmp_path / "cache"}
    base["NLTK_DATA"] = nltk_package("corpora/treebank").parents[1]

    def run(*command, check=True, **variables):
        done = subprocess.run(
            command, cwd=tmp_path, env=base | variables, text=True, capture_output=True
        )
        assert not check or done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
        return done

    run(sys.executable, "-m", "venv", "env")
    return run


@pytest.fixture
def add_spacy_model(tmp_path):
    """Link this environment's model into `env`, since its download needs the internet."""
    import en_core_web_sm

    def add():
        packages = next(tmp_path.glob("env/lib/*/site-packages"))
        for folder in Path(en_core_web_sm.__file__).parents[1].glob("en_core_web_sm*"):
            (packages / folder.name).symlink_to(folder)

    return add


def test_a_plain_install_is_light_and_may_be_read_only(run, tmp_path):
    run("env/bin/pip", "install", "--no-compile", f"srllib @ {GIT_URL}")
    assert "spacy" not in run("env/bin/pip", "list").stdout
    # A file in a folder's place stops root too, which permissions don't.
    for module in tmp_path.glob("env/lib/*/site-packages/srl*/**/__init__.py"):
        module.with_name("__pycache__").touch()
    no_home = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], os.devnull)
    run("env/bin/srllib", "induce", ROOT / "srllib/corpus/example.txt", **no_home)
    assert not list(tmp_path.glob("env/**/*.nbi"))
    run("env/bin/srllib", "init", "study")
    assert 'pip install ".[workbook]"' in run(*STUDY, check=False).stderr


def test_a_git_url_runs_the_quick_study_with_a_pipeline_in_a_folder(run, tmp_path):
    import en_core_web_sm

    run("env/bin/pip", "install", f"srllib[workbook] @ {GIT_URL}")
    assert "bllipparser" not in run("env/bin/pip", "list").stdout
    run("env/bin/srllib", "init", "study")
    run(*STUDY, "--out", "out", "-p", "pipeline", en_core_web_sm.load().path)
    assert (tmp_path / "out/04_framenet_tagging.html").is_file()


def test_the_wheel_is_whole_and_runs_the_quick_study_twice_alike(run, add_spacy_model, tmp_path):
    run("git", "clone", ROOT, "source")
    run("env/bin/pip", "wheel", "--no-deps", "./source")
    wheel = next(tmp_path.glob("*.whl"))
    packages, carried = ("srllib", "srlextras", "srlbook"), ("benchmarks", "notebooks", "params")
    tracked = run("git", "-C", "source", "ls-files", *packages, *carried).stdout.split()
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert shipped == {f"srlbook/{name}" if name.startswith(carried) else name for name in tracked}

    run("env/bin/pip", "install", f"{wheel}[workbook]")
    run("env/bin/python", "-c", "import srlbook.benchmarks.inputs")
    run("env/bin/srllib", "init", "study")
    assert "python -m spacy download" in run(*STUDY, check=False).stderr
    add_spacy_model()
    for out in ("one", "two"):
        run(*STUDY, "--out", out, SRLLIB_CACHE=tmp_path / f"{out}.cache")
    assert (tmp_path / "one/04_framenet_tagging.html").is_file()
    run("env/bin/srllib", "compare", "one", "two", "--tolerance", "0")


def test_the_unit_tests_pass_at_the_lower_bounds(run, add_spacy_model, tmp_path):
    run("git", "clone", ROOT, "source")
    project = tomllib.loads((tmp_path / "source/pyproject.toml").read_text())["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    bounded = [wanted for group in groups for wanted in group if ">=" in wanted]
    lowest = [wanted.replace(">=", "==") for wanted in bounded]
    run("env/bin/pip", "install", "--editable", "./source[dev]", *lowest)
    add_spacy_model()
    path = f"{tmp_path / 'env/bin'}{os.pathsep}{os.environ['PATH']}"
    run("sh", "-c", "cd source && pytest -q", PATH=path)
