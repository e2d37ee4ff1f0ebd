# What tools/dev installs. Sourced, with $root (the checkout) and $cache set.
# shellcheck shell=bash disable=SC2154

# Installs Debian packages, or says how to.
install_packages() {
  local as_root=()
  if [[ $(id -u) != 0 ]]; then as_root=(sudo -n); fi
  if command -v apt-get >/dev/null && "${as_root[@]}" true 2>/dev/null; then
    echo "installing $*" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >&2
  else
    echo "error: missing $*. On Debian or Ubuntu, run: sudo apt-get install -y $*" >&2
    exit 1
  fi
}

has_libclang() {
  [[ -n ${LIBCLANG_PATH:-} || $(uname) == Darwin ]] && return
  # Bindgen needs clang's own headers as well as the library.
  compgen -G '/usr/lib/llvm-*/lib/libclang.so' >/dev/null || compgen -G '/usr/lib*/libclang.so' >/dev/null
}

conda_client() {
  type -P micromamba || type -P mamba || type -P conda
}

# The version of a crate in Cargo.lock.
locked_version() {
  grep -A1 -x "name = \"$1\"" "$root/Cargo.lock" | sed -n 's/^version = "\(.*\)"/\1/p'
}

prebuilt_rocksdb() {
  local prefix=$cache/rocksdb-$1-shared client
  if [[ ! -e $prefix/ready ]]; then
    client=$(conda_client) || return 1
    echo "fetching RocksDB $1 into $prefix" >&2
    rm -rf "$prefix"
    "$client" create -y -q -p "$prefix" --override-channels -c conda-forge "rocksdb=$1" >&2 || return 1
    touch "$prefix/ready"
  fi
  # build.rs turns this into an rpath, so that the binary also runs outside this script.
  export ROCKSDB_LIB_DIR=$prefix/lib
}

compiled_rocksdb() {
  local prefix=$cache/rocksdb-$1-static
  if [[ ! -e $prefix/librocksdb.a ]]; then
    command -v c++ >/dev/null || install_packages g++
    echo "compiling RocksDB $1 into $prefix: about ten minutes, once" >&2
    cargo build --locked --release --manifest-path "$root/Cargo.toml" -p librocksdb-sys --target-dir "$prefix/build"
    mv "$(find "$prefix/build" -name librocksdb.a -print -quit)" "$prefix/librocksdb.a"
    rm -rf "$prefix/build"
  fi
  export ROCKSDB_LIB_DIR=$prefix ROCKSDB_STATIC=1
}

set_up() {
  command -v cargo >/dev/null || {
    echo "error: cargo is missing. Install Rust with rustup." >&2
    exit 1
  }
  has_libclang || install_packages libclang-dev
  [[ -z ${ROCKSDB_LIB_DIR:-} ]] || return 0
  local bundled
  bundled=$(locked_version librocksdb-sys)
  mkdir -p "$cache"
  if [[ ${ASERDEX_ROCKSDB:-} == static ]] || ! prebuilt_rocksdb "${bundled#*+}"; then
    compiled_rocksdb "${bundled#*+}"
  fi
}

# Puts a cached virtual environment with the given packages on PATH: python_env NAME PACKAGE...
python_env() {
  local prefix=$cache/python-$1
  shift
  if [[ $(cat "$prefix/ready" 2>/dev/null) != "$*" ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    python3 -m venv "$prefix"
    "$prefix/bin/pip" install -q "$@" >&2
    echo "$*" >"$prefix/ready"
  fi
  export VIRTUAL_ENV=$prefix PATH=$prefix/bin:$PATH
}

# Builds the extension module in the dev profile, and makes `import aserdex` find the checkout's package.
develop_python() {
  local suffix=so
  [[ $(uname) != Darwin ]] || suffix=dylib
  # The selection of `cargo test --workspace`, so that every dependency is compiled already.
  cargo build --locked --workspace --all-targets
  ln -sf "$(cd "${CARGO_TARGET_DIR:-$root/target}" && pwd)/debug/lib_native.$suffix" \
    "$root/tools/python/aserdex/_native.abi3.so"
  export PYTHONPATH=$root/tools/python
}

check_python() (
  develop_python
  python_env checks ruff mypy pytest numpy pandas
  ruff check .
  ruff format --check .
  mypy
  python3 -m mypy.stubtest --mypy-config-file mypy.ini aserdex._native
  pytest -q tools/python/tests
)
