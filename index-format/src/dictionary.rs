//! Sorted strings, numbered by rank, with FSTs for the way back from string to number.

use fst::{Automaton, IntoStreamer, Map, Streamer};

use crate::column::partition_point;
use crate::{Error, Folder, FolderWriter, Layout, Lists, ListsWriter, Result, Strings};

/// `fst` needs its bytes checked whole, so shards stay small: a lookup costs the same at any size.
const SHARD_KEYS: usize = 16_384;

fn shards_name(name: &str) -> String {
    format!("{name}.fst")
}

/// Fails unless the keys ascend.
fn encode_shard(shard: usize, keys: &[&str]) -> fst::Result<Vec<u8>> {
    Ok(Map::from_iter(keys.iter().zip((shard * SHARD_KEYS) as u64..))?.into_fst().into_inner())
}

/// A two-way map between strings and their ranks in byte order.
pub struct Dictionary {
    strings: Strings,
    shards: Lists<u8>,
}

impl Layout for Dictionary {
    fn open(folder: &Folder, name: &str) -> Self {
        Self { strings: Strings::open(folder, name), shards: Lists::open(folder, &shards_name(name)) }
    }
}

impl Dictionary {
    pub(crate) fn write(folder: &FolderWriter, name: &str, sorted: &[&str]) -> Result<()> {
        let mut strings = ListsWriter::create(folder, name)?;
        let mut shards = ListsWriter::create(folder, &shards_name(name))?;
        for (shard, keys) in sorted.chunks(SHARD_KEYS).enumerate() {
            keys.iter().try_for_each(|key| strings.push(key.as_bytes()))?;
            let bytes = encode_shard(shard, keys);
            shards.push(&bytes.map_err(|cause| Error::damaged(&folder.path().join(name), cause))?)?;
        }
        strings.finish()?;
        shards.finish()
    }

    /// The number of strings.
    pub fn count(&self) -> Result<usize> {
        self.strings.count()
    }

    /// The string with this rank.
    #[inline]
    pub fn text(&self, rank: u32) -> Result<&str> {
        self.strings.get(rank as usize)
    }

    /// The rank of a string.
    pub fn rank(&self, text: &str) -> Result<Option<u32>> {
        let after = partition_point(self.shards.count()?, |shard| {
            self.strings.bytes(shard * SHARD_KEYS).map(|first| first <= text.as_bytes())
        })?;
        match after.checked_sub(1) {
            Some(shard) => Ok(self.shard(shard)?.get(text).map(|rank| rank as u32)),
            None => Ok(None),
        }
    }

    /// Calls `found` with the rank of each string that the automaton accepts, in order.
    pub fn search(&self, automaton: impl Automaton, mut found: impl FnMut(u32)) -> Result<()> {
        for shard in 0..self.shards.count()? {
            let map = self.shard(shard)?;
            let mut accepted = map.search(&automaton).into_stream();
            while let Some((_, rank)) = accepted.next() {
                found(rank as u32);
            }
        }
        Ok(())
    }

    /// Checks that there are this many strings, ascending, and that the FSTs are theirs.
    pub fn verify(&self, strings: usize) -> Result<()> {
        self.strings.verify(strings)?;
        self.shards.verify(strings.div_ceil(SHARD_KEYS))?;
        for (shard, first) in (0..strings).step_by(SHARD_KEYS).enumerate() {
            let ranks = first..strings.min(first + SHARD_KEYS);
            let keys = ranks.map(|rank| self.strings.get(rank)).collect::<Result<Vec<_>>>()?;
            let follows = first == 0 || self.strings.get(first - 1)? < keys[0];
            // Walking a wrong FST may panic or never end, so each is built again and compared.
            let Some(expected) = encode_shard(shard, &keys).ok().filter(|_| follows) else {
                return Err(self.strings.damaged("strings out of order"));
            };
            if expected != self.shards.get(shard)? {
                return Err(self.shards.items().damaged(format!("shard {shard} does not hold its strings")));
            }
        }
        Ok(())
    }

    /// The ranks of the strings that begin with `prefix`.
    pub fn with_prefix(&self, prefix: &str) -> Result<std::ops::Range<u32>> {
        let before = |also_within: bool| {
            partition_point(self.count()?, |rank| {
                let text = self.strings.bytes(rank)?;
                Ok::<_, Error>(text < prefix.as_bytes() || also_within && text.starts_with(prefix.as_bytes()))
            })
        };
        Ok(before(false)? as u32..before(true)? as u32)
    }

    fn shard(&self, shard: usize) -> Result<Map<&[u8]>> {
        Map::new(self.shards.get(shard)?).map_err(|cause| self.shards.items().damaged(cause))
    }
}
