# Installs from git (the last commit), from the packaged crates and from a wheel, and runs each outside
# the checkout. Sourced by `tools/dev test --full`. ASERDEX_INSTALL_FLAGS replaces `--profile release`.
# shellcheck shell=bash disable=SC2154

unset ROCKSDB_LIB_DIR ROCKSDB_STATIC PYTHONPATH
ASERDEX_ROCKSDB=static set_up
read -ra flags <<<"${ASERDEX_INSTALL_FLAGS:---profile release}"
# One target directory, so that the three compile their dependencies once.
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

# Runs the demo and the completions with nothing in the environment: check_command COMMAND CODE_FILE
check_command() {
  if ldd "$2" | grep rocksdb; then
    echo "error: $2 needs a shared RocksDB" >&2
    exit 1
  fi
  rm -rf sample
  env -i "$1" demo -o sample >demo.txt
  grep -q '^volcano  *[a-z]' demo.txt
  env -i "$1" verify sample/corpus.idx
  env -i "$1" completions bash >completions.bash
  bash -n completions.bash
}

echo "-- cargo install --git"
cargo install --locked --git "file://$root" --rev "$(git -C "$root" rev-parse HEAD)" --root git "${flags[@]}" aserdex
check_command git/bin/aserdex git/bin/aserdex

echo "-- the packaged crates"
cargo package --locked --no-verify --allow-dirty --manifest-path "$root/Cargo.toml" -p aserdex-index-format -p aserdex
version=$(locked_version aserdex)
for crate in aserdex aserdex-index-format; do
  # Cargo stamps each file with one old date, by which an earlier check's build would look fresh.
  tar -xmf "$CARGO_TARGET_DIR/package/$crate-$version.crate"
done
(
  cd "aserdex-$version" || exit
  # The other crate stands in for its release on crates.io, and is all that changes in the lock file.
  patch=(--config "patch.crates-io.aserdex-index-format.path='$scratch/aserdex-index-format-$version'")
  cargo update "${patch[@]}" aserdex-index-format
  cargo install --locked --path . --root "$scratch/crates" "${patch[@]}" "${flags[@]}"
)
check_command crates/bin/aserdex crates/bin/aserdex

echo "-- the wheel"
(
  python_env wheel maturin
  maturin build -m "$root/tools/python/Cargo.toml" -o dist "${flags[@]}"
)
python3 -m venv wheel
PATH=$scratch/wheel/bin pip install -q --only-binary :all: dist/aserdex-*.whl
check_command wheel/bin/aserdex wheel/lib/python*/site-packages/aserdex/_native.abi3.so
env -i wheel/bin/python - <<'PYTHON'
from importlib.resources import files

import aserdex

index = aserdex.build("sample/corpus.conllu", "python.idx")
assert index.god("volcano") and index.mine(seeds="sample/seeds.tsv") and index.vectors.coarse.any()
assert all((files("aserdex") / name).is_file() for name in ("py.typed", "_native.pyi", "parse.py"))
PYTHON
