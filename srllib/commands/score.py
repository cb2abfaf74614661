"""`srllib score`."""

import json
from argparse import Namespace

from srllib.commands.induce import print_scores
from srllib.commands.options import corpus_from
from srllib.core.errors import SrllibError, log
from srllib.corpus.framenet.frames import FrameSentence
from srllib.corpus.framenet.inventory import Inventory
from srllib.corpus.framenet.jsonl import is_jsonl, read_frames
from srllib.corpus.framenet.release import RELEASES, FrameNet
from srllib.corpus.sources import nltk_roots
from srllib.induction.roles_file import read_roles
from srllib.tagging.frame_scoring import measures, senseval_extras, sentence_counts


def score(options: Namespace) -> None:
    kinds = set(map(is_jsonl, [*options.gold, options.predicted]))
    if kinds == {False}:
        corpus = corpus_from(options, options.gold)
        roles = read_roles(corpus, options.predicted, options.encoding, options.skip_bad)
        print_scores(corpus, roles, options.json)
    elif kinds == {True} and len(options.gold) == 1:
        _score_frames(options)
    else:
        advice = "Give two .jsonl files, or a corpus and a ROLES.tsv."
        raise SrllibError("these files are not a pair", value=options.predicted, advice=advice)


def _score_frames(options: Namespace) -> None:
    gold, predicted = (
        read_frames(path, encoding=options.encoding, skip_bad=options.skip_bad)
        for path in (*options.gold, options.predicted)
    )
    inventory = _inventory(options.framenet, gold)
    try:
        counts = sentence_counts(gold, predicted, inventory).sum()
    except SrllibError as error:
        raise error.at(options.predicted) from None
    if not counts["gold_targets"]:
        advice = "Give the annotated file first."
        raise SrllibError("the gold file has no frame", file=options.gold[0], advice=advice)
    table, extras = measures(counts, inventory is not None), senseval_extras(counts)
    sizes = {name: int(counts[name]) for name in ("gold", "answers")}
    if options.json:
        rows = table.rename(lambda name: name.replace(" ", "_")).to_dict("index")
        print(json.dumps(rows | {"senseval": extras} | sizes))
    else:
        print(table.to_string(float_format="{:.2f}".format))
        print("Senseval's overlap {overlap:.2f}, attempted {attempted:.2f}".format(**extras))
        print("{gold:,} gold elements, {answers:,} answers".format(**sizes))


def _inventory(source: str | None, gold: list[FrameSentence]) -> Inventory | None:
    """FrameNet's, if it is at hand and has the gold frames. Scoring downloads nothing."""
    if source or any(any(root.glob(RELEASES["1.7"] + "*")) for root in nltk_roots()):
        inventory = FrameNet(source or "1.7").inventory
        if all(frame.name in inventory.roles for s in gold for frame in s.frames or []):
            return inventory
    log.warning("No weighted score: that needs FrameNet's word on which roles are core.")
    return None
