"""`compare`: systems side by side on the same data, with paired intervals."""

import inspect
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import pandas as pd

from srllib.core import markup
from srllib.core.bootstrap import FEWEST_ROWS, Estimate, estimate
from srllib.core.errors import SrllibError, check_choice, log
from srllib.corpus.corpus import Corpus
from srllib.corpus.frames import FrameSentence
from srllib.corpus.splits import Split
from srllib.experiments.results import Results, Scores
from srllib.experiments.runs import Run, System, answer, named
from srllib.experiments.tasks import FrameTask, RoleTask, Task
from srllib.induction.analysis import mapped_roles
from srllib.tagging import outcomes
from srllib.tagging.tagger import Tagger


def compare(
    data: Corpus | Split | Sequence[FrameSentence] | Mapping[Any, Any],
    systems: Mapping[Any, Any] | Callable[[Any], Mapping[Any, Any]],
    *,
    seeds: Iterable[int] | None = None,
    train: Corpus | Mapping[Any, Corpus] | None = None,
    part: str | None = None,
    test: str | None = None,
    measure: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Any:
    """Run each system on a corpus, a split or gold sentences, or on several by name, and score it.

    A system is anything with `fit` and `predict`, a fitted model of srllib's, or answers from
    elsewhere. `systems` may be a function that gives them for each corpus. With `seeds`, a copy of
    each model runs with its `seed` set to each. With `train`, models learn from that corpus.
    On a split, `part` is "dev", `test` is "A" and `measure` is "exact span and role" by default.
    """
    how = measure, jobs, scheduler, [] if seeds is None else _checked(seeds)
    if not isinstance(data, Mapping) or not data:
        return Comparison.of(_task(data, train, part, test), _systems(systems, data), *how)
    results = Comparisons()
    for corpus, each in data.items():
        with named(corpus):
            # Answers from elsewhere are of one corpus, so they come by its name.
            listed = _systems(systems, each).items()
            own = {n: s.get(corpus) if isinstance(s, Mapping) else s for n, s in listed}
            learned = _chosen("corpus", corpus, train) if isinstance(train, Mapping) else train
            results[corpus] = Comparison.of(_task(each, learned, part, test), own, *how)
    return results


def _systems(systems: Any, data: Any) -> Mapping[Any, Any]:
    systems = systems(data) if inspect.isfunction(systems) else systems
    if not isinstance(systems, Mapping) or not systems:
        advice = 'Give a dictionary, such as {"paper": srllib.OrderingModel()}.'
        raise SrllibError("expected named systems", advice=advice)
    return systems


def _checked(seeds: Iterable[int]) -> list[int]:
    listed = list(seeds) if isinstance(seeds, Iterable) else []
    are_whole = all(isinstance(seed, Integral) for seed in listed)
    if not listed or not are_whole or len(set(listed)) < len(listed):
        advice = "Give different whole numbers, such as [0, 1, 2]."
        raise SrllibError("expected a list of seeds", value=seeds, advice=advice)
    return list(map(int, listed))


def _task(data: Any, train: Any, part: str | None, test: str | None) -> Task:
    asked: dict[str, Any] = {name: v for name, v in {"part": part, "test": test}.items() if v}
    if not isinstance(data, Corpus | Split | list | tuple):
        advice = "Give the result of read_corpus or FrameNet.split, or gold sentences."
        raise SrllibError("expected a corpus or a split", value=type(data).__name__, advice=advice)
    if isinstance(data, Corpus) and asked:
        advice = "Roles are induced and scored on the whole corpus: leave out part and test."
        raise SrllibError("a corpus has no parts and no tests", advice=advice)
    if train is not None and not (isinstance(data, Corpus) and isinstance(train, Corpus)):
        advice = "Give a corpus to learn from and one to score. A split has its own training part."
        raise SrllibError("train and the data must both be corpora", advice=advice)
    return RoleTask(data, train) if isinstance(data, Corpus) else FrameTask(data, **asked)


@dataclass(repr=False, eq=False)
class Comparison(Results):
    """What `compare` returns. Intervals are 95%, from resamples of the verbs or the sentences.

    With `seeds`, scores are means over them, and their spread widens the intervals. Answers,
    models and errors are those of the first seed, unless another is named.
    """

    task: Task
    measure: str
    seeds: list[int]
    _systems: dict[Any, System]
    _where: dict[str, Any]

    @classmethod
    def of(
        cls,
        task: Task,
        systems: Mapping[Any, Any],
        measure: str | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        seeds: Sequence[int] = (),
    ) -> "Comparison":
        measure = measure or task.measures[0]
        check_choice("measure", measure, task.measures)
        where: dict[str, Any] = {"jobs": jobs, "scheduler": scheduler}
        entered = {n: System.of(n, system, task, seeds, where) for n, system in systems.items()}
        answer(entered.values(), task, **where)
        result = cls(task, measure, list(seeds), entered, where)
        if task.has_gold and (units := len(result.counts(result.systems[0]))) < FEWEST_ROWS:
            title = getattr(task.data, "name", "The gold sentences")
            log.warning(f"{title}: {units} {task.unit}(s) are too few for an interval.")
        return result

    def under(self, **settings: Any) -> "Comparison":
        """The same comparison, with other settings in each model that has them.

        A model is fitted when it is first needed, and only once for the same settings.
        """
        for name in settings:
            known = (own for system in self._systems.values() for own in system.settings())
            check_choice("setting", name, dict.fromkeys(known))
        changed = {n: s.variant(settings, self.seeds) for n, s in self._systems.items()}
        return replace(self, _systems=changed)

    def only(self, *names: str) -> "Comparison":
        """The comparison of these systems alone."""
        return replace(self, _systems={n: _chosen("system", n, self._systems) for n in names})

    @property
    def systems(self) -> list[str]:
        return list(self._systems)

    @property
    def data(self) -> Any:
        return self.task.data

    @property
    def gold(self) -> Any:
        """The gold sentences of a comparison of frames."""
        if not isinstance(self.task, FrameTask):
            advice = "For roles, read the table that errors gives."
            raise SrllibError("only a comparison of frames has gold sentences", advice=advice)
        return self.task.gold

    def answers(self, name: str, seed: int | None = None) -> Any:
        """A system's table of roles, or its sentences."""
        return self._run(name, seed).answers

    def model(self, name: str, seed: int | None = None) -> Any:
        """A system's fitted model."""
        if (model := self._run(name, seed).model) is None:
            advice = "It is answers from elsewhere."
            raise SrllibError("this system has no model", value=name, advice=advice)
        return model

    def counts(self, name: str) -> pd.DataFrame:
        """What the scores add up: a row for each verb, or for each sentence."""
        return self._counts_by_seed(name, None)[0]

    def f1(self, name: str, measure: str | None = None) -> Estimate:
        """A system's F1, as (value, low, high)."""
        return self._estimate(measure, name)

    def gain(self, name: str, over: str, measure: str | None = None, score: str = "F1") -> Estimate:
        """One system's lead over another, with a paired interval. `score` is F1 or its side."""
        return self._estimate(measure, name, over, score=score)

    def table(self, over: str | None = None, measure: str | None = None) -> pd.DataFrame:
        """A row for each system: its scores, the interval of its F1, and its gain `over` another.

        Without gold roles there are no scores, and the rows describe the answers instead.
        """
        rows = [self._row(name, over, measure) for name in self.systems]
        return Scores(rows, pd.Index(self.systems, name="system", tupleize_cols=False))

    def errors(self, name: str) -> pd.DataFrame:
        """A row for each gold argument or element, with what the system made of it."""
        self.counts(name)  # which needs gold roles too, and says so
        if isinstance(self.task, RoleTask):
            return mapped_roles(self.data, self.answers(name))
        model = self._run(name, None).model
        reached = model.reachable(self.gold) if isinstance(model, Tagger) else None
        return outcomes.outcomes(self.gold, self.answers(name), reached)

    def examples(self, name: str, rows: pd.DataFrame, count: int = 5) -> markup.Html:
        """Gold and predicted frames, drawn for the shortest sentences among rows of `errors`."""
        return outcomes.examples(self.gold, self.answers(name), rows, count)

    def reliability(self, name: str, of: str = "elements") -> pd.DataFrame:
        """For each tenth of probability of "elements" or "frames", the share that was right."""
        return outcomes.reliability(self.gold, self.answers(name), of)

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(map(str, self.systems))}>"

    def _by_corpus(self) -> dict[Any, "Comparison"]:
        return {getattr(self.data, "name", "the gold sentences"): self}

    def _answered(self, name: str) -> System:
        system = _chosen("system", name, self._systems)
        answer([system], self.task, **self._where)
        return system

    def _run(self, name: str, seed: int | None) -> Run:
        runs, places = self._answered(name).runs, {each: n for n, each in enumerate(self.seeds)}
        return runs[0 if seed is None else _chosen("seed", seed, places) % len(runs)]

    def _counts_by_seed(self, name: str, measure: str | None) -> list[pd.DataFrame]:
        system, measure = self._answered(name), measure or self.measure
        # One count of frames serves all their measures.
        key = measure if isinstance(self.task, RoleTask) else None
        if key not in system.counts:
            system.counts[key] = [self.task.counts(run.answers, measure) for run in system.runs]
        return system.counts[key]

    def _estimate(self, measure: str | None, *names: str, score: str = "F1") -> Estimate:
        counts = [self._counts_by_seed(name, measure) for name in names]
        check_choice("score", score, list(self._scores(counts[0][0][:1], measure)))
        system, *rival = map(self._answered, names)
        if (key := (measure or self.measure, score, *rival)) not in system.estimates:
            system.estimates[key] = estimate(lambda x: self._scores(x, measure)[score], *counts)
        return system.estimates[key]

    def _scores(self, sums: pd.DataFrame, measure: str | None) -> pd.DataFrame:
        check_choice("measure", measure or self.measure, self.task.measures)
        scores = self.task.scores(sums, measure or self.measure)
        scores.columns = ["F1" if name == "f1" else name for name in scores]
        return scores

    def _row(self, name: str, over: str | None, measure: str | None) -> dict[str, float]:
        if not self.task.has_gold:
            return _description(self.data, self.answers(name))
        sums = pd.DataFrame([counts.sum() for counts in self._counts_by_seed(name, measure)])
        scores = self._scores(sums, measure)
        row = scores.drop(columns="F1").mean().to_dict()
        row["F1"], row["low"], row["high"] = self.f1(name, measure)
        if len(scores) > 1:
            row["sd"] = statistics.stdev(scores["F1"])
        elif self.seeds:  # one seed shows nothing of the spread
            row["sd"] = 0.0 if self.seeds[1:] else float("nan")
        if over is not None:
            row["gain"], row["gain_low"], row["gain_high"] = self.gain(name, over, measure)
        return row


