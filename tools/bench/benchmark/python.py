"""Calls through the Python package against the same calls from Rust."""

import json
import shutil
import sys
from collections.abc import Iterator

from .bench import Bench, Row, load
from .measure import duration, run
from .programs import ROOT


def rows(bench: Bench) -> Iterator[Row]:
    # A copy, so that the checkout's package keeps the extension module that its tests use.
    folder, source = bench.work / "python", ROOT / "tools/python"
    ignore = shutil.ignore_patterns("*.so")
    shutil.copytree(source / "aserdex", folder / "aserdex", ignore=ignore, dirs_exist_ok=True)
    shutil.copy(bench.programs.extension, folder / "aserdex/_native.abi3.so")
    script = shutil.copy(source / "overhead.py", folder)
    for line in run(sys.executable, script, bench.index, bench.programs.rust_calls).splitlines():
        call = json.loads(line)
        times = {side: duration(call[f"{side.lower()}_us"] / 1e6) for side in ["Rust", "Python"]}
        extra = f"{call['extra_us']} µs"
        yield {"call": call["call"], **times, "extra": extra, "load": load()}
