//! The checksummed file: data, a checksum for each block of it, and a footer.

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::Mmap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use crate::{Error, FORMAT_VERSION, FileEntry, Result};

/// The bytes of data under one checksum.
pub const BLOCK: usize = 4096;
/// The size of a file's footer.
pub const FOOTER_BYTES: u64 = size_of::<Footer>() as u64;
const MAGIC: [u8; 8] = *b"aserdex\0";
const WRITE_BUFFER: usize = 64 * BLOCK;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, packed)]
struct Footer {
    data_bytes: u64,
    digest: u64,
    version: u64,
    magic: [u8; 8],
}

/// Seeding by position makes a block that has moved fail its check.
fn checksum(block: &[u8], position: usize) -> [u8; 4] {
    (xxh3_64_with_seed(block, position as u64) as u32).to_le_bytes()
}

impl FileEntry {
    /// What a checksummed file says of itself, for when its manifest is lost.
    pub fn from_footer(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::io(path))?;
        let (bytes, mut footer) = (file.metadata().map_err(Error::io(path))?.len(), Footer::new_zeroed());
        if let Some(start) = bytes.checked_sub(FOOTER_BYTES) {
            file.read_exact_at(footer.as_mut_bytes(), start).map_err(Error::io(path))?;
        }
        if footer.magic != MAGIC {
            return Err(Error::damaged(path, "no footer"));
        }
        Ok(Self { bytes, digest: footer.digest })
    }

    /// How much of a checksummed file of this size is data.
    pub fn data_bytes(&self) -> Option<u64> {
        let body = self.bytes.checked_sub(FOOTER_BYTES)?;
        body.checked_sub(4 * body.div_ceil(BLOCK as u64 + 4))
    }
}

/// A mapped file that hands out only bytes whose checksum has been checked.
pub(crate) struct Blocks {
    path: PathBuf,
    map: Mmap,
    data_bytes: usize,
    /// A bit for each block. Racing threads at worst check a block twice.
    checked: Box<[AtomicU64]>,
}

impl Blocks {
    pub fn open(path: PathBuf, entry: &FileEntry) -> Result<Self> {
        let file = File::open(&path).map_err(Error::io(&path))?;
        // SAFETY: the files of a generation never change once written, and the reader's shared
        // lock keeps a build from removing them.
        let map = unsafe { Mmap::map(&file) }.map_err(Error::io(&path))?;
        entry.check_size(&path, map.len() as u64)?;
        let (body, footer) = Footer::ref_from_suffix(&map).map_err(|_| Error::damaged(&path, "no footer"))?;
        let blocks = footer.data_bytes.div_ceil(BLOCK as u64);
        if footer.magic != MAGIC
            || footer.version != FORMAT_VERSION
            || footer.digest != entry.digest
            || footer.data_bytes.checked_add(4 * blocks) != Some(body.len() as u64)
        {
            return Err(Error::damaged(&path, "its footer does not agree with the manifest"));
        }
        let data_bytes = footer.data_bytes as usize;
        let checked = (0..blocks.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        Ok(Self { path, map, data_bytes, checked })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn len(&self) -> usize {
        self.data_bytes
    }

    #[inline(always)]
    pub fn bytes(&self, range: Range<usize>) -> Result<&[u8]> {
        let Some(bytes) = self.map[..self.data_bytes].get(range.clone()) else {
            return Err(self.out_of_range(range));
        };
        if !bytes.is_empty() {
            let (first, last) = (range.start / BLOCK, (range.end - 1) / BLOCK);
            if first != last || !self.is_checked(first) {
                self.check(first..last + 1)?;
            }
        }
        Ok(bytes)
    }

    /// Checks every block, and the checksums against the digest that the manifest holds.
    pub fn verify(&self, entry: &FileEntry) -> Result<()> {
        self.bytes(0..self.data_bytes)?;
        if xxh3_64(self.checksums()) != entry.digest {
            return Err(Error::damaged(&self.path, "its checksums do not agree with the manifest"));
        }
        Ok(())
    }

    fn checksums(&self) -> &[u8] {
        &self.map[self.data_bytes..self.map.len() - size_of::<Footer>()]
    }

    #[inline]
    fn is_checked(&self, block: usize) -> bool {
        self.checked[block / 64].load(Relaxed) >> (block % 64) & 1 == 1
    }

    #[inline(never)]
    fn check(&self, blocks: Range<usize>) -> Result<()> {
        let mut block = blocks.start;
        while block < blocks.end {
            let known = (self.checked[block / 64].load(Relaxed) >> (block % 64)).trailing_ones();
            if known > 0 {
                block += known as usize;
                continue;
            }
            let data = &self.map[block * BLOCK..self.data_bytes.min((block + 1) * BLOCK)];
            if checksum(data, block) != self.checksums()[4 * block..4 * block + 4] {
                return Err(Error::damaged(&self.path, format!("block {block} fails its checksum")));
            }
            self.checked[block / 64].fetch_or(1 << (block % 64), Relaxed);
            block += 1;
        }
        Ok(())
    }

    #[cold]
    fn out_of_range(&self, range: Range<usize>) -> Error {
        Error::damaged(&self.path, format!("bytes {range:?} were asked of its {}", self.data_bytes))
    }
}

/// Writes a checksummed file from start to end.
pub(crate) struct BlockWriter {
    path: PathBuf,
    file: File,
    pending: Vec<u8>,
    written: u64,
    checksums: Vec<u8>,
}

impl BlockWriter {
    pub fn create(path: PathBuf) -> Result<Self> {
        let file = File::create_new(&path).map_err(Error::io(&path))?;
        Ok(Self { path, file, pending: Vec::new(), written: 0, checksums: Vec::new() })
    }

    #[inline]
    pub fn write(&mut self, mut bytes: &[u8]) -> Result<()> {
        while self.pending.len() + bytes.len() >= WRITE_BUFFER {
            let (now, later) = bytes.split_at(WRITE_BUFFER - self.pending.len());
            self.pending.extend_from_slice(now);
            self.flush()?;
            bytes = later;
        }
        self.pending.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        for block in self.pending.chunks(BLOCK) {
            let position = self.checksums.len() / 4;
            self.checksums.extend(checksum(block, position));
        }
        self.file.write_all(&self.pending).map_err(Error::io(&self.path))?;
        self.written += self.pending.len() as u64;
        self.pending.clear();
        Ok(())
    }

    pub fn finish(mut self) -> Result<FileEntry> {
        self.flush()?;
        let digest = xxh3_64(&self.checksums);
        let footer = Footer { data_bytes: self.written, digest, version: FORMAT_VERSION, magic: MAGIC };
        self.checksums.extend(footer.as_bytes());
        self.file.write_all(&self.checksums).map_err(Error::io(&self.path))?;
        Ok(FileEntry { bytes: self.written + self.checksums.len() as u64, digest })
    }
}
