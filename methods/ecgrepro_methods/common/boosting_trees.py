"""The booster's weak learner: shallow Gini trees, grown on histograms of binned features.

Weights are integers, so sums are exact: a child's histogram is its parent's less its sibling's, in any order of adding.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ecgrepro.method import Floats, Ints

BINS = 256
BLOCK = 8
"""Features counted in one pass over the rows; their histograms for one class fit in the first-level cache."""

Mapper = Callable[..., Iterable[Any]]


@dataclass(frozen=True, eq=False)
class Binned:
    """Feature `f` of row `i` is at most `edges[f, b]` exactly when `codes[f // BLOCK, i, f % BLOCK] <= b`."""

    codes: NDArray[np.uint8]
    edges: Floats

    @classmethod
    def of(cls, features: Floats) -> Binned:
        rows, width = features.shape
        codes = np.zeros((-(-width // BLOCK), rows, BLOCK), np.uint8)
        edges = np.full((width, BINS), np.inf)
        for index in range(width):
            column = np.ascontiguousarray(features[:, index])
            cuts = _cuts(np.sort(column).astype(np.float64))
            edges[index, : len(cuts)] = cuts
            _encode(column, edges[index], codes[index // BLOCK, :, index % BLOCK])
        return cls(codes, edges)


@dataclass(frozen=True, eq=False)
class Tree:
    """A complete tree in heap order. A node that does not split has an infinite threshold."""

    feature: Ints
    threshold: Floats
    leaf_rows: list[Ints]
    mass: Floats
    """The share of the training weight in each leaf and class."""


def grow(binned: Binned, labels: Ints, weights: Ints, classes: int, depth: int, mapper: Mapper = map) -> Tree:
    """The greedy tree for integer `weights`. `mapper` may spread blocks of features over threads."""
    feature, threshold = np.zeros(2**depth - 1, np.int32), np.full(2**depth - 1, np.inf)
    leaf_rows: list[Ints] = [np.empty(0, np.uint32)] * 2**depth
    mass = np.zeros((2**depth, classes))

    def count(rows: Ints) -> Ints:
        counts = np.zeros((len(binned.codes), classes, BLOCK, BINS), np.int64)
        list(mapper(lambda codes, out: _count(codes, rows, labels, weights, out), binned.codes, counts))
        return counts

    everyone = np.arange(len(labels), dtype=np.uint32)
    pending = [(0, everyone, count(everyone))]
    while pending:
        node, rows, counts = pending.pop()
        column, cut = _best_split(counts)
        if cut < BINS - 1:
            feature[node], threshold[node] = column, binned.edges[column, cut]
        left, right = _partition(binned.codes[column // BLOCK, :, column % BLOCK], rows, cut)
        leaf = 2 * node + 1 - len(feature)
        if leaf >= 0:
            chosen = counts[column // BLOCK, :, column % BLOCK]
            mass[leaf], mass[leaf + 1] = chosen[:, : cut + 1].sum(axis=1), chosen[:, cut + 1 :].sum(axis=1)
            leaf_rows[leaf : leaf + 2] = left, right
            continue
        small, large = sorted([(2 * node + 1, left), (2 * node + 2, right)], key=lambda child: len(child[1]))
        counted = count(small[1])
        counts -= counted
        pending += [(*small, counted), (*large, counts)]
    return Tree(feature, threshold, leaf_rows, mass / mass.sum())


def _cuts(ordered: Floats) -> Floats:
    """Midpoints between neighbouring values: all of them if they fit in the bins, or else those at even quantiles."""
    steps = np.flatnonzero(np.diff(ordered))
    if len(steps) >= BINS:
        quantiles = np.arange(1, BINS) * len(ordered) // BINS
        steps = np.unique(steps[np.searchsorted(steps, quantiles).clip(max=len(steps) - 1)])
    middle = (ordered[steps] + ordered[steps + 1]) / 2
    return np.where(middle < ordered[steps + 1], middle, ordered[steps])


@njit(cache=True)
def _encode(column: Floats, edges: Floats, codes: NDArray[np.uint8]) -> None:
    for row in range(len(column)):
        code = 0
        for step in (128, 64, 32, 16, 8, 4, 2, 1):
            code += step * (column[row] > edges[code + step - 1])
        codes[row] = code


@njit(cache=True, nogil=True)
def _count(codes: NDArray[np.uint8], rows: Ints, labels: Ints, weights: Ints, counts: Ints) -> None:
    flat, table = codes.reshape(-1), counts.reshape(-1)
    for row in rows:
        weight, start, origin = weights[row], row * BLOCK, labels[row] * BLOCK * BINS
        for column in range(BLOCK):  # Unsigned indices spare the check for negative ones.
            table[np.uint64(origin + column * BINS + flat[np.uint64(start + column)])] += weight


@njit(cache=True, error_model="numpy")
def _best_split(counts: Ints) -> tuple[int, int]:
    """The feature and the last bin on the left with the least Gini impurity; the top bin if no split helps."""
    blocks, classes = counts.shape[:2]
    totals = np.array([counts[0, label, 0].sum() for label in range(classes)])
    best, choice = 0.0, (0, BINS - 1)
    if np.count_nonzero(totals) < 2:
        return choice
    below, sums = np.empty(BINS, np.int64), np.empty((4, BINS))
    for column in range(blocks * BLOCK):
        sums[:] = 0
        for label in range(classes):
            running = 0
            for cut in range(BINS):
                running += counts[column // BLOCK, label, column % BLOCK, cut]
                below[cut] = running
            for cut in range(BINS):
                left, right = float(below[cut]), float(running - below[cut])
                sums[0, cut] += left
                sums[1, cut] += left * left
                sums[2, cut] += right
                sums[3, cut] += right * right
        purity = sums[1] / sums[0] + sums[3] / sums[2]
        for cut in range(BINS - 1):
            if purity[cut] > best:  # An empty side gives NaN, which never wins.
                best, choice = purity[cut], (column, cut)
    return choice


@njit(cache=True)
def _partition(codes: NDArray[np.uint8], rows: Ints, cut: int) -> tuple[Ints, Ints]:
    left, right = np.empty_like(rows), np.empty_like(rows)
    taken = 0
    for seen, row in enumerate(rows):
        left[taken] = right[seen - taken] = row
        taken += codes[row] <= cut
    return left[:taken], right[: len(rows) - taken]


@njit(cache=True, nogil=True)
def total_votes(features: Floats, feature: Ints, threshold: Floats, votes: Floats) -> Floats:
    """For each row, the sum of `votes[tree, leaf]` over the leaves that it falls in."""
    trees, inner = feature.shape
    totals = np.zeros((len(features), votes.shape[2]))
    for first in range(0, len(features), 64):
        for tree in range(trees):
            for row in range(first, min(first + 64, len(features))):
                node = 0
                while node < inner:
                    node = 2 * node + 1 + (features[row, feature[tree, node]] > threshold[tree, node])
                for label in range(votes.shape[2]):
                    totals[row, label] += votes[tree, node - inner, label]
    return totals
