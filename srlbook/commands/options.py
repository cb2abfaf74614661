"""Turning command-line options into arguments."""

from argparse import Namespace
from typing import Any

from srllib.core.errors import SrllibError
from srllib.corpus.corpus import Corpus
from srllib.io.corpora import read_corpus


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that the user gave."""
    return {name: value for name in names if (value := getattr(options, name, None)) is not None}


def refuse(options: Namespace, names: list[str], reason: str) -> None:
    """Stop at an option that would otherwise be ignored."""
    for name in given(options, *names):
        flag = "--" + name.replace("_", "-")
        raise SrllibError(f"this option has no use {reason}", value=flag, advice="Leave it out.")


def corpus_from(options: Namespace, sources: list[str]) -> Corpus:
    reading = given(options, "format", "encoding", "verb_tags", "skip_bad", "jobs", "scheduler")
    reading |= given(options, "arguments", "argument_rules", "pipeline", "reparse")
    reading |= given(options, "text_column", "split", "tokenized")
    return read_corpus(*sources, **reading)
