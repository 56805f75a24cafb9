"""Arithmetic over rows that come in groups, for all groups at once. `groups` gives each row's, from 0 up."""

import numpy as np

from playerid.arrays import Floats, Ints


def firsts(groups: Ints) -> Ints:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.append(True, groups[1:] != groups[:-1])[: len(groups)])


def sums(values: Floats, groups: Ints, count: int) -> Floats:
    """One row for each of `count` groups."""
    if values.ndim == 1:
        return np.bincount(groups, values, count).astype(float)
    if np.any(groups[1:] < groups[:-1]):
        order = np.argsort(groups, kind="stable")
        values, groups = values[order], groups[order]
    totals, starts = np.zeros((count, *values.shape[1:]), np.result_type(values, np.float32)), firsts(groups)
    totals[groups[starts]] = np.add.reduceat(values, starts, dtype=totals.dtype)
    return totals


def means(values: Floats, groups: Ints, count: int, weights: Floats | None = None) -> Floats:
    """Zeros for a group without rows."""
    weights = np.ones(len(groups), np.float32) if weights is None else weights.astype(np.float32)
    return (sums((values.T * weights).T, groups, count).T / sums(weights, groups, count).clip(1e-12)).T


def medians(values: Floats, groups: Ints, count: int, weights: Floats, otherwise: float) -> Floats:
    order = np.lexsort((values, groups))
    running, totals = np.cumsum(weights[order]), sums(weights, groups, count)
    middles = np.searchsorted(running, np.cumsum(totals) - totals / 2)
    return np.where(totals > 1e-6, np.append(values[order], otherwise)[middles], otherwise)


def ranks(values: Floats, groups: Ints) -> Ints:
    """Each row's place within its group, the largest value first."""
    order, places = np.lexsort((-values, groups)), np.empty(len(groups), int)
    starts = firsts(groups[order])
    places[order] = np.arange(len(groups)) - np.repeat(starts, np.diff(starts, append=len(groups)))
    return places


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """All the ranges end to end: for each number, which range it is from, and the number."""
    lengths = (stops - starts).clip(0)
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths)[owners]


def unit(vectors: Floats) -> Floats:
    """Rows of length 1; zeros stay zeros."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
