"""Candidate spans around a target, and paths to it, from dependency trees held in arrays."""

from typing import NamedTuple

import numpy as np

NEAR_TOKENS = 3
# A target tries spans under this many words at most, or a long sentence would take quadratic time.
MOST_NEAR = 64
# With more, a long list's members would make a quadratic number of spans.
MOST_EDGES = 10
# A span is coded as one number, with this many bits for its length.
_LENGTH_BITS = 14
# This bounds a span's length and a path's: a longer sentence is read as several trees.
LARGEST_TREE = 400


class TokenTrees(NamedTuple):
    """Token t has the subtree from `left[t]` up to `right[t]`, and the sentence `low` to `high`.

    No span begins or ends at a mark (a comma or a stop). `words` lists the other tokens, and
    `words_before[t]` counts those before t.
    """

    head: np.ndarray
    depth: np.ndarray
    left: np.ndarray
    right: np.ndarray
    low: np.ndarray
    high: np.ndarray
    is_mark: np.ndarray
    words: np.ndarray
    words_before: np.ndarray


def forest(head: np.ndarray, first: np.ndarray, is_mark: np.ndarray) -> TokenTrees:
    """The trees of sentences that start at the tokens `first`."""
    token = above = np.arange(len(head))
    starts_tree = (token - np.repeat(first[:-1], np.diff(first))) % LARGEST_TREE == 0
    tree = np.cumsum(starts_tree)
    head = np.where(tree[head] == tree, head, token)
    first = np.append(np.flatnonzero(starts_tree), len(head))
    depth, left, right = np.zeros_like(token), token.copy(), token + 1
    while (climbing := head[above] != above).any():
        token, above = token[climbing], head[above[climbing]]
        depth[token] += 1
        np.minimum.at(left, above, token)
        np.maximum.at(right, above, token + 1)
    low, high = np.repeat(first[:-1], np.diff(first)), np.repeat(first[1:], np.diff(first))
    words, words_before = np.flatnonzero(~is_mark), np.append(0, np.cumsum(~is_mark))
    return TokenTrees(head, depth, left, right, low, high, is_mark, words, words_before)


def candidate_spans(trees: TokenTrees, targets: np.ndarray) -> np.ndarray:
    """Sorted rows of (target's number, start, end). A target is (head token, start, end)."""
    number, token = _near(trees, targets)
    target, first, last = targets[number].T
    distinct, place = np.unique(token, return_inverse=True)
    starts, ends = (edges[place] for edges in _edges(trees, distinct))
    # A phrase that holds the target may also stop short of it.
    starts[:, -1] = np.where((trees.left[token] < last) & (last <= token), last, starts[:, -1])
    ends[:, -1] = np.where((token < first) & (first < trees.right[token]), first, ends[:, -1])

    row, i, j = np.nonzero((starts >= 0)[:, :, None] & (ends >= 0)[:, None, :])
    first_word, last_word = trees.words_before[starts[row, i]], trees.words_before[ends[row, j]] - 1
    has_words = first_word <= last_word
    row = row[has_words]
    start, end = trees.words[first_word[has_words]], trees.words[last_word[has_words]] + 1
    allowed = (token == target)[row] | (end <= first[row]) | (start >= last[row])
    found = np.column_stack([number[row], start, end])[allowed]
    on_target = np.column_stack([np.arange(len(targets)), targets[:, 1:]])
    rows = np.concatenate([found, on_target])
    return rows[np.unique(span_codes(*rows.T), return_index=True)[1]]


