//! Strings that mostly begin as their neighbours do, such as the ids of sentences.

use crate::{Folder, FolderWriter, Layout, Lists, ListsWriter, Result};

/// A name leaves out what it shares with the first of its run of this many.
const RUN: usize = 16;

/// Numbered UTF-8 strings, each stored as the length of a shared prefix, and the rest.
pub struct Names(Lists<u8>);

impl Layout for Names {
    fn open(folder: &Folder, name: &str) -> Self {
        Self(Lists::open(folder, name))
    }
}

impl Names {
    /// One name.
    pub fn get(&self, at: usize) -> Result<String> {
        let (own, first) = (self.0.get(at)?, self.0.get(at / RUN * RUN)?);
        let name = own.split_first().and_then(|(&shared, rest)| {
            String::from_utf8([first.get(1..)?.get(..shared.into())?, rest].concat()).ok()
        });
        name.ok_or_else(|| self.0.items().damaged(format!("name {at} is malformed")))
    }

    /// Checks that there are this many names, each of them UTF-8.
    pub fn verify(&self, names: usize) -> Result<()> {
        self.0.verify(names)?;
        (0..names).try_for_each(|at| self.get(at).map(drop))
    }
}

/// Appends names. They exist only after [`finish`](Self::finish).
pub struct NamesWriter<'f> {
    lists: ListsWriter<'f, u8>,
    first: Vec<u8>,
}

impl<'f> NamesWriter<'f> {
    pub(crate) fn create(folder: &'f FolderWriter, name: &str) -> Result<Self> {
        Ok(Self { lists: ListsWriter::create(folder, name)?, first: Vec::new() })
    }

    /// Appends a name.
    pub fn push(&mut self, name: &str) -> Result<()> {
        let name = name.as_bytes();
        let shared = if self.lists.count().is_multiple_of(RUN as u64) {
            name.clone_into(&mut self.first);
            0
        } else {
            name.iter().zip(&self.first).take(u8::MAX.into()).take_while(|(own, first)| own == first).count()
        };
        self.lists.extend(&[shared as u8])?;
        self.lists.push(&name[shared..])
    }

    /// Finishes its files.
    pub fn finish(self) -> Result<()> {
        self.lists.finish()
    }
}
