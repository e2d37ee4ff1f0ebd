//! A trained neural ranker: its folder, and its scores.

use std::fs;

use index_format::{Folder, FolderWriter};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::FOLDER;
use super::analogy::{ANALOGIES, Analogies};
use super::blend::{Blend, Opinions, log_odds};
use super::classifier::{Classifier, Placed};
use super::encoder::Encoder;
use super::support::{Claim, Supports, View};
use super::train::starts;
use crate::mine::Model;
use crate::mine::clause::each;
use crate::mine::matches::Task;
use crate::mine::rank::{Miner, Scored};
use crate::mine::run::first_tuples;
use crate::{Error, Index, Kind, Memory, Progress, Result};

const SETTINGS: &str = "ranker.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    /// The most graphs for a tuple.
    pub graphs: usize,
    /// See [`Reranker::reach`].
    pub reach: (usize, f64),
    pub blend: Blend,
}

pub struct Reranker {
    pub(super) encoder: Encoder,
    pub(super) classifier: Classifier,
    pub(super) analogies: Option<Analogies>,
    pub(super) settings: Settings,
}

impl Reranker {
    /// The one in a model's tables, if any. Its files are checked, and read whole.
    pub(in crate::mine) fn open(tables: &Folder) -> Result<Option<Self>> {
        if !super::is_in(tables) {
            return Ok(None);
        }
        tables
            .files()
            .keys()
            .filter(|name| name.starts_with(FOLDER))
            .try_for_each(|name| tables.verify(name))?;
        let folder = tables.path().join(FOLDER);
        let (encoder, path) = (Encoder::open(&folder)?, folder.join(SETTINGS));
        let text = fs::read(&path).map_err(Error::io(&path))?;
        Ok(Some(Self {
            settings: serde_json::from_slice(&text)
                .map_err(|cause| Error::input(path.display(), None, cause))?,
            classifier: Classifier::open(&folder, encoder.device())?,
            analogies: Analogies::open(&folder)?,
            encoder,
        }))
    }

    pub(super) fn save(&self, tables: &FolderWriter) -> Result<()> {
        let folder = tables.path().join(FOLDER);
        fs::create_dir(&folder).map_err(Error::io(&folder))?;
        self.encoder.save(&folder)?;
        self.classifier.save(&folder)?;
        self.analogies.iter().try_for_each(|analogies| analogies.save(&folder))?;
        let write = || fs::write(folder.join(SETTINGS), serde_json::to_vec_pretty(&self.settings)?);
        write().map_err(Error::io(&folder.join(SETTINGS)))?;
        Ok(tables.adopt(FOLDER)?)
    }

    /// How many tuples are reranked by default, and the least fast score that they may have. The
    /// score is what lets a query for one head rerank the same tuples as a full run.
    pub(in crate::mine) fn reach(&self) -> (usize, f64) {
        self.settings.reach
    }

    /// Replaces the scores of tuples that were found in the graphs of `tasks`. One that is labelled
    /// false keeps its 0.
    pub(in crate::mine) fn rerank(
        &self,
        miner: &Miner<'_>,
        tasks: &[Task],
        tuples: &mut [Scored],
        progress: &dyn Progress,
    ) -> Result<()> {
        let claims = claims(tuples);
        let logits =
            self.logits(&Supports::gather(miner, tasks, &claims, self.settings.graphs, progress)?, progress)?;
        let analogies = match &self.analogies {
            Some(analogies) => analogies.of(miner, &self.encoder, &claims, progress)?,
            None => vec![[0.0; ANALOGIES]; claims.len()],
        };
        for ((tuple, logit), analogies) in tuples.iter_mut().zip(logits).zip(analogies) {
            tuple.score = match logit {
                Some(logit) if tuple.score > 0.0 => {
                    self.settings.blend.score(opinions(tuple, logit, analogies))
                }
                _ => 0.0,
            };
        }
        Ok(())
    }

    /// For each tuple, the mean of the logits of its graphs; `None` if they are all too long to read.
    fn logits(&self, supports: &Supports<'_>, progress: &dyn Progress) -> Result<Vec<Option<f32>>> {
        progress.stage("reranking", Some(supports.frames.len() as u64));
        let (sequences, by_graph) = (supports.sequences(&self.encoder)?, supports.by_graph());
        let batches = self.encoder.each_batch(&sequences, progress, |graphs, words| {
            let in_graph = |(graph, start): (usize, usize)| {
                let frame = &supports.frames[graph];
                by_graph[graph].iter().map(move |&(claim, view)| (claim, Placed { view, frame, start }))
            };
            let (claims, placed): (Vec<_>, Vec<_>) = starts(graphs, &sequences).flat_map(in_graph).unzip();
            Ok(claims.into_iter().zip(self.classifier.logits(&words, &placed)?.squeeze(1)?.to_vec1::<f32>()?))
        })?;
        let mut means = vec![None; supports.views.len()];
        for (claim, logit) in batches.into_iter().flatten() {
            *means[claim].get_or_insert(0.0) += logit / supports.views[claim].len() as f32;
        }
        Ok(means)
    }
}

pub(super) fn claims(tuples: &[Scored]) -> Vec<Claim> {
    tuples.iter().map(|tuple| (tuple.ends, tuple.relation)).collect()
}

pub(super) fn opinions(tuple: &Scored, logit: f32, [a, b, c, d, e]: [f32; ANALOGIES]) -> Opinions {
    [log_odds(tuple.score), logit, a, b, c, d, e]
}

/// What the neural ranker reads of a tuple, and what its classifier says.
#[derive(Clone, Debug, Serialize)]
pub struct Reading<'a> {
    /// Its relation's place in [`Model::relations`].
    pub relation: u32,
    /// The mean over its graphs.
    pub logit: Option<f32>,
    /// Its best supporting graphs.
    pub graphs: Vec<ReadGraph<'a>>,
}

/// A supporting graph. Positions count from 0.
#[derive(Clone, Debug, Serialize)]
pub struct ReadGraph<'a> {
    /// As they were written.
    pub words: Vec<&'a str>,
    /// For each word, those that an edge joins it to.
    pub neighbours: Vec<Vec<usize>>,
    /// The words of the head, and of the tail.
    pub ends: [Vec<usize>; 2],
    /// How often it is asserted.
    pub frequency: f32,
    /// Eventuality or pair.
    pub kind: Kind,
}

/// The classifier's inputs and outputs for the fast ranker's first `count` tuples: what it takes to
/// run the same model elsewhere, and to compare.
pub fn readings<'a>(
    index: &'a Index,
    model: &'a Model,
    count: usize,
    progress: &dyn Progress,
) -> Result<Vec<Reading<'a>>> {
    let (reranker, miner) = (model.reranker()?, Miner::new(index, model)?);
    let claims = claims(&first_tuples(&miner, count, &std::env::temp_dir(), Memory::default(), progress)?);
    let supports = Supports::gather(&miner, &Task::all(index), &claims, reranker.settings.graphs, progress)?;
    let read = |view: &View| {
        let frame = &supports.frames[view.graph];
        ReadGraph {
            words: supports.words[view.graph].clone(),
            neighbours: frame.neighbours.iter().map(|&positions| each(positions).collect()).collect(),
            ends: view.ends.map(|positions| each(positions).collect()),
            frequency: frame.frequency,
            kind: frame.kind,
        }
    };
    let tuples = itertools::izip!(&claims, &supports.views, reranker.logits(&supports, progress)?);
    Ok(tuples
        .map(|(&(_, relation), views, logit)| Reading {
            relation,
            logit,
            graphs: views.iter().map(read).collect(),
        })
        .collect_vec())
}
