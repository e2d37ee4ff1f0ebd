//! A query as a point in the domain model, and the terms near it.

use serde::Serialize;

use super::terms::{Terms, note_reading};
use crate::build::domains::spans::LONGEST;
use crate::index::domains::{DomainModel, TermId, Vector};
use crate::lsa::dot;
use crate::query::words::nearest;
use crate::{Error, Index, Progress, Result};

/// The paper's threshold for dom(Q).
const PAPER_THRESHOLD: f32 = 0.5;
/// By default a domain takes no term below this, however few are above.
const LEAST_SIMILARITY: f32 = 0.15;

/// How to bound a domain and order its relations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// The nearest terms; relations by support, closeness and score
    #[default]
    Default,
    /// The terms above a cosine of 0.5; relations by score
    Paper,
}

/// A term of a domain.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DomainTerm<'a> {
    /// A word or a multiword term.
    pub term: &'a str,
    /// Its cosine with the query.
    pub similarity: f32,
    /// F(t).
    pub count: f64,
}

/// Some words, as the sum of their vectors.
///
/// ```no_run
/// use aserdex::god::{DomainQuery, GodOptions};
///
/// let index = aserdex::Index::open("corpus.idx")?;
/// let query = DomainQuery::new(&index, "black hole", false, &aserdex::Silent)?;
/// for relation in query.relations(&GodOptions::default(), 10)? {
///     println!("{} {} {}", relation.subject, relation.verb, relation.object);
/// }
/// # Ok::<(), aserdex::Error>(())
/// ```
pub struct DomainQuery<'a> {
    pub(super) index: &'a Index,
    model: DomainModel<'a>,
    pub(super) terms: Vec<TermId>,
    /// Of unit length; None if no word has a vector.
    vector: Option<Vec<f32>>,
}

fn model_of(index: &Index) -> Result<DomainModel<'_>> {
    index.domain_model().ok_or_else(|| {
        let path = index.path().display();
        Error::Invalid(format!(
            "{path} was built with --no-domains, so it has no domain model. `aserdex build {path} -o {path} --force` adds one"
        ))
    })
}

impl<'a> DomainQuery<'a> {
    /// Reads the words of `text`, taking neighbours together where they are a multiword term. With
    /// `exact` they are taken as lemmas. A word without a vector is left out, and `notes` hears why.
    pub fn new(index: &'a Index, text: &str, exact: bool, notes: &dyn Progress) -> Result<Self> {
        let (model, resolver) = (model_of(index)?, Terms::new(index, exact));
        let mut query = Self { index, model, terms: Vec::new(), vector: None };
        let mut words = &text.split_whitespace().collect::<Vec<_>>()[..];
        while !words.is_empty() {
            words = &words[query.take_term(resolver, words, notes)?..];
        }
        let mut sum = vec![0.0; model.dimensions()];
        for &term in &query.terms {
            sum.iter_mut()
                .zip(model.vector(term)?.iter().flat_map(Vector::iter))
                .for_each(|(sum, x)| *sum += x);
        }
        let length = dot(&sum, &sum).sqrt();
        query.vector = (length > 1e-3).then(|| sum.iter().map(|x| x / length).collect());
        Ok(query)
    }

    /// Adds the longest term that the words begin with, and tells how many it used up.
    fn take_term(&mut self, resolver: Terms<'a>, words: &[&str], notes: &dyn Progress) -> Result<usize> {
        for length in (1..=words.len().min(LONGEST)).rev() {
            let typed = words[..length].join(" ");
            if let Some(term) = resolver.term(&typed)?
                && self.model.vector(term)?.is_some()
            {
                note_reading(&typed, self.index.term_text(term)?, notes);
                self.terms.push(term);
                return Ok(length);
            }
        }
        // A compound or a possessive that is no term counts as its parts.
        let before = self.terms.len();
        for word in resolver.words.readings(words[0])?.pop().unwrap_or_default() {
            self.terms.extend(self.model.vector(word)?.map(|_| TermId::from(word)));
        }
        if self.terms.len() == before {
            notes.note(&self.why_missing(resolver, words[0])?);
        }
        Ok(1)
    }

