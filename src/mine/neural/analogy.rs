//! How near a tuple is to the seeds of its relation, in the encoder's space.
//!
//! Few seeds are stated by a corpus, so the classifier learns from few. This asks all of them.

use std::path::Path;

use candle_core::{DType, Device, Tensor};
use itertools::Itertools;
use rayon::prelude::*;

use super::encoder::{Encoder, Sequence};
use super::support::Claim;
use crate::mine::concept::{HEAD, TAIL};
use crate::mine::model::{ConceptId, Knowledge};
use crate::mine::rank::Miner;
use crate::{Progress, Result};

const FILE: &str = "concepts.safetensors";
/// Longer concepts are most of the cost of encoding the seeds, and are seldom near a mined one.
const MOST_WORDS: usize = 3;
/// How sharply a soft maximum prefers the nearest seeds.
const SHARPNESS: f32 = 10.0;

/// The cosine of head and tail; then, with nearness as cos(h, h') + cos(t, t'): the soft maximum over
/// the other seeds, that over the seeds that share neither end, and the maxima over those that share
/// the head and the tail.
pub const ANALOGIES: usize = 5;

/// The directions of the seeds' concepts.
pub struct Analogies {
    /// The mean of their vectors, which is taken from each: all of BERT's vectors point much the same way.
    centre: Tensor,
    /// By concept of the model; 0 for a long one.
    directions: Tensor,
}

impl Analogies {
    pub fn encode(encoder: &Encoder, knowledge: &Knowledge<'_>, progress: &dyn Progress) -> Result<Self> {
        let short = (0..knowledge.concepts.len() as u32)
            .filter(|&id| is_short(knowledge, ConceptId(id)))
            .collect_vec();
        let text = |&id: &u32| {
            let words =
                knowledge.concepts[id as usize].words.words().map(|word| knowledge.words.text(word.0));
            Ok(words.collect::<index_format::Result<Vec<_>>>()?.join(" "))
        };
        progress.stage("encoding the seeds", Some(short.len() as u64));
        let vectors =
            phrase_vectors(encoder, &short.iter().map(text).collect::<Result<Vec<_>>>()?, progress)?;
        let centre = (vectors.sum_keepdim(0)? / short.len().max(1) as f64)?;
        let zeros = Tensor::zeros((knowledge.concepts.len(), encoder.width()), DType::F32, &Device::Cpu)?;
        let directions =
            zeros.index_add(&Tensor::new(short, &Device::Cpu)?, &directions(&vectors, &centre)?, 0)?;
        Ok(Self { centre, directions: directions.to_dtype(DType::F16)? })
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        super::stored::save_tensors(
            [("centre", &self.centre), ("directions", &self.directions)],
            &folder.join(FILE),
        )
    }

    /// `None` if the model has none.
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        let mut stored = candle_core::safetensors::load(&path, &Device::Cpu)?;
        let mut take = |name| super::stored::take_tensor(&mut stored, name, &path);
        Ok(Some(Self { centre: take("centre")?, directions: take("directions")? }))
    }

    /// A tuple that is a seed is left out of its own figures.
    pub fn of(
        &self,
        miner: &Miner<'_>,
        encoder: &Encoder,
        claims: &[Claim],
        progress: &dyn Progress,
    ) -> Result<Vec<[f32; ANALOGIES]>> {
        let knowledge = &miner.finder.knowledge;
        let concepts = claims.iter().flat_map(|(ends, _)| *ends).sorted_unstable().dedup().collect_vec();
        let texts: Vec<_> = concepts.iter().map(|concept| concept.text(miner.index)).try_collect()?;
        progress.stage("comparing with the seeds", Some((texts.len() + claims.len()) as u64));
        let own = directions(&phrase_vectors(encoder, &texts, progress)?, &self.centre)?;

        let mut figures = vec![[0.0; ANALOGIES]; claims.len()];
        for (relation, places) in (0..claims.len()).into_group_map_by(|&at| claims[at].1) {
            let seeds = RelationSeeds::new(knowledge, relation, &self.directions)?;
            let compare = |places: &[usize]| {
                let [heads, tails] = [HEAD, TAIL].map(|end| {
                    let rows = places
                        .iter()
                        .map(|&at| concepts.partition_point(|&other| other < claims[at].0[end]) as u32);
                    own.index_select(&Tensor::from_iter(rows, &Device::Cpu)?, 0)
                });
                let ends = [heads?, tails?];
                let cosines = (&ends[HEAD] * &ends[TAIL])?.sum(1)?.to_vec1::<f32>()?;
                let nearness = [seeds.nearness(HEAD, &ends[HEAD])?, seeds.nearness(TAIL, &ends[TAIL])?];
                let of_claim = |(row, &at): (usize, &usize)| {
                    let [head, tail] = claims[at].0.map(|end| miner.finder.vocabulary.known(end, knowledge));
                    let [a, b, c, d] =
                        seeds.nearest([head?, tail?], [&nearness[HEAD][row], &nearness[TAIL][row]]);
                    Ok((at, [cosines[row], a, b, c, d]))
                };
                progress.advance(places.len() as u64)?;
                places.iter().enumerate().map(of_claim).collect::<Result<Vec<_>>>()
            };
            let compared = places.par_chunks(256).map(compare).collect::<Result<Vec<_>>>()?;
            compared.into_iter().flatten().for_each(|(at, found)| figures[at] = found);
        }
        Ok(figures)
    }
}

