"""The jobs of tools/bench/run."""
