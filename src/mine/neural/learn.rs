//! Trains a neural ranker: from labels as the paper does, or else from the seeds.

use std::path::Path;

use index_format::FolderWriter;
use itertools::Itertools;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::analogy::Analogies;
use super::blend::{Blend, Logistic, log_odds};
use super::classifier::Classifier;
use super::encoder::Encoder;
use super::examples::{Example, accuracies, check_labels, read_labels, split_balanced, split_in_proportion};
use super::rerank::{Reranker, Settings, claims, opinions};
use super::support::{Claim, Supports};
use super::train::Trainer;
use crate::mine::matches::Task;
use crate::mine::rank::{Miner, Scored};
use crate::mine::run::first_tuples;
use crate::mine::{LearnOptions, Method, Model};
use crate::{Error, Index, Progress, Result};

/// With fewer seeds than this among the candidates, or fewer others, too few could be held out.
const LEAST_OF_A_CLASS: usize = 10;

/// An encoder that is ready, so that no bad option or failed download comes after minutes of work.
pub struct Learner(Encoder);

impl Learner {
    pub(in crate::mine) fn prepare(options: &LearnOptions, progress: &dyn Progress) -> Result<Self> {
        let rate = options.neural.learning_rate;
        if !(rate > 0.0 && rate <= 1.0) {
            return Err(Error::Invalid(format!(
                "--learning-rate is {rate}, and must be above 0 and at most 1"
            )));
        }
        options.labels.iter().try_for_each(|path| check_labels(path, &options.tuple_options()))?;
        Encoder::for_training(&options.neural.encoder, options.neural.fine_tune, progress).map(Self)
    }

    /// Trains on top of a finished model, and writes the ranker into its tables.
    pub(in crate::mine) fn learn(
        self,
        index: &Index,
        model: &Model,
        tables: &FolderWriter,
        options: &LearnOptions,
        progress: &dyn Progress,
    ) -> Result<Reranker> {
        let (Self(encoder), miner, count) =
            (self, Miner::new(index, model)?, options.neural.candidates.get());
        let first = first_tuples(&miner, count, tables.path(), options.memory, progress)?;
        let random = Xoshiro256PlusPlus::seed_from_u64(options.neural.random_seed);
        let mut lesson = Lesson { miner: &miner, encoder: &encoder, options, random, progress };
        let (classifier, blend, analogies) = match (&options.labels, model.method()) {
            (Some(path), Method::Default) => (lesson.on_labels(path)?, Blend::fixed(0.5), None),
            (Some(path), Method::Paper) => (lesson.on_labels(path)?, Blend::fixed(1.0), None),
            (None, Method::Default) => lesson.beside_fast_ranker(&first)?,
            (None, Method::Paper) => (lesson.on_seeds(&first)?, Blend::fixed(1.0), None),
        };
        // Support is on no scale with a probability, so the paper's method reranks everything.
        let reach = match model.method() {
            Method::Default => (count, first.get(count - 1).map_or(0.0, |last| last.score)),
            Method::Paper => (usize::MAX, 0.0),
        };
        let settings = Settings { graphs: options.neural.graphs.get().into(), reach, blend };
        let reranker = Reranker { encoder, classifier, analogies, settings };
        reranker.save(tables)?;
        Ok(reranker)
    }
}

/// One run of training.
struct Lesson<'a> {
    miner: &'a Miner<'a>,
    encoder: &'a Encoder,
    options: &'a LearnOptions,
    random: Xoshiro256PlusPlus,
    progress: &'a dyn Progress,
}

impl<'a> Lesson<'a> {
    fn on_labels(&mut self, path: &Path) -> Result<Classifier> {
        let (labels, unknown) =
            read_labels(self.miner, path, &self.options.tuple_options(), self.options.exact)?;
        let (claims, truths): (Vec<_>, Vec<_>) = labels.into_iter().unzip();
        let (supports, examples) = self.supported(&claims, truths)?;
        let (all, true_ones) =
            (claims.len() + unknown, examples.iter().filter(|example| example.is_true).count());
        let found = format!(
            "of {all} labelled tuples, {true_ones} true and {} false have a supporting graph",
            examples.len() - true_ones
        );
        self.progress.note(&found);
        let advice = "Label tuples that were mined from this index; `aserdex evaluate --sample` draws some";
        self.balanced(&supports, examples, |need| {
            Error::input(path.display(), None, format!("{found}, and {need}. {advice}"))
        })
    }

