"""The options that several commands share, and ways to hand options on."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Any

from typer import Context, Option

from srllib.core.errors import SrllibError


def flag(metavar: str, help: str, default: Any = None) -> Any:
    return Option(default, metavar=metavar, help=help)


def switch(name: str, help: str) -> Any:
    return Option(None, name, help=help)


# Each option's type and its declaration, by its name.
TEXT = {
    "text_column": (str, flag("NAME", "a table's column of texts (default: text)")),
    "split": (str, flag("sentences|lines|none", "how to cut text (default: find its sentences)")),
    "tokenized": (bool, switch("--tokenized", "spaces part the tokens already")),
}
FILES = {
    "encoding": (str, flag("NAME", "of the input", "utf-8")),
    "skip_bad": (bool, Option(False, "--skip-bad", help="leave out bad sentences, and count them")),
}
CORPUS = TEXT | FILES
CORPUS |= {
    "format": (str, flag("LAYOUT", "the layout, where the content leaves a doubt")),
    "columns": (str, flag("A,B,...", "another layout's, as ID,FORM,XPOS,HEAD,DEPREL,PRED,ARGS")),
    "language": (str, flag("NAME", "such as German or de (default: told from the words)")),
    "verb_tags": (str, flag("A,B,...", "how the tags of verbs begin")),
    "arguments": (str, flag("given|find", "default: those that the input marks, else find them")),
    "argument_rules": (str, flag("TABLE", "for finding arguments: ud, penn, any or a file")),
    "pipeline": (str, flag("NAME", "the spaCy pipeline that parses text, or its folder")),
    "reparse": (bool, switch("--reparse", "parse a treebank's text anew")),
}
TAGGER = {
    "threshold": (float, flag("P", "lower finds more elements, higher surer ones")),
    "pipeline": CORPUS["pipeline"],
    "encoder": (str, flag("NAME", "the full model's encoder, its folder, or none")),
}
FORCE = {"force": (bool, Option(False, "--force", help="replace outputs that exist already"))}
WORKERS = {
    "jobs": (int, flag("N", "the number of cores to use (default: all)")),
    "scheduler": (str, flag("ADDRESS", "a Dask cluster's scheduler")),
}


def sharing(options: dict[str, Any]) -> Callable[[Any], Any]:
    """Have typer give a command these options too, in its `**shared`."""

    def declare(command: Any) -> Any:
        *own, _ = signature(command).parameters.values()
        for name, (kind, option) in options.items():
            own.append(Parameter(name, Parameter.KEYWORD_ONLY, default=option, annotation=kind))
        command.__signature__ = Signature(own)
        return command

    return declare


def given(context: Context, *names: str) -> dict[str, Any]:
    """Those of these options that have a value."""
    return {name: value for name in names if (value := context.params.get(name)) is not None}


def refuse(context: Context, names: list[str], reason: str) -> None:
    """Stop at an option that would otherwise be ignored."""
    for name in given(context, *names):
        option = "--" + name.replace("_", "-")
        raise SrllibError(f"this option has no use {reason}", value=option, advice="Leave it out.")
