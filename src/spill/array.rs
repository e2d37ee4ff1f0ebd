//! An array that is anonymous memory while small, and a mapped file once large.

use std::fs::File;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use index_format::Record;
use memmap2::MmapMut;
use zerocopy::FromBytes;

use crate::{Error, Result};

/// A growable array whose pages the kernel may write out once it is past its budget.
pub(crate) struct SpillArray<T> {
    directory: PathBuf,
    memory: usize,
    file: Option<File>,
    map: MmapMut,
    len: usize,
    record: PhantomData<T>,
}

impl<T: Record> SpillArray<T> {
    /// `len` zeroed records: in memory up to `memory` bytes, else in a file in `directory`.
    pub fn zeroed(directory: &Path, memory: usize, len: usize) -> Result<Self> {
        let map = MmapMut::map_anon(0).map_err(Error::io(directory))?;
        let mut array =
            Self { directory: directory.to_owned(), memory, file: None, map, len: 0, record: PhantomData };
        array.reserve(len.max(1024) * size_of::<T>()).map_err(Error::io(directory))?;
        array.len = len;
        Ok(array)
    }

    #[inline]
    pub fn push(&mut self, record: T) -> Result<()> {
        if (self.len + 1) * size_of::<T>() > self.map.len() {
            self.reserve(self.map.len() * 2).map_err(Error::io(&self.directory))?;
        }
        self.len += 1;
        let last = self.len - 1;
        self[last] = record;
        Ok(())
    }

    #[cold]
    fn reserve(&mut self, bytes: usize) -> io::Result<()> {
        let used = &self.map[..self.len * size_of::<T>()];
        if bytes <= self.memory {
            let mut map = MmapMut::map_anon(bytes)?;
            #[cfg(target_os = "linux")]
            let _ = map.advise(memmap2::Advice::HugePage);
            map[..used.len()].copy_from_slice(used);
            self.map = map;
            return Ok(());
        }
        let file = match &mut self.file {
            Some(file) => file,
            none => {
                let mut file = tempfile::tempfile_in(&self.directory)?;
                file.write_all(used)?;
                none.insert(file)
            }
        };
        // Allocated now, so that a full disk is an error here and not a signal later.
        rustix::fs::fallocate(&*file, rustix::fs::FallocateFlags::empty(), 0, bytes as u64)?;
        // SAFETY: the file has no name, so nothing else can change it.
        self.map = unsafe { MmapMut::map_mut(&*file) }?;
        Ok(())
    }
}

impl<T: Record> Deref for SpillArray<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        <[T]>::ref_from_prefix_with_elems(&self.map, self.len)
            .expect("the map is page-aligned and long enough")
            .0
    }
}

impl<T: Record> DerefMut for SpillArray<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        <[T]>::mut_from_prefix_with_elems(&mut self.map, self.len)
            .expect("the map is page-aligned and long enough")
            .0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_its_records_as_it_moves_to_a_file() {
        let directory = tempfile::tempdir().unwrap();
        let mut array = SpillArray::<u32>::zeroed(directory.path(), 10_000, 1).unwrap();
        (1..50_000).for_each(|value| array.push(value).unwrap());
        assert!(array.file.is_some());
        assert!(array.iter().copied().eq(0..50_000));
    }
}
