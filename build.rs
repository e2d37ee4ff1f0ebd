//! Lets binaries find a shared RocksDB that `ROCKSDB_LIB_DIR` names, without `LD_LIBRARY_PATH`.

fn main() {
    println!("cargo::rerun-if-env-changed=ROCKSDB_LIB_DIR");
    println!("cargo::rerun-if-env-changed=ROCKSDB_STATIC");
    if let Ok(folder) = std::env::var("ROCKSDB_LIB_DIR")
        && std::env::var_os("ROCKSDB_STATIC").is_none()
    {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
}
