//! Applies a model to an index: all of it, or the graphs of one head or tail.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use indicatif::HumanCount;
use itertools::Itertools;
use serde::Serialize;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::Method;
use super::concept::Concept;
use super::focus::Focus;
use super::matches::{Match, Task};
use super::model::Model;
use super::rank::{Miner, Scored, by_tuple};
use super::support::{Support, supports};
use crate::spill::{Sorted, Sorter};
use crate::{Error, Index, Memory, Progress, Result};

/// Where the default method's tuples stop being useful: about half of those just above are true.
pub const DEFAULT_MIN_SCORE: f64 = 0.5;

/// How much of a ranked list to keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Top {
    /// So many tuples.
    Count(u64),
    /// So many in a hundred.
    Percent(f64),
}

impl FromStr for Top {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let top = match text.strip_suffix('%') {
            Some(share) => {
                share.trim().parse().ok().filter(|share| (0.0..=100.0).contains(share)).map(Self::Percent)
            }
            None => text.parse().ok().map(Self::Count),
        };
        top.ok_or_else(|| {
            Error::Invalid(format!("`{text}` is neither a count, such as 1000, nor a share, such as 1%"))
        })
    }
}

/// What to mine.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct MineOptions {
    /// Only tuples with this head, found through the postings
    #[arg(long, value_name = "CONCEPT")]
    pub head: Option<String>,
    /// Only tuples of this relation
    #[arg(long, value_name = "NAME")]
    pub relation: Option<String>,
    /// Only tuples with this tail, found through the postings
    #[arg(long, value_name = "CONCEPT")]
    pub tail: Option<String>,
    /// Leave out the seeds themselves
    #[arg(long)]
    pub novel: bool,
    /// Leave out tuples that score less; 0 keeps all [default: 0.5; 0 with --top or the paper's method]
    #[arg(long, value_name = "SCORE")]
    pub min_score: Option<f64>,
    /// Keep the best N tuples, or the best N%
    #[arg(long, value_name = "N[%]")]
    pub top: Option<Top>,
    /// With a neural model, rerank the first N tuples; 0 for none [default: as many as it was trained for]
    #[arg(long, value_name = "N")]
    pub rerank: Option<usize>,
    /// Show up to N supporting sentences for each tuple, with their patterns
    #[arg(long, default_value_t = 0, hide_default_value = true, value_name = "N")]
    pub evidence: usize,
    /// Take `head` and `tail` as lemmas.
    #[arg(skip)]
    pub exact: bool,
    /// Memory to work in.
    #[arg(skip)]
    pub memory: Memory,
    /// Where the rest spills; by default, the system's temporary directory.
    #[arg(skip)]
    pub scratch: Option<PathBuf>,
}

impl MineOptions {
    /// Whether a run reads only the graphs of one head or tail.
    pub fn is_focused(&self) -> bool {
        self.head.is_some() || self.tail.is_some()
    }

    /// The fields of its tuples that a flat listing shows.
    pub fn columns(&self) -> &'static [&'static str] {
        const ALL: [&str; 7] = ["head", "relation", "tail", "score", "support", "seed", "evidence"];
        &ALL[..ALL.len() - usize::from(self.evidence == 0)]
    }
}

/// A mined tuple.
#[derive(Clone, Debug, Serialize)]
pub struct Tuple<'a> {
    /// The lemmas of its head.
    pub head: String,
    /// Its relation.
    pub relation: &'a str,
    /// The lemmas of its tail.
    pub tail: String,
    /// From 0 to 1; by the paper's method without a neural ranker, its support.
    pub score: f64,
    /// The frequencies of the graphs that support it, added up.
    pub support: f64,
    /// Whether it is one of the seeds. The fast ranker's score does not know that.
    pub seed: bool,
    /// Its best support, if that was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Support<'a>>,
}

/// A scored tuple that sorts best first, and then by its text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Ranked {
    /// The bits of the score, inverted; those of a float that is not negative order as it does.
    rank: u64,
    head: Concept,
    relation: u32,
    tail: Concept,
    is_seed: u32,
    support: u64,
}

