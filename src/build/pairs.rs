//! Adds up the weights of equal pairs, and writes their adjacency both ways.

use std::path::Path;

use index_format::{FolderWriter, PairRecord, parts};
use itertools::Itertools;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::eventualities::Eventualities;
use super::graphs::next_id;
use crate::graph::{GraphId, Key, Pair};
use crate::spill::{Sorter, SpillArray, write_grouped};
use crate::{Progress, Result};

/// A pair that arrived before one of its ends.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Early {
    ends: [Key; 2],
    sense: u32,
    weight: f32,
}

/// Head, tail, sense and weight, in an integer that sorts by them. Sorted weights add up alike
/// however the input was cut.
fn pack([head, tail]: [GraphId; 2], sense: u32, weight: f32) -> u128 {
    [head.0, tail.0, sense, weight.to_bits()]
        .into_iter()
        .fold(0, |packed, field| packed << 32 | u128::from(field))
}

fn unpack(packed: u128) -> ([GraphId; 2], u32, f32) {
    let [head, tail, sense, weight] = [96, 64, 32, 0].map(|shift| (packed >> shift) as u32);
    ([GraphId(head), GraphId(tail)], sense, f32::from_bits(weight))
}

pub(super) struct Pairs {
    memory: usize,
    resolved: Sorter<u128>,
    early: SpillArray<Early>,
}

impl Pairs {
    pub fn new(directory: &Path, memory: usize) -> Result<Self> {
        Ok(Self {
            memory,
            resolved: Sorter::new(directory, memory),
            early: SpillArray::zeroed(directory, memory / 8, 0)?,
        })
    }

    pub fn add(&mut self, pairs: &[Pair], eventualities: &Eventualities) -> Result<()> {
        for group in pairs.chunks(256) {
            eventualities.warm(group.iter().flat_map(|pair| [&pair.head, &pair.tail]));
            for &Pair { head, tail, sense, weight } in group {
                match eventualities.find(&head).zip(eventualities.find(&tail)) {
                    Some(ids) => self.resolved.push(pack(ids.into(), sense as u32, weight))?,
                    None => self.early.push(Early { ends: [head, tail], sense: sense as u32, weight })?,
                }
            }
        }
        Ok(())
    }

    /// Tries the early pairs again, now that every eventuality is in, and reports those left over.
    pub fn resolve_early(&mut self, eventualities: &Eventualities, progress: &dyn Progress) -> Result<()> {
        let mut missing = 0;
        for senses in self.early.chunk_by(|a, b| a.ends == b.ends) {
            let [head, tail] = &senses[0].ends;
            match eventualities.find(head).zip(eventualities.find(tail)) {
                Some(ids) => self
                    .resolved
                    .extend(senses.iter().map(|early| pack(ids.into(), early.sense, early.weight)))?,
                None => missing += 1,
            }
        }
        match missing {
            0 => {}
            1 => progress.note("1 relation is left out, because an eventuality that it names is missing"),
            _ => progress.note(&format!(
                "{missing} relations are left out, because an eventuality that they name is missing"
            )),
        }
        Ok(())
    }

    /// Returns the number of pairs.
    pub fn write(self, folder: &FolderWriter, eventualities: u64, progress: &dyn Progress) -> Result<u64> {
        let mut records = folder.column(parts::PAIRS)?;
        let mut weights = folder.lists(parts::PAIR_WEIGHTS)?;
        let mut by_head = folder.column(parts::PAIRS_BY_HEAD)?;
        let mut by_tail = Sorter::new(folder.path(), self.memory);
        let mut write = |[head, tail]: [GraphId; 2], sums: &[(u32, f64)]| -> Result<()> {
            let id = next_id(records.count())?;
            if id.0 % (1 << 20) == 0 {
                progress.advance(0)?;
            }
            (by_head.count()..=head.0.into()).try_for_each(|_| by_head.push(id.0))?;
            by_tail.push(u64::from(tail.0) << 32 | u64::from(id.0))?;
            records.push(PairRecord {
                head,
                tail,
                senses: sums.iter().map(|(sense, _)| 1u16 << sense).sum(),
            })?;
            if sums.iter().any(|&(_, sum)| sum != 1.0) {
                sums.iter().try_for_each(|&(_, sum)| weights.extend(&[(sum as f32).min(f32::MAX)]))?;
            }
            Ok(weights.end_list()?)
        };
        self.resolved.finish()?.process_results(|sorted| {
            let mut sorted = sorted.map(unpack).peekable();
            let mut sums = Vec::new();
            while let Some((ends, sense, weight)) = sorted.next() {
                match sums.last_mut() {
                    Some((last, sum)) if *last == sense => *sum += f64::from(weight),
                    _ => sums.push((sense, f64::from(weight))),
                }
                if sorted.peek().is_none_or(|(next, ..)| *next != ends) {
                    write(ends, &sums)?;
                    sums.clear();
                }
            }
            Ok::<_, crate::Error>(())
        })??;
        let pairs = records.count();
        (by_head.count()..=eventualities).try_for_each(|_| by_head.push(pairs as u32))?;
        records.finish()?;
        weights.finish()?;
        by_head.finish()?;
        write_grouped(by_tail, eventualities as usize, folder.lists(parts::PAIRS_BY_TAIL)?, progress)?;
        Ok(pairs)
    }
}