    fn why_missing(&self, resolver: Terms<'a>, typed: &str) -> Result<String> {
        let described = &self.index.description().domains;
        let was_cut =
            described.model.as_ref().is_some_and(|model| model.capped_terms > 0 || model.sampled < 1.0);
        let cause = match resolver.term(typed)?.map(|term| self.index.term_frequency(term)).transpose()? {
            None => "is not in this index".to_owned(),
            Some(count) if count <= f64::from(described.term_cutoff) => format!(
                "is too rare for the domain model: its frequency is {count}, and a term's is above {} (`build --term-cutoff`)",
                described.term_cutoff
            ),
            Some(_) if was_cut => "is not in the domain model: it is no content word, or too rare for `build --max-terms` and `--sample`".to_owned(),
            Some(_) => return Ok(format!("`{typed}` is left out: the domain model holds content words only")),
        };
        let near = nearest(self.index, typed, |word| Ok(self.model.vector(word)?.is_some()))?;
        let advice = if near.is_empty() { String::new() } else { format!(". Nearest: {}", near.join(", ")) };
        Ok(format!("`{typed}` {cause}{advice}"))
    }

    /// The terms that it was read as.
    pub fn terms(&self) -> Result<Vec<&'a str>> {
        self.terms.iter().map(|&term| self.index.term_text(term)).collect()
    }

    /// dom(Q), closest first. With a `threshold`, it is every term whose cosine is above that.
    pub fn domain(&self, method: Method, threshold: Option<f32>) -> Result<Vec<DomainTerm<'a>>> {
        let describe = |(term, similarity)| {
            Ok(DomainTerm {
                term: self.index.term_text(term)?,
                similarity,
                count: self.index.term_frequency(term)?,
            })
        };
        self.members(method, threshold)?.into_iter().map(describe).collect()
    }

    pub(super) fn members(&self, method: Method, threshold: Option<f32>) -> Result<Vec<(TermId, f32)>> {
        if let Some(threshold) = threshold.filter(|threshold| !(-1.0..=1.0).contains(threshold)) {
            return Err(Error::Invalid(format!("--threshold {threshold}: a cosine is from -1 to 1")));
        }
        let Some(vector) = &self.vector else { return Ok(Vec::new()) };
        match threshold.or((method == Method::Paper).then_some(PAPER_THRESHOLD)) {
            // Rounding must not keep an opposite term out of "everything".
            Some(-1.0) => self.model.nearest(vector, f32::NEG_INFINITY, usize::MAX),
            Some(threshold) => self.model.nearest(vector, threshold, usize::MAX),
            // A larger vocabulary has both more fields and more terms in each.
            None => self.model.nearest(vector, LEAST_SIMILARITY, 30 + self.model.terms()?.len().isqrt()),
        }
    }
}

/// The cosine of two terms.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct Similarity<'t> {
    pub left: &'t str,
    pub right: &'t str,
    /// None if either has no vector.
    pub similarity: Option<f32>,
}

/// Compares terms in the domain model.
///
/// ```no_run
/// let index = aserdex::Index::open("corpus.idx")?;
/// let cosine = aserdex::god::Similarities::new(&index, false)?.between("lava", "volcanoes")?.similarity;
/// # Ok::<(), aserdex::Error>(())
/// ```
pub struct Similarities<'a> {
    model: DomainModel<'a>,
    resolver: Terms<'a>,
}

impl<'a> Similarities<'a> {
    /// With `exact`, words are taken as lemmas.
    pub fn new(index: &'a Index, exact: bool) -> Result<Self> {
        Ok(Self { model: model_of(index)?, resolver: Terms::new(index, exact) })
    }

    /// Each side is one word or one multiword term.
    pub fn between<'t>(&self, left: &'t str, right: &'t str) -> Result<Similarity<'t>> {
        let vector = |typed| self.resolver.term(typed)?.map_or(Ok(None), |term| self.model.vector(term));
        let similarity =
            vector(left)?.zip(vector(right)?).map(|(left, right)| left.dot(&right.to_vec()).clamp(-1.0, 1.0));
        Ok(Similarity { left, right, similarity })
    }
}
