"""The two steps of EM for one batch of verbs."""

from typing import NamedTuple

import numpy as np

from srllib.induction.fast import kernels
from srllib.induction.fast.automata import automata, intervals, orderings
from srllib.induction.fast.batches import Batch
from srllib.induction.fast.kernels import Tables

# A role's word vectors are Gaussian, with a mean that is drawn to 0 as if by this many words.
VECTOR_VARIANCE = 16.0
VECTOR_PRIOR = 2.0
# EM magnifies any difference between roles that explain a verb equally well. Each role is this
# much less likely than the one before it, so that rounding doesn't pick the winner.
TILT = 1e-9


class Counts(NamedTuple):
    """Expected counts. `cells` is [cells, roles] and `roles` is [verbs, roles].

    `vectors` [verbs, dimensions + 1, roles] sums the word vectors, and last their number.
    """

    order: np.ndarray
    stop: np.ndarray
    secondary: np.ndarray
    roles: np.ndarray
    vectors: np.ndarray
    cells: np.ndarray


class Prior(NamedTuple):
    """The pseudo-counts that every verb adds to its own.

    `values` is [feature values, roles]. `mass`, of the same shape, sums it over each feature.
    """

    order: np.ndarray
    stop: np.ndarray
    secondary: np.ndarray
    values: np.ndarray
    mass: np.ndarray


def starting_tables(batch: Batch, k: int, roles: int, seed: list[int] | None) -> Tables:
    """Uniform choices, with each argument tied to its cluster or, given a seed, to chance."""
    emission = batch.type_affinity
    if seed is not None:
        random = np.random.default_rng([*seed, batch.verbs[0]])
        emission = random.dirichlet(np.ones(roles), len(emission))
    verbs, spans = len(batch.verbs), len(intervals(k))
    shapes = (verbs, 2, len(orderings(k))), (verbs, spans, 2, 2), (verbs, spans, roles - k)
    order, stop, secondary = (np.full(shape, 1 / shape[-1]) for shape in shapes)
    return Tables(order, stop, secondary, emission)


def maximise(batch: Batch, counts: Counts, prior: Prior) -> tuple[Tables, np.ndarray, float]:
    """The M-step. Also returns each cell's probabilities, and the log prior of the means."""
    order, stop, secondary = (normalised(counts[i] + prior[i]) for i in range(3))
    cells = counts.cells + prior.values[batch.cell_value]
    cells /= np.maximum(counts.roles[batch.cell_verb] + prior.mass[batch.cell_value], 1e-300)
    # The extra row serves cell -1: a value that training never saw says nothing of the role.
    padded = np.vstack([cells, np.ones(cells.shape[1])])
    emission = np.tile(1 - TILT * np.arange(cells.shape[1]), (len(batch.type_cells), 1))
    for column in batch.type_cells.T:
        emission *= padded[column]
    mean_prior = 0.0
    if counts.vectors.shape[1] > 1:
        means = counts.vectors[:, :-1] / (counts.vectors[:, -1:] + VECTOR_PRIOR)
        squares = np.einsum("vdr,vdr->vr", means, means)[:, None]
        # The density is taken relative to that of a zero mean, which is the same for every role.
        weights = np.concatenate([means, -squares / 2], axis=1) / VECTOR_VARIANCE
        emission *= np.exp(batch.type_vectors @ weights.reshape(-1, cells.shape[1]))
        mean_prior = -VECTOR_PRIOR * squares.sum() / (2 * VECTOR_VARIANCE)
    return Tables(order, stop, secondary, emission), cells, mean_prior


def expect(batch: Batch, theta: Tables) -> tuple[Counts, np.ndarray]:
    """The E-step: the expected counts, and each distinct frame's log likelihood."""
    order, stop, secondary, types = expected = Tables(*map(np.zeros_like, theta))
    likelihoods = kernels.expect(batch.frames, _trie(theta), theta, expected)
    verbs, columns = len(order), batch.type_vectors.shape[1]
    roles, vectors, cells = np.split(batch.totals @ types, [verbs, verbs + columns])
    vectors = vectors.reshape(verbs, -1, types.shape[1])
    return Counts(order, stop, secondary, roles, vectors, cells), likelihoods


def posteriors(batch: Batch, theta: Tables) -> np.ndarray:
    """Each slot's distribution over roles: its expected counts, as a type of its own."""
    frames = batch.frames
    apart = frames._replace(
        type_verb=frames.type_verb[frames.types],
        types=np.arange(len(frames.types)),
        weight=np.ones(len(frames.weight)),
    )
    theta = theta._replace(emission=theta.emission[frames.types])
    expected = Tables(*map(np.zeros_like, theta))
    kernels.expect(apart, _trie(theta), theta, expected)
    return expected.emission


def best_roles(batch: Batch, theta: Tables) -> np.ndarray:
    return kernels.decode(batch.frames, _trie(theta), theta)


def normalised(counts: np.ndarray) -> np.ndarray:
    """Distributions over the last axis; uniform where nothing was counted."""
    totals = np.einsum("...i->...", counts)[..., None]
    if totals.all():
        return counts / totals
    return normalised(counts + (totals == 0))


def _trie(theta: Tables) -> kernels.Automata:
    return automata(theta.emission.shape[1] - theta.secondary.shape[2])
