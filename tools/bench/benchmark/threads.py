"""Two threads against one."""

import os
import zlib
from collections.abc import Iterator
from functools import partial
from unittest.mock import patch

from . import build
from .bench import Bench, Row, Side
from .measure import Timing, watched
from .search import EVERY_SVO


def on(threads: int, side: Side) -> Timing:
    with patch.dict(os.environ, RAYON_NUM_THREADS=str(threads)):
        return side()


def mine(bench: Bench) -> Timing:
    tuples = bench.work / "threads.tsv"
    timing, _ = watched(
        [bench.programs.aserdex, "mine", bench.index, "--model", bench.model, "-o", tuples]
    )
    timing.answer = divmod(zlib.crc32(tuples.read_bytes()), 1 << 16)
    return timing


def rows(bench: Bench) -> Iterator[Row]:
    sides: dict[str, Side] = {
        "`build`": partial(build.aserdex, bench),
        "`search`, every subject-verb-object": bench.driver("search", bench.index, EVERY_SVO),
        "`mine --model`": partial(mine, bench),
    }
    for job, side in sides.items():
        yield bench.compare(
            f"{job}, two threads", partial(on, 2, side), "one thread", partial(on, 1, side), 1.7
        )
