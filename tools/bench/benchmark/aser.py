"""A build from a synthetic ASER database, against a loop that only reads it."""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from .bench import Bench, Row, size_row
from .measure import Answer, Timing, run, size, timed, watched


def read(database: Path) -> Answer:
    eventualities = pairs = 0
    with closing(sqlite3.connect(database)) as connection:
        for row in connection.execute("SELECT * FROM Eventualities"):
            json.loads(row[-1])
            eventualities += 1
        for _ in connection.execute("SELECT * FROM Relations"):
            pairs += 1
    return eventualities, pairs


def rows(bench: Bench) -> Iterator[Row]:
    count, index = bench.options.aser_rows, bench.work / "aser.idx"
    generate = [bench.programs.driver, "generate", bench.index, count, count, "--database"]
    database = bench.made(f"aser-{count}.db", lambda path: run(*generate, path))

    def build() -> Timing:
        shutil.rmtree(index, ignore_errors=True)
        timing, _ = watched(
            [bench.programs.aserdex, "build", database, "-o", index, "--no-domains"]
        )
        timing.answer = [bench.info(index)[kind] for kind in ["eventualities", "pairs"]]
        return timing

    job = f"`build --no-domains` from a synthetic ASER 2.0 database, 2 tables of {count:,} rows"
    yield bench.compare(job, build, "a Python read loop", lambda: timed(lambda: read(database)), 3)
    yield size_row("its index size", "the database", size(index), size(database), 5)