class Comparisons(dict[Any, Comparison], Results):
    """What `compare` returns for several corpora: each one's comparison, by its name."""

    def table(self, over: str | None = None, measure: str | None = None) -> pd.DataFrame:
        """Each corpus's table, in one whose index is (corpus, system)."""
        tables = {corpus: result.table(over, measure) for corpus, result in self.items()}
        return Scores(pd.concat(tables, names=["corpus"]))

    def under(self, **settings: Any) -> "Comparisons":
        return Comparisons({corpus: result.under(**settings) for corpus, result in self.items()})

    def only(self, *names: str) -> "Comparisons":
        """These systems alone, on the corpora that have them all."""
        return Comparisons({c: r.only(*names) for c, r in self.items() if {*names} <= {*r.systems}})

    def _by_corpus(self) -> dict[Any, Comparison]:
        return self


def _chosen(what: str, name: object, known: Mapping[Any, Any]) -> Any:
    """An entry by its name, which need not be text."""
    if name in known:
        return known[name]
    by_text = {str(key): value for key, value in known.items()}
    check_choice(what, str(name), by_text)
    return by_text[str(name)]


def _description(corpus: Corpus, roles: pd.DataFrame) -> dict[str, float]:
    per_verb = roles["role"].groupby(corpus.arguments["lemma"]).nunique()
    chances = roles.get("probability", pd.Series([float("nan")]))
    return {"roles per verb": per_verb.mean(), "mean probability": 100 * chances.mean()}
