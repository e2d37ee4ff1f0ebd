"""What the jobs share: inputs that are made once, and turns between two sides."""

import argparse
import json
import math
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from .measure import Timing, duration, megabytes, reported, run
from .programs import Programs

Row = dict[str, str]
Side = Callable[[], Timing]


def load() -> str:
    return f"{os.getloadavg()[0]:.1f}"


def table_row(job: str, peer: str, ours: str, theirs: str, ratio: float, goal: float | None) -> Row:
    verdict = "" if goal is None else f"{goal:g}x" + (", **short**" if ratio < goal else "")
    shown = f"{ratio:.{0 if ratio >= 100 else 1 if ratio >= 10 else 2}f}x"
    cells = {
        "job": job,
        "against": peer,
        "aserdex": ours,
        "other": theirs,
        "ratio": shown,
        "goal": verdict,
    }
    return {**cells, "CPU ratio": "", "turns": "", "load": ""}


def size_row(job: str, source: str, index: int, stored: int, goal: float) -> Row:
    return table_row(job, source, megabytes(index), megabytes(stored), stored / index, goal)


@dataclass
class Bench:
    programs: Programs
    work: Path
    options: argparse.Namespace

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        """A file or folder in the work folder, made if it is not there."""
        path = self.work / name
        if not path.exists():
            partial = self.work / f"partial.{name}"
            make(partial)
            partial.rename(path)
        return path

    def dumped(self, command: str, *arguments: str) -> Path:
        """What the driver prints of the index."""
        name = "-".join([command, *arguments])
        return self.made(
            name, lambda path: run(self.programs.driver, command, self.index, *arguments, to=path)
        )

    def lines(self, name: str, lines: list[str]) -> Path:
        (self.work / name).write_text("".join(f"{line}\n" for line in lines))
        return self.work / name

    def aserdex(self, *arguments: object) -> bytes:
        return run(self.programs.aserdex, *arguments)

    def driver(self, *arguments: object) -> Side:
        return lambda: reported(self.programs.driver, *arguments)

    def info(self, index: Path) -> Any:
        return json.loads(self.aserdex("info", index, "--format", "jsonl"))

    @property
    def index(self) -> Path:
        return self.made(
            "corpus.idx", lambda path: self.aserdex("build", *self.options.corpus, "-o", path)
        )

    @property
    def model(self) -> Path:
        seeds = self.options.seeds
        return self.made(
            "model", lambda path: self.aserdex("learn", self.index, "--seeds", seeds, "-o", path)
        )

    def compare(self, job: str, ours: Side, peer: str, theirs: Side, goal: float | None) -> Row:
        """Gives both sides their turns, checks that they agree, and reports the medians."""
        turns: list[tuple[Timing, Timing]] = []
        end = time.monotonic() + self.options.patience
        while not turns or (len(turns) < self.options.repeats and time.monotonic() < end):
            turns.append((ours(), theirs()))
            for at, (one, other) in enumerate(
                zip(*(side.answer for side in turns[-1]), strict=True)
            ):
                if not math.isclose(one, other, rel_tol=1e-9):
                    sys.exit(
                        f"{job}: answer {at + 1} is {one} from aserdex, and {other} from {peer}"
                    )
        wall, other_wall = (median(turn[side].wall for turn in turns) for side in [0, 1])
        cpu, other_cpu = (median(turn[side].cpu for turn in turns) for side in [0, 1])
        row = table_row(job, peer, duration(wall), duration(other_wall), other_wall / wall, goal)
        return {
            **row,
            "CPU ratio": f"{other_cpu / cpu:.1f}x",
            "turns": str(len(turns)),
            "load": load(),
        }
