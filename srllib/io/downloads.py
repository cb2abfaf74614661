"""Finding named data on this machine, or downloading it with a checksum."""

import os
import re
import sys
import tarfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

import pooch

from srllib.core.cache import cache_folder, checksum, content_checksum
from srllib.core.errors import SrllibError
from srllib.core.outputs import atomic, write_text
from srllib.core.parallel import progress
from srllib.io import ewt
from srllib.io.folders import LISTING, is_intact, members, unpacked

REGISTRY = Path(__file__).with_name("registry.txt")
UP_STEMS = {
    "up-en": "UP_English-EWT/en_ewt-up",
    "up-de": "UP_German/de-up",
    "up-es": "UP_Spanish-AnCora/es_ancora-up",
}
CORPUS_NAMES = ("wsj-sample", *UP_STEMS, "ewt-train", "ontonotes-wsj")

_COMMIT = "https://github.com/{}/archive/{}.tar.gz".format
PROPBANK = _COMMIT("propbank/propbank-release", "4abade0b53ce4a181e1d98b3518101c1a44d395a")
UD = _COMMIT("UniversalDependencies/UD_English-EWT", "15d613d8447b3478787d4c278730a1e48a945efb")
SKELETONS, EWT_SOURCES = "ontonotes/wsj-skeletons.tar.xz", "ewt/sources.tar.xz"
# The few files that we keep of a large repository: its address, and the folder that holds them.
EXCERPTS = {
    SKELETONS: {PROPBANK: "data/ontonotes/nw/wsj"},
    EWT_SOURCES: {UD: "not-to-release", PROPBANK: "data/google/ewt"},
}
_IS_KEPT = re.compile(r"(\.gold_skel|/sources/\w+/[^/]+\.conllu|/files\.train)$").search
# Of those files in the order of their names, since an archive's own bytes depend on who packed it.
CHECKSUMS = {
    SKELETONS: "cba2d401b06b2802aa997e7189949dcf143463835b469f596eb2d3b916ec3c50",
    EWT_SOURCES: "f0caf3fb47ad1b56a0ad91ba05366ec9d0a65956cf29e7004af0d99f53c57218",
}


def data_folder() -> Path:
    """Where downloads go, and where users put data by hand."""
    return Path(os.environ.get("SRLLIB_DATA") or cache_folder() / "data")


def present(names: Iterable[str]) -> list[str]:
    """The paths of those of these files that the data folder has."""
    return [f"{data_folder() / name}" for name in names if (data_folder() / name).exists()]


def named_corpus(name: str) -> list[Path]:
    """The files of one of `CORPUS_NAMES`."""
    if name == "wsj-sample":
        trees = sorted(nltk_package("corpora/treebank").glob("combined/*.mrg"))
        return [*trees, nltk_package("corpora/propbank") / "prop.txt"]
    if name == "ontonotes-wsj":
        return _excerpt(SKELETONS)
    if name == "ewt-train":
        sources, version = _excerpt(EWT_SOURCES), checksum([ewt.__file__]) + CHECKSUMS[EWT_SOURCES]
        if not (path := cache_folder() / name / version / "en_ewt-train.conllu").is_file():
            with write_text(path) as stream:
                stream.writelines(ewt.joined_lines(sources))
        return [path]
    return [fetch(f"UP-1.0/{UP_STEMS[name]}-{part}.conllu") for part in ("dev", "test")]


def nltk_roots() -> list[Path]:
    """The folders that may hold NLTK's data, in the order of the search."""
    named = map(Path, filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep)))
    usual = [Path(sys.prefix, "lib"), Path.home(), data_folder(), cache_folder()]
    return [*named, *(folder / "nltk_data" for folder in usual)]


def nltk_package(name: str) -> Path:
    """The unpacked folder of one of NLTK's packages, such as `corpora/treebank`."""
    folders = [root / name for root in nltk_roots()]
    for folder in filter(Path.is_dir, folders):
        # Only a folder that was unpacked here has a listing to be checked against.
        if not (folder / LISTING).exists() or is_intact(folder):
            return folder
    # NLTK's own downloader leaves some packages zipped.
    zips = filter(Path.is_file, (folder.with_suffix(".zip") for folder in folders))
    archive = next(zips, None) or fetch(f"nltk_data/{name}.zip")
    return unpacked(archive, folders[-1], inner=Path(name).name)


def fetch(name: str) -> Path:
    """A file of the registry, downloaded unless the data folder has it."""
    files, path = pooch.Pooch(data_folder(), base_url=""), data_folder() / name
    files.load_registry(REGISTRY)
    url, digest = files.get_url(name), files.registry[name]
    if not path.is_file():
        with _downloading(path, f"Get {url} some other way, and put it at {path}"):
            bar = os.environ.get("SRLLIB_PROGRESS") != "0"
            pooch.retrieve(url, digest, path.name, path.parent, progressbar=bar)
    # pooch would replace such a file, which may be the user's only copy of their changes.
    elif not pooch.hashes.hash_matches(path, digest):
        raise _changed(path)
    return path


def _excerpt(name: str) -> list[Path]:
    """The files of one of `EXCERPTS`, which are picked as the repositories stream by."""

    def checked(archive: Path) -> list[Path]:
        files = sorted(
            (f for f in members(archive) if _IS_KEPT(f.as_posix())), key=lambda f: f.name
        )
        return files if content_checksum(files) == CHECKSUMS[name] else []

    if not (archive := data_folder() / name).is_file():
        folders = " and ".join(f"{folder} of {url}" for url, folder in EXCERPTS[name].items())
        advice = f"Get the folder {folders} some other way, and pack it all as {archive}"
        with atomic(archive) as scratch, _downloading(archive, advice):
            with tarfile.open(scratch, "w:xz", preset=1) as kept:
                for url, folder in EXCERPTS[name].items():
                    _keep(url, folder, kept)
            if not checked(scratch):
                raise ValueError("the hash differs")
    if not (files := checked(archive)):
        raise _changed(archive)
    return files


def _keep(url: str, folder: str, kept: tarfile.TarFile) -> None:
    with urlopen(url, timeout=30) as reply, tarfile.open(None, "r|gz", reply) as repository:
        for member in progress(repository, f"Downloading {folder}", unit=" files"):
            if f"/{folder}/" in member.name and _IS_KEPT(member.name):
                kept.addfile(member, repository.extractfile(member))


@contextmanager
def _downloading(path: Path, advice: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, HTTPException, tarfile.TarError) as error:
        cause = "the checksum is wrong" if "hash" in str(error) else type(error).__name__
        raise SrllibError(f"cannot download {path.name} ({cause})", advice=advice) from None


def _changed(path: Path) -> SrllibError:
    advice = "Remove it to have it downloaded, or give its path in place of the name."
    return SrllibError("this file has the wrong checksum", file=path, advice=advice)
