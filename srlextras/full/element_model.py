"""The full tagger's last stage: given a target and its frame, which spans fill which roles."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from srlextras.full.atoms import Atoms, Target, Text, span_atoms
from srlextras.full.dependency_spans import candidate_spans, span_codes
from srlextras.full.plain_text import Found, tidied
from srlextras.full.spans.groups import Groups, joined, make_groups
from srlextras.full.spans.labellings import choose, marginals
from srlextras.full.spans.model import CERTAIN, SpanModel, Training, key_table, table_bits
from srlextras.full.templates import PRUNING, ROLE_SLOTS, ROLES
from srllib.core.archive import Parts
from srllib.core.parallel import batched_by_cost, run_tasks
from srllib.corpus.frames import Span
from srllib.corpus.splits import Inventory

# The instances in hand at once have about this many tokens in their sentences, all told.
TOKENS_AT_ONCE = 30_000
KEPT_SPANS = 16
LEAST_CHANCE = 0.002
PRUNER_EXEMPLARS = 30_000
# A gold span that pruning lost is put back with this offset: it teaches its role, and no more.
RESTORED = 4.0
REPEAT_PENALTY = 2.0
RELATIONS = ("Inheritance", "Perspective_on", "Using", "Subframe", "Causative_of", "Inchoative_of")
MOST_RELATIVES = 3
# How many of ROLE_SLOTS each kind of key reads.
SLOTS_READ = {"any": 7, "coreness": 7, "source": 0, "name": 7, "role": 2}
PRUNER_TRAINING = Training(rate=0.1, damping=2.0, passes=2)
ROLE_TRAINING = Training(rate=0.022, dense_rate=1.6e-6, damping=0.5, dropout=0.4)


class Instance(NamedTuple):
    """A target in a frame. `spans` holds (first token, end token, role) where they are known."""

    target: Target
    frame: str
    spans: Sequence[tuple[int, int, str | None]] = ()
    is_exemplar: bool = False
    # The target's tokens outside the piece that holds its head.
    parted: Sequence[int] = ()


@dataclass
class ElementModel:
    """A pruner keeps the likeliest few candidate spans, and a richer model labels them.

    Role number r is label 2r in full text, and label 2r + 1 in an exemplar.
    """

    inventory: Inventory
    pruner: SpanModel
    labeller: SpanModel

    def __post_init__(self) -> None:
        self._frames = {frame: i for i, frame in enumerate(self.inventory.roles)}
        self._roles = {frame: list(roles) for frame, roles in self.inventory.roles.items()}
        self._first_role = np.cumsum([0, *map(len, self._roles.values())]).tolist()

    @classmethod
    def blank(cls, inventory: Inventory, size: int, width: int, sharing: bool) -> "ElementModel":
        """An untrained model for `size` instances, with vectors of `width`."""
        keys = [[0, 1 + e, 3 + frame] for frame in range(len(inventory.roles)) for e in (0, 1)]
        pruner = SpanModel(np.array(keys), np.zeros(keys[-1][-1] + 1, int), table_bits(size, 22))
        labels = list(_role_keys(inventory, sharing)) or [[("any",)]]
        # Keys that are used together stand together, and so share lines of the CPU's cache.
        counts = Counter(key for label in labels for key in label)
        order = sorted(counts, key=lambda key: (key[0] != "role") * -counts[key])
        widths = np.array([SLOTS_READ[key[0]] * width for key in order])
        labeller = SpanModel(key_table(labels, order), widths, table_bits(size, 25))
        return cls(inventory, pruner, labeller)

    def fit(self, text: Text, instances: list[Instance], seed: int, jobs: int | None) -> None:
        is_exemplar = np.array([instance.is_exemplar for instance in instances])
        every = 1 + is_exemplar.sum() // PRUNER_EXEMPLARS
        few = np.flatnonzero(~is_exemplar | (np.arange(len(instances)) % every == 0))
        stages = [
            (self.pruner, self._pruner_groups, few, PRUNER_TRAINING),
            (self.labeller, self._training_groups, np.arange(len(instances)), ROLE_TRAINING),
        ]
        for model, build, rows, training in stages:
            batches = list(_batches(text, [instances[i] for i in rows]))
            work = partial(build, text)
            groups = joined(list(run_tasks(work, batches, jobs=jobs, threads=True, label="Spans")))
            model.fit(groups, text.vectors, is_exemplar[rows], training, seed, jobs, "Roles")

    def find(
        self, text: Text, instances: Sequence[Instance], least: float, penalty: bool, tidy: bool
    ) -> Iterator[list[Found]]:
        """Each instance's elements, in order. `tidy` applies the rules of `plain_text`."""
        for batch in _batches(text, instances):
            rows, chances = self.pruned(text, batch)
            scores = self.labeller.scores(self._groups(text, batch, rows, chances), text.vectors)
            if tidy:
                scores[_ends_in_its_target(text, batch, rows)] = -np.inf
            repeats = self._repeats(batch, scores.shape[1]) * penalty
            found: list[list[Found]] = [[] for _ in batch]
            for row, label, chance in choose(rows, scores, repeats, least):
                i, start, end = rows[row].tolist()
                found[i].append(Found(start, end, self._roles[batch[i].frame][label], chance))
            for instance, elements in zip(batch, found, strict=True):
                yield tidied(text, instance.target.head, elements) if tidy else elements

    def label(self, text: Text, instances: Sequence[Instance]) -> Iterator[tuple[str, float]]:
        """The role and probability of each span that has none, instance by instance."""
        for batch in _batches(text, instances):
            unlabelled = [
                (i, start, end)
                for i, instance in enumerate(batch)
                for start, end, role in instance.spans
                if role is None
            ]
            rows = np.array(unlabelled, np.int64)
            groups = self._given_groups(text, batch, rows)
            scores = self.labeller.scores(groups, text.vectors) + CERTAIN
            repeats = self._repeats(batch, scores.shape[1])
            is_given, (instance, _, _, role) = np.zeros(repeats.shape), self._gold(batch).T
            is_given[instance, role] = 1
            scores -= (repeats * is_given)[rows[:, 0]]
            # Given spans may overlap, and each still gets its role.
            apart = np.column_stack([rows[:, 0], np.arange(len(rows)), np.arange(len(rows)) + 1])
            for row, label, chance in choose(apart, scores, repeats, -1.0):
                yield self._roles[batch[rows[row, 0]].frame][label], chance

    def explain(self, text: Text, instance: Instance) -> pd.DataFrame:
        """What each feature adds to the role of the instance's one span, above the mean role."""
        ((start, end, role),) = instance.spans
        rows = np.array([[0, start, end]], np.int64)
        groups = self._given_groups(text, [instance], rows)
        weights = np.array(
            [self.labeller.contributions(groups, text.vectors, n) for n in groups.labels]
        )
        atoms = _atoms(text, [instance], rows)
        table = {
            "feature": [*map(" + ".join, ROLES), *(f"vector of {place}" for place in ROLE_SLOTS)],
            "value": [", ".join(filter(None, map(atoms.shown, template))) for template in ROLES]
            + [atoms.shown(f"{place}.word") for place in ROLE_SLOTS],
            "weight": weights[self._roles[instance.frame].index(f"{role}")] - weights.mean(axis=0),
        }
        shown = pd.DataFrame(table).head(len(ROLES) + len(ROLE_SLOTS) * bool(text.vectors.size))
        return shown.sort_values("weight", ascending=False, kind="stable", ignore_index=True)

    def reachable(
        self, text: Text, instances: Sequence[Instance]
    ) -> Iterator[tuple[set[Span], set[Span]]]:
        """For each instance, the characters of its candidate spans, and of those that are kept."""
        for batch in _batches(text, instances):
            spans: list[tuple[set[Span], set[Span]]] = [(set(), set()) for _ in batch]
            stages = candidate_spans(text.trees, _targets(batch)), self.pruned(text, batch)[0]
            for stage, rows in enumerate(stages):
                for i, start, end in rows.tolist():
                    spans[i][stage].add(text.characters(start, end))
            yield from spans

    def pruned(self, text: Text, instances: Sequence[Instance]) -> tuple[np.ndarray, np.ndarray]:
        """The (instance, first token, end token) that the pruner keeps, and their chances."""
        rows, chances = self._all_chances(text, instances)
        ranked = np.lexsort((-chances, rows[:, 0]))
        rank = np.arange(len(rows)) - np.searchsorted(rows[:, 0], rows[:, 0])
        kept = np.sort(ranked[(rank < KEPT_SPANS) & (chances[ranked] > LEAST_CHANCE)])
        return rows[kept], chances[kept]

    def parts(self) -> Parts:
        return self.pruner.parts("pruner") | self.labeller.parts("labeller")

    @classmethod
    def restore(cls, inventory: Inventory, parts: Parts) -> "ElementModel":
        model = cls(inventory, *(SpanModel.restore(parts, n) for n in ("pruner", "labeller")))
        sizes = len(model.pruner.weights.keys), len(model.labeller.weights.keys)
        if sizes[0] != 2 * len(inventory.roles) or sizes[1] < 2 * model._first_role[-1]:
            raise ValueError("its weights do not fit its frames")
        return model

    def _all_chances(
        self, text: Text, instances: Sequence[Instance]
    ) -> tuple[np.ndarray, np.ndarray]:
        groups = self._pruner_groups(text, instances)
        rows = groups.spans()
        return rows, marginals(rows, self.pruner.scores(groups, text.vectors))[:, 0]

    def _given_groups(self, text: Text, instances: Sequence[Instance], rows: np.ndarray) -> Groups:
        """For spans that the user gives, which need not be candidates."""
        candidates, chances = self._all_chances(text, instances)
        return self._groups(text, instances, rows, np.append(chances, 0)[_lookup(rows, candidates)])

    def _pruner_groups(self, text: Text, instances: Sequence[Instance]) -> Groups:
        rows = candidate_spans(text.trees, _targets(instances))
        atoms = _atoms(text, instances, rows)
        return make_groups(
            rows[:, 0],
            [[2 * self._frames[each.frame] + each.is_exemplar] for each in instances],
            atoms.features(PRUNING),
            np.zeros((len(rows), 0)),
            spans=(rows[:, 1], rows[:, 2]),
            offset=-3.0,
            gold=np.minimum(_lookup(rows, self._gold(instances)[:, :3]), 0),
        )

    def _training_groups(self, text: Text, instances: Sequence[Instance]) -> Groups:
        (kept, chances), gold = self.pruned(text, instances), self._gold(instances)
        rows = np.concatenate([kept, gold[:, :3]])
        rows = rows[np.unique(span_codes(*rows.T), return_index=True)[1]]
        at = _lookup(rows, kept)
        groups = self._groups(text, instances, rows, np.append(chances, 0)[at])
        groups.gold[:] = np.append(gold[:, 3], -1)[_lookup(rows, gold[:, :3])]
        groups.offset[at < 0] += RESTORED
        return groups

    def _groups(
        self, text: Text, instances: Sequence[Instance], rows: np.ndarray, chances: np.ndarray
    ) -> Groups:
        atoms = _atoms(text, instances, rows)
        atoms["likelihood"] = np.searchsorted([LEAST_CHANCE, 0.01, 0.05, 0.2], chances)
        labels = []
        for each in instances:
            first, last = self._first_role[(n := self._frames[each.frame]) : n + 2]
            labels.append(range(2 * first + each.is_exemplar, 2 * last, 2))
        features, slots = atoms.features(ROLES), atoms.slots(ROLE_SLOTS)
        spans = rows[:, 1], rows[:, 2]
        return make_groups(rows[:, 0], labels, features, slots, spans=spans, offset=-3.0)

    def _gold(self, instances: Sequence[Instance]) -> np.ndarray:
        """Rows of (instance, first token, end token, the role's place in its frame)."""
        rows = [
            (i, start, end, self._roles[instance.frame].index(role))
            for i, instance in enumerate(instances)
            for start, end, role in instance.spans
            if role
        ]
        return np.array(rows, np.int64).reshape(-1, 4)

    def _repeats(self, instances: Sequence[Instance], width: int) -> np.ndarray:
        """[instances, width]: what it costs to use each role again."""
        repeats = np.zeros((len(instances), width))
        for row, instance in zip(repeats, instances, strict=True):
            kinds = list(self.inventory.roles[instance.frame].values())[:width]
            row[: len(kinds)] = [REPEAT_PENALTY * kind.startswith("Core") for kind, _ in kinds]
        return repeats


