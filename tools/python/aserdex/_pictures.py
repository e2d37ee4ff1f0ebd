"""Results that draw themselves in Jupyter. They are lists and dictionaries in every other way."""

from collections.abc import Iterable
from os import PathLike
from typing import Any, SupportsIndex, overload

from . import _native

Record = dict[str, Any]

# More than these would hide each other, or swell the notebook.
RELATIONS_SHOWN = 40
GRAPHS_SHOWN = 10


def _shown(drawings: str, most: int, count: int) -> str:
    rest = f"<p>The first {most} of {count}</p>" if count > most else ""
    return f'<div style="overflow-x: auto">{drawings}</div>{rest}'


class Relations(list[Record]):
    """The records of `Index.god`. A slice, or `Relations(some_of_them)`, draws those alone."""

    def __init__(self, records: Iterable[Record] = (), title: str = "") -> None:
        super().__init__(records)
        self.title = title

    @overload
    def __getitem__(self, at: SupportsIndex) -> Record: ...
    @overload
    def __getitem__(self, at: slice) -> "Relations": ...
    def __getitem__(self, at: SupportsIndex | slice) -> "Record | Relations":
        if isinstance(at, slice):
            return Relations(super().__getitem__(at), self.title)
        return super().__getitem__(at)

    @property
    def svg(self) -> str:
        """Their drawing, as an SVG element."""
        return _native.draw_relations(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write them as a page (.html), or as a graph (.dot, .ttl, .graphml).

        On the page, a click on an edge shows the `evidence` that `god` was asked for.
        """
        _native.save_relations(self, self.title, path)

    def _repr_html_(self) -> str | None:
        return _shown(self[:RELATIONS_SHOWN].svg, RELATIONS_SHOWN, len(self)) if self else None


class Graph(Record):
    """A graph's record as `Index.export` gives it. `svg` draws its arcs, with the match marked."""

    svg: str

    def _repr_svg_(self) -> str:
        return self.svg


class Graphs(list[Graph]):
    """What `Index.find` and `Index.search` give with `draw=True`."""

    def _repr_html_(self) -> str | None:
        drawings = "".join(f"<div>{graph.svg}</div>" for graph in self[:GRAPHS_SHOWN])
        return _shown(drawings, GRAPHS_SHOWN, len(self)) if self else None


def graphs(drawn: Iterable[tuple[Record, str]]) -> Graphs:
    result = Graphs()
    for record, svg in drawn:
        result.append(Graph(record))
        result[-1].svg = svg
    return result
