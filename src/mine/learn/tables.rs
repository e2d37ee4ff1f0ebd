//! Writes what a model knows of its seeds and of its words.

use index_format::FolderWriter;
use itertools::Itertools;
use rayon::prelude::*;
use zerocopy::FromZeros;

use super::usage::word_records;
use crate::graph::WordId;
use crate::mine::clause::Lemma;
use crate::mine::concept::{Concept, HEAD, TAIL};
use crate::mine::model::{
    ConceptId, ConceptRecord, Knowledge, Link, Role, Vector, WordRecord, parts, relation_bit,
};
use crate::mine::seeds::{Seed, Seeds};
use crate::{Error, Index, Progress, Result};

/// With `describe_words`, the model also gets the vectors and the usage of the index's common words.
pub(super) fn write(
    index: &Index,
    seeds: &Seeds,
    describe_words: bool,
    folder: &FolderWriter,
    progress: &dyn Progress,
) -> Result<()> {
    let common = if describe_words { super::usage::common_words(index)? } else { Vec::new() };
    let mut words: Vec<&str> =
        seeds.phrases.iter().flat_map(|phrase| phrase.split_terminator(' ')).chain(common).collect();
    words.par_sort_unstable();
    words.dedup();
    if words.len() >= Lemma::MAX_MODEL_WORDS as usize {
        return Err(Error::Limit {
            what: "distinct words in the seeds",
            limit: Lemma::MAX_MODEL_WORDS.into(),
        });
    }
    let records = if describe_words {
        word_records(index, &words, progress)?
    } else {
        vec![WordRecord::new_zeroed(); words.len()]
    };
    folder.write_dictionary(parts::WORDS, &words)?;
    folder.write_column(parts::WORD_RECORDS, &records)?;

    let word = |lemma| words.binary_search(&lemma).ok().map(|at| WordId(at as u32));
    let of_phrase: Vec<_> = seeds
        .phrases
        .par_iter()
        .map(|phrase| Concept::new(phrase.split_terminator(' ').filter_map(word)))
        .collect();
    let ends = |seed: &Seed| {
        Some([of_phrase[seed.ends[HEAD] as usize]?, of_phrase[seed.ends[TAIL] as usize]?])
            .filter(|[head, tail]| head != tail)
    };
    let used = seeds.true_tuples.iter().chain(&seeds.false_tuples).filter_map(ends).flatten();
    let concepts = used.sorted_unstable().dedup().collect_vec();
    let ids = |seed: &Seed| {
        Some(ends(seed)?.map(|concept| ConceptId(concepts.partition_point(|other| *other < concept) as u32)))
    };
    let vectors: Vec<_> = concepts
        .par_iter()
        .map(|concept| Vector::of_sum(concept.words().map(|word| &records[word.at()].vector)))
        .collect();
    folder.write_column(
        parts::CONCEPT_STARTS,
        &starts(concepts.iter().map(|concept| concept.first().at()), words.len()),
    )?;
    folder.write_column(parts::CONCEPT_VECTORS, &vectors)?;

    let mut concepts = concepts.iter().map(|&words| ConceptRecord { words, roles: [0; 2] }).collect_vec();
    let mut roles = vec![[Role::new_zeroed(); 2]; seeds.relations.len()];
    let mut links = seeds.true_tuples.iter().filter_map(|seed| Some((ids(seed)?, seed))).collect_vec();
    for (end, (link_part, start_part)) in parts::LINKS.into_iter().zip(parts::LINK_STARTS).enumerate() {
        links.par_sort_unstable_by_key(|(ends, seed)| {
            (ends[end], seed.relation, std::cmp::Reverse(seed.weight.to_bits()), ends[1 - end])
        });
        folder.write_column(
            link_part,
            &links
                .iter()
                .map(|(ends, seed)| Link { relation: seed.relation, other: ends[1 - end] })
                .collect_vec(),
        )?;
        folder.write_column(
            start_part,
            &starts(links.iter().map(|(ends, _)| ends[end].at()), concepts.len()),
        )?;
        let members = links.iter().map(|(ends, seed)| (seed.relation, ends[end])).dedup().into_group_map();
        for (relation, members) in members {
            members.iter().for_each(|member| concepts[member.at()].roles[end] |= relation_bit(relation));
            let centre = Vector::of_sum(members.iter().map(|member| &vectors[member.at()]));
            let length = members.iter().map(|member| vectors[member.at()].cosine(&centre)).sum();
            let role = Role { centre, length, concepts: members.len() as u32, cohesion: 0.0 };
            let typicalities = members.iter().map(|member| role.typicality(&vectors[member.at()], true));
            roles[relation as usize][end] =
                Role { cohesion: typicalities.sum::<f32>() / members.len() as f32, ..role };
        }
    }
    folder.write_column(parts::CONCEPTS, &concepts)?;
    folder.write_column(parts::ROLES, &roles)?;
    let refuted = seeds
        .false_tuples
        .iter()
        .filter_map(|seed| ids(seed).map(|[head, tail]| [head.0, tail.0, seed.relation]));
    Ok(folder.write_column(parts::REFUTED, &refuted.sorted_unstable().collect_vec())?)
}

/// For each of `keys` keys, and once more: how many of the ascending items have an earlier key.
fn starts(items: impl Iterator<Item = usize>, keys: usize) -> Vec<u32> {
    let mut starts = vec![0; keys + 1];
    items.for_each(|key| starts[key + 1] += 1);
    (0..keys).for_each(|key| starts[key + 1] += starts[key]);
    starts
}

/// By phrase of the seeds: its concept in the model.
pub(super) fn concepts_of(seeds: &Seeds, knowledge: &Knowledge<'_>) -> Result<Vec<Option<ConceptId>>> {
    let concept = |phrase: &String| {
        let words = phrase
            .split_terminator(' ')
            .map(|lemma| Ok(knowledge.words.rank(lemma)?.map(WordId)))
            .collect::<Result<Vec<_>>>()?;
        Ok(knowledge.concept(words.into_iter()))
    };
    seeds.phrases.par_iter().map(concept).collect()
}
