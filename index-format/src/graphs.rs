//! Graphs at about four bytes a word: the low bits of each record, then patches for the few that need more.

use zerocopy::{transmute, transmute_mut};

use crate::{Folder, FolderWriter, Layout, Lists, ListsWriter, MAX_GRAPH_WORDS, Result, Structure, Token};

/// Marks a patch, which has a record's position, one of its four u16 and the value of that.
const PATCH: u32 = 1 << 31;

/// Half of the lexeme, six bits of the head, the two flags of a word, and seven bits of the label.
#[inline(always)]
fn narrowed(record: Token) -> u32 {
    let [lexeme, edge]: [u32; 2] = transmute!(record);
    lexeme & 0xffff | (edge & 0x3f) << 16 | (edge & 0x6000) << 9 | (edge & 0x7f_0000) << 8
}

#[inline(always)]
fn widened(narrow: u32) -> Token {
    transmute!([narrow & 0xffff, narrow >> 16 & 0x3f | narrow >> 9 & 0x6000 | narrow >> 8 & 0x7f_0000])
}

/// Numbered graphs.
pub struct Graphs(Lists<u32>);

impl Layout for Graphs {
    fn open(folder: &Folder, name: &str) -> Self {
        Self(Lists::open(folder, name))
    }
}

impl Graphs {
    /// The number of graphs.
    pub fn count(&self) -> Result<usize> {
        self.0.count()
    }

    /// One graph, unpacked into `buffer`.
    #[inline]
    pub fn get<'b>(&self, at: usize, buffer: &'b mut Vec<Token>) -> Result<Structure<'b>> {
        buffer.clear();
        self.append(at, buffer)
    }

    /// One graph, unpacked after what `buffer` holds.
    #[inline]
    pub fn append<'b>(&self, at: usize, buffer: &'b mut Vec<Token>) -> Result<Structure<'b>> {
        let (stored, start) = (self.0.get(at)?, buffer.len());
        // Widening the patches too keeps this one plain loop, which the compiler vectorises.
        buffer.extend(stored.iter().map(|&narrow| widened(narrow)));
        for &patch in stored.iter().rev().take_while(|&&patch| patch >= PATCH) {
            buffer.pop();
            let Some(record) = buffer.get_mut(start + (patch >> 18 & 0x1fff) as usize) else {
                return Err(self.0.items().damaged(format!("graph {at} is malformed")));
            };
            let fields: &mut [u16; 4] = transmute_mut!(record);
            fields[(patch >> 16 & 3) as usize] = patch as u16;
        }
        Ok(Structure::new(&buffer[start..]))
    }

    /// Checks that there are this many graphs.
    pub fn verify(&self, graphs: usize) -> Result<()> {
        self.0.verify(graphs)
    }
}

/// Appends graphs. They exist only after [`finish`](Self::finish).
pub struct GraphsWriter<'f> {
    lists: ListsWriter<'f, u32>,
    packed: Vec<u32>,
}

impl<'f> GraphsWriter<'f> {
    pub(crate) fn create(folder: &'f FolderWriter, name: &str) -> Result<Self> {
        Ok(Self { lists: ListsWriter::create(folder, name)?, packed: Vec::new() })
    }

    /// The number of graphs so far.
    pub fn count(&self) -> u64 {
        self.lists.count()
    }

    /// Appends a graph of at most [`MAX_GRAPH_WORDS`] records.
    #[inline]
    pub fn push(&mut self, records: &[Token]) -> Result<()> {
        assert!(records.len() <= MAX_GRAPH_WORDS, "readers limit the size of a graph");
        self.packed.clear();
        self.packed.extend(records.iter().map(|&record| narrowed(record)));
        for (position, &record) in (0..).zip(records) {
            let kept = widened(narrowed(record));
            if kept != record {
                let [wanted, kept]: [[u16; 4]; 2] = transmute!([record, kept]);
                let patch =
                    |field: usize| PATCH | position << 18 | (field as u32) << 16 | u32::from(wanted[field]);
                self.packed.extend((1..4).filter(|&field| wanted[field] != kept[field]).map(patch));
            }
        }
        self.lists.push(&self.packed)
    }

    /// Finishes its files.
    pub fn finish(self) -> Result<()> {
        self.lists.finish()
    }
}
