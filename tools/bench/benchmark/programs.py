"""The three Rust programs that are timed."""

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
        self.tantivy = self.peer_target / "release/tantivy-peer"

    def compile(self, with_peer: bool) -> None:
        ours = f"tools/dev cargo build --locked --no-default-features --profile {self.profile}"
        peer = "cargo build --locked --release --manifest-path tools/bench/tantivy/Cargo.toml"
        commands = [f"{ours} --target-dir target --bin aserdex --example bench-driver".split()]
        if with_peer:
            commands.append([*peer.split(), "--target-dir", str(self.peer_target)])
        for command in commands:
            subprocess.run(
                command, cwd=ROOT, env={**os.environ, "ASERDEX_ROCKSDB": "static"}, check=True
            )
