"""The paper's GOD query, against NumPy and SQLite on the same vectors and counts."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from .bench import Bench, Row
from .measure import Answer, run, timed

# Clustered by subject, with both pair counts in the row. The plus sign stops SQLite from probing
# for every subject and object in turn.
SCHEMA = """
CREATE TABLE terms (id INTEGER PRIMARY KEY, text TEXT, count REAL);
CREATE TABLE svo (subject INTEGER, verb TEXT, object INTEGER, count REAL, sv REAL, vo REAL,
  PRIMARY KEY (subject, object, verb)) WITHOUT ROWID;
"""
QUERY = """
WITH domain AS MATERIALIZED (SELECT value FROM json_each(?))
SELECT s.text, verb, o.text,
  svo.count / min(s.count, o.count) / (sv / s.count + vo / o.count) AS score
FROM svo CROSS JOIN terms s ON s.id = subject CROSS JOIN terms o ON o.id = object
WHERE subject IN domain AND +object IN domain AND subject <> object ORDER BY score DESC
"""


def table(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text().split("\n")[:-1]]


def dump(bench: Bench, folder: Path) -> None:
    folder.mkdir()
    run(bench.programs.driver, "domains", bench.index, folder)
    with closing(sqlite3.connect(folder / "tables.db")) as database, database:
        database.executescript(SCHEMA)
        database.executemany("INSERT INTO terms VALUES (?, ?, ?)", table(folder / "terms.tsv"))
        database.executemany("INSERT INTO svo VALUES (?, ?, ?, ?, ?, ?)", table(folder / "svo.tsv"))


def rows(bench: Bench) -> Iterator[Row]:
    folder = bench.made("domains", lambda path: dump(bench, path))
    terms = table(folder / "terms.tsv")
    ids = np.array([int(term[0]) for term in terms])
    vectors = np.fromfile(folder / "vectors", np.float32).reshape(len(terms), -1)
    database = sqlite3.connect(folder / "tables.db")
    database.execute("PRAGMA mmap_size = 2000000000")
    # Every 20th common term, unless its domain hangs on the last bits of a cosine.
    queries = {
        terms[row][1]: row
        for row in range(0, min(2000, len(terms)), 20)
        if terms[row][1].isalpha() and np.abs(vectors @ vectors[row] - 0.5).min() > 1e-5
    }

    def peer() -> Answer:
        answer = []
        for row in queries.values():
            domain = ids[vectors @ vectors[row] > 0.5]
            relations = database.execute(QUERY, [json.dumps(domain.tolist())]).fetchall()
            answer += [len(relations), sum(relation[-1] for relation in relations)]
        return answer

    ours = bench.driver("god", bench.index, bench.lines("queries", list(queries)))
    yield bench.compare(
        f"`god --method paper`, mean of {len(queries)} queries",
        lambda: ours().per(len(queries)),
        "NumPy + SQLite",
        lambda: timed(peer).per(len(queries)),
        5,
    )
