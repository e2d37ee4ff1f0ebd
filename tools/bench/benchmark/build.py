"""A whole build from CoNLL-U, against three tools that each do a part of it."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial

import duckdb
from sklearn.utils.extmath import randomized_svd

from .bench import Bench, Row, size_row
from .measure import Answer, Timing, reported, size, timed, watched
from .svd import read_matrix

# Comments, blank lines and multiword tokens do not fit these columns, and so are passed over.
LOAD = """
CREATE TABLE words AS FROM read_csv($files, delim = '\t', quote = '', escape = '', header = false,
  auto_detect = false, ignore_errors = true,
  columns = {id: 'SMALLINT', form: 'TEXT', lemma: 'TEXT', upos: 'TEXT', xpos: 'TEXT', feats: 'TEXT',
    head: 'SMALLINT', label: 'TEXT', deps: 'TEXT', misc: 'TEXT'})
"""
GROUP = """
CREATE TABLE svo AS
SELECT s.lemma AS subject, v.lemma AS verb, o.lemma AS object, count(*) AS count
FROM words s JOIN words o ON o.rowid - o.id + o.head = s.rowid - s.id + s.head
  JOIN words v ON v.rowid = s.rowid - s.id + s.head
WHERE s.label = 'nsubj' AND o.label IN ('obj', 'dobj') GROUP BY ALL
"""


def aserdex(bench: Bench, *options: object) -> Timing:
    """A build whose answer is its number of tokens."""
    index = bench.work / "timed.idx"
    timing, _ = watched(
        [bench.programs.aserdex, "build", *bench.options.corpus, "-o", index, *options]
    )
    timing.answer = [bench.info(index)["tokens"]]
    shutil.rmtree(index)
    return timing


def load_and_group(bench: Bench) -> Answer:
    with tempfile.TemporaryDirectory(dir=bench.work) as folder:
        database = duckdb.connect(
            f"{folder}/words.duckdb", config={"threads": bench.options.threads}
        )
        database.execute(LOAD, {"files": [str(path) for path in bench.options.corpus]}).execute(
            GROUP
        )
        answer: Answer = database.execute("SELECT count(*) FROM words").fetchall()[0]
        database.close()
        return answer


def peers(bench: Bench, contexts: str | None) -> Timing:
    """tantivy is handed its lemmas, and scikit-learn its weighted matrix, at no cost to either."""
    timing = timed(lambda: load_and_group(bench))
    with tempfile.TemporaryDirectory(dir=bench.work) as folder:
        timing += reported(bench.programs.tantivy, "index", folder, bench.dumped("lemmas"))
    if contexts:
        matrix = read_matrix(bench.dumped("matrix", contexts))
        dimensions = bench.info(bench.index)["model"]["dimensions"]
        timing += timed(lambda: randomized_svd(matrix, dimensions, random_state=0)[1])
    return timing


def rows(bench: Bench) -> Iterator[Row]:
    model = bench.info(bench.index)["model"]
    for options, contexts in [
        ("", model["context_kind"]),
        ("--contexts passages --window 20", "passages"),
    ]:
        yield bench.compare(
            f"`{f'build {options}'.strip()}` from CoNLL-U, {model['dimensions']} dimensions",
            partial(aserdex, bench, *options.split()),
            "DuckDB + tantivy + scikit-learn",
            partial(peers, bench, contexts),
            2,
        )
    files = [str(path) for path in bench.options.corpus]
    lines = "read_csv($1, columns = {line: 'VARCHAR'}, delim = '', quote = '', auto_detect = false)"
    unpacked = duckdb.execute(
        f"SELECT sum(coalesce(strlen(line), 0) + 1) FROM {lines}", [files]
    ).fetchall()
    yield size_row("index size", "the CoNLL-U, unpacked", size(bench.index), unpacked[0][0], 2)
