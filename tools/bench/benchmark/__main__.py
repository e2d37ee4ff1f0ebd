"""Times aserdex against its peers on a parsed corpus, and prints a Markdown table."""

import argparse
import contextlib
import importlib
import os
import platform
import re
import tempfile
from pathlib import Path

from .bench import Bench
from .programs import ROOT, Programs

JOBS = [
    *["build", "aser", "find", "search", "patterns", "god", "svd", "start"],
    *["threads", "python", "commands"],
]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/bench/run", description=__doc__)
    add = parser.add_argument
    add("corpus", nargs="+", type=Path, help="CoNLL-U files: plain, .gz or .zst")
    add(
        "--seeds", required=True, type=Path, help="TSV of relation, head and tail, without a header"
    )
    add(
        "--jobs", nargs="+", choices=JOBS, default=JOBS, metavar="JOB", help=f"of {', '.join(JOBS)}"
    )
    add("--repeats", type=int, default=5, help="turns for each side (default: %(default)s)")
    add(
        "--patience",
        type=float,
        default=120,
        help="seconds after which no turn begins (default: 120)",
    )
    add(
        "--threads",
        type=int,
        default=len(os.sched_getaffinity(0)),
        help="for both sides (default: all)",
    )
    add("--profile", default="release", help="aserdex's cargo profile (default: %(default)s)")
    add("--no-compile", action="store_true", help="time the programs that an earlier run compiled")
    add(
        "--aser-rows",
        type=int,
        default=1_000_000,
        help="in each table of the synthetic ASER database",
    )
    add("--work", type=Path, help="keep what is made of this corpus here, and use it again")
    add(
        "--scale",
        nargs=2,
        type=int,
        metavar=("EVENTUALITIES", "PAIRS"),
        help="instead, widen the corpus to this size and time every command on it",
    )
    add("--memory", default="4G", help="with --scale: the budget of build, learn and mine")
    add(
        "--database",
        action="store_true",
        help="with --scale: build from an ASER database, not a stream",
    )
    options = parser.parse_args()
    for path in [*options.corpus, options.seeds]:
        if not path.is_file():
            parser.error(f"{path} is not a file")
    if min(options.repeats, options.threads) < 1:
        parser.error("--repeats and --threads are at least 1")
    return options


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e9
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB"


def main() -> None:
    options = arguments()
    # Libraries read these as they load, so the jobs are imported afterwards.
    for library in ["RAYON", "OPENBLAS", "OMP"]:
        os.environ[f"{library}_NUM_THREADS"] = str(options.threads)
    programs, jobs = Programs(options.profile), ["scale"] if options.scale else options.jobs
    if not options.no_compile:
        programs.compile(jobs)
    with contextlib.ExitStack() as stack:
        # Not the system's temporary folder, which may be in memory.
        work = options.work or Path(
            stack.enter_context(tempfile.TemporaryDirectory(dir=ROOT / "target"))
        )
        work.mkdir(parents=True, exist_ok=True)
        bench = Bench(programs, work, options)
        print(f"{hardware()}; {options.threads} threads; profile {options.profile}")
        header = None
        for name in jobs:
            for row in importlib.import_module(f".{name}", __package__).rows(bench):
                if header != list(row):
                    header = list(row)
                    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
                print(f"| {' | '.join(row.values())} |", flush=True)


main()
