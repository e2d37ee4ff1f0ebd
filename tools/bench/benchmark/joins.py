"""Dependency patterns as self-joins in DuckDB, on a table laid out for them."""

import itertools
import re
from collections import defaultdict

import duckdb

from .bench import Bench
from .measure import Answer

# One integer key for a join, and enums for the tests.
LOAD = """
CREATE TABLE text AS FROM read_csv('{path}', delim = '\t', quote = '', escape = '', header = false,
  auto_detect = false,
  columns = {{id: 'INT', head: 'INT', lemma: 'TEXT', upos: 'TEXT', label: 'TEXT', own: 'BOOL'}});
CREATE TYPE lemma AS ENUM (SELECT DISTINCT lemma FROM text WHERE lemma IS NOT NULL);
CREATE TYPE upos AS ENUM (SELECT DISTINCT upos FROM text WHERE upos IS NOT NULL);
CREATE TYPE label AS ENUM (SELECT DISTINCT label FROM text);
CREATE TABLE words AS
  SELECT id, head, lemma::lemma AS lemma, upos::upos AS upos, label::label AS label, own FROM text;
DROP TABLE text;
ANALYZE;
"""
TEST = re.compile(r'(\w+)\[(upos|lemma)="?(\w+)"?\]')
EDGE = re.compile(r"(\w+) -\[([a-z:]+)\]-> (\w+)")


def sql(request: str) -> str | None:
    """The query that counts a request's matches, if that is a tree of plain tests and labels."""
    tests: dict[str, list[tuple[str, str]]] = defaultdict(list)
    dependents: dict[str, list[str]] = defaultdict(list)
    for clause in request.removeprefix("pattern { ").removesuffix(" }").split("; "):
        if test := TEST.fullmatch(clause):
            tests[test[1]].append((test[2], test[3]))
        elif edge := EDGE.fullmatch(clause):
            tests[edge[3]].append(("label", edge[2]))
            dependents[edge[1]].append(edge[3])
        else:
            return None
    conditions = [
        f"{node}.{column} = TRY_CAST('{value}' AS {column})"
        for node in tests
        for column, value in tests[node]
    ]
    for head, under in dependents.items():
        # A head without a test needs no table of its own.
        conditions += [f"{node}.head = {head}.id" for node in under if head in tests]
        conditions += [f"{one}.head = {other}.head" for one, other in itertools.pairwise(under)]
    edges = {(head, node) for head, under in dependents.items() for node in under}
    for one, other in itertools.combinations(tests, 2):
        if not edges & {(one, other), (other, one)}:
            conditions.append(f"{one}.id <> {other}.id")
    conditions += [f"{node}.own" for node in tests if all(node != edge[1] for edge in edges)]
    tables = ", ".join(f"words {node}" for node in tests)
    return f"SELECT count(*) FROM {tables} WHERE {' AND '.join(conditions)}"


class Words:
    """The words of one kind of graph, in memory."""

    def __init__(self, bench: Bench, kind: str) -> None:
        self.database = duckdb.connect(config={"threads": bench.options.threads})
        self.database.execute(LOAD.format(path=bench.dumped("tokens", kind)))

    def count(self, *requests: str) -> Answer:
        return [self.database.execute(str(sql(request))).fetchall()[0][0] for request in requests]
