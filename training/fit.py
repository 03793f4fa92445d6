"""Multinomial logistic regression, rounded to the bytes that ship."""

from array import array
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy import optimize, sparse

from bot.analysis.facts import Kind
from bot.analysis.kinds.classify import sample_of
from bot.analysis.kinds.features import features_of
from bot.analysis.kinds.model import Weights
from bot.analysis.subjects import parse
from training.examples import Example

Matrix = NDArray[np.float32]

KINDS = tuple(kind for kind in Kind if kind is not Kind.REVERT)
# A word that fewer repositories use is their own jargon, or somebody's name.
_REPOSITORIES_FOR_A_FEATURE = 3
_WORTH_WITHOUT_FILES = 0.3
# Each round's worth of a prefix-labelled commit, pull towards the round before, and steps.
# Prefixes teach the vocabulary; then natural wording decides how to read it.
_ROUNDS = ((0.4, 8.0, 60), (0.03, 40.0, 30))


def fit(natural: Sequence[Example], declared: Sequence[Example]) -> Weights:
    # A clone may lack a commit's files, so the model also learns to do without.
    bare = [replace(example, files=()) for example in natural]
    examples = [*natural, *bare, *declared]
    names, inputs = _design_matrix(examples)
    targets = np.array([KINDS.index(example.label) for example in examples])
    weights = np.zeros((len(names), len(KINDS)), np.float32)
    for declared_worth, pull, steps in _ROUNDS:
        worth = np.repeat(
            np.array([1, _WORTH_WITHOUT_FILES, declared_worth], np.float32),
            [len(natural), len(bare), len(declared)],
        )
        weights = _descend(inputs, targets, worth, weights, pull, steps)

    step = float(np.abs(weights).max()) / 127
    groups: dict[str, dict[str, bytes]] = {group: {} for group in features_of("", "", ())}
    for (group, name), row in zip(names, np.rint(weights / step).astype(np.int8), strict=True):
        if row.any():
            groups[group][name] = row.tobytes()
    return Weights(KINDS, step, groups)


def _design_matrix(examples: Sequence[Example]) -> tuple[list[tuple[str, str]], sparse.csr_array]:
    column_of: dict[tuple[str, str], int] = {}
    columns, values, ends = array("i"), array("f"), array("i", [0])
    for example in examples:
        subject = parse(example.subject).unmarked
        features = features_of(subject, example.body, sample_of(example.files))
        for group, (strength, names) in features.items():
            # Sorted, since a set's order would change the rounding from one run to the next.
            for name in sorted(names):
                columns.append(column_of.setdefault((group, name), len(column_of)))
                values.append(strength)
        ends.append(len(columns))
    inputs = sparse.csr_array((values, columns, ends))

    _, repository = np.unique([example.repository for example in examples], return_inverse=True)
    members = sparse.csr_array((np.ones(len(examples)), (repository, np.arange(len(examples)))))
    is_common = ((members @ inputs) > 0).sum(axis=0) >= _REPOSITORIES_FOR_A_FEATURE
    common = [name for name, keep in zip(column_of, is_common, strict=True) if keep]
    return common, inputs[:, is_common]


def _descend(
    inputs: sparse.csr_array,
    targets: NDArray[np.int_],
    worth: Matrix,
    start: Matrix,
    pull: float,
    steps: int,
) -> Matrix:
    """Our own, since scikit-learn can pull weights towards zero but not towards a start."""
    by_feature = inputs.T.tocsr()
    rows = np.arange(len(targets))
    # Evens out common and rare features, without which L-BFGS needs several times the steps.
    scale = 1 / np.sqrt(pull + 0.05 * (by_feature.power(2) @ worth))[:, None]

    def shift_of(point: NDArray[np.float64]) -> Matrix:
        shift: Matrix = (point.reshape(start.shape) * scale).astype(np.float32)
        return shift

    def loss_and_gradient(point: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        shift = shift_of(point)
        scores = inputs @ (start + shift)
        scores -= scores.max(axis=1, keepdims=True)
        scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
        loss = pull / 2 * np.square(shift).sum(dtype=float)
        loss -= (worth * scores[rows, targets]).sum(dtype=float)
        errors = np.exp(scores)
        errors[rows, targets] -= 1
        gradient = (by_feature @ (errors * worth[:, None]) + pull * shift) * scale
        return float(loss), gradient.ravel().astype(float)

    options = {"maxiter": steps, "maxcor": 5}
    found = optimize.minimize(
        loss_and_gradient, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options
    )
    return start + shift_of(found.x)
