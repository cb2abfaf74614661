"""`srllib induce`."""

import json
import sys
from dataclasses import fields
from typing import Annotated, Any

from typer import Argument, Context

import srllib
from srlbook.commands.options import CORPUS, FORCE, WORKERS, flag, given, refuse, sharing, switch
from srlbook.commands.score import role_scores, score_lines
from srlbook.endings import outputs_together
from srlextras.output_checks import check_outputs, check_suffix
from srllib.core.errors import log
from srllib.core.plugins import INDUCERS
from srllib.core.streams import standard_stream

SETTINGS = ["features", "primary_roles", "roles", "prior", "prior_per", "iterations", "start"]
SETTINGS += ["seed", "vectors", "rules", "pins", "transfer"]


@sharing(CORPUS | WORKERS | FORCE)
def induce(
    context: Context,
    corpus: Annotated[list[str], Argument(help="treebanks, texts, folders, - or names like up-en")],
    model: str | None = flag("|".join(INDUCERS), "default: ordering; shared is best for a lexicon"),
    lexicon: str | None = flag("FILE", "write each verb's entry: a page (.html), or a table"),
    out: str | None = flag("FILE", "a row for each argument: .tsv, .csv, .xlsx, .parquet…"),
    write_back: str | None = flag("FILE", "write the input's columns, with the induced roles"),
    as_json: bool = switch("--json", "print the scores as JSON"),
    save: str | None = flag("FILE", "write the fitted model"),
    load: str | None = flag("FILE", "use a saved model, and fit nothing"),
    rename: str | None = flag("FILE", "a table of new names: role, name and, if you like, verb"),
    pins: str | None = flag("FILE", "rows of --out whose roles you have corrected"),
    rules: str | None = flag("TABLE", "the shared model's: auto, ud, penn, none or a file"),
    transfer: bool = switch("--transfer", "name roles as English labels teach (downloads 470 MB)"),
    features: str | None = flag("A,B,...", "deprel,pos (default), head, vector or another column"),
    primary_roles: int | None = flag("K", "default: 2"),
    roles: int | None = flag("N", "primary and secondary together (default: 21; shared: 25)"),
    prior: float | None = flag("A", "added to each expected count (default: 0.1)"),
    prior_per: str | None = flag("value|distribution", "what gets the prior (default: value)"),
    iterations: int | None = flag("N", "default: 50; shared: 20"),
    start: str | None = flag("baseline|random", "default: baseline"),
    seed: int | None = flag("S", "of a random start (default: 0)"),
    vectors: str | None = flag("FILE", "word2vec text or binary (default: an English sample)"),
    **shared: Any,
) -> None:
    """Induce roles without supervision, and score them."""
    from srlextras.formats.roles import write_roles
    from srlextras.formats.write_back import write_back as write_columns
    from srlextras.tables.writers import table_format
    from srllib.core.parallel import run_tasks

    force = shared.pop("force")
    inputs = [*corpus, load, vectors, rules, shared["argument_rules"], pins, rename]
    outputs = [path for path in (save, out, write_back, lexicon) if path]
    check_outputs(outputs, inputs, force)  # before a long parse, as far as can be known by then
    table_format(out or "-")
    for path in filter(None, [save, write_back]):
        check_suffix(path, ["xlsx"])
    inducer = _loaded(context, load, rename) if load else _new(context, model or "ordering")
    data = srllib.read_corpus(*corpus, **given(context, *shared))
    with outputs_together(outputs, [file.path for file in data.origin["files"]], force):
        if not load:
            fit, cluster = type(inducer).fit, shared["scheduler"]
            (inducer,) = run_tasks(fit, [inducer], (data,), scheduler=cluster)
        answers = inducer.predict(data)
        if save:
            inducer.save(save)
        if out:
            write_roles(data, answers, out)
        if write_back:
            write_columns(data, answers["role"], write_back)
        if lexicon:
            inducer.lexicon(data).save(lexicon)
    figures = role_scores(data, answers)
    lines = score_lines(figures)
    if data.missed is not None:
        figures["identification"] = srllib.score_arguments(data).to_dict()
        lines += ["Finding the arguments:", *score_lines(figures["identification"])]
    stream = sys.stderr if sys.stdout in map(standard_stream, outputs) else sys.stdout
    print(json.dumps(figures) if as_json else "\n".join(lines), file=stream)
    if not outputs and not data.has_gold:
        log.warning("To see the roles, add --lexicon verbs.html or --out roles.tsv.")


def _new(context: Context, name: str) -> Any:
    from srllib.induction.inducer import make_inducer

    settings = given(context, *SETTINGS, "rename")
    if "seed" not in (field.name for field in fields(INDUCERS[name])):
        settings.pop("seed", None)  # it draws nothing, so any seed gives its result
    return make_inducer(name, context.params["jobs"], **settings)


def _loaded(context: Context, path: str, rename: str | None) -> Any:
    unused = ["model", *SETTINGS] if rename else ["model", "save", *SETTINGS]
    refuse(context, unused, "with --load, which fits nothing")
    model = srllib.load_inducer(path)
    if hasattr(model, "jobs"):
        model.jobs = context.params["jobs"]
    rows = [*model.rename, *model.with_settings(rename=rename or ()).rename]
    latest = {(row["verb"], row["role"]): row for row in rows}
    return model.with_settings(rename=list(latest.values()))
