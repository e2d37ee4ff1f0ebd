//! Proposes patterns: the short paths by which graphs join the head and the tail of several seeds.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use smallvec::SmallVec;

use super::classes::{ClassCounts, Classes};
use super::paths::{Path, Step, shortest};
use crate::graph::{Dep, Upos, WordId};
use crate::mine::clause::{Clause, Positions, Vocabulary, each};
use crate::mine::matches::{Task, supporting};
use crate::mine::mentions::Mentions;
use crate::mine::model::{ConceptId, Knowledge, RelationName, Shape, Subjects};
use crate::parallel::in_stage;
use crate::query::search::{Clauses, Filter, Request, Test};
use crate::{Error, Index, Kind, Progress, Result};

/// The most edges between a head and a tail.
const LONGEST_PATH: usize = 3;

/// A pattern in the ids of an index.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Proposal {
    /// The parts of speech of the head's and the tail's main words.
    ends: [Upos; 2],
    steps: SmallVec<[Step; LONGEST_PATH]>,
    /// Each inner word, or `None` where any will do.
    inner: SmallVec<[Option<WordId>; LONGEST_PATH]>,
    /// A noun on the path that is a predicate, and its preposition: "is on a shelf" is not "is a shelf".
    predicate: Option<(usize, Option<WordId>)>,
    subjects: Subjects,
}

/// The shapes that enough seeds of one relation have, in the order of their text, and
/// the parts of speech that each relation takes. A word of the relation's name counts as one seed.
pub(super) fn propose(
    index: &Index,
    knowledge: &Knowledge<'_>,
    names: &[RelationName],
    progress: &dyn Progress,
) -> Result<(Vec<Shape>, Classes)> {
    let vocabulary = Vocabulary::new(index, Some(knowledge.words))?;
    let (tasks, counts) = (Task::all(index), ClassCounts::new(knowledge));
    let mut seeds: HashMap<(Proposal, u32), SmallVec<[[ConceptId; 2]; 3]>> = HashMap::default();
    in_stage(
        "matching seeds",
        progress,
        &tasks,
        |task| paths_of_seeds(task, &vocabulary, knowledge, &counts),
        |found| {
            for (proposal, relation, seed) in found {
                let seeds = seeds.entry((proposal, relation)).or_default();
                if seeds.len() < knowledge.least_seeds(relation) && !seeds.contains(&seed) {
                    seeds.push(seed);
                }
            }
            Ok(())
        },
    )?;
    let mut proposals = HashSet::default();
    for ((proposal, relation), seeds) in seeds {
        let missing = knowledge.least_seeds(relation) - seeds.len();
        let inner = proposal.inner.iter().flatten().map(|&word| index.word_text(word));
        if missing == 0
            || missing == 1
                && inner.process_results(|mut inner| inner.any(|word| names[relation as usize].has(word)))?
        {
            proposals.insert(proposal);
        }
    }
    let mut shapes = proposals.iter().map(|proposal| proposal.shape(index)).collect::<Result<Vec<_>>>()?;
    shapes.sort_by_cached_key(|shape| (shape.request.to_string(), shape.subjects));
    Ok((shapes, counts.classes(knowledge)))
}

