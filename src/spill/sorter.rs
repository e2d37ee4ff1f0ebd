//! External merge sort.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use index_format::Record;
use rayon::slice::ParallelSliceMut;
use zerocopy::IntoBytes;

use crate::{Error, Result};

/// Sorts any number of records in a fixed amount of memory. Equal records must be interchangeable.
pub(crate) struct Sorter<T> {
    directory: PathBuf,
    capacity: usize,
    held: Vec<T>,
    file: Option<File>,
    /// The sorted runs in `file`, counted in records.
    runs: Vec<Range<usize>>,
}

impl<T: Record + Ord> Sorter<T> {
    /// Holds up to `memory` bytes, and spills the rest into `directory`.
    pub fn new(directory: &Path, memory: usize) -> Self {
        let capacity = (memory / size_of::<T>()).max(64);
        Self { directory: directory.to_owned(), capacity, held: Vec::new(), file: None, runs: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, record: T) -> Result<()> {
        if self.held.len() == self.held.capacity() {
            self.make_room()?;
        }
        self.held.push(record);
        Ok(())
    }

    pub fn extend(&mut self, records: impl IntoIterator<Item = T>) -> Result<()> {
        records.into_iter().try_for_each(|record| self.push(record))
    }

    /// The number of records so far.
    pub fn count(&self) -> usize {
        self.runs.last().map_or(0, |run| run.end) + self.held.len()
    }

    #[cold]
    fn make_room(&mut self) -> Result<()> {
        let held = self.held.len();
        if held >= self.capacity {
            return self.spill();
        }
        // Growing copies, so the last step is taken while both copies still fit the budget.
        let wanted = if held * 8 > self.capacity { self.capacity } else { (held * 4).max(64) };
        self.held.reserve_exact(wanted - held);
        Ok(())
    }

    fn spill(&mut self) -> Result<()> {
        self.held.par_sort_unstable();
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(&self.directory).map_err(Error::io(&self.directory))?),
        };
        file.write_all(self.held.as_bytes()).map_err(Error::io(&self.directory))?;
        let start = self.runs.last().map_or(0, |run| run.end);
        self.runs.push(start..start + self.held.len());
        self.held.clear();
        Ok(())
    }

    /// Every record, ascending.
    pub fn finish(mut self) -> Result<Sorted<T>> {
        if self.file.is_some() {
            self.spill()?;
        }
        let Some(file) = self.file else {
            self.held.par_sort_unstable();
            return Ok(Sorted::Held(self.held.into_iter()));
        };
        let buffer = (self.capacity / self.runs.len()).clamp(16, 1 << 14);
        let runs =
            self.runs.into_iter().map(|unread| Run { unread, buffer: Vec::new().into_iter() }).collect();
        let mut merge = Merge { directory: self.directory, file, buffer, runs, heads: BinaryHeap::new() };
        for run in 0..merge.runs.len() {
            let head = merge.runs[run].next(&merge.file, buffer).map_err(Error::io(&merge.directory))?;
            merge.heads.extend(head.map(|record| Reverse((record, run))));
        }
        Ok(Sorted::Merged(merge))
    }
}

/// The output of a [`Sorter`].
pub(crate) enum Sorted<T> {
    Held(std::vec::IntoIter<T>),
    Merged(Merge<T>),
}

pub(crate) struct Merge<T> {
    directory: PathBuf,
    file: File,
    buffer: usize,
    runs: Vec<Run<T>>,
    heads: BinaryHeap<Reverse<(T, usize)>>,
}

struct Run<T> {
    unread: Range<usize>,
    buffer: std::vec::IntoIter<T>,
}

impl<T: Record> Run<T> {
    #[inline]
    fn next(&mut self, file: &File, buffer: usize) -> std::io::Result<Option<T>> {
        if self.buffer.len() == 0 && !self.unread.is_empty() {
            let mut records = vec![T::new_zeroed(); buffer.min(self.unread.len())];
            file.read_exact_at(records.as_mut_bytes(), (self.unread.start * size_of::<T>()) as u64)?;
            self.unread.start += records.len();
            self.buffer = records.into_iter();
        }
        Ok(self.buffer.next())
    }
}

impl<T: Record + Ord> Iterator for Sorted<T> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        let merge = match self {
            Self::Held(records) => return records.next().map(Ok),
            Self::Merged(merge) => merge,
        };
        let mut least = merge.heads.peek_mut()?;
        let Reverse((record, run)) = *least;
        match merge.runs[run].next(&merge.file, merge.buffer) {
            Ok(Some(next)) => *least = Reverse((next, run)),
            Ok(None) => drop(PeekMut::pop(least)),
            Err(source) => return Some(Err(Error::io(&merge.directory)(source))),
        }
        Some(Ok(record))
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn agrees_with_a_sort_in_memory_at_any_budget() {
        let directory = tempfile::tempdir().unwrap();
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        for (records, memory) in [(0, 1), (64, 1), (65, 1), (5000, 1), (5000, 4000), (5000, 1 << 20)] {
            let mut expected: Vec<u32> = (0..records).map(|_| random.gen_range(0..2000)).collect();
            let mut sorter = Sorter::new(directory.path(), memory);
            sorter.extend(expected.iter().copied()).unwrap();
            expected.sort();
            assert_eq!(sorter.finish().unwrap().collect::<Result<Vec<_>>>().unwrap(), expected);
        }
    }
}
