from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, final, overload, type_check_only

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from typing_extensions import Self, Unpack, disjoint_base

from ._pictures import Graphs, Relations

__all__ = [
    "Index",
    "Model",
    "TupleTable",
    "Vectors",
    "__version__",
    "build",
    "draw_relations",
    "evaluate",
    "extract",
    "lookup",
    "main",
    "save_relations",
]
__version__: str

@type_check_only
class _DataFrame(Protocol):
    @property
    def to_json(self) -> Any: ...

_Path: TypeAlias = str | PathLike[str]
_Record: TypeAlias = dict[str, Any]
_Kind: TypeAlias = Literal["sentence", "eventuality", "pair"]
_Method: TypeAlias = Literal["default", "paper"]
_Words: TypeAlias = str | Sequence[str]
_Corpus: TypeAlias = _Path | Doc | Iterable[_Path | Doc | tuple[Doc, object]]
_Tuples: TypeAlias = _Path | _DataFrame | Iterable[Mapping[Any, Any] | Sequence[str | float]]
# The value of any other option of the command.
_Option: TypeAlias = bool | float | _Path | Sequence[str] | None

@type_check_only
class _Export(TypedDict, total=False):
    kind: _Kind | None
    limit: int | None

@type_check_only
class _Find(_Export, total=False):
    exact: bool

@type_check_only
class _Svo(TypedDict, total=False):
    table: Literal["svo", "sv", "vo"]
    sort: Literal["count", "logdice"]
    min_count: int
    evidence: int
    exact: bool
    limit: int | None

@type_check_only
class _Domain(TypedDict, total=False):
    method: _Method
    threshold: float | None
    exact: bool
    limit: int | None

@type_check_only
class _God(_Domain, total=False):
    min_score: float
    evidence: int

@disjoint_base
class Index:
    def __new__(cls, path: _Path) -> Self: ...
    def __fspath__(self) -> str: ...
    @property
    def path(self) -> Path: ...
    @property
    def vectors(self) -> Vectors: ...
    def info(self, *, top: int = ...) -> _Record: ...
    def verify(self) -> dict[str, int]: ...
    @overload
    def find(self, *words: _Words, draw: Literal[True], **options: Unpack[_Find]) -> Graphs: ...
    @overload
    def find(self, *words: _Words, count: Literal[True], **options: Unpack[_Find]) -> int: ...
    @overload
    def find(
        self, *, queries: Iterable[_Words], count: Literal[True], **options: Unpack[_Find]
    ) -> list[int]: ...
    @overload
    def find(
        self, *words: _Words, queries: Iterable[_Words] | None = None, **options: Unpack[_Find]
    ) -> list[_Record]: ...
    @overload
    def search(
        self, request: str, *, draw: Literal[True], **options: Unpack[_Export]
    ) -> Graphs: ...
    @overload
    def search(self, request: str, *, count: Literal[True], **options: Unpack[_Export]) -> int: ...
    @overload
    def search(
        self, request: str, *, explain: Literal[True], **options: Unpack[_Export]
    ) -> str: ...
    @overload
    def search(
        self,
        request: str,
        *,
        group_by: _Words | None = None,
        columns: _Words | None = None,
        **options: Unpack[_Export],
    ) -> list[_Record]: ...
    def eventuality(
        self,
        text: str,
        *,
        partial: bool = False,
        threshold: float | None = None,
        limit: int | None = None,
    ) -> list[_Record]: ...
    def related(
        self,
        text: str,
        *,
        sense: _Words | None = None,
        incoming: bool = False,
        limit: int | None = None,
    ) -> list[_Record]: ...
    @overload
    def export(self, output: None = None, **options: Unpack[_Export]) -> list[_Record]: ...
    @overload
    def export(self, output: _Path, **options: Unpack[_Export]) -> None: ...
    @overload
    def svo(
        self,
        subject: str | None = None,
        verb: str | None = None,
        object: str | None = None,
        *,
        count: Literal[True],
        **options: Unpack[_Svo],
    ) -> int: ...
    @overload
    def svo(
        self,
        subject: str | None = None,
        verb: str | None = None,
        object: str | None = None,
        **options: Unpack[_Svo],
    ) -> list[_Record]: ...
    @overload
    def domain(self, *words: _Words, count: Literal[True], **options: Unpack[_Domain]) -> int: ...
    @overload
    def domain(
        self, *, queries: Iterable[_Words], count: Literal[True], **options: Unpack[_Domain]
    ) -> list[int]: ...
    @overload
    def domain(
        self, *words: _Words, queries: Iterable[_Words] | None = None, **options: Unpack[_Domain]
    ) -> list[_Record]: ...
    @overload
    def similarity(self, left: str, right: str, /, *, exact: bool = False) -> float | None: ...
    @overload
    def similarity(
        self, left: Iterable[Sequence[str]], right: None = None, /, *, exact: bool = False
    ) -> list[_Record]: ...
    @overload
    def god(self, *words: _Words, count: Literal[True], **options: Unpack[_God]) -> int: ...
    @overload
    def god(
        self, *, queries: Iterable[_Words], count: Literal[True], **options: Unpack[_God]
    ) -> list[int]: ...
    @overload
    def god(
        self, *words: _Words, queries: Iterable[_Words] | None = None, **options: Unpack[_God]
    ) -> Relations: ...
    def learn(
        self,
        seeds: _Tuples,
        output: _Path | None = None,
        *,
        method: _Method = "default",
        labels: _Path | None = None,
        relations: _Words | None = None,
        force: bool = False,
        **options: _Option,
    ) -> Model: ...
    @overload
    def mine(
        self,
        seeds: _Tuples | None = None,
        *,
        model: Model | _Path | None = None,
        output: None = None,
        head: str | None = None,
        relation: str | None = None,
        tail: str | None = None,
        min_score: float | None = None,
        top: int | str | None = None,
        evidence: int = 0,
        limit: int | None = None,
        **options: _Option,
    ) -> list[_Record]: ...
    @overload
    def mine(
        self,
        seeds: _Tuples | None = None,
        *,
        model: Model | _Path | None = None,
        output: _Path,
        **options: _Option,
    ) -> None: ...

