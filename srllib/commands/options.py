"""Turning command-line options into arguments."""

from argparse import Namespace
from typing import Any

from srllib.corpus.corpus import Corpus
from srllib.corpus.loading import read_corpus
from srllib.errors import SrllibError


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that the user gave."""
    return {name: value for name in names if (value := getattr(options, name, None)) is not None}


def refuse(options: Namespace, names: list[str], reason: str) -> None:
    """Stop at an option that would otherwise be ignored."""
    for name in given(options, *names):
        flag = "--" + name.replace("_", "-")
        raise SrllibError(f"this option has no use {reason}", value=flag, advice="Leave it out.")


def corpus_from(options: Namespace, sources: list[str]) -> Corpus:
    reading = given(options, "format", "encoding", "verb_tags", "skip_bad", "jobs")
    return read_corpus(*sources, **reading)