def _batches(text: Text, instances: Sequence[Instance]) -> Iterator[list[Instance]]:
    def cost(instance: Instance) -> int:
        head = instance.target.head
        return text.trees.high[head] - text.trees.low[head]

    return batched_by_cost(instances, cost, TOKENS_AT_ONCE)


def _ends_in_its_target(text: Text, instances: Sequence[Instance], rows: np.ndarray) -> np.ndarray:
    """Is a row's span one like "the offer down", in "turned the offer down"?"""
    number, start, end = rows.T
    parted = [(i, token) for i, instance in enumerate(instances) for token in instance.parted]
    owner, token = np.array(parted, np.int64).reshape(-1, 2).T
    is_parted = np.isin(span_codes(number, end, end), span_codes(owner, token + 1, token + 1))
    target, first, _ = _targets(instances)[number].T
    is_particle = text.links["particle"][target] == end - 1
    return (is_parted | is_particle) & (start > first) & (end - start > 1)


def _targets(instances: Sequence[Instance]) -> np.ndarray:
    return np.array([instance.target for instance in instances], np.int64).reshape(-1, 3)


def _atoms(text: Text, instances: Sequence[Instance], rows: np.ndarray) -> Atoms:
    owner, start, end = np.ascontiguousarray(rows.T)
    return span_atoms(text, _targets(instances)[owner], start, end)


