"""Every command as a process, with its output thrown away."""

import json
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from .bench import Bench, Row, load
from .measure import Command, duration, megabytes, watched
from .search import CASES

QUERIES = [
    "info INDEX",
    "find INDEX dog eat",
    "find INDEX the be --count",
    *(f"search INDEX '{request}' --count" for _, request, _, _ in CASES),
    "eventuality INDEX TEXT",
    "eventuality INDEX TEXT --partial",
    "related INDEX TEXT",
    "svo INDEX --verb eat",
    "domain INDEX planet",
    "similarity INDEX PAIRS",
    "god INDEX planet",
    "god INDEX planet --evidence 3 --limit 20",
    "mine INDEX --model MODEL --head dog",
    "lookup TUPLES PAIRS",
    "evaluate TUPLES --seeds SEEDS",
    "verify INDEX",
    "export INDEX --format tsv",
]


def measured(
    bench: Bench, line: str, names: dict[str, object], stdin: IO[bytes] | None = None
) -> Row:
    """Runs a command line once, with each capitalised name replaced."""
    command: Command = [
        bench.programs.aserdex,
        *(names.get(word, word) for word in shlex.split(line)),
    ]
    timing, peak = watched(command, stdin)
    memory = megabytes(peak) if peak else ""
    times = {"time": duration(timing.wall), "CPU": duration(timing.cpu)}
    return {"command": f"`{line}`", **times, "RssAnon": memory, "load": load()}


def on_index(bench: Bench, index: Path, memory: str) -> Iterator[Row]:
    listing = bench.aserdex(
        "find", index, "eat", "--kind", "eventuality", "--format", "jsonl", "--limit", 1
    )
    seeds = bench.options.seeds.read_text().splitlines()[:1000]
    with tempfile.TemporaryDirectory(dir=bench.work) as folder:
        names: dict[str, object] = {
            "INDEX": index,
            "SEEDS": bench.options.seeds,
            "MODEL": Path(folder, "model"),
            "TUPLES": Path(folder, "tuples.tsv"),
            "PAIRS": bench.lines("pairs", ["\t".join(line.split("\t")[1:3]) for line in seeds]),
            "TEXT": " ".join(json.loads(listing)["words"]) if listing else "eat",
        }
        yield measured(bench, f"learn INDEX --seeds SEEDS -o MODEL --memory {memory}", names)
        yield measured(bench, f"mine INDEX --model MODEL -o TUPLES --memory {memory}", names)
        yield from (measured(bench, line, names) for line in QUERIES)


def rows(bench: Bench) -> Iterator[Row]:
    yield measured(bench, "extract FILE", {"FILE": bench.options.corpus[0]})
    yield from on_index(bench, bench.index, bench.options.memory)
