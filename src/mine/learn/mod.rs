//! From seeds to a model.

mod classes;
mod likeness;
mod paper;
mod paths;
mod precision;
mod proposals;
mod ranker;
mod tables;
mod usage;

use std::fs;
use std::path::{Path, PathBuf};

use index_format::FolderWriter;
use indicatif::HumanCount;
use rayon::prelude::*;

use super::Method;
use super::concept::{HEAD, MAX_CONCEPT_WORDS, TAIL};
use super::gate::Gate;
use super::model::{Description, Model, Pattern, RelationName, Staging, StoredKnowledge, TABLES};
use super::neural::{Learner, NeuralOptions, Ranker};
use super::phrase::Lemmatiser;
use super::rank::scale::Scale;
use super::seeds::{Seed, Seeds, UnmatchedSeed};
use crate::graph::GraphId;
use crate::read::tuples::TupleOptions;
use crate::{Error, Index, Kind, Memory, Progress, Result};

/// How to learn.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct LearnOptions {
    /// How patterns are chosen and tuples ranked
    #[arg(long, default_value = "default", ignore_case = true)]
    pub method: Method,
    /// Your own true and false tuples: relation, head, tail, and 1 or 0
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,
    /// Only seeds of these relations, or `all` [default: all; of ConceptNet's dump, the paper's 20]
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    pub relations: Option<Vec<String>>,
    /// Take the words of seeds and queries as lemmas
    #[arg(long)]
    pub exact: bool,
    /// Memory to work in; the rest spills to disk
    #[arg(long, default_value_t, value_name = "SIZE")]
    pub memory: Memory,
    /// Whether to add the paper's neural ranker, which downloads an encoder
    #[arg(long, default_value = "fast", ignore_case = true)]
    pub ranker: Ranker,
    /// How to train that.
    #[command(flatten)]
    pub neural: NeuralOptions,
}

impl LearnOptions {
    /// How its seeds and labels are read.
    pub(super) fn tuple_options(&self) -> TupleOptions {
        TupleOptions { relations: self.relations.clone() }
    }
}

/// Where a model is to be saved.
#[derive(Clone, Copy, Debug)]
pub struct Save<'a> {
    /// A directory that is new, empty or a model.
    pub directory: &'a Path,
    /// Replace a model even if its patterns were edited.
    pub force: bool,
}

/// What learning gives.
pub struct Learnt {
    /// The model.
    pub model: Model,
    /// The seeds that gave no pattern, in the order of their lines.
    pub unmatched: Vec<UnmatchedSeed>,
}

/// A graph in which a pattern finds a seed.
type Example = (Kind, GraphId);

/// What either method finds in the index.
struct Found {
    patterns: Vec<Pattern>,
    /// By seed: whether some pattern joins its head and tail.
    matched: Vec<bool>,
    gate: Gate,
}

/// Learns patterns and a ranker from a file of seed tuples, and saves the model if asked to.
///
/// ```no_run
/// use aserdex::mine::{LearnOptions, Save, learn};
///
/// let index = aserdex::Index::open("corpus.idx")?;
/// let save = Save { directory: "model".as_ref(), force: false };
/// let learnt = learn(&index, "seeds.tsv".as_ref(), Some(save), &LearnOptions::default(), &aserdex::Silent)?;
/// for pattern in learnt.model.patterns() {
///     println!("{} {}", pattern.relation, pattern.pattern);
/// }
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn learn(
    index: &Index,
    seeds: &Path,
    save: Option<Save<'_>>,
    options: &LearnOptions,
    progress: &dyn Progress,
) -> Result<Learnt> {
    let Some(Save { directory, force }) = save else {
        let scratch = tempfile::tempdir().map_err(Error::io(&std::env::temp_dir()))?;
        fs::create_dir(scratch.path().join(TABLES)).map_err(Error::io(scratch.path()))?;
        return learn_into(index, seeds, &FolderWriter::new(scratch.path().join(TABLES)), options, progress);
    };
    let staging = Staging::begin(directory, force)?;
    let tables = FolderWriter::new(staging.path.join(TABLES));
    let learnt = learn_into(index, seeds, &tables, options, progress)?;
    learnt.model.save(&staging.path, &tables)?;
    progress.advance(0)?;
    staging.commit()?;
    Ok(learnt)
}