def _lookup(wanted: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The place in `rows` of each wanted (instance, start, end), or -1."""
    if not len(rows):
        return np.full(len(wanted), -1)
    asked, known = span_codes(*wanted.T), span_codes(*rows.T)
    order = np.argsort(known, kind="stable")
    at = order[np.minimum(np.searchsorted(known, asked, sorter=order), len(rows) - 1)]
    return np.where(known[at] == asked, at, -1)


def _role_keys(inventory: Inventory, sharing: bool) -> Iterator[list[tuple[str, ...]]]:
    """The keys of each role of each frame, in full text and then in an exemplar."""
    parents = defaultdict(list)
    for relation in RELATIONS:
        for kind, parent_frame, parent_role, frame, role in inventory.relations:
            if kind == relation:
                parents[frame, role].append((parent_frame, parent_role))
    for frame, roles in inventory.roles.items():
        for role, (coreness, _) in roles.items():
            family = [(frame, role)]
            for member in family:
                family += [parent for parent in parents[member] if parent not in family]
            keys = [("any",), *(("role", *r) for r in family[: 1 + MOST_RELATIVES * sharing])]
            keys += [("name", role), ("coreness", coreness)] * sharing
            for source in ("text", "exemplar"):
                yield [*keys, ("source", source, coreness)]
