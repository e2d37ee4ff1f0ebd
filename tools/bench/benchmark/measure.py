"""Clocks for calls and for processes."""

import json
import os
import re
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

Command = Sequence[object]
Answer = Sequence[float]

# A quick job is repeated for this many seconds, as in driver/clock.rs.
LEAST = 0.2


@dataclass
class Timing:
    """Seconds for one run, and what it found."""

    wall: float
    cpu: float
    answer: Answer = ()

    def __add__(self, other: "Timing") -> "Timing":
        return Timing(self.wall + other.wall, self.cpu + other.cpu, self.answer)

    def per(self, items: int) -> "Timing":
        return Timing(self.wall / items, self.cpu / items, self.answer)


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work: Callable[[], Answer]) -> Timing:
    """The mean of the runs after the first, or the first if warming cannot matter to it."""
    for least in [0, LEAST]:
        start, cpu, answer, runs = time.perf_counter(), cpu_seconds(), work(), 1
        while time.perf_counter() - start < least:
            work()
            runs += 1
        timing = Timing(time.perf_counter() - start, cpu_seconds() - cpu, answer).per(runs)
        if timing.wall > 5 * LEAST:
            break
    return timing


def words(command: Command) -> list[str]:
    return [str(word) for word in command]


def run(*command: object, to: Path | None = None) -> bytes:
    """A program's output, unless that goes to a file. A failure ends the benchmark."""
    with (to or Path(os.devnull)).open("wb") as file:
        output = file if to else subprocess.PIPE
        done = subprocess.run(words(command), stdout=output, stderr=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(words(command))} failed: {done.stderr.decode()}")
    return done.stdout


def reported(*command: object) -> Timing:
    """The timing that a program takes of itself."""
    return Timing(**json.loads(run(*command)))


def watched(command: Command, stdin: IO[bytes] | None = None) -> tuple[Timing, int]:
    """One run of a program, and the most anonymous resident memory seen in it, every 20 ms."""
    start, peak, ended = time.perf_counter(), 0, threading.Event()
    process = subprocess.Popen(words(command), stdin=stdin, stdout=subprocess.DEVNULL)

    def sample() -> None:
        nonlocal peak
        while not ended.wait(0.02):
            found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = max(peak, int(found[1]) * 1024 if found else 0)

    sampler = threading.Thread(target=sample, daemon=True)
    sampler.start()
    # The process stays in /proc until it is reaped, which waits for the sampler.
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    wall, before = time.perf_counter() - start, cpu_seconds()
    ended.set()
    sampler.join()
    if process.wait():
        sys.exit(f"{' '.join(words(command))} failed")
    return Timing(wall, cpu_seconds() - before), peak


def duration(seconds: float) -> str:
    unit, scale = ("s", 1.0) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.{0 if seconds * scale >= 100 else 1}f} {unit}"


def size(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


def megabytes(count: float) -> str:
    return f"{count / 1e6:,.0f} MB"
