//! An index as an input.

use std::sync::Arc;

use super::{Jobs, Part, job};
use crate::graph::GraphId;
use crate::parallel::chunks;
use crate::{Index, Kind};

/// The graphs in a batch, by [`Kind`]: each batch holds about as many words as a chunk of CoNLL-U.
const BATCH: [usize; 3] = [4096, 16_384, 65_536];

/// What a graph counts for in the progress bar, by [`Kind`]: about its size as compressed text.
const NOMINAL_BYTES: [u64; 3] = [100, 30, 10];

/// The steps of progress that [`jobs`] reports in all.
pub(super) fn nominal_bytes(index: &Index) -> u64 {
    Kind::ALL.into_iter().map(|kind| index.count(kind) as u64 * NOMINAL_BYTES[kind as usize]).sum()
}

pub(super) fn jobs(index: Arc<Index>) -> Jobs {
    let mut sources = Part::default();
    sources.report.sources.clone_from(&index.description().sources);
    let ranges = Kind::ALL.map(|kind| (kind, chunks(index.count(kind), BATCH[kind as usize])));
    let ranges = ranges.into_iter().flat_map(|(kind, ranges)| ranges.into_iter().map(move |ids| (kind, ids)));
    let batches = ranges.map(move |(kind, ids)| {
        let index = index.clone();
        job(move || {
            let progress = ids.len() as u64 * NOMINAL_BYTES[kind as usize];
            let batch = index.batch(kind, ids.map(|id| GraphId(id as u32)))?;
            Ok(Part { batch, progress, ..Part::default() })
        })
    });
    Box::new(batches.chain([job(|| Ok(sources))]).map(Ok))
}
