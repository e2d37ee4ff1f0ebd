"""Applying the commonest patterns of a learnt model to every eventuality."""

import csv
from collections import Counter
from collections.abc import Iterator

from .bench import Bench, Row
from .joins import Words, sql
from .measure import timed


def rows(bench: Bench) -> Iterator[Row]:
    support: Counter[str] = Counter()
    with (bench.model / "patterns.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            support[row["pattern"]] += int(row["support"])
    requests = [request for request, _ in support.most_common() if sql(request)][:20]
    words = Words(bench, "eventuality")
    yield bench.compare(
        f"a model's {len(requests)} commonest patterns, counted",
        bench.driver("apply", bench.index, bench.lines("requests", requests)),
        "DuckDB",
        lambda: timed(lambda: words.count(*requests)),
        3,
    )
