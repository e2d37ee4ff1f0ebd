//! What a model knows before it reads a graph: the seeds as a network, and a vector for each word.
//!
//! Ids here are the model's own, so that it can be applied to any index.

use index_format::{Column, Dictionary, Folder, Part};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::Result;
use crate::graph::WordId;
use crate::mine::concept::{Concept, HEAD, TAIL};

index_format::id! {
    /// A head or tail of some seed.
    ConceptId(u32)
}

/// The dimensions of each half of a [`Vector`].
pub(in crate::mine) const HALF: usize = 96;
const DIMENSIONS: usize = 2 * HALF;

/// A word's direction in the domain model, and then its direction by likeness, in signed bytes.
/// A half that the index cannot give is zero.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(in crate::mine) struct Vector([i8; DIMENSIONS]);

impl Vector {
    /// The length of each half. Few parts of a unit vector pass 127/200, and those are clipped.
    const HALF_LENGTH: f32 = 200.0;

    /// The directions of the two halves of some parts.
    pub fn new(mut parts: [f32; DIMENSIONS]) -> Self {
        for half in parts.chunks_mut(HALF) {
            let scale = Self::HALF_LENGTH / crate::lsa::dot(half, half).sqrt().max(1e-12);
            half.iter_mut().for_each(|part| *part *= scale);
        }
        Self(parts.map(|part| part as i8))
    }

    /// The direction of a sum.
    pub fn of_sum<'v>(vectors: impl Iterator<Item = &'v Self>) -> Self {
        let mut sum = [0.0; DIMENSIONS];
        vectors
            .for_each(|vector| sum.iter_mut().zip(vector.0).for_each(|(sum, part)| *sum += f32::from(part)));
        Self::new(sum)
    }

    /// Its first half alone.
    pub fn topic(mut self) -> Self {
        self.0[HALF..].fill(0);
        self
    }

    /// The mean of the cosines of the two halves.
    pub fn cosine(&self, other: &Self) -> f32 {
        let mut cosine = 0.0;
        self.cosines(std::iter::once(other), |found| cosine = found);
        cosine
    }

    /// Calls `found` with the cosine of each of the others. The sums are of integers, and so the
    /// same on every processor.
    #[inline]
    pub fn cosines<'o>(&self, others: impl Iterator<Item = &'o Self>, mut found: impl FnMut(f32)) {
        crate::vectorised::vectorised(
            #[inline(always)]
            || {
                for other in others {
                    let mut dot = 0;
                    // A length that the compiler does not know keeps this a loop, which it vectorises.
                    for at in 0..std::hint::black_box(DIMENSIONS).min(DIMENSIONS) {
                        dot = i32::wrapping_add(dot, i32::from(self.0[at]) * i32::from(other.0[at]));
                    }
                    found(dot as f32 / (2.0 * Self::HALF_LENGTH * Self::HALF_LENGTH));
                }
            },
        );
    }
}

/// The ways of using a word that [`WordRecord::usage`] counts.
pub(in crate::mine) const USES: usize = 11;

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(in crate::mine) struct WordRecord {
    pub vector: Vector,
    /// The share of the word's occurrences, out of 255, in each way of using it.
    pub usage: [u8; USES],
    /// Its frequency, on a log scale that is the same for corpora of any size.
    pub commonness: u8,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(in crate::mine) struct ConceptRecord {
    pub words: Concept,
    /// As head and as tail: see [`relation_bit`].
    pub roles: [u64; 2],
}

/// A relation in a set of relations. Beyond 64 they share bits, which only lets more candidates in.
#[inline]
pub(in crate::mine) fn relation_bit(relation: u32) -> u64 {
    1 << (relation % 64)
}

/// A seed, seen from one of its ends.
#[derive(Clone, Copy, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(in crate::mine) struct Link {
    pub relation: u32,
    pub other: ConceptId,
}

/// The seeds' heads, or their tails, in one relation.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(in crate::mine) struct Role {
    pub centre: Vector,
    /// The length of the sum of the unit vectors that `centre` is the direction of.
    pub length: f32,
    /// The number of distinct concepts.
    pub concepts: u32,
    /// The mean cosine between them.
    pub cohesion: f32,
}

impl Role {
    /// The mean cosine of a vector with the concepts here, less its own if it is one of them.
    #[inline]
    pub fn typicality(&self, vector: &Vector, is_member: bool) -> f32 {
        let own = if is_member { [vector.cosine(vector), 1.0] } else { [0.0; 2] };
        (vector.cosine(&self.centre) * self.length - own[0]) / (self.concepts as f32 - own[1]).max(1.0)
    }
}

pub(in crate::mine) mod parts {
    use super::*;

    pub const WORDS: Part<Dictionary> = Part::new("words");
    pub const WORD_RECORDS: Part<Column<WordRecord>> = Part::new("words.records");
    /// By word, and once more: the number of concepts that begin with an earlier word.
    pub const CONCEPT_STARTS: Part<Column<u32>> = Part::new("concepts.starts");
    /// Ascending.
    pub const CONCEPTS: Part<Column<ConceptRecord>> = Part::new("concepts");
    pub const CONCEPT_VECTORS: Part<Column<Vector>> = Part::new("concepts.vectors");
    /// From heads and from tails: by concept, then by relation, the weightiest first.
    pub const LINKS: [Part<Column<Link>>; 2] = [Part::new("heads"), Part::new("tails")];
    pub const LINK_STARTS: [Part<Column<u32>>; 2] = [Part::new("heads.starts"), Part::new("tails.starts")];
    /// By relation.
    pub const ROLES: Part<Column<[Role; 2]>> = Part::new("roles");
    /// Head, tail and relation of the tuples labelled false; ascending.
    pub const REFUTED: Part<Column<[u32; 3]>> = Part::new("refuted");
}