/// The seeds of one relation whose concepts are short.
struct RelationSeeds {
    /// The distinct heads and tails, ascending, and their directions.
    concepts: [Vec<ConceptId>; 2],
    directions: [Tensor; 2],
    /// By seed: the places of its head and tail among those.
    places: Vec<[usize; 2]>,
}

impl RelationSeeds {
    fn new(knowledge: &Knowledge<'_>, relation: u32, all: &Tensor) -> Result<Self> {
        let seeds = (0..knowledge.concepts.len() as u32)
            .map(ConceptId)
            .flat_map(|head| {
                knowledge.links_in(HEAD, head, relation).iter().map(move |link| [head, link.other])
            })
            .filter(|ends| ends.iter().all(|&end| is_short(knowledge, end)))
            .collect_vec();
        let concepts = [HEAD, TAIL]
            .map(|end| seeds.iter().map(|ends| ends[end]).sorted_unstable().dedup().collect_vec());
        let [heads, tails] = concepts.each_ref().map(|ids| {
            all.index_select(&Tensor::from_iter(ids.iter().map(|id| id.0), &Device::Cpu)?, 0)?
                .to_dtype(DType::F32)
        });
        let place = |ends: &[ConceptId; 2]| {
            [HEAD, TAIL].map(|end| concepts[end].partition_point(|&id| id < ends[end]))
        };
        Ok(Self { places: seeds.iter().map(place).collect(), directions: [heads?, tails?], concepts })
    }

    /// exp(SHARPNESS · cosine) of each of some directions with each head, or each tail.
    fn nearness(&self, end: usize, directions: &Tensor) -> Result<Vec<Vec<f32>>> {
        if self.places.is_empty() {
            return Ok(vec![Vec::new(); directions.dim(0)?]);
        }
        Ok((directions * f64::from(SHARPNESS))?.matmul(&self.directions[end].t()?)?.exp()?.to_vec2()?)
    }

    /// Where there is no such seed, each figure is that of a seed whose other ends are at right angles.
    fn nearest(&self, known: [Option<ConceptId>; 2], nearness: [&[f32]; 2]) -> [f32; 4] {
        let own =
            [HEAD, TAIL].map(|end| known[end].and_then(|id| self.concepts[end].binary_search(&id).ok()));
        let (mut sharing, mut apart, mut by_head, mut by_tail) = (0.0, 1.0, SHARPNESS.exp(), SHARPNESS.exp());
        for &[head, tail] in &self.places {
            let near = nearness[HEAD][head] * nearness[TAIL][tail];
            match (own[HEAD] == Some(head), own[TAIL] == Some(tail)) {
                (false, false) => apart += near,
                (true, false) => (sharing, by_head) = (sharing + near, by_head.max(near)),
                (false, true) => (sharing, by_tail) = (sharing + near, by_tail.max(near)),
                (true, true) => {}
            }
        }
        [sharing + apart, apart, by_head, by_tail].map(|sum: f32| sum.ln() / SHARPNESS)
    }
}

fn is_short(knowledge: &Knowledge<'_>, concept: ConceptId) -> bool {
    knowledge.concepts[concept.at()].words.len() <= MOST_WORDS
}

/// For each phrase, the mean over all its pieces and marks, as sentence encoders are trained to give.
fn phrase_vectors(encoder: &Encoder, phrases: &[String], progress: &dyn Progress) -> Result<Tensor> {
    let whole = |phrase: &String| {
        encoder.sequence(&[phrase]).map(|Sequence { ids, .. }| Sequence { bounds: vec![0, ids.len()], ids })
    };
    let sequences = phrases.par_iter().map(whole).collect::<Result<Vec<_>>>()?;
    let batches = encoder
        .each_batch(&sequences, progress, |batch, rows| Ok((batch.to_vec(), rows.to_vec2::<f32>()?)))?;
    let rows = batches.into_iter().flat_map(|(batch, rows)| batch.into_iter().zip(rows));
    let numbers = rows.sorted_by_key(|&(at, _)| at).flat_map(|(_, row)| row).collect();
    Ok(Tensor::from_vec(numbers, (phrases.len(), encoder.width()), &Device::Cpu)?)
}

fn directions(vectors: &Tensor, centre: &Tensor) -> candle_core::Result<Tensor> {
    let centred = vectors.broadcast_sub(centre)?;
    centred.broadcast_div(&(centred.sqr()?.sum_keepdim(1)?.sqrt()? + 1e-9)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_does_not_vouch_for_itself() {
        let axes = Tensor::eye(2, DType::F32, &Device::Cpu).unwrap();
        let seeds = RelationSeeds {
            concepts: [[0, 1], [2, 3]].map(|ids| ids.map(ConceptId).to_vec()),
            directions: [axes.clone(), axes],
            places: vec![[0, 0], [0, 1], [1, 1]],
        };
        let raised = |cosines: [f32; 2]| cosines.map(|cosine| (SHARPNESS * cosine).exp());
        let found =
            seeds.nearest([0, 2].map(|id| Some(ConceptId(id))), [&raised([1.0, 0.3]), &raised([1.0, 0.6])]);
        for (found, wanted) in found.into_iter().zip([1.6, 0.9, 1.6, 1.0]) {
            assert!((found - wanted).abs() < 1e-3, "{found} is not {wanted}");
        }
    }
}
