from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import samples

import srllib

pytest.register_assert_rewrite("inducer_promises", "tagger_promises", "storage_promises")


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SRLLIB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def shared_data(monkeypatch):
    """Public corpora that a clone does not include, from a folder beside it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the extra corpora in ../shared/data are absent")
    monkeypatch.setenv("SRLLIB_DATA", str(folder))
    return folder


@pytest.fixture
def write(tmp_path):
    """Write a file in the test's folder, and return its path."""

    def write(content, name="corpus.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def cli(capsys):
    """Run a command, and return (exit status, output, errors)."""
    from srlbook.cli import main  # the library's own tests run without it

    def cli(*arguments):
        status = main(list(map(str, arguments)))
        return (status, *capsys.readouterr())

    return cli


@pytest.fixture(scope="session")
def wsj():
    return srllib.read_corpus("wsj-sample")


@pytest.fixture(scope="session")
def framenet():
    return srllib.FrameNet()


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "small.conllu"
    path.write_text(samples.written(list(samples.clauses(0, 200)), "up-en"))
    return srllib.read_corpus(path)


@pytest.fixture(scope="session")
def tangled():
    """Frames of up to five arguments, many of which begin alike."""
    rng = np.random.default_rng(0)
    rows = []
    for sentence in range(24):
        verb = {"sentence": sentence, "lemma": rng.choice(["a", "b"])}
        verb["voice"] = rng.choice(["active", "passive"])
        for side in sorted(rng.choice(["left", "right"], rng.integers(1, 6))):
            looks = {"deprel": rng.choice(["nsubj", "obj", "obl"]), "pos": rng.choice(["N", "V"])}
            rows.append(verb | looks | {"side": side, "size": rng.choice([1, 2, np.nan])})
    return srllib.Corpus.from_pandas(pd.DataFrame(rows))


@pytest.fixture(scope="session")
def paper_tagger():
    return srllib.PaperTagger().fit(list(samples.cooking(0, 60)))


@pytest.fixture(scope="session")
def full_tagger():
    return srllib.FullTagger(encoder="none").fit(list(samples.cooking(0, 60)))


@pytest.fixture
def no_layout_plugins(monkeypatch):
    monkeypatch.setattr("srllib.io.layouts.detection.LAYOUTS", {})
