//! Where each list lies among the items of all: about two bytes a list, and one cache line a look-up.

use std::ops::Range;

use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use crate::{Column, ColumnWriter, Error, Folder, FolderWriter, Layout, Result};

/// The lists in every group but the last.
const GROUP: usize = 29;
/// In [`Group::lists`]: they span too many items for `ends`.
const WIDE: u8 = 0x80;

/// A run of lists.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Group {
    /// Where the first list starts. In a wide group, where its bounds are among the wide ones.
    base: [u8; 5],
    /// How many there are, and [`WIDE`].
    lists: u8,
    /// Where each ends, counted from `base`.
    ends: [u16; GROUP],
}

impl Group {
    #[inline]
    fn base(&self) -> usize {
        let [a, b, c, d, e] = self.base;
        u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]) as usize
    }

    #[inline]
    fn lists(&self) -> usize {
        usize::from(self.lists & !WIDE)
    }
}

fn names(name: &str) -> [String; 2] {
    [format!("{name}.starts"), format!("{name}.wide")]
}

pub(crate) struct Starts {
    groups: Column<Group>,
    /// For each wide group: where each of its lists starts, and where the last ends.
    wide: Column<u64>,
}

impl Layout for Starts {
    fn open(folder: &Folder, name: &str) -> Self {
        let [groups, wide] = names(name);
        Self { groups: Column::open(folder, &groups), wide: Column::open(folder, &wide) }
    }
}

impl Starts {
    /// The number of lists.
    pub fn count(&self) -> Result<usize> {
        let Some(last) = self.groups.count()?.checked_sub(1) else { return Ok(0) };
        Ok(last * GROUP + self.groups.get(last)?.lists())
    }

    /// Where a list lies.
    #[inline(always)]
    pub fn span(&self, list: usize) -> Result<Range<usize>> {
        let (group, nth) = (&self.groups.slice(list / GROUP..list / GROUP + 1)?[0], list % GROUP);
        if nth >= group.lists() {
            return Err(self.lacks(list));
        }
        let base = group.base();
        if group.lists & WIDE != 0 {
            return self.wide_span(base + nth);
        }
        let start = group.ends[nth.saturating_sub(1)] * u16::from(nth > 0);
        Ok(base + usize::from(start)..base + usize::from(group.ends[nth]))
    }

    #[inline(never)]
    fn wide_span(&self, at: usize) -> Result<Range<usize>> {
        Ok(self.wide.get(at)? as usize..self.wide.get(at + 1)? as usize)
    }

    #[cold]
    fn lacks(&self, list: usize) -> Error {
        self.groups.damaged(format!("it has no list {list}"))
    }

    /// Checks that there are this many lists, end to end from 0, and tells where the last ends.
    pub fn verify(&self, lists: usize) -> Result<usize> {
        self.groups.verify(lists.div_ceil(GROUP))?;
        if self.count()? != lists {
            return Err(self.groups.damaged(format!("expected {lists} lists, found {}", self.count()?)));
        }
        (0..lists).try_fold(0, |reached, list| match self.span(list)? {
            Range { start, end } if start == reached && start <= end => Ok(end),
            _ => Err(self.groups.damaged("positions out of order")),
        })
    }
}

pub(crate) struct StartsWriter<'f> {
    folder: &'f FolderWriter,
    groups: ColumnWriter<'f, Group>,
    /// Where the open group starts, and where each of its lists ends.
    bounds: Vec<u64>,
    /// These come to less than a byte for every 256 items, so they wait in memory.
    wide: Vec<u64>,
    wide_name: String,
}

impl<'f> StartsWriter<'f> {
    pub fn create(folder: &'f FolderWriter, name: &str) -> Result<Self> {
        let [groups, wide_name] = names(name);
        let groups = ColumnWriter::create(folder, &groups)?;
        Ok(Self { folder, groups, bounds: vec![0], wide: Vec::new(), wide_name })
    }

    /// The number of lists so far.
    #[inline]
    pub fn count(&self) -> u64 {
        self.groups.count() * GROUP as u64 + self.bounds.len() as u64 - 1
    }

    /// Adds a list that ends here.
    #[inline]
    pub fn push(&mut self, end: u64) -> Result<()> {
        self.bounds.push(end);
        if self.bounds.len() > GROUP { self.end_group() } else { Ok(()) }
    }

    fn end_group(&mut self) -> Result<()> {
        let lists = self.bounds.len() - 1;
        let (mut group, mut base) = (Group { lists: lists as u8, ..Group::new_zeroed() }, self.bounds[0]);
        if self.bounds[lists] - base > u16::MAX.into() {
            group.lists |= WIDE;
            base = self.wide.len() as u64;
            self.wide.extend(&self.bounds);
        } else {
            group
                .ends
                .iter_mut()
                .zip(&self.bounds[1..])
                .for_each(|(end, bound)| *end = (bound - base) as u16);
        }
        assert!(base < 1 << 40, "the limits on graphs and words keep a column under 2^40 items");
        group.base.copy_from_slice(&base.to_le_bytes()[..5]);
        self.bounds.drain(..lists);
        self.groups.push(group)
    }

    pub fn finish(mut self) -> Result<()> {
        if self.bounds.len() > 1 {
            self.end_group()?;
        }
        if !self.wide.is_empty() {
            self.folder.write_bytes(&self.wide_name, self.wide.as_bytes())?;
        }
        self.groups.finish()
    }
}
