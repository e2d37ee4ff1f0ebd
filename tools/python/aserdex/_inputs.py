"""Python's objects as the inputs that the library reads."""

import csv
import json
import os
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from ._conllu import conllu
from ._errors import UsageError


def corpus(inputs: Any) -> tuple[list[Any], Iterator[str] | None]:
    """The leading paths, and the CoNLL-U of the spaCy documents after them, if there are any."""
    is_one = isinstance(inputs, str | os.PathLike) or hasattr(inputs, "has_annotation")
    items, paths = iter([inputs] if is_one else inputs), list[Any]()
    for item in items:
        if not isinstance(item, str | os.PathLike):
            return paths, conllu(chain([item], items))
        paths.append(item)
    if not paths:
        raise UsageError("there are no inputs. Pass paths, or spaCy documents")
    return paths, None


def write_tuples(tuples: Any, path: Path) -> None:
    """Records as JSON Lines, whose names the library knows; plain tuples as rows."""
    if hasattr(tuples, "to_json"):
        if all(isinstance(column, str) for column in tuples.columns):
            tuples.to_json(path, orient="records", lines=True)
            return
        tuples = tuples.itertuples(index=False)
    with open(path, "w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, delimiter="\t", lineterminator="\n")
        for item in tuples:
            if isinstance(item, Mapping):
                print(json.dumps(dict(item)), file=file)
            elif isinstance(item, str):
                raise TypeError(f"expected a record or (relation, head, tail), not {item!r}")
            else:
                rows.writerow(item)
