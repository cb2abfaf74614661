"""`srllib induce`."""

import json
from argparse import Namespace

import pandas as pd

from srllib.commands.options import corpus_from, given, refuse
from srllib.core.errors import log
from srllib.core.files import check_outputs
from srllib.core.parallel import run_tasks
from srllib.corpus.propbank.corpus import Corpus
from srllib.corpus.propbank.write_back import write_back
from srllib.induction.em import EmInducer
from srllib.induction.inducer import Inducer
from srllib.induction.models import load_inducer, make_inducer
from srllib.induction.roles_file import write_roles
from srllib.induction.scoring import score_roles

SETTINGS = ["features", "primary_roles", "roles", "prior", "iterations", "start", "seed"]
SETTINGS += ["vectors", "rules"]


def induce(options: Namespace) -> None:
    if options.load:
        refuse(options, ["model", "save", *SETTINGS], "with --load")
        model = load_inducer(options.load)
        if isinstance(model, EmInducer):
            model.jobs = options.jobs
    else:
        settings = given(options, *SETTINGS)
        if options.model in ("baseline", "split-merge"):
            settings.pop("seed", None)  # they draw nothing, so any seed gives their result
        model = make_inducer(options.model or "ordering", options.jobs, **settings)
    corpus = corpus_from(options, options.corpus)
    inputs = [file.path for file in corpus.origin["files"]]
    inputs += [options.load, options.vectors, options.rules]
    check_outputs([options.save, options.out, options.write_back], inputs)
    if not options.load:
        (model,) = run_tasks(_fit, [model], (corpus,), scheduler=options.scheduler)
    roles = model.predict(corpus)
    if options.save:
        model.save(options.save)
    if options.out:
        write_roles(corpus, roles, options.out)
    if options.write_back:
        write_back(corpus, roles["role"], options.write_back)
    print_scores(corpus, roles, options.json)


def print_scores(corpus: Corpus, roles: pd.DataFrame, as_json: bool) -> None:
    scores = dict.fromkeys(["purity", "collocation", "f1"])
    if corpus.has_gold:
        scores |= score_roles(corpus, roles).to_dict()
    else:
        log.warning("One label marks every argument, so there is nothing to score against.")
    sizes = {"predicates": len(corpus.predicates), "arguments": len(corpus)}
    if as_json:
        print(json.dumps(scores | sizes))
        return
    print(*(f"{name:<12}{size:>9,}" for name, size in sizes.items()), sep="\n")
    for name, score in scores.items():
        if score is not None:
            print(f"{name:<12}{score:>9.2f}")


def _fit(model: Inducer, corpus: Corpus) -> Inducer:
    return model.fit(corpus)
