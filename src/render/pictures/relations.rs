//! A domain's relations as a graph: drawn, or in a file for another tool.

use std::io::Write;

use askama::Template;
use foldhash::HashMap;
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::layout::{Placed, place};
use super::{printable, text_width};
use crate::god::Relation;
use crate::{Error, Result};

/// Laying out takes time by the square of the relations, and no reader could follow more.
const MOST_DRAWN: usize = 500;
const IN_IRI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');

/// A way of writing relations as a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    /// One page with the drawing, on which a click on an edge shows its evidence.
    Html,
    /// Graphviz.
    Dot,
    /// RDF: terms are individuals, verbs are properties, and counts annotate each statement.
    Turtle,
    /// A directed multigraph.
    Graphml,
}

struct Term<'a> {
    text: &'a str,
    similarity: f32,
    count: f64,
}

struct Link<'a> {
    from: usize,
    to: usize,
    relation: &'a Relation<'a>,
}

/// Each term and each relation once, in the order of their first mention.
struct Network<'a> {
    title: &'a str,
    terms: Vec<Term<'a>>,
    links: Vec<Link<'a>>,
}

impl<'a> Network<'a> {
    fn new(title: &'a str, relations: &'a [Relation<'a>]) -> Self {
        let (mut terms, mut numbers) = (Vec::new(), HashMap::default());
        let mut number = |text, similarity, count| {
            *numbers.entry(text).or_insert_with(|| {
                terms.push(Term { text, similarity, count });
                terms.len() - 1
            })
        };
        let distinct =
            relations.iter().unique_by(|relation| (relation.subject, relation.verb, relation.object));
        let links = distinct.map(|relation| Link {
            from: number(relation.subject, relation.subject_similarity, relation.counts.subject_count),
            to: number(relation.object, relation.object_similarity, relation.counts.object_count),
            relation,
        });
        Self { title, links: links.collect(), terms }
    }

    fn verbs(&self) -> Vec<&'a str> {
        self.links.iter().map(|link| link.relation.verb).unique().collect()
    }
}

/// A quoted string of Turtle, whose escapes include JSON's.
fn literal(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn iri(kind: &str, text: &str) -> String {
    format!("<urn:aserdex:{kind}:{}>", utf8_percent_encode(text, IN_IRI))
}

/// The inside of a quoted string of Graphviz, which also reads backslash codes and HTML entities there.
fn dot_text(text: &str) -> String {
    printable(text).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}

fn stroke(link: &Link<'_>) -> f32 {
    (1.0 + link.relation.counts.count.max(1.0).log2() as f32 / 2.0).min(4.0)
}

#[derive(Template)]
#[template(path = "render/pictures/relations.ttl", escape = "none")]
struct Turtle<'a>(Network<'a>);

#[derive(Template)]
#[template(path = "render/pictures/relations.dot", escape = "none")]
struct Dot<'a>(Network<'a>);

#[derive(Template)]
#[template(path = "render/pictures/relations.graphml", escape = "xml")]
struct Graphml<'a>(Network<'a>);

#[derive(Template)]
#[template(path = "render/pictures/relations.html")]
struct Page<'a>(Drawing<'a>);

#[derive(Template)]
#[template(path = "render/pictures/relations.svg")]
struct Drawing<'a> {
    network: Network<'a>,
    /// The terms, and then each link's verb.
    boxes: Vec<Placed>,
    size: [f32; 2],
}

impl<'a> Drawing<'a> {
    fn new(network: Network<'a>) -> Result<Self> {
        if network.links.len() > MOST_DRAWN {
            return Err(Error::Invalid(format!(
                "a page draws at most {MOST_DRAWN} relations. Lower --limit, or pass --format graphml"
            )));
        }
        let terms = network.terms.iter().map(|term| [text_width(term.text, 14.0) + 20.0, 28.0]);
        let verbs = network.links.iter().map(|link| [text_width(link.relation.verb, 12.0) + 16.0, 16.0]);
        let mut boxes = terms
            .chain(verbs)
            .map(|size| Placed { size: size.map(f32::round), ..Placed::default() })
            .collect_vec();
        let halves = (network.terms.len()..)
            .zip(&network.links)
            .flat_map(|(verb, link)| [(link.from, verb), (verb, link.to)]);
        let size = place(&mut boxes, &halves.collect_vec());
        Ok(Self { network, boxes, size })
    }

    fn verb(&self, link: &usize) -> Placed {
        self.boxes[self.network.terms.len() + link]
    }

    /// A curve from the subject through the verb to the rim of the object, and the arrowhead there.
    fn curve(&self, link: &usize) -> (String, String) {
        let (Link { from, to, .. }, verb) = (&self.network.links[*link], self.verb(link).centre);
        let rim = |Placed { centre, size }: Placed| {
            let towards = [0, 1].map(|axis| verb[axis] - centre[axis]);
            let share = [0, 1].map(|axis| (size[axis] / 2.0 + 1.0) / towards[axis].abs());
            [0, 1].map(|axis| (centre[axis] + towards[axis] * share[0].min(share[1]).min(1.0)).round())
        };
        let (start, end) = (rim(self.boxes[*from]), rim(self.boxes[*to]));
        let [x, y] = [0, 1].map(|axis| 2.0 * verb[axis] - start[axis].midpoint(end[axis]));
        let angle = f32::atan2(end[1] - y, end[0] - x).to_degrees().round();
        let ([start_x, start_y], [end_x, end_y]) = (start, end);
        (
            format!("M{start_x} {start_y}Q{x} {y} {end_x} {end_y}"),
            format!("translate({end_x} {end_y}) rotate({angle})"),
        )
    }

    /// The closer to the query, the deeper.
    fn fill(term: &Term<'_>) -> String {
        format!("hsl(205, 75%, {:.0}%)", 98.0 - 26.0 * term.similarity.clamp(0.0, 1.0).powi(2))
    }
}

/// Relations as an SVG element, for a notebook or a page of the caller's. At most 500 can be drawn.
pub fn relations_svg(relations: &[Relation<'_>]) -> Result<String> {
    Ok(Drawing::new(Network::new("", relations))?.to_string())
}

/// Writes relations as a graph. One that several queries found is written once.
///
/// ```no_run
/// use aserdex::god::{DomainQuery, GodOptions};
/// use aserdex::render::pictures::{Picture, write_relations};
///
/// let index = aserdex::Index::open("corpus.idx")?;
/// let query = DomainQuery::new(&index, "volcano", false, &aserdex::Silent)?;
/// let relations = query.relations(&GodOptions::default(), 40)?;
/// write_relations(std::io::stdout(), Picture::Turtle, "volcano", &relations)?;
/// # Ok::<(), aserdex::Error>(())
/// ```
pub fn write_relations(
    mut out: impl Write,
    picture: Picture,
    title: &str,
    relations: &[Relation<'_>],
) -> Result<()> {
    let network = Network::new(title, relations);
    match picture {
        Picture::Html => Page(Drawing::new(network)?).write_into(&mut out),
        Picture::Dot => Dot(network).write_into(&mut out),
        Picture::Turtle => Turtle(network).write_into(&mut out),
        Picture::Graphml => Graphml(network).write_into(&mut out),
    }?;
    Ok(writeln!(out)?)
}
