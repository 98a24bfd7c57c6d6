"""A largest independent set of a bipartite graph, from a maximum matching."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

Mask = NDArray[np.bool_]


def largest_independent_set(graph: csr_array) -> tuple[Mask, Mask]:
    rows, columns = graph.shape
    if not graph.nnz:
        return np.ones(rows, bool), np.ones(columns, bool)
    source, sink = rows + columns, rows + columns + 1
    degrees = np.concatenate([[0], np.diff(graph.indptr), np.ones(columns, int), [rows, 0]])
    heads = np.concatenate([graph.indices + rows, np.full(columns, sink), np.arange(rows)])
    network = csr_array(
        (np.ones(len(heads), np.int32), heads.astype(np.int32), degrees.cumsum(dtype=np.int32)),
        shape=(sink + 1, sink + 1),
    )
    residual = network - maximum_flow(network, source, sink).flow
    reached = np.zeros(sink + 1, bool)
    reached[breadth_first_order(residual, source, return_predecessors=False)] = True
    return reached[:rows], ~reached[rows:source]