fn learn_into(
    index: &Index,
    path: &Path,
    tables: &FolderWriter,
    options: &LearnOptions,
    progress: &dyn Progress,
) -> Result<Learnt> {
    let is_default = options.method == Method::Default;
    let learner = match options.ranker {
        Ranker::Neural => Some(Learner::prepare(options, progress)?),
        Ranker::Fast if options.neural != NeuralOptions::default() => {
            return Err(Error::Invalid("the neural ranker's options need --ranker neural".into()));
        }
        Ranker::Fast if !is_default && options.labels.is_some() => {
            let cause = "--labels trains a ranker, and --method paper has none without --ranker neural";
            return Err(Error::Invalid(cause.into()));
        }
        Ranker::Fast => None,
    };
    let lemmatiser = Lemmatiser { index, exact: options.exact, generalise: is_default };
    let seeds = Seeds::read(
        path,
        options.labels.as_deref().filter(|_| is_default),
        &options.tuple_options(),
        lemmatiser,
        progress,
    )?;
    progress.stage("describing words", None);
    tables::write(index, &seeds, is_default, tables, progress)?;

    let Found { mut patterns, matched, gate } = if is_default {
        let stored = StoredKnowledge::open(&tables.finished());
        let names: Vec<_> = seeds.relations.iter().map(|name| RelationName::new(name)).collect();
        let (shapes, classes) = proposals::propose(index, &stored.view()?, &names, progress)?;
        precision::measure(index, &seeds, stored.view()?, &shapes, &classes, &names, progress)?
    } else {
        paper::learn(index, &seeds, progress)?
    };
    patterns.sort_by(|a, b| a.relation.cmp(&b.relation).then(b.plausibility.total_cmp(&a.plausibility)));
    let unmatched = report(index, &seeds, &matched, &patterns, progress)?;

    let mut counts = vec![0; seeds.relations.len()];
    seeds.true_tuples.iter().for_each(|seed| counts[seed.relation as usize] += 1);
    let description = Description {
        method: options.method,
        relations: seeds.relations,
        seeds: counts,
        gate,
        scale: Scale::default(),
        patterns_digest: 0,
    };
    let mut model = Model::unranked(description, &tables.finished(), &patterns)?;
    if is_default && !patterns.is_empty() {
        let ranker = ranker::train(index, &model, tables.path(), options.memory.bytes(), progress)?;
        if ranker.trees.is_empty() {
            progress.note(&format!(
                "too few seeds to train a ranker: {} are found by patterns that other seeds gave, and it takes {}. Tuples are ranked by the precision of their patterns instead",
                ranker.seeds,
                ranker::LEAST_SEEDS
            ));
        }
        (model.trees, model.description.scale) = (ranker.trees, ranker.scale);
    }
    model.reranker =
        learner.map(|learner| learner.learn(index, &model, tables, options, progress)).transpose()?;
    Ok(Learnt { model, unmatched })
}

/// Tells how the seeds fared, and returns those that gave no pattern.
fn report(
    index: &Index,
    seeds: &Seeds,
    matched: &[bool],
    patterns: &[Pattern],
    progress: &dyn Progress,
) -> Result<Vec<UnmatchedSeed>> {
    let words = seeds.words(index)?;
    let explain = |seed: &Seed| -> Result<(bool, UnmatchedSeed)> {
        let lemmas = seeds.lemmas(seed, HEAD).chain(seeds.lemmas(seed, TAIL));
        let (met, reason) = match seed.ends.map(|end| words[end as usize].as_deref()) {
            [Some(head), Some(tail)]
                if index.count_with_words(Kind::Eventuality, &[head, tail].concat())? == 0 =>
            {
                (false, "no eventuality holds all its words".to_owned())
            }
            [Some(head), Some(tail)] if head.len().max(tail.len()) > MAX_CONCEPT_WORDS => {
                (true, format!("a concept has more than {MAX_CONCEPT_WORDS} words"))
            }
            [Some(_), Some(_)] => {
                (true, "graphs hold its words, but no pattern joins its head to its tail".to_owned())
            }
            _ => match lemmas
                .filter_map(|lemma| index.word(lemma).map(|word| word.is_none().then_some(lemma)).transpose())
                .next()
            {
                Some(lemma) => (false, format!("`{}` is not in the index", lemma?)),
                None => (false, "its head or tail has no word".to_owned()),
            },
        };
        Ok((met, seeds.unmatched(seed, reason)))
    };
    let missed = seeds.true_tuples.par_iter().zip(matched).filter(|(_, matched)| !**matched);
    let (met, mut unmatched): (Vec<bool>, Vec<_>) =
        missed.map(|(seed, _)| explain(seed)).collect::<Result<_>>()?;
    unmatched.sort_by_key(|seed| seed.line);

    let count = |count: usize| HumanCount(count as u64);
    let joined = seeds.true_tuples.len() - unmatched.len();
    let met = joined + met.iter().filter(|&&met| met).count();
    let relations = patterns.chunk_by(|a, b| a.relation == b.relation).count();
    progress.note(&format!(
        "{} seeds read, {} distinct; {} met a graph, and {} matched a pattern. {} patterns for {relations} of {} relations",
        HumanCount(seeds.rows),
        count(seeds.true_tuples.len()),
        count(met),
        count(joined),
        count(patterns.len()),
        seeds.relations.len()
    ));
    if patterns.is_empty() {
        let cause = if met == 0 { "no seed met a graph" } else { "too few seeds share a pattern" };
        progress.note(&format!("{cause}, so the model is empty and mines nothing. Give seeds that the corpus states; `learn --unmatched FILE` says why each failed"));
    }
    Ok(unmatched)
}
