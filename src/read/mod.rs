//! What is in the user's files? Corpora as batches of UD v2 graphs, and seeds as tuples.

mod aser;
mod chunks;
mod conllu;
mod imported;
mod inputs;
pub mod jsonl;
pub mod lemma;
mod missing;
mod penn;
mod replay;
mod report;
pub mod scheme;
mod stream;
#[cfg(test)]
mod tests;
mod text;
pub mod tuples;

use std::io::Read;
use std::path::PathBuf;

pub use chunks::MAX_RECORD_BYTES;
pub use conllu::MAX_LINE_BYTES;
use report::Report;
pub use scheme::Scheme;

use crate::graph::Batch;
use crate::index::SourceFile;
use crate::parallel::in_order;
use crate::{Error, Progress, Result};

/// Something to index.
pub enum Input {
    /// A file, a folder of files, or an index. `-` is standard input.
    Path(PathBuf),
    /// The bytes of a CoNLL-U or JSON Lines file, compressed or not.
    Stream {
        /// What messages call it.
        name: String,
        /// Its content.
        bytes: Box<dyn Read + Send>,
    },
}

/// How to read inputs.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct ReadOptions {
    /// The label scheme of all parsed text. By default each file shows its own
    #[arg(long, value_enum)]
    pub scheme: Option<Scheme>,
    /// Count and pass over broken sentences and rows, rather than stop at the first
    #[arg(long)]
    pub skip_bad: bool,
}

/// A batch, and what there is to say about it.
#[derive(Default)]
struct Part {
    batch: Batch,
    report: Report,
    /// The stored bytes that it stands for.
    progress: u64,
}

impl Part {
    fn is_empty(&self) -> bool {
        self.batch.sentences.is_empty() && self.batch.eventualities.is_empty() && self.batch.pairs.is_empty()
    }
}

/// The work of reading one part, which any thread can do.
type Job = Box<dyn FnOnce() -> Result<Part> + Send>;

/// The jobs that read one input, in order.
type Jobs = Box<dyn Iterator<Item = Result<Job>> + Send>;

fn job(work: impl FnOnce() -> Result<Part> + Send + 'static) -> Job {
    Box::new(work)
}

/// The start of some input, fit for a message.
fn excerpt(bytes: &[u8]) -> String {
    const LENGTH: usize = 40;
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(LENGTH)]).replace(char::is_control, " ");
    if bytes.len() > LENGTH { text + "..." } else { text }
}

/// Reads the inputs as batches: `prepare` runs on all threads, and `sink` gets its results in input order.
///
/// Batches are cut at fixed places, and only a few are held at a time. Returns a record of each file.
///
/// ```
/// use aserdex::read::{Input, ReadOptions, read};
///
/// let text = "1\tBees\tbee\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\thum\thum\tVERB\t_\t_\t0\troot\t_\t_\n";
/// let input = Input::Stream { name: "bees.conllu".into(), bytes: Box::new(text.as_bytes()) };
/// let mut sentences = 0;
/// let add = |count| Ok(sentences += count);
/// read(vec![input], &ReadOptions::default(), &aserdex::Silent, |batch| Ok(batch.sentences.len()), add)?;
/// assert_eq!(sentences, 1);
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn read<T: Send>(
    inputs: Vec<Input>,
    options: &ReadOptions,
    progress: &dyn Progress,
    prepare: impl Fn(Batch) -> Result<T> + Sync,
    sink: impl FnMut(T) -> Result<()> + Send,
) -> Result<Vec<SourceFile>> {
    Listing::new(inputs, progress)?.read(options, progress, prepare, sink)
}

/// Inputs that are found and checked, and not yet read.
pub(crate) struct Listing(Vec<inputs::Entry>);

impl Listing {
    pub fn new(inputs: Vec<Input>, progress: &dyn Progress) -> Result<Self> {
        inputs::list(inputs, progress).map(Self)
    }

    /// Roughly the size of their index, leaving out streams.
    pub fn index_bytes(&self) -> u64 {
        self.0.iter().map(inputs::Entry::index_bytes).sum()
    }

    /// See [`read`].
    pub fn read<T: Send>(
        self,
        options: &ReadOptions,
        progress: &dyn Progress,
        prepare: impl Fn(Batch) -> Result<T> + Sync,
        mut sink: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<Vec<SourceFile>> {
        let Self(entries) = self;
        progress.stage("reading", entries.iter().map(inputs::Entry::bytes).sum());
        let names = entries.iter().take(3).map(inputs::Entry::name).collect::<Vec<_>>().join(", ");
        let jobs = entries.into_iter().flat_map(|entry| -> Jobs {
            entry.jobs(options).unwrap_or_else(|error| Box::new(std::iter::once(Err(error))))
        });
        let work = |job: Job| {
            let part = job()?;
            let is_empty = part.is_empty();
            let Part { batch, report, progress: bytes } = part;
            let graphs = batch.sentences.len() + batch.eventualities.len();
            let prepared = (!is_empty).then(|| prepare(batch)).transpose()?;
            progress.advance(bytes)?;
            Ok((prepared, graphs, report))
        };
        let (mut all, mut total) = (Report::default(), 0);
        in_order(jobs, work, |(prepared, graphs, report)| {
            all.extend(report);
            total += graphs;
            prepared.map_or(Ok(()), &mut sink)
        })?;
        all.tell(progress);
        if total == 0 {
            let cause = "no sentence and no eventuality could be read. Pairs need their eventualities as an input too";
            return Err(Error::input(names, None, cause));
        }
        Ok(all.sources)
    }
}