    /// The other candidates are the negatives.
    fn on_seeds(&mut self, first: &[Scored]) -> Result<Classifier> {
        let (supports, examples) = self.seeds_and_others(first)?;
        self.balanced(&supports, examples, |need| {
            Error::Invalid(format!("too few candidates are seeds: {need}"))
        })
    }

    fn balanced(
        &mut self,
        supports: &Supports<'_>,
        examples: Vec<Example>,
        too_few: impl Fn(&str) -> Error,
    ) -> Result<Classifier> {
        let [training, held_out] = split_balanced(examples, &mut self.random);
        if held_out.is_empty() {
            return Err(too_few("it takes two true and two false ones in some relation"));
        }
        let (classifier, logits) = self.train(supports, training, &held_out)?;
        self.progress.note(&accuracies(&held_out, &logits, self.miner.model.relations()));
        Ok(classifier)
    }

    /// The classifier learns what the fast score misses. It is surer of the tuples that it has seen
    /// than it should be, so the blend is fitted to those that it has not.
    fn beside_fast_ranker(&mut self, first: &[Scored]) -> Result<(Classifier, Blend, Option<Analogies>)> {
        let (supports, mut examples) = self.seeds_and_others(first)?;
        let fast = |example: &Example| [log_odds(first[example.claim].score)];
        let truths = |examples: &[Example]| examples.iter().map(|example| example.is_true).collect_vec();
        let prior = Logistic::fit(&examples.iter().map(fast).collect_vec(), &truths(&examples));
        examples.iter_mut().for_each(|example| example.prior = prior.log_odds(fast(example)));
        let [training, held_out] = split_in_proportion(examples, &mut self.random);
        let (classifier, logits) = self.train(&supports, training, &held_out)?;

        let analogies = Analogies::encode(self.encoder, &self.miner.finder.knowledge, self.progress)?;
        let tuples = held_out.iter().map(|example| first[example.claim]).collect_vec();
        let figures = analogies.of(self.miner, self.encoder, &claims(&tuples), self.progress)?;
        let rows = itertools::izip!(&tuples, logits, figures)
            .map(|(tuple, logit, figures)| opinions(tuple, logit, figures));
        Ok((classifier, Blend::fit(&rows.collect_vec(), &truths(&held_out)), Some(analogies)))
    }

    fn seeds_and_others(&self, first: &[Scored]) -> Result<(Supports<'a>, Vec<Example>)> {
        let seeds = first.iter().filter(|tuple| tuple.is_seed).count();
        if seeds.min(first.len() - seeds) < LEAST_OF_A_CLASS {
            return Err(Error::Invalid(format!(
                "{seeds} of the first {} tuples are seeds, and the neural ranker needs {LEAST_OF_A_CLASS} that are and {LEAST_OF_A_CLASS} that are not. Give more seeds, more --candidates, or --labels",
                first.len()
            )));
        }
        self.supported(&claims(first), first.iter().map(|tuple| tuple.is_seed).collect())
    }

    fn supported(&self, claims: &[Claim], truths: Vec<bool>) -> Result<(Supports<'a>, Vec<Example>)> {
        let (tasks, most) = (Task::all(self.miner.index), self.options.neural.graphs.get().into());
        let supports = Supports::gather(self.miner, &tasks, claims, most, self.progress)?;
        let example = |claim: usize| Example {
            claim,
            relation: claims[claim].1,
            is_true: truths[claim],
            prior: 0.0,
            weight: 1.0,
        };
        let examples = supports.views.iter().positions(|views| !views.is_empty()).map(example).collect();
        Ok((supports, examples))
    }

    /// The best epoch's classifier, and its logits of `held_out`.
    fn train(
        &mut self,
        supports: &Supports<'_>,
        training: Vec<Example>,
        held_out: &[Example],
    ) -> Result<(Classifier, Vec<f32>)> {
        let (options, relations) = (&self.options.neural, self.miner.model.relations().len());
        let (width, device) = (self.encoder.width(), self.encoder.device());
        let untrained =
            Classifier::untrained(width, relations, !options.no_graph_attention, &mut self.random, device)?;
        let trainer = Trainer::new(self.encoder, supports, untrained, self.progress)?;
        let logits = trainer.run(training, held_out, options, &mut self.random, self.progress)?;
        Ok((trainer.classifier, logits))
    }
}
