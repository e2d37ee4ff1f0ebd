//! What manifests say: the files of one index, and the differences between two.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use index_format::{FOOTER_BYTES, Folder};
use serde_json::Value;

use crate::{Opened, Result};

pub fn list(out: &mut impl Write, folder: &Folder) -> Result<()> {
    writeln!(out, "file\tbytes\tdata\tchecksums\tfooter\tdigest")?;
    for (name, entry) in folder.files() {
        let sections = match entry.data_bytes().filter(|_| !Folder::is_foreign(name)) {
            Some(data) => format!("{data}\t{}\t{FOOTER_BYTES}", entry.bytes - data - FOOTER_BYTES),
            None => "\t\t".into(),
        };
        writeln!(out, "{name}\t{}\t{sections}\t{:016x}", entry.bytes, entry.digest)?;
    }
    Ok(())
}

/// All that a manifest says, by name.
fn facts(index: &Opened) -> BTreeMap<String, String> {
    fn add(name: String, value: &Value, facts: &mut BTreeMap<String, String>) {
        match value {
            Value::Object(members) => {
                members.iter().for_each(|(key, value)| add(format!("{name}.{key}"), value, facts))
            }
            Value::Array(items) => {
                (1..).zip(items).for_each(|(at, value)| add(format!("{name}.{at}"), value, facts))
            }
            _ => drop(facts.insert(name, value.to_string())),
        }
    }
    // RocksDB stamps its files with times and random ids, so only the sizes of its tables compare.
    let files = index.folder.files().iter().filter_map(|(name, entry)| match Folder::is_foreign(name) {
        false => Some((name.clone(), format!("{} bytes, {:016x}", entry.bytes, entry.digest))),
        true => name.ends_with(".sst").then(|| (name.clone(), format!("{} bytes", entry.bytes))),
    });
    let mut facts = files.collect();
    add("description".into(), &index.description, &mut facts);
    facts
}

/// Tells whether the two are equal.
pub fn compare(out: &mut impl Write, left: &Opened, right: &Opened) -> Result<bool> {
    let sides = [left, right].map(facts);
    let mut equal = true;
    for name in sides.iter().flat_map(BTreeMap::keys).collect::<BTreeSet<_>>() {
        let [left, right] = sides.each_ref().map(|facts| facts.get(name).map_or("absent", String::as_str));
        if left != right {
            equal = false;
            writeln!(out, "{name}\t{left}\t{right}")?;
        }
    }
    Ok(equal)
}
