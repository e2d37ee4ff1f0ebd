//! Which graphs are worth matching? Those in the postings of the rarest constraints, or else all.

use std::ops::Range;

use itertools::{Either, Itertools};
use roaring::{MultiOps, RoaringBitmap};

use super::Request;
use super::resolve::{Tests, label_spread, stored_graphs};
use super::steps::Steps;
use crate::graph::{GraphId, LabelId, Structure, WordId};
use crate::parallel::chunks;
use crate::{Index, Kind, Result, Sense};

/// The most graphs in a run: the unit of parallel work, cut the same way at any thread count.
const RUN: usize = 1024;
/// Postings that hold a greater share of the graphs cost more than they save. Pairs have to be found
/// through their ends, so for them the share is half of this.
const SELECTIVE: f64 = 0.8;
/// About how many ids of a posting list are read in the time that one graph is matched.
const IDS_A_GRAPH: u64 = 100;

/// Something that every matching graph holds.
struct Need<'a> {
    /// The clause that asks for it.
    clause: String,
    one_of: OneOf<'a>,
    /// At most this many stored graphs hold it.
    spread: u64,
}

#[derive(Clone, Copy)]
enum OneOf<'a> {
    Words(&'a [WordId]),
    Labels(&'a [u32]),
}

impl<'a> Need<'a> {
    /// `None` if it is not selective, which is known without reading all of many postings.
    fn new(index: &Index, kind: Kind, one_of: OneOf<'a>, clause: String) -> Result<Option<Self>> {
        let spreads: &mut dyn Iterator<Item = Result<u64>> = match one_of {
            OneOf::Words(words) => &mut words.iter().map(|&word| index.word_spread(kind, word)),
            OneOf::Labels(labels) => {
                &mut labels.iter().map(|&id| label_spread(index, kind, LabelId(id as u16)))
            }
        };
        let (mut spread, share) = (0, if kind == Kind::Pair { SELECTIVE / 2.0 } else { SELECTIVE });
        for more in spreads {
            spread += more?;
            if spread as f64 > share * stored_graphs(index, kind) {
                return Ok(None);
            }
        }
        Ok(Some(Self { clause, one_of, spread }))
    }

    fn graphs(&self, index: &Index, kind: Kind) -> Result<RoaringBitmap> {
        // Pairs are reached through their ends, once for all the alternatives.
        let stored = kind.min(Kind::Eventuality);
        let (graphs, senses) = match self.one_of {
            OneOf::Words(words) => (words.iter().map(|&word| index.with_word(stored, word)).union()?, 0),
            OneOf::Labels(labels) => {
                let labels = labels.iter().map(|&id| LabelId(id as u16));
                let senses = labels.clone().filter_map(Sense::of_label).map(Sense::bit).sum();
                (labels.map(|label| index.with_label(stored, label)).union()?, senses)
            }
        };
        Ok(match (kind, senses) {
            (Kind::Pair, 0) => index.pairs_touching(&graphs)?,
            (Kind::Pair, _) => index.pairs_touching(&graphs)? | index.pairs_with_senses(senses)?,
            _ => graphs,
        })
    }
}

/// The graphs that a search reads.
pub(super) struct Plan {
    kind: Kind,
    total: usize,
    /// `None` for a scan.
    candidates: Option<RoaringBitmap>,
    /// Each clause whose postings were read, the number of lists, and the graphs left after it.
    postings: Vec<(String, usize, u64)>,
}

impl Plan {
    pub fn new(index: &Index, kind: Kind, request: &Request, items: &[Steps], tests: &Tests) -> Result<Self> {
        let mut plan = Self { kind, total: index.count(kind), candidates: None, postings: Vec::new() };
        let mut needs = Vec::new();
        for ((clauses, item), _) in
            request.items().zip(items).zip(request.keywords()).filter(|&(_, keyword)| keyword != "without")
        {
            if item.is_impossible(tests) {
                return Ok(Self { candidates: Some(RoaringBitmap::new()), ..plan });
            }
            for (node, &test) in clauses.nodes().iter().zip(&item.word_tests) {
                if let Some(words) = &tests.words[test].words {
                    needs.extend(Need::new(index, kind, OneOf::Words(words), node.to_string())?);
                }
            }
            for (link, test) in clauses.links().iter().zip(&item.label_tests) {
                if let Some(test) = *test {
                    let labels = OneOf::Labels(&tests.labels[test].labels.ids);
                    needs.extend(Need::new(index, kind, labels, clauses.show(link).to_string())?);
                }
            }
        }
        needs.sort_by_key(|need| need.spread);
        for need in needs {
            // Finding the pairs of an eventuality takes about as long as matching one.
            let gain = if kind == Kind::Pair { 1 } else { IDS_A_GRAPH };
            let graphs = match plan.candidates.take() {
                Some(known) if need.spread > known.len() * gain => {
                    return Ok(Self { candidates: Some(known), ..plan });
                }
                Some(known) => known & need.graphs(index, kind)?,
                None => need.graphs(index, kind)?,
            };
            let lists = match need.one_of {
                OneOf::Words(words) => words.len(),
                OneOf::Labels(labels) => labels.len(),
            };
            plan.postings.push((need.clause, lists, graphs.len()));
            plan.candidates = Some(graphs);
        }
        Ok(plan)
    }

    /// The number of graphs to read.
    pub fn len(&self) -> u64 {
        self.candidates.as_ref().map_or(self.total as u64, RoaringBitmap::len)
    }

    /// The number of graphs to read in a range of ids.
    pub fn len_of(&self, ids: &Range<usize>) -> u64 {
        let among =
            |candidates: &RoaringBitmap| candidates.range_cardinality(ids.start as u32..ids.end as u32);
        self.candidates.as_ref().map_or(ids.len() as u64, among)
    }

    /// Ranges of ids that cover those graphs, in order.
    pub fn runs(&self) -> Vec<Range<usize>> {
        let Some(candidates) = &self.candidates else { return chunks(self.total, RUN) };
        // Scattered graphs cost a page each, so even a few hundred are worth sharing out.
        let size = (candidates.len() as usize / 16).clamp(64, RUN);
        let starts = candidates.iter().step_by(size).map(|id| id as usize);
        starts.chain([self.total]).tuple_windows().map(|(start, end)| start..end).collect()
    }

    /// Calls `visit` with each graph to be read in a range of ids.
    #[inline]
    pub fn read(
        &self,
        index: &Index,
        ids: Range<usize>,
        visit: impl FnMut(GraphId, Structure<'_>) -> Result<()>,
    ) -> Result<()> {
        let ids = match &self.candidates {
            Some(candidates) => {
                Either::Left(candidates.range(ids.start as u32..ids.end as u32).map(|id| id as usize))
            }
            None => Either::Right(ids),
        };
        index.scan(self.kind, ids, visit)
    }

    /// The plan and the matcher's steps, for people.
    pub fn explain(&self, request: &Request, items: &[Steps]) -> String {
        let mut lines = vec![
            format!("request  {request}"),
            format!("graphs   {} of kind {}", self.total, self.kind.name()),
        ];
        for (clause, lists, left) in &self.postings {
            let plural = if *lists == 1 { "" } else { "s" };
            lines.push(format!("postings {clause}: {lists} list{plural}, {left} graphs left"));
        }
        match (&self.candidates, self.postings.is_empty()) {
            (None, _) => {
                lines.push("scan     every graph, in parallel: no constraint is selective".to_owned())
            }
            (Some(_), true) => {
                lines.push("nothing  is read: a test or a label fits nothing in this index".to_owned())
            }
            (Some(_), false) => {}
        }
        for (keyword, (clauses, item)) in request.keywords().zip(request.items().zip(items)) {
            let margins = std::iter::once(keyword).chain(std::iter::repeat(""));
            lines.extend(
                margins.zip(item.describe(clauses)).map(|(margin, step)| format!("{margin:9}{step}")),
            );
        }
        lines.join("\n")
    }
}
