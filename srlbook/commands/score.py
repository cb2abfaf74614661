"""`srllib score`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context

import srllib
from srlbook.commands.options import (
    CORPUS,
    flag,
    given,
    sharing,
    switch,
)
from srllib.core.errors import SrllibError, log


@sharing(CORPUS)
def score(
    context: Context,
    gold: Annotated[list[str], Argument(help="a .jsonl file, or a corpus")],
    predicted: str = Argument(help="a .jsonl file, or a table of roles"),
    against: str | None = flag("FILE", "a second system: adds the gain over it, with its interval"),
    framenet: str | None = flag("DIR", "says which roles are core (default: 1.7, if installed)"),
    as_json: bool = switch("--json", "print the scores as JSON"),
    **shared: Any,
) -> None:
    """Score predicted frames or roles against gold ones."""
    from srlextras.formats.frame_files import read_frames, stream_frames
    from srlextras.formats.roles import read_roles
    from srllib.corpus.frames import check_complete
    from srllib.experiments.comparison import Comparison
    from srllib.experiments.tasks import FrameTask, RoleTask

    files = [predicted, against] if against else [predicted]
    encoding, skip_bad = shared["encoding"], shared["skip_bad"]
    suffixes = {suffix for name in gold for suffix in Path(name.lower()).suffixes[-2:]}
    has_frames = bool(suffixes & {".jsonl", ".ndjson", ".json"})
    if not has_frames:
        corpus = srllib.read_corpus(*gold, **given(context, *shared))
        systems: Any = {file: read_roles(corpus, file, encoding, skip_bad) for file in files}
        figures = role_scores(corpus, systems[predicted])
        lines = score_lines(figures)
    elif len(gold) == 1:
        sentences = list(stream_frames(gold[0], encoding, skip_bad, check_complete))
        if not any(sentence.frames for sentence in sentences):
            advice = "Give the annotated file first."
            raise SrllibError("the gold file has no frame", file=gold[0], advice=advice)
        systems = {file: read_frames(file, encoding=encoding, skip_bad=skip_bad) for file in files}
        inventory = _inventory(framenet, sentences)
        try:
            figures, lines = _frame_scores(sentences, systems[predicted], inventory)
        except SrllibError as error:
            raise error.at(predicted) from None
    else:
        advice = "Give the gold .jsonl file and one system's. A second system follows --against."
        raise SrllibError("expected one gold file", value=gold[1], advice=advice)
    if against:
        task = FrameTask(sentences, inventory=inventory) if has_frames else RoleTask(corpus)
        result = Comparison.of(task, systems)
        measures = task.measures if has_frames else [result.measure]
        gains = {measure: result.gain(predicted, against, measure) for measure in measures}
        figures["gain"] = {_key(measure): gain._asdict() for measure, gain in gains.items()}
        lines += [f"Gain in F1 over {against}, with its paired 95% interval:"]
        lines += [f"  {measure:<24}{gain:+.2f}" for measure, gain in gains.items()]
    print(json.dumps(figures) if as_json else "\n".join(lines))


def role_scores(corpus: Any, roles: Any) -> dict[str, Any]:
    sizes = {"predicates": len(corpus.predicates), "arguments": len(corpus)}
    if corpus.has_gold:
        return sizes | srllib.score_roles(corpus, roles).to_dict()
    log.warning("The corpus has no gold roles, so there is nothing to score against.")
    return sizes | dict.fromkeys(["purity", "collocation", "f1"])


def score_lines(figures: dict[str, Any]) -> list[str]:
    known = ((name, value) for name, value in figures.items() if value is not None)
    return [f"{name:<12}{v:>9,.{0 if isinstance(v, int) else 2}f}" for name, v in known]


def _frame_scores(gold: Any, answers: Any, inventory: Any) -> tuple[dict[str, Any], list[str]]:
    from srllib.tagging.frame_scoring import measures, senseval_extras, sentence_counts

    counts = sentence_counts(gold, answers, inventory).sum()
    table, extras = measures(counts, inventory is not None), senseval_extras(counts)
    sizes = {name: int(counts[name]) for name in ("gold", "answers")}
    lines = [
        table.to_string(float_format="{:.2f}".format),
        "Senseval's overlap {overlap:.2f}, attempted {attempted:.2f}".format(**extras),
        "{gold:,} gold elements, {answers:,} answers".format(**sizes),
    ]
    return table.rename(_key).to_dict("index") | {"senseval": extras} | sizes, lines


def _key(measure: str) -> str:
    return measure.lower().replace(" ", "_")


def _inventory(source: str | None, gold: list[Any]) -> Any:
    """FrameNet's, if it is at hand and has the gold frames. Scoring downloads nothing."""
    from srllib.io.downloads import nltk_roots
    from srllib.io.frames.framenet import RELEASES, FrameNet

    if source or any(any(root.glob(RELEASES["1.7"] + "*")) for root in nltk_roots()):
        inventory = FrameNet(source or "1.7").inventory
        if all(frame.name in inventory.roles for s in gold for frame in s.frames or []):
            return inventory
    log.warning("No weighted score: that needs FrameNet's word on which roles are core.")
    return None
