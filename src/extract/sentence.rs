//! The eventualities and pairs of one sentence after another.

use std::ops::Range;

use super::clause::Clauses;
use super::discourse::{Link, Partner};
use super::eventuality::{Builder, Context};
use super::pattern::Skeleton;
use crate::Result;
use crate::graph::{Dep, Graph, Key, Lexicon, Sense, Token};

/// An eventuality co-occurs with this many that follow it, so that pairs grow as the sentence does.
const CO_OCCURRENCE_WINDOW: usize = 16;

/// An eventuality in a sentence.
pub(super) struct Found {
    pub pattern: &'static str,
    pub key: Key,
    pub asserted: bool,
    records: Range<usize>,
    positions: Range<usize>,
}

/// The eventualities of a sentence, in the order of their predicates.
#[derive(Default)]
pub(super) struct Eventualities {
    pub all: Vec<Found>,
    records: Vec<Token>,
    positions: Vec<u16>,
    /// Those of the main clause, and of the last clause that is conjoined with it.
    main: Option<usize>,
    last: Option<usize>,
}

impl Eventualities {
    pub fn records(&self, found: &Found) -> &[Token] {
        &self.records[found.records.clone()]
    }

    /// Where its words are in the sentence.
    pub fn positions(&self, found: &Found) -> &[u16] {
        &self.positions[found.positions.clone()]
    }
}

/// One end of a pair.
#[derive(Clone, Copy)]
pub(super) struct End {
    in_previous: bool,
    number: usize,
}

/// Extracts from consecutive sentences, and holds what the last two gave.
#[derive(Default)]
pub(super) struct Extractor {
    pub current: Eventualities,
    previous: Eventualities,
    /// The head, sense and tail of each pair that the last sentence completes.
    pub pairs: Vec<(End, Sense, End)>,
    clauses: Clauses,
    builder: Builder,
    /// The numbers of the clauses that stand alone, by the position of their predicate.
    order: Vec<usize>,
    /// For each clause, the eventuality that it is, or is a part of.
    holders: Vec<Option<usize>>,
}

impl Extractor {
    /// The eventuality at one end of a pair, and those of its sentence.
    pub fn end(&self, end: End) -> (&Eventualities, &Found) {
        let sentence = if end.in_previous { &self.previous } else { &self.current };
        (sentence, &sentence.all[end.number])
    }

    /// Takes the next sentence. `continues` says whether the one before is in the same document.
    pub fn read(&mut self, lexicon: &mut Lexicon, tokens: &[Token], continues: bool) -> Result<()> {
        std::mem::swap(&mut self.current, &mut self.previous);
        self.clauses.analyse(Graph::new(lexicon, tokens));
        self.find_eventualities(lexicon, tokens)?;
        self.find_pairs(Graph::new(lexicon, tokens), continues);
        Ok(())
    }

    fn find_eventualities(&mut self, lexicon: &mut Lexicon, tokens: &[Token]) -> Result<()> {
        let Self { current, clauses, builder, order, holders, .. } = self;
        let Eventualities { all, records, positions, .. } = current;
        all.clear();
        records.clear();
        positions.clear();
        order.clear();
        order.extend((0..clauses.all.len()).filter(|&number| clauses.all[number].stands_alone()));
        order.sort_unstable_by_key(|&number| clauses.all[number].predicate);
        holders.clear();
        holders.resize(clauses.all.len(), None);
        for &number in &*order {
            let clause = &clauses.all[number];
            let Some(skeleton) = Skeleton::of(Graph::new(lexicon, tokens), clauses, clause) else {
                continue;
            };
            let (first_record, first_position) = (records.len(), positions.len());
            builder.build(
                &mut Context { lexicon, tokens, clauses, clause },
                &skeleton,
                records,
                positions,
            )?;
            holders[number] = Some(all.len());
            all.push(Found {
                pattern: skeleton.pattern,
                key: Graph::new(lexicon, &records[first_record..]).content_key(skeleton.pattern),
                asserted: clauses.asserts(clause),
                records: first_record..records.len(),
                positions: first_position..positions.len(),
            });
        }
        for (number, clause) in clauses.all.iter().enumerate().filter(|(_, clause)| !clause.stands_alone()) {
            if matches!(clauses.tree[clause.predicate].dep, Dep::Xcomp | Dep::Advcl) {
                holders[number] = clause.parent.and_then(|parent| holders[parent]);
            }
        }
        let main = clauses.all.first().filter(|main| clauses.tree[main.predicate].head().is_none());
        current.main = main.and_then(|_| holders[0]);
        current.last = main.and_then(|main| holders[main.last_conjunct.unwrap_or(0)]);
        Ok(())
    }

    fn find_pairs(&mut self, graph: Graph<'_>, continues: bool) {
        let here = |number: usize| End { in_previous: false, number };
        self.pairs.clear();
        for &number in &self.order {
            let link = Link::of(graph, &self.clauses, &self.clauses.all[number]);
            let (Some(this), Some(link)) = (self.holders[number].map(here), link) else { continue };
            let partner = match link.partner {
                Partner::Clause(other) => self.holders[other].map(here),
                Partner::PreviousSentence => {
                    // What happens next follows the last thing that happened.
                    let number =
                        if link.sense == Sense::Precedence { self.previous.last } else { self.previous.main };
                    number.filter(|_| continues).map(|number| End { in_previous: true, number })
                }
            };
            if let Some(other) = partner {
                self.pairs.push(if link.reversed {
                    (this, link.sense, other)
                } else {
                    (other, link.sense, this)
                });
            }
        }
        let count = self.current.all.len();
        for first in 0..count {
            let later = (first + 1..count).take(CO_OCCURRENCE_WINDOW);
            self.pairs.extend(later.map(|second| (here(first), Sense::CoOccurrence, here(second))));
        }
    }
}
