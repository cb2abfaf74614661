"""Cutting work into batches by its cost, so that a few large items cannot fill the memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batched_by_cost(items: Iterable[T], cost: Callable[[T], int], most: int) -> Iterator[list[T]]:
    """The items in order, in lists that cost at most `most`. A dearer item stands alone."""
    batch: list[T] = []
    total = 0
    for item in items:
        total += (item_cost := cost(item))
        if batch and total > most:
            yield batch
            batch, total = [], item_cost
        batch.append(item)
    if batch:
        yield batch
