"""`srllib score`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from srlbook.commands.options import corpus_from
from srlextras.formats.roles import read_roles
from srllib.core.errors import SrllibError, log
from srllib.corpus.frames import FrameSentence, check_complete
from srllib.corpus.splits import Inventory
from srllib.experiments.comparison import Comparison
from srllib.experiments.tasks import FrameTask, RoleTask
from srllib.induction.scores import score_roles
from srllib.io.downloads import nltk_roots
from srllib.io.frames.files import read_frames, stream_frames
from srllib.io.frames.framenet import RELEASES, FrameNet
from srllib.tagging.frame_scoring import measures, senseval_extras, sentence_counts


def score(options: Namespace) -> None:
    files = [options.predicted, *filter(None, [options.against])]
    suffixes = {suffix for name in options.gold for suffix in Path(name.lower()).suffixes[-2:]}
    if not suffixes & {".jsonl", ".ndjson", ".json"}:
        figures, lines, result = _roles(options, files)
    elif len(options.gold) == 1:
        figures, lines, result = _frames(options, files)
    else:
        advice = "Give the gold .jsonl file and one system's. A second system follows --against."
        raise SrllibError("expected one gold file", value=options.gold[1], advice=advice)
    if result:
        printed = result.task.measures if isinstance(result.task, FrameTask) else [result.measure]
        gains = {measure: result.gain(files[0], files[1], measure) for measure in printed}
        figures["gain"] = {_key(measure): gain._asdict() for measure, gain in gains.items()}
        lines += [f"Gain in F1 over {options.against}, with its paired 95% interval:"]
        lines += [f"  {measure:<24}{gain:+.2f}" for measure, gain in gains.items()]
    print(json.dumps(figures) if options.json else "\n".join(lines))


# The figures, the same as lines of text, and the comparison if there are two systems.
Scored = tuple[dict[str, Any], list[str], Comparison | None]


def _roles(options: Namespace, files: list[str]) -> Scored:
    corpus = corpus_from(options, options.gold)
    systems = {f: read_roles(corpus, f, options.encoding, options.skip_bad) for f in files}
    scores = dict.fromkeys(["purity", "collocation", "f1"])
    if corpus.has_gold:
        scores |= score_roles(corpus, systems[files[0]]).to_dict()
    else:
        log.warning("The corpus has no gold roles, so there is nothing to score against.")
    sizes = {"predicates": len(corpus.predicates), "arguments": len(corpus)}
    lines = [f"{name:<12}{size:>9,}" for name, size in sizes.items()]
    lines += [f"{name:<12}{value:>9.2f}" for name, value in scores.items() if value is not None]
    return scores | sizes, lines, Comparison.of(RoleTask(corpus), systems) if files[1:] else None


def _frames(options: Namespace, files: list[str]) -> Scored:
    gold = list(stream_frames(options.gold[0], options.encoding, options.skip_bad, check_complete))
    systems = {
        f: read_frames(f, encoding=options.encoding, skip_bad=options.skip_bad) for f in files
    }
    inventory = _inventory(options.framenet, gold)
    try:
        counts = sentence_counts(gold, systems[files[0]], inventory).sum()
    except SrllibError as error:
        raise error.at(options.predicted) from None
    if not counts["gold_targets"]:
        advice = "Give the annotated file first."
        raise SrllibError("the gold file has no frame", file=options.gold[0], advice=advice)
    table, extras = measures(counts, inventory is not None), senseval_extras(counts)
    sizes = {name: int(counts[name]) for name in ("gold", "answers")}
    lines = [
        table.to_string(float_format="{:.2f}".format),
        "Senseval's overlap {overlap:.2f}, attempted {attempted:.2f}".format(**extras),
        "{gold:,} gold elements, {answers:,} answers".format(**sizes),
    ]
    figures = table.rename(_key).to_dict("index") | {"senseval": extras} | sizes
    task = FrameTask(gold, inventory=inventory)
    return figures, lines, Comparison.of(task, systems) if files[1:] else None


def _key(measure: str) -> str:
    return measure.lower().replace(" ", "_")


def _inventory(source: str | None, gold: list[FrameSentence]) -> Inventory | None:
    """FrameNet's, if it is at hand and has the gold frames. Scoring downloads nothing."""
    if source or any(any(root.glob(RELEASES["1.7"] + "*")) for root in nltk_roots()):
        inventory = FrameNet(source or "1.7").inventory
        if all(frame.name in inventory.roles for s in gold for frame in s.frames or []):
            return inventory
    log.warning("No weighted score: that needs FrameNet's word on which roles are core.")
    return None