fn paths_of_seeds(
    task: &Task,
    vocabulary: &Vocabulary<'_>,
    knowledge: &Knowledge<'_>,
    counts: &ClassCounts,
) -> Result<Vec<(Proposal, u32, [ConceptId; 2])>> {
    let (mut found, mut buffer, mut clause, mut mentions, mut known) =
        (Vec::new(), Vec::new(), Clause::default(), Mentions::default(), Vec::new());
    for id in task.ids() {
        let Some((graph, _)) = supporting(vocabulary.index, task.kind, id, &mut buffer)? else { continue };
        if !clause.read(graph, vocabulary)? {
            continue;
        }
        mentions.clear(&clause);
        known.clear();
        for anchor in 0..clause.words.len() {
            let range = mentions.at(anchor, &clause, vocabulary, knowledge)?;
            known.extend(
                mentions.all[range].iter().filter_map(|mention| Some((anchor, mention.known?, *mention))),
            );
        }
        known.iter().for_each(|(_, concept, mention)| counts.add(*concept, mention));
        for (&(from, head_id, head), &(to, tail_id, tail)) in known.iter().cartesian_product(&known) {
            if head.covers & tail.covers != 0 {
                continue;
            }
            let relations: SmallVec<[u32; 4]> = knowledge.relations_between([head_id, tail_id]).collect();
            if relations.is_empty() || !head.differs_from(&tail) {
                continue;
            }
            for path in shortest(graph, &[from], &[to], LONGEST_PATH) {
                let inner = path.inner().fold(0, |inner: Positions, at| inner | 1 << at);
                if inner & (head.covers | tail.covers | clause.denied) == 0
                    && path.crosses_a_sense() == (task.kind == Kind::Pair)
                {
                    let proposals = Proposal::all(&clause, &path, task.kind);
                    found.extend(
                        proposals
                            .cartesian_product(&relations)
                            .map(|(proposal, &relation)| (proposal, relation, [head_id, tail_id])),
                    );
                }
            }
        }
    }
    Ok(found)
}

impl Proposal {
    /// The patterns of a path: each inner word is kept, or left open.
    fn all(clause: &Clause, path: &Path, kind: Kind) -> impl Iterator<Item = Self> {
        let places: SmallVec<[usize; 4]> =
            [path.start].into_iter().chain(path.steps.iter().map(|&(_, word)| word)).collect();
        let preposition =
            |node: usize| each(clause.under(places[node], Dep::Case)).next().map(|at| clause.words[at].id);
        let predicates = path
            .steps
            .iter()
            .enumerate()
            .filter(|(_, (step, _))| step.label == Dep::Nsubj.id())
            .map(|(at, (step, _))| at + usize::from(step.up));
        let mut nominal = predicates
            .filter(|&node| clause.words[places[node]].upos.is_noun())
            .map(|node| (node, preposition(node)));
        let general = Self {
            ends: [places[0], places[places.len() - 1]].map(|at| clause.words[at].upos),
            steps: path.steps.iter().map(|&(step, _)| step).collect(),
            inner: path.inner().map(|at| Some(clause.words[at].id)).collect(),
            predicate: nominal
                .find(|&(node, preposition)| preposition.is_some() || node == 0 || node == path.steps.len()),
            subjects: match kind {
                Kind::Pair if clause.shares_subject() => Subjects::Same,
                Kind::Pair => Subjects::Different,
                _ => Subjects::Any,
            },
        };
        (0..1 << general.inner.len()).map(move |kept: u32| {
            let inner =
                general.inner.iter().enumerate().map(|(at, word)| word.filter(|_| kept >> at & 1 == 1));
            Self { inner: inner.collect(), ..general.clone() }
        })
    }

    fn shape(&self, index: &Index) -> Result<Shape> {
        let names: Vec<String> = ["H".to_owned()]
            .into_iter()
            .chain((1..=self.inner.len()).map(|number| format!("X{number}")))
            .chain(["T".to_owned()])
            .collect();
        let mut pattern = Clauses::default();
        pattern.node("H", [Test::upos(self.ends[0])]).node("T", [Test::upos(self.ends[1])]);
        for (name, word) in names[1..].iter().zip(&self.inner) {
            pattern.node(name, word.map(|word| index.word_text(word).map(Test::lemma)).transpose()?);
        }
        for (step, ends) in self.steps.iter().zip(names.windows(2)) {
            step.draw(&mut pattern, index.labels()?, &ends[0], &ends[1]);
        }
        let mut request = Request::from(pattern);
        match self.predicate {
            Some((node, Some(preposition))) => {
                request.pattern.node("P", [Test::lemma(index.word_text(preposition)?)]).edge(
                    &names[node],
                    "case",
                    "P",
                );
            }
            Some((node, None)) => {
                let mut clauses = Clauses::default();
                clauses.edge(&names[node], "case", "P");
                request.filters.push(Filter { wanted: false, clauses });
            }
            None => {}
        }
        Shape::new(request, self.subjects).map_err(Error::Invalid)
    }
}
