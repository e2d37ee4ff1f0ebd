//! Is a model sound? As for an index: first every byte, then every table against the others.

use std::path::Path;

use index_format::{Column, Folder, MANIFEST, Record};

use super::parts::*;
use super::{Description, Model, TREES, stored};
use crate::index::Verdict;
use crate::mine::rank::features::FEATURES;
use crate::{Progress, Result};

impl Model {
    /// Checks every byte and cross-reference of the model in a folder, and that its patterns parse.
    /// Damage is in the verdict; an error means no verdict.
    ///
    /// ```no_run
    /// let verdict = aserdex::mine::Model::verify("model", &aserdex::Silent)?;
    /// verdict.damage.iter().for_each(|error| eprintln!("{error}"));
    /// # Ok::<(), aserdex::Error>(())
    /// ```
    pub fn verify(directory: impl AsRef<Path>, progress: &dyn Progress) -> Result<Verdict> {
        let directory = directory.as_ref();
        let (description, tables) = stored(directory)?;
        Verdict::of(&tables, progress, || {
            if description.seeds.len() != description.relations.len() {
                let cause = "it does not count the seeds of each relation";
                return Err(index_format::Error::damaged(&directory.join(MANIFEST), cause).into());
            }
            references(&description, &tables)?;
            Self::open(directory).map(drop)
        })
    }
}

/// Every id that mining follows leads to a record.
fn references(description: &Description, tables: &Folder) -> index_format::Result<()> {
    let (words, concepts) = (tables.open(WORD_RECORDS).count()?, tables.open(CONCEPTS).count()?);
    let relations = description.relations.len();
    tables.open(WORDS).verify(words)?;
    each(&tables.open(CONCEPTS), |record| {
        record.words.len() > 0 && record.words.words().all(|word| word.at() < words)
    })?;
    starts(&tables.open(CONCEPT_STARTS), words, concepts)?;
    tables.open(CONCEPT_VECTORS).verify(concepts)?;
    for (links, link_starts) in LINKS.into_iter().zip(LINK_STARTS) {
        let links = tables.open(links);
        each(&links, |link| (link.relation as usize) < relations && link.other.at() < concepts)?;
        starts(&tables.open(link_starts), concepts, links.count()?)?;
    }
    tables.open(ROLES).verify(relations)?;
    each(&tables.open(ROLES), |roles| roles.iter().all(|role| role.concepts as usize <= concepts))?;
    each(&tables.open(TREES), |tree| tree.features.iter().all(|&feature| (feature as usize) < FEATURES))
}

fn each<T: Record>(column: &Column<T>, is_sound: impl Fn(&T) -> bool) -> index_format::Result<()> {
    match column.all()?.iter().position(|record| !is_sound(record)) {
        Some(at) => Err(column.damaged(format!("record {at} contradicts the rest"))),
        None => Ok(()),
    }
}

/// The column shares out so many items among so many keys.
fn starts(column: &Column<u32>, keys: usize, items: usize) -> index_format::Result<()> {
    column.verify(keys + 1)?;
    let starts = column.all()?;
    if starts.is_sorted() && starts[0] == 0 && starts[keys] as usize == items {
        return Ok(());
    }
    Err(column.damaged(format!("it does not rise from 0 to {items}")))
}
