//! Posting lists: roaring bitmaps in the portable serialisation, readable where they lie.

use roaring::RoaringBitmap;
use zerocopy::FromBytes;
use zerocopy::little_endian::{U16, U32, U64};

use crate::{Folder, Layout, Lists, Result};

/// The portable format's mark for a bitmap without run containers, which is all that is written.
const COOKIE: u32 = 12346;
const LARGEST_ARRAY: usize = 4096;

/// Numbered posting lists. An empty list takes no bytes.
pub struct Postings(Lists<u8>);

impl Layout for Postings {
    fn open(folder: &Folder, name: &str) -> Self {
        Self(Lists::open(folder, name))
    }
}

impl Postings {
    /// The stored form of a bitmap that has no run containers.
    pub fn encode(bitmap: &RoaringBitmap) -> Vec<u8> {
        let mut bytes = Vec::new();
        if !bitmap.is_empty() {
            bytes.reserve(bitmap.serialized_size());
            bitmap.serialize_into(&mut bytes).expect("writing to memory cannot fail");
        }
        bytes
    }

    /// The number of lists.
    pub fn count(&self) -> Result<usize> {
        self.0.count()
    }

    /// One list, in place.
    pub fn get(&self, at: usize) -> Result<Posting<'_>> {
        Posting::parse(self.0.get(at)?)
            .ok_or_else(|| self.0.items().damaged(format!("list {at} is not a roaring bitmap")))
    }

    /// Checks that there are this many lists.
    pub fn verify(&self, lists: usize) -> Result<()> {
        self.0.verify(lists)
    }

    /// A copy of one list, once it is known that [`get`](Self::get) reads the same ids in place.
    pub fn verified_bitmap(&self, at: usize) -> Result<RoaringBitmap> {
        self.get(at)?;
        let bitmap = self.bitmap(at)?;
        if Self::encode(&bitmap) != self.0.get(at)? {
            return Err(self.0.items().damaged(format!("the header of list {at} contradicts its ids")));
        }
        Ok(bitmap)
    }

    /// A copy of one list, for set algebra.
    pub fn bitmap(&self, at: usize) -> Result<RoaringBitmap> {
        match self.0.get(at)? {
            [] => Ok(RoaringBitmap::new()),
            bytes => RoaringBitmap::deserialize_from(bytes).map_err(|cause| self.0.items().damaged(cause)),
        }
    }
}

/// The ids of a posting list that share their upper 16 bits.
#[derive(Clone, Copy)]
pub enum Container<'a> {
    /// The lower 16 bits of each id, ascending.
    Array(&'a [U16]),
    /// A bit for each value of the lower 16 bits.
    Bitmap(&'a [U64; 1024]),
}

/// One roaring bitmap, borrowed from the mapped file.
#[derive(Clone, Copy, Default)]
pub struct Posting<'a> {
    /// For each container: the upper 16 bits, and its number of ids less one.
    headers: &'a [[U16; 2]],
    offsets: &'a [U32],
    bytes: &'a [u8],
}

impl<'a> Posting<'a> {
    /// Reads the header. `None` if the bytes are not what [`Postings::encode`] writes.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        if bytes.is_empty() {
            return Some(Self::default());
        }
        let ([cookie, containers], rest) = <[U32; 2]>::ref_from_prefix(bytes).ok()?;
        let (headers, rest) =
            <[[U16; 2]]>::ref_from_prefix_with_elems(rest, containers.get() as usize).ok()?;
        let (offsets, _) = <[U32]>::ref_from_prefix_with_elems(rest, headers.len()).ok()?;
        (cookie.get() == COOKIE).then_some(Self { headers, offsets, bytes })
    }

    /// The number of ids.
    pub fn cardinality(&self) -> u64 {
        self.headers.iter().map(|[_, less_one]| u64::from(less_one.get()) + 1).sum()
    }

    /// The stored size, which orders lists by cost without a pass over their headers.
    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    /// The upper 16 bits of each container, ascending.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = u16> + use<'a> {
        self.headers.iter().map(|[key, _]| key.get())
    }

    /// The container of the ids with these upper 16 bits.
    #[inline]
    pub fn container(&self, key: u16) -> Option<Container<'a>> {
        let at = match self.headers.get(usize::from(key)) {
            Some([dense, _]) if dense.get() == key => usize::from(key),
            _ => self.headers.binary_search_by_key(&key, |[key, _]| key.get()).ok()?,
        };
        let data = self.bytes.get(self.offsets[at].get() as usize..)?;
        match usize::from(self.headers[at][1].get()) + 1 {
            ids @ ..=LARGEST_ARRAY => {
                Some(Container::Array(<[U16]>::ref_from_prefix_with_elems(data, ids).ok()?.0))
            }
            _ => Some(Container::Bitmap(<[U64; 1024]>::ref_from_prefix(data).ok()?.0)),
        }
    }
}