impl From<Scored> for Ranked {
    fn from(Scored { ends: [head, tail], relation, score, support, is_seed }: Scored) -> Self {
        Self {
            rank: !score.to_bits(),
            head,
            relation,
            tail,
            is_seed: is_seed.into(),
            support: support.to_bits(),
        }
    }
}

impl From<Ranked> for Scored {
    fn from(Ranked { rank, head, relation, tail, is_seed, support }: Ranked) -> Self {
        let (score, support) = (f64::from_bits(!rank), f64::from_bits(support));
        Self { ends: [head, tail], relation, score, support, is_seed: is_seed == 1 }
    }
}

/// Mined tuples, best first.
pub struct Tuples<'a> {
    miner: Miner<'a>,
    ranked: std::iter::Take<Sorted<Ranked>>,
    evidence: usize,
}

/// Applies a model's patterns to an index in one pass, and ranks the tuples.
///
/// ```no_run
/// use aserdex::mine::{MineOptions, Model, mine};
///
/// let (index, model) = (aserdex::Index::open("corpus.idx")?, Model::open("model")?);
/// let options = MineOptions { head: Some("dog".into()), ..MineOptions::default() };
/// for tuple in mine(&index, &model, &options, &aserdex::Silent)? {
///     let tuple = tuple?;
///     println!("{} {} {} {}", tuple.head, tuple.relation, tuple.tail, tuple.score);
/// }
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn mine<'a>(
    index: &'a Index,
    model: &'a Model,
    options: &MineOptions,
    progress: &dyn Progress,
) -> Result<Tuples<'a>> {
    let relation = options
        .relation
        .as_deref()
        .map(|name| model.description.relation(name))
        .transpose()
        .map_err(Error::Invalid)?;
    let cuts_by_default =
        model.method() == Method::Default && options.top.is_none() && options.min_score.is_none();
    let min_score = options.min_score.unwrap_or(if cuts_by_default { DEFAULT_MIN_SCORE } else { 0.0 });
    if min_score.is_nan() || min_score > 1.0 && model.method() == Method::Default {
        return Err(Error::Invalid(format!("--min-score {min_score} keeps nothing: scores run from 0 to 1")));
    }
    let (reranked, floor) = match options.rerank {
        Some(0) => (0, 0.0),
        Some(count) => model.reranker().map(|_| (count, 0.0))?,
        None => model.reranker.as_ref().map_or((0, 0.0), |reranker| reranker.reach()),
    };
    let miner = Miner::new(index, model)?;
    let focus = Focus::of_phrases(&miner, [&options.head, &options.tail], options.exact, progress)?;
    let tasks = match focus {
        Some(focus) => focus.tasks(&miner)?,
        None => Vec::new(),
    };

    let (scratch, memory) =
        (options.scratch.clone().unwrap_or_else(std::env::temp_dir), options.memory.bytes());
    let least = if reranked > 0 { min_score.min(floor) } else { min_score };
    let is_wanted = |scored: &Scored| {
        relation.is_none_or(|relation| scored.relation == relation) && !(options.novel && scored.is_seed)
    };
    let holds = |found: &Match| focus.is_some_and(|focus| focus.holds(found));
    let (mut ranked, candidates) =
        rank(&miner, &tasks, holds, (is_wanted, least), (&scratch, memory), progress)?;
    if reranked > 0 {
        let fast = std::mem::replace(&mut ranked, Sorter::new(&scratch, memory / 3)).finish()?;
        let mut sink =
            |scored: Scored| if scored.score >= min_score { ranked.push(scored.into()) } else { Ok(()) };
        rerank(&miner, &tasks, fast, (reranked, floor), &mut sink, progress)?;
    }

    if cuts_by_default && ranked.count() < candidates {
        let (kept, all) = (HumanCount(ranked.count() as u64), HumanCount(candidates as u64));
        progress.note(&format!("the list stops at score {min_score}, after {kept} of {all} tuples, where fewer than half are likely to be true. --min-score 0 gives all"));
    }
    let kept = match options.top {
        None => usize::MAX,
        Some(Top::Count(count)) => count as usize,
        Some(Top::Percent(share)) => (ranked.count() as f64 * share / 100.0).ceil() as usize,
    };
    Ok(Tuples { miner, ranked: ranked.finish()?.take(kept), evidence: options.evidence })
}

