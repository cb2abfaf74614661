"""`compare`: systems side by side on the same data, with paired intervals."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import pandas as pd

from srllib.core import markup
from srllib.core.bootstrap import FEWEST_ROWS, Estimate, estimate
from srllib.core.errors import SrllibError, check_choice, log
from srllib.core.model import Model
from srllib.corpus.corpus import Corpus
from srllib.corpus.frames import FrameSentence
from srllib.corpus.splits import Split
from srllib.experiments.results import Results, Scores
from srllib.experiments.runs import Run, answered, named, seeded
from srllib.experiments.tasks import FrameTask, RoleTask, Task
from srllib.induction.analysis import mapped_roles
from srllib.tagging import outcomes
from srllib.tagging.tagger import Tagger


def compare(
    data: Corpus | Split | Sequence[FrameSentence] | Mapping[Any, Any],
    systems: Mapping[Any, Any],
    *,
    seeds: Iterable[int] | None = None,
    part: str | None = None,
    test: str | None = None,
    measure: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Any:
    """Run each system on a corpus, a split or gold sentences, or on several by name, and score it.

    A system is anything with `fit` and `predict`, a fitted model of srllib's, or answers from
    elsewhere. With `seeds`, a copy of each model runs with its `seed` set to each. On a split,
    `part` is "dev" unless it is "test", `test` is "A" and `measure` is "exact span and role".
    """
    if not isinstance(systems, Mapping) or not systems:
        advice = 'Give a dictionary, such as {"paper": srllib.OrderingModel()}.'
        raise SrllibError("expected named systems", advice=advice)
    listed = [] if seeds is None else _checked(seeds)
    if not isinstance(data, Mapping) or not data:
        return Comparison.of(_task(data, part, test), systems, measure, jobs, scheduler, listed)
    results = Comparisons()
    for corpus, each in data.items():
        with named(corpus):
            # Answers from elsewhere are of one corpus, so they come by its name.
            own = {n: s.get(corpus) if isinstance(s, Mapping) else s for n, s in systems.items()}
            task = _task(each, part, test)
            results[corpus] = Comparison.of(task, own, measure, jobs, scheduler, listed)
    return results


def _checked(seeds: Iterable[int]) -> list[int]:
    listed = list(seeds) if isinstance(seeds, Iterable) else []
    are_whole = all(isinstance(seed, Integral) for seed in listed)
    if not listed or not are_whole or len(set(listed)) < len(listed):
        advice = "Give different whole numbers, such as [0, 1, 2]."
        raise SrllibError("expected a list of seeds", value=seeds, advice=advice)
    return list(map(int, listed))


def _task(data: Any, part: str | None, test: str | None) -> Task:
    asked: dict[str, Any] = {name: v for name, v in {"part": part, "test": test}.items() if v}
    if not isinstance(data, Corpus | Split | list | tuple):
        advice = "Give the result of read_corpus or FrameNet.split, or gold sentences."
        raise SrllibError("expected a corpus or a split", value=type(data).__name__, advice=advice)
    if isinstance(data, Corpus) and asked:
        advice = "Roles are induced and scored on the whole corpus: leave out part and test."
        raise SrllibError("a corpus has no parts and no tests", advice=advice)
    return RoleTask(data) if isinstance(data, Corpus) else FrameTask(data, **asked)


@dataclass(repr=False, eq=False)
class Comparison(Results):
    """What `compare` returns. Intervals are 95%, from resamples of the verbs or the sentences.

    With `seeds`, scores are means over them, and their spread widens the intervals. Answers,
    models and errors are those of the first seed, unless another is named.
    """

    task: Task
    measure: str
    seeds: list[int]
    # A system has a run for every seed, or just one if no seed can change it.
    _runs: dict[Any, list[Run]]
    _counts: dict[Any, list[pd.DataFrame]] = field(default_factory=dict)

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
        where = {name: v for name, v in {"jobs": jobs, "scheduler": scheduler}.items() if v}
        runs, waiting = {name: list[Run]() for name in systems}, []
        for name, system in systems.items():
            with named(name):
                if isinstance(system, Model | type) and not isinstance(system, task.model_class):
                    advice = "Give an inducer for a corpus, or a tagger for a split, made with ()."
                    raise SrllibError("this is no model for this data", advice=advice)
                if isinstance(system, Model):
                    known = where.keys() & system.runtime_settings()
                    system = system.with_settings(**{key: where[key] for key in known})
                if all(callable(getattr(system, method, None)) for method in ("fit", "predict")):
                    waiting += [Run(name, model) for model in seeded(system, seeds, name)]
                else:
                    runs[name] = [Run(name, None, task.matched(system))]
        for run in answered(waiting, task, jobs, scheduler):
            runs[run.name].append(run)
        result = cls(task, measure, list(seeds), runs)
        if task.has_gold and (units := len(result.counts(result.systems[0]))) < FEWEST_ROWS:
            title = getattr(task.data, "name", "The gold sentences")
            log.warning(f"{title}: {units} {task.unit}(s) are too few for an interval.")
        return result

    @property
    def systems(self) -> list[str]:
        return list(self._runs)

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

    def _run(self, name: str, seed: int | None) -> Run:
        by_seed = _chosen("system", name, self._runs)
        places = {each: place for place, each in enumerate(self.seeds)}
        return by_seed[0 if seed is None else _chosen("seed", seed, places) % len(by_seed)]

    def _counts_by_seed(self, name: str, measure: str | None) -> list[pd.DataFrame]:
        measure = measure or self.measure
        # One count of frames serves all their measures.
        key = name, measure if isinstance(self.task, RoleTask) else None
        if key not in self._counts:
            runs = _chosen("system", name, self._runs)
            self._counts[key] = [self.task.counts(run.answers, measure) for run in runs]
        return self._counts[key]

    def _estimate(self, measure: str | None, *names: str, score: str = "F1") -> Estimate:
        counts = [self._counts_by_seed(name, measure) for name in names]
        check_choice("score", score, list(self._scores(counts[0][0][:1], measure)))
        return estimate(lambda sums: self._scores(sums, measure)[score], *counts)

    def _scores(self, sums: pd.DataFrame, measure: str | None) -> pd.DataFrame:
        check_choice("measure", measure or self.measure, self.task.measures)
        return self.task.scores(sums, measure or self.measure).rename(columns={"f1": "F1"})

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
