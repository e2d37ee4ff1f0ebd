//! Patterns as the matcher takes them: each distinct request once, with the relations that use it.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::patterns::{self, Pattern, Subjects};
use crate::mine::concept::MAX_CONCEPT_WORDS;
use crate::query::search::{Label, Relation, Request, Value};
use crate::{Kind, Sense};

/// A relation's use of a shape.
#[derive(Clone, Copy, Debug)]
pub(in crate::mine) struct Use {
    pub relation: u32,
    pub plausibility: f32,
    pub uniqueness: f32,
    pub support: u32,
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

/// Gathers patterns into shapes.
#[derive(Default)]
pub(super) struct Gatherer {
    shapes: Vec<Shape>,
    places: HashMap<(String, Subjects), usize>,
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
        self.shapes[at].uses.push(Use {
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