/// The fast ranker's `wanted` tuples that score `least` or more, and the number that were wanted.
fn rank(
    miner: &Miner<'_>,
    tasks: &[Task],
    holds: impl Fn(&Match) -> bool + Sync,
    (is_wanted, least): (impl Fn(&Scored) -> bool + Sync, f64),
    (scratch, memory): (&Path, usize),
    progress: &dyn Progress,
) -> Result<(Sorter<Ranked>, usize)> {
    let (mut matches, mut ranked) = (Sorter::new(scratch, memory / 5 * 2), Sorter::new(scratch, memory / 3));
    miner.collect("applying patterns", tasks, &mut matches, |found, _| holds(found), progress)?;
    let mut candidates = 0;
    let keep = |scored: Vec<Scored>| {
        let wanted = scored.into_iter().filter(&is_wanted).inspect(|_| candidates += 1);
        ranked.extend(wanted.filter(|scored| scored.score >= least).map(Ranked::from))
    };
    by_tuple(matches, "ranking", progress, |matches| miner.score(matches), keep)?;
    Ok((ranked, candidates))
}

/// The fast ranker's best `count` tuples.
#[cfg(feature = "neural")]
pub(super) fn first_tuples(
    miner: &Miner<'_>,
    count: usize,
    scratch: &Path,
    memory: Memory,
    progress: &dyn Progress,
) -> Result<Vec<Scored>> {
    let (tasks, all) = (Task::all(miner.index), (|_: &Scored| true, 0.0));
    let (ranked, _) = rank(miner, &tasks, |_| true, all, (scratch, memory.bytes()), progress)?;
    ranked.finish()?.take(count).map_ok(Scored::from).collect()
}

/// Hands on a ranked list, with neural scores for its first `count` tuples that score `floor` or more.
fn rerank(
    miner: &Miner<'_>,
    tasks: &[Task],
    fast: Sorted<Ranked>,
    (mut count, floor): (usize, f64),
    sink: &mut dyn FnMut(Scored) -> Result<()>,
    progress: &dyn Progress,
) -> Result<()> {
    /// The tuples that share a pass over the graphs, and whose graphs are in memory together.
    const AT_A_TIME: usize = 200_000;
    let mut fast = fast.map_ok(Scored::from).peekable();
    loop {
        let reached = fast.peeking_take_while(|next| next.as_ref().is_ok_and(|next| next.score >= floor));
        let mut tuples: Vec<_> = reached.take(count.min(AT_A_TIME)).try_collect()?;
        if tuples.is_empty() {
            break;
        }
        count -= tuples.len();
        miner.model.reranker()?.rerank(miner, tasks, &mut tuples, progress)?;
        tuples.into_iter().try_for_each(&mut *sink)?;
    }
    // Support is on no scale with a probability.
    let kept = if miner.model.method() == Method::Paper { 0.0 } else { 1.0 };
    fast.try_for_each(|scored| {
        scored.and_then(|scored| sink(Scored { score: scored.score * kept, ..scored }))
    })
}

impl<'a> Iterator for Tuples<'a> {
    type Item = Result<Tuple<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let ranked = self.ranked.next()?;
        Some(ranked.and_then(|ranked| self.tuple(ranked)))
    }
}

impl<'a> Tuples<'a> {
    fn tuple(&self, ranked: Ranked) -> Result<Tuple<'a>> {
        let Miner { index, model, .. } = self.miner;
        Ok(Tuple {
            head: ranked.head.text(index)?,
            relation: &model.relations()[ranked.relation as usize],
            tail: ranked.tail.text(index)?,
            score: f64::from_bits(!ranked.rank),
            support: f64::from_bits(ranked.support),
            seed: ranked.is_seed == 1,
            evidence: if self.evidence > 0 {
                supports(&self.miner, [ranked.head, ranked.tail], ranked.relation, self.evidence)?
            } else {
                Vec::new()
            },
        })
    }
}