def span_codes(number: np.ndarray | int, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """One integer for each (number, start, end), which sorts as they do."""
    return (((number << 30) + start) << _LENGTH_BITS) + end - start


def span_structure(trees: TokenTrees, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Seven rows with a column for each span; -1 stands for no token.

    They are its head; the number of its tokens with a head outside; its head's nearest children
    outside it on each side; its outermost children inside; and the number of marks within.
    """
    _, distinct, place = np.unique(span_codes(0, start, end), True, True)
    start, end = start[distinct], end[distinct]
    span, token = _ranges(start, end)
    head = trees.head[token]
    is_top = (head == token) | (head < start[span]) | (head >= end[span])
    span, token = span[is_top], token[is_top]
    tops = np.bincount(span, minlength=len(start))
    top = token[np.lexsort((trees.depth[token], span))[np.cumsum(tops) - tops]]

    span, child = _ranges(trees.left[top], trees.right[top])
    is_child = (trees.head[child] == top[span]) & (child != top[span]) & ~trees.is_mark[child]
    span, child = span[is_child], child[is_child]
    before, after, leftward = child < start[span], child >= end[span], child < top[span]
    children = np.full((4, len(start)), -1)
    wanted = [(before, -1), (after, 1), (leftward & ~before, 1), (~leftward & ~after, -1)]
    for into, (among, direction) in zip(children, wanted, strict=True):
        spans, firsts = np.unique(span[among][::direction], return_index=True)
        into[spans] = child[among][::direction][firsts]
    marks = end - start - (trees.words_before[end] - trees.words_before[start])
    return np.vstack([top, tops, children, marks])[:, place]


def paths(
    trees: TokenTrees, labels: np.ndarray, source: np.ndarray, target: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of tokens, a hash of each column of `labels` along their path.

    A label of 0 is passed over. Also returns, in four rows, the lowest common ancestor, the steps
    to it from each end, and the token below it on the target's side.
    """
    _, distinct, place = np.unique((target << 32) + source, True, True)
    # Side 0 climbs from the source and side 1 from the target, whichever is deeper.
    at = np.array([source[distinct], target[distinct]])
    hashes, steps = np.zeros((*at.shape, labels.shape[1]), np.int64), np.zeros_like(at)
    below, pair = np.full(len(distinct), -1), np.arange(len(distinct))
    while len(pair):
        depths = trees.depth[at[:, pair]]
        apart = (at[0, pair] != at[1, pair]) & depths.any(axis=0)
        pair, side = pair[apart], (depths[0] < depths[1])[apart].astype(int)
        token = at[side, pair]
        so_far, label = hashes[side, pair], labels[token]
        hashes[side, pair] = np.where(label, so_far * 1000003 + label, so_far)
        steps[side, pair] += 1
        at[side, pair] = trees.head[token]
        below[pair] = np.where(side, token, below[pair])
    joined = hashes[0] * 998244353 + hashes[1] * 7
    return joined.T[:, place], np.vstack([at[1], steps, below])[:, place]


def _near(trees: TokenTrees, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(target's number, token) for the words beside a target or two steps below its ancestors."""
    head, (target, first, last) = trees.head, targets.T
    low, high = trees.low[target], trees.high[target]
    number, token = _ranges(low, high)
    # Target n's flag for token t is at shift[n] + t.
    is_above, shift = np.zeros(len(token), bool), np.cumsum(high - low) - high
    while not is_above[shift + target].all():
        is_above[shift + target], target = True, head[target]
    beside = (first[number] - NEAR_TOKENS <= token) & (token < last[number] + NEAR_TOKENS)
    near = ~trees.is_mark[token] & (is_above[shift[number] + head[head[token]]] | beside)
    number, token = number[near], token[near]
    # The target's own children come first, however far they stand.
    own = targets[number, 0]
    order = np.lexsort((abs(token - own), head[token] != own, number))
    rank = np.arange(len(number)) - np.searchsorted(number, number)
    kept = np.sort(order[rank < MOST_NEAR])
    return number[kept], token[kept]


def _edges(trees: TokenTrees, token: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where a span that a token heads may start and end: two tables, padded with -1."""
    head, left, right, each = trees.head, trees.left, trees.right, np.arange(len(token))
    row, other = _ranges(left[token], token)
    is_child = head[other] == token[row]
    nearest_first = row[is_child][::-1], left[other[is_child]][::-1]
    starts = [(each, token), (each, left[token]), nearest_first]

    ends = [(each, token + 1), (each, right[token])]
    # The parser often attaches a phrase one level too high...
    row, other = _ranges(right[token], right[head[token]])
    is_sibling = (head[other] == head[token[row]]) & (head[other] != other)
    row, firsts = np.unique(row[is_sibling], return_index=True)
    sibling = other[is_sibling][firsts]
    adjoins = left[sibling] == right[token[row]]
    ends.append((row[adjoins], right[sibling[adjoins]]))
    row, other = _ranges(token + 1, right[token])
    is_child = head[other] == token[row]
    ends.append((row[is_child], right[other[is_child]]))
    # ...or too low, on the right edge of the phrase before it.
    is_low = (
        (right[other] == right[token[row]]) & (token[row] < head[other]) & (head[other] < other)
    )
    ends.append((row[is_low], left[other[is_low]]))
    return _table(starts, len(token)), _table(ends, len(token))


def _table(entries: list[tuple[np.ndarray, np.ndarray]], rows: int) -> np.ndarray:
    """The first `MOST_EDGES` values of each row, from arrays of rows and values."""
    row, value = map(np.concatenate, zip(*entries, strict=True))
    order = np.argsort(row, kind="stable")
    row, value = row[order], value[order]
    column = np.arange(len(row)) - np.searchsorted(row, row)
    table, fits = np.full((rows, MOST_EDGES), -1), column < MOST_EDGES
    table[row[fits], column[fits]] = value[fits]
    return table


def _ranges(start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every (i, t) with start[i] ≤ t < end[i], in order."""
    sizes = end - start
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (end - np.cumsum(sizes))[owner]
