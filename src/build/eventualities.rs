//! Merges equal eventualities: their ids by key, their frequencies and their sources.

use std::path::{Path, PathBuf};

use index_format::{FolderWriter, Import, Source, parts};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, transmute};

use super::graphs::next_id;
use crate::graph::{GraphId, Key};
use crate::spill::{Sorter, SpillArray, write_grouped};
use crate::{Progress, Result};

/// A place in the open-addressed table. The hash alone gives its home, so growing reads no key.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Slot {
    hash: u32,
    /// The eventuality's id plus 1; 0 in an empty slot.
    number: u32,
}

fn hash(key: &Key) -> u32 {
    xxhash_rust::xxh3::xxh3_64(&key.0) as u32
}

fn home(hash: u32, slots: usize) -> usize {
    ((u64::from(hash) * slots as u64) >> 32) as usize
}

/// Fills the first empty slot from the home of `slot`.
fn place(slots: &mut [Slot], slot: Slot) {
    let mut at = home(slot.hash, slots.len());
    while slots[at].number != 0 {
        at = (at + 1) & (slots.len() - 1);
    }
    slots[at] = slot;
}

/// A key as integers that order as its bytes do, and its eventuality.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Keyed(u64, u64, u32, GraphId);

pub(super) struct Eventualities {
    directory: PathBuf,
    /// The share of the table while reading, and of the sort by key afterwards.
    table_memory: usize,
    slots: SpillArray<Slot>,
    keys: SpillArray<Key>,
    imports: SpillArray<Import>,
    /// Whether keys and imports say more than the graphs and their sources do.
    pub has_imports: bool,
    /// The eventuality in the upper half, and a source in the lower.
    sources: Sorter<u64>,
}

impl Eventualities {
    pub fn new(directory: &Path, memory: usize) -> Result<Self> {
        let table_memory = memory / 5 * 3;
        Ok(Self {
            directory: directory.to_owned(),
            table_memory,
            slots: SpillArray::zeroed(directory, table_memory, 1 << 10)?,
            keys: SpillArray::zeroed(directory, memory / 6, 0)?,
            imports: SpillArray::zeroed(directory, memory / 10, 0)?,
            has_imports: false,
            sources: Sorter::new(directory, memory / 8),
        })
    }

    /// Touches what lookups of these keys will read, so that their cache misses overlap.
    pub fn warm<'a>(&self, keys: impl Iterator<Item = &'a Key>) {
        let (slots, stored) = (&*self.slots, &*self.keys);
        let homes: Vec<_> = keys.map(|key| home(hash(key), slots.len())).collect();
        let numbers: Vec<_> = homes.into_iter().map(|home| slots[home].number as usize).collect();
        let touched = numbers.into_iter().filter_map(|number| stored.get(number.saturating_sub(1)));
        std::hint::black_box(touched.fold(0, |sum, key| sum ^ key.0[10]));
    }

    #[inline]
    pub fn find(&self, key: &Key) -> Option<GraphId> {
        let (slots, hash) = (&*self.slots, hash(key));
        let mut at = home(hash, slots.len());
        loop {
            let id = GraphId(slots[at].number.checked_sub(1)?);
            if slots[at].hash == hash && self.keys[id.at()] == *key {
                return Some(id);
            }
            at = (at + 1) & (slots.len() - 1);
        }
    }

    /// Numbers a key that [`find`](Self::find) does not know.
    pub fn insert(&mut self, key: Key) -> Result<GraphId> {
        let id = next_id(self.keys.len() as u64)?;
        if self.keys.len() * 4 >= self.slots.len() * 3 {
            let mut larger = SpillArray::zeroed(&self.directory, self.table_memory, self.slots.len() * 2)?;
            let slots = &mut *larger;
            self.slots.iter().filter(|slot| slot.number != 0).for_each(|&slot| place(slots, slot));
            self.slots = larger;
        }
        place(&mut self.slots, Slot { hash: hash(&key), number: id.0 + 1 });
        self.keys.push(key)?;
        self.imports.push(Import::NONE)?;
        Ok(id)
    }

    pub fn add_imported(&mut self, id: GraphId, frequency: f64, asserted: bool) {
        if frequency > 0.0 {
            let import = &mut self.imports[id.at()];
            import.frequency += frequency;
            import.asserted &= u8::from(asserted);
        }
    }

    pub fn add_source(&mut self, id: GraphId, source: Source) -> Result<()> {
        let source: u32 = transmute!(source);
        self.sources.push(u64::from(id.0) << 32 | u64::from(source))
    }

    pub fn write(self, folder: &FolderWriter, has_sentences: bool, progress: &dyn Progress) -> Result<()> {
        drop(self.slots);
        if self.has_imports {
            folder.write_column(parts::EVENTUALITY_IMPORTS, &self.imports)?;
            folder.write_column(parts::EVENTUALITY_KEYS, &self.keys)?;
        }
        let lists = if has_sentences { self.keys.len() } else { 0 };
        write_grouped(self.sources, lists, folder.lists(parts::EVENTUALITY_SOURCES)?, progress)?;

        let mut sorter = Sorter::new(&self.directory, self.table_memory);
        for (id, key) in (0..).zip(self.keys.iter()) {
            let [a, b, c, d, e] = <[[u8; 4]; 5]>::map(transmute!(key.0), u32::from_be_bytes);
            let join = |high, low| u64::from(high) << 32 | u64::from(low);
            sorter.push(Keyed(join(a, b), join(c, d), e, GraphId(id)))?;
        }
        progress.advance(0)?;
        let mut by_key = folder.column(parts::EVENTUALITIES_BY_KEY)?;
        for keyed in sorter.finish()? {
            by_key.push(keyed?.3)?;
        }
        Ok(by_key.finish()?)
    }
}
