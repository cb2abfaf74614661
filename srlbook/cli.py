"""The `srllib` command. Each subcommand imports what it needs, so that `--help` is quick."""

import io
import logging
import sys
from collections.abc import Sequence

import typer

from srlbook.commands.induce import induce
from srlbook.commands.score import score
from srlbook.commands.studies import compare, init, run
from srlbook.commands.taggers import tag, train
from srlbook.endings import orderly_exit
from srllib import __version__
from srllib.core.errors import SrllibError, log

app = typer.Typer(add_completion=False, rich_markup_mode=None)
for subcommand in (run, init, induce, train, tag, score, compare):
    app.command()(subcommand)


@app.callback(invoke_without_command=True)
def _alone(context: typer.Context, version: bool = typer.Option(False, "--version")) -> None:
    """A research workbook for semantic role labelling."""
    if version:
        print(f"srllib {__version__}")
        raise typer.Exit
    if not context.invoked_subcommand:
        context.fail("Missing command.")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    # JSON Lines are UTF-8 in any locale, and Windows would add a CR to a CSV row's own.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    logging.basicConfig(format="srllib: %(message)s")
    level = log.level
    log.setLevel(logging.INFO)  # a command prints the routine notes too
    command, words = typer.main.get_command(app), sys.argv[1:] if arguments is None else arguments
    try:
        with (
            orderly_exit(),
            command.make_context("srllib", [*words], help_option_names=["-h", "--help"]) as context,
        ):
            return command.invoke(context) or 0
    except typer.Exit as stop:
        return stop.exit_code
    except typer.TyperException as misuse:
        misuse.show()  # type: ignore[attr-defined]
        return 2
    except SrllibError as error:
        print(f"srllib: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("srllib: interrupted. What was cached is kept.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as in `srllib tag notes.txt | head`
        return 141
    finally:
        log.setLevel(level)
