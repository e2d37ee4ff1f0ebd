"""Candidate matching: counts of the sentences that hold all of some words."""

import itertools
import os
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from .bench import Bench, Row
from .measure import Timing, reported, run


def seed_queries(seeds: Path) -> list[str]:
    """The seeds that are all letters: only aserdex would cut at hyphens and apostrophes."""
    texts = (
        " ".join(line.lower().split("\t")[1:3]).split() for line in seeds.read_text().splitlines()
    )
    return [" ".join(words) for words in texts if "".join(words).isalpha()]


def word_pairs(lemmas: Path) -> tuple[list[str], list[str]]:
    """The two rarest words of some 1,000 sentences, and every two of the 20 commonest words."""
    sentences = lemmas.read_text().splitlines()
    counts = Counter(itertools.chain.from_iterable(map(str.split, sentences)))
    rare = []
    for sentence in sentences[:: max(1, len(sentences) // 1000)]:
        known = sorted(
            {
                (counts[word], word)
                for word in sentence.split()
                if word.isalpha() and counts[word] > 5
            }
        )
        if len(known) > 1:
            rare.append(f"{known[0][1]} {known[1][1]}")
    common = [word for word, _ in counts.most_common(100) if word.isalpha()][:20]
    return rare, [" ".join(pair) for pair in itertools.combinations(common, 2)]


def singly(program: Path, index: Path, queries: Path, count: int) -> Timing:
    with patch.dict(os.environ, RAYON_NUM_THREADS="1"):
        return reported(program, "find", index, queries).per(count)


def rows(bench: Bench) -> Iterator[Row]:
    driver, tantivy, lemmas = bench.programs.driver, bench.programs.tantivy, bench.dumped("lemmas")

    def index_lemmas(folder: Path) -> None:
        folder.mkdir()
        run(tantivy, "index", folder, lemmas)

    peer = bench.made("tantivy", index_lemmas)
    seeds = seed_queries(bench.options.seeds)
    file = bench.lines("queries", seeds)
    yield bench.compare(
        f"`find`: {len(seeds):,} seeds as a batch",
        bench.driver("find", bench.index, file),
        "tantivy",
        partial(reported, tantivy, "find", peer, file),
        2,
    )
    for name, queries in zip(["rare", "common"], word_pairs(lemmas), strict=True):
        file = bench.lines("queries", queries)
        ours = partial(singly, driver, bench.index, file, len(queries))
        theirs = partial(singly, tantivy, peer, file, len(queries))
        yield bench.compare(f"`find`: two {name} words", ours, "tantivy", theirs, 2)
