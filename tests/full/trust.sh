# The trials of docs/reliability.md at their full counts, and a disk that really fills.
# Sourced by `tools/dev test --full`.
# shellcheck shell=bash

ASERDEX_FULL=1 cargo test --locked --test cli trust:: -- --nocapture
cargo build --locked --bin aserdex
# A private mount namespace keeps the small disk from everything else, and needs no root.
unshare --map-root-user --mount bash tests/full/full-disk "${CARGO_TARGET_DIR:-target}/debug/aserdex"
