"""Truncated SVD of a term-by-passage matrix, at no less captured variance than scikit-learn's."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import svds
from sklearn.utils.extmath import randomized_svd

from .bench import Bench, Row
from .measure import Answer, timed

Vectors: TypeAlias = NDArray[np.float32]


def read_matrix(path: Path) -> Any:
    numbers = np.fromfile(path, np.int32)
    height, width = numbers[:2]
    starts, entries = numbers[2 : height + 3], numbers[height + 3 :]
    return csr_array(
        (entries[1::2].view(np.float32).copy(), entries[::2].copy(), starts), (height, width)
    )


def captured(matrix: Any, vectors: Vectors) -> float:
    """The squared length of the matrix within the span of some vectors, orthonormal or not."""
    image = matrix.T @ vectors
    return float(
        np.trace(
            np.linalg.solve((vectors.T @ vectors).astype(float), (image.T @ image).astype(float))
        )
    )


def rows(bench: Bench) -> Iterator[Row]:
    path, file = bench.dumped("matrix", "passages"), bench.work / "vectors"
    matrix = read_matrix(path)
    dimensions = min(300, min(matrix.shape) // 2)
    found: dict[str, Vectors] = {}

    def scikit_learn() -> Answer:
        found["scikit-learn"] = randomized_svd(matrix, dimensions, random_state=0)[0]
        return ()

    def scipy() -> Answer:
        found["SciPy"] = svds(
            matrix, dimensions, solver="propack", return_singular_vectors="u", rng=0
        )[0]
        return ()

    scikit_learn()
    least = captured(matrix, found["scikit-learn"])
    for passes in range(4, 20):
        ours = bench.driver("svd", path, dimensions, passes, file)
        ours()
        variance = captured(matrix, np.fromfile(file, np.float32).reshape(matrix.shape[0], -1))
        # The slack is for a small matrix, on which both sides are exact but for rounding.
        if variance >= least * (1 - 1e-6):
            break
    else:
        sys.exit(f"SVD: aserdex captures a variance of {variance}, and scikit-learn {least}")
    job = "SVD of {:,} by {:,}, {} dimensions, {} passes".format(*matrix.shape, dimensions, passes)
    for peer, work in [("scikit-learn", scikit_learn), ("SciPy", scipy)]:
        row = bench.compare(job, ours, peer, partial(timed, work), 2)
        yield {
            **row,
            "job": f"{job}, {variance / captured(matrix, found[peer]):.2%} of the peer's variance",
        }
