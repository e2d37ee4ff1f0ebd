//! An index or a model that is altered and given fresh checksums. The fuzzer shares this file.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use index_format::{Folder, FolderWriter, Manifest};
use serde_json::Value;

/// So many file numbers past the last file stand for the manifest.
const FOR_THE_MANIFEST: usize = 8;

/// A copy to alter, and what it holds when it is sound.
pub struct Forgery {
    directory: PathBuf,
    manifest: Manifest<Value>,
    /// The data of each checksummed file.
    data: Vec<(String, Vec<u8>)>,
}

impl Forgery {
    pub fn of(sound: &Path) -> Self {
        let directory = sound.with_extension("forged");
        assert!(Command::new("cp").arg("-R").args([sound, &directory]).status().unwrap().success());
        let manifest = Manifest::read(sound).unwrap();
        let folder = Folder::new(sound.join(&manifest.generation), manifest.files.clone());
        let own = manifest.files.keys().filter(|name| !Folder::is_foreign(name));
        let data = own.map(|name| (name.clone(), folder.bytes(name).all().unwrap().to_vec())).collect();
        Self { directory, manifest, data }
    }

    /// An edit of each file, and then some of the manifest.
    pub fn starts(&self) -> Vec<Vec<u8>> {
        let files = (self.data.len() + FOR_THE_MANIFEST) as u8;
        (0..files).map(|file| vec![file, file / 2, file, 0, 0, 1]).collect()
    }

    /// Calls `check` on the altered copy. Six bytes are one edit: file, action, place (three) and value.
    pub fn with<T>(&self, edits: &[u8], check: impl FnOnce(&Path) -> T) -> T {
        let (mut manifest, mut edited) = (self.manifest.clone(), BTreeMap::new());
        for &[file, action, a, b, c, value] in edits.as_chunks().0.iter().take(8) {
            let place = u32::from_le_bytes([a, b, c, 0]) as usize;
            match self.data.get(usize::from(file) % (self.data.len() + FOR_THE_MANIFEST)) {
                Some((name, sound)) => {
                    edit(edited.entry(name).or_insert_with(|| sound.clone()), action, place, value);
                }
                None => {
                    let mut numbers = numbers(&mut manifest.description);
                    let at = place % numbers.len();
                    *numbers[at] = (u64::from(value) << (action % 64)).into();
                }
            }
        }
        let folder = FolderWriter::new(self.directory.join(&manifest.generation));
        let rewrite = |name: &str, data: &[u8]| {
            fs::remove_file(folder.path().join(name)).unwrap();
            folder.write_bytes(name, data).unwrap();
        };
        edited.iter().for_each(|(name, data)| rewrite(name, data));
        manifest.files.extend(folder.finished().files().clone());
        manifest.write(&self.directory).unwrap();

        let outcome = check(&self.directory);
        let sound = self.data.iter().filter(|(name, _)| edited.contains_key(name));
        sound.for_each(|(name, data)| rewrite(name, data));
        outcome
    }
}

fn edit(data: &mut Vec<u8>, action: u8, place: usize, value: u8) {
    let at = place % data.len().max(1);
    match action % 8 {
        0 | 1 => data.iter_mut().skip(at).take(1).for_each(|byte| *byte = byte.wrapping_add(value)),
        2 | 3 => data.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << (value % 8)),
        4 | 5 => data.iter_mut().skip(at).take(usize::from(action / 8) + 1).for_each(|byte| *byte = value),
        6 => data.truncate(at),
        _ => data.resize(data.len() + usize::from(value), action),
    }
}

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Object(members) => members.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}
