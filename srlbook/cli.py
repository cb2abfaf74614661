"""The `srllib` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import importlib
import io
import logging
import sys
from collections.abc import Sequence

from srlbook.commands import flags
from srllib import __version__
from srllib.core.errors import SrllibError
from srllib.core.streams import orderly_exit


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    # JSON Lines are UTF-8 in any locale, and Windows would add a CR to a CSV row's own.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    logging.basicConfig(format="srllib: %(message)s")
    module, function = options.handler.split(".")
    try:
        with orderly_exit():
            command = getattr(importlib.import_module(f"srlbook.commands.{module}"), function)
            return command(options) or 0
    except SrllibError as error:
        print(f"srllib: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("srllib: interrupted. What was cached is kept.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as in `srllib tag notes.txt | head`
        return 141


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="srllib", description="A research workbook for semantic role labelling."
    )
    parser.add_argument("--version", action="version", version=f"srllib {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for handler, summary in [
        ("studies.run", "run a study's notebooks, and write its reports"),
        ("studies.init", "copy the notebooks and parameter files into a folder"),
        ("induce.induce", "induce roles without supervision, and score them"),
        ("train.train", "train a frame tagger on FrameNet or on your own sentences"),
        ("tag.tag", "find frames and their elements"),
        ("score.score", "score predicted frames or roles against gold ones"),
        ("studies.compare", "list the figures in which two runs differ"),
    ]:
        name = handler.partition(".")[2]
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(handler=handler)
        getattr(flags, name)(command.add_argument)
    return parser
