//! The default order of a domain's relations.
//!
//! Most triples occur once, and the paper's score favours the oddest of them, which are parser
//! errors. So relevance is a product of several signs that a triple is true, whole and on topic,
//! each raised to a power that sets its weight.

use foldhash::HashMap;

use super::counts::keep_best;
use super::relations::Candidate;
use crate::index::domains::TermId;
use crate::{Index, Result};

/// The relations that have something in common with one: its two terms in either order, its subject
/// and verb, its verb and object, and its verb.
pub(super) type Groups = [u32; 4];

/// For each of [`Groups`]: what a relation's relevance is multiplied by for each better one there.
const REPEATS: [f64; 4] = [0.5, 0.8, 0.8, 0.94];
/// Repeats cost no more than this, so that a long list of like relations keeps its own order.
const MOST_DISCOUNT: f64 = 0.05;

/// A term counts as common once it is one word in this many.
const COMMON: f64 = 5000.0;

/// Sets each candidate's relevance.
pub(super) fn rank(index: &Index, query: &[TermId], candidates: &mut Vec<Candidate>) -> Result<()> {
    let mut numbers: HashMap<(usize, u32, u32), u32> = HashMap::default();
    numbers.reserve(4 * candidates.len());
    // By group: its support in the domain. Roots keep one repeated sentence from being all of it.
    let mut support: Vec<f32> = Vec::new();
    for candidate in &mut *candidates {
        let (subject, verb, object) =
            (candidate.triple.subject.0, candidate.triple.cell.verb.0, candidate.triple.cell.object.0);
        let keys = [(subject.min(object), subject.max(object)), (subject, verb), (verb, object), (verb, 0)];
        candidate.groups = std::array::from_fn(|kind| {
            let group = *numbers.entry((kind, keys[kind].0, keys[kind].1)).or_insert(support.len() as u32);
            support.resize(support.len().max(group as usize + 1), 0.0);
            support[group as usize] += (candidate.counts.count as f32).sqrt();
            group
        });
    }
    for candidate in &mut *candidates {
        let others = candidate
            .groups
            .map(|group| (support[group as usize] - (candidate.counts.count as f32).sqrt()).max(0.0));
        candidate.relevance = relevance(index, query, candidate, others)?;
    }
    keep_best(index, candidates, usize::MAX, Candidate::rank)?;

    // A summary should not say one thing ten times.
    let mut discounts = vec![1.0; support.len()];
    for candidate in candidates {
        for (group, repeat) in candidate.groups.into_iter().zip(REPEATS) {
            let discount = &mut discounts[group as usize];
            candidate.relevance *= *discount;
            *discount = f64::max(*discount * repeat, MOST_DISCOUNT);
        }
    }
    Ok(())
}

/// `others` is the support of each of the candidate's groups, without its own.
fn relevance(index: &Index, query: &[TermId], candidate: &Candidate, others: [f32; 4]) -> Result<f64> {
    let Candidate { triple, counts, similarities, .. } = candidate;
    let [with_terms, with_subject, with_object, with_verb] = others;
    let [subject, object] = similarities.map(|cosine| cosine.max(0.01));
    let saturated = |support: f32| (support + 1.0) / (support + 4.0);
    let usual = |count: f64| (count / (count + 2.0)) as f32;
    let verb = index.verb_record(triple.cell.verb)?;
    let verb_count = verb.frequency as f32;
    let is_circular = index.term_head(triple.subject)? == index.term_head(triple.cell.object)?;
    let common = index.description().domains.running_words / COMMON;
    let vagueness =
        |term: TermId, count: f64| if query.contains(&term) { 1.0 } else { 1.0 + (count / common) as f32 };

    let signs = [
        // Support: how often it is said, and how clearly.
        (counts.count as f32, 0.8),
        ((f32::from(triple.cell.clarity) + 1.0) / 256.0, 1.4),
        // Closeness. The farther term counts more, because it decides which sense the nearer has.
        (subject.max(object), 1.0),
        (subject.min(object), 1.5),
        (counts.score() as f32, 0.1),
        // Corroboration: the corpus, and this domain, say like things.
        (usual(counts.sv_count) * usual(counts.vo_count), 0.4),
        (saturated(with_terms) * saturated(with_subject) * saturated(with_object), 0.4),
        // The verb makes whole statements elsewhere, and belongs to this domain.
        ((f32::from(verb.clarity) / 255.0 * verb_count + 1.0) / (verb_count + 20.0), 0.7),
        ((with_verb + 0.3) / (verb_count + 100.0), 0.2),
        // "Shield volcano be volcano" is true, and tells nothing.
        (if is_circular { 0.2 } else { 1.0 }, 1.0),
        // Common nouns such as "force" and "country" say little, unless they were asked about.
        (
            vagueness(triple.subject, counts.subject_count)
                * vagueness(triple.cell.object, counts.object_count),
            -0.4,
        ),
    ];
    Ok(f64::from(signs.iter().map(|(sign, weight)| weight * sign.ln()).sum::<f32>()).exp())
}
