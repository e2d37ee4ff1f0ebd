"""Dependency patterns as self-joins in DuckDB, on a table laid out for them."""

import itertools
import re
from collections import defaultdict

import duckdb

from .bench import Bench
from .measure import Answer

# One integer key a join, enums for the tags, and an order in which a test skips most row groups.
LOAD = """
CREATE TABLE text AS FROM read_csv('{path}', delim = '\t', quote = '', escape = '', header = false,
  auto_detect = false,
  columns = {{id: 'INT', head: 'INT', lemma: 'TEXT', upos: 'TEXT', label: 'TEXT', own: 'BOOL'}});
CREATE TYPE lemma AS TEXT;
CREATE TYPE upos AS ENUM (SELECT DISTINCT upos FROM text WHERE upos IS NOT NULL);
CREATE TYPE label AS ENUM (SELECT DISTINCT label FROM text);
CREATE TABLE words AS
  SELECT id, head, lemma, upos::upos AS upos, label::label AS label, own FROM text
  ORDER BY label, lemma;
DROP TABLE text;
ANALYZE;
"""
TEST = re.compile(r'(\w+)\[(upos|lemma)="?(\w+)"?\]')
EDGE = re.compile(r"(\w+) -\[([a-z:]+)\]-> (\w+)")


def sql(request: str, in_trees: bool = False) -> str | None:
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
        labels = {test for test in tests[one] + tests[other] if test[0] == "label"}
        are_distinct = edges & {(one, other), (other, one)} or (in_trees and len(labels) > 1)
        if not are_distinct:
            conditions.append(f"{one}.id <> {other}.id")
    conditions += [f"{node}.own" for node in tests if all(node != edge[1] for edge in edges)]
    tables = ", ".join(f"words {node}" for node in tests)
    return f"SELECT count(*) FROM {tables} WHERE {' AND '.join(conditions)}"


class Words:
    """The words of one kind of graph, in memory."""

    def __init__(self, bench: Bench, kind: str) -> None:
        self.in_trees = kind == "sentence"
        self.database = duckdb.connect(config={"threads": bench.options.threads})
        self.database.execute(LOAD.format(path=bench.dumped("tokens", kind)))

    def count(self, *requests: str) -> Answer:
        return [
            self.database.execute(str(sql(request, self.in_trees))).fetchall()[0][0]
            for request in requests
        ]
