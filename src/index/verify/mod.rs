//! Is an index sound? First every byte against its checksum, then every part against the others.
//!
//! The second half trusts no stored number, so it ends in a verdict even on content that was
//! altered and given fresh checksums. It keeps nothing that grows with the index.

mod graphs;
mod pairs;
mod vocabulary;

use std::ops::Range;

use index_format::Folder;
use rayon::prelude::*;

use super::Index;
use crate::parallel::chunks;
use crate::{Error, Progress, Result};

/// What [`Index::verify`] or [`Model::verify`](crate::mine::Model::verify) found.
#[derive(Debug)]
pub struct Verdict {
    /// The files that were checked.
    pub files: usize,
    /// Their size.
    pub bytes: u64,
    /// An error for each damaged file; failing those, the first cross-reference that does not hold.
    pub damage: Vec<Error>,
}

impl Verdict {
    /// Checks every byte of a folder and, if all is well so far, its `references`.
    pub(crate) fn of(
        folder: &Folder,
        progress: &dyn Progress,
        references: impl FnOnce() -> Result<()>,
    ) -> Result<Self> {
        let files = folder.files();
        let bytes = files.values().fold(0, |sum, entry| entry.bytes.saturating_add(sum));
        progress.stage("checksums", Some(bytes));
        let checked = files.par_iter().map(|(name, entry)| {
            let damage = folder.verify(name).err().map(Error::from);
            progress.advance(entry.bytes).map(|()| damage)
        });
        let mut damage: Vec<_> = checked.filter_map(Result::transpose).collect::<Result<_>>()?;
        if damage.is_empty() {
            match references() {
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                outcome => damage.extend(outcome.err()),
            }
        }
        Ok(Self { files: files.len(), bytes, damage })
    }
}

impl Index {
    /// Checks every byte and cross-reference. Damage is in the verdict; an error means no verdict.
    ///
    /// ```no_run
    /// let verdict = aserdex::Index::open("corpus.idx")?.verify(&aserdex::Silent)?;
    /// verdict.damage.iter().for_each(|error| eprintln!("{error}"));
    /// # Ok::<(), aserdex::Error>(())
    /// ```
    pub fn verify(&self, progress: &dyn Progress) -> Result<Verdict> {
        Verdict::of(&self.folder, progress, || self.verify_references(progress))
    }

    /// Each step relies on what those before it have shown.
    fn verify_references(&self, progress: &dyn Progress) -> Result<()> {
        let checker = Checker { index: self, progress };
        progress.stage("vocabulary", None);
        checker.vocabulary()?;
        progress.stage("graphs and postings", None);
        checker.graphs()?;
        progress.stage("pairs", None);
        checker.pairs()?;
        progress.stage("tables and domain model", None);
        self.verify_domains()
    }
}

struct Checker<'a> {
    index: &'a Index,
    progress: &'a dyn Progress,
}

impl Checker<'_> {
    /// What `work` makes of each run of ids. Of several errors, the earliest run's is returned.
    fn in_runs<T: Send>(
        &self,
        ids: usize,
        work: impl Fn(Range<usize>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let runs = chunks(ids, 1 << 14).into_par_iter();
        let outcomes: Vec<_> = runs.map(|run| self.progress.advance(0).and_then(|()| work(run))).collect();
        outcomes.into_iter().collect()
    }

    /// Blames a file for the first of its records that is not `sound`.
    fn each(&self, file: &str, records: usize, sound: impl Fn(usize) -> Result<bool> + Sync) -> Result<()> {
        let check = |at| self.require(sound(at)?, file, format_args!("record {at} contradicts the rest"));
        self.in_runs(records, |mut run| run.try_for_each(check)).map(drop)
    }

    #[inline]
    fn require(&self, holds: bool, file: &str, cause: impl ToString) -> Result<()> {
        if holds {
            return Ok(());
        }
        Err(index_format::Error::damaged(&self.index.folder.path().join(file), cause).into())
    }
}
