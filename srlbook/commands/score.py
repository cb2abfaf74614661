"""`srllib score`."""

import json
from typing import Annotated, Any

from typer import Argument, Context

import srllib
from srlbook.commands.options import CORPUS, flag, given, sharing, switch
from srllib.core.errors import SrllibError, log
from srllib.core.streams import is_pipe, rereadable


@sharing(CORPUS)
def score(
    context: Context,
    gold: Annotated[list[str], Argument(help="annotated frames in any format, or a corpus")],
    predicted: str = Argument(help="frames, or a table of roles"),
    against: str | None = flag("FILE", "a second system: adds the gain over it, with its interval"),
    framenet: str | None = flag("DIR", "says which roles are core (default: 1.7, if installed)"),
    as_json: bool = switch("--json", "print the scores as JSON"),
    **shared: Any,
) -> None:
    """Score predicted frames or roles against gold ones."""
    from srlextras.formats.frame_files import has_frames, stream_frames
    from srlextras.formats.roles import has_roles, read_roles
    from srllib.corpus.frames import check_complete
    from srllib.experiments.comparison import Comparison
    from srllib.experiments.tasks import FrameTask, RoleTask

    files = {name: rereadable(name) for name in filter(None, [predicted, against])}
    sources = [rereadable(name) if is_pipe(name) else name for name in gold]
    encoding, skip_bad = shared["encoding"], shared["skip_bad"]
    # Frames can also be the gold of a table of roles.
    of_frames = not has_roles(files[predicted], encoding) and has_frames(sources[0], encoding)
    if not of_frames:
        corpus = srllib.read_corpus(*sources, **given(context, *shared))
        systems: Any = {
            n: read_roles(corpus, file, encoding, skip_bad) for n, file in files.items()
        }
        figures = role_scores(corpus, systems[predicted])
        lines = score_lines(figures)
    elif len(gold) == 1:
        sentences = list(stream_frames(sources[0], encoding, skip_bad, check_complete))
        if not any(sentence.frames for sentence in sentences):
            advice = "Give the annotated file first."
            raise SrllibError("the gold file has no frame", file=gold[0], advice=advice)
        systems = {n: list(stream_frames(file, encoding, skip_bad)) for n, file in files.items()}
        inventory = _inventory(framenet, sentences)
        try:
            figures, lines = _frame_scores(sentences, systems[predicted], inventory)
        except SrllibError as error:
            raise error.at(predicted) from None
    else:
        advice = "Give the gold file or folder and one system's. A second system follows --against."
        raise SrllibError("expected one gold file", value=gold[1], advice=advice)
    if against:
        task = FrameTask(sentences, inventory=inventory) if of_frames else RoleTask(corpus)
        result = Comparison.of(task, systems)
        measures = task.measures if of_frames else [result.measure]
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
