"""Pattern search, selective and not."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import treesearch

from .bench import Bench, Row
from .joins import Words
from .measure import Answer, timed

EDGES = "V -[nsubj]-> S; V -[obj]-> O"
EVERY_SVO = f"pattern {{ {EDGES} }}"
# Name, request, the tests on V for treesearch (whose lemmas keep their case), and goal.
CASES = [
    (
        "subject and object of `eat`",
        f'pattern {{ V[lemma="eat"]; {EDGES} }}',
        'lemma="eat" | lemma="Eat"',
        30,
    ),
    ("every subject-verb-object", EVERY_SVO, "", 3),
]
SHARDS = 16


def export_shards(bench: Bench, folder: Path) -> None:
    """The converted trees, unpacked, in several files: treesearch gives a thread to each."""
    folder.mkdir()
    text, start = bench.aserdex("export", bench.index, "--format", "conllu"), 0
    for shard in range(1, SHARDS + 1):
        end = text.rindex(b"\n\n", 0, len(text) * shard // SHARDS) + 2
        (folder / f"{shard}.conllu").write_bytes(text[start:end])
        start = end


def scan(folder: Path, tests: str) -> Answer:
    treebank = treesearch.Treebank.from_glob(f"{folder}/*.conllu")
    return [
        sum(
            1
            for _ in treebank.search(
                f"MATCH {{ V [{tests}]; S []; O []; {EDGES}; }}", ordered=False
            )
        )
    ]


def rows(bench: Bench) -> Iterator[Row]:
    words, shards = Words(bench, "sentence"), bench.made("shards", partial(export_shards, bench))
    for name, request, tests, goal in CASES:
        ours = bench.driver("search", bench.index, request)
        peers = {
            "DuckDB": partial(words.count, request),
            "treesearch-ud": partial(scan, shards, tests),
        }
        for peer, work in peers.items():
            yield bench.compare(f"`search`: {name}", ours, peer, partial(timed, work), goal)
