//! Patterns as the matcher takes them: each distinct request once, with the relations that use it.

use foldhash::HashMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::patterns::{self, Pattern, Subjects};
use crate::mine::concept::MAX_CONCEPT_WORDS;
use crate::mine::phrase::english_lemmas;
use crate::query::search::{Label, Relation, Request, Value};
use crate::{Kind, Sense};

/// A relation's use of a shape.
#[derive(Clone, Copy, Debug)]
pub(in crate::mine) struct Use {
    pub relation: u32,
    pub plausibility: f32,
    pub uniqueness: f32,
    pub support: u32,
    /// See [`Shape::directness`].
    pub directness: f32,
    /// Its place among the model's patterns.
    pub pattern: u32,
}

pub(in crate::mine) struct Shape {
    pub request: Request,
    pub subjects: Subjects,
    /// Pairs if it has an edge with a sense, else eventualities.
    pub kind: Kind,
    /// The request's nodes that are the head, and those that are the tail.
    pub ends: [SmallVec<[u8; MAX_CONCEPT_WORDS]>; 2],
    /// The most plausible first.
    pub uses: Vec<Use>,
}

impl Shape {
    pub fn new(request: Request, subjects: Subjects) -> Result<Self, String> {
        let named = |letter: char| {
            let is_end = |name: &str| {
                name.strip_prefix(letter)
                    .is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
            };
            (0..)
                .zip(request.names())
                .filter(|(_, name)| is_end(name))
                .map(|(at, _)| at)
                .collect::<SmallVec<_>>()
        };
        let ends = [named('H'), named('T')];
        if ends.iter().any(|nodes| !(1..=MAX_CONCEPT_WORDS).contains(&nodes.len())) {
            return Err(format!(
                "a pattern needs a node H and a node T, or up to {MAX_CONCEPT_WORDS} of each as H1, H2 and T1, T2"
            ));
        }
        let is_sense = |value: &Value| matches!(value, Value::Text(label) if Sense::ALL.iter().any(|sense| sense.name() == label));
        let crosses = request.pattern.links().iter().any(|link| matches!(&link.relation, Relation::Edge(Label::OneOf(labels)) if labels.iter().any(is_sense)));
        Ok(Self {
            request,
            subjects,
            kind: if crosses { Kind::Pair } else { Kind::Eventuality },
            ends,
            uses: Vec::new(),
        })
    }
}

impl Shape {
    /// Whether it asks for a word of the relation's name, as `X1[lemma="capital"]` for `capital_of`.
    pub fn names(&self, relation: &RelationName) -> bool {
        let tests = self
            .request
            .pattern
            .nodes()
            .iter()
            .flat_map(|node| &node.tests)
            .filter(|test| test.feature == "lemma");
        tests
            .flat_map(|test| test.condition.values())
            .any(|value| matches!(value, Value::Text(lemma) if relation.has(lemma)))
    }

    /// How directly it states a relation, as a factor. A word of the relation's name states it. Two
    /// members of a list, as in "bordered by Peru and Chile", only keep company, whatever the verb.
    fn directness(&self, relation: &RelationName) -> f32 {
        let links = self.request.pattern.links();
        let conjunct = Relation::Edge(Label::OneOf(vec![Value::Text("conj".into())]));
        let is_list = links.iter().any(|link| link.relation == conjunct)
            || !links.iter().map(|link| (link.from, &link.relation)).all_unique();
        match (is_list, self.names(relation)) {
            (true, _) => 0.3,
            (false, true) => 15.0,
            (false, false) => 1.0,
        }
    }

    /// The number of its edges.
    pub fn edges(&self) -> usize {
        self.request.pattern.links().len()
    }
}

/// The lemmas in a relation's name: `make` for `MadeOf`.
pub(in crate::mine) struct RelationName(Vec<String>);

impl RelationName {
    pub fn new(name: &str) -> Self {
        let mut spaced = String::new();
        for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
            spaced.extend(
                (before.is_lowercase() && letter.is_uppercase()).then_some(' ').into_iter().chain([letter]),
            );
        }
        let lemmas = english_lemmas(&spaced.replace('-', " "));
        Self(
            lemmas.split(' ').filter(|lemma| lemma.len() > 2 && *lemma != "for").map(str::to_owned).collect(),
        )
    }

    /// A longer word stands for those made from it too: "treat" for "treatment".
    pub fn has(&self, lemma: &str) -> bool {
        self.0.iter().any(|own| if own.len() > 4 { lemma.starts_with(own) } else { lemma == own })
    }
}

/// Gathers patterns into shapes.
#[derive(Default)]
pub(super) struct Gatherer {
    shapes: Vec<Shape>,
    places: HashMap<(String, Subjects), usize>,
    names: HashMap<u32, RelationName>,
    patterns: u32,
}

impl Gatherer {
    pub fn add(&mut self, pattern: &Pattern, relation: u32) -> Result<(), String> {
        let key = (pattern.pattern.clone(), pattern.subjects);
        let at = *self.places.entry(key).or_insert(self.shapes.len());
        if at == self.shapes.len() {
            self.shapes.push(Shape::new(patterns::request(pattern)?, pattern.subjects)?);
        }
        let support = pattern.support.try_into().unwrap_or(u32::MAX);
        let directness = self.shapes[at]
            .directness(self.names.entry(relation).or_insert_with(|| RelationName::new(&pattern.relation)));
        self.shapes[at].uses.push(Use {
            directness,
            relation,
            plausibility: pattern.plausibility as f32,
            uniqueness: pattern.uniqueness as f32,
            support,
            pattern: self.patterns,
        });
        self.patterns += 1;
        Ok(())
    }

    pub fn finish(mut self) -> Vec<Shape> {
        self.shapes
            .iter_mut()
            .for_each(|shape| shape.uses.sort_by(|a, b| b.plausibility.total_cmp(&a.plausibility)));
        self.shapes
    }
}
