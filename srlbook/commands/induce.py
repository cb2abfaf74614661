"""`srllib induce`."""

import json
import sys
from argparse import Namespace
from contextlib import redirect_stdout

import pandas as pd

from srlbook.commands.options import corpus_from, given, refuse
from srlextras.arguments.scores import score_arguments
from srlextras.formats.roles import write_roles
from srlextras.formats.write_back import write_back
from srllib.core.errors import log
from srllib.core.outputs import check_outputs, outputs_together
from srllib.core.parallel import run_tasks
from srllib.core.streams import standard_stream
from srllib.corpus.corpus import Corpus
from srllib.induction.corrections import rename_rows
from srllib.induction.em import EmInducer
from srllib.induction.inducer import Inducer, load_inducer, make_inducer
from srllib.induction.scores import score_roles

SETTINGS = ["features", "primary_roles", "roles", "prior", "iterations", "start", "seed"]
SETTINGS += ["vectors", "rules", "pins", "transfer"]
INPUTS = ["load", "vectors", "rules", "argument_rules", "pins", "rename"]
OUTPUTS = ["save", "out", "write_back", "lexicon"]


def induce(options: Namespace) -> None:
    inputs, outputs = (list(given(options, *names).values()) for names in (INPUTS, OUTPUTS))
    check_outputs(outputs, inputs)  # before a long parse, as far as can be known by then
    model = _loaded_model(options) if options.load else _new_model(options)
    corpus = corpus_from(options, options.corpus)
    with outputs_together(outputs, [*inputs, *(file.path for file in corpus.origin["files"])]):
        if not options.load:
            (model,) = run_tasks(_fit, [model], (corpus,), scheduler=options.scheduler)
        roles = model.predict(corpus)
        if options.save:
            model.save(options.save)
        if options.out:
            write_roles(corpus, roles, options.out)
        if options.write_back:
            write_back(corpus, roles["role"], options.write_back)
        if options.lexicon:
            model.lexicon(corpus).save(options.lexicon)
    is_output_taken = sys.stdout in map(standard_stream, outputs)
    with redirect_stdout(sys.stderr if is_output_taken else sys.stdout):
        _print_scores(corpus, roles, options.json)
    if not outputs and not corpus.has_gold:
        log.warning("To see the roles, add --lexicon verbs.html or --out roles.tsv.")


def _print_scores(corpus: Corpus, roles: pd.DataFrame, as_json: bool) -> None:
    scores = score_roles(corpus, roles).to_dict() if corpus.has_gold else {}
    if not scores:
        log.warning("The corpus has no gold roles, so there is nothing to score against.")
    sizes = {"predicates": len(corpus.predicates), "arguments": len(corpus)}
    found = {} if corpus.missed is None else score_arguments(corpus).to_dict()
    if as_json:
        figures = dict.fromkeys(["purity", "collocation", "f1"]) | scores | sizes
        print(json.dumps(figures | ({"identification": found} if found else {})))
        return
    lines = [f"{name:<12}{size:>9,}" for name, size in sizes.items()]
    lines += [f"{name:<12}{score:>9.2f}" for name, score in scores.items()]
    if found:
        lines.append("Finding the arguments:")
        lines += [f"{name:<12}{score:>9.2f}" for name, score in found.items()]
    print(*lines, sep="\n")


def _new_model(options: Namespace) -> Inducer:
    settings = given(options, *SETTINGS, "rename")
    if options.model in ("baseline", "split-merge"):
        settings.pop("seed", None)  # they draw nothing, so any seed gives their result
    return make_inducer(options.model or "ordering", options.jobs, **settings)


def _loaded_model(options: Namespace) -> Inducer:
    unused = ["model", *SETTINGS] if options.rename else ["model", "save", *SETTINGS]
    refuse(options, unused, "with --load, which fits nothing")
    model = load_inducer(options.load)
    if isinstance(model, EmInducer):
        model.jobs = options.jobs
    if not options.rename:
        return model
    rows = [*rename_rows(model.rename), *rename_rows(options.rename)]
    latest = {(row["verb"], row["role"]): row for row in rows}
    return model.with_settings(rename=list(latest.values()))


def _fit(model: Inducer, corpus: Corpus) -> Inducer:
    return model.fit(corpus)
