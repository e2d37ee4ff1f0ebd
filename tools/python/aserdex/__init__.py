"""Index dependency graphs once; search them, find a domain's relations and mine commonsense.

>>> index = aserdex.build("corpus.conllu", "corpus.idx")
>>> index.god("volcano", limit=10)
>>> pandas.DataFrame(index.mine(seeds="seeds.tsv"))

Calls and their keywords are the commands and their options. Notes go to the logger "aserdex".
"""

from ._conllu import conllu
from ._errors import (
    BusyError,
    DamagedError,
    Error,
    ExistsError,
    InputError,
    LimitError,
    NoIndexError,
    RequestError,
    StorageError,
    UsageError,
)
from ._native import Index, Model, TupleTable, Vectors, build, evaluate, extract, lookup
from ._native import __version__ as __version__
from ._pictures import Graph, Graphs, Relations

__all__ = [
    "BusyError",
    "DamagedError",
    "Error",
    "ExistsError",
    "Graph",
    "Graphs",
    "Index",
    "InputError",
    "LimitError",
    "Model",
    "NoIndexError",
    "Relations",
    "RequestError",
    "StorageError",
    "TupleTable",
    "UsageError",
    "Vectors",
    "build",
    "conllu",
    "evaluate",
    "extract",
    "lookup",
]
