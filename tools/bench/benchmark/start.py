"""From the start of a process to its first answer, on the corpus and on the demo."""

import sqlite3
import string
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from .bench import Bench, Row, Side
from .measure import run, timed
from .programs import ROOT

WORDS = ["dog", "eat"]


def index_lemmas(bench: Bench, path: Path) -> None:
    """Without text, positions or sizes, and cut at spaces only."""
    marks = string.punctuation.replace("'", "''").replace('"', '""')
    options = f"content='', detail=none, columnsize=0, tokenize=\"ascii tokenchars '{marks}'\""
    with (
        closing(sqlite3.connect(path)) as database,
        database,
        bench.dumped("lemmas").open() as lines,
    ):
        database.execute(f"CREATE VIRTUAL TABLE sentences USING fts5(lemmas, {options})")
        database.executemany(
            "INSERT INTO sentences (rowid, lemmas) VALUES (?, ?)", enumerate(lines)
        )
        database.execute("INSERT INTO sentences (sentences) VALUES ('optimize')")


def process(*command: object) -> Side:
    return lambda: timed(lambda: [int(run(*command))])


def rows(bench: Bench) -> Iterator[Row]:
    def find(index: Path) -> Side:
        return process(bench.programs.aserdex, "find", index, *WORDS, "--exact", "--count")

    query = f"SELECT count(*) FROM sentences WHERE sentences MATCH '{' '.join(WORDS)}'"
    peer = process(
        "sqlite3", "-readonly", bench.made("fts.db", partial(index_lemmas, bench)), query
    )
    job = "process start to the answer of `find --count`"
    yield bench.compare(job, find(bench.index), "`sqlite3` with FTS5", peer, 1)

    demo = bench.made(
        "demo.idx", partial(bench.aserdex, "build", ROOT / "fixtures/demo/corpus.conllu", "-o")
    )
    ours, small = find(bench.index), find(demo)
    yield bench.compare(
        job,
        lambda: replace(ours(), answer=()),
        "itself on the demo",
        lambda: replace(small(), answer=()),
        None,
    )
