# GOD's graph files and pages, as rdflib, networkx, Graphviz and Chromium read them.
# Sourced by `tools/dev test --full`.
# shellcheck shell=bash

command -v dot >/dev/null || install_packages graphviz
command -v chromium >/dev/null || install_packages chromium
python_env pictures rdflib networkx
cargo build --locked --bin aserdex
python3 tests/full/pictures.py "${CARGO_TARGET_DIR:-target}/debug/aserdex" fixtures/demo/corpus.conllu
