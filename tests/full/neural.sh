# Both documented encoders, downloaded by name, and a trained ranker, against PyTorch.
# Sourced by `tools/dev test --full`.
# shellcheck shell=bash

python_env neural torch transformers
cargo build --locked --bin aserdex --example neural
built=${CARGO_TARGET_DIR:-target}/debug
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python3 tools/bench/neural.py "$built/examples/neural" parity \
  sentence-transformers/all-MiniLM-L6-v2 google-bert/bert-base-uncased
"$built/aserdex" build fixtures/demo/corpus.conllu -o "$scratch/index"
"$built/aserdex" learn "$scratch/index" --seeds fixtures/demo/seeds.tsv -o "$scratch/model" \
  --ranker neural --candidates 300 --fine-tune --epochs 1 >/dev/null
python3 tools/bench/neural.py "$built/examples/neural" speed "$scratch/index" "$scratch/model" 300
