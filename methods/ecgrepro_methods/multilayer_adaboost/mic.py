"""The maximal information coefficient of a feature and a class label (Reshef et al. 2011, ApproxMaxMI)."""

import numpy as np
from numba import njit

from ecgrepro.method import Floats, Ints

GRID_EXPONENT = 0.6
CLUMPS_A_COLUMN = 15


def mic(feature: Floats, labels: Ints) -> float:
    """The most mutual information, scaled to [0, 1], on any grid of at most `n ** 0.6` cells.

    One axis is cut evenly and the other optimally, both ways round. A label can be cut evenly in only a few ways, so
    the costly search along the feature runs once for each of those, not once for each size of grid.
    """
    values, classes = (np.unique(axis, return_inverse=True)[1] for axis in (feature, labels))
    pairs = np.bincount(values * (classes.max() + 1) + classes, minlength=(values.max() + 1) * (classes.max() + 1))
    table = pairs.reshape(values.max() + 1, -1)
    if min(table.shape) < 2:
        return 0.0
    cells, counts = max(len(labels) ** GRID_EXPONENT, 4), np.arange(len(labels) + 1)
    n_log_n = counts * np.log(np.maximum(counts, 1))
    # With two classes, an even cut of the feature is one of the grids that the optimal cut chooses from.
    tables = [table] if table.shape[1] == 2 else [table, np.ascontiguousarray(table.T)]
    return float(np.clip(max(_best_of_grids(each, cells, n_log_n) for each in tables), 0, 1))


@njit(cache=True)
def _best_of_grids(table: Ints, cells: float, n_log_n: Floats) -> float:
    """The best score with the table's second axis cut evenly into rows and its first cut optimally into columns."""
    best, sizes, tried = 0.0, table.sum(axis=0), np.zeros(table.shape[1], np.int64)
    for rows in range(2, int(cells / 2) + 1):
        parts = _even_parts(sizes, rows)
        if (parts == tried).all():
            continue
        tried, columns = parts, int(cells / rows)
        cut = _merged(table.T, parts).T
        clumps = _merged(cut, _clumps(cut))
        if len(clumps) > CLUMPS_A_COLUMN * columns:
            clumps = _merged(clumps, _even_parts(clumps.sum(axis=1), CLUMPS_A_COLUMN * columns))
        information = _most_information(clumps, columns, n_log_n)
        for used in range(2, columns + 1):
            best = max(best, information[used] / np.log(min(used, max(parts[-1] + 1, 2))))
    return best


@njit(cache=True)
def _even_parts(sizes: Ints, count: int) -> Ints:
    """Number runs of ordered groups so that at most `count` parts come out as equal as ties allow (algorithm 3)."""
    parts, left = np.empty(len(sizes), np.int64), sizes.sum()
    part, held, wanted = 0, 0, left / count
    for group, size in enumerate(sizes):
        if held and abs(held + size - wanted) >= abs(held - wanted) and part + 1 < count:
            part, held = part + 1, 0
            wanted = left / (count - part)
        parts[group], held, left = part, held + size, left - size
    return parts


@njit(cache=True)
def _clumps(table: Ints) -> Ints:
    """Number the runs of values that lie in one and the same row; an optimal cut never divides such a run."""
    parts, part, previous = np.empty(len(table), np.int64), -1, -1
    for value in range(len(table)):
        row = table[value].argmax() if table[value].max() == table[value].sum() else -1
        part += row < 0 or row != previous
        parts[value], previous = part, row
    return parts


@njit(cache=True)
def _merged(table: Ints, parts: Ints) -> Ints:
    merged = np.zeros((parts[-1] + 1, table.shape[1]), np.int64)
    for index, part in enumerate(parts):
        for other in range(table.shape[1]):
            merged[part, other] += table[index, other]
    return merged


@njit(cache=True, fastmath=True)
def _most_information(clumps: Ints, columns: int, n_log_n: Floats) -> Floats:
    """For each number of columns, the most mutual information that a cut of the clumps gives (algorithm 2)."""
    count, rows = clumps.shape
    running = np.zeros((count + 1, rows), np.int64)
    for clump in range(count):
        running[clump + 1] = running[clump] + clumps[clump]
    # least[end, used]: the least entropy left in the first `end` clumps when at most `used` columns hold them.
    width = -(-columns // 32) * 32  # Whole vector registers.
    least = np.full((count + 1, width + 1), 1e30, np.float32)
    least[0] = 0
    for end in range(1, count + 1):
        best = np.full(width, 1e30, np.float32)
        for start in range(end):
            total, within = 0, 0.0
            for row in range(rows):
                cell = running[end, row] - running[start, row]
                total, within = total + cell, within + n_log_n[np.uint64(cell)]
            entropy = np.float32(n_log_n[np.uint64(total)] - within)
            for used in range(width):
                best[used] = min(best[used], least[start, used] + entropy)
        least[end, 1:] = best
    return (least[count, 1] - least[count].astype(np.float64)) / running[count].sum()
