//! The relations among the terms of a domain, and their order.

use foldhash::HashMap;
use serde::Serialize;

use super::counts::{Counts, Triple, keep_best};
use super::domain::{DomainQuery, Method};
use super::evidence::{Wanted, evidence};
use super::ranking::{Groups, rank};
use crate::index::Evidence;
use crate::index::domains::{Table, TermId};
use crate::{Error, Result};

/// Which relations to give.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct GodOptions {
    /// How to bound the domain and order its relations
    #[arg(long, value_enum, default_value_t)]
    pub method: Method,
    /// The domain is every term whose cosine with the query is above this
    #[arg(long, value_name = "COSINE", allow_negative_numbers = true)]
    pub threshold: Option<f32>,
    /// Leave out relations whose score is below this
    #[arg(
        long,
        default_value_t,
        hide_default_value = true,
        value_name = "SCORE",
        allow_negative_numbers = true
    )]
    pub min_score: f64,
    /// Show up to N sentences or eventualities for each relation, clearest first
    #[arg(long, default_value_t, hide_default_value = true, value_name = "N", num_args = 0..=1, default_missing_value = "3")]
    pub evidence: usize,
}

/// A triple whose subject and object are both in the domain.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct Relation<'a> {
    pub subject: &'a str,
    pub verb: &'a str,
    pub object: &'a str,
    /// The paper's score: see [`Counts::score`].
    pub score: f64,
    #[serde(flatten)]
    pub counts: Counts,
    /// The subject's cosine with the query.
    pub subject_similarity: f32,
    /// The object's cosine with the query.
    pub object_similarity: f32,
    /// How well the triple stands for its clauses, from 0 to 1.
    pub clarity: f32,
    /// What the relations are ordered by: under [`Method::Paper`], the score.
    pub relevance: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
}

/// A relation while it is being ranked.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub triple: Triple,
    pub counts: Counts,
    pub similarities: [f32; 2],
    pub groups: Groups,
    pub relevance: f64,
}

impl Candidate {
    pub fn rank(&self) -> (f64, Triple) {
        (self.relevance, self.triple)
    }
}

impl<'a> DomainQuery<'a> {
    /// The best `limit` relations between different terms of its domain, best first.
    pub fn relations(&self, options: &GodOptions, limit: usize) -> Result<Vec<Relation<'a>>> {
        if options.min_score.is_nan() {
            return Err(Error::Invalid("--min-score NaN: a score is a number".into()));
        }
        let mut candidates = self.candidates(options)?;
        if options.method == Method::Default {
            rank(self.index, &self.terms, &mut candidates)?;
        }
        keep_best(self.index, &mut candidates, limit, Candidate::rank)?;
        candidates.iter().map(|candidate| self.describe(candidate, options.evidence)).collect()
    }

    /// Every triple within the domain, with the paper's score as its relevance.
    fn candidates(&self, options: &GodOptions) -> Result<Vec<Candidate>> {
        let members = self.members(options.method, options.threshold)?;
        let similarities: HashMap<TermId, f32> = members.iter().copied().collect();
        // Nearly every object is outside the domain, and a bit says so faster than a map.
        let mut inside = vec![0_u64; self.index.term_count().div_ceil(64)];
        members.iter().for_each(|(term, _)| inside[term.at() / 64] |= 1 << (term.0 % 64));
        let is_inside =
            |term: TermId| inside.get(term.at() / 64).is_some_and(|bits| bits >> (term.0 % 64) & 1 == 1);

        let (tables, mut triples) = (self.index.tables()?, Vec::new());
        for &(subject, _) in &members {
            tables.each_cell(Table::Svo, subject, |cell| {
                if is_inside(cell.object) && cell.object != subject {
                    triples.push(Triple { subject, cell });
                }
            })?;
        }
        let mut candidates = Vec::with_capacity(triples.len());
        for triple in triples {
            let counts = triple.counts(self.index)?;
            let similarities = [triple.subject, triple.cell.object].map(|term| similarities[&term]);
            if counts.score() >= options.min_score {
                candidates.push(Candidate {
                    triple,
                    counts,
                    similarities,
                    groups: Groups::default(),
                    relevance: counts.score(),
                });
            }
        }
        Ok(candidates)
    }

    fn describe(&self, candidate: &Candidate, most_evidence: usize) -> Result<Relation<'a>> {
        let (index, Triple { subject, cell }) = (self.index, candidate.triple);
        let wanted = Wanted { subject: Some(subject), verb: cell.verb, object: Some(cell.object) };
        Ok(Relation {
            subject: index.term_text(subject)?,
            verb: index.verb_text(cell.verb)?,
            object: index.term_text(cell.object)?,
            score: candidate.counts.score(),
            counts: candidate.counts,
            subject_similarity: candidate.similarities[0],
            object_similarity: candidate.similarities[1],
            clarity: f32::from(cell.clarity) / 255.0,
            relevance: candidate.relevance,
            evidence: evidence(index, wanted, most_evidence)?,
        })
    }
}
