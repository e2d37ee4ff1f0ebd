//! How is an index made? Graphs stream into columns; all else is computed from those columns.
//!
//! Only the vocabulary must fit in memory. Whatever grows with the number of graphs has a share of
//! [`BuildOptions::memory`] and spills beside the index beyond it.

mod disk;
pub mod domains;
mod eventualities;
mod graphs;
mod pairs;
mod postings;
mod words;

use std::fs;
use std::path::Path;

pub use domains::DomainOptions;
use graphs::GraphWriter;
use index_format::{Draft, FolderWriter};

use crate::graph::{GraphId, Lexicon};
use crate::index::{Counts, Description};
use crate::parallel::chunks;
use crate::read::{Input, Listing, ReadOptions};
use crate::{Error, Index, Kind, Memory, Progress, Result, extract};

/// How to build an index.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct BuildOptions {
    /// Replace the index that is there. Its readers carry on undisturbed
    #[arg(long)]
    pub force: bool,
    /// Memory to work in; the rest spills beside the index
    #[arg(long, default_value_t, value_name = "SIZE")]
    pub memory: Memory,
    /// Leave out eventualities that occur less often than this, and their pairs
    #[arg(long, default_value_t = 0, hide_default_value = true, value_name = "N")]
    pub min_frequency: u64,
    /// How to read the inputs.
    #[command(flatten)]
    pub read: ReadOptions,
    /// How to make the domain model.
    #[command(flatten)]
    pub domains: DomainOptions,
}

/// Indexes the inputs into a directory, and opens the result.
///
/// The directory must be new, empty or, with [`BuildOptions::force`], an index. On any error it is
/// left as it was.
///
/// ```no_run
/// use aserdex::build::{BuildOptions, build};
/// use aserdex::read::Input;
///
/// let inputs = vec![Input::Path("corpus.conllu.gz".into())];
/// let index = build(inputs, "corpus.idx".as_ref(), &BuildOptions::default(), &aserdex::Silent)?;
/// println!("{} sentences", index.description().counts.sentences);
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn build(
    inputs: Vec<Input>,
    directory: &Path,
    options: &BuildOptions,
    progress: &dyn Progress,
) -> Result<Index> {
    let draft = Draft::begin(directory, options.force)?;
    let (folder, memory) = (draft.folder(), options.memory.bytes());
    let (lexicon, mut description) = match options.min_frequency {
        0 => store_inputs(inputs, folder, options, progress)?,
        _ => store_frequent(inputs, folder, options, progress)?,
    };
    progress.stage("postings", None);
    postings::write(&Index::over(folder.finished(), description.clone()), folder, memory, progress)?;
    description.domains = std::thread::scope(|scope| {
        // The disk takes the graphs while the processors are busy, so that the commit waits less.
        let synced = scope.spawn(|| folder.sync());
        let index = Index::over(folder.finished(), description.clone());
        let domains = domains::write(&index, &lexicon, folder, &options.domains, memory, progress)?;
        synced.join().expect("syncing does not panic")?;
        Ok::<_, Error>(domains)
    })?;
    progress.stage("saving", None);
    progress.advance(0)?;
    draft.commit(&description)?;
    Index::open(directory)
}

/// Writes the graphs of the inputs, and their words.
fn store_inputs(
    inputs: Vec<Input>,
    folder: &FolderWriter,
    options: &BuildOptions,
    progress: &dyn Progress,
) -> Result<(Lexicon, Description)> {
    let mut writer = GraphWriter::new(folder, options.memory.bytes())?;
    let prepare = |mut batch| extract::complete(&mut batch).map(|()| batch);
    let listing = Listing::new(inputs, progress)?;
    disk::announce(listing.index_bytes(), folder.path(), options, progress);
    let sources = listing.read(&options.read, progress, prepare, |batch| writer.add(batch))?;
    let (lexicon, counts) = finish(writer, folder, progress)?;
    if counts.sentences + counts.eventualities == 0 {
        return Err(Error::Invalid(
            "the inputs hold no sentence and no eventuality, so there is nothing to index".into(),
        ));
    }
    Ok((
        lexicon,
        Description { counts, sources, min_frequency: options.min_frequency, ..Description::default() },
    ))
}

/// Frequencies are known only at the end, so all is stored once, and then replayed without the rare.
fn store_frequent(
    inputs: Vec<Input>,
    folder: &FolderWriter,
    options: &BuildOptions,
    progress: &dyn Progress,
) -> Result<(Lexicon, Description)> {
    let scratch = FolderWriter::new(folder.path().join("unfiltered"));
    fs::create_dir(scratch.path()).map_err(Error::io(scratch.path()))?;
    let (_, description) = store_inputs(inputs, &scratch, options, progress)?;
    let all = Index::over(scratch.finished(), description.clone());

    let frequent = |id| Ok::<_, Error>(all.frequency(Kind::Eventuality, id)? >= options.min_frequency as f64);
    let is_kept = |kind, id| match kind {
        Kind::Sentence => Ok(true),
        Kind::Eventuality => frequent(id),
        Kind::Pair => all.pair(id).and_then(|pair| Ok(frequent(pair.head)? && frequent(pair.tail)?)),
    };
    progress.stage("dropping rare graphs", Some(Kind::ALL.map(|kind| all.count(kind) as u64).iter().sum()));
    let mut writer = GraphWriter::new(folder, options.memory.bytes())?;
    for kind in Kind::ALL {
        for ids in chunks(all.count(kind), 1 << 14) {
            progress.advance(ids.len() as u64)?;
            let ids = ids.map(|id| GraphId(id as u32));
            let kept = ids.filter_map(|id| is_kept(kind, id).map(|kept| kept.then_some(id)).transpose());
            writer.add(all.batch(kind, kept.collect::<Result<Vec<_>>>()?)?)?;
        }
    }
    let (lexicon, counts) = finish(writer, folder, progress)?;
    fs::remove_dir_all(scratch.path()).map_err(Error::io(scratch.path()))?;
    if counts.sentences + counts.eventualities == 0 {
        return Err(Error::Invalid(format!(
            "no eventuality occurs {} times. Lower --min-frequency",
            options.min_frequency
        )));
    }
    Ok((lexicon, Description { counts, ..description }))
}

fn finish(
    writer: GraphWriter<'_>,
    folder: &FolderWriter,
    progress: &dyn Progress,
) -> Result<(Lexicon, Counts)> {
    progress.stage("pairs and words", None);
    let (lexicon, mut counts) = writer.finish(progress)?;
    let graphs = Index::over(folder.finished(), Description { counts, ..Description::default() });
    counts.words = words::write(&graphs, &lexicon, folder, progress)?;
    Ok((lexicon, counts))
}
