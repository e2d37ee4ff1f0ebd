//! The bytes of one input: unpacked, counted and digested as they are read.

use std::io::{self, BufReader, Cursor, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use encoding_rs_io::DecodeReaderBytesBuilder;
use xxhash_rust::xxh3::Xxh3;

use crate::index::SourceFile;
use crate::{Error, Result};

/// The byte-order mark, in UTF-8.
pub(super) const BOM: &[u8] = "\u{feff}".as_bytes();

type Bytes = Box<dyn Read + Send>;

/// The stored bytes that have been read so far.
#[derive(Default)]
struct Tally {
    bytes: u64,
    digest: Xxh3,
}

#[derive(Clone, Default)]
struct SharedTally(Arc<Mutex<Tally>>);

impl SharedTally {
    fn lock(&self) -> MutexGuard<'_, Tally> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Tallied(Bytes, SharedTally);

impl Read for Tallied {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        let mut tally = self.1.lock();
        tally.bytes += read as u64;
        tally.digest.update(&buffer[..read]);
        Ok(read)
    }
}

/// The first `size` bytes, which stay to be read.
fn peek(bytes: &mut Bytes, size: u64) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    bytes.take(size).read_to_end(&mut head)?;
    let rest = std::mem::replace(bytes, Box::new(io::empty()));
    *bytes = Box::new(Cursor::new(head.clone()).chain(rest));
    Ok(head)
}

/// An input's content, whether it is stored plain, with gzip or with zstd.
pub(super) struct Stream {
    /// What messages call it.
    pub name: String,
    /// Whether it is stored compressed.
    pub packed: bool,
    content: Bytes,
    tally: SharedTally,
    reported: u64,
}

impl Stream {
    pub fn open(name: String, stored: Bytes) -> Result<Self> {
        let tally = SharedTally::default();
        let unpack = |mut stored: Bytes| -> io::Result<(Bytes, bool)> {
            let buffered = |stored| BufReader::with_capacity(1 << 17, stored);
            Ok(match peek(&mut stored, 4)?[..] {
                [0x1f, 0x8b, ..] => (Box::new(flate2::bufread::MultiGzDecoder::new(buffered(stored))), true),
                // The second is a skippable frame, with which pzstd begins.
                [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
                    (Box::new(zstd::Decoder::with_buffer(buffered(stored))?), true)
                }
                _ => (stored, false),
            })
        };
        let (content, packed) =
            unpack(Box::new(Tallied(stored, tally.clone()))).map_err(Error::io(name.as_ref()))?;
        let content =
            Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(content));
        Ok(Self { name, packed, content, tally, reported: 0 })
    }

    /// The first `size` bytes of the content, which stay to be read.
    pub fn peek(&mut self, size: u64) -> Result<Vec<u8>> {
        peek(&mut self.content, size).map_err(|error| self.fault(error))
    }

    /// Appends `size` bytes, and says whether the content ended before that.
    pub fn append(&mut self, buffer: &mut Vec<u8>, size: usize) -> Result<bool> {
        buffer.reserve(size);
        let read = self.by_ref().take(size as u64).read_to_end(buffer);
        Ok(read.map_err(|error| self.fault(error))? < size)
    }

    /// A failed read as the user should hear of it.
    pub fn fault(&self, error: io::Error) -> Error {
        if self.packed && error.raw_os_error().is_none() {
            let cause = format!("the compressed data is damaged or cut short ({error}). Copy the file again");
            return Error::input(&self.name, None, cause);
        }
        Error::io(self.name.as_ref())(error)
    }

    /// Reads and drops up to `size` bytes, for their digest.
    pub fn skip(&mut self, size: u64) -> Result<()> {
        let skipped =
            io::copy(&mut BufReader::with_capacity(1 << 17, self.by_ref().take(size)), &mut io::sink());
        skipped.map(drop).map_err(|error| self.fault(error))
    }

    /// The stored bytes that were read since the last call.
    pub fn progress(&mut self) -> u64 {
        let bytes = self.tally.lock().bytes;
        bytes - std::mem::replace(&mut self.reported, bytes)
    }

    /// The record of an input that has been read to its end.
    pub fn source(&self, kind: &str) -> SourceFile {
        let tally = self.tally.lock();
        SourceFile {
            name: self.name.clone(),
            kind: kind.to_owned(),
            bytes: tally.bytes,
            digest: format!("{:016x}", tally.digest.digest()),
        }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.content.read(buffer)
    }
}
