"""The nearest neighbour, without comparing every pair: rows lie in cells, and most cells are ruled out whole.

That is exact, but in many dimensions its cost still grows faster than the data. So past `EXACT_ROWS` a query looks
only in the `CELLS_TRIED` cells whose centres are nearest to it, of the `CELLS_AROUND` its own.
"""

from dataclasses import dataclass

import numpy as np

from ecgrepro.method import Floats, Ints

EXACT_ROWS = 250_000
CELLS_TRIED, CELLS_AROUND = 6, 64
SCORES_AT_ONCE = 2**19
QUERIES_AT_ONCE = 2**15
SAMPLE_FOR_A_CELL, ROUNDS = 24, 4
SKETCH_AXES = 14
ROUNDING = 3e-5
"""More than float32 can lose in a squared distance, as a share of the squared lengths."""


def _as_known(rows: Floats) -> Floats:
    """The nearest t to x has the greatest x.t - t.t / 2, which is one matrix product."""
    return np.vstack([rows.T, -0.5 * np.square(rows).sum(axis=1)])


def _as_asked(rows: Floats) -> Floats:
    return np.pad(rows, ((0, 0), (0, 1)), constant_values=1)


def _best(asked: Floats, known: Floats) -> tuple[Ints, Floats]:
    """For each row asked, the first of the nearest columns, and its score."""
    places, scores = np.empty(len(asked), np.int64), np.empty(len(asked), np.float32)
    step = max(2, SCORES_AT_ONCE // known.shape[1])
    for start in range(0, len(asked), step):
        block = asked[start : start + step] @ known
        found = places[start : start + step] = block.argmax(axis=1)
        scores[start : start + step] = block[np.arange(len(block)), found]
    return places, scores


def _closest(rows: Floats, centres: Floats) -> Ints:
    return _best(_as_asked(rows), _as_known(centres))[0]


def _centres(rows: Floats) -> Floats:
    """A few rounds of k-means on a sample. Poor centres would cost time, but change no answer."""
    count = int(np.sqrt(len(rows)))
    sample = rows[np.random.default_rng(0).permutation(len(rows))[: count * SAMPLE_FOR_A_CELL]]
    centres = sample[:count]
    for _ in range(ROUNDS):
        cell = _closest(sample, centres)
        centres = np.stack([sample[cell == each].mean(axis=0) for each in np.unique(cell)])
    return centres


@dataclass(frozen=True)
class Cells:
    centres: Floats
    of_row: Ints
    """The nearest centre to each row."""

    @classmethod
    def of(cls, rows: Floats) -> Cells:
        centres = _centres(rows)
        used, of_row = np.unique(_closest(rows, centres), return_inverse=True)
        return cls(centres[used], of_row)

    def with_rows(self, rows: Floats) -> Cells:
        return Cells(self.centres, np.r_[self.of_row, _closest(rows, self.centres)])


class NearestSearch:
    def __init__(self, rows: Floats, cells: Cells) -> None:
        self.centres = _as_known(cells.centres)
        self.exact = len(rows) <= EXACT_ROWS or len(cells.centres) <= CELLS_TRIED
        order = np.argsort(cells.of_row, kind="stable")
        self.members = np.split(order, np.cumsum(np.bincount(cells.of_row))[:-1])
        self.known = [_as_known(rows[members]) for members in self.members]
        self.axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))[1][:, ::-1].astype(np.float32)
        self.sketches = [_as_known(self._sketch(rows[members])) for members in self.members]
        self.longest = max(-2 * known[-1].min() for known in self.known)
        centres = cells.centres.astype(np.float64)
        squares = np.square(centres).sum(axis=1)
        self.apart = np.sqrt(np.maximum(squares[:, None] + squares - 2 * centres @ centres.T, 0)).astype(np.float32)
        itself_first = np.argsort(np.where(np.eye(len(centres)), -1, self.apart), axis=1, kind="stable")
        self.neighbours = itself_first if self.exact else itself_first[:, :CELLS_AROUND]
        # How much nearer to its own centre than to each other one a cell's rows all are, in score.
        self.lead = np.empty_like(self.apart)
        for cell, members in enumerate(self.members):
            scores = _as_asked(rows[members]) @ self.centres
            self.lead[cell] = (scores[:, [cell]] - scores).min(axis=0)

    def _sketch(self, rows: Floats) -> Floats:
        """The main principal components, and the length of the rest. Two sketches score no less than their rows."""
        turned = rows @ self.axes
        return np.column_stack([turned[:, :SKETCH_AXES], np.linalg.norm(turned[:, SKETCH_AXES:], axis=1)])

    def nearest(self, queries: Floats) -> Ints:
        """For each query, the first of the rows that are nearest to it."""
        asked = _as_asked(queries)
        home = _best(asked, self.centres)[0]
        order, found = np.argsort(home, kind="stable"), np.empty(len(asked), np.int64)
        for start in range(0, len(order), QUERIES_AT_ONCE):
            part = order[start : start + QUERIES_AT_ONCE]
            found[part] = self._nearest(asked[part], home[part])
        return found

    def _nearest(self, asked: Floats, home: Ints) -> Ints:
        found, best = np.zeros(len(asked), np.int64), np.full(len(asked), -np.inf, np.float32)

        def compare(which: Ints, cell: int) -> None:
            places, scores = _best(asked[which], self.known[cell])
            rows = self.members[cell][places]
            better = (scores > best[which]) | ((scores == best[which]) & (rows < found[which]))
            found[which[better]], best[which[better]] = rows[better], scores[better]

        squares = np.square(asked[:, :-1]).sum(axis=1)
        slack = ROUNDING * (squares + self.longest)
        possible = np.zeros((len(self.members), len(asked)), bool)
        for cell in np.unique(home):
            which = np.flatnonzero(home == cell)
            compare(which, cell)
            # A cell lies beyond a plane between its centre and the home's. It is out if even that plane is too far.
            reach = np.sqrt(np.maximum(squares[which] - 2 * best[which], 0) + slack[which])
            near = self.neighbours[cell]
            scores = self.centres.T[near] @ asked[which].T
            to_plane = scores[0] - scores + self.lead[near, cell, None] - slack[which]
            within = to_plane <= reach * self.apart[near, cell, None]
            if not self.exact:
                within &= scores >= np.sort(scores.T, axis=1)[:, -CELLS_TRIED]
            possible[near[1:], which[0] : which[-1] + 1] = within[1:]
        sketched = _as_asked(self._sketch(asked[:, :-1]))
        for cell in np.flatnonzero(possible.any(axis=1)).tolist():
            which = np.flatnonzero(possible[cell])
            at_most = _best(sketched[which], self.sketches[cell])[1]
            compare(which[at_most >= best[which] - slack[which]], cell)
        return found
