"""Draws that depend on the examples alone: not on the seed, the order of records or a library's version."""

import numpy as np
from numpy.typing import NDArray

from ecgrepro.data.dataset import Selection
from ecgrepro.digests import digest
from ecgrepro.method import Ints


def number(name: str, purpose: str) -> int:
    """A fixed 60-bit number for a name."""
    return int(digest(purpose.encode(), name.encode())[:15], 16)


def lots(selection: Selection, purpose: str, copies: Ints | None = None) -> NDArray[np.uint64]:
    """A fixed random number for each example: SplitMix64 of its record's name, its sample and which copy it is."""
    used, owner = np.unique(selection.owners, return_inverse=True)
    state = np.array([number(name, purpose) for name in selection.dataset.names[used].tolist()], np.uint64)[owner]
    state += selection.samples.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    if copies is not None:
        state += copies.astype(np.uint64) * np.uint64(0xD1B54A32D192ED03)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return state


def ranks(selection: Selection, strata: Ints, purpose: str, copies: Ints | None = None) -> Ints:
    """Each example's place, from 0, in a fixed random order within its stratum."""
    order = np.lexsort((lots(selection, purpose, copies), strata))
    placed = np.empty(len(order), np.int64)
    placed[order] = np.arange(len(order)) - np.searchsorted(strata[order], strata[order])
    return placed


def patient_folds(selection: Selection, count: int) -> Ints:
    """A fold for each example that keeps patients whole, and spreads them and each scored class evenly.

    Patients who hold most of a class are placed first, each in the fold that so far has least of what they bring.
    """
    dataset = selection.dataset
    names, patient = np.unique(selection.patients, return_inverse=True)
    held = np.zeros((len(names), len(dataset.classes)), np.int64)
    np.add.at(held, (patient, selection.labels), 1)
    held = np.column_stack([held[:, np.isin(dataset.classes, dataset.scored)], np.ones(len(names), np.int64)])
    shares = held * 10**8 // np.maximum(held.sum(axis=0), 1)  # Integers, so that no rounding can move a patient.
    order = np.lexsort((np.array([number(name, "folds") for name in names]), -shares[:, :-1].max(axis=1)))
    loads, folds = np.zeros((count, shares.shape[1]), np.int64), np.empty(len(names), np.int64)
    for each in order:
        folds[each] = np.argmin(loads @ shares[each])
        loads[folds[each]] += shares[each]
    return folds[patient]