@final
class Model:
    def __new__(cls, path: _Path) -> Self: ...
    def __iter__(self) -> Iterator[_Record]: ...
    @property
    def path(self) -> Path | None: ...
    @property
    def patterns(self) -> list[_Record]: ...
    @property
    def relations(self) -> list[str]: ...
    @property
    def unmatched(self) -> list[_Record]: ...
    def verify(self) -> dict[str, int]: ...

@final
class TupleTable:
    def __new__(cls, tuples: _Tuples) -> Self: ...
    def lookup(self, texts: Iterable[_Words], *, per_line: int | None = None) -> list[_Record]: ...

@final
class Vectors:
    def __len__(self) -> int: ...
    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]: ...
    def __contains__(self, term: str, /) -> bool: ...
    def __getitem__(self, term: str, /) -> NDArray[np.float32]: ...
    @property
    def terms(self) -> list[str]: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def coarse(self) -> NDArray[np.int8]: ...
    @property
    def fine(self) -> NDArray[np.int8]: ...
    @property
    def scales(self) -> NDArray[np.float32]: ...
    def to_numpy(self) -> NDArray[np.float32]: ...

def build(
    inputs: _Corpus,
    output: _Path,
    *,
    force: bool = False,
    memory: str | int | None = None,
    threads: int | None = None,
    min_frequency: int = 0,
    skip_bad: bool = False,
    no_domains: bool = False,
    **options: _Option,
) -> Index: ...
def extract(
    inputs: _Corpus,
    *,
    kind: Literal["eventuality", "pair"] | None = None,
    limit: int | None = None,
    skip_bad: bool = False,
    **options: _Option,
) -> list[_Record]: ...
def lookup(
    tuples: _Tuples, texts: Iterable[_Words], *, per_line: int | None = None
) -> list[_Record]: ...
def evaluate(
    tuples: _Tuples,
    seeds: _Tuples,
    *,
    test: _Tuples | None = None,
    sample: int | None = None,
    random_seed: int = 0,
) -> list[_Record]: ...
def draw_relations(relations: Sequence[_Record]) -> str: ...
def save_relations(relations: Sequence[_Record], title: str, path: _Path) -> None: ...
def main(arguments: Sequence[str]) -> int: ...
