"""Decision trees saved before scikit-learn 1.10, whose trees have fields for categorical features."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.lib.recfunctions import require_fields
from sklearn.ensemble._forest import BaseForest
from sklearn.tree import BaseDecisionTree
from sklearn.tree._tree import NODE_DTYPE, TREE_LEAF, Tree

from ecgrepro.method import Ints

NOT_CATEGORICAL, LEAF, NUMERIC = -1, -1, 0
ADDED = "categorical_features", "is_categorical_", "_categorical_encoder", "_categorical_counts", "_preprocessor"


class NumericTree(Tree):
    def __setstate__(self, state: dict[str, Any]) -> None:
        nodes = require_fields(state["nodes"], NODE_DTYPE)
        nodes["split_kind"] = np.where(nodes["left_child"] == TREE_LEAF, LEAF, NUMERIC)
        super().__setstate__(state | {"nodes": nodes})


def tree(features: int, classes: Ints, outputs: int, *newer: Any) -> Tree:
    """The empty tree that a pickle of either age asks for."""
    if newer:
        return Tree(features, classes, outputs, *newer)
    return NumericTree(features, classes, outputs, np.full(features, NOT_CATEGORICAL, np.intp))


def complete(unpickled: Iterable[object]) -> None:
    """Give the trees and forests among these the attributes that they lack."""
    for each in unpickled:
        if isinstance(each, BaseDecisionTree | BaseForest):
            for name in ADDED:
                vars(each).setdefault(name, None)
