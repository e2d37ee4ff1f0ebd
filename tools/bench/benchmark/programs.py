"""The Rust programs that are timed."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[3]


class Programs:
    def __init__(self, profile: str) -> None:
        self.profile = profile
        self.peer_target = Path(os.environ["ASERDEX_CACHE"], "tantivy-peer")
        folder = ROOT / "target" / ("debug" if profile == "dev" else profile)
        self.aserdex = folder / "aserdex"
        self.driver = folder / "examples/bench-driver"
        self.extension = folder / "lib_native.so"
        self.rust_calls = folder / "examples/rust_calls"
        self.tantivy = self.peer_target / "release/tantivy-peer"

    def compile(self, jobs: list[str]) -> None:
        ours = (
            f"tools/dev cargo build --locked --profile {self.profile}"
            " --target-dir target -p aserdex -p aserdex-python --bin aserdex --example bench-driver"
        )
        peer = "cargo build --locked --release --manifest-path tools/bench/tantivy/Cargo.toml"
        commands = [(ours + (" --lib --example rust_calls" if "python" in jobs else "")).split()]
        if {"build", "find"}.intersection(jobs):
            commands.append([*peer.split(), "--target-dir", str(self.peer_target)])
        for command in commands:
            environment = {**os.environ, "ASERDEX_ROCKSDB": "static"}
            subprocess.run(command, cwd=ROOT, env=environment, check=True)