/// The files of a [`Knowledge`].
pub(in crate::mine) struct StoredKnowledge {
    words: Dictionary,
    word_records: Column<WordRecord>,
    concept_starts: Column<u32>,
    concepts: Column<ConceptRecord>,
    concept_vectors: Column<Vector>,
    links: [Column<Link>; 2],
    link_starts: [Column<u32>; 2],
    roles: Column<[Role; 2]>,
    refuted: Column<[u32; 3]>,
}

impl StoredKnowledge {
    pub fn open(folder: &Folder) -> Self {
        Self {
            words: folder.open(parts::WORDS),
            word_records: folder.open(parts::WORD_RECORDS),
            concept_starts: folder.open(parts::CONCEPT_STARTS),
            concepts: folder.open(parts::CONCEPTS),
            concept_vectors: folder.open(parts::CONCEPT_VECTORS),
            links: parts::LINKS.map(|part| folder.open(part)),
            link_starts: parts::LINK_STARTS.map(|part| folder.open(part)),
            roles: folder.open(parts::ROLES),
            refuted: folder.open(parts::REFUTED),
        }
    }

    /// Maps every file, and checks it on the first call.
    pub fn view(&self) -> Result<Knowledge<'_>> {
        self.words.rank("\u{10ffff}")?;
        Ok(Knowledge {
            words: &self.words,
            word_records: self.word_records.all()?,
            concept_starts: self.concept_starts.all()?,
            concepts: self.concepts.all()?,
            concept_vectors: self.concept_vectors.all()?,
            links: [self.links[HEAD].all()?, self.links[TAIL].all()?],
            link_starts: [self.link_starts[HEAD].all()?, self.link_starts[TAIL].all()?],
            roles: self.roles.all()?,
            refuted: self.refuted.all()?,
        })
    }
}

#[derive(Clone, Copy)]
pub(in crate::mine) struct Knowledge<'a> {
    pub words: &'a Dictionary,
    pub word_records: &'a [WordRecord],
    concept_starts: &'a [u32],
    pub concepts: &'a [ConceptRecord],
    pub concept_vectors: &'a [Vector],
    links: [&'a [Link]; 2],
    link_starts: [&'a [u32]; 2],
    pub roles: &'a [[Role; 2]],
    refuted: &'a [[u32; 3]],
}

impl<'a> Knowledge<'a> {
    /// The seeds' concept with these words of the model.
    #[inline]
    pub fn concept(&self, words: impl Iterator<Item = Option<WordId>>) -> Option<ConceptId> {
        let mut all_known = true;
        let concept = Concept::new(words.map_while(|word| {
            all_known &= word.is_some();
            word
        }))
        .filter(|_| all_known)?;
        let first = concept.first().at();
        let (start, end) = (self.concept_starts[first] as usize, self.concept_starts[first + 1] as usize);
        // A single word comes before all that begin with it.
        let end = if concept.len() == 1 { end.min(start + 1) } else { end };
        let at = self.concepts[start..end].binary_search_by_key(&concept, |record| record.words).ok()?;
        Some(ConceptId((start + at) as u32))
    }

    /// The seeds that have a concept as their head, or as their tail.
    #[inline]
    pub fn links(&self, end: usize, concept: ConceptId) -> &'a [Link] {
        let starts = &self.link_starts[end][concept.at()..];
        &self.links[end][starts[0] as usize..starts[1] as usize]
    }

    /// Those of one relation, the weightiest first.
    #[inline]
    pub fn links_in(&self, end: usize, concept: ConceptId, relation: u32) -> &'a [Link] {
        if self.concepts[concept.at()].roles[end] & relation_bit(relation) == 0 {
            return &[];
        }
        let links = self.links(end, concept);
        let links = &links[links.partition_point(|link| link.relation < relation)..];
        &links[..links.partition_point(|link| link.relation == relation)]
    }

    /// The seeds that it takes to make a pattern. Among many, two share a path by accident; among
    /// few, two is all that there is.
    pub fn least_seeds(&self, relation: u32) -> usize {
        if self.roles[relation as usize].iter().map(|role| role.concepts).sum::<u32>() < 3000 { 2 } else { 3 }
    }

    /// The relations in which the seeds link a head to a tail.
    #[inline]
    pub fn relations_between(&self, ends: [ConceptId; 2]) -> impl Iterator<Item = u32> + use<'a> {
        let from = if self.links(HEAD, ends[HEAD]).len() <= self.links(TAIL, ends[TAIL]).len() {
            HEAD
        } else {
            TAIL
        };
        let shared = self.concepts[ends[HEAD].at()].roles[HEAD] & self.concepts[ends[TAIL].at()].roles[TAIL];
        let links = if shared == 0 { &[] } else { self.links(from, ends[from]) };
        links.iter().filter(move |link| link.other == ends[1 - from]).map(|link| link.relation)
    }

    /// Whether a head and a tail make a seed, or a tuple labelled false, in any relation.
    pub fn is_labelled(&self, ends @ [head, tail]: [ConceptId; 2]) -> bool {
        self.relations_between(ends).next().is_some()
            || self.refuted.binary_search_by_key(&[head.0, tail.0], |&[head, tail, _]| [head, tail]).is_ok()
    }

    /// Whether the user has labelled a tuple false.
    #[inline]
    pub fn is_refuted(&self, [head, tail]: [ConceptId; 2], relation: u32) -> bool {
        self.refuted.binary_search(&[head.0, tail.0, relation]).is_ok()
    }
}
